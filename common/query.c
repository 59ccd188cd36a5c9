#include "common/query.h"

#include <inttypes.h>
#include <string.h>

const QueryKindRow query_kinds[QUERY_KINDS] = {
    [QUERY_MQ] = {"mq", SHAPE_POINTS, NULL},
    [QUERY_EQ] = {"eq", SHAPE_HYPOTHESIS, "equal"},
    [QUERY_RP] = {"rp", SHAPE_SETS, NULL},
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
    GString *text = g_string_new(NULL);
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (set & QUERY_BIT(kind))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", query_kinds[kind].name);
    return g_string_free(text, false);
}

size_t query_count(const Query *query) {
    if (query->points)
        return points_count(query->points);
    return query->sets ? sets_count(query->sets) : 1;
}

void answer_reset(Answer *answer, const Domain *domain) {
    answer->labels.count = 0;
    answer->holds = false;
    points_reset(&answer->points, domain);
}

void answer_free(Answer *answer) {
    array_free(&answer->labels);
    points_free(&answer->points);
}

static uint64_t symbols_in(const Points *points) {
    return points->vectors.count * points->vectors.n + points->words.symbols.count;
}

void counts_add(Counts *counts, const Query *query, const Answer *answer) {
    size_t count = query_count(query);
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

Budget budget_unlimited(void) {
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
