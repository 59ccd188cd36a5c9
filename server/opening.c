/* The operations that enter and leave a run. */
#include "server/opening.h"

#include "common/target_json.h"

enum { NANOSECONDS_A_DEFINED_BYTE = 100, NANOSECONDS_A_NAME = 300, NANOSECONDS_TO_OPEN = 5000 };

bool opening_begin(Request *request, Error *error) {
    Peer *peer = request->peer;
    Host *host = peer->service->host;
    g_auto(Terms) terms = {};
    if (!terms_read(request->json, &terms, error) ||
        !(request->run = host->open(host, request, &terms, error)))
        return false;
    if (!request->run->owner && peer->identity)
        request->run->owner = g_strdup(peer->identity->name);
    return true;
}

static bool read_definition(Request *request, Error *error) {
    const cJSON *definition = json_member(request->json, "definition");
    Run *run = request->run;
    if (!definition || run->target || !run->chosen)
        return true;
    if (!request_affords(request, request->line.length * NANOSECONDS_A_DEFINED_BYTE))
        return false;
    run->target = target_read(definition, error);
    return run->target || error_at(error, "definition");
}

bool opening_work(Request *request, Error *error) {
    if (!read_definition(request, error) || !request_build_run(request, error))
        return false;
    const Domain *domain = &request->run->progress.teacher->domain;
    const Names *names = domain->alphabet ? domain->alphabet : domain->variables;
    if (!request_affords(request, NANOSECONDS_TO_OPEN + (names ? names->count : 0) * NANOSECONDS_A_NAME))
        return false;
    run_describe(request->run, request->reply);
    return true;
}

bool opening_end(Request *request, Error *) {
    request->peer->run = run_ref(request->run);
    return true;
}

static bool check_open(Request *request, Error *error) {
    return request->run->state == RUN_OPEN ||
           error_set(error, ERROR_NO_RUN, "the run has ended: send open first");
}

static bool write_counts(Request *request, Error *error) {
    if (!request_build_run(request, error))
        return false;
    run_write_counts(request->run, request->reply);
    return true;
}

static bool leave(Request *request, Error *) {
    /* Any other run stays with the peer, ended, so that its result can still be read. */
    if (request->run->resumable)
        peer_leave_run(request->peer);
    else
        run_end(request->run, RUN_LEFT);
    return true;
}

const Operation operation_open = {"open",
                                  .takes_terms = true,
                                  .for_anyone = true,
                                  .begin = opening_begin,
                                  .work = opening_work,
                                  .end = opening_end};
const Operation operation_close = {"close", .on_run = true, .check = check_open, .work = write_counts,
                                   .end = leave};
