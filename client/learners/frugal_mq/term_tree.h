/*
 * What frugal-mq knows of its target. docs/learners/frugal-mq.md defines the words and gives the proofs.
 *
 * The root's term is a minterm of the target. What can stand in for a member of a minterm is an OR of
 * *pieces*, and the member's own term is a maxterm of that OR; and so on down, with the colours alternating.
 * Each variable that occurs is a member of exactly one term.
 */
#pragma once

#include "client/learners/scheduler.h"

typedef struct TermNode {
    uint32_t finder; /* whose term it is a member of */
    uint32_t depth;
    uint64_t *path;      /* itself and its finders, kept at some depths so that no walk to the root is long */
    IndexArray term;     /* a piece belongs to the first of these members that it covers */
    IndexArray heads;    /* the members of its term that stand for a piece each */
    IndexArray branches; /* the later members of its finder's term that join its chain of pieces */
    IndexArray chain;    /* its heads and branches, from the top of the formula down */
} TermNode;

typedef struct TermTree {
    uint32_t n;
    TermNode *nodes; /* one for each variable, and then the root */
    uint64_t *found;
    uint32_t found_count;
    uint64_t *colours; /* 1 for a member of a minterm; 0 for any other variable, and for the root */
} TermTree;

TermTree term_tree_over(uint32_t n);
void term_tree_clear(TermTree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TermTree, term_tree_clear)

static inline bool term_tree_colour(const TermTree *tree, uint32_t node) {
    return node < tree->n && bit_get(tree->colours, node);
}

/* Marks the variable as found. It takes its place in the finder's term once its own term is known. */
void term_tree_add(TermTree *tree, uint32_t finder, uint32_t variable);

/*
 * A new vector at which the target shows only the node's pieces: each found variable has its colour, but for
 * the node and its finders, which are flipped. Unfound variables are 0.
 */
uint64_t *term_tree_context(const TermTree *tree, uint32_t node);

static inline void flip_all(uint64_t *vector, const IndexArray *variables) {
    for (size_t i = 0; i < variables->count; i++)
        bit_flip(vector, variables->items[i]);
}

/* Needs every chain. */
bool term_tree_formula(const TermTree *tree, Concept *result, Error *error);
