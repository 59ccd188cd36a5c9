/*
 * A term (a minterm for the value 1, a maxterm for 0) allows a range of weights. Every range holds the weight
 * of the vector that gives all the literals the value, so on either side of it only one bit can run short.
 */
#include "common/formula/fixed_weight.h"

static bool bit_for(const FixedWeight *sampler, const FormulaNode *leaf) {
    return (leaf->literal > 0) == sampler->value;
}

static bool needs_every_child(const FixedWeight *sampler, const FormulaNode *gate) {
    return (gate->kind == NODE_AND) == sampler->value;
}

static uint32_t scarce_supply(const FixedWeight *sampler) {
    return sampler->scarce ? sampler->ones : sampler->formula->n - sampler->ones;
}

static uint32_t node_needs(const FixedWeight *sampler, uint32_t index) {
    const FormulaNode *nodes = sampler->formula->nodes, *node = &nodes[index];
    if (node->kind == NODE_LITERAL)
        return bit_for(sampler, node) == sampler->scarce;
    uint32_t sum = 0, least = UINT32_MAX;
    for (uint32_t end = index; end > node->first; end = nodes[end - 1].first) {
        sum += sampler->needs[end - 1];
        least = MIN(least, sampler->needs[end - 1]);
    }
    return needs_every_child(sampler, node) ? sum : least;
}

bool fixed_weight_init(FixedWeight *sampler, const Formula *formula, uint32_t ones, bool value) {
    *sampler = (FixedWeight){.formula = formula, .ones = ones, .value = value};
    if (ones > formula->n)
        return false;
    if (formula->node_count == 0)
        return formula->constant == value;
    uint32_t wanted_ones = 0;
    for (uint32_t i = 0; i < formula->node_count; i++)
        wanted_ones += formula->nodes[i].kind == NODE_LITERAL && bit_for(sampler, &formula->nodes[i]);
    sampler->scarce = ones <= wanted_ones;
    sampler->needs = g_new0(uint32_t, formula->node_count);
    for (uint32_t i = 0; i < formula->node_count; i++)
        sampler->needs[i] = node_needs(sampler, i);
    return sampler->needs[formula->node_count - 1] <= scarce_supply(sampler);
}

/* A random child among those that need at most `spare` scarce bits more than the cheapest. */
static uint32_t affordable_child(const FixedWeight *sampler, uint32_t gate, uint32_t spare, Random *random) {
    const FormulaNode *nodes = sampler->formula->nodes;
    uint32_t chosen = gate - 1, seen = 0;
    for (uint32_t end = gate; end > nodes[gate].first; end = nodes[end - 1].first)
        if (sampler->needs[end - 1] <= sampler->needs[gate] + spare && random_below(random, ++seen) == 0)
            chosen = end - 1;
    return chosen;
}

/* Writes a random term into `vector`, and marks its variables. */
static void draw_term(const FixedWeight *sampler, Random *random, uint64_t *vector, uint64_t *in_term) {
    const FormulaNode *nodes = sampler->formula->nodes;
    uint32_t root = sampler->formula->node_count - 1, spare = scarce_supply(sampler) - sampler->needs[root];
    IndexArray pending = {};
    array_push(&pending, root);
    while (pending.count > 0) {
        uint32_t index = array_pop(&pending);
        const FormulaNode *node = &nodes[index];
        if (node->kind == NODE_LITERAL) {
            bit_put(vector, literal_variable(node->literal), bit_for(sampler, node));
            bit_put(in_term, literal_variable(node->literal), true);
        } else if (needs_every_child(sampler, node)) {
            for (uint32_t end = index; end > node->first; end = nodes[end - 1].first)
                array_push(&pending, end - 1);
        } else {
            uint32_t child = affordable_child(sampler, index, spare, random);
            spare -= sampler->needs[child] - sampler->needs[index];
            array_push(&pending, child);
        }
    }
    array_free(&pending);
}

void fixed_weight_draw(const FixedWeight *sampler, Random *random, uint64_t *vector) {
    uint32_t n = sampler->formula->n;
    g_autofree uint64_t *in_term = g_new0(uint64_t, bits_blocks(n) + 1);
    bits_fill(vector, n, false);
    if (sampler->formula->node_count > 0)
        draw_term(sampler, random, vector, in_term);

    uint32_t missing = sampler->ones - (uint32_t)bits_ones(vector, n);
    uint32_t unset = n - (uint32_t)bits_ones(in_term, n);
    for (uint32_t variable = 0; variable < n && missing > 0; variable++) {
        if (!bit_get(in_term, variable) && random_below(random, unset--) < missing) {
            bit_flip(vector, variable);
            missing--;
        }
    }
}

void fixed_weight_clear(FixedWeight *sampler) {
    g_free(g_steal_pointer(&sampler->needs));
}
