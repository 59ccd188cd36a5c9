/* Chooses the cuts that probes take through the core. */
#pragma once

#include "client/learners/frugal_meq/learning.h"

/* A new point for the cut through the leaves that were probed longest ago. They then count as just probed. */
uint64_t *aim_at_stalest(Learning *run, bool value);

/*
 * A cut that follows the newest gates as far down as they go. A deep and narrow target grows only there, and
 * takes many probes for each piece, so the way down is remembered. A zeroed one is empty.
 */
typedef struct Shaft {
    uint32_t age;     /* the core's size when it was traced */
    uint32_t turns;   /* how many times it chooses a gate's child */
    uint64_t *point;  /* of the cut, but for the forks */
    IndexArray forks; /* gates at which the cut must take one of several leaves */
} Shaft;

void shaft_clear(Shaft *shaft);
/* A new point for such a cut, with a random leaf at each fork. */
uint64_t *aim_down_shaft(Learning *run, Shaft *shaft, bool value);
