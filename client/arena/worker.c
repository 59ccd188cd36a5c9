/* Built-in learners in a process apart. A job is one packet of JSON, and its reply one Result as it lies. */
#include "client/arena/players.h"

#include "client/attempt.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { JOB_BYTES = 1 << 16 };

static const char *text_of(const cJSON *job, const char *name) {
    return cJSON_GetStringValue(json_member(job, name));
}

static Result do_job(const cJSON *job, Session **session) {
    Terms terms = {.target = (char *)text_of(job, "ticket")};
    Result result = result_new(&terms);
    Endpoint endpoint = {text_of(job, "address"), text_of(job, "token"), text_of(job, "pin"),
                         text_of(job, "ca")};
    LearnerOptions options;
    const char *learner = entrant_options(json_member(job, "learner"), &options, &result.error);
    if (!learner || (!*session && !(*session = session_connect(&endpoint, &result.error))))
        return result;
    g_auto(Attempt) attempt = attempt_run(*session, &terms, learner, &options);
    if (attempt.result.outcome == OUTCOME_ERROR)
        g_clear_pointer(session, session_free);
    return attempt.result;
}

void worker_serve() {
    g_autoptr(Session) session = nullptr;
    g_autofree char *packet = g_malloc(JOB_BYTES);
    for (ssize_t length; (length = recv(STDIN_FILENO, packet, JOB_BYTES, 0)) > 0;) {
        g_autoptr(cJSON) job = cJSON_ParseWithLength(packet, (size_t)length);
        Result result = do_job(job, &session);
        send(STDIN_FILENO, &result, sizeof result, MSG_NOSIGNAL);
    }
}

static bool start(Worker *worker, Error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return error_set(error, ERROR_BAD_INPUT, "cannot start a worker: %s", g_strerror(errno));
    /* This very program, even if its file has been replaced since. */
    char *command[] = {"/proc/self/exe", WORKER_COMMAND, nullptr};
    Launch launch = {.command = command, .input = ends[1], .output = -1, .trusted = true, .ruleset = -1};
    bool started = child_start(&launch, &worker->pid, error);
    close(ends[1]);
    worker->channel = ends[0];
    if (!started) {
        close(ends[0]);
        worker->pid = 0;
    }
    return started;
}

static int end(Worker *worker) {
    double since_start = 0;
    int status = child_end(worker->pid, &since_start);
    close(worker->channel);
    *worker = (Worker){};
    return status;
}

void worker_stop(Worker *worker) {
    if (!worker->pid)
        return;
    close(worker->channel);
    TEMP_FAILURE_RETRY(waitpid(worker->pid, nullptr, 0));
    *worker = (Worker){};
}

static void send_job(const Worker *worker, const Match *match) {
    g_autoptr(GString) job = g_string_new("{\"learner\":");
    json_write_value(job, match->entrant->setting);
    json_write_text_member(job, "ticket", match->ticket);
    json_write_text_member(job, "address", match->endpoint->address);
    json_write_text_member(job, "token", match->endpoint->token);
    json_write_text_member(job, "pin", match->endpoint->pin);
    json_write_text_member(job, "ca", match->endpoint->ca_file);
    g_string_append_c(job, '}');
    send(worker->channel, job->str, job->len, MSG_NOSIGNAL);
}

bool worker_play(Worker *worker, const Match *match, Result *result, Error *error) {
    if (!worker->pid && !start(worker, error))
        return false;
    send_job(worker, match);
    Wake wake = child_wait(worker->channel, -1, &match->deadline);
    Result told;
    if (wake == WAKE_READY && recv(worker->channel, &told, sizeof told, 0) == sizeof told) {
        result->outcome = told.outcome;
        result->error = told.error;
        result->measured = told.measured;
        result->ceiling = told.ceiling;
        result->counting_bound = told.counting_bound;
        result->seconds = told.seconds;
        result->learner_seconds = told.learner_seconds;
        return true;
    }
    child_explain(end(worker), &result->error);
    result->outcome = wake == WAKE_TIMEOUT ? OUTCOME_TIMEOUT : OUTCOME_CRASH;
    return wake != WAKE_STOP || error_set(error, ERROR_NONE, "stopped");
}
