/*
 * Merges the next membership queries of independent searches into batches, over vectors or words.
 *
 * A search is two step functions and not a coroutine. A coroutine would read as straight-line code, but each
 * of thousands would need a stack, swapcontext() makes a system call at every switch, and the sanitizers
 * cannot follow it. Here a step is one indirect call, and a point is written straight into the batch.
 */
#pragma once

#include "client/oracle.h"

typedef struct Search Search;
typedef struct Scheduler Scheduler;

/* `ask` and `hear` alternate, and both may call scheduler_start(). */
typedef struct SearchMethods {
    /*
     * Appends the next queries to `scheduler->batch`. There is room for one; a search with no small limit on
     * how many it adds must heed scheduler_has_room(). Adding none ends the search: the scheduler does not
     * touch it again, so it may free or restart itself.
     */
    void (*ask)(Search *search, Scheduler *scheduler);
    /* Takes one label for each query that `ask` added, in order. */
    void (*hear)(Search *search, Scheduler *scheduler, const uint8_t *labels);
    /* Ends a search early, when the oracle fails or the scheduler is cleared. May be NULL. */
    void (*abandon)(Search *search);
} SearchMethods;

/* The first member of each kind of search. */
struct Search {
    const SearchMethods *methods;
};

typedef struct SearchTurn {
    Search *search;
    size_t first_query;
} SearchTurn;

struct Scheduler {
    Oracle *oracle;
    Points batch;
    size_t most_points; /* in a batch */
    Answer answer;
    ARRAY(Search *) waiting;
    ARRAY(SearchTurn) asking;
};

/* Borrows the oracle. */
Scheduler scheduler_for(Oracle *oracle);
void scheduler_clear(Scheduler *scheduler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scheduler, scheduler_clear)

/* Borrows the search until it ends. It joins the batch that is being filled, or else the next. */
void scheduler_start(Scheduler *scheduler, Search *search);

/*
 * Runs until every search has ended, and may then be used again. Searches take turns in a fixed order; those
 * that a full batch leaves out come first in the next. The oracle's error abandons them all.
 */
bool scheduler_run(Scheduler *scheduler, Error *error);
/* One batch of that, for a caller that goes on with work of its own between batches. */
bool scheduler_round(Scheduler *scheduler, Error *error);

/* A batch is full at the limits of one request, which is 32 MiB of points. */
static inline bool scheduler_has_room(const Scheduler *scheduler) {
    return points_count(&scheduler->batch) < scheduler->most_points &&
           scheduler->batch.words.symbols.count < LIMIT_BATCH_SYMBOLS;
}
