/* Implication against brute force, and its work limits. */
#include "common/dfa/inclusion.h"
#include "common/sat/implication.h"
#include "tests/support/automata.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>

static Implication implies(const Formula *premise, const Formula *conclusion, Order order, Points *found) {
    Random random;
    random_init(&random, "order", "test", 0);
    points_reset(found, &(Domain){.n = premise->n});
    Concept one = formula_concept((Formula *)premise), other = formula_concept((Formula *)conclusion);
    Implication result = concept_implies(&one, &other, &(Preference){order, &random, 0}, found);
    g_assert(points_count(found) == (result == IMPLICATION_FAILS));
    if (result == IMPLICATION_FAILS) {
        const uint64_t *vector = vectors_at(&found->vectors, 0);
        g_assert(formulas_brute_value(premise, vector) && !formulas_brute_value(conclusion, vector));
    }
    return result;
}

/* The first or last refuting vector in the order of strings, or UINT64_MAX. */
static uint64_t brute_refutation(const Formula *premise, const Formula *conclusion, bool last) {
    uint32_t n = premise->n;
    for (uint64_t rank = 0; rank >> n == 0; rank++) {
        uint64_t vector = 0;
        for (uint32_t i = 0; i < n; i++)
            bit_put(&vector, i, bit_get(&rank, n - 1 - i) != last);
        if (formulas_brute_value(premise, &vector) && !formulas_brute_value(conclusion, &vector))
            return vector;
    }
    return UINT64_MAX;
}

static void check_pair(const Formula *premise, const Formula *conclusion, Order order) {
    g_auto(Points) found = {};
    uint64_t expected = brute_refutation(premise, conclusion, order == ORDER_LAST);
    g_assert(implies(premise, conclusion, order, &found) ==
             (expected == UINT64_MAX ? IMPLICATION_HOLDS : IMPLICATION_FAILS));
    g_assert(expected == UINT64_MAX || order == ORDER_RANDOM || *vectors_at(&found.vectors, 0) == expected);
}

static void with_conclusion(const Formula *conclusion, void *premise) {
    check_pair(premise, conclusion, ORDER_FIRST);
}

static void with_premise(const Formula *premise, void *) {
    formulas_each(premise->n, false, with_conclusion, (void *)premise);
}

Test(implication, every_pair_of_small_formulas) {
    cr_assert_eq(formulas_each(3, false, with_premise, nullptr), 96);
}

Test(implication, random_formulas_in_every_order) {
    Random random;
    random_init(&random, "pairs", "test", 0);
    for (uint32_t i = 0; i < 1500; i++) {
        g_autoptr(Formula) premise = formulas_random(1 + i % 13, i % 2, &random);
        g_autoptr(Formula) conclusion = formulas_random(1 + i % 13, i % 2, &random);
        check_pair(premise, conclusion, (Order)(i % 3));
    }
}

/* Setting a literal to 0 can only lower a formula. */
static Formula *with_false_leaf(const Formula *formula, uint32_t variable) {
    FormulaBuilder builder = {.n = formula->n};
    for (const FormulaNode *node = formula->nodes; node < formula->nodes + formula->node_count; node++) {
        if (node->kind != NODE_LITERAL)
            formula_push_gate(&builder, node->kind, node->fan_in);
        else if (literal_variable(node->literal) == variable)
            formula_push_constant(&builder, false);
        else
            formula_push_literal(&builder, node->literal);
    }
    return formula_finish(&builder, &(Error){});
}

Test(implication, large_formulas_that_are_nearly_equal_are_settled) {
    const char *const specs[] = {"read-once/random:n=16384", "read-once/ladder:n=16384",
                                 "read-once/balanced:n=16384", "read-once/pairs-cnf:n=16384"};
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
        Spec spec;
        cr_assert(spec_parse(&spec, specs[i], &(Error){}));
        g_autoptr(Target) target = target_generate(&spec, "1", &(Error){});
        g_autoptr(Formula) lower = with_false_leaf(target->secret.value, 77);
        g_auto(Points) found = {};
        cr_expect_eq(implies(lower, target->secret.value, ORDER_FIRST, &found), IMPLICATION_HOLDS, "%s",
                     specs[i]);
        cr_expect_eq(implies(target->secret.value, lower, ORDER_FIRST, &found), IMPLICATION_FAILS, "%s",
                     specs[i]);
    }
}

/* "Each pigeon is in a hole" implies "some hole has two", with a fresh variable for each mention. */
static Implication pigeonhole(uint32_t holes) {
    uint32_t pigeons = holes + 1, n = pigeons * holes * holes;
    FormulaBuilder housed = {.n = n}, crowded = {.n = n};
    for (uint32_t variable = 0; variable < n; variable += holes) {
        for (uint32_t copy = 0; copy < holes; copy++)
            formula_push_literal(&housed, literal_of(variable + copy, true));
        formula_push_gate(&housed, NODE_AND, holes);
        if ((variable / holes + 1) % holes == 0)
            formula_push_gate(&housed, NODE_OR, holes);
    }
    formula_push_gate(&housed, NODE_AND, pigeons);
    for (uint32_t hole = 0; hole < holes; hole++)
        for (uint32_t one = 0; one < pigeons; one++)
            for (uint32_t other = 0; other < one; other++) {
                formula_push_literal(&crowded, literal_of((one * holes + hole) * holes + other, true));
                formula_push_literal(&crowded, literal_of((other * holes + hole) * holes + one - 1, true));
                formula_push_gate(&crowded, NODE_AND, 2);
            }
    formula_push_gate(&crowded, NODE_OR, n / 2);
    g_autoptr(Formula) premise = formula_finish(&housed, &(Error){});
    g_autoptr(Formula) conclusion = formula_finish(&crowded, &(Error){});
    g_auto(Points) found = {};
    return implies(premise, conclusion, ORDER_FIRST, &found);
}

Test(implication, a_hard_pair_reaches_the_work_limit) {
    cr_expect_eq(pigeonhole(5), IMPLICATION_HOLDS);
    cr_expect_eq(pigeonhole(14), IMPLICATION_UNKNOWN);
}

/* Accepts what the left accepts and the right does not. */
static Dfa *difference(const Dfa *left, const Dfa *right) {
    Dfa *product = dfa_new(left->states * right->states, left->k);
    product->start = left->start * right->states + right->start;
    for (uint32_t state = 0; state < product->states; state++) {
        uint32_t one = state / right->states, other = state % right->states;
        product->accepts[state] = left->accepts[one] && !right->accepts[other];
        for (Symbol symbol = 0; symbol < (Symbol)left->k; symbol++)
            product->delta[state * left->k + symbol] =
                dfa_next(left, one, symbol) * right->states + dfa_next(right, other, symbol);
    }
    return product;
}

Test(implication, automata_give_the_least_word) {
    Random random;
    random_init(&random, "automata", "test", 0);
    size_t included = 0;
    for (uint32_t i = 0; i < 5000; i++) {
        g_autoptr(Dfa) left = random_dfa(&random, 1 + i % 5, 1 + i % 3);
        g_autoptr(Dfa) right = random_dfa(&random, 1 + i % 7, 1 + i % 3);
        g_autoptr(Dfa) excess = difference(left, right);
        g_autoptr(Dfa) nothing = dfa_new(1, left->k);
        g_auto(Points) found = {}, expected = {};
        bool fails = brute_first_difference(excess, nothing, &expected.words);
        g_assert(dfa_implies(left, right, nullptr, &found) ==
                 (fails ? IMPLICATION_FAILS : IMPLICATION_HOLDS));
        g_assert_cmpmem(found.words.symbols.items, found.words.symbols.count * sizeof(Symbol),
                        expected.words.symbols.items, expected.words.symbols.count * sizeof(Symbol));
        included += !fails;
    }
    cr_assert(included > 500 && included < 4500);
}

static Dfa *cycle(uint32_t states, bool accepting) {
    Dfa *dfa = dfa_new(states, 1);
    for (uint32_t state = 0; state < states; state++) {
        dfa->delta[state] = (state + 1) % states;
        dfa->accepts[state] = accepting;
    }
    return dfa;
}

Test(implication, a_large_product_reaches_the_work_limit) {
    g_autoptr(Dfa) left = cycle(2000, false);
    g_autoptr(Dfa) right = cycle(2001, true);
    cr_assert_eq(dfa_implies(left, right, nullptr, &(Points){}), IMPLICATION_UNKNOWN);
}
