/* A run is one attempt at one target: its terms, its teacher and its counts. */
#pragma once

#include "protocol/queries.h"
#include "server/host.h"
#include "server/teacher/teacher.h"

typedef enum RunState { RUN_OPEN, RUN_LEFT, RUN_SUBMITTED } RunState;

/* What a request's work may change. While the run is busy, only the thread that does the work may look. */
typedef struct Progress {
    Teacher *teacher; /* NULL until the first request's work builds it */
    QuerySet queries;
    Counts counts;
    uint64_t seq; /* the last one answered */
    bool submitted, correct;
    double accuracy; /* what `Run.measure` gave */
    bool exhausted;  /* the budget has refused something */
    uint64_t nanoseconds;
} Progress;

struct Run {
    /* The host may set these before it hands the run out. */
    char *id;
    Terms terms;    /* with a seed, and with a spec unless `target` is set */
    Target *target; /* or NULL */
    char *label;    /* stands for the target in the log, and holds no secret */
    char *owner;    /* for the log, or NULL */
    bool chosen;    /* the client chose the target itself, and so may see it at the end */
    bool timed;
    bool resumable;
    /* Scores a submission by more than its verdict, on any thread, or is NULL. */
    double (*measure)(const Run *run, const Concept *hypothesis);
    /* Replays what the journal holds into a new teacher, on any thread. NULL while it holds nothing. */
    bool (*restore)(Run *run, Error *error);
    void *host_data;

    Progress progress;
    bool stale; /* the progress is ahead of the journal, and must be rebuilt from it */

    Service *service;
    unsigned references;
    RunState state;
    bool busy, logged;
    GQueue waiting; /* the requests that await their turn */
    size_t bytes;
};

/* Copies the terms, and draws a seed if they have none. It takes a reference to `target`, which may be NULL.
 */
Run *run_new(Service *service, const Terms *terms, Target *target, const char *label);
Run *run_ref(Run *run);
void run_unref(Run *run); /* accepts NULL */
/* Does nothing to a run that has ended. */
void run_end(Run *run, RunState state);
/* Frees the teacher of a resumable run that is not busy. The next request rebuilds it from the journal. */
void run_unload(Run *run);

/* A guess at the nanoseconds that run_build() takes. */
uint64_t run_building_cost(const Run *run);
/* Makes the teacher and restores its progress. Like the three below, it may be called on any thread. */
bool run_build(Run *run, Error *error);
/* Refuses a kind of query that the run does not allow. */
bool run_allows(const Run *run, QueryKind kind, Error *error);
/* Each charges the run and adds the reply's members. The query must fit the budget. */
void run_answer(Run *run, const ReceivedQuery *received, Answer *answer, GString *json);
void run_submit(Run *run, const Concept *hypothesis, GString *json);

/* Each adds members to a reply. */
void run_describe(const Run *run, GString *json);
void run_write_counts(const Run *run, GString *json);
void run_write_fallbacks(const Run *run, GString *json);
