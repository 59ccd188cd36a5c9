#include "tests/support/formulas.h"

#include <criterion/criterion.h>
#include <string.h>

/* The vector with this place in string order, where x1 comes first. */
static uint64_t vector_ranked(uint64_t rank, uint32_t n) {
    uint64_t vector = 0;
    for (uint32_t i = 0; i < n; i++)
        vector |= (rank >> i & 1) << (n - 1 - i);
    return vector;
}

static void check_pair(const Formula *one, const Formula *other, Random *random) {
    uint32_t n = one->n;
    g_autofree uint8_t *ones = formulas_truth_table(one);
    g_autofree uint8_t *others = formulas_truth_table(other);
    bool differ = memcmp(ones, others, (size_t)1 << n) != 0;
    for (Order order = ORDER_FIRST; order <= ORDER_RANDOM; order++) {
        g_auto(Points) found = {.vectors.n = n};
        g_assert(formula_representation.differ(one, other, &(Preference){order, random, 0}, &found) ==
                 differ);
        g_assert(points_count(&found) == differ);
        if (!differ)
            continue;
        uint64_t vector = *vectors_at(&found.vectors, 0), expected = vector;
        for (uint64_t rank = 0; order != ORDER_RANDOM; rank++) {
            expected = vector_ranked(order == ORDER_FIRST ? rank : ~rank, n);
            if (ones[expected] != others[expected])
                break;
        }
        g_assert(vector == expected && ones[vector] != others[vector]);
    }
}

static void check_against(const Formula *one, void *other) {
    Random random;
    random_init(&random, "differ", "test", 0);
    check_pair(one, other, &random);
}

static void check_against_all(const Formula *formula, void *) {
    formulas_each(formula->n, false, check_against, (void *)formula);
}

Test(differ, every_pair_on_three_variables) {
    cr_assert_eq(formulas_each(3, false, check_against_all, nullptr), 96);
}

static Formula *with_one_sign_changed(const Formula *formula, Random *random) {
    Formula *changed = formula_copy(formula);
    FormulaNode *leaf = &changed->nodes[changed->nodes[random_below(random, changed->node_count)].first];
    leaf->literal = -leaf->literal;
    return changed;
}

Test(differ, random_pairs_match_the_truth_table) {
    Random random;
    random_init(&random, "pairs", "test", 0);
    for (uint32_t i = 0; i < 3000; i++) {
        g_autoptr(Formula) one = formulas_random(1 + i % 11, i % 3 == 0, &random);
        g_autoptr(Formula) other =
            i % 2 ? with_one_sign_changed(one, &random) : formulas_random(one->n, i % 3 == 0, &random);
        check_pair(one, other, &random);
    }
}

Test(differ, the_largest_of_every_shape) {
    Random random;
    random_init(&random, "large", "test", 0);
    for (const Generator *generator = class_read_once.generators; generator->name; generator++) {
        g_autoptr(Formula) one = formulas_generated("read-once", generator->name, LIMIT_VARIABLES, "1");
        g_autoptr(Formula) other = with_one_sign_changed(one, &random);
        g_auto(Points) found = {.vectors.n = one->n};
        for (Order order = ORDER_FIRST; order <= ORDER_RANDOM; order++) {
            cr_assert(formula_representation.differ(one, other, &(Preference){order, &random, 0}, &found));
            const uint64_t *vector = vectors_at(&found.vectors, order);
            cr_assert_neq(formulas_brute_value(one, vector), formulas_brute_value(other, vector));
        }
    }
}
