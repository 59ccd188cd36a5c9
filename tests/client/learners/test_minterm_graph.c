#include "client/learners/published/minterm_graph.h"

#include <criterion/criterion.h>

static NodeKind lowest_common_gate(const Formula *formula, VertexPair pair) {
    uint32_t leftmost = NO_NODE, node = 0;
    for (uint32_t i = 0; i < formula->node_count; i++) {
        if (formula->nodes[i].kind != NODE_LITERAL)
            continue;
        uint32_t variable = literal_variable(formula->nodes[i].literal);
        if (variable == pair.low || variable == pair.high) {
            leftmost = MIN(leftmost, i);
            node = i;
        }
    }
    while (formula->nodes[node].first > leftmost)
        node = formula->nodes[node].parent;
    return formula->nodes[node].kind;
}

/* Bit i of `edges` joins the i-th pair. */
static bool has_formula(uint32_t size, uint32_t edges) {
    g_auto(MintermGraph) graph = {};
    for (uint32_t vertex = 0; vertex < size; vertex++)
        array_push(&graph.vertices, literal_of(vertex, vertex % 2));
    uint32_t rest = edges;
    for (VertexPair pair = FIRST_PAIR; pair.high < size; pair = pair_after(pair), rest >>= 1)
        if (rest & 1)
            minterm_graph_join(&graph, pair);

    g_auto(Concept) result = {};
    Error error = {};
    if (!minterm_graph_formula(&graph, size, &result, &error)) {
        cr_assert_eq(error.code, ERROR_NOT_LEARNED);
        return false;
    }
    uint32_t found = 0, place = 0;
    for (VertexPair pair = FIRST_PAIR; pair.high < size; pair = pair_after(pair))
        found |= (uint32_t)(lowest_common_gate(result.value, pair) == NODE_AND) << place++;
    cr_assert_eq(found, edges);
    return true;
}

Test(minterm_graph, builds_exactly_the_cographs) {
    static const uint32_t labelled_cographs[] = {0, 1, 2, 8, 52, 472, 5504};
    for (uint32_t size = 1; size <= 6; size++) {
        uint32_t built = 0;
        for (uint32_t edges = 0; edges < UINT32_C(1) << pairs_among(size); edges++)
            built += has_formula(size, edges);
        cr_assert_eq(built, labelled_cographs[size]);
    }
}

Test(minterm_graph, builds_a_deep_ladder) {
    enum { SIZE = 2000 };
    g_auto(MintermGraph) graph = {};
    FormulaBuilder builder = {.n = SIZE};
    for (uint32_t vertex = 0; vertex < SIZE; vertex++) {
        array_push(&graph.vertices, literal_of(vertex, true));
        formula_push_literal(&builder, literal_of(vertex, true));
    }
    for (uint32_t vertex = SIZE - 1; vertex-- > 0;)
        formula_push_gate(&builder, vertex % 2 ? NODE_AND : NODE_OR, 2);
    for (VertexPair pair = FIRST_PAIR; pair.high < SIZE; pair = pair_after(pair))
        if (pair.low % 2)
            minterm_graph_join(&graph, pair);

    g_autoptr(Formula) ladder = formula_finish(&builder, &(Error){});
    g_auto(Concept) result = {};
    cr_assert(minterm_graph_formula(&graph, SIZE, &result, &(Error){}));
    cr_assert(formula_equal(result.value, ladder));
}
