/* Section 3: two literals are joined when their lowest common ancestor is an AND. */
#pragma once

#include "common/formula/formula.h"

/* Vertices, with `low` < `high`. */
typedef struct VertexPair {
    uint32_t low, high;
} VertexPair;

#define FIRST_PAIR ((VertexPair){0, 1})

/* From FIRST_PAIR, this visits every pair of k vertices before `high` reaches k. */
static inline VertexPair pair_after(VertexPair pair) {
    return pair.low + 1 < pair.high ? (VertexPair){pair.low + 1, pair.high} : (VertexPair){0, pair.high + 1};
}

static inline uint64_t pairs_among(uint64_t count) {
    return count * (count - 1) / 2;
}

/* A zeroed one is empty. Push the vertices, each of a different variable, and then join them. */
typedef struct MintermGraph {
    ARRAY(Literal) vertices;
    ARRAY(uint64_t) edges; /* a bit for each pair, as far as the last that was joined */
} MintermGraph;

void minterm_graph_join(MintermGraph *graph, VertexPair pair);
void minterm_graph_clear(MintermGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MintermGraph, minterm_graph_clear)

/*
 * Sets `*result` to the formula over n variables that has this graph, in time O(k^2) for k > 0 vertices.
 * Fails with ERROR_NOT_LEARNED if there is none.
 */
bool minterm_graph_formula(const MintermGraph *graph, uint32_t n, Concept *result, Error *error);
