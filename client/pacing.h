/*
 * A learner and a server on one machine mostly take turns, and then waking a sleeping core costs more than
 * answering a query. This keeps that from happening.
 */
#pragma once

#include <sched.h>
#include <stdint.h>

/* A zeroed one has no partner. */
typedef struct Pacing {
    unsigned sleeps_left, backoff;

    pid_t partner; /* a server that only this thread uses */
    cpu_set_t allowed;
    unsigned waits;
    int64_t counted_at, joined_at; /* the latter is 0 while the two are apart */
    bool roaming;
} Pacing;

/* Lets the calling thread and the server share a core whenever their turns are short. */
void pacing_pair(Pacing *pacing, pid_t server);
/* Call it before each blocking read. */
void pacing_before_wait(Pacing *pacing, int socket);
