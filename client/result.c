#include "client/result.h"

#include <inttypes.h>
#include <math.h>

const char *const outcome_names[OUTCOMES] = {
    [OUTCOME_CORRECT] = "correct", [OUTCOME_APPROXIMATE] = "approximate",
    [OUTCOME_WRONG] = "wrong",     [OUTCOME_GAVE_UP] = "gave_up",
    [OUTCOME_BUDGET] = "budget",   [OUTCOME_TIMEOUT] = "timeout",
    [OUTCOME_CRASH] = "crash",     [OUTCOME_ERROR] = "error",
    [OUTCOME_SKIPPED] = "skipped",
};

Outcome outcome_named(const char *name) {
    Outcome outcome = 0;
    while (outcome < OUTCOMES && g_strcmp0(outcome_names[outcome], name) != 0)
        outcome++;
    return outcome;
}

Result result_new(const Terms *terms) {
    Result result = {.outcome = OUTCOME_ERROR, .ceiling = budget_unlimited()};
    result.size = result.fallbacks = result.first_fallback = result.counting_bound = NAN;
    result.seconds = result.learner_seconds = result.server_seconds = NAN;
    g_strlcpy(result.strategy, terms->strategy ? terms->strategy : "", sizeof result.strategy);
    g_strlcpy(result.seed, terms->seed ? terms->seed : "", sizeof result.seed);
    return result;
}

void result_describe(Result *result, const Oracle *oracle) {
    result->class = oracle->class;
    result->n = oracle->domain.n;
    result->alphabet = oracle->domain.alphabet ? oracle->domain.alphabet->count : 0;
}

static void absorb_number(const cJSON *reply, const char *name, double *value) {
    const cJSON *item = json_member(reply, name);
    if (cJSON_IsNumber(item))
        *value = item->valuedouble;
}

static void absorb_text(const cJSON *reply, const char *name, char *text, size_t room) {
    const cJSON *item = json_member(reply, name);
    if (cJSON_IsString(item) && strlen(item->valuestring) < room)
        g_strlcpy(text, item->valuestring, room);
}

void result_absorb(Result *result, const cJSON *reply) {
    Counts counts;
    Error absent;
    if (counts_read(json_member(reply, "counts"), &counts, &absent)) {
        result->counts = counts;
        result->counted = true;
    }
    Measurement measured = {};
    if (measurement_read(reply, &measured, &absent) && measured.samples > 0)
        result->measured = measured;
    absorb_text(reply, "strategy", result->strategy, sizeof result->strategy);
    absorb_text(reply, "seed", result->seed, sizeof result->seed);
    absorb_number(reply, "size", &result->size);
    absorb_number(reply, "fallbacks", &result->fallbacks);
    absorb_number(reply, "first_fallback", &result->first_fallback);
    absorb_number(reply, "seconds", &result->server_seconds);
}

void result_fail(Result *result, const Error *error) {
    result->error = *error;
    result->outcome = error->code == ERROR_BUDGET_EXHAUSTED ? OUTCOME_BUDGET
                      : error->code == ERROR_NOT_LEARNED    ? OUTCOME_GAVE_UP
                                                            : OUTCOME_ERROR;
}

static void write_name(GString *json, const char *name) {
    json_write_raw(json, ",\"");
    json_write_raw(json, name);
    json_write_raw(json, "\":");
}

static void write_real(GString *json, double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(value))
        json_write_raw(json, "null");
    else if (value == floor(value) && fabs(value) <= (double)JSON_INTEGER_MAX)
        json_write_integer(json, (int64_t)value);
    else
        json_write_raw(json, g_ascii_formatd(text, sizeof text, "%.6g", value));
}

void json_write_real_member(GString *json, const char *name, double value) {
    write_name(json, name);
    write_real(json, value);
}

static void write_text(GString *json, const char *name, const char *text) {
    write_name(json, name);
    if (text && *text)
        json_write_string(json, text);
    else
        json_write_raw(json, "null");
}

static void write_terms(GString *json, const Terms *terms) {
    g_autofree char *allowed = terms->queries ? query_set_text(terms->queries) : nullptr;
    g_autoptr(GString) budget = g_string_new(nullptr);
    for (QueryKind kind = 0; terms->budgeted && kind < QUERY_KINDS; kind++)
        if (terms->budget.queries[kind] != BUDGET_UNLIMITED)
            g_string_append_printf(budget, "%s%s=%" PRIu64, budget->len ? "," : "", query_kinds[kind].name,
                                   terms->budget.queries[kind]);
    write_text(json, "allowed", allowed);
    write_text(json, "budget", budget->str);
    write_text(json, "distribution", terms->distribution);
}

static void write_counts(GString *json, const Result *result) {
    const Counts *counts = &result->counts;
    double known = result->counted ? 1 : NAN;
    json_write_real_member(json, "queries", known * (double)counts_total(counts));
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        json_write_real_member(json, query_kinds[kind].name, known * (double)counts->queries[kind]);
    json_write_real_member(json, "requests", known * (double)counts->requests);
    json_write_real_member(json, "symbols", known * (double)counts->symbols);
    json_write_real_member(json, "longest_counterexample", known * (double)counts->longest_counterexample);
    json_write_real_member(json, "mistakes", counts->queries[QUERY_PREDICT] ? (double)counts->mistakes : NAN);
    json_write_real_member(json, "error",
                           result->measured.samples ? measurement_error(&result->measured) : NAN);
}

/* The ceiling on all queries together, if each kind that was used has one. */
static double total_ceiling(const Result *result) {
    double total = NAN;
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++) {
        if (result->ceiling.queries[kind] != BUDGET_UNLIMITED)
            total = (isnan(total) ? 0 : total) + (double)result->ceiling.queries[kind];
        else if (result->counts.queries[kind] > 0)
            return NAN;
    }
    return total;
}

void result_write(const Result *result, const Terms *terms, const char *learner, GString *json) {
    write_text(json, "learner", learner);
    write_text(json, "algorithm", result->algorithm);
    write_text(json, "target", terms->target);
    write_text(json, "class", result->class ? result->class->name : nullptr);
    json_write_real_member(json, "variables", result->n ? (double)result->n : NAN);
    json_write_real_member(json, "alphabet_size", result->alphabet ? (double)result->alphabet : NAN);
    json_write_real_member(json, "size", result->size);
    write_text(json, "strategy", result->strategy);
    write_text(json, "seed", result->seed);
    write_text(json, "outcome", outcome_names[result->outcome]);
    json_write_raw(json, result->outcome == OUTCOME_CORRECT ? ",\"correct\":true" : ",\"correct\":false");
    write_counts(json, result);
    json_write_real_member(json, "fallbacks", result->fallbacks);
    json_write_real_member(json, "first_fallback", result->first_fallback > 0 ? result->first_fallback : NAN);
    json_write_real_member(json, "bound", total_ceiling(result));
    json_write_real_member(json, "counting_bound", result->counting_bound);
    json_write_real_member(json, "seconds", result->seconds);
    json_write_real_member(json, "learner_seconds", result->learner_seconds);
    json_write_real_member(json, "server_seconds", result->server_seconds);
    write_terms(json, terms);
    write_text(json, "message", outcome_is_success(result->outcome) ? nullptr : result->error.message);
    write_text(json, "version", QUERENT_VERSION);
}
