/* Labels hundreds of vectors at once: each variable becomes a slice with one bit for each vector. */
#pragma once

#include "common/formula/formula.h"

enum { SLICE_VECTORS = 512 };

typedef struct Slicer Slicer;

/* The formula must not be constant. The caller frees the result with g_free(). */
Slicer *slicer_new(const Formula *formula);
/* Labels `count` vectors that lie one after another. Up to SLICE_VECTORS cost about as much as one. */
void slicer_label(const Slicer *slicer, const uint64_t *vectors, size_t count, uint8_t *labels);
