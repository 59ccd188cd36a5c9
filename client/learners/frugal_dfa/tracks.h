/*
 * Runs the hypothesis along many suffixes. These share their tails, and runs tend to merge, so a run stops
 * where it meets the track of an earlier one.
 */
#pragma once

#include "client/learners/frugal_dfa/evidence.h"

/* The last run that had this suffix left to read, and the state that it was in. */
typedef struct Footprint {
    uint32_t state;
    uint64_t run;
} Footprint;

typedef struct Tracks {
    ARRAY(Footprint) footprints; /* for each suffix */
    uint64_t forgotten;          /* runs, which are numbered from 1 */
    ByteArray labels;            /* where each later one ended */
} Tracks;

void tracks_clear(Tracks *tracks);
/* Call it before the next run, if the evidence or the hypothesis may have changed. */
void tracks_forget(Tracks *tracks, const Evidence *evidence);
/* What the hypothesis says of a state's access word followed by a suffix. */
uint8_t tracks_follow(Tracks *tracks, const Evidence *evidence, uint32_t state, Suffix suffix);
