/*
 * A scan flips candidates in turn, as many as it can without the target's value becoming `stop`. Those that
 * it cannot flip are *stuck*. It tests a group at a time, and bisects a group that fails.
 *
 * With s stuck among at most `universe` candidates it asks at most s log2(universe / s) + 9s + 3 queries,
 * without knowing s.
 */
#pragma once

#include "client/learners/scheduler.h"

constexpr uint32_t NO_VARIABLE = UINT32_MAX;

/* The caller fills the first group of members and zeroes the rest. The scan owns the two sets. */
typedef struct Scan {
    uint32_t n;
    uint64_t *vector;     /* its label is not `stop`; it takes on each flip that succeeds */
    uint64_t *candidates; /* not yet flipped or stuck */
    uint32_t left;        /* their number */
    uint32_t universe;    /* at least `left`; it sets the size of the groups */
    bool descending, stop;
    uint32_t suspects; /* if not 0, flipping this many of the next candidates is known to give `stop` */

    uint32_t flipped, stuck;
    uint32_t span, cuts; /* the queries in flight flip up to `span` candidates, in `cuts` equal steps */
} Scan;

/* Adds 1 to `width` queries. Needs a candidate left, and no stuck one waiting to be taken. */
void scan_ask(Scan *scan, Scheduler *scheduler, uint32_t width);
void scan_hear(Scan *scan, const uint8_t *labels);
/* The candidate that the answers have just singled out, or NO_VARIABLE. */
uint32_t scan_take_stuck(Scan *scan);
/* Leaves these variables as they are. Does nothing during a bisection, whose knowledge may rest on them. */
void scan_skip(Scan *scan, const uint64_t *variables);
void scan_clear(Scan *scan);
