/* A read-once formula that grows by insertion. Gates alternate, and a node keeps its number for good. */
#pragma once

#include "common/formula/formula.h"

typedef struct TreeNode {
    uint32_t parent, first_child, next, previous; /* NO_NODE where there is none */
    uint32_t fan_in;                              /* 0 for a leaf */
    Literal literal;                              /* of a leaf */
    bool decider; /* of a gate: the value with which one child decides it, so true for OR */
} TreeNode;

/* Nodes are numbered by age. A gate stays the lowest common ancestor of any leaves of which it once was. */
typedef struct Tree {
    ARRAY(TreeNode) nodes;
    uint32_t root;
} Tree;

#define TREE_EMPTY ((Tree){.root = NO_NODE})

Tree tree_copy(const Tree *tree);
void tree_free(Tree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_free)

static inline TreeNode *tree_at(const Tree *tree, uint32_t node) {
    return &tree->nodes.items[node];
}

static inline uint32_t tree_size(const Tree *tree) {
    return (uint32_t)tree->nodes.count;
}

/* The node that follows this one's subtree, in a preorder of the subtree of `top`; or NO_NODE. */
static inline uint32_t tree_skip(const Tree *tree, uint32_t node, uint32_t top) {
    while (node != top && tree_at(tree, node)->next == NO_NODE)
        node = tree_at(tree, node)->parent;
    return node == top ? NO_NODE : tree_at(tree, node)->next;
}

/* The next node in that preorder. */
static inline uint32_t tree_next(const Tree *tree, uint32_t node, uint32_t top) {
    return tree_at(tree, node)->fan_in ? tree_at(tree, node)->first_child : tree_skip(tree, node, top);
}

/* These two make a subtree that hangs nowhere yet. One literal gets no gate. */
uint32_t tree_add_literals(Tree *tree, const Literal *literals, size_t count, bool decider);
uint32_t tree_add_copy(Tree *tree, const Tree *from);

/*
 * Makes `piece` cover some siblings, or the root: from now on the value `decider` of the piece stands in for
 * theirs. Several siblings must be children of a gate of the other kind. Returns the piece's parent.
 */
uint32_t tree_attach(Tree *tree, const uint32_t *covered, size_t count, uint32_t piece, bool decider);

/* Makes the node the first child of its parent. */
void tree_move_first(Tree *tree, uint32_t node);

/* Sets the bits that give every literal below `top` this value. */
void tree_fill(const Tree *tree, uint32_t top, bool value, uint64_t *point);

/* An empty tree stands for the constant. */
Formula *tree_formula(const Tree *tree, uint32_t n, bool constant);
