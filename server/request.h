/* A request's way from a line to a reply, and the table of operations that it can name. */
#pragma once

#include "server/run.h"
#include "server/scratch.h"
#include "server/service.h"

typedef bool Step(Request *request, Error *error);

/* The steps come in this order. Any may be NULL, and the first that fails makes the reply a refusal. */
typedef struct Operation {
    const char *name;
    const char *const *fields; /* beside op and id, ending with NULL */
    bool for_anyone;           /* it needs neither a token nor a ticket */
    bool on_run;               /* it acts on the peer's run, for which a ticket is enough */
    bool takes_terms;          /* its fields are those of `open` */
    bool sequenced;            /* it may carry seq */
    Step *begin;               /* once, on the loop; it may give the request a run */
    Step *check;               /* on the loop, when the run is free; perhaps again, so it changes nothing */
    Step *work;                /* on any thread, with the run's teacher built; see request_affords() */
    Step *end;                 /* once, on the loop */
} Operation;

typedef enum Stage { STAGE_PARSE, STAGE_BEGIN, STAGE_WORK, STAGE_END } Stage;

struct Request {
    Peer *peer;
    Line line;
    const cJSON *json;
    const Operation *operation;
    QueryKind kind; /* of a query */
    Run *run;       /* a reference, or NULL */
    uint64_t seq;   /* or 0 */
    Exchange recalled;
    bool query_is_read;
    /* Steps add members to the reply, each after a comma. Those start at `members`. */
    GString *reply;
    size_t outcome, members;
    ReceivedQuery received;
    Answer answer;

    Stage stage;
    Error error;
    bool failed, deferred, in_pool, has_slot;
    uint64_t allowance, cost; /* in guessed nanoseconds */
    GQueue *queue;            /* the one that it waits in */
    GList link;
    size_t waiting_bytes;
    Scratch scratch;
    uv_work_t job;
};

/* Work calls this before anything costly or lasting, and returns false if it does: it is then run again in
 * the pool. */
static inline bool request_affords(Request *request, uint64_t nanoseconds) {
    request->deferred = request->cost + nanoseconds > request->allowance;
    request->cost += request->deferred ? 0 : nanoseconds;
    return !request->deferred;
}

/* Builds the run's teacher if it has none. */
bool request_build_run(Request *request, Error *error);
void request_free(Request *request); /* accepts NULL */

/* Finds the operation, checks the fields and the peer's right to it, and starts the reply. */
bool request_admit(Request *request, Error *error);
/* A line that failed to parse, but that plainly meant to be an `open`. */
bool line_names_open(Line line);

extern const Operation operation_hello, operation_targets, operation_catalog, operation_open, operation_close,
    operation_submit, operation_query;
