#include "client/learners/published/au.h"
#include "client/learners/published/published.h"
#include "tests/support/formulas.h"
#include "tests/support/liar.h"
#include "tests/support/local_oracle.h"

#include <criterion/criterion.h>

static const Learner *const published[] = {&learner_mm, &learner_meq, &learner_rp, nullptr};

static bool needs_monotone(const Learner *learner) {
    return learner->classes[0]->monotone;
}

static Teacher *teacher_of(const Learner *learner, const Formula *formula, const char *strategy) {
    g_autoptr(Target) target =
        target_new(learner->classes[0], &(Domain){.n = formula->n}, formula_copy(formula));
    Error error = {};
    Teacher *teacher = teacher_for_target(target, strategy, "1", &error);
    cr_assert(teacher, "%s", error.message);
    return teacher;
}

static void learn_under_every_strategy(const Formula *formula, void *learner) {
    g_autofree uint8_t *truth = formulas_truth_table(formula);
    for (const Strategy *const *strategy = strategy_table; *strategy; strategy++) {
        if (!(*strategy)->for_vectors)
            continue;
        g_autoptr(Teacher) teacher = teacher_of(learner, formula, (*strategy)->name);
        g_auto(Concept) result = {};
        learn_exactly(learner, nullptr, teacher, &result);
        g_autofree uint8_t *learned = formulas_truth_table(result.value);
        cr_assert_eq(memcmp(learned, truth, (size_t)1 << formula->n), 0);
    }
}

static void learn_every_small_formula(const Learner *learner) {
    for (uint32_t n = 1; n <= 4; n++)
        cr_assert_gt(formulas_each(n, needs_monotone(learner), learn_under_every_strategy, (void *)learner),
                     2);
}

Test(published, learn_every_formula_of_up_to_four_variables) {
    for (const Learner *const *learner = published; *learner; learner++)
        learn_every_small_formula(*learner);
}

Test(published, agree_with_brute_force_on_larger_formulas) {
    Random random;
    random_init(&random, "1", "larger", 0);
    for (const Learner *const *learner = published; *learner; learner++)
        for (uint32_t trial = 0; trial < 64; trial++) {
            g_autoptr(Formula) formula = formulas_random(5 + trial % 8, needs_monotone(*learner), &random);
            learn_under_every_strategy(formula, (void *)*learner);
        }
}

static Counts learn_generated(const Learner *learner, const ConceptClass *class, const char *generator,
                              unsigned n) {
    g_autofree char *spec = g_strdup_printf("%s/%s:n=%u", class->name, generator, n);
    Error error = {};
    g_autoptr(Teacher) teacher = teacher_for_spec(spec, "random", "1", &error);
    cr_assert(teacher, "%s", error.message);
    return learn_exactly(learner, nullptr, teacher, nullptr);
}

Test(published, learn_every_generator_within_the_bounds) {
    for (const Learner *const *learner = published; *learner; learner++)
        for (const ConceptClass *const *row = (*learner)->classes; *row; row++)
            for (const Generator *generator = (*row)->generators; generator->name; generator++)
                for (unsigned n = 64; n <= 66; n += 2)
                    learn_generated(*learner, *row, generator->name, n);
}

Test(published, batch_independent_queries) {
    Counts rp = learn_generated(&learner_rp, &class_read_once, "random", 400);
    cr_assert_eq(rp.queries[QUERY_RP], 2 * 400 + 400 * 399 / 2);
    cr_assert_eq(rp.requests, 3);
    /* More than one batch of pairs, and 20 or so calls of Findmin or Findmax at a time. */
    Counts mm = learn_generated(&learner_mm, &class_monotone_read_once, "tribes", 400);
    cr_assert_lt(10 * mm.requests, mm.queries[QUERY_MQ]);
}

static Counts learn_example(const Learner *learner, const char *text) {
    g_autoptr(Formula) formula = formula_parse(text, 4, &(Error){});
    g_autoptr(Teacher) teacher = teacher_of(learner, formula, "first");
    return learn_exactly(learner, nullptr, teacher, nullptr);
}

Test(published, ask_what_the_worked_examples_say) {
    Counts mm = learn_example(&learner_mm, "x1 & x3 | x4");
    cr_expect_eq(mm.queries[QUERY_MQ], 17);
    Counts meq = learn_example(&learner_meq, "x1 & !x3 | x4");
    cr_expect_eq(meq.queries[QUERY_EQ], 4);
    Counts rp = learn_example(&learner_rp, "x1 & !x3 | x4");
    cr_expect_eq(rp.queries[QUERY_RP], 11);
    cr_expect_eq(rp.requests, 2);
}

Test(published, end_whatever_the_answers) {
    Random random;
    random_init(&random, "1", "lies", 0);
    for (const Learner *const *learner = published; *learner; learner++) {
        size_t refusals = 0;
        for (uint32_t trial = 0; trial < 3000; trial++) {
            g_autoptr(Formula) formula = formulas_random(1 + trial % 11, trial % 3 == 0, &random);
            g_autoptr(Teacher) teacher = teacher_of(&learner_rp, formula, "random");
            LocalOracle local = local_oracle(teacher);
            Liar liar = liar_over(&local.oracle, &random, UINT32_C(1) << (trial % 8));
            g_auto(Concept) result = {};
            Error error = {};
            bool learned = (*learner)->learn(&liar.oracle, &(LearnerOptions){}, &result, &error);
            cr_assert(learned ? result.value != nullptr : error.code == ERROR_NOT_LEARNED);
            refusals += !learned;
        }
        cr_assert_gt(refusals, 0);
    }
}

static void run_out_of_budget(const Learner *learner, const Formula *formula) {
    g_autoptr(Teacher) teacher = teacher_of(learner, formula, "first");
    Counts needed = learn_exactly(learner, nullptr, teacher, nullptr);
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        for (uint64_t budget = 0; budget < needed.queries[kind]; budget++) {
            LocalOracle local = local_oracle(teacher);
            local.budget.queries[kind] = budget;
            Concept result = {};
            Error error = {};
            cr_assert_not(learner->learn(&local.oracle, &(LearnerOptions){}, &result, &error));
            cr_assert_eq(error.code, ERROR_BUDGET_EXHAUSTED);
        }
}

Test(published, pass_on_an_error_at_any_query) {
    g_autoptr(Formula) formula = formula_parse("(x1 | x5 & x6) & x3 | x4", 6, &(Error){});
    for (const Learner *const *learner = published; *learner; learner++)
        run_out_of_budget(*learner, formula);
}

/* A monotone learner that asks only EQs: it tries every formula in turn, and checks each counterexample. */
typedef struct Guessing {
    Oracle *oracle;
    Concept *result;
    Error *error;
    bool stopped;
} Guessing;

static void guess(const Formula *formula, void *context) {
    Guessing *guessing = context;
    if (guessing->stopped)
        return;
    g_auto(Answer) answer = {};
    if (!oracle_eq(guessing->oracle, formula_concept((Formula *)formula), &answer, guessing->error)) {
        guessing->stopped = true;
    } else if (answer.holds) {
        *guessing->result = formula_concept(formula_copy(formula));
        guessing->stopped = true;
    } else {
        cr_assert_neq(formulas_brute_value(formula, vectors_at(&answer.points.vectors, 0)),
                      answer.labels.items[0]);
    }
}

static bool guess_all(Oracle *oracle, const LearnerOptions *, Concept *result, Error *error) {
    Guessing guessing = {oracle, result, error, false};
    formulas_each(oracle->domain.n, true, guess, &guessing);
    cr_assert(guessing.stopped);
    return result->value != nullptr;
}

static bool au_over_guesses(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    const Learner guesser = {.classes = learner_mm.classes, .learn = guess_all};
    return au_learn(&(UnateReduction){&guesser, formula_with_signs}, oracle, options, result, error);
}

Test(published, au_passes_on_the_equivalence_queries_of_its_learner) {
    Learner au = {.name = "au", .classes = learner_meq.classes, .queries = learner_meq.queries};
    au.learn = au_over_guesses;
    formulas_each(3, false, learn_under_every_strategy, &au);
    g_autoptr(Formula) formula = formula_parse("!x1 & x2 | x3", 3, &(Error){});
    run_out_of_budget(&au, formula);
}
