/* Reads and checks the command line of `querent learn`. */
#include "client/commands/learn.h"

#include "client/result_log.h"
#include "common/files.h"
#include "common/formats/format.h"

#include <sys/stat.h>
#include <unistd.h>

static bool parse_queries(const char *text, QuerySet *set, Error *error) {
    g_auto(GStrv) names = g_strsplit(text, ",", 0);
    for (char **name = names; *name; name++) {
        QueryKind kind = QUERY_MQ;
        if (!query_kind_named(g_strstrip(*name), &kind, error))
            return error_at(error, "--queries");
        *set |= QUERY_BIT(kind);
    }
    return *set || error_set(error, ERROR_BAD_INPUT, "--queries must list at least one kind, such as mq,eq");
}

static bool parse_budget(char **flags, Terms *terms, Error *error) {
    g_autofree char *text = g_strjoinv(",", flags);
    g_auto(GStrv) items = g_strsplit(text, ",", 0);
    terms->budgeted = true;
    terms->budget = budget_unlimited();
    for (char **item = items; *item; item++) {
        g_auto(GStrv) sides = g_strsplit(*item, "=", 2);
        QueryKind kind = QUERY_MQ;
        guint64 most = 0;
        if (g_strv_length(sides) != 2 ||
            !g_ascii_string_to_unsigned(g_strstrip(sides[1]), 10, 0, JSON_INTEGER_MAX, &most, nullptr))
            return error_set(error, ERROR_BAD_INPUT, "--budget is written as mq=5000,eq=10, not \"%.60s\"",
                             text);
        if (!query_kind_named(g_strstrip(sides[0]), &kind, error))
            return error_at(error, "--budget");
        terms->budget.queries[kind] = most;
    }
    return true;
}

static bool apply_learner_options(LearnRequest *request, GPtrArray *values, Error *error) {
    for (guint i = 0; i < values->len; i++) {
        const char *value = values->pdata[i];
        if (!value)
            continue;
        if (!learner_options[i].parse(value, &request->options, error))
            return false;
        g_string_append_printf(request->options_text, "%s%s=%s", request->options_text->len ? " " : "",
                               learner_options[i].name, value);
    }
    return true;
}

static bool is_same_file(const char *path, const char *other) {
    struct stat a, b;
    if (!path || !other)
        return false;
    if (stat(path, &a) != 0 || stat(other, &b) != 0)
        return strcmp(path, other) == 0;
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool check_files(const LearnRequest *request, Error *error) {
    const char *paths[] = {request->out, request->log, request->transcript, request->connection.token_file,
                           request->connection.address ? nullptr : request->terms.target};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        for (size_t j = 0; j < i; j++)
            if (is_same_file(paths[i], paths[j]))
                return error_set(error, ERROR_BAD_INPUT, "%s is named twice, and would be overwritten",
                                 paths[j]);
    g_autofree char *folder = request->out ? g_path_get_dirname(request->out) : nullptr;
    if (request->out && !format_for_path(request->out, true, error))
        return false;
    if (folder && access(folder, W_OK) != 0)
        return file_error(request->out, error);
    return !request->log || result_log_check(request->log, error);
}

static bool check_text(const Terms *terms, Error *error) {
    const char *texts[] = {terms->target, terms->strategy, terms->seed, terms->distribution};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i] && !g_utf8_validate(texts[i], -1, nullptr))
            return error_set(error, ERROR_BAD_INPUT, "\"%.100s\" is not UTF-8 text", texts[i]);
    return terms->target ||
           error_set(error, ERROR_BAD_INPUT, "name a target, as in: querent learn read-once/random:n=32");
}

bool learn_request_parse(LearnRequest *request, int argc, char **argv, Error *error) {
    g_autofree char *queries = nullptr;
    g_auto(GStrv) budget = nullptr;
    const GOptionEntry fixed[] = {
        FLAG_TEXT("learner", &request->learner, "NAME",
                  "See querent list (default auto: the cheapest that fits)"),
        FLAG_TEXT("strategy", &request->terms.strategy, "NAME",
                  "How counterexamples are picked (default first)"),
        FLAG_TEXT("seed", &request->terms.seed, "N", "Makes a drawn target and its answers repeatable"),
        FLAG_TEXT("queries", &queries, "mq,eq", "Allow only these kinds of query"),
        FLAG_LIST("budget", &budget, "mq=N,eq=N", "Allow at most so many"),
        FLAG_TEXT("distribution", &request->terms.distribution, "SPEC",
                  "Where --pac and --online draw examples (default uniform)"),
        FLAG_SWITCH("json", &request->json, "Print the result as one line of JSON"),
        FLAG_TEXT("out", &request->out, "FILE", "Save what was learned as a target file"),
        FLAG_TEXT("log", &request->log, "FILE", "Append a row to a .csv or .jsonl file"),
        FLAG_TEXT("transcript", &request->transcript, "FILE", "Record every request and reply"),
        CONNECTION_FLAGS(&request->connection),
    };
    g_autoptr(GArray) flags = g_array_new(true, true, sizeof(GOptionEntry));
    g_array_append_vals(flags, fixed, G_N_ELEMENTS(fixed));
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (const LearnerOption *option = learner_options; option->name; option++)
        g_ptr_array_add(values, nullptr);
    for (guint i = 0; i < values->len; i++) {
        const LearnerOption *option = &learner_options[i];
        GOptionEntry flag = FLAG_TEXT(option->name, &values->pdata[i], option->value, option->summary);
        g_array_append_val(flags, flag);
    }

    g_auto(GStrv) arguments =
        command_parse(&command_learn, (GOptionEntry *)flags->data, argc, argv, 0, 1, error);
    if (!arguments)
        return false;
    request->terms.target = g_strdup(arguments[0] ? arguments[0] : environment_text("QUERENT_TICKET"));
    request->learner = request->learner ? request->learner : g_strdup("auto");
    request->options_text = g_string_new(nullptr);
    return check_text(&request->terms, error) &&
           (strcmp(request->learner, "auto") == 0 || learner_named(request->learner, error)) &&
           (!queries || parse_queries(queries, &request->terms.queries, error)) &&
           (!budget || parse_budget(budget, &request->terms, error)) &&
           apply_learner_options(request, values, error) && check_files(request, error);
}

void learn_request_clear(LearnRequest *request) {
    connection_clear(&request->connection);
    terms_clear(&request->terms);
    if (request->options_text)
        g_string_free(request->options_text, true);
    g_free(request->learner);
    g_free(request->out);
    g_free(request->log);
    g_free(request->transcript);
}
