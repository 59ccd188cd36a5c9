/*
 * Section 9: read-once formulas from constrained-instance queries alone. They can complete a partial
 * assignment to a point of either value, and tell whether one forces a value. That gives Findmin and Findmax
 * with no need of signs, so Findvars (Lemmas 6 and 7) and the test of pairs (Lemma 8) work as in MM.
 */
#include "client/learners/learner.h"
#include "client/learners/published/minterm_graph.h"
#include "common/limits.h"

constexpr uint32_t NO_TERM = UINT32_MAX;

typedef struct Variable {
    Literal literal;  /* as it occurs in the target, or 0 while that is not known */
    Literal assigned; /* the literal of it that the current assignment makes true, or 0 */
    uint32_t term[2]; /* a maxterm and a minterm that hold it, as places in `terms` */
} Variable;

typedef struct Finder {
    Oracle *oracle;
    Error *error;
    uint32_t n;
    Variable *variables;
    LiteralSets terms; /* of the target's own literals */
    IndexArray found;  /* the variables that occur, as they came to light */
    IndexArray order;  /* those that a sweep is to change */
    LiteralSets batch;
    Answer answer;
} Finder;

/* A sweep changes as many variables as it can while the answer to a query about `value` stays `keeps`. */
typedef struct Sweep {
    bool value, keeps;
    bool frees; /* the change: to free a variable, or else to set it to 0 */
} Sweep;

static Literal towards(Literal literal, bool value) {
    return value ? literal : -literal;
}

static bool ask_batch(Finder *finder, bool value) {
    return oracle_ask(finder->oracle, &(Query){QUERY_CI, .sets = &finder->batch, .value = value},
                      &finder->answer, finder->error);
}

static Literal changed(Sweep sweep, uint32_t variable) {
    return sweep.frees ? 0 : literal_of(variable, false);
}

/* Changes order[start..end) if the answer is kept. */
static bool try_change(Finder *finder, Sweep sweep, size_t start, size_t end, bool *kept) {
    g_autofree Literal *before = g_new(Literal, end - start + 1);
    for (size_t i = start; i < end; i++) {
        Variable *variable = &finder->variables[finder->order.items[i]];
        before[i - start] = variable->assigned;
        variable->assigned = changed(sweep, finder->order.items[i]);
    }
    sets_reset(&finder->batch);
    for (uint32_t i = 0; i < finder->n; i++)
        if (finder->variables[i].assigned)
            sets_extend(&finder->batch, finder->variables[i].assigned);
    sets_end(&finder->batch);
    if (!ask_batch(finder, sweep.value))
        return false;
    *kept = finder->answer.labels.items[0] == sweep.keeps;
    for (size_t i = start; !*kept && i < end; i++)
        finder->variables[finder->order.items[i]].assigned = before[i - start];
    return true;
}

/* Gallops, and then bisects for the variable that must not change: at most two queries a variable. */
static bool run_sweep(Finder *finder, Sweep sweep) {
    size_t step = 1;
    for (size_t start = 0; start < finder->order.count;) {
        size_t end = MIN(start + step, finder->order.count);
        bool kept = false;
        if (!try_change(finder, sweep, start, end, &kept))
            return false;
        step = kept ? 2 * step : 1;
        for (bool half_kept = false; !kept && end - start > 1;) {
            size_t middle = (start + end) / 2;
            if (!try_change(finder, sweep, start, middle, &half_kept))
                return false;
            *(half_kept ? &start : &end) = middle;
        }
        if (!kept && !sweep.frees)
            finder->variables[finder->order.items[start]].assigned =
                literal_of(finder->order.items[start], true);
        start = end;
    }
    return true;
}

static bool is_forced(Finder *finder, bool value, bool *forced) {
    return try_change(finder, (Sweep){.value = !value, .keeps = false}, 0, 0, forced);
}

/* Sets the variables of unknown sign so that the assignment forces the value, unless it does already. */
static bool complete(Finder *finder, bool value) {
    bool forced = false;
    if (!is_forced(finder, value, &forced))
        return false;
    finder->order.count = 0;
    for (uint32_t i = 0; !forced && i < finder->n; i++)
        if (!finder->variables[i].literal)
            array_push(&finder->order, i);
    return run_sweep(finder, (Sweep){.value = value, .keeps = true});
}

/* Those that have such a term already are freed first, so that the new term serves more of the others. */
static bool minimise(Finder *finder, bool value) {
    finder->order.count = 0;
    for (int served = 1; served >= 0; served--)
        for (uint32_t i = 0; i < finder->n; i++)
            if (finder->variables[i].assigned && (finder->variables[i].term[value] != NO_TERM) == served)
                array_push(&finder->order, i);
    return run_sweep(finder, (Sweep){.value = !value, .keeps = false, .frees = true});
}

static void record_term(Finder *finder, bool value) {
    for (uint32_t i = 0; i < finder->n; i++) {
        Variable *variable = &finder->variables[i];
        if (!variable->assigned ||
            (variable->literal && variable->assigned != towards(variable->literal, value)))
            continue;
        if (!variable->literal)
            array_push(&finder->found, i);
        variable->literal = towards(variable->assigned, value);
        variable->term[value] = (uint32_t)sets_count(&finder->terms);
        sets_extend(&finder->terms, variable->literal);
    }
    sets_end(&finder->terms);
}

/* Lemma 7: a term that forces the value and meets `opposite`, a term of the other kind, in `shared` alone. */
static bool find_term(Finder *finder, bool value, LiteralSet opposite, Literal shared) {
    for (uint32_t i = 0; i < finder->n; i++)
        finder->variables[i].assigned = towards(finder->variables[i].literal, value);
    for (size_t i = 0; i < opposite.size; i++)
        if (opposite.literals[i] != shared)
            finder->variables[literal_variable(opposite.literals[i])].assigned *= -1;
    if (!complete(finder, value) || !minimise(finder, value))
        return false;
    record_term(finder, value);
    return true;
}

static bool refuse(Finder *finder) {
    return error_set(finder->error, ERROR_NOT_LEARNED, "the answers fit no read-once formula");
}

static bool find_variables(Finder *finder) {
    if (!find_term(finder, true, (LiteralSet){}, 0))
        return false;
    for (size_t i = 0; i < finder->found.count; i++) {
        const Variable *variable = &finder->variables[finder->found.items[i]];
        bool lacking = variable->term[true] == NO_TERM;
        if (variable->term[lacking] != NO_TERM)
            continue;
        if (!find_term(finder, lacking, sets_at(&finder->terms, variable->term[!lacking]), variable->literal))
            return false;
        if (variable->term[lacking] == NO_TERM)
            return refuse(finder);
    }
    return finder->found.count > 0 || refuse(finder);
}

/* Makes the rest of a literal's maxterm false. False if `other` is in it, so that the two meet at an OR. */
static bool falsify_maxterm(Finder *finder, Literal literal, Literal other) {
    LiteralSet maxterm = sets_at(&finder->terms, finder->variables[literal_variable(literal)].term[false]);
    for (size_t i = 0; i < maxterm.size; i++) {
        if (maxterm.literals[i] == other)
            return false;
        if (maxterm.literals[i] != literal)
            sets_extend(&finder->batch, -maxterm.literals[i]);
    }
    return true;
}

static bool add_pair_query(Finder *finder, Literal one, Literal other) {
    size_t start = finder->batch.literals.count;
    bool open = falsify_maxterm(finder, one, other) && falsify_maxterm(finder, other, one);
    if (open)
        sets_end(&finder->batch);
    else
        finder->batch.literals.count = start;
    return open;
}

/* Lemma 8. No pair depends on another, so only memory limits a batch. */
static bool find_graph(Finder *finder, MintermGraph *graph) {
    for (size_t i = 0; i < finder->found.count; i++)
        array_push(&graph->vertices, finder->variables[finder->found.items[i]].literal);
    const Literal *vertices = graph->vertices.items;
    g_autofree VertexPair *asked = g_new(VertexPair, MIN(LIMIT_BATCH, pairs_among(finder->found.count)) + 1);
    for (VertexPair pair = FIRST_PAIR; pair.high < graph->vertices.count;) {
        size_t count = 0;
        sets_reset(&finder->batch);
        for (; pair.high < graph->vertices.count && count < LIMIT_BATCH &&
               finder->batch.literals.count < LIMIT_JSON_NODES;
             pair = pair_after(pair))
            if (add_pair_query(finder, vertices[pair.low], vertices[pair.high]))
                asked[count++] = pair;
        if (!ask_batch(finder, true))
            return false;
        for (size_t i = 0; i < count; i++)
            if (finder->answer.labels.items[i])
                minterm_graph_join(graph, asked[i]);
    }
    return true;
}

static bool find_formula(Finder *finder, Concept *result) {
    for (int value = 0; value <= 1; value++) {
        bool constant = false;
        if (!is_forced(finder, value, &constant))
            return false;
        if (constant) {
            *result = formula_concept(formula_constant(finder->n, value));
            return true;
        }
    }
    g_auto(MintermGraph) graph = {};
    return find_variables(finder) && find_graph(finder, &graph) &&
           minterm_graph_formula(&graph, finder->n, result, finder->error);
}

static bool learn(Oracle *oracle, const LearnerOptions *, Concept *result, Error *error) {
    uint32_t n = oracle->domain.n;
    g_autofree Variable *variables = g_new(Variable, n);
    for (uint32_t i = 0; i < n; i++)
        variables[i] = (Variable){.term = {NO_TERM, NO_TERM}};
    Finder finder = {.oracle = oracle, .error = error, .n = n, .variables = variables};
    bool learned = find_formula(&finder, result);
    sets_free(&finder.terms);
    sets_free(&finder.batch);
    array_free(&finder.found);
    array_free(&finder.order);
    answer_free(&finder.answer);
    return learned;
}

/* Each of the k variables that occur starts at most one term after the first, and a term takes two sweeps. */
static void bound(const Domain *domain, const Concept *learned, uint64_t, Budget *ceiling) {
    uint64_t n = domain->n, k = learned->representation->size(learned->value);
    ceiling->queries[QUERY_CI] = k == 0 ? 2 : 2 + (k + 1) * (4 * n + 1) + pairs_among(k);
}

const Learner learner_constrained = {
    .name = "constrained",
    .summary = "read-once formulas from O(n^2) constrained-instance queries",
    .classes = (const ConceptClass *const[]){&class_read_once, &class_monotone_read_once, nullptr},
    .queries = QUERY_BIT(QUERY_CI),
    .merit = 1,
    .learn = learn,
    .bound = bound,
    .bound_source = "Lemmas 6 to 8",
};
