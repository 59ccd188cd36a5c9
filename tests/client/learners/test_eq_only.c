#include "tests/support/audit.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>

/* Fails the test on a hypothesis that an earlier counterexample refutes. */
typedef struct Watcher {
    Oracle oracle;
    Audit *audit;
} Watcher;

static bool watch(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Audit *audit = ((Watcher *)oracle)->audit;
    for (size_t i = 0; i < audit->labels.count; i++)
        g_assert(formulas_brute_value(query->hypothesis->value, vectors_at(&audit->points.vectors, i)) ==
                 audit->labels.items[i]);
    return oracle_ask(&audit->oracle, query, answer, error);
}

static uint64_t eq_only_cost(const char *spec) {
    g_auto(Audit) audit = audit_spec(spec, "1");
    Watcher watcher = {audit.oracle, &audit};
    watcher.oracle.ask = watch;
    g_auto(Concept) learned = {};
    Error error = {};
    cr_assert(learner_named("eq-only", &error)->learn(&watcher.oracle, nullptr, &learned, &error), "%s",
              error.message);
    cr_assert(audit_submit(&audit, learned));
    cr_assert_eq(counts_total(&audit.counts), audit.counts.queries[QUERY_EQ]);
    return audit.counts.queries[QUERY_EQ];
}

Test(eq_only, is_consistent_and_pays_exponentially_where_meq_does_not) {
    cr_assert_eq(eq_only_cost("theorem18:n=4"), 3);
    cr_assert_gt(eq_only_cost("theorem18:n=9"), 30);
    cr_assert_gt(eq_only_cost("theorem18:n=16"), 1000);
    for (uint32_t m = 2; m <= 6; m++) {
        g_autofree char *spec = g_strdup_printf("theorem18:n=%u", m * m);
        g_autoptr(Teacher) teacher = teacher_for_spec(spec, nullptr, "1", &(Error){});
        Counts counts = learn_exactly(learner_named("meq", &(Error){}), nullptr, teacher, nullptr);
        cr_assert_leq(counts.queries[QUERY_EQ], m * m + 1);
    }
}

Test(eq_only, learns_a_fixed_member) {
    cr_assert_gt(eq_only_cost("monotone-read-once/tribes:n=25"), 1);
}

Test(eq_only, gives_up_on_other_targets) {
    const char *specs[] = {"monotone-read-once/tribes:n=10", "monotone-read-once/ladder:n=9",
                           "monotone-read-once/pairs-cnf:n=4", "monotone-read-once/random:n=16"};
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
        g_auto(Audit) audit = audit_spec(specs[i], "1");
        Concept learned = {};
        Error error = {};
        cr_assert_not(learner_named("eq-only", &error)->learn(&audit.oracle, nullptr, &learned, &error));
        cr_assert_eq(error.code, ERROR_NOT_LEARNED);
    }
}
