/* What `querent learn` prints, for programs and for people. */
#include "client/commands/learn.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

void learn_print_json(const LearnRequest *request, const Attempt *attempt) {
    const Result *result = &attempt->result;
    g_autoptr(GString) json = g_string_new(nullptr);
    g_string_printf(json, "{\"format\":%d", RESULT_FORMAT_VERSION);
    result_write(result, &request->terms, attempt->learner ? attempt->learner->name : request->learner, json);
    json_write_raw(json, ",\"counts\":");
    if (result->counted)
        counts_write(&result->counts, json);
    else
        json_write_raw(json, "null");
    json_write_raw(json, ",\"bounds\":");
    budget_write(&result->ceiling, json);
    json_write_raw(json, ",\"hypothesis\":");
    if (attempt->hypothesis.value)
        attempt->hypothesis.representation->write(attempt->hypothesis.value, false, json);
    else
        json_write_raw(json, "null");
    const cJSON *accuracy = json_member(attempt->verdict, "accuracy");
    if (accuracy)
        json_write_value(g_string_append(json, ",\"accuracy\":"), accuracy);
    const cJSON *revealed = json_member(attempt->verdict, "target");
    if (revealed)
        json_write_value(g_string_append(json, ",\"revealed\":"), revealed);
    puts(g_string_append_c(json, '}')->str);
}

static void add_count(GString *text, const char *name, uint64_t count) {
    g_string_append_printf(text, "\n  %-24s%12" PRIu64, name, count);
}

static void add_ceiling(GString *text, const Attempt *attempt, QueryKind kind) {
    uint64_t ceiling = attempt->result.ceiling.queries[kind];
    if (ceiling != BUDGET_UNLIMITED)
        g_string_append_printf(text, "   at most %" PRIu64 " (%s)", ceiling, attempt->learner->bound_source);
}

static void add_counts(GString *text, const Attempt *attempt) {
    const Result *result = &attempt->result;
    bool online = result->counts.queries[QUERY_PREDICT] > 0;
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++) {
        if (!(attempt->learner->queries & QUERY_BIT(kind)) && result->counts.queries[kind] == 0)
            continue;
        add_count(text, query_kinds[kind].name, result->counts.queries[kind]);
        if (!online)
            add_ceiling(text, attempt, kind);
    }
    if (online) {
        add_count(text, "mistakes", result->counts.mistakes);
        add_ceiling(text, attempt, QUERY_EQ);
    }
    if (result->measured.samples > 0)
        g_string_append_printf(text, "\n  %-24s%12.5f   on %" PRIu64 " examples", "measured error",
                               measurement_error(&result->measured), result->measured.samples);
    const cJSON *accuracy = json_member(attempt->verdict, "accuracy");
    if (accuracy)
        g_string_append_printf(text, "\n  %-24s%12.4f", "accuracy", cJSON_GetNumberValue(accuracy));
    add_count(text, "all queries", counts_total(&result->counts));
    if (isfinite(result->counting_bound))
        g_string_append_printf(text, "   the counting bound is %.0f yes/no answers",
                               ceil(result->counting_bound));
    add_count(text, "requests", result->counts.requests);
    add_count(text, "symbols sent", result->counts.symbols);
    if (result->counts.longest_counterexample > 0)
        add_count(text, "longest counterexample", result->counts.longest_counterexample);
    if (isfinite(result->fallbacks))
        add_count(text, "adversary's fallbacks", (uint64_t)result->fallbacks);
    if (result->first_fallback > 0)
        g_string_append_printf(text, "   the first at query %.0f", result->first_fallback);
}

void learn_print_text(const Attempt *attempt, const Domain *domain) {
    const Result *result = &attempt->result;
    if (!attempt->learner || !result->counted)
        return;
    g_autoptr(GString) text = g_string_new(nullptr);
    if (attempt->hypothesis.value) {
        attempt->hypothesis.representation->describe(attempt->hypothesis.value, domain, text);
        g_string_append(text, "\n\n");
    }
    g_string_append_printf(text, "%s: %s on a %s target, strategy %s",
                           result->outcome == OUTCOME_CORRECT       ? "Correct"
                           : result->outcome == OUTCOME_APPROXIMATE ? "Approximate"
                                                                    : "Not learned",
                           attempt->learner->name, result->class->name, result->strategy);
    if (*result->seed)
        g_string_append_printf(text, ", seed %s", result->seed);
    add_counts(text, attempt);
    g_string_append_printf(text, "\n  %-24s%12.3f", "seconds", result->seconds);
    g_autofree char *printable = printable_text(text->str);
    puts(printable);
}
