/* querent runs: a team's runs in a contest, and the server's transcripts of them. */
#include "client/commands/connection.h"
#include "client/transcript.h"
#include "common/files.h"

#include <inttypes.h>

extern const Command command_runs;

typedef struct Listed {
    const char *id, *task, *state;
    int64_t number;
} Listed;

static bool read_listed(const cJSON *run, Listed *listed, Error *error) {
    return (listed->id = json_read_string(json_member(run, "run"), "run", error)) &&
           (listed->task = json_read_string(json_member(run, "task"), "task", error)) &&
           (listed->state = json_read_string(json_member(run, "state"), "state", error)) &&
           json_read_integer(json_member(run, "number"), "number", 1, JSON_INTEGER_MAX, &listed->number,
                             error);
}

static bool fetch(Session *session, const char *id, GString *transcript, Error *error) {
    g_autofree char *after = nullptr;
    do {
        g_autoptr(GString) members = g_string_new(nullptr);
        json_write_text_member(members, "run", id);
        json_write_text_member(members, "after", after);
        g_autoptr(cJSON) page = session_call(session, "transcript", members->str, error);
        const char *text = page ? json_read_string(json_member(page, "text"), "text", error) : nullptr;
        if (!text)
            return false;
        g_string_append(transcript, text);
        g_free(after);
        after = g_strdup(cJSON_GetStringValue(json_member(page, "next")));
    } while (after);
    return true;
}

static bool download(Session *session, const Listed *run, const char *folder, Error *error) {
    g_autofree char *name = g_strdup_printf("%s-%" PRId64 ".jsonl", run->task, run->number);
    g_strdelimit(name, "/", '_'); /* whatever the server says, the file stays in the folder */
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    g_autoptr(GString) transcript = g_string_new(nullptr);
    g_string_printf(transcript, "{\"transcript\":%d}\n", TRANSCRIPT_FORMAT_VERSION);
    return fetch(session, run->id, transcript, error) &&
           file_write(path, transcript->str, transcript->len, 0666, error);
}

static void print_run(const Listed *listed, const cJSON *run) {
    const cJSON *correct = json_member(run, "correct"), *accuracy = json_member(run, "accuracy");
    g_autoptr(GString) line = g_string_new(nullptr);
    g_string_printf(line, "%s  %s %" PRId64 ": %s", listed->id, listed->task, listed->number, listed->state);
    if (accuracy)
        g_string_append_printf(line, ", accuracy %.4f", cJSON_GetNumberValue(accuracy));
    else if (correct)
        g_string_append(line, cJSON_IsTrue(correct) ? ", correct" : ", wrong");
    Counts counts = {};
    counts_read(json_member(run, "counts"), &counts, &(Error){}); /* which an open run lacks */
    print_with_counts(line, &counts);
}

static bool list_runs(Session *session, const char *folder, Error *error) {
    g_autoptr(cJSON) reply = session_call(session, "runs", nullptr, error);
    if (!reply || (folder && g_mkdir_with_parents(folder, 0777) != 0 && !file_error(folder, error)))
        return false;
    const cJSON *run = nullptr;
    cJSON_ArrayForEach (run, json_member(reply, "runs")) {
        Listed listed;
        if (!read_listed(run, &listed, error) || (folder && !download(session, &listed, folder, error)))
            return false;
        print_run(&listed, run);
    }
    return true;
}

static int run(int argc, char **argv) {
    g_auto(Connection) connection = {};
    g_autofree char *folder = nullptr;
    const GOptionEntry flags[] = {
        FLAG_TEXT("out", &folder, "DIR", "Save each run's transcript there, as TASK-NUMBER.jsonl"),
        CONNECTION_FLAGS(&connection),
        {},
    };
    Error error;
    g_auto(GStrv) arguments = command_parse(&command_runs, flags, argc, argv, 0, 0, &error);
    return arguments && connection_open_contest(&connection, &error) &&
                   list_runs(connection.session, folder, &error)
               ? EXIT_DONE
               : command_fail(&error);
}

const Command command_runs = {
    "runs",
    "",
    "List your team's runs in a contest, and download their transcripts",
    "  querent runs --server tls:example.org:8950 --pin sha256:9f86... --token-file team.token\n"
    "  querent runs --out transcripts\n",
    run,
};
