/* querent learn: one learner against one target. */
#include "client/commands/learn.h"

#include "client/result_log.h"
#include "client/transcript.h"
#include "common/formats/format.h"

#include <inttypes.h>
#include <unistd.h>

enum { PROGRESS_INTERVAL_US = 200000 };

typedef struct Watcher {
    TranscriptWriter transcript;
    int64_t start, last_shown;
} Watcher;

static void record(void *context, Line request, Line reply) {
    transcript_writer_add(&((Watcher *)context)->transcript, request, reply);
}

static void show_progress(void *context, const Counts *tally) {
    Watcher *watcher = context;
    int64_t now = g_get_monotonic_time();
    if (now - watcher->last_shown < PROGRESS_INTERVAL_US)
        return;
    watcher->last_shown = now;
    g_autoptr(GString) line = g_string_new(nullptr);
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (tally->queries[kind] > 0)
            g_string_append_printf(line, "%" PRIu64 " %s, ", tally->queries[kind], query_kinds[kind].name);
    fprintf(stderr, "\r%s%.0f s\033[K", line->str, (double)(now - watcher->start) / G_USEC_PER_SEC);
}

static Attempt watched_attempt(const LearnRequest *request, char *name, Watcher *watcher) {
    Session *session = request->connection.session;
    watcher->start = watcher->last_shown = g_get_monotonic_time();
    session->observer = (Observer){request->transcript ? record : nullptr,
                                   isatty(STDERR_FILENO) ? show_progress : nullptr, watcher};
    Terms terms = request->terms;
    terms.target = name;
    Attempt attempt = attempt_run(session, &terms, request->learner, &request->options);
    if (watcher->last_shown != watcher->start)
        fputs("\r\033[K", stderr);
    return attempt;
}

static bool save_hypothesis(const char *path, const Oracle *oracle, Concept learned, Error *error) {
    g_autoptr(Target) target =
        target_new(oracle->class, &oracle->domain, learned.representation->copy(learned.value));
    return target_save(target, path, 0666, error);
}

/* One file that cannot be written does not cost the others. */
static int report(const LearnRequest *request, const Attempt *attempt, TranscriptWriter *transcript) {
    const Result *result = &attempt->result;
    const Oracle *oracle = &request->connection.session->oracle;
    bool opened = result->class != nullptr, learned = outcome_is_success(result->outcome);
    if (opened && request->json)
        learn_print_json(request, attempt);
    else if (opened)
        learn_print_text(attempt, &oracle->domain);

    Error error;
    int status = learned ? EXIT_DONE : command_fail(&result->error);
    if (!transcript_writer_close(transcript, &error))
        status = command_fail(&error);
    if (opened && request->log &&
        !result_log_append(request->log, result, &request->terms, request->learner,
                           request->options_text->str, &error))
        status = command_fail(&error);
    if (learned && request->out && !save_hypothesis(request->out, oracle, attempt->hypothesis, &error))
        status = command_fail(&error);
    return status;
}

static int run(int argc, char **argv) {
    Error error;
    g_auto(LearnRequest) request = {};
    if (!learn_request_parse(&request, argc, argv, &error))
        return command_fail(&error);
    Watcher watcher = {};
    g_autofree char *name = connection_open_for(&request.connection, request.terms.target, &error);
    if (!name ||
        (request.transcript && !transcript_writer_open(&watcher.transcript, request.transcript, &error)))
        return command_fail(&error);
    g_auto(Attempt) attempt = watched_attempt(&request, name, &watcher);
    return report(&request, &attempt, &watcher.transcript);
}

const Command command_learn = {
    "learn",
    "TARGET",
    "Learn one target: a file, a spec, or a name on a server",
    "  querent learn read-once/random:n=64 --seed 1\n"
    "  querent learn door.dot --learner lstar --out learned.json\n"
    "  querent learn theorem18:n=16 --learner eq-only --budget eq=1000\n"
    "  querent learn dfa/rare:n=100 --pac 0.05,0.01 --distribution uniform:max=12\n"
    "  querent learn t1 --server tls:example.org:8950 --token-file team.token --log runs.csv\n",
    run,
};
