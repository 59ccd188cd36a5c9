/* Angluin's learner: every counterexample is positive, and shrinks by MQs to a minterm that is new. */
#include "client/learners/dnf/monotone_dnf.h"

#include "client/learners/dnf/shrinker.h"
#include "common/bit_scan.h"
#include "common/dnf/dnf.h"

static bool add_term(Shrinker *shrinker, Answer *verdict, LiteralSets *terms, Error *error) {
    if (!verdict->labels.items[0])
        return error_set(error, ERROR_NOT_LEARNED,
                         "the answers fit no monotone DNF: a vector above a positive one is negative");
    uint32_t n = shrinker->oracle->domain.n;
    uint64_t *vector = vectors_at(&verdict->points.vectors, 0);
    /* Whatever the target accepts below a counterexample is one too, so the smallest is a minterm already. */
    if (g_strcmp0(shrinker->oracle->strategy, "first") != 0 &&
        !shrink(shrinker, vector, vector, MAX(shrinker->kept, 1), n, error))
        return false;
    for (size_t i = bits_next(vector, n, 0); i < n; i = bits_next(vector, n, i + 1))
        sets_extend(terms, literal_of((uint32_t)i, true));
    sets_end(terms);
    return true;
}

static bool monotone_dnf(Oracle *oracle, const LearnerOptions *, Concept *result, Error *error) {
    g_auto(Shrinker) shrinker = {.oracle = oracle};
    g_auto(LiteralSets) terms = {};
    g_auto(Answer) verdict = {};
    do {
        g_autoptr(Dnf) hypothesis = dnf_new(oracle->domain.n, &terms, error);
        if (!hypothesis || !oracle_eq(oracle, dnf_concept(hypothesis), &verdict, error))
            return false;
        if (verdict.holds) {
            *result = dnf_concept(g_steal_pointer(&hypothesis));
            return true;
        }
    } while (add_term(&shrinker, &verdict, &terms, error));
    return false;
}

static void bound(const Domain *domain, const Concept *learned, uint64_t, Budget *ceiling) {
    uint64_t terms = sets_count(&((const Dnf *)learned->value)->terms);
    ceiling->queries[QUERY_EQ] = terms + 1;
    ceiling->queries[QUERY_MQ] = terms * domain->n;
}

const Learner learner_monotone_dnf = {
    .name = "monotone-dnf",
    .summary = "a monotone DNF of t terms from nt membership and t + 1 equivalence queries",
    .classes = (const ConceptClass *const[]){&class_monotone_dnf, nullptr},
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 3,
    .learn = monotone_dnf,
    .bound = bound,
    .bound_source = "Angluin 1987",
};
