/*
 * An exact picture of the target with most variables held still, and the cuts through it.
 *
 * A cut for a value v is a least set of leaves that forces the tree to the other value: it takes all children
 * of a gate that v decides, and one child of any other gate. With those leaves against v and all others at v,
 * every node on the cut is sensitive, so whatever hangs there can show itself by turning the target to v.
 */
#pragma once

#include "client/learners/signed/tree.h"

#include <string.h>

/* Invariant: the tree is the target with all other variables as at the poles, and it needs all its own. */
typedef struct Sketch {
    uint32_t n;
    Tree *tree;         /* borrowed; if it is empty, every cut exists */
    uint64_t *poles[2]; /* every literal of the tree is 0 at the first, and 1 at the second */
} Sketch;

/* The variables outside the tree are held as they are in `rest`. */
Sketch sketch_at(Tree *tree, const uint64_t *rest, uint32_t n);
void sketch_release(Sketch *sketch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sketch, sketch_release)

typedef struct Cut {
    bool value;
    IndexArray variables; /* of its leaves */
    IndexArray turns;     /* the child taken at each gate that `value` does not decide, in postorder */
    ARRAY(struct CutMark) marks;
} Cut;

void cut_free(Cut *cut);
/* Finds the first cut whose leaves are all against `value` in the point. There is none if the tree has it. */
bool cut_find(Cut *cut, const Tree *tree, const uint64_t *point, bool value);
/* Sets the point that shows the cut. */
void cut_point(const Cut *cut, const Sketch *sketch, uint64_t *point);

/* Whether a cut for the value that has taken this child takes the next one too. */
static inline bool cut_goes_on(const TreeNode *nodes, uint32_t child, bool value) {
    return nodes[child].next != NO_NODE && nodes[nodes[child].parent].decider == value;
}

/*
 * Gives `setting` to the literals of the first least set of leaves that can force `top` to `value`. They are
 * often far fewer than all its leaves.
 */
void set_forcing_leaves(const Tree *tree, uint32_t top, bool value, bool setting, uint64_t *point);
/* Does that to each sibling of the node. */
void set_siblings(const Tree *tree, uint32_t node, bool value, bool setting, uint64_t *point);

/*
 * Sets the leaves below `top` that the tree had when it had `age` nodes, so that in the tree of that time
 * `top` hangs on `node`, and has `value`. So a point need not be stored to be visited again.
 */
void expose_node(const Tree *tree, uint32_t age, uint32_t top, uint32_t node, bool value, uint64_t *point);

static inline uint64_t *point_copy(const uint64_t *point, uint32_t n) {
    return g_memdup2(point, bits_blocks(n) * sizeof *point);
}

static inline void point_set(uint64_t *point, const uint64_t *from, uint32_t n) {
    memcpy(point, from, bits_blocks(n) * sizeof *point);
}

static inline void point_flip_all(uint64_t *point, const IndexArray *variables) {
    for (size_t i = 0, count = variables->count; i < count; i++)
        bit_flip(point, variables->items[i]);
}
