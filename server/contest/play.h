/* A team's run, tied to its rows in the journal. */
#pragma once

#include "server/contest/contest.h"
#include "server/run.h"

typedef struct Play {
    Run *run;
    const char *folder;
    Rules *rules;
    const Task *task;
    int64_t row; /* in `runs`, or 0 if that was lost with its commit */
    int64_t bytes, committed_bytes;
    bool uncommitted, is_new, submitting; /* each is about the loop's present turn */
    bool voided;
    int64_t used_at;
} Play;

/* The run has a fresh id, and no history. Without a service it cannot be served, only rebuilt. */
Play *play_new(const Contest *contest, Service *service, const Task *task, const char *team, int64_t number);
void play_free(Play *play);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Play, play_free)

/* From a row that starts with the columns `request` and `reply`. The caller clears it. */
Exchange exchange_of_row(const Rows *rows);
/* Reads what is committed, for a thread of the pool. Its error is fit for a team to see. */
Store *journal_open(const char *folder, Error *error);
/* For Run.restore. */
bool play_restore(Run *run, Error *error);
