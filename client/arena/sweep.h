/* Runs the cells that are missing, on several threads, and shows how it goes. */
#pragma once

#include "client/arena/journal.h"
#include "client/arena/umpire.h"

/* Cells are dealt by a hash, so that no shard gets all of one learner or one size. */
uint32_t shard_of(uint64_t cell, uint32_t count);
bool is_wanted(Entry entry, bool retry_failed);

typedef struct Sweep {
    const Plan *plan;
    const Folder *folder;
    const Venue *venue;
    Shard shard;
    unsigned jobs;
    bool retry_failed;

    uint64_t ran; /* rows made */
    int signal;   /* the one that interrupted it, or 0 */
} Sweep;

/* An interruption is no failure. A second signal has its usual effect. */
bool sweep_run(Sweep *sweep, Error *error);

/* Holds back the signals that interrupt, and gives a descriptor on which they show. */
int interrupts_catch();
/* Whether one is waiting there. */
bool interrupts_pending();
/* Lets them through again. Returns the one that has arrived, or 0. */
int interrupts_release(int descriptor);

/* A line on standard error: kept up to date on a terminal, and elsewhere added now and then. */
typedef struct Progress {
    uint64_t total;
    int64_t start, last_shown;
} Progress;

Progress progress_start(uint64_t total);
void progress_show(Progress *progress, uint64_t done);
void progress_end(const Progress *progress);
