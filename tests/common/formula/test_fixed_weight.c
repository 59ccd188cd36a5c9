#include "common/formula/fixed_weight.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>

/* Draws until it has seen every vector that the truth table allows, and nothing else. */
static void check_formula(const Formula *formula, void *random) {
    g_autofree uint8_t *table = formulas_truth_table(formula);
    for (uint32_t shape = 0; shape < 2 * (formula->n + 2); shape++) {
        uint32_t ones = shape / 2;
        bool value = shape % 2;
        uint64_t wanted = 0, seen = 0;
        for (uint32_t vector = 0; vector < 1U << formula->n; vector++)
            if (table[vector] == value && (uint32_t)__builtin_popcount(vector) == ones)
                wanted |= UINT64_C(1) << vector;
        g_auto(FixedWeight) sampler;
        g_assert(fixed_weight_init(&sampler, formula, ones, value) == (wanted != 0));
        for (uint32_t draws = 0; seen != wanted; draws++) {
            uint64_t vector = 0;
            fixed_weight_draw(&sampler, random, &vector);
            g_assert(draws < 100000 && wanted >> vector & 1);
            seen |= UINT64_C(1) << vector;
        }
    }
}

Test(fixed_weight, draws_exactly_the_vectors_of_the_truth_table) {
    Random random;
    random_init(&random, "weights", "test", 0);
    cr_assert_eq(formulas_each(3, false, check_formula, &random), 96);
    formulas_each(4, false, check_formula, &random);
    for (int i = 0; i < 300; i++) {
        g_autoptr(Formula) formula = formulas_random(6, false, &random);
        check_formula(formula, &random);
    }
}

Test(fixed_weight, corollary_16_holds) {
    Random random;
    random_init(&random, "corollary", "test", 0);
    for (uint32_t i = 0; i < 1000; i++) {
        uint32_t m = 2 + i % 12, n = m * m;
        g_autoptr(Formula) formula = formulas_random(n, i % 5 == 0, &random);
        g_auto(FixedWeight) few_ones, few_zeroes;
        bool accepts = fixed_weight_init(&few_ones, formula, m, true);
        bool rejects = fixed_weight_init(&few_zeroes, formula, n - m, false);
        cr_assert(accepts || rejects);
        uint64_t vector[3];
        fixed_weight_draw(accepts ? &few_ones : &few_zeroes, &random, vector);
        cr_assert_eq(formulas_brute_value(formula, vector), accepts);
        cr_assert_eq(bits_ones(vector, n), accepts ? m : n - m);
    }
}
