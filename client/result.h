/* What came of one attempt, and its row in a log or in the arena's results. */
#pragma once

#include "client/oracle.h"
#include "protocol/terms.h"

enum { RESULT_FORMAT_VERSION = 1 };

typedef enum Outcome {
    OUTCOME_CORRECT,
    OUTCOME_APPROXIMATE, /* not the target, but as near as the learner was asked to get */
    OUTCOME_WRONG,       /* it submitted something else */
    OUTCOME_GAVE_UP,     /* it ended without submitting */
    OUTCOME_BUDGET,
    OUTCOME_TIMEOUT,
    OUTCOME_CRASH,
    OUTCOME_ERROR,   /* the server refused a request, or was lost */
    OUTCOME_SKIPPED, /* the learner does not fit the target */
    OUTCOMES
} Outcome;

extern const char *const outcome_names[OUTCOMES];
/* OUTCOMES for NULL or an unknown name. */
Outcome outcome_named(const char *name);

static inline bool outcome_is_success(Outcome outcome) {
    return outcome == OUTCOME_CORRECT || outcome == OUTCOME_APPROXIMATE;
}

/* A plain value. A real number that is not known is NAN. */
typedef struct Result {
    Outcome outcome;
    Error error;               /* why the outcome is no success */
    const ConceptClass *class; /* NULL if no run was opened */
    uint32_t n, alphabet;      /* one of them is 0 */
    char algorithm[64];        /* the built-in learner that ran, which for `auto` is its choice */
    char strategy[LIMIT_SPEC_BYTES + 1], seed[LIMIT_NAME_BYTES + 1];
    bool counted; /* the server has told its counts */
    Counts counts;
    Measurement measured;
    double size, fallbacks, first_fallback;
    Budget ceiling;                         /* the learner's proved bounds */
    double counting_bound;                  /* log2 of the number of such targets */
    double seconds;                         /* on the clock, from the first query to the hypothesis */
    double learner_seconds, server_seconds; /* the work of each side */
} Result;

/* With nothing known but the terms. */
Result result_new(const Terms *terms);
/* Notes the class and the domain. */
void result_describe(Result *result, const Oracle *oracle);
/* Takes whatever the server tells in a reply to `open`, `submit` or `result`. */
void result_absorb(Result *result, const cJSON *reply);
/* Sets the outcome that goes with the error. */
void result_fail(Result *result, const Error *error);

/* Writes ,"name":value to six digits, or in full if it is whole, or null if it is not finite. */
void json_write_real_member(GString *json, const char *name, double value);
/* Adds a row's members, each after a comma. They are flat, and the same in every row. */
void result_write(const Result *result, const Terms *terms, const char *learner, GString *json);
