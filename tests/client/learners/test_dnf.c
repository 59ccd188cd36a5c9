#include "tests/support/dnfs.h"
#include "tests/support/local_oracle.h"

#include <criterion/criterion.h>

static Counts learn_dnf(const char *name, Target *target, const char *strategy) {
    Error error = {};
    g_autoptr(Teacher) teacher = teacher_for_target(target, strategy, "1", &error);
    g_auto(Concept) learned = {};
    Counts counts = learn_exactly(learner_named(name, &error), nullptr, teacher, &learned);
    g_assert(dnf_equal(learned.value, target->secret.value));
    return counts;
}

static void learn_under_every_strategy(const Dnf *dnf, void *class) {
    g_autoptr(Target) target = target_new(class, &(Domain){.n = dnf->n}, dnf_copy(dnf));
    for (const Strategy *const *strategy = strategy_table; *strategy; strategy++)
        for (int frugal = 0; (*strategy)->for_vectors && frugal < 2; frugal++)
            learn_dnf(frugal ? "frugal-dnf" : target->class->name, target, (*strategy)->name);
}

Test(dnf_learners, learn_every_function_of_four_variables) {
    cr_assert_eq(dnfs_each(4, true, learn_under_every_strategy, (void *)&class_monotone_dnf), 168);
    cr_assert_eq(dnfs_each(4, false, learn_under_every_strategy, (void *)&class_unate_dnf), 2170);
}

static Target *generated(const char *text, uint32_t seed) {
    Spec spec;
    Error error = {};
    g_autofree char *digits = g_strdup_printf("%u", seed);
    cr_assert(spec_parse(&spec, text, &error));
    return target_generate(&spec, digits, &error);
}

Test(dnf_learners, learn_larger_ones_within_their_bounds) {
    for (uint32_t round = 0; round < 48; round++) {
        uint32_t n = 5 + round * 2;
        g_autofree char *spec = g_strdup_printf(
            "%s-dnf/%s:n=%u,terms=%u,width=%u", round % 4 ? "monotone" : "unate",
            round % 3 ? "mixed" : "random", n, 1 + round % 11, round % 5 ? 2 + round % 4 : n - 1);
        g_autoptr(Target) target = generated(spec, round);
        learn_under_every_strategy(target->secret.value, (void *)target->class);
        if (target->class->monotone)
            learn_dnf("unate-dnf", target, "random");
    }
}

Test(dnf_learners, short_terms_cost_far_less_than_n_each) {
    g_autoptr(Target) target = generated("monotone-dnf/random:n=1000,terms=20,width=3", 1);
    cr_assert_eq(learn_dnf("monotone-dnf", target, "first").queries[QUERY_MQ], 0);
    cr_assert_lt(learn_dnf("monotone-dnf", target, "random").queries[QUERY_MQ], 20 * 3 * 12);
}

Test(dnf_learners, frugal_dnf_asks_a_fraction_of_what_au_does) {
    g_autoptr(Target) target = generated("unate-dnf/random:n=60,terms=60", 1);
    Counts frugal = learn_dnf("frugal-dnf", target, "random"), au = learn_dnf("unate-dnf", target, "random");
    cr_assert_lt(3 * counts_total(&frugal), counts_total(&au));
}

Test(dnf_learners, the_monotone_learner_gives_up_on_a_negation) {
    Error error = {};
    g_autoptr(Target) target =
        target_new(&class_unate_dnf, &(Domain){.n = 3}, dnf_parse("x1 & !x2", 3, &error));
    g_autoptr(Teacher) teacher = teacher_for_target(target, "last", "1", &error);
    LocalOracle local = local_oracle(teacher);
    Concept learned = {};
    cr_assert_not(learner_named("monotone-dnf", &error)->learn(&local.oracle, nullptr, &learned, &error));
    cr_assert_eq(error.code, ERROR_NOT_LEARNED);
}
