/*
 * The state that the phases of frugal-meq share, and their way of asking.
 *
 * One base point is fixed for the run, and to flip a variable is to set it against the base point. A variable
 * is free, core or parked. Invariant: the core tree is the target with all other variables at the base point.
 */
#pragma once

#include "client/learners/frugal_meq/bisection.h"
#include "client/learners/frugal_meq/sketch.h"
#include "client/learners/scheduler.h"

/* What is under way when a search is made. Each occasion has habits of its own. */
typedef enum Occasion {
    EXPLAINING, /* a counterexample to the core */
    DOUBTING,   /* a counterexample for which a guess may be to blame */
    PROBING,
    MENDING,
    FLUSHING,
    OCCASIONS,
} Occasion;

typedef struct Learning {
    Scheduler scheduler;
    Error *error;
    bool failed; /* `error` is set, and nothing more is asked */
    Random random;
    uint32_t n;
    double eq_cost; /* in MQs */
    bool hasty;     /* round trips count for more than queries */

    uint64_t *base;
    uint64_t *free, *in_core;
    uint64_t *has_sign, *positive;
    uint32_t placed; /* core and parked variables */
    Tree tree;
    Sketch core;
    IndexArray probed_at[2]; /* by value and node: when a probe last took its stalest leaf, or 0 */
    uint32_t clock;          /* counts those probes */

    ARRAY(struct Guess) guesses;
    IndexArray mates; /* by node: rings of a wide gate's children, each guessed to be covered as one */

    Habit finding[OCCASIONS][2], locating[OCCASIONS][2]; /* by value */
    Habit blaming;

    Cut cut; /* scratch */
} Learning;

/* Fails the run, unless it has failed already. */
void learning_contradicted(Learning *run);

/* Sets the point of query `index`. */
typedef void PointMaker(void *state, size_t index, uint64_t *point);

/* One kind of work, which goes in rounds of queries that do not depend on each other. */
typedef struct Phase {
    size_t (*plan)(void *state); /* how many queries the next round has; none ends the work */
    PointMaker *make;
    void (*hear)(void *state, const uint8_t *labels);
} Phase;

/* Works on an array of states side by side. If the run fails, they are left unfinished. */
void learning_work(Learning *run, const Phase *phase, void *states, size_t count, size_t state_size);

/* One batch. The caller frees the labels, which are 0 if the run fails. */
uint8_t *learning_ask(Learning *run, size_t count, PointMaker *make, void *state);
bool learning_ask_one(Learning *run, const uint64_t *point);

/* How many trials a bisection makes in a round, when so many run side by side. */
uint32_t learning_trials(const Learning *run, size_t searches);

/* The first member of a state whose test at a position holds if the target gives `wanted` there. */
typedef struct Bisector {
    Bisection bisection;
    bool wanted;
    PointMaker *make; /* gets the position as its index */
    uint32_t most_trials;
} Bisector;

static inline Bisector bisector_of(uint32_t size, Habit *habit, bool wanted, PointMaker *make) {
    return (Bisector){bisection_of(0, size, habit), wanted, make, 1};
}

/* Finishes the bisections of an array of such states. */
void learning_bisect(Learning *run, void *states, size_t count, size_t state_size);
