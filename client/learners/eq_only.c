/* The learner that Theorem 18 defeats: it always proposes a member of H_n that agrees with every answer. */
#include "client/learners/learner.h"
#include "common/formula/tribes_search.h"

#include <math.h>

/* The search cannot prove that no member is left, so it gives up after a number of steps. */
static uint64_t patience(uint32_t m) {
    return UINT64_C(1) << MIN(7 * m, 31);
}

static bool eq_only(Oracle *oracle, const LearnerOptions *, Concept *result, Error *error) {
    uint32_t n = oracle->domain.n, m = (uint32_t)sqrt(n);
    if (m < 2 || m * m != n)
        return error_set(error, ERROR_NOT_LEARNED,
                         "eq-only does not fit: it learns an OR of m terms of m variables, and n = %u is not "
                         "m * m for an m of 2 or more",
                         n);
    Random random;
    random_init(&random, "eq-only", "learner", 0);
    g_autoptr(TribesSearch) search = tribes_search_new(m, &random);
    g_auto(Answer) answer = {};
    do {
        g_autoptr(Formula) hypothesis = tribes_formula(search);
        if (!oracle_eq(oracle, formula_concept(hypothesis), &answer, error))
            return false;
        if (answer.holds) {
            *result = formula_concept(g_steal_pointer(&hypothesis));
            return true;
        }
    } while (tribes_require_value(search, vectors_at(&answer.points.vectors, 0), answer.labels.items[0]) &&
             tribes_solve(search, patience(m), &random));
    return error_set(
        error, ERROR_NOT_LEARNED,
        "eq-only found no OR of %u terms of %u variables that fits the answers: the target is not "
        "one, or the search is too hard",
        m, m);
}

const Learner learner_eq_only = {
    .name = "eq-only",
    .summary = "an OR of sqrt(n) terms of sqrt(n) variables from equivalence queries alone, for Theorem 18",
    .classes = (const ConceptClass *const[]){&class_monotone_read_once, nullptr},
    .queries = QUERY_BIT(QUERY_EQ),
    .learn = eq_only,
};
