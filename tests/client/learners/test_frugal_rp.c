#include "tests/support/audit.h"
#include "tests/support/dnfs.h"
#include "tests/support/formulas.h"
#include "tests/support/liar.h"

#include <criterion/criterion.h>
#include <math.h>

extern const Learner learner_frugal_rp;

static const LearnerOptions paces[] = {{}, {.favour_round_trips = true}};

static Teacher *teacher_of(const Formula *formula, const ConceptClass *class) {
    g_autoptr(Target) target = target_new(class, &(Domain){.n = formula->n}, formula_copy(formula));
    return teacher_for_target(target, "first", "1", &(Error){});
}

static Counts learn(const Formula *formula, const ConceptClass *class, const LearnerOptions *options) {
    g_autoptr(Teacher) teacher = teacher_of(formula, class);
    return learn_exactly(&learner_frugal_rp, options, teacher, nullptr);
}

/* What any learner must ask of this target, if it is exact on all read-once formulas. */
static uint64_t lower_bound(const Formula *formula, const ConceptClass *class) {
    uint64_t bound = (class->monotone ? 1 : 2) * (uint64_t)(formula->n - formula_leaf_count(formula));
    for (uint32_t i = 0; i < formula->node_count; i++) {
        const FormulaNode *node = &formula->nodes[i];
        if (formula_under_or(formula, i))
            bound += (uint64_t)MAX(node->fan_in, 1) * (formula->nodes[node->parent].fan_in - 1);
        if (node->kind == NODE_OR)
            bound -= (uint64_t)node->fan_in * (node->fan_in - 1) / 2;
    }
    return bound;
}

static void learn_at_both_paces(const Formula *formula, void *class) {
    uint64_t queries = learn(formula, class, &paces[0]).queries[QUERY_RP],
             least = lower_bound(formula, class);
    cr_assert(least <= queries && (double)queries <= 2 * ((double)least + formula->n * log2(formula->n)) + 3,
              "%zu queries for %u variables, with a lower bound of %zu", (size_t)queries, formula->n,
              (size_t)least);
    learn(formula, class, &paces[1]);
}

Test(frugal_rp, learns_every_formula_of_up_to_five_variables) {
    for (uint32_t n = 1; n <= 5; n++) {
        cr_assert_gt(formulas_each(n, false, learn_at_both_paces, (void *)&class_read_once), 2);
        cr_assert_gt(formulas_each(n, true, learn_at_both_paces, (void *)&class_monotone_read_once), 2);
    }
}

Test(frugal_rp, learns_thousands_of_random_formulas) {
    Random random;
    random_init(&random, "1", "frugal-rp", 0);
    for (uint32_t trial = 0; trial < 3000; trial++) {
        const ConceptClass *class = trial % 3 ? &class_read_once : &class_monotone_read_once;
        g_autoptr(Formula) formula = formulas_random(6 + trial % 131, class->monotone, &random);
        learn_at_both_paces(formula, (void *)class);
    }
}

static double goal_for(const char *shape) {
    return g_str_equal(shape, "bushy")       ? 2.2
           : g_str_equal(shape, "tribes")    ? 4
           : g_str_equal(shape, "pairs-dnf") ? 39
                                             : 1.5;
}

Test(frugal_rp, meets_its_goals_on_every_shape) {
    for (const Generator *shape = class_read_once.generators; shape->name; shape++) {
        g_autoptr(Formula) formula = formulas_generated("read-once", shape->name, 1024, "goals");
        Counts counts = learn(formula, &class_read_once, &paces[0]);
        Counts hurried = learn(formula, &class_read_once, &paces[1]);
        cr_expect_leq(counts.queries[QUERY_RP], goal_for(shape->name) * 1024 * 10, "%s", shape->name);
        cr_expect_lt(counts.requests, 2500, "%s", shape->name);
        cr_expect_lt(5 * hurried.requests, 2 * counts.requests, "%s", shape->name);
    }
}

/* Only large targets make the weights extreme. */
Test(frugal_rp, learns_large_formulas_of_mixed_shape) {
    Random random;
    random_init(&random, "1", "large", 0);
    for (uint32_t trial = 0; trial < 30; trial++) {
        g_autoptr(Formula) formula = formulas_random(500 + 50 * trial, false, &random);
        learn_at_both_paces(formula, (void *)&class_read_once);
    }
}

Test(frugal_rp, asks_what_the_worked_example_says) {
    g_autoptr(Formula) formula = formula_parse("(x1 | !x2) & x3 & x5 | x4 & !x6", 6, &(Error){});
    cr_assert_eq(learn(formula, &class_read_once, nullptr).queries[QUERY_RP], 21);
}

Test(frugal_rp, is_chosen_where_no_other_frugal_learner_fits) {
    const QuerySet rp = QUERY_BIT(QUERY_RP), mq = QUERY_BIT(QUERY_MQ), eq = QUERY_BIT(QUERY_EQ);
    const struct {
        const ConceptClass *class;
        QuerySet allowed;
        const char *learner;
    } cases[] = {
        {&class_read_once, rp, "frugal-rp"},
        {&class_read_once, rp | mq, "frugal-rp"},
        {&class_read_once, rp | mq | eq, "frugal-meq"},
        {&class_monotone_read_once, rp | eq, "frugal-rp"},
        {&class_monotone_read_once, rp | mq, "frugal-mq"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_expect_str_eq(
            learner_choose("auto", &paces[0], cases[i].class, cases[i].allowed, &(Error){})->name,
            cases[i].learner);
}

Test(frugal_rp, beats_the_matching_adversary) {
    for (uint32_t n = 2; n <= 128; n += 2 * (1 + n / 8))
        for (size_t pace = 0; pace < G_N_ELEMENTS(paces); pace++) {
            g_autofree char *spec = g_strdup_printf("matching:n=%u", n);
            g_auto(Audit) audit = audit_spec(spec, "1");
            g_auto(Concept) result = {};
            cr_assert(learner_frugal_rp.learn(&audit.oracle, &paces[pace], &result, &(Error){}));
            cr_assert(audit_submit(&audit, result), "%s", spec);
            cr_assert_geq(audit.counts.queries[QUERY_RP], n * n / 4 - n / 2);
        }
}

Test(frugal_rp, passes_on_an_error_at_any_query) {
    g_autoptr(Formula) formula = formulas_generated("read-once", "random", 48, "1");
    g_autoptr(Teacher) teacher = teacher_of(formula, &class_read_once);
    for (size_t pace = 0; pace < G_N_ELEMENTS(paces); pace++)
        for (uint64_t budget = learn(formula, &class_read_once, &paces[pace]).queries[QUERY_RP];
             budget-- > 0;) {
            LocalOracle local = local_oracle(teacher);
            local.budget.queries[QUERY_RP] = budget;
            Concept result = {};
            Error error = {};
            cr_assert_not(learner_frugal_rp.learn(&local.oracle, &paces[pace], &result, &error));
            cr_assert_eq(error.code, ERROR_BUDGET_EXHAUSTED);
        }
}

Test(frugal_rp, never_returns_a_formula_that_an_answer_contradicts) {
    Random random;
    random_init(&random, "1", "lies", 0);
    size_t refusals = 0;
    for (uint32_t trial = 0; trial < 6000; trial++) {
        g_autoptr(Formula) formula = formulas_random(1 + trial % 71, false, &random);
        g_autoptr(Teacher) teacher = teacher_of(formula, &class_read_once);
        LocalOracle local = local_oracle(teacher);
        Liar liar = liar_over(&local.oracle, &random, UINT32_C(1) << trial / 2 % 8);
        refusals += learner_refuses(&learner_frugal_rp, &paces[trial % 2], &liar.oracle, &(size_t){});
    }
    cr_assert_gt(refusals, 500);
}

typedef struct AnyFunction {
    Oracle oracle;
    LiteralSets minterms;
} AnyFunction;

static bool ask_function(Oracle *oracle, const Query *query, Answer *answer, Error *) {
    for (size_t i = 0; i < query_count(query); i++)
        array_push(&answer->labels,
                   brute_possible(&((AnyFunction *)oracle)->minterms, sets_at(query->sets, i)));
    return true;
}

Test(frugal_rp, ends_on_a_target_outside_its_class) {
    enum { N = 8 };
    Random random;
    random_init(&random, "1", "outside", 0);
    size_t refusals = 0;
    for (uint32_t trial = 0; trial < 200; trial++) {
        g_auto(LiteralSets) terms = dnfs_random_terms(N, &random);
        g_autofree uint8_t *table = dnfs_truth_table(&terms, N);
        AnyFunction function = {{.ask = ask_function, .class = &class_read_once, .domain.n = N},
                                brute_minterms(table, N)};
        refusals += learner_refuses(&learner_frugal_rp, &paces[trial % 2], &function.oracle, &(size_t){});
        sets_free(&function.minterms);
    }
    cr_assert_gt(refusals, 0);
}
