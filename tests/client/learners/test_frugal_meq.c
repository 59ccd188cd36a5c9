#include "tests/support/formulas.h"
#include "tests/support/liar.h"
#include "tests/support/local_oracle.h"

#include <criterion/criterion.h>
#include <math.h>

extern const Learner learner_frugal_meq;

enum { USUAL, HASTY, THRIFTY, PACES };
static const LearnerOptions paces[] = {[HASTY] = {.favour_round_trips = true}, [THRIFTY] = {.eq_cost = 20}};

static Teacher *teacher_of(const Formula *formula, const ConceptClass *class, const char *strategy) {
    g_autoptr(Target) target = target_new(class, &(Domain){.n = formula->n}, formula_copy(formula));
    return teacher_for_target(target, strategy, "1", &(Error){});
}

/* This also holds the EQs to one more than the variables that occur. */
static Counts learn(const Formula *formula, const char *strategy, size_t pace) {
    g_autoptr(Teacher) teacher = teacher_of(formula, &class_read_once, strategy);
    return learn_exactly(&learner_frugal_meq, &paces[pace], teacher, nullptr);
}

static double c_of(Counts counts, uint32_t n) {
    return (double)(counts.queries[QUERY_MQ] + counts.queries[QUERY_EQ]) / (n * log2(n));
}

/* Goes round the strategies that serve formulas. */
static const char *strategy_at(size_t turn) {
    for (size_t row = 0;; row = strategy_table[row + 1] ? row + 1 : 0)
        if (strategy_table[row]->for_vectors && turn-- == 0)
            return strategy_table[row]->name;
}

static void learn_against_brute_force(const Formula *formula, void *context) {
    g_autofree uint8_t *truth = formulas_truth_table(formula);
    size_t *runs = context;
    for (const Strategy *const *strategy = strategy_table; *strategy; strategy++) {
        if (!(*strategy)->for_vectors)
            continue;
        g_autoptr(Teacher) teacher = teacher_of(formula, &class_read_once, (*strategy)->name);
        g_auto(Concept) result = {};
        learn_exactly(&learner_frugal_meq, &paces[++*runs % 4 % PACES], teacher, &result);
        g_autofree uint8_t *learned = formulas_truth_table(result.value);
        if (memcmp(learned, truth, (size_t)1 << formula->n) != 0)
            cr_assert_fail("the truth tables differ under %s", (*strategy)->name);
    }
}

Test(frugal_meq, learns_every_formula_of_up_to_five_variables) {
    for (uint32_t n = 1; n <= 5; n++)
        cr_assert_gt(formulas_each(n, false, learn_against_brute_force, &(size_t){}), 2);
}

/* Answers from a truth table. Its i-th counterexample is the first from the point `choices[i]` on. */
typedef struct Scripted {
    Oracle oracle;
    const uint8_t *truth;
    uint64_t choices[8];
    uint32_t eqs;
} Scripted;

static bool ask_scripted(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Scripted *self = (Scripted *)oracle;
    for (size_t i = 0; query->kind == QUERY_MQ && i < query_count(query); i++)
        array_push(&answer->labels, self->truth[*vectors_at(&query->points->vectors, i)]);
    if (query->kind == QUERY_MQ)
        return true;
    g_assert(self->eqs <= oracle->domain.n);
    uint64_t *point = &self->choices[self->eqs++], end = UINT64_C(1) << oracle->domain.n;
    bool fresh = *point == 0;
    while (*point < end && formulas_brute_value(query->hypothesis->value, point) == self->truth[*point])
        ++*point;
    if (*point == end)
        return (answer->holds = fresh) || error_set(error, ERROR_BUDGET_EXHAUSTED, "no choice is left");
    vectors_add(&answer->points.vectors, point);
    array_push(&answer->labels, self->truth[*point]);
    return true;
}

static void learn_from_every_sequence(const Formula *formula, void *context) {
    g_autofree uint8_t *truth = formulas_truth_table(formula);
    Scripted scripted = {{.ask = ask_scripted, .class = &class_read_once, .domain.n = formula->n},
                         .truth = truth};
    for (;;) {
        g_auto(Concept) result = {};
        Error error = {};
        scripted.eqs = 0;
        bool learned = learner_frugal_meq.learn(&scripted.oracle, &paces[USUAL], &result, &error);
        if (learned ? !formula_equal(result.value, formula) : error.code != ERROR_BUDGET_EXHAUSTED)
            cr_assert_fail("a sequence of counterexamples misleads it");
        *(size_t *)context += learned;
        if (scripted.eqs == 1)
            return;
        scripted.choices[scripted.eqs - 1] = 0;
        scripted.choices[scripted.eqs - 2]++;
    }
}

Test(frugal_meq, learns_from_every_sequence_of_counterexamples) {
    size_t sequences = 0, targets = formulas_each(4, false, learn_from_every_sequence, &sequences);
    cr_assert_gt(sequences, 10 * targets);
}

/* Small subtrees, now and then gathered under one wide gate: these are what make guesses, and wrong ones. */
static Formula *wide_formula(uint32_t n, Random *random) {
    g_autofree uint32_t *variables = random_permutation(random, n);
    FormulaBuilder builder = {.n = n};
    uint32_t largest = 2 + random_below(random, 9), subtrees = 0;
    for (uint32_t unused = n; unused > 0;) {
        uint32_t leaves = 1 + random_below(random, MIN(largest, unused));
        for (uint32_t height = 0; leaves > 0 || height > 1;) {
            if (leaves > 0 && (height < 2 || random_bit(random))) {
                formula_push_literal(&builder, literal_of(variables[--unused], random_bit(random)));
                leaves--;
                height++;
            } else {
                formula_push_gate(&builder, random_bit(random) ? NODE_AND : NODE_OR, 2);
                height--;
            }
        }
        if (++subtrees > 10 && random_below(random, 8) == 0) {
            formula_push_gate(&builder, random_bit(random) ? NODE_AND : NODE_OR, subtrees);
            subtrees = 1;
        }
    }
    formula_push_gate(&builder, random_bit(random) ? NODE_AND : NODE_OR, subtrees);
    return formula_finish(&builder, &(Error){});
}

static Formula *any_formula(uint32_t trial, Random *random) {
    return trial % 2 ? wide_formula(30 + trial % 101, random)
                     : formulas_random(1 + trial % 101, false, random);
}

Test(frugal_meq, learns_thousands_of_random_formulas_under_every_strategy) {
    Random random;
    random_init(&random, "1", "frugal-meq", 0);
    for (uint32_t trial = 0; trial < 3000; trial++) {
        g_autoptr(Formula) formula = any_formula(trial, &random);
        learn(formula, strategy_at(random_below(&random, 70)), trial / 2 % 4 % PACES);
    }
}

Test(frugal_meq, learns_monotone_formulas_as_such) {
    Random random;
    random_init(&random, "1", "monotone", 0);
    for (uint32_t trial = 0; trial < 600; trial++) {
        g_autoptr(Formula) formula = formulas_random(1 + trial % 131, true, &random);
        g_autoptr(Teacher) teacher = teacher_of(formula, &class_monotone_read_once, strategy_at(trial));
        learn_exactly(&learner_frugal_meq, &paces[trial % PACES], teacher, nullptr);
    }
}

Test(frugal_meq, meets_its_goals_on_every_shape) {
    for (const Generator *shape = class_read_once.generators; shape->name; shape++) {
        g_autoptr(Formula) formula = formulas_generated("read-once", shape->name, 1024, "goals");
        Counts usual = learn(formula, "random", USUAL);
        cr_expect_leq(c_of(usual, 1024), 2.0, "%s", shape->name);
        cr_expect_lt(3 * learn(formula, "random", HASTY).requests, 2 * usual.requests, "%s", shape->name);
        cr_expect_lt(2 * learn(formula, "random", THRIFTY).queries[QUERY_EQ], usual.queries[QUERY_EQ], "%s",
                     shape->name);
    }
}

Test(frugal_meq, spares_eqs_on_a_large_target) {
    g_autoptr(Formula) formula = formulas_generated("read-once", "random", 4097, "1");
    cr_assert_lt(learn(formula, "first", USUAL).queries[QUERY_EQ], 200);
}

/* An AND of clauses, each the OR of two terms of these lengths. */
static Formula *and_of_clauses(uint32_t n, const uint32_t lengths[2]) {
    Random random;
    random_init(&random, "1", "clauses", 0);
    g_autofree uint32_t *variables = random_permutation(&random, n);
    FormulaBuilder builder = {.n = n};
    uint32_t clauses = n / (lengths[0] + lengths[1]);
    for (uint32_t term = 0; term < 2 * clauses; term++) {
        for (uint32_t i = 0; i < lengths[term % 2]; i++)
            formula_push_literal(&builder, literal_of(variables[--n], random_bit(&random)));
        formula_push_gate(&builder, NODE_AND, lengths[term % 2]);
        formula_push_gate(&builder, NODE_OR, 1 + term % 2);
    }
    formula_push_gate(&builder, NODE_AND, clauses);
    return formula_finish(&builder, &(Error){});
}

Test(frugal_meq, stays_cheap_where_every_guess_is_wrong) {
    static const uint32_t lengths[][2] = {{2, 10}, {1, 2}, {2, 2}, {6, 6}};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autoptr(Formula) formula = and_of_clauses(1024, lengths[i]);
        cr_expect_leq(c_of(learn(formula, "first", USUAL), 1024), 1.3, "family %zu", i);
        cr_expect_leq(c_of(learn(formula, "random", USUAL), 1024), 2.0, "family %zu", i);
    }
}

/* An ordered teacher shows all the rungs of one kind first, and then the others as nested pieces. */
Test(frugal_meq, stays_cheap_on_ladders_numbered_in_order) {
    enum { N = 1024 };
    for (uint32_t trial = 0; trial < 16; trial++) {
        FormulaBuilder builder = {.n = N};
        for (uint32_t i = 0; i < N; i++) {
            uint32_t place = trial & 1 ? N - 1 - i : i;
            uint32_t variable = trial & 8 ? place / 2 + place % 2 * (N / 2) : place;
            formula_push_literal(&builder, literal_of(variable, true));
            formula_push_gate(&builder, (i + trial / 2) % 2 ? NODE_OR : NODE_AND, 1 + (i > 0));
        }
        g_autoptr(Formula) formula = formula_finish(&builder, &(Error){});
        cr_expect_leq(c_of(learn(formula, trial & 4 ? "last" : "first", USUAL), N), 3.5, "trial %u", trial);
    }
}

Test(frugal_meq, asks_what_the_worked_example_says) {
    g_autoptr(Formula) formula = formula_parse("(x1 | !x2) & x3 | x4 & x5", 5, &(Error){});
    Counts counts = learn(formula, "first", USUAL);
    cr_assert_eq(counts.queries[QUERY_MQ], 6);
    cr_assert_eq(counts.queries[QUERY_EQ], 6);
}

Test(frugal_meq, is_what_auto_picks_for_formulas_with_negations) {
    QuerySet allowed = class_read_once.queries;
    cr_assert_eq(learner_choose("auto", &paces[USUAL], &class_read_once, allowed, &(Error){}),
                 &learner_frugal_meq);
}

Test(frugal_meq, passes_on_an_error_at_any_query) {
    g_autoptr(Formula) formula = and_of_clauses(48, (uint32_t[]){1, 2});
    for (size_t turn = 0; turn < 2 * (size_t)PACES; turn++) {
        const char *strategy = turn % 2 ? "random" : "first";
        Counts counts = learn(formula, strategy, turn / 2);
        for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
            for (uint64_t budget = 0; budget < counts.queries[kind]; budget++) {
                g_autoptr(Teacher) teacher = teacher_of(formula, &class_read_once, strategy);
                LocalOracle local = local_oracle(teacher);
                local.budget.queries[kind] = budget;
                Error error = {};
                cr_assert_not(
                    learner_frugal_meq.learn(&local.oracle, &paces[turn / 2], &(Concept){}, &error));
                cr_assert_eq(error.code, ERROR_BUDGET_EXHAUSTED);
            }
    }
}

Test(frugal_meq, never_returns_a_formula_that_an_answer_contradicts) {
    Random random;
    random_init(&random, "1", "lies", 0);
    size_t refusals = 0;
    for (uint32_t trial = 0; trial < 3000; trial++) {
        g_autoptr(Formula) formula = any_formula(trial, &random);
        g_autoptr(Teacher) teacher =
            teacher_of(formula, &class_read_once, trial % 7 < 3 ? "first" : "random");
        LocalOracle local = local_oracle(teacher);
        local.budget.queries[QUERY_EQ] = formula->n + 1;
        Liar liar = liar_over(&local.oracle, &random, UINT32_C(1) << trial % 11);
        refusals += learner_refuses(&learner_frugal_meq, &paces[trial % PACES], &liar.oracle, &(size_t){});
    }
    cr_assert_gt(refusals, 1500);
}

Test(frugal_meq, refuses_every_function_outside_its_class) {
    size_t learned = 0;
    for (uint32_t function = 0; function < 1 << 16; function++) {
        uint8_t truth[16];
        for (size_t point = 0; point < sizeof truth; point++)
            truth[point] = function >> point & 1;
        Scripted scripted = {{.ask = ask_scripted, .class = &class_read_once, .domain.n = 4}, .truth = truth};
        g_auto(Concept) result = {};
        Error error = {};
        learned += learner_frugal_meq.learn(&scripted.oracle, &paces[function % PACES], &result, &error);
        if (!result.value && error.code != ERROR_NOT_LEARNED)
            cr_assert_fail("%s", error.message);
    }
    cr_assert_eq(learned, formulas_each(4, false, learn_against_brute_force, &(size_t){}));
}
