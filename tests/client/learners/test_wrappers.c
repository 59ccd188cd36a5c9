/* Corollary 12, the PAC transformation and online prediction, round every learner that they suit. */
#include "client/learners/published/published.h"
#include "client/learners/wrappers/wrappers.h"
#include "tests/support/formulas.h"
#include "tests/support/local_oracle.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

constexpr QuerySet SUBSETS = QUERY_BIT(QUERY_SUBSET) | QUERY_BIT(QUERY_SUPERSET);

typedef void Check(const Learner *learner, Teacher *teacher);

/* Every MQ and EQ learner, on a few random targets of each class that it learns. */
static void each_pairing(Check *check) {
    size_t pairings = 0;
    for (const Learner *const *learner = learner_table; *learner; learner++) {
        /* One that asks EQs alone takes exponential time. */
        if (((*learner)->queries | QUERY_BIT(QUERY_EQ)) != (QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ)))
            continue;
        for (const ConceptClass *const *class = (*learner)->classes; *class; class++)
            for (int n = 4; n < 14; n++, pairings++) {
                g_autofree char *spec = g_strdup_printf("%s/random:n=%d", (*class)->name, n);
                Error error;
                g_autoptr(Teacher) teacher = teacher_for_spec(spec, n % 2 ? "random" : "first", spec, &error);
                cr_assert(teacher, "%s", error.message);
                check(*learner, teacher);
            }
    }
    cr_assert_geq(pairings, 30);
}

static Counts run_wrapped(const Learner *learner, const LearnerOptions *options, Teacher *teacher,
                          QuerySet allowed, Concept *result, Budget *ceiling) {
    LocalOracle local = local_oracle(teacher);
    local.oracle.queries &= allowed;
    Error error;
    cr_assert(learner_fits(learner, options, teacher->class, local.oracle.queries, &error) &&
                  learner_run(learner, options, &local.oracle, result, &error),
              "%s on %s: %s", learner->name, teacher->seed, error.message);
    g_autoptr(Target) target = teacher->methods->witness(teacher);
    learner_bound(learner, options, &local.oracle, &target->secret, local.counts.longest_counterexample,
                  ceiling);
    return local.counts;
}

static void check_subsets(const Learner *learner, Teacher *teacher) {
    for (int asked_for = 0; asked_for <= 1; asked_for++) {
        g_auto(Concept) result = {};
        Budget ceiling;
        Counts counts = run_wrapped(learner, &(LearnerOptions){.via_subsets = asked_for}, teacher,
                                    asked_for ? UINT32_MAX : SUBSETS, &result, &ceiling);
        cr_assert(teacher->methods->judge(teacher, &result));
        cr_assert_eq(counts_total(&counts), counts.queries[QUERY_SUBSET] + counts.queries[QUERY_SUPERSET]);
        for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
            cr_assert_leq(counts.queries[kind], ceiling.queries[kind], "%s on %s", learner->name,
                          teacher->seed);
    }
}

Test(wrappers, subset_and_superset_queries_are_enough) {
    each_pairing(check_subsets);
}

static bool never_know(Oracle *, const Query *, Answer *answer, Error *) {
    return answer->unknown = true;
}

Test(wrappers, an_unknown_is_never_taken_for_an_answer) {
    Oracle oracle = {never_know, &class_read_once, {.n = 5}, SUBSETS, ""};
    SubsetOracle subsets = subset_oracle(&oracle, SUBSETS);
    g_auto(Concept) hypothesis = formula_concept(formula_constant(5, true));
    g_auto(Points) point = {.vectors.n = 5};
    vectors_add(&point.vectors, nullptr);
    g_auto(Answer) answer = {};
    Error error = {};
    cr_assert_not(oracle_eq(&subsets.oracle, hypothesis, &answer, &error));
    cr_assert_not(oracle_mq_vectors(&subsets.oracle, &point.vectors, &answer, &error));
    cr_assert_eq(error.code, ERROR_NOT_LEARNED);
}

static void check_online(const Learner *learner, Teacher *teacher) {
    g_auto(Concept) result = {};
    Budget ceiling;
    Counts counts =
        run_wrapped(learner, &(LearnerOptions){.online_rounds = 700}, teacher, UINT32_MAX, &result, &ceiling);
    cr_assert(counts.queries[QUERY_EQ] == 0 && counts.queries[QUERY_PREDICT] == 700 &&
              counts.queries[QUERY_SHOW] == 700);
    cr_assert_leq(counts.mistakes, ceiling.queries[QUERY_EQ], "%s on %s", learner->name, teacher->seed);
}

Test(wrappers, mistakes_stay_within_the_bound_on_equivalence_queries) {
    each_pairing(check_online);
}

static void check_pac(const Learner *learner, Teacher *teacher) {
    g_auto(Concept) result = {};
    LearnerOptions options = {.epsilon = 0.05, .delta = 1e-6};
    cr_assert(
        teacher_set_distribution(teacher, teacher->domain.alphabet ? "uniform:max=8" : "mixed", &(Error){}));
    cr_assert_eq(run_wrapped(learner, &options, teacher, UINT32_MAX, &result, &(Budget){}).queries[QUERY_EQ],
                 0);
    Measurement measured = teacher_measure(teacher, &result);
    cr_assert(learner_settles_for(&options, &measured), "%s on %s", learner->name, teacher->seed);
}

/* A hypothesis can then pass although the learner holds an answer that refutes it. */
static void check_few_examples(const Learner *learner, Teacher *teacher) {
    for (uint64_t rounds = 0; rounds < 12; rounds++) {
        g_auto(Concept) result = {};
        LearnerOptions options = {.epsilon = rounds ? 0 : 0.5, .delta = 0.5, .online_rounds = rounds};
        cr_assert_eq(
            run_wrapped(learner, &options, teacher, UINT32_MAX, &result, &(Budget){}).queries[QUERY_PREDICT],
            rounds);
    }
}

Test(wrappers, a_learner_that_is_stopped_early_still_has_a_result) {
    each_pairing(check_few_examples);
}

Test(wrappers, random_examples_stand_in_for_equivalence_queries) {
    each_pairing(check_pac);
}

static double exact_error(const Formula *target, const Formula *hypothesis, double p) {
    double error = 0;
    for (uint64_t x = 0; x >> target->n == 0; x++)
        if (formulas_brute_value(target, &x) != formulas_brute_value(hypothesis, &x))
            error += pow(p, (double)bits_ones(&x, target->n)) *
                     pow(1 - p, target->n - (double)bits_ones(&x, target->n));
    return error;
}

/* Returns how many runs ended with an error above epsilon. */
static int pac_failures(const char *formula, double p, const LearnerOptions *options, int runs) {
    int failures = 0;
    for (int run = 0; run < runs; run++) {
        g_autofree char *seed = g_strdup_printf("%d", run),
                        *distribution = g_strdup_printf("product:p=%g", p);
        Random random;
        random_init(&random, seed, "test", 0);
        g_autoptr(Target) target = target_new(&class_read_once, &(Domain){.n = 10},
                                              formula ? formula_parse(formula, 10, &(Error){})
                                                      : formulas_random(10, false, &random));
        g_autoptr(Teacher) teacher = teacher_for_target(target, nullptr, seed, &(Error){});
        cr_assert(teacher_set_distribution(teacher, distribution, &(Error){}));
        g_auto(Concept) result = {};
        run_wrapped(&learner_meq, options, teacher, QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EX), &result,
                    &(Budget){});
        failures += exact_error(target->secret.value, result.value, p) > options->epsilon;
    }
    return failures;
}

Test(wrappers, the_pac_guarantee_holds_over_many_seeds) {
    LearnerOptions options = {.epsilon = 0.06, .delta = 0.2};
    cr_expect_leq(pac_failures(nullptr, 0.5, &options, 500), 100);
    cr_expect_leq(pac_failures(nullptr, 0.8, &options, 500), 100);
    /* MEQ starts from 0, whose error is 1/16, just above epsilon: as hard a case as there is. */
    int failures = pac_failures("x1 & x2 & x3 & x4", 0.5, &options, 1000);
    cr_expect(failures > 40 && failures <= 200, "%d", failures);
}

static bool set_option(const char *name, const char *text, LearnerOptions *options) {
    const LearnerOption *option = learner_options;
    while (strcmp(option->name, name) != 0)
        option++;
    return option->parse(text, options, &(Error){});
}

Test(wrappers, their_options_are_checked) {
    const char *const refused[][2] = {{"pac", "0.1"},     {"pac", "0,0.1"}, {"pac", "0.1,1"},
                                      {"pac", "nan,0.1"}, {"pac", "0.1,"},  {"pac", "0.1,0.1,0.1"},
                                      {"online", "0"},    {"online", "-5"}, {"via", "subset"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        cr_expect_not(set_option(refused[i][0], refused[i][1], &(LearnerOptions){}), "%s", refused[i][1]);
    LearnerOptions options = {};
    cr_assert(set_option("pac", "0.05, 1e-3", &options) && options.epsilon == 0.05 && options.delta == 0.001);
    cr_assert_not(set_option("online", "10", &options));
}

Test(wrappers, auto_turns_to_subset_queries_last) {
    const LearnerOptions plain = {}, pac = {.epsilon = 0.1, .delta = 0.1};
    const ConceptClass *class = &class_read_once;
    Error error;
    cr_expect_eq(learner_choose("auto", &plain, class, SUBSETS | QUERY_BIT(QUERY_CI), &error)->queries,
                 QUERY_BIT(QUERY_CI));
    cr_expect(learner_choose("auto", &plain, class, SUBSETS, &error)->queries & QUERY_BIT(QUERY_EQ));
    cr_expect(learner_choose("auto", &pac, class, class->queries, &error)->queries & QUERY_BIT(QUERY_EQ));
    cr_expect_null(learner_choose("auto", &plain, class, QUERY_BIT(QUERY_SUBSET), &error));
    cr_expect(!learner_choose("meq", &pac, class, learner_meq.queries, &error) &&
              strstr(error.message, "needs ex"));
}
