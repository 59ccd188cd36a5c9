/* The table of learners. Defining `const Learner learner_NAME` in this folder adds a row. */
#pragma once

#include "client/oracle.h"
#include "common/distribution.h"

/* A zeroed one holds the defaults. A learner ignores what does not apply to it. */
typedef struct LearnerOptions {
    double eq_cost;          /* the price of an EQ in MQs; 0 stands for 1 */
    bool favour_round_trips; /* ask a few more queries, in far fewer requests */
    /* These are for learner_run(), which wraps the oracle. */
    bool via_subsets;       /* Corollary 12, even where the run allows MQs and EQs */
    double epsilon, delta;  /* above 0, random examples stand in for EQs */
    uint64_t online_rounds; /* above 0, so many predictions do */
} LearnerOptions;

/* One row serves as the flag `--NAME VALUE` of `querent learn` and as a key of a learner in an arena plan. */
typedef struct LearnerOption {
    const char *name, *value, *summary;
    bool (*parse)(const char *text, LearnerOptions *options, Error *error); /* ERROR_BAD_INPUT */
} LearnerOption;

/* Ends with a row whose name is NULL. */
extern const LearnerOption learner_options[];

typedef struct Learner {
    const char *name;
    const char *summary;
    /* The classes that it learns exactly, ending with NULL. */
    const ConceptClass *const *classes;
    QuerySet queries;
    /* Of the learners that fit, `auto` takes the one with the highest merit. It never takes one with 0. */
    int merit;
    /*
     * Sets `*result` to a new concept. Fails with the oracle's error, or with ERROR_NOT_LEARNED when the
     * answers fit no target of its classes. Its own random choices are the same in every run.
     */
    bool (*learn)(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error);
    /*
     * Sets the proved ceiling on each kind of query that has one, given what was learned and the longest
     * counterexample. NULL if there is none.
     */
    void (*bound)(const Domain *domain, const Concept *learned, uint64_t longest_counterexample,
                  Budget *ceiling);
    const char *bound_source; /* such as "Theorem 5" */
} Learner;

/* Ends with NULL. */
extern const Learner *const learner_table[];

/* Fails with ERROR_BAD_INPUT and the valid names. "auto" is no row: see learner_choose(). */
const Learner *learner_named(const char *name, Error *error);
/* Fails with ERROR_NOT_LEARNED and the reason, where the class or the allowed queries do not suit it. */
bool learner_fits(const Learner *learner, const LearnerOptions *options, const ConceptClass *class,
                  QuerySet allowed, Error *error);
/* The learner of that name if it fits or, for "auto", the best that does. */
const Learner *learner_choose(const char *name, const LearnerOptions *options, const ConceptClass *class,
                              QuerySet allowed, Error *error);
/* Runs a learner that fits, inside whatever oracle wrappers the options ask for. */
bool learner_run(const Learner *learner, const LearnerOptions *options, Oracle *oracle, Concept *result,
                 Error *error);
/* Like Learner.bound, for what learner_run() asks. In online prediction the EQ ceiling is one on mistakes. */
void learner_bound(const Learner *learner, const LearnerOptions *options, const Oracle *oracle,
                   const Concept *learned, uint64_t longest_counterexample, Budget *ceiling);
/* Whether a hypothesis that is not the target still does what the options asked for. */
bool learner_settles_for(const LearnerOptions *options, const Measurement *measured);
