/*
 * Splitting a wide gate costs a query for each child. So a piece that hangs there is parked, with the guess
 * that it covers only its anchor, which equivalence queries then test for nothing. A wrong guess is mended
 * from its counterexample (mend.c), or all are settled together (flush.c).
 *
 * The core never depends on a guess. Until a flush, a wide gate gains children but keeps those that it has.
 */
#pragma once

#include "client/learners/frugal_meq/group.h"

/* Enough of a group to make its point again. */
typedef struct Trace {
    bool value;
    IndexArray members;
    uint32_t anchor, age; /* a node that it covered in some tree, and that tree's size at the time */
} Trace;

typedef struct Guess {
    uint32_t host;
    Trace first; /* in the core tree */
    /* Invariant: this is the target when the first group's anchor is exposed, and the rest is at its base. */
    Tree piece;
    ARRAY(Trace) later; /* in that tree, in the order in which they joined it */
} Guess;

bool host_is_wide(const Tree *tree, const Group *group);
/* The group must be located in the tree, and not yet attached. */
Trace trace_of(const Group *group, const Tree *tree);
void guess_park(Learning *run, const Group *group);
void guesses_drop(Learning *run);

/* The child of a gate in the guess's host, or of the host, that holds its anchor; otherwise the host. */
uint32_t guess_child_of(const Tree *tree, const Guess *guess, uint32_t gate);
/* A new point, at which the target equals the guess's piece. */
uint64_t *guess_context(const Learning *run, const Guess *guess);
/* Whether the piece has the value that stands in for what it covers. */
bool guess_is_on(const Guess *guess, const uint64_t *point, Cut *scratch);
/* Sets every literal of the anchor and its mates to the value. */
void guess_fill_covered(const Learning *run, const Guess *guess, bool value, uint64_t *point);

/* The hypothesis: the core with every guess in it. */
Formula *guessed_formula(const Learning *run);
/* Changes the point so that the core alone has the value that the hypothesis had. */
void guesses_apply(Learning *run, uint64_t *point);

/*
 * Mends a guess that is to blame for a counterexample. `failed` is the group that was not found on the
 * counterexample's cut, which `run->cut` still holds. True only if it has placed a variable or joined two
 * rings.
 */
bool guesses_mend(Learning *run, const uint64_t *counterexample, const Group *failed);

/* The queries that a flush asks however few the guesses are: one for each child of each host. */
uint32_t flush_cost(const Learning *run);
/* Moves every parked variable into the core. */
void guesses_flush(Learning *run);
