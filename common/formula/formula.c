#include "common/formula/formula.h"

#include "common/json.h"

Formula *formula_constant(uint32_t n, bool value) {
    Formula *formula = g_new(Formula, 1);
    *formula = (Formula){.n = n, .constant = value};
    return formula;
}

Formula *formula_copy(const Formula *formula) {
    Formula *copy = g_memdup2(formula, sizeof *formula);
    copy->nodes = g_memdup2(formula->nodes, formula->node_count * sizeof *formula->nodes);
    return copy;
}

void formula_free(Formula *formula) {
    if (formula)
        g_free(formula->nodes);
    g_free(formula);
}

bool formula_equal(const Formula *one, const Formula *other) {
    if (one->node_count != other->node_count)
        return false;
    if (one->node_count == 0)
        return one->constant == other->constant;
    return memcmp(one->nodes, other->nodes, one->node_count * sizeof *one->nodes) == 0;
}

uint32_t formula_leaf_count(const Formula *formula) {
    uint32_t leaves = 0;
    for (uint32_t i = 0; i < formula->node_count; i++)
        leaves += formula->nodes[i].kind == NODE_LITERAL;
    return leaves;
}

uint32_t *formula_heavy_children(const Formula *formula) {
    const FormulaNode *nodes = formula->nodes;
    uint32_t *heavy = g_new(uint32_t, formula->node_count);
    for (uint32_t i = 0; i < formula->node_count; i++) {
        uint32_t best = nodes[i].kind == NODE_LITERAL ? NO_NODE : i - 1;
        for (uint32_t end = i; end > nodes[i].first; end = nodes[end - 1].first)
            if (end - 1 - nodes[end - 1].first > best - nodes[best].first)
                best = end - 1;
        heavy[i] = best;
    }
    return heavy;
}

bool formula_value(const Formula *formula, const uint64_t *vector) {
    bool value = formula->constant;
    /* A gate is reached from the child that settles it or from its last one, and has that child's value. */
    for (uint32_t i = 0; i < formula->node_count;) {
        const FormulaNode *node = &formula->nodes[i];
        if (node->kind == NODE_LITERAL)
            value = bit_get(vector, literal_variable(node->literal)) == (node->literal > 0);
        i = value == formula_under_or(formula, i) ? node->parent : i + 1;
    }
    return value;
}

static void print_literal(Literal literal, const Names *variables, GString *text) {
    if (literal < 0)
        g_string_append_c(text, '!');
    if (variables) {
        g_string_append(text, variables->items[literal_variable(literal)]);
    } else {
        g_string_append_c(text, 'x');
        json_write_integer(text, literal_variable(literal) + 1);
    }
}

void formula_print(const Formula *formula, const Names *variables, GString *text) {
    const FormulaNode *nodes = formula->nodes;
    if (formula->node_count == 0)
        g_string_append_c(text, formula->constant ? '1' : '0');
    for (uint32_t i = 0; i < formula->node_count; i++) {
        uint32_t parent = nodes[i].parent;
        if (nodes[i].kind == NODE_LITERAL) {
            for (uint32_t gate = parent; gate < formula->node_count - 1 && nodes[gate].first == i;
                 gate = nodes[gate].parent)
                g_string_append_c(text, '(');
            print_literal(nodes[i].literal, variables, text);
        } else if (parent != NO_NODE) {
            g_string_append_c(text, ')');
        }
        if (parent != NO_NODE && parent != i + 1)
            json_write_raw(text, nodes[parent].kind == NODE_AND ? " & " : " | ");
    }
}
