/* Section 5: MM learns a monotone read-once formula from membership queries. */
#include "client/learners/published/find_vars.h"
#include "client/learners/published/minterm_graph.h"
#include "client/learners/published/published.h"
#include "client/learners/published/variable_sets.h"

/* Step 4. No pair depends on another, so each turn fills the batch. */
typedef struct PairSearch {
    Search search;
    const VariableTerms *terms;
    MintermGraph *graph;
    VertexPair next;
    ARRAY(VertexPair) asked;
} PairSearch;

/* Lemma 8. False, with nothing to ask, if a maxterm already shows that the two meet at an OR. */
static bool add_lca_query(const VariableTerms *terms, uint32_t i, uint32_t j, Vectors *batch) {
    const uint64_t *maxterm_i = term_of(terms, MAXTERM, i), *maxterm_j = term_of(terms, MAXTERM, j);
    if (bit_get(maxterm_i, j) || bit_get(maxterm_j, i))
        return false;
    uint64_t *vector = vectors_add(batch, maxterm_i);
    for (size_t block = 0; block < bits_blocks(batch->n); block++)
        vector[block] |= maxterm_j[block];
    bits_complement(vector, batch->n);
    bit_put(vector, i, true);
    bit_put(vector, j, true);
    return true;
}

static void ask_pairs(Search *search, Scheduler *scheduler) {
    PairSearch *pairs = (PairSearch *)search;
    const Literal *vertices = pairs->graph->vertices.items;
    pairs->asked.count = 0;
    while (pairs->next.high < pairs->graph->vertices.count && scheduler_has_room(scheduler)) {
        VertexPair pair = pairs->next;
        if (add_lca_query(pairs->terms, literal_variable(vertices[pair.low]),
                          literal_variable(vertices[pair.high]), &scheduler->batch.vectors))
            array_push(&pairs->asked, pair);
        pairs->next = pair_after(pair);
    }
}

static void join_pairs(Search *search, Scheduler *, const uint8_t *labels) {
    PairSearch *pairs = (PairSearch *)search;
    for (size_t i = 0; i < pairs->asked.count; i++)
        if (labels[i])
            minterm_graph_join(pairs->graph, pairs->asked.items[i]);
}

static bool find_graph(Scheduler *scheduler, const VariableTerms *terms, MintermGraph *graph, Error *error) {
    static const SearchMethods methods = {.ask = ask_pairs, .hear = join_pairs};
    for (uint32_t variable = 0; variable < terms->sets.n; variable++)
        if (bit_get(terms->has[MAXTERM], variable))
            array_push(&graph->vertices, literal_of(variable, true));
    PairSearch pairs = {.search = {&methods}, .terms = terms, .graph = graph, .next = FIRST_PAIR};
    scheduler_start(scheduler, &pairs.search);
    bool answered = scheduler_run(scheduler, error);
    array_free(&pairs.asked);
    return answered;
}

/* Steps 1 and 2: a monotone target is `value` if it is so where every variable has the other value. */
static bool test_constant(Oracle *oracle, bool value, bool *is_constant, Error *error) {
    g_auto(Points) corner = {.vectors.n = oracle->domain.n};
    g_auto(Answer) answer = {};
    bits_fill(vectors_add(&corner.vectors, nullptr), oracle->domain.n, !value);
    if (!oracle_mq_vectors(oracle, &corner.vectors, &answer, error))
        return false;
    *is_constant = answer.labels.items[0] == value;
    return true;
}

static bool mm(Oracle *oracle, const LearnerOptions *, Concept *result, Error *error) {
    for (int value = 0; value <= 1; value++) {
        bool is_constant = false;
        if (!test_constant(oracle, value, &is_constant, error))
            return false;
        if (is_constant) {
            *result = formula_concept(formula_constant(oracle->domain.n, value));
            return true;
        }
    }
    g_auto(Scheduler) scheduler = scheduler_for(oracle);
    g_auto(VariableTerms) terms = {};
    g_auto(MintermGraph) graph = {};
    return find_vars(&scheduler, &terms, error) && find_graph(&scheduler, &terms, &graph, error) &&
           minterm_graph_formula(&graph, oracle->domain.n, result, error);
}

/* A variable is found in a term of one kind, so it starts at most one call of Findmin or Findmax. */
uint64_t mm_most_queries(uint64_t n, uint64_t k) {
    return k == 0 ? 2 : 2 + (k + 1) * n + pairs_among(k);
}

static void bound(const Domain *domain, const Concept *learned, uint64_t, Budget *ceiling) {
    ceiling->queries[QUERY_MQ] = mm_most_queries(domain->n, learned->representation->size(learned->value));
}

const Learner learner_mm = {
    .name = "mm",
    .summary = "monotone read-once formulas from O(n^2) membership queries, as published",
    .classes = (const ConceptClass *const[]){&class_monotone_read_once, nullptr},
    .queries = QUERY_BIT(QUERY_MQ),
    .merit = 1,
    .learn = mm,
    .bound = bound,
    .bound_source = "Theorem 5",
};
