/* What the server does with lines, apart from the sockets that carry them. */
#pragma once

#include "protocol/lines.h"
#include "server/host.h"

#include <uv.h>

/* The owner of a token. Limits apply to it, whichever addresses it comes from. */
typedef struct Identity {
    char *name;
    unsigned connections, slots;
} Identity;

struct Service {
    uv_loop_t *loop;
    Host *host;
    bool quiet;     /* log nothing */
    bool may_stall; /* a lone peer's costly requests may stay on the loop, since no stranger can arrive */
    unsigned most_peers;
    GQueue peers;
    GHashTable *identities;
    unsigned slots, slots_taken; /* for requests in the thread pool */
    GQueue awaiting_slot;
    Request *spare;
};

typedef struct Span {
    size_t start, end;
} Span;

/* One connection's place in the protocol. Its owner embeds it, and sends what `output` holds. */
struct Peer {
    Service *service;
    GList link;
    Identity *identity; /* NULL until it shows a token */
    TokenDigest token;
    Run *run;
    Request *pending; /* while this is set, it takes no line and cannot be cleared */
    GString *output;
    ARRAY(Span) uncommitted;  /* the replies in `output` that stand only if the journal commits */
    uint64_t spent;           /* guessed nanoseconds of the loop's time, for its owner to reset */
    size_t held_bytes;        /* what the host keeps for it */
    bool dismissed;           /* it is to be closed once its output has left */
    void (*wake)(Peer *peer); /* called when a pending request ends, or it is dismissed from outside */
};

void service_init(Service *service, uv_loop_t *loop, Host *host, unsigned slots);
void service_clear(Service *service);
/* Dismisses every peer whose token the host no longer accepts. */
void service_recheck_tokens(Service *service);

void peer_init(Peer *peer, Service *service, void (*wake)(Peer *peer));
void peer_clear(Peer *peer);
/* Writes the reply, or sets `pending`, in which case the line's bytes must stay until `wake`. */
void peer_take_line(Peer *peer, Line line);
/* Gives up a pending request, unless a thread is working on it. */
void peer_abandon(Peer *peer);
/* Writes a last refusal. */
void peer_dismiss(Peer *peer, const Error *error);
/* Settles the uncommitted replies: with a failure, they all become that refusal. */
void peer_settle(Peer *peer, const Error *failure);

bool peer_sign_in(Peer *peer, const char *token, Error *error);
/* It has shown a token, or needs none. */
bool peer_is_member(const Peer *peer);
/* It has shown neither a token that it needs nor a ticket. */
bool peer_is_stranger(const Peer *peer);
void peer_leave_run(Peer *peer);
size_t peer_bytes(const Peer *peer);
