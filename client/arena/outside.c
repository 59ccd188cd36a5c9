/* An outside learner: any command, given an address and a ticket. */
#include "client/arena/players.h"

#include "client/arena/confine.h"
#include "common/files.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TAIL_BYTES = 300, OPEN_FOLDERS = 16 };

static char **set_variable(char **environment, const char *name, const char *value) {
    return value ? g_environ_setenv(environment, name, value, true) : g_environ_unsetenv(environment, name);
}

static char **environment_for(const Match *match, const char *scratch) {
    const Endpoint *endpoint = match->endpoint;
    g_autofree char *ca_file =
        endpoint->ca_file ? g_canonicalize_filename(endpoint->ca_file, nullptr) : nullptr;
    const char *const variables[][2] = {
        {"QUERENT_SERVER", endpoint->address}, {"QUERENT_TICKET", match->ticket}, {"QUERENT_TOKEN", nullptr},
        {"QUERENT_PIN", endpoint->pin},        {"QUERENT_CA", ca_file},           {"TMPDIR", scratch},
        {"XDG_CACHE_HOME", scratch},
    };
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        environment = set_variable(environment, variables[i][0], variables[i][1]);
    return environment;
}

/* Keeps only the end of what the learner prints. Returns what read() did. */
static ssize_t read_tail(int output, GString *tail) {
    char piece[1 << 16];
    ssize_t got = read(output, piece, sizeof piece);
    if (got > 0)
        g_string_append_len(tail, piece, got);
    if (tail->len > TAIL_BYTES)
        g_string_erase(tail, 0, (gssize)(tail->len - TAIL_BYTES));
    return got;
}

static Wake follow(GPid pid, int output, const Deadline *deadline, GString *tail) {
    int process = (int)syscall(SYS_pidfd_open, pid, 0);
    Wake wake;
    while ((wake = child_wait(output, process, deadline)) == WAKE_READY)
        if (read_tail(output, tail) == 0)
            output = -1;
    close(process);
    return wake;
}

static void note_ending(int status, Wake wake, GString *tail, Result *result) {
    result->outcome = wake == WAKE_TIMEOUT ? OUTCOME_TIMEOUT : status == 0 ? OUTCOME_GAVE_UP : OUTCOME_CRASH;
    child_explain(status, &result->error);
    g_autofree char *text = g_strstrip(g_utf8_make_valid(tail->str, (gssize)tail->len));
    const char *last_line = strrchr(text, '\n');
    if (*text)
        error_set(&result->error, ERROR_NOT_LEARNED, "%s: %s", result->error.message,
                  last_line ? last_line + 1 : text);
}

static bool run(const Match *match, Launch *launch, Result *result, Error *error) {
    int output[2];
    if (pipe2(output, O_CLOEXEC) != 0)
        return file_error("a pipe", error);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    launch->output = output[1];
    GPid pid = 0;
    bool started = child_start(launch, &pid, &result->error);
    close(output[1]);
    result->outcome = OUTCOME_CRASH;
    Wake wake = WAKE_EXITED;
    if (started) {
        g_autoptr(GString) tail = g_string_new(nullptr);
        wake = follow(pid, output[0], &match->deadline, tail);
        int status = child_end(pid, &result->learner_seconds);
        read_tail(output[0], tail);
        note_ending(status, wake, tail, result);
    }
    close(output[0]);
    return wake != WAKE_STOP || error_set(error, ERROR_NONE, "stopped");
}

static bool run_confined(const Match *match, const char *scratch, Result *result, Error *error) {
    g_auto(GStrv) environment = environment_for(match, scratch);
    Launch launch = {match->entrant->command, environment, match->plan->folder, .input = -1, .ruleset = -1};
    if (match->grid->confine && (launch.ruleset = confine_prepare(match->plan->secrets, scratch, error)) < 0)
        return false;
    bool ran = run(match, &launch, result, error);
    if (launch.ruleset >= 0)
        close(launch.ruleset);
    return ran;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    remove(path);
    return 0;
}

static bool check_inputs(const Entrant *entrant, Error *error) {
    for (size_t i = 0; i < entrant->inputs.count; i++)
        if (!input_check(entrant->inputs.items[i], error))
            return false;
    return true;
}

bool outside_play(const Match *match, Result *result, Error *error) {
    if (!check_inputs(match->entrant, error))
        return false;
    /* Among the results, which no other learner can read. */
    g_autofree char *scratch = folder_file(match->folder, ".scratch-XXXXXX");
    if (!g_mkdtemp(scratch))
        return file_error(scratch, error);
    bool ran = run_confined(match, scratch, result, error);
    nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    return ran && check_inputs(match->entrant, error);
}
