/* The operations that a run is charged for: every kind of query, and submit. */
#include "server/replay.h"
#include "server/request.h"

#include <inttypes.h>

enum { NANOSECONDS_A_COMPARED_BYTE = 30 };

static bool check_live(Request *request, Error *error) {
    Run *run = request->run;
    if (run->state != RUN_OPEN)
        return error_set(error, ERROR_NO_RUN, "the run has ended: send open first");
    return !run->resumable || run->service->host->journal->permits(run->service->host, request, error);
}

/* The last seq of a run that is being rebuilt is not known yet, so the journal is asked in any case. */
static bool check_turn(Request *request, Error *error) {
    Run *run = request->run;
    Host *host = run->service->host;
    if (request->recalled.request) /* by an earlier check, and perhaps lost since with its commit */
        exchange_clear(&request->recalled);
    if (run->resumable && request->seq && (request->seq <= run->progress.seq || !run->progress.teacher) &&
        !host->journal->recall(host, run, request->seq, &request->recalled, error))
        return false;
    return request->recalled.request || check_live(request, error);
}

static bool repeat_reply(Request *request, Error *error) {
    return request_affords(request,
                           g_bytes_get_size(request->recalled.request) * NANOSECONDS_A_COMPARED_BYTE +
                               g_bytes_get_size(request->recalled.reply)) &&
           replay_reply(&request->recalled, request->json, request->reply, error);
}

static bool check_seq(const Request *request, Error *error) {
    const Progress *progress = &request->run->progress;
    if (progress->submitted)
        return error_set(error, ERROR_NO_RUN, "the run has ended: send open first");
    return !request->seq || request->seq == progress->seq + 1 ||
           error_set(error, ERROR_BAD_REQUEST, "seq is %" PRIu64 ", and the next in this run is %" PRIu64,
                     request->seq, progress->seq + 1);
}

static bool read_query(Request *request, Error *error) {
    const Teacher *teacher = request->run->progress.teacher;
    request->query_is_read = request->query_is_read ||
                             (request_affords(request, query_reading_cost(request->json, request->line.length,
                                                                          &teacher->domain)) &&
                              query_read(request->json, request->kind, teacher->class, &teacher->domain,
                                         &request->received, error));
    return request->query_is_read;
}

static bool check_budget(Request *request, Error *error) {
    Run *run = request->run;
    bool covered = budget_covers(&run->terms.budget, &run->progress.counts, &request->received.query, error);
    run->progress.exhausted |= !covered;
    return covered;
}

static uint64_t answering_cost(const Request *request) {
    const Teacher *teacher = request->run->progress.teacher;
    return teacher->methods->cost(teacher, &request->received.query);
}

static bool ask(Request *request, Error *error) {
    Run *run = request->run;
    if (request->recalled.request)
        return repeat_reply(request, error);
    if (!request_build_run(request, error) || !check_seq(request, error) ||
        !run_allows(run, request->kind, error) || !read_query(request, error) ||
        !check_budget(request, error) || !request_affords(request, answering_cost(request)))
        return false;
    run_answer(run, &request->received, &request->answer, request->reply);
    run->progress.seq += request->seq > 0;
    return true;
}

static bool submit(Request *request, Error *error) {
    Run *run = request->run;
    if (request->recalled.request)
        return repeat_reply(request, error);
    if (!request_build_run(request, error) || !check_seq(request, error) || !read_query(request, error) ||
        !request_affords(request, run->measure ? UINT32_MAX
                                               : 2 * answering_cost(request) +
                                                     teacher_measure_cost(run->progress.teacher)))
        return false;
    run_submit(run, &request->received.hypothesis, request->reply);
    run->progress.seq += request->seq > 0;
    return true;
}

static bool record(Request *request, Error *error) {
    Run *run = request->run;
    Host *host = run->service->host;
    if (!run->resumable || request->recalled.request)
        return true;
    run->stale = !host->journal->record(host, request, error);
    return !run->stale;
}

/* A resumable run's submission may yet be lost with its commit, so only the host can end that run. */
static bool conclude(Request *request, Error *error) {
    if (!request->run->resumable)
        run_end(request->run, RUN_SUBMITTED);
    return record(request, error);
}

const Operation operation_query = {"query",     .on_run = true, .sequenced = true, .check = check_turn,
                                   .work = ask, .end = record};
const Operation operation_submit = {"submit",       .on_run = true, .sequenced = true, .check = check_turn,
                                    .work = submit, .end = conclude};
