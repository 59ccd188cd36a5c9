#include "client/learners/frugal_mq/phases.h"
#include "client/learners/frugal_mq/scan.h"
#include "tests/support/formulas.h"
#include "tests/support/liar.h"
#include "tests/support/local_oracle.h"

#include <criterion/criterion.h>
#include <math.h>

extern const Learner learner_frugal_mq;

static const LearnerOptions paces[] = {{}, {.favour_round_trips = true}};

static Teacher *teacher_of(const Formula *formula, const char *strategy) {
    g_autoptr(Target) target =
        target_new(&class_monotone_read_once, &(Domain){.n = formula->n}, formula_copy(formula));
    return teacher_for_target(target, strategy, "1", &(Error){});
}

static Counts learn(const Formula *formula, const LearnerOptions *options) {
    g_autoptr(Teacher) teacher = teacher_of(formula, "first");
    return learn_exactly(&learner_frugal_mq, options, teacher, nullptr);
}

/* The proof's linear term is larger than any that has been seen. */
static void assert_within_bound(uint64_t queries, uint32_t k, uint32_t n) {
    cr_assert_leq((double)queries, k * (log2(n) + 5) + 2, "%zu queries for %u of %u", (size_t)queries, k, n);
}

static void learn_at_both_paces(const Formula *formula, void *) {
    assert_within_bound(learn(formula, &paces[0]).queries[QUERY_MQ], formula_leaf_count(formula), formula->n);
    learn(formula, &paces[1]);
}

static void learn_against_brute_force(const Formula *formula, void *) {
    g_autofree uint8_t *truth = formulas_truth_table(formula);
    for (const Strategy *const *strategy = strategy_table; *strategy; strategy++) {
        if (!(*strategy)->for_vectors)
            continue;
        g_autoptr(Teacher) teacher = teacher_of(formula, (*strategy)->name);
        g_auto(Concept) result = {};
        learn_exactly(&learner_frugal_mq, nullptr, teacher, &result);
        g_autofree uint8_t *learned = formulas_truth_table(result.value);
        cr_assert_eq(memcmp(learned, truth, (size_t)1 << formula->n), 0);
    }
    learn_at_both_paces(formula, nullptr);
}

Test(frugal_mq, learns_every_formula_of_up_to_five_variables) {
    for (uint32_t n = 1; n <= 5; n++)
        cr_assert_gt(formulas_each(n, true, learn_against_brute_force, nullptr), 2);
}

Test(frugal_mq, learns_thousands_of_random_formulas) {
    Random random;
    random_init(&random, "1", "frugal-mq", 0);
    for (uint32_t trial = 0; trial < 3000; trial++) {
        g_autoptr(Formula) formula = formulas_random(6 + trial % 131, true, &random);
        learn_at_both_paces(formula, nullptr);
    }
}

Test(frugal_mq, meets_its_goals_on_every_shape) {
    for (const Generator *shape = class_monotone_read_once.generators; shape->name; shape++) {
        g_autoptr(Formula) formula = formulas_generated("monotone-read-once", shape->name, 1024, "goals");
        Counts counts = learn(formula, &paces[0]), hurried = learn(formula, &paces[1]);
        cr_expect_leq(counts.queries[QUERY_MQ], 1.2 * 1024 * 10, "%s", shape->name);
        cr_expect(counts.requests < 4000 || strcmp(shape->name, "ladder") == 0, "%s", shape->name);
        cr_expect_lt(2 * hurried.requests, counts.requests, "%s", shape->name);
    }
}

/* A ladder of `rungs` variables, ANDed with pairs of the rest. The leaves take these variables in turn. */
static Formula *ladder_and_pairs(uint32_t n, uint32_t rungs, const uint32_t *variables) {
    FormulaBuilder builder = {.n = n};
    for (uint32_t i = 0; i < n; i++) {
        formula_push_literal(&builder, literal_of(variables[i], true));
        if (i > 0 && (i < rungs || i % 2))
            formula_push_gate(&builder, i % 2 ? NODE_OR : NODE_AND, 2);
    }
    formula_push_gate(&builder, NODE_AND, 1 + (n - rungs) / 2);
    return formula_finish(&builder, &(Error){});
}

Test(frugal_mq, keeps_its_bound_under_hostile_numberings) {
    enum { N = 512 };
    for (uint32_t trial = 0; trial < 24; trial++) {
        g_autofree uint32_t *variables = g_new(uint32_t, N);
        Random random;
        random_init(&random, "1", "hostile", trial);
        /* The variables under ANDs at one end and the others at the other, in order or shuffled. */
        for (uint32_t i = 0; i < N; i++)
            variables[i] = i;
        if (trial & 1) {
            random_shuffle(&random, variables, N / 2);
            random_shuffle(&random, variables + N / 2, N / 2);
        }
        g_autofree uint32_t *leaves = g_new(uint32_t, N);
        for (uint32_t i = 0; i < N; i++) {
            uint32_t place = trial & 2 ? N - 1 - i : i;
            leaves[place] = variables[i / 2 + ((i + trial / 4) % 2 ? N / 2 : 0)];
        }
        g_autoptr(Formula) formula = ladder_and_pairs(N, N >> trial / 8, leaves);
        learn_at_both_paces(formula, nullptr);
    }
}

/* Otherwise only targets of more than 16,384 variables fill a batch. */
Test(frugal_mq, takes_turns_when_searches_outnumber_a_batch) {
    const Pace pace = {.risk = 16, .first_crew = 32, .patience = 1, .batch_width = 1};
    Random random;
    random_init(&random, "1", "turns", 0);
    for (uint32_t trial = 0; trial < 500; trial++) {
        g_autoptr(Formula) formula = formulas_random(6 + trial % 131, true, &random);
        g_autoptr(Teacher) teacher = teacher_of(formula, "first");
        LocalOracle local = local_oracle(teacher);
        g_auto(Scheduler) scheduler = scheduler_for(&local.oracle);
        scheduler.most_points = 1 + trial % 5;
        g_auto(TermTree) tree = term_tree_over(formula->n);
        g_auto(Concept) result = {};
        Error error = {};
        cr_assert(discover_terms(&tree, &scheduler, &pace, &error) &&
                  attach_members(&tree, &scheduler, &pace, &error) &&
                  order_chains(&tree, &scheduler, &pace, &error) &&
                  term_tree_formula(&tree, &result, &error));
        cr_assert(formula_equal(result.value, formula));
    }
}

Test(frugal_mq, asks_what_the_worked_example_says) {
    g_autoptr(Formula) formula = formula_parse("((x1 | x4) & x2 | x5) & x3 | x6", 6, &(Error){});
    cr_assert_eq(learn(formula, nullptr).queries[QUERY_MQ], 18);
}

Test(frugal_mq, passes_on_an_error_at_any_query) {
    g_autoptr(Formula) formula = formulas_generated("monotone-read-once", "random", 48, "1");
    g_autoptr(Teacher) teacher = teacher_of(formula, "first");
    for (size_t pace = 0; pace < G_N_ELEMENTS(paces); pace++)
        for (uint64_t budget = learn(formula, &paces[pace]).queries[QUERY_MQ]; budget-- > 0;) {
            LocalOracle local = local_oracle(teacher);
            local.budget.queries[QUERY_MQ] = budget;
            Concept result = {};
            Error error = {};
            cr_assert_not(learner_frugal_mq.learn(&local.oracle, &paces[pace], &result, &error));
            cr_assert_eq(error.code, ERROR_BUDGET_EXHAUSTED);
        }
}

static bool is_refused(Oracle *teacher, const LearnerOptions *options) {
    size_t labels = 0;
    bool refused = learner_refuses(&learner_frugal_mq, options, teacher, &labels);
    if (!options->favour_round_trips)
        assert_within_bound(labels, teacher->domain.n, teacher->domain.n);
    return refused;
}

Test(frugal_mq, never_returns_a_formula_that_an_answer_contradicts) {
    Random random;
    random_init(&random, "1", "lies", 0);
    size_t refusals = 0;
    for (uint32_t trial = 0; trial < 3000; trial++) {
        g_autoptr(Formula) formula = formulas_random(1 + trial % 71, true, &random);
        g_autoptr(Teacher) teacher = teacher_of(formula, "first");
        LocalOracle local = local_oracle(teacher);
        Liar liar = liar_over(&local.oracle, &random, UINT32_C(1) << trial / 2 % 8);
        refusals += is_refused(&liar.oracle, &paces[trial % 2]);
    }
    cr_assert_gt(refusals, 500);
}

static bool ask_majority(Oracle *oracle, const Query *query, Answer *answer, Error *) {
    uint32_t n = oracle->domain.n;
    for (size_t i = 0; i < query_count(query); i++)
        array_push(&answer->labels, 2 * bits_ones(vectors_at(&query->points->vectors, i), n) > n);
    return true;
}

Test(frugal_mq, ends_on_a_target_outside_its_class) {
    for (uint32_t n = 3; n < 100; n += 2)
        is_refused(&(Oracle){.ask = ask_majority, .class = &class_monotone_read_once, .domain.n = n},
                   &paces[0]);
}

/* The label is 1 when any of the hidden variables is. */
static uint32_t queries_to_scan(const uint64_t *hidden, uint32_t n, bool descending, uint32_t width) {
    g_auto(Scheduler) scheduler = {.batch.vectors.n = n};
    Scan scan = {n,   g_new0(uint64_t, bits_blocks(n)), g_new0(uint64_t, bits_blocks(n)), n, n, descending,
                 true};
    bits_fill(scan.candidates, n, true);
    uint32_t queries = 0;
    while (scan.left > 0) {
        uint8_t labels[8] = {};
        vectors_resize(&scheduler.batch.vectors, 0);
        scan_ask(&scan, &scheduler, width);
        for (size_t i = 0; i < scheduler.batch.vectors.count; i++, queries++)
            for (size_t block = 0; block < bits_blocks(n); block++)
                labels[i] |= (vectors_at(&scheduler.batch.vectors, i)[block] & hidden[block]) != 0;
        scan_hear(&scan, labels);
        uint32_t stuck = scan_take_stuck(&scan);
        if (stuck != NO_VARIABLE && !bit_get(hidden, stuck))
            cr_assert_fail("x%u is not stuck", stuck + 1);
    }
    cr_assert_eq(scan.stuck, bits_ones(hidden, n));
    scan_clear(&scan);
    return queries;
}

Test(scan, finds_any_set_within_its_bound) {
    enum { N = 1000 };
    Random random;
    random_init(&random, "1", "scan", 0);
    for (uint32_t trial = 0; trial < 600; trial++) {
        uint64_t hidden[(N + 63) / 64] = {};
        uint32_t stretch = 1 + random_below(&random, N); /* crowded at one end, which is the hard case */
        for (uint32_t draws = 1 << trial % 11; draws > 0; draws--)
            bit_put(hidden, random_below(&random, stretch), true);
        double s = (double)bits_ones(hidden, N);
        cr_assert_leq(queries_to_scan(hidden, N, trial % 2, 1), s * log2(N / s) + 9 * s + 3);
        queries_to_scan(hidden, N, trial % 2, 2 + trial % 6);
    }
}
