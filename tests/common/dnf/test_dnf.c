#include "tests/support/audit.h"
#include "tests/support/dnfs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static void check_reading(const char *text, const char *expected) {
    Error error = {};
    g_autoptr(Dnf) dnf = dnf_parse(text, 9, &error);
    g_autoptr(GString) printed = g_string_new(error.message);
    if (dnf)
        dnf_print(dnf, nullptr, printed);
    cr_expect_str_eq(printed->str, expected, "%.60s gave %s", text, printed->str);
}

Test(dnf, reads_every_spelling_of_a_dnf) {
    check_reading("x3 & x1 | !x2 & x1 & x1 | x9", "x9 | (x1 & !x2) | (x1 & x3)");
    check_reading(" !( !x1 | x2 )\r\n| ((x1 & (x3)) | 0) & 1", "(x1 & !x2) | (x1 & x3)");
    check_reading("!((x1 | x2) & (x1 | x3))", "(!x1 & !x2) | (!x1 & !x3)");
    check_reading("x1 | x1 & !x2 | x2 | x2", "x1 | x2");
    check_reading("x1 & !x1 | x2 & x3", "x2 & x3");
    check_reading("x1 & !x1", "0");
    check_reading("x1 | !0", "1");
}

Test(dnf, names_the_cause_of_a_refusal) {
    check_reading("x1 & (x2 | x3)", "x2 is in an OR within an AND, so the formula is not a DNF");
    check_reading("x1 & x4 | x2 & !x4", "x4 occurs both plain and negated, so the DNF is not unate");
    check_reading("x1 | x10", "column 6: there is no variable \"x10\"; the variables are x1 to x9");
    check_reading("", "column 1: expected a variable, a constant, \"!\" or \"(\", but the formula ends");
    Error error = {};
    g_autoptr(Dnf) signs = dnf_parse("x1 | !x2", 2, &error);
    cr_assert(!class_monotone_dnf.admits(signs, &error) && strstr(error.message, "x2 is negated"));
}

Test(dnf, takes_its_limits_and_no_more) {
    const struct {
        const char *piece;
        int most;
    } cases[] = {{"|x1", LIMIT_DNF_TERMS}, {"&x1", LIMIT_DNF_LITERALS}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new("x1");
        for (int count = 1; count < cases[i].most; count++)
            g_string_append(text, cases[i].piece);
        check_reading(text->str, "x1");
        Error error = {};
        cr_assert_null(dnf_parse(g_string_append(text, cases[i].piece)->str, 9, &error));
        cr_assert_eq(error.code, ERROR_TOO_LARGE);
    }
}

static bool brute_attainable(const uint8_t *table, uint32_t n, const LiteralSets *set, bool wanted) {
    g_autofree uint8_t *agrees = dnfs_truth_table(set, n);
    for (uint32_t vector = 0; vector < 1U << n; vector++)
        if (agrees[vector] && table[vector] == wanted)
            return true;
    return false;
}

Test(dnf, answers_match_the_truth_table) {
    Random random;
    random_init(&random, "answers", "test", 0);
    for (uint32_t round = 0; round < 600; round++) {
        uint32_t n = 1 + round % 8;
        g_auto(LiteralSets) terms = dnfs_random_terms(n, &random);
        g_autofree uint8_t *table = dnfs_truth_table(&terms, n);
        g_auto(LiteralSets) minterms = brute_minterms(table, n);
        g_autoptr(Dnf) dnf = dnf_new(n, &terms, &(Error){}), prime = dnf_new(n, &minterms, &(Error){});
        g_autoptr(GString) text = g_string_new(nullptr);
        dnf_print(dnf, nullptr, text);
        g_autoptr(Dnf) reread = dnf_parse(text->str, n, &(Error){});
        cr_assert(sets_count(&dnf->terms) == sets_count(&minterms) && dnf_equal(dnf, prime) &&
                  dnf_equal(dnf, reread));
        for (uint64_t vector = 0; vector < 1U << n; vector++)
            g_assert(dnf_value(dnf, &vector) == table[vector]);

        void *evaluator = dnf_representation.evaluator_new(dnf);
        for (int i = 0; i < 60; i++) {
            g_auto(LiteralSets) set = {};
            random_literals(&random, n, 4, dnf->negative[0] == 0, &set);
            uint8_t label = 2;
            dnf_representation.possible(evaluator, &set, &label);
            g_assert(label == brute_possible(&minterms, sets_at(&set, 0)));
            dnf_representation.attainable(dnf, &set, i % 2, &label);
            g_assert(label == brute_attainable(table, n, &set, i % 2));
        }
        dnf_representation.evaluator_free(evaluator);
    }
}

static bool precedes(uint64_t one, uint64_t other) {
    return one != other && !(one >> __builtin_ctzll(one ^ other) & 1);
}

static void check_pair(const Dnf *one, void *other) {
    static Random random;
    if (random.refills == 0)
        random_init(&random, "points", "test", 0);
    g_autofree uint8_t *ones = dnfs_truth_table(&one->terms, one->n);
    g_autofree uint8_t *others = dnfs_truth_table(&((const Dnf *)other)->terms, one->n);
    for (int i = 0; i < 6; i++) {
        Preference preference = {(Order)(i / 2), &random, 0};
        g_auto(Points) found = {.vectors.n = one->n};
        bool any = i % 2 ? dnf_representation.differ(one, other, &preference, &found)
                         : dnf_representation.implies(one, other, &preference, &found) == IMPLICATION_FAILS;
        g_assert(points_count(&found) == any);
        uint64_t given = any ? *vectors_at(&found.vectors, 0) : 0;
        for (uint64_t vector = 0; vector < 1U << one->n; vector++) {
            if (i % 2 ? ones[vector] == others[vector] : ones[vector] <= others[vector])
                g_assert(!any || vector != given);
            else
                g_assert(any && !(preference.order == ORDER_FIRST && precedes(vector, given)) &&
                         !(preference.order == ORDER_LAST && precedes(given, vector)));
        }
    }
}

static void check_against_all(const Dnf *dnf, void *) {
    dnfs_each(dnf->n, false, check_pair, (void *)dnf);
}

Test(dnf, compares_every_pair_on_three_variables) {
    cr_assert_eq(dnfs_each(3, false, check_against_all, nullptr), 104);
}

Test(dnf, compares_random_pairs) {
    Random random;
    random_init(&random, "pairs", "test", 0);
    for (uint32_t round = 0; round < 3000; round++) {
        uint32_t n = 2 + round % 9;
        g_auto(LiteralSets) terms = dnfs_random_terms(n, &random), others = dnfs_random_terms(n, &random);
        g_autoptr(Dnf) one = dnf_new(n, &terms, &(Error){}), other = dnf_new(n, &others, &(Error){});
        g_autoptr(Dnf) near = dnf_with_signs(one, &(uint64_t){UINT64_C(1) << random_below(&random, n)});
        check_pair(one, round % 2 ? other : near);
    }
}

static Target *generated(const char *text, Error *error) {
    Spec spec;
    return spec_parse(&spec, text, error) ? target_generate(&spec, "1", error) : nullptr;
}

Test(dnf, finds_the_one_term_that_is_missing_from_the_largest) {
    Error error = {};
    g_autoptr(Target) target = generated("unate-dnf/random:n=65536,terms=16384,width=16", &error);
    const Dnf *whole = target->secret.value;
    cr_assert_eq(sets_count(&whole->terms), LIMIT_DNF_TERMS);
    g_auto(LiteralSets) terms = {};
    for (size_t i = 1; i < LIMIT_DNF_TERMS; i++)
        sets_add(&terms, sets_at(&whole->terms, i));
    g_autoptr(Dnf) part = dnf_new(whole->n, &terms, &error);
    g_auto(Points) found = {.vectors.n = whole->n};
    cr_assert(dnf_representation.differ(whole, part, &(Preference){}, &found));
    cr_assert(dnf_value(whole, vectors_at(&found.vectors, 0)) &&
              !dnf_value(part, vectors_at(&found.vectors, 0)));
    cr_assert_null(generated("unate-dnf/random:n=65536,terms=16384,width=17", &error));
    cr_assert_eq(error.code, ERROR_TOO_LARGE);
}

Test(dnf, the_counting_bound_counts_choices_of_terms) {
    g_autoptr(Dnf) dnf = dnf_parse("x1 & x2 | x1 & x3 | x4 & x5", 5, &(Error){});
    cr_assert_float_eq(dnf_representation.counting_bound(dnf, &(Domain){.n = 5}, true), log2(120), 1e-9);
}
