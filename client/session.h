/* A connection to a teacher, and the run that is open on it. One thread at a time may use it. */
#pragma once

#include "client/oracle.h"
#include "client/transport.h"
#include "protocol/terms.h"

/* Parts of one batch that may be under way at once. */
enum { SESSION_WINDOW = 4 };

/* Either function may be NULL. */
typedef struct Observer {
    /* Each exchange of a run once, in order, from a successful `open` to `submit` or `close`. Never a token.
     */
    void (*exchanged)(void *context, Line request, Line reply);
    /* After each batch, with the client's own tally of the run so far. */
    void (*answered)(void *context, const Counts *tally);
    void *context;
} Observer;

typedef struct Session {
    Oracle oracle; /* valid from session_open() to the next */
    cJSON *opened; /* the reply to that `open` */
    bool running;  /* the run has been neither submitted nor left */
    bool resumable;
    /*
     * The last `seq` used. It starts at 0, so a learner that is run again replays its earlier queries for
     * free. It moves on to `resumed_seq` at the first request that differs, or when you set it so.
     */
    uint64_t seq, resumed_seq;
    Observer observer;      /* set it as you please */
    unsigned retry_seconds; /* how long a resumable run tries to get its connection back */

    /* The rest is private. */
    Endpoint endpoint;
    GStringChunk *texts;
    Transport *transport; /* NULL once it is lost */
    GString *opening, *requests[SESSION_WINDOW];
    bool in_contest;
    size_t sent, received;
    Counts tally;
} Session;

/* Says `hello` only if there is a token. Fails like transport_open(), or with the server's refusal. */
Session *session_connect(const Endpoint *endpoint, Error *error);
void session_free(Session *session); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/*
 * One exchange outside the run's numbering. `members` is NULL, or JSON members, each after a comma. Returns
 * the reply if it says ok, and otherwise fails with the server's code or ERROR_CONNECTION, as all below do.
 */
cJSON *session_call(Session *session, const char *op, const char *members, Error *error);

/* `definition` is NULL, or a target file's JSON on one line. */
bool session_open(Session *session, const Terms *terms, const char *definition, Error *error);
/* Ends the run. The reply has `correct`, `counts`, and whatever the server reveals. */
cJSON *session_submit(Session *session, Concept hypothesis, Error *error);
/* Leaves the run, and gives the server's counts. */
bool session_close(Session *session, Counts *counts, Error *error);

/* Reads the class, the domain and the allowed queries from a reply to `open` or `issue`. */
bool oracle_describe(Oracle *oracle, const cJSON *reply, Error *error);
