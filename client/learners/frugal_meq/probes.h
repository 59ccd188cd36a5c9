/*
 * A probe does an EQ's work with an MQ: it takes a cut through the core and flips free variables at random.
 * It may miss, but it is light, and the groups from a wave of probes can be found and placed side by side.
 */
#pragma once

#include "client/learners/frugal_meq/aim.h"

/* A kind of probe is a value and a way to aim. */
enum { PROBE_KINDS = 4 };

/* What probes have learned about the target so far. A zeroed one knows nothing. */
typedef struct Prober {
    double tries[PROBE_KINDS], finds[PROBE_KINDS]; /* lately */
    double extra_width;                            /* probes in a wave, beyond the first */
    Shaft shafts[2];
} Prober;

void prober_clear(Prober *prober);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prober, prober_clear)

/* Adopts what probes find, while a find takes fewer than `patience` and fewer than `enough` variables are
 * placed. */
void probe_core(Learning *run, Prober *prober, uint32_t patience, uint32_t enough);
