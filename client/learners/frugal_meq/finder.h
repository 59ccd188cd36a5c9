/* Finds a group: free variables whose flips turn the target from a cut's point. */
#pragma once

#include "client/learners/frugal_meq/learning.h"

/* How sure it is that flipping every candidate gives the value. */
typedef enum Promise { CERTAIN, LIKELY, DOUBTFUL } Promise;

typedef struct Finder {
    Search search;
    Learning *run;
    enum { FINDER_CONFIRMS, FINDER_BISECTS, FINDER_SOUNDS, FINDER_DONE } stage;
    Promise promise;
    IndexArray candidates;
    uint32_t flipped; /* the first so many candidates are flipped in the group's point, as are its members */
    /* Position p stands for the first p candidates. Each member is the last of a prefix that just suffices.
     */
    Bisection bisection;
    uint32_t first_position, sounding;
    uint32_t age; /* the sketch's size at the start */
    bool last_is_needed;
    Group group; /* with no members if none was found; its point then has every candidate flipped */
} Finder;

/*
 * Starts a search on the scheduler, from the point of `run->cut` in the sketch. The candidates are the free
 * variables that `guide` flips; with no guide, they are drawn at random.
 */
void finder_start(Finder *finder, Learning *run, const Sketch *sketch, const uint64_t *guide,
                  Promise promise);
void finder_clear(Finder *finder);

/* Runs a finder to its end, and gives its group to the caller. */
Group find_group(Learning *run, const Sketch *sketch, const uint64_t *guide, Promise promise);
