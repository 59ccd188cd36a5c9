/* Section 6: MEQ learns any read-once formula from membership and equivalence queries. It is AU over MM. */
#include "client/learners/published/au.h"
#include "client/learners/published/published.h"
#include "common/formula/formula.h"

void *formula_with_signs(const void *value, const uint64_t *negative) {
    /* The canonical order goes by variables, so signs leave it alone. */
    Formula *formula = formula_copy(value);
    for (uint32_t i = 0; i < formula->node_count; i++) {
        FormulaNode *node = &formula->nodes[i];
        if (node->kind == NODE_LITERAL && bit_get(negative, literal_variable(node->literal)))
            node->literal = -node->literal;
    }
    return formula;
}

static bool meq(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    static const UnateReduction mm_signs = {&learner_mm, formula_with_signs};
    return au_learn(&mm_signs, oracle, options, result, error);
}

/* With w signs known, MM meets at most w variables, and Lemma 11 walks over at most n - w. */
static void bound(const Domain *domain, const Concept *learned, uint64_t, Budget *ceiling) {
    uint64_t k = learned->representation->size(learned->value);
    ceiling->queries[QUERY_EQ] = k + 1;
    ceiling->queries[QUERY_MQ] = mm_most_queries(domain->n, k);
    for (uint64_t w = 0; w < k; w++)
        ceiling->queries[QUERY_MQ] += mm_most_queries(domain->n, w) + domain->n - w - 1;
}

const Learner learner_meq = {
    .name = "meq",
    .summary = "read-once formulas from O(n^3) membership and n + 1 equivalence queries, as published",
    .classes = (const ConceptClass *const[]){&class_read_once, &class_monotone_read_once, nullptr},
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 1,
    .learn = meq,
    .bound = bound,
    .bound_source = "Theorem 9",
};
