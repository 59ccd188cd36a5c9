#include "client/learners/frugal_mq/term_tree.h"

#include "common/formula/formula.h"

enum { PATH_SPACING = 32 };

TermTree term_tree_over(uint32_t n) {
    return (TermTree){.n = n,
                      .nodes = g_new0(TermNode, n + 1),
                      .found = g_new0(uint64_t, bits_blocks(n)),
                      .colours = g_new0(uint64_t, bits_blocks(n))};
}

void term_tree_clear(TermTree *tree) {
    for (uint32_t node = 0; node <= tree->n; node++) {
        g_free(tree->nodes[node].path);
        array_free(&tree->nodes[node].term);
        array_free(&tree->nodes[node].heads);
        array_free(&tree->nodes[node].branches);
        array_free(&tree->nodes[node].chain);
    }
    g_free(tree->nodes);
    g_free(tree->found);
    g_free(tree->colours);
}

static void flip_path(const TermTree *tree, uint32_t node, uint64_t *vector) {
    for (; node < tree->n && !tree->nodes[node].path; node = tree->nodes[node].finder)
        bit_flip(vector, node);
    const uint64_t *rest = tree->nodes[node].path;
    for (size_t i = 0; rest && i < bits_blocks(tree->n); i++)
        vector[i] ^= rest[i];
}

/* A node keeps its path only with PATH_SPACING generations below it, so at most one in that many does. */
static void keep_path_above(TermTree *tree, uint32_t node) {
    for (int step = 0; step < PATH_SPACING; step++)
        node = tree->nodes[node].finder;
    if (tree->nodes[node].path)
        return;
    uint64_t *path = g_new0(uint64_t, bits_blocks(tree->n));
    flip_path(tree, node, path);
    tree->nodes[node].path = path;
}

void term_tree_add(TermTree *tree, uint32_t finder, uint32_t variable) {
    tree->nodes[variable].depth = tree->nodes[finder].depth + 1;
    tree->nodes[variable].finder = finder;
    if (tree->nodes[variable].depth % PATH_SPACING == 0)
        keep_path_above(tree, variable);
    bit_put(tree->found, variable, true);
    bit_put(tree->colours, variable, !term_tree_colour(tree, finder));
    tree->found_count++;
}

uint64_t *term_tree_context(const TermTree *tree, uint32_t node) {
    uint64_t *vector = g_memdup2(tree->colours, bits_blocks(tree->n) * sizeof *vector);
    flip_path(tree, node, vector);
    return vector;
}

/* Writes a node's subformula or, once that is written, joins it to the one before. */
typedef struct Step {
    uint32_t node;
    bool written;
} Step;

bool term_tree_formula(const TermTree *tree, Concept *result, Error *error) {
    FormulaBuilder builder = {.n = tree->n};
    ARRAY(Step) steps = {};
    array_push(&steps, (Step){tree->n, false});
    while (steps.count > 0) {
        Step step = array_pop(&steps);
        if (step.written) {
            formula_push_gate(&builder, term_tree_colour(tree, step.node) ? NODE_AND : NODE_OR, 2);
            continue;
        }
        if (step.node == tree->n)
            formula_push_constant(&builder, true);
        else
            formula_push_literal(&builder, literal_of(step.node, true));
        const IndexArray *chain = &tree->nodes[step.node].chain;
        for (size_t i = 0; i < chain->count; i++) {
            array_push(&steps, (Step){chain->items[i], true});
            array_push(&steps, (Step){chain->items[i], false});
        }
    }
    array_free(&steps);
    *result = formula_concept(formula_finish(&builder, error));
    return result->value != nullptr;
}
