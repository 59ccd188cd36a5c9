/* What `frugal-dfa` saves. test_automata.c checks that it is exact. */
#include "tests/support/automata.h"
#include "tests/support/local_oracle.h"

#include <criterion/criterion.h>
#include <math.h>

extern const Learner learner_lstar, learner_kv, learner_frugal_dfa;

static const char *const shapes[] = {"dfa/random:n=200,k=2", "dfa/random:n=60,k=8", "dfa/rare:n=100,k=4",
                                     "dfa/lock:n=40,k=3", "dfa/residue:n=61,k=2"};
enum { SHAPES = G_N_ELEMENTS(shapes) };

static Counts learn(const Learner *learner, const char *spec, const char *strategy, LearnerOptions options) {
    g_autoptr(Teacher) teacher = teacher_for_spec(spec, strategy, "savings", &(Error){});
    return learn_exactly(learner, &options, teacher, nullptr);
}

static double price(Counts counts, double eq_cost) {
    return (double)counts.queries[QUERY_MQ] + MAX(eq_cost, 1) * (double)counts.queries[QUERY_EQ];
}

static double gain_over(const Learner *rival, const char *spec, const char *strategy, double eq_cost) {
    LearnerOptions options = {.eq_cost = eq_cost};
    return price(learn(rival, spec, strategy, options), eq_cost) /
           price(learn(&learner_frugal_dfa, spec, strategy, options), eq_cost);
}

Test(frugal_dfa, halves_the_queries_of_kv_under_first_and_loses_on_no_shape) {
    double product = 1;
    for (size_t i = 0; i < SHAPES; i++) {
        double gain = gain_over(&learner_kv, shapes[i], "first", 1);
        cr_expect_geq(gain, 0.98, "%s: %f", shapes[i], gain);
        product *= gain;
    }
    cr_assert_geq(product, pow(2, SHAPES));
}

/* Here a prior that flatters itself loses what is gained on small targets. */
Test(frugal_dfa, beats_kv_on_a_large_random_target) {
    cr_assert_geq(gain_over(&learner_kv, "dfa/random:n=2500", "first", 1), 1.07);
}

Test(frugal_dfa, beats_kv_without_free_labels) {
    const char *strategies[] = {"random", "long"};
    for (size_t strategy = 0; strategy < G_N_ELEMENTS(strategies); strategy++) {
        double product = 1;
        for (size_t i = 0; i < SHAPES; i++)
            product *= gain_over(&learner_kv, shapes[i], strategies[strategy], 1);
        cr_expect_geq(product, pow(1.2, SHAPES), "%s", strategies[strategy]);
    }
}

Test(frugal_dfa, is_the_cheapest_when_eqs_are_dear) {
    for (size_t i = 0; i < SHAPES; i++) {
        cr_expect_gt(gain_over(&learner_kv, shapes[i], "first", 100), 1, "%s", shapes[i]);
        cr_expect_gt(gain_over(&learner_lstar, shapes[i], "first", 100), 1, "%s", shapes[i]);
    }
}

Test(frugal_dfa, favouring_round_trips_takes_an_eighth_of_the_requests) {
    const char *specs[] = {"dfa/random:n=150", "dfa/random:n=1000", "dfa/random:n=100,k=10"};
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
        Counts usual = learn(&learner_frugal_dfa, specs[i], "first", (LearnerOptions){});
        Counts hasty =
            learn(&learner_frugal_dfa, specs[i], "first", (LearnerOptions){.favour_round_trips = true});
        cr_expect_leq(8 * hasty.requests, usual.requests, "%s", specs[i]);
        cr_expect_leq(price(hasty, 1), 2 * price(usual, 1), "%s", specs[i]);
    }
}

/* The teacher follows one strategy and names another. Returns the queries, or 0 on a failure. */
static uint64_t learn_when_told(const Dfa *dfa, const char *strategy, const char *named, Error *error) {
    g_autoptr(Target) target = dfa_target(dfa);
    g_autoptr(Teacher) teacher = teacher_for_target(target, strategy, "told", error);
    LocalOracle local = local_oracle(teacher);
    local.oracle.strategy = named;
    g_auto(Concept) learned = {};
    if (!learner_frugal_dfa.learn(&local.oracle, &(LearnerOptions){}, &learned, error))
        return 0;
    cr_assert(!brute_first_difference(dfa, learned.value, nullptr));
    return counts_total(&local.counts);
}

Test(frugal_dfa, takes_free_labels_only_when_the_strategy_is_named_first) {
    Random random;
    random_init(&random, "free", "test", 0);
    g_autoptr(Dfa) dfa = random_dfa(&random, 150, 2);
    uint64_t unnamed = learn_when_told(dfa, "first", nullptr, &(Error){});
    cr_assert_eq(learn_when_told(dfa, "first", "random", &(Error){}), unnamed);
    cr_assert_eq(learn_when_told(dfa, "first", "firstish", &(Error){}), unnamed);
    cr_assert_lt(learn_when_told(dfa, "first", "first", &(Error){}), unnamed);
}

Test(frugal_dfa, a_false_promise_of_least_counterexamples_gives_no_wrong_result) {
    Random random;
    random_init(&random, "promise", "test", 0);
    int caught = 0;
    for (int round = 0; round < 500; round++) {
        g_autoptr(Dfa) dfa = varied_dfa(&random, 20);
        Error error = {};
        if (learn_when_told(dfa, round % 2 ? "random" : "long", "first", &error))
            continue;
        cr_assert(g_str_has_prefix(error.message, "the teacher contradicts itself: "), "%s", error.message);
        caught++;
    }
    cr_assert_gt(caught, 100);
}

Test(frugal_dfa, is_the_automatic_choice) {
    QuerySet allowed = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ);
    cr_assert_eq(learner_choose("auto", &(LearnerOptions){}, &class_dfa, allowed, &(Error){}),
                 &learner_frugal_dfa);
}
