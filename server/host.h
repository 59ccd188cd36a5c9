/* A host sets a server's rules: who may come in, what they may open, and what is stored. */
#pragma once

#include "protocol/terms.h"

typedef struct Host Host;
typedef struct Run Run;
typedef struct Peer Peer;
typedef struct Request Request;
typedef struct Service Service;

/* The SHA-256 of a token. The server keeps no token itself. */
typedef struct TokenDigest {
    uint8_t bytes[32];
} TokenDigest;

TokenDigest token_digest(const char *token);

/* An answered request as a journal holds it: the line, and the reply's members after "ok". */
typedef struct Exchange {
    GBytes *request, *reply;
} Exchange;

void exchange_clear(Exchange *exchange);

/* For a host whose runs outlive their connections. */
typedef struct Journal {
    /* May this be asked of its run now? Consulted before every query and submission but a replay. */
    bool (*permits)(Host *host, const Request *request, Error *error);
    /* Finds the exchange that carried this seq, and leaves `exchange` empty if none did. */
    bool (*recall)(Host *host, Run *run, uint64_t seq, Exchange *exchange, Error *error);
    /* Stores an answered query or submission. If it fails, the answer is withheld and the run rebuilt. */
    bool (*record)(Host *host, Request *request, Error *error);
    /*
     * Called once a loop turn, before any reply leaves. If it fails, the turn's replies become refusals, and
     * the host must have set `stale` on every run that it recorded something for since the last commit.
     * Once a submission is committed, the host calls run_end().
     */
    bool (*commit)(Host *host, Error *error);
} Journal;

/* The first member of each implementation. Every method runs on the event loop. */
struct Host {
    Service *service; /* set when serving starts */
    bool needs_token;
    unsigned connections_each;          /* for one token, or 0 for half of all that the server can hold */
    const char *const *features;        /* for `hello`, ending with NULL */
    const struct Operation *operations; /* its own, ending with a row whose name is NULL */
    const Journal *journal;             /* or NULL */

    /* The name of the token's owner, or NULL. It is borrowed until the next call of a method. */
    const char *(*authenticate)(Host *host, const TokenDigest *token);
    /* Writes the array for `targets`. */
    void (*list)(Host *host, const Peer *peer, GString *json);
    /* A new reference to the run. It is asked for a peer without a token too, who may hold a ticket. */
    Run *(*open)(Host *host, Request *request, const Terms *terms, Error *error);
    void (*free)(Host *host);
    /* The rest may be NULL. */
    void (*disconnect)(Host *host, Peer *peer);
    void (*tick)(Host *host);                 /* about four times a second */
    bool (*reload)(Host *host, Error *error); /* on SIGHUP; every peer's token is checked again afterwards */
};
