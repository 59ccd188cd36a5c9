/* querent list: the names that other commands take. */
#include "client/commands/connection.h"

#include "client/learners/learner.h"
#include "common/formats/format.h"

#include <stdio.h>

extern const Command command_list;

enum { NAME_COLUMN = 32 };

static void print_row(const char *name, const char *summary) {
    g_autofree char *left = printable_text(name), *right = printable_text(summary);
    if (strlen(left) < NAME_COLUMN)
        printf("  %-*s%s\n", NAME_COLUMN, left, right);
    else
        printf("  %s\n  %*s%s\n", left, NAME_COLUMN, "", right);
}

static const char *text_of(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(json_member(object, name));
    return text ? text : "";
}

static void print_spec(const char *name, const char *usage, const char *summary) {
    g_autofree char *spec = g_strconcat(name, usage && *usage ? ":" : "", usage, nullptr);
    print_row(spec, summary);
}

static void list_learners(const cJSON *) {
    print_row("auto", "The cheapest that fits the class and the allowed queries (the default)");
    for (const Learner *const *learner = learner_table; *learner; learner++) {
        g_autofree char *queries = query_set_text((*learner)->queries);
        g_autoptr(GString) needs = g_string_new(nullptr);
        g_string_printf(needs, "  asks %s; learns", queries);
        for (const ConceptClass *const *class = (*learner)->classes; *class; class++)
            g_string_append_printf(needs, "%s %s", class == (*learner)->classes ? "" : ",", (*class)->name);
        print_row((*learner)->name, (*learner)->summary);
        print_row("", needs->str);
    }
}

static void list_options(const cJSON *) {
    for (const LearnerOption *option = learner_options; option->name; option++) {
        g_autofree char *flag = g_strdup_printf("--%s %s", option->name, option->value);
        print_row(flag, option->summary);
    }
}

static void list_queries(const cJSON *) {
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        print_row(query_kinds[kind].name, query_kinds[kind].summary);
}

static void list_distributions(const cJSON *) {
    for (const DistributionRow *row = distribution_rows; row->name; row++)
        print_spec(row->name, row->usage, row->summary);
}

static void list_generators(const cJSON *) {
    for (const ConceptClass *const *class = class_table; *class; class++)
        for (const Generator *generator = (*class)->generators; generator->name; generator++) {
            g_autofree char *name = g_strconcat((*class)->name, "/", generator->name, nullptr);
            print_spec(name, generator->usage, generator->summary);
        }
}

static void list_formats(const cJSON *) {
    for (const Format *const *format = format_table; *format; format++) {
        g_autofree char *extensions = g_strjoinv(" ", (char **)(*format)->extensions);
        const char *limit = !(*format)->read ? " (written only)" : !(*format)->write ? " (read only)" : "";
        g_autofree char *summary = g_strconcat((*format)->summary, limit, nullptr);
        print_row(extensions, summary);
    }
}

static void list_specs(const cJSON *rows) {
    const cJSON *row = nullptr;
    cJSON_ArrayForEach (row, rows)
        print_spec(text_of(row, "name"), text_of(row, "usage"), text_of(row, "summary"));
}

static void list_targets(const cJSON *rows) {
    const cJSON *row = nullptr, *kind = nullptr;
    cJSON_ArrayForEach (row, rows) {
        g_autoptr(GString) summary = g_string_new(text_of(row, "class"));
        if (json_member(row, "alphabet"))
            g_string_append_printf(summary, ", %d symbols;",
                                   cJSON_GetArraySize(json_member(row, "alphabet")));
        else if (json_member(row, "n"))
            g_string_append_printf(summary, ", %.0f variables;", cJSON_GetNumberValue(json_member(row, "n")));
        cJSON_ArrayForEach (kind, json_member(row, "queries"))
            g_string_append_printf(summary, " %s", cJSON_IsString(kind) ? kind->valuestring : "");
        print_row(text_of(row, "name"), summary->str);
    }
    if (cJSON_GetArraySize(rows) == 0)
        puts("  (none)");
}

typedef struct Topic {
    const char *name, *heading;
    const char *op; /* whose reply holds the rows under the topic's name, or NULL if no server is needed */
    void (*list)(const cJSON *rows);
} Topic;

static const Topic topics[] = {
    {"learners", "Learners", nullptr, list_learners},
    {"options", "Options of learners", nullptr, list_options},
    {"queries", "Kinds of query", nullptr, list_queries},
    {"strategies", "Strategies", "catalog", list_specs},
    {"adversaries", "Adversaries", "catalog", list_specs},
    {"generators", "Generators", nullptr, list_generators},
    {"distributions", "Distributions of examples", nullptr, list_distributions},
    {"formats", "Formats of target files", nullptr, list_formats},
    {"targets", "Targets on the server", "targets", list_targets},
};

static bool list_topic(const Topic *topic, Connection *connection, Error *error) {
    g_autoptr(cJSON) reply = nullptr;
    if (topic->op && ((!connection->session && !connection_open(connection, error)) ||
                      !(reply = session_call(connection->session, topic->op, nullptr, error))))
        return false;
    printf("%s:\n", topic->heading);
    topic->list(json_member(reply, topic->name));
    return true;
}

static bool list(const char *wanted, Connection *connection, Error *error) {
    bool remote = connection->address || environment_text("QUERENT_SERVER"), listed = false;
    if (!remote && g_strcmp0(wanted, "targets") == 0)
        return error_set(error, ERROR_BAD_INPUT, "only a server has targets: name one with --server");
    if (remote && !wanted && !connection_open(connection, error))
        return false;
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (const Topic *topic = topics; topic < topics + G_N_ELEMENTS(topics); topic++) {
        g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", topic->name);
        if (wanted ? strcmp(wanted, topic->name) != 0 : !remote && topic->list == list_targets)
            continue;
        fputs(listed ? "\n" : "", stdout);
        if (!(listed = list_topic(topic, connection, error)))
            return false;
    }
    return listed || error_set(error, ERROR_BAD_INPUT, "there is no list of \"%.60s\"; there are %s", wanted,
                               valid->str);
}

static int run(int argc, char **argv) {
    g_auto(Connection) connection = {};
    const GOptionEntry flags[] = {CONNECTION_FLAGS(&connection), {}};
    Error error;
    g_auto(GStrv) arguments = command_parse(&command_list, flags, argc, argv, 0, 1, &error);
    return arguments && list(arguments[0], &connection, &error) ? EXIT_DONE : command_fail(&error);
}

const Command command_list = {
    "list",
    "[TOPIC]",
    "Show the learners, strategies, generators, formats and a server's targets",
    "  querent list\n"
    "  querent list generators\n"
    "  querent list targets --server 127.0.0.1:8950\n",
    run,
};
