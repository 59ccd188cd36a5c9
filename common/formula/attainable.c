/* Constrained-instance queries on a read-once formula. */
#include "common/formula/methods.h"

#include <string.h>

/* No variable is read twice, so each free one can be set to favour the label, and one evaluation decides. */
void formula_attainable(const void *value, const LiteralSets *sets, bool wanted, uint8_t *labels) {
    const Formula *formula = value;
    size_t blocks = bits_blocks(formula->n);
    g_autofree uint64_t *favourable = g_new0(uint64_t, 3 * blocks);
    uint64_t *vector = favourable + blocks, *assigned = vector + blocks;
    for (uint32_t i = 0; i < formula->node_count; i++) {
        Literal literal = formula->nodes[i].literal;
        if (formula->nodes[i].kind == NODE_LITERAL)
            bit_put(favourable, literal_variable(literal), (literal > 0) == wanted);
    }
    for (size_t i = 0; i < sets_count(sets); i++) {
        memcpy(vector, favourable, blocks * sizeof *vector);
        bits_fill(assigned, formula->n, false);
        LiteralSet set = sets_at(sets, i);
        bool consistent = true;
        for (size_t j = 0; consistent && j < set.size; j++) {
            uint32_t variable = literal_variable(set.literals[j]);
            consistent = !bit_get(assigned, variable) || bit_get(vector, variable) == (set.literals[j] > 0);
            bit_put(assigned, variable, true);
            bit_put(vector, variable, set.literals[j] > 0);
        }
        labels[i] = consistent && formula_value(formula, vector) == wanted;
    }
}
