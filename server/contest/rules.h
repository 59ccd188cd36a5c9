/* A contest's rules: contest.json with its defaults filled in and its target files inside. */
#pragma once

#include "common/sample.h"
#include "protocol/terms.h"
#include "server/teacher/teacher.h"

#define RULES_FILE "contest.json"

enum { RULES_FORMAT_VERSION = 1 };

typedef enum Scoring { SCORING_EXACT, SCORING_ACCURACY } Scoring;

/* Its strings are borrowed from `json`. */
typedef struct Task {
    const cJSON *json;
    const char *name, *description;
    Terms terms;    /* without a seed */
    Target *target; /* a file's, or NULL for a spec */
    bool practice;
    int64_t instances, attempts;
    Scoring scoring;
    double weights[QUERY_KINDS];
    const char *reference_learner; /* or NULL, where the cost is fixed */
    double reference_cost;
    Sample sample;
    const ConceptClass *class;
    Domain domain;
} Task;

/* Immutable and shared. Times are milliseconds since 1970; a start of 0 and an end of NEVER set no limit. */
typedef struct Rules {
    cJSON *json;
    const char *name, *address;
    int64_t start, freeze, end;
    int64_t run_bytes, connections;
    ARRAY(const char *) baselines;
    ARRAY(Task) tasks;
} Rules;

constexpr int64_t NEVER = INT64_MAX / 2;

/* Reads the folder's contest.json, checks that each task can be played, and gives the text of an edition. */
char *rules_draft(const char *folder, Error *error);
/* Reads such a text. */
Rules *rules_read(const char *text, Error *error);
Rules *rules_ref(Rules *rules);
void rules_unref(Rules *rules); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_unref)

const Task *rules_task(const Rules *rules, const char *name);
Teacher *task_teacher(const Task *task, const char *seed, Error *error);
double task_cost(const Task *task, const Counts *counts);
/* Adds the members that anyone may know, each after a comma: never the target, nor its spec. */
void task_write_public(const Task *task, GString *json);
/* Those of them that a run does not tell by itself. */
void task_write_scoring(const Task *task, GString *json);

int64_t time_now();
/* Such as 2027-03-01T09:00:00Z. The caller frees it. */
char *time_text(int64_t time);
/* Adds the member, unless the time is 0 or NEVER. */
void time_write_member(GString *json, const char *name, int64_t time);
