/* querent compete: one built-in learner against a contest's scored tasks. */
#include "client/attempt.h"
#include "client/commands/connection.h"
#include "common/sample.h"

extern const Command command_compete;

typedef struct Entry {
    Connection connection;
    char *learner;
    gboolean forfeit;
    int status;
} Entry;

static void print_attempt(const char *task, const Attempt *attempt) {
    const Result *result = &attempt->result;
    const cJSON *accuracy = json_member(attempt->verdict, "accuracy");
    g_autoptr(GString) line = g_string_new(task);
    if (accuracy)
        g_string_append_printf(line, ": accuracy %.4f", cJSON_GetNumberValue(accuracy));
    else
        g_string_append_printf(line, ": %s",
                               result->outcome == OUTCOME_CORRECT ? "correct" : result->error.message);
    print_with_counts(line, &result->counts);
}

static bool forfeit(Session *session, const Terms *terms, Error *error) {
    if (!session_open(session, terms, nullptr, error))
        return false;
    g_auto(Concept) constant = concept_constant(session->oracle.class, &session->oracle.domain, false);
    g_autoptr(cJSON) verdict = session_submit(session, constant, error);
    return verdict;
}

/* Plays to the end of the present attempt, so that later ones stay for a better learner. */
static bool play_task(Entry *entry, const cJSON *task, Error *error) {
    Session *session = entry->connection.session;
    const Terms terms = {.target = (char *)json_read_string(json_member(task, "name"), "name", error)};
    int64_t left = 0, instances = 0;
    if (!terms.target ||
        !json_read_integer(json_member(task, "runs_left"), "runs_left", 0, INT_MAX, &left, error) ||
        !json_read_integer(json_member(task, "instances"), "instances", 1, INT_MAX, &instances, error))
        return false;
    for (int64_t runs = left ? (left - 1) % instances + 1 : 0; runs > 0; runs--) {
        g_auto(Attempt) attempt =
            attempt_run(session, &terms, entry->learner ? entry->learner : "auto", &(LearnerOptions){});
        if (attempt.result.outcome == OUTCOME_ERROR) {
            *error = attempt.result.error;
            return error_at(error, "%s", terms.target);
        }
        print_attempt(terms.target, &attempt);
        if (!outcome_is_success(attempt.result.outcome) && attempt.learner)
            entry->status = EXIT_NOT_LEARNED;
        if (!attempt.verdict && !(attempt.learner && entry->forfeit))
            return true;
        if (!attempt.verdict && !forfeit(session, &terms, error))
            return false;
    }
    return true;
}

static const char *scored_name(const cJSON *task) {
    return json_member(task, "runs_left") ? cJSON_GetStringValue(json_member(task, "name")) : nullptr;
}

static bool compete(Entry *entry, char **wanted, Error *error) {
    g_autoptr(cJSON) reply = session_call(entry->connection.session, "targets", nullptr, error);
    if (!reply)
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const cJSON *task = nullptr;
    cJSON_ArrayForEach (task, json_member(reply, "targets"))
        if (scored_name(task))
            g_ptr_array_add(names, (char *)scored_name(task));
    if (names->len == 0)
        return error_set(error, ERROR_BAD_INPUT,
                         "this server offers no scored task; has its contest started?");
    g_ptr_array_add(names, nullptr);
    g_autofree char *valid = g_strjoinv(", ", (char **)names->pdata);
    for (char **name = wanted; *name; name++)
        if (!g_strv_contains((const char **)names->pdata, *name))
            return error_set(error, ERROR_BAD_INPUT, "there is no scored task \"%.60s\"; there are %s", *name,
                             valid);
    cJSON_ArrayForEach (task, json_member(reply, "targets"))
        if (scored_name(task) && (!*wanted || g_strv_contains((const char **)wanted, scored_name(task))) &&
            !play_task(entry, task, error))
            return false;
    return true;
}

static int run(int argc, char **argv) {
    Entry entry = {};
    const GOptionEntry flags[] = {
        FLAG_TEXT("learner", &entry.learner, "NAME",
                  "See querent list (default auto: the cheapest that fits)"),
        FLAG_SWITCH("forfeit", &entry.forfeit,
                    "Give up a run that the learner cannot finish, and go on to the next"),
        CONNECTION_FLAGS(&entry.connection),
        {},
    };
    Error error;
    g_auto(GStrv) tasks = command_parse(&command_compete, flags, argc, argv, 0, UINT_MAX, &error);
    bool played =
        tasks &&
        (!entry.learner || strcmp(entry.learner, "auto") == 0 || learner_named(entry.learner, &error)) &&
        connection_open_contest(&entry.connection, &error) && compete(&entry, tasks, &error);
    connection_clear(&entry.connection);
    g_free(entry.learner);
    return played ? entry.status : command_fail(&error);
}

const Command command_compete = {
    "compete",
    "[TASK...]",
    "Play one attempt at a contest's scored tasks with a built-in learner",
    "  querent compete --server tls:example.org:8950 --pin sha256:9f86... --token-file team.token\n"
    "  querent compete automaton --learner kv --forfeit\n",
    run,
};
