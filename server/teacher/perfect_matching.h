/* A graph that only loses edges, and a perfect matching that it always keeps. */
#pragma once

#include "common/bit_scan.h"
#include "common/points.h"
#include "common/random.h"

typedef struct PerfectMatching {
    uint32_t n;
    Vectors neighbours; /* of each vertex */
    uint32_t *mates;
    uint64_t *pinned; /* vertices whose edges, but for that to the mate, count as removed */
    Random random;
} PerfectMatching;

/* The complete graph on an even number of vertices, with a random matching. Copies the stream. */
void matching_init(PerfectMatching *matching, uint32_t n, const Random *random);
void matching_clear(PerfectMatching *matching);

/* Removes every edge between two of the vertices. None of those edges may be in the matching. */
void matching_separate(PerfectMatching *matching, const uint64_t *vertices);
/* Removes every other edge of the vertex and of its mate. */
void matching_pin(PerfectMatching *matching, uint32_t vertex);
/*
 * `vertices` holds this vertex, its mate, and no other pair. Moves to a perfect matching with no edge between
 * two of them if there is one, and otherwise changes nothing. Exact, in O(n^2).
 */
bool matching_avoid(PerfectMatching *matching, const uint64_t *vertices, uint32_t vertex);
