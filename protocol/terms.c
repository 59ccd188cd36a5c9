#include "protocol/terms.h"

#include "common/limits.h"

#include <inttypes.h>

const char *const terms_fields[] = {"target", "strategy",     "seed", "queries",
                                    "budget", "distribution", nullptr};

char *label_read(const cJSON *item, const char *what, Error *error) {
    int64_t number = 0;
    if (cJSON_IsString(item) && strlen(item->valuestring) <= LIMIT_NAME_BYTES)
        return g_strdup(item->valuestring);
    if (cJSON_IsNumber(item) &&
        json_read_integer(item, what, -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &number, error))
        return g_strdup_printf("%" PRId64, number);
    error_set(error, ERROR_BAD_INPUT,
              "%s must be a string of at most %d bytes, or a whole number of at most 15 digits", what,
              LIMIT_NAME_BYTES);
    return nullptr;
}

static bool read_optional_text(const cJSON *object, const char *name, char **text, Error *error) {
    const cJSON *item = json_member(object, name);
    *text = item ? g_strdup(json_read_string(item, name, error)) : nullptr;
    return !item || *text;
}

bool terms_read(const cJSON *object, Terms *terms, Error *error) {
    const cJSON *seed = json_member(object, "seed"), *queries = json_member(object, "queries");
    const cJSON *budget = json_member(object, "budget");
    *terms = (Terms){.target = g_strdup(json_read_string(json_member(object, "target"), "target", error)),
                     .budgeted = budget != nullptr};
    if (!terms->target || !read_optional_text(object, "strategy", &terms->strategy, error) ||
        !read_optional_text(object, "distribution", &terms->distribution, error))
        return false;
    terms->seed = seed ? label_read(seed, "seed", error) : nullptr;
    return (!seed || terms->seed) && (!queries || query_set_read(queries, &terms->queries, error)) &&
           (!budget || budget_read(budget, &terms->budget, error));
}

void terms_write(const Terms *terms, GString *json) {
    json_write_text_member(json, "target", terms->target);
    json_write_text_member(json, "strategy", terms->strategy);
    json_write_text_member(json, "seed", terms->seed);
    json_write_text_member(json, "distribution", terms->distribution);
    if (terms->queries) {
        json_write_raw(json, ",\"queries\":");
        query_set_write(terms->queries, json);
    }
    if (terms->budgeted) {
        json_write_raw(json, ",\"budget\":");
        budget_write(&terms->budget, json);
    }
}

Terms terms_copy(const Terms *terms) {
    Terms copy = *terms;
    copy.target = g_strdup(terms->target);
    copy.strategy = g_strdup(terms->strategy);
    copy.seed = g_strdup(terms->seed);
    copy.distribution = g_strdup(terms->distribution);
    return copy;
}

void terms_clear(Terms *terms) {
    g_free(terms->target);
    g_free(terms->strategy);
    g_free(terms->seed);
    g_free(terms->distribution);
    *terms = (Terms){};
}

bool terms_check_untouched(const Terms *terms, Error *error) {
    const char *named = terms->strategy       ? "strategy"
                        : terms->seed         ? "seed"
                        : terms->budgeted     ? "budget"
                        : terms->queries      ? "queries"
                        : terms->distribution ? "distribution"
                                              : nullptr;
    return !named ||
           error_set(error, ERROR_NOT_ALLOWED, "the terms of this run are fixed, so leave out %s", named);
}

bool query_set_read(const cJSON *array, QuerySet *set, Error *error) {
    if (!cJSON_IsArray(array) || !array->child)
        return error_set(error, ERROR_BAD_INPUT, "queries must list at least one kind, such as [\"mq\"]");
    *set = 0;
    for (const cJSON *item = array->child; item; item = item->next) {
        const char *name = json_read_string(item, "each item", error);
        QueryKind kind = QUERY_MQ;
        if (!name || !query_kind_named(name, &kind, error))
            return error_at(error, "queries");
        *set |= QUERY_BIT(kind);
    }
    return true;
}

void query_set_write(QuerySet set, GString *json) {
    g_string_append_c(json, '[');
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (set & QUERY_BIT(kind))
            g_string_append_printf(json, "%s\"%s\"", set & (QUERY_BIT(kind) - 1) ? "," : "",
                                   query_kinds[kind].name);
    g_string_append_c(json, ']');
}

/* Leaves `*count` as it is if the member is absent. */
static bool read_count(const cJSON *object, const char *name, uint64_t *count, Error *error) {
    const cJSON *item = json_member(object, name);
    int64_t value = 0;
    if (item && !json_read_integer(item, name, 0, JSON_INTEGER_MAX, &value, error))
        return false;
    *count = item ? (uint64_t)value : *count;
    return true;
}

bool budget_read(const cJSON *object, Budget *budget, Error *error) {
    const char *names[QUERY_KINDS + 1] = {};
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        names[kind] = query_kinds[kind].name;
    *budget = budget_unlimited();
    bool valid = json_check_members(object, names, nullptr, error);
    for (QueryKind kind = 0; valid && kind < QUERY_KINDS; kind++)
        valid = read_count(object, names[kind], &budget->queries[kind], error);
    return valid || error_at(error, "budget");
}

void budget_write(const Budget *budget, GString *json) {
    g_string_append_c(json, '{');
    size_t start = json->len;
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (budget->queries[kind] != BUDGET_UNLIMITED)
            g_string_append_printf(json, "%s\"%s\":%" PRIu64, json->len > start ? "," : "",
                                   query_kinds[kind].name, budget->queries[kind]);
    g_string_append_c(json, '}');
}

bool counts_read(const cJSON *object, Counts *counts, Error *error) {
    *counts = (Counts){};
    if (!cJSON_IsObject(object))
        return error_set(error, ERROR_BAD_INPUT, "counts must be an object");
    bool valid = read_count(object, "requests", &counts->requests, error) &&
                 read_count(object, "mistakes", &counts->mistakes, error) &&
                 read_count(object, "symbols", &counts->symbols, error) &&
                 read_count(object, "longest_counterexample", &counts->longest_counterexample, error);
    for (QueryKind kind = 0; valid && kind < QUERY_KINDS; kind++)
        valid = read_count(object, query_kinds[kind].name, &counts->queries[kind], error);
    return valid || error_at(error, "counts");
}

void counts_write(const Counts *counts, GString *json) {
    g_string_append_c(json, '{');
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (kind <= QUERY_RP || counts->queries[kind] > 0)
            g_string_append_printf(json, "\"%s\":%" PRIu64 ",", query_kinds[kind].name,
                                   counts->queries[kind]);
    if (counts->queries[QUERY_PREDICT] > 0)
        g_string_append_printf(json, "\"mistakes\":%" PRIu64 ",", counts->mistakes);
    g_string_append_printf(
        json, "\"requests\":%" PRIu64 ",\"symbols\":%" PRIu64 ",\"longest_counterexample\":%" PRIu64 "}",
        counts->requests, counts->symbols, counts->longest_counterexample);
}

void measurement_write(const Measurement *measurement, GString *json) {
    if (measurement->samples == 0)
        return;
    char share[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(json, ",\"measured\":{\"error\":%s,\"wrong\":%" PRIu64 ",\"samples\":%" PRIu64 "}",
                           g_ascii_formatd(share, sizeof share, "%.6g", measurement_error(measurement)),
                           measurement->wrong, measurement->samples);
}

bool measurement_read(const cJSON *verdict, Measurement *measurement, Error *error) {
    const cJSON *measured = json_member(verdict, "measured");
    *measurement = (Measurement){};
    return (read_count(measured, "wrong", &measurement->wrong, error) &&
            read_count(measured, "samples", &measurement->samples, error)) ||
           error_at(error, "measured");
}

void refusal_write(const Error *error, GString *json) {
    ErrorCode code = error->code < ERROR_BAD_INPUT ? error->code : ERROR_BAD_REQUEST;
    g_string_append_printf(json, "\"ok\":false,\"error\":{\"code\":\"%s\"", error_code_name(code));
    json_write_text_member(json, "message", error->message);
    g_string_append_c(json, '}');
}

bool reply_is_ok(const cJSON *reply, Error *error) {
    if (cJSON_IsTrue(json_member(reply, "ok")))
        return true;
    const cJSON *refusal = json_member(reply, "error");
    const char *code = cJSON_GetStringValue(json_member(refusal, "code"));
    const char *message = cJSON_GetStringValue(json_member(refusal, "message"));
    if (!code || !message)
        return error_set(error, ERROR_CONNECTION, "the reply is not one of Querent's");
    return error_set(error, error_code_named(code), "%s", message);
}
