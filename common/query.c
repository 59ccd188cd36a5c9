#include "common/query.h"

#include "common/distribution.h"
#include "common/limits.h"

#include <inttypes.h>
#include <string.h>

const QueryKindRow query_kinds[QUERY_KINDS] = {
    [QUERY_MQ] = {"mq", SHAPE_POINTS, nullptr, "membership: the target's value at a point"},
    [QUERY_EQ] = {"eq", SHAPE_HYPOTHESIS, "equal", "equivalence: yes, or a counterexample"},
    [QUERY_RP] = {"rp", SHAPE_SETS, nullptr, "relevant possibility: whether literals are part of a minterm"},
    [QUERY_SUBSET] = {"subset", SHAPE_HYPOTHESIS, "subset", "whether a hypothesis implies the target"},
    [QUERY_SUPERSET] = {"superset", SHAPE_HYPOTHESIS, "superset", "whether the target implies a hypothesis"},
    [QUERY_CI] = {"ci", SHAPE_ASSIGNMENTS, nullptr,
                  "constrained instance: whether a partial assignment can reach a value"},
    [QUERY_EX] = {"ex", SHAPE_EXAMPLES, nullptr, "random labelled examples from the run's distribution"},
    [QUERY_SHOW] = {"show", SHAPE_EXAMPLES, nullptr, "the next examples to predict, without their labels"},
    [QUERY_PREDICT] = {"predict", SHAPE_PREDICTIONS, nullptr,
                       "online prediction; the server counts mistakes"},
};

bool query_kind_named(const char *name, QueryKind *kind, Error *error) {
    for (*kind = 0; *kind < QUERY_KINDS; (*kind)++)
        if (strcmp(query_kinds[*kind].name, name) == 0)
            return true;
    g_autofree char *valid = query_set_text(QUERY_BIT(QUERY_KINDS) - 1);
    return error_set(error, ERROR_BAD_INPUT, "there is no kind of query \"%.40s\"; the kinds are %s", name,
                     valid);
}

char *query_set_text(QuerySet set) {
    GString *text = g_string_new(nullptr);
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (set & QUERY_BIT(kind))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", query_kinds[kind].name);
    return g_string_free(text, false);
}

size_t query_count(const Query *query) {
    if (query->points)
        return points_count(query->points);
    if (query->sets)
        return sets_count(query->sets);
    return query_kinds[query->kind].shape == SHAPE_HYPOTHESIS ? 1 : query->count;
}

size_t examples_limit(const Domain *domain) {
    enum { PUNCTUATION = 4 };
    size_t bytes = domain->alphabet ? (domain->alphabet->longest_json + 1) * LONGEST_EXAMPLE : domain->n;
    return MIN(LIMIT_BATCH, (LIMIT_LINE_BYTES - 4096) / (bytes + PUNCTUATION));
}

void answer_reset(Answer *answer, const Domain *domain) {
    answer->labels.count = 0;
    answer->holds = answer->unknown = false;
    points_reset(&answer->points, domain);
}

void answer_free(Answer *answer) {
    array_free(&answer->labels);
    points_free(&answer->points);
}

bool answer_is_mistake(const Query *query, const Answer *answer) {
    size_t taken = answer->labels.count;
    return query->predictions && taken > 0 &&
           answer->labels.items[taken - 1] != query->predictions[taken - 1];
}

static uint64_t symbols_in(const Points *points) {
    return points->vectors.count * points->vectors.n + points->words.symbols.count;
}

void counts_add(Counts *counts, const Query *query, const Answer *answer) {
    size_t count = query->predictions ? answer->labels.count : query_count(query);
    counts->mistakes += answer_is_mistake(query, answer);
    counts->queries[query->kind] += count;
    counts->requests += count > 0;
    if (query->points)
        counts->symbols += symbols_in(query->points);
    if (query->sets)
        counts->symbols += query->sets->literals.count;
    if (query->hypothesis)
        counts->longest_counterexample = MAX(counts->longest_counterexample, symbols_in(&answer->points));
}

uint64_t counts_total(const Counts *counts) {
    uint64_t total = 0;
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        total += counts->queries[kind];
    return total;
}

Budget budget_unlimited() {
    Budget budget;
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        budget.queries[kind] = BUDGET_UNLIMITED;
    return budget;
}

bool budget_covers(const Budget *budget, const Counts *counts, const Query *query, Error *error) {
    uint64_t left = budget->queries[query->kind] - counts->queries[query->kind];
    return query_count(query) <= left ||
           error_set(error, ERROR_BUDGET_EXHAUSTED,
                     "the %s budget of %" PRIu64 " has %" PRIu64 " left, and this request needs %zu",
                     query_kinds[query->kind].name, budget->queries[query->kind], left, query_count(query));
}
