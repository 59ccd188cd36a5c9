/* Section 4: relevant possibility queries give the minterm graph directly. */
#include "client/learners/published/minterm_graph.h"
#include "client/learners/published/published.h"

static bool find_literals(Oracle *oracle, MintermGraph *graph, Error *error) {
    g_auto(LiteralSets) sets = {};
    g_auto(Answer) answer = {};
    for (uint32_t variable = 0; variable < oracle->domain.n; variable++) {
        sets_add(&sets, (LiteralSet){(Literal[]){literal_of(variable, true)}, 1});
        sets_add(&sets, (LiteralSet){(Literal[]){literal_of(variable, false)}, 1});
    }
    if (!oracle_rp(oracle, &sets, &answer, error))
        return false;
    for (uint32_t variable = 0; variable < oracle->domain.n; variable++) {
        bool positive = answer.labels.items[2 * variable], negative = answer.labels.items[2 * variable + 1];
        if (positive && negative)
            return error_set(error, ERROR_NOT_LEARNED,
                             "the answers fit no read-once formula: x%u occurs with both signs",
                             variable + 1);
        if (positive || negative)
            array_push(&graph->vertices, literal_of(variable, positive));
    }
    return true;
}

static bool find_edges(Oracle *oracle, MintermGraph *graph, Error *error) {
    g_auto(LiteralSets) sets = {};
    g_auto(Answer) answer = {};
    const Literal *vertices = graph->vertices.items;
    for (VertexPair answered = FIRST_PAIR; answered.high < graph->vertices.count;) {
        sets_reset(&sets);
        for (VertexPair pair = answered; pair.high < graph->vertices.count && sets_count(&sets) < LIMIT_BATCH;
             pair = pair_after(pair))
            sets_add(&sets, (LiteralSet){(Literal[]){vertices[pair.low], vertices[pair.high]}, 2});
        if (!oracle_rp(oracle, &sets, &answer, error))
            return false;
        for (size_t i = 0; i < sets_count(&sets); i++, answered = pair_after(answered))
            if (answer.labels.items[i])
                minterm_graph_join(graph, answered);
    }
    return true;
}

/* The paper leaves out the constants. The empty set is a minterm of 1, and 0 has none. */
static bool find_constant(Oracle *oracle, Concept *result, Error *error) {
    g_auto(LiteralSets) sets = {};
    g_auto(Answer) answer = {};
    sets_end(&sets);
    if (!oracle_rp(oracle, &sets, &answer, error))
        return false;
    *result = formula_concept(formula_constant(oracle->domain.n, answer.labels.items[0]));
    return true;
}

static bool rp(Oracle *oracle, const LearnerOptions *, Concept *result, Error *error) {
    g_auto(MintermGraph) graph = {};
    if (!find_literals(oracle, &graph, error))
        return false;
    if (graph.vertices.count == 0)
        return find_constant(oracle, result, error);
    return find_edges(oracle, &graph, error) &&
           minterm_graph_formula(&graph, oracle->domain.n, result, error);
}

static void bound(const Domain *domain, const Concept *learned, uint64_t, Budget *ceiling) {
    uint64_t k = learned->representation->size(learned->value);
    ceiling->queries[QUERY_RP] = 2 * (uint64_t)domain->n + (k == 0 ? 1 : pairs_among(k));
}

const Learner learner_rp = {
    .name = "rp",
    .summary = "read-once formulas from O(n^2) relevant possibility queries, as published",
    .classes = (const ConceptClass *const[]){&class_read_once, &class_monotone_read_once, nullptr},
    .queries = QUERY_BIT(QUERY_RP),
    .merit = 1,
    .learn = rp,
    .bound = bound,
    .bound_source = "Theorem 4",
};
