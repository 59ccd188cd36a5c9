#include "common/formula/methods.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>

static bool possible(void *evaluator, const Literal *literals, size_t size) {
    g_auto(LiteralSets) sets = {};
    sets_add(&sets, (LiteralSet){literals, size});
    uint8_t label = 2;
    formula_possible(evaluator, &sets, &label);
    g_assert(label <= 1);
    return label;
}

/* A set of literals is a mask: bit v for the variable v, and bit n + v for its negation. */
static bool implies(const uint8_t *table, uint32_t n, uint32_t set) {
    uint32_t ones = set & ((1U << n) - 1), zeroes = set >> n;
    for (uint32_t vector = 0; vector < 1U << n; vector++)
        if ((vector & ones) == ones && !(vector & zeroes) && !table[vector])
            return false;
    return !(ones & zeroes);
}

static void check_every_set(const Formula *formula, void *) {
    uint32_t n = formula->n, sets = 1U << 2 * n;
    g_assert(n > 0);
    g_autofree uint8_t *table = formulas_truth_table(formula), *in_minterm = g_malloc0(sets);
    void *evaluator = formula_evaluator_new(formula);
    for (uint32_t set = sets; set-- > 0;) {
        Literal literals[16];
        size_t size = 0;
        bool minterm = implies(table, n, set);
        for (uint32_t i = 0; i < 2 * n; i++) {
            if (set >> i & 1) {
                literals[size++] = literal_of(i % n, i < n);
                minterm = minterm && !implies(table, n, set ^ 1U << i);
            }
            in_minterm[set] |= in_minterm[set | 1U << i];
        }
        in_minterm[set] |= minterm;
        g_assert(possible(evaluator, literals, size) == in_minterm[set]);
    }
    formula_evaluator_free(evaluator);
}

Test(minterms, every_set_against_the_truth_table) {
    cr_assert_eq(formulas_each(4, false, check_every_set, nullptr), 1146);
    Random random;
    random_init(&random, "sets", "test", 0);
    for (uint32_t i = 0; i < 40; i++) {
        g_autoptr(Formula) formula = formulas_random(6, false, &random);
        check_every_set(formula, nullptr);
    }
}

/* A minterm takes every child of an AND, and one child of an OR. */
static void draw_minterm(const Formula *formula, Random *random, LiteralSets *minterm, Literal *outsider) {
    g_autofree uint32_t *chosen = g_new0(uint32_t, formula->node_count);
    g_autofree bool *taken = g_new0(bool, formula->node_count);
    for (uint32_t i = formula->node_count; i-- > 0;) {
        const FormulaNode *node = &formula->nodes[i];
        taken[i] = node->parent == NO_NODE ||
                   (taken[node->parent] && (!formula_under_or(formula, i) || chosen[node->parent]-- == 0));
        if (node->kind != NODE_LITERAL)
            chosen[i] = random_below(random, node->fan_in);
        else if (taken[i])
            sets_extend(minterm, node->literal);
        else if (!*outsider || random_below(random, 8) == 0)
            *outsider = node->literal;
    }
}

static void check_minterms(const Formula *formula, Random *random) {
    void *evaluator = formula_evaluator_new(formula);
    for (uint32_t round = 0; round < 5; round++) {
        g_auto(LiteralSets) minterm = {};
        Literal outsider = 0;
        draw_minterm(formula, random, &minterm, &outsider);
        size_t size = minterm.literals.count;
        g_assert(size > 0);
        sets_extend(&minterm, minterm.literals.items[0]);
        Literal *literals = minterm.literals.items;
        cr_assert(possible(evaluator, literals, size + 1), "a repeat changes nothing");
        literals[size] = -literals[0];
        cr_assert_not(possible(evaluator, literals, size + 1));
        literals[size] = outsider;
        cr_assert(!outsider || !possible(evaluator, literals, size + 1));
        cr_assert(possible(evaluator, literals, size / 2));
    }
    formula_evaluator_free(evaluator);
}

Test(minterms, large_minterms_cannot_grow) {
    Random random;
    random_init(&random, "large", "test", 0);
    for (const Generator *generator = formula_generators; generator->name; generator++) {
        for (uint32_t n = 16; n <= LIMIT_VARIABLES; n *= 16) {
            g_autoptr(Formula) formula = formulas_generated("read-once", generator->name, n, "1");
            check_minterms(formula, &random);
        }
    }
}
