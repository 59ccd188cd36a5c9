/* Corollary 14: AU over the learner of monotone DNF. */
#include "client/learners/dnf/monotone_dnf.h"
#include "client/learners/published/au.h"
#include "common/dnf/dnf.h"

static void *with_signs(const void *value, const uint64_t *negative) {
    return dnf_with_signs(value, negative);
}

static bool unate_dnf(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    static const UnateReduction reduction = {&learner_monotone_dnf, with_signs};
    return au_learn(&reduction, oracle, options, result, error);
}

/* There is a run for each of the k signs and one more, and no projection has more terms than the target. */
static void bound(const Domain *domain, const Concept *learned, uint64_t longest, Budget *ceiling) {
    uint64_t k = learned->representation->size(learned->value);
    learner_monotone_dnf.bound(domain, learned, longest, ceiling);
    uint64_t *queries = ceiling->queries;
    queries[QUERY_MQ] = (k + 1) * (queries[QUERY_MQ] + queries[QUERY_EQ]) + k * domain->n;
    queries[QUERY_EQ] *= k + 1;
}

const Learner learner_unate_dnf = {
    .name = "unate-dnf",
    .summary = "a unate DNF of t terms from O(n^2 t) membership and O(nt) equivalence queries, as published",
    .classes = (const ConceptClass *const[]){&class_unate_dnf, &class_monotone_dnf, nullptr},
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 1,
    .learn = unate_dnf,
    .bound = bound,
    .bound_source = "Corollary 14",
};
