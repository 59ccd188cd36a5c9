/* The host that serves a contest. */
#pragma once

#include "common/query.h"
#include "server/host.h"

#include <stdatomic.h>

/* What the loop tells other threads of itself. */
typedef struct Vitals {
    _Atomic int64_t ticked_at; /* by g_get_monotonic_time() */
    _Atomic bool storing;      /* the last attempt to store something worked */
    _Atomic uint64_t connections, runs_loaded, failed_commits, requests, journal_bytes;
    _Atomic uint64_t queries[QUERY_KINDS];
} Vitals;

/* Locks the folder, and puts its contest.json in force. `vitals` must outlive the host. */
Host *contest_host_new(const char *folder, Vitals *vitals, Error *error);
/* Starts its threads. Call it once the process is set up, since that changes what threads read. */
bool contest_host_start(Host *host, Error *error);
