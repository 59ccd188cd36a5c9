/* Learns at which kinds of node this target's literals tend to land. Only the query count depends on it. */
#pragma once

#include "client/learners/signed/tree.h"

/* A leaf takes the first and last of these from its parent. */
enum { KIND_OR = 1, KIND_GATE = 2, KIND_WIDE = 4, KINDS = 8 };

/* The ways to land at a node: as a child of the gate or alone over the leaf, or over several children. */
enum { LANDS_ALONE, LANDS_OVER_SEVERAL, LANDINGS };

typedef struct Prior {
    double landed[KINDS][LANDINGS];
    double expected[KINDS];            /* the landings, if all nodes were alike */
    uint32_t weights[KINDS][LANDINGS]; /* above 0, and small enough to be added over any tree */
} Prior;

/* The tree's root must be a gate. */
static inline uint8_t prior_kind(const Tree *tree, uint32_t node) {
    const TreeNode *self = tree_at(tree, node), *gate = self->fan_in ? self : tree_at(tree, self->parent);
    return (gate->decider ? KIND_OR : 0) | (self == gate ? KIND_GATE : 0) |
           (gate->fan_in > 2 ? KIND_WIDE : 0);
}

Prior prior_at_first();
/* Takes into the weights what has been added to `landed`: `count` literals, all placed in this tree. */
void prior_renew(Prior *prior, const Tree *tree, size_t count);
