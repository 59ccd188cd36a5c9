#include "client/attempt.h"

#include "client/learners/wrappers/budgeted.h"
#include "common/sample.h"

#include <time.h>

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A correct hypothesis has the target's size, so the bounds can be had without seeing the target. */
static void measure(Attempt *attempt, const LearnerOptions *options, const Oracle *oracle) {
    Result *result = &attempt->result;
    const Concept *learned = &attempt->hypothesis;
    result->size = (double)learned->representation->size(learned->value);
    result->counting_bound =
        learned->representation->counting_bound(learned->value, &oracle->domain, oracle->class->monotone);
    learner_bound(attempt->learner, options, oracle, learned, result->counts.longest_counterexample,
                  &result->ceiling);
}

/* A contest's task that is scored by accuracy names its sample. */
static bool learn(Attempt *attempt, Session *session, const LearnerOptions *options, Error *error) {
    const cJSON *named = json_member(session->opened, "sample");
    Oracle *oracle = &session->oracle;
    Sample sample;
    if (!named)
        return learner_run(attempt->learner, options, oracle, &attempt->hypothesis, error);
    return sample_read(named, &oracle->domain, &sample, error) &&
           learn_within_budget(attempt->learner, options, oracle, &sample.distribution, &attempt->hypothesis,
                               error);
}

static void learn_and_submit(Attempt *attempt, Session *session, const LearnerOptions *options) {
    Result *result = &attempt->result;
    Error error;
    double start = read_clock(CLOCK_MONOTONIC), cpu_start = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    bool learned = learn(attempt, session, options, &error);
    result->learner_seconds = read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_start;
    result->seconds = read_clock(CLOCK_MONOTONIC) - start;
    attempt->verdict = learned ? session_submit(session, attempt->hypothesis, &error) : nullptr;
    if (!attempt->verdict) {
        concept_clear(&attempt->hypothesis);
        result_fail(result, &error);
        return;
    }
    result_absorb(result, attempt->verdict);
    result->outcome =
        cJSON_IsTrue(json_member(attempt->verdict, "correct")) ? OUTCOME_CORRECT : OUTCOME_WRONG;
    if (json_member(attempt->verdict, "accuracy")) /* and the learner's bounds do not hold */
        result->outcome = result->outcome == OUTCOME_CORRECT ? OUTCOME_CORRECT : OUTCOME_APPROXIMATE;
    else if (result->outcome == OUTCOME_CORRECT)
        measure(attempt, options, &session->oracle);
    else if (learner_settles_for(options, &result->measured))
        result->outcome = OUTCOME_APPROXIMATE;
    else
        error_set(&result->error, ERROR_NOT_LEARNED, "the hypothesis is not the target");
}

Attempt attempt_run(Session *session, const Terms *terms, const char *learner,
                    const LearnerOptions *options) {
    Attempt attempt = {.result = result_new(terms)};
    Result *result = &attempt.result;
    if (!session_open(session, terms, nullptr, &result->error))
        return attempt;
    const Oracle *oracle = &session->oracle;
    result_describe(result, oracle);
    result_absorb(result, session->opened);
    QuerySet queries = json_member(session->opened, "sample") ? BUDGETED_QUERIES : oracle->queries;
    attempt.learner = learner_choose(learner, options, oracle->class, queries, &result->error);
    if (attempt.learner) {
        g_strlcpy(result->algorithm, attempt.learner->name, sizeof result->algorithm);
        learn_and_submit(&attempt, session, options);
    } else {
        result->outcome = OUTCOME_SKIPPED;
    }
    Error lost;
    if (session->running)
        result->counted = session_close(session, &result->counts, &lost);
    return attempt;
}

void attempt_clear(Attempt *attempt) {
    concept_clear(&attempt->hypothesis);
    g_clear_pointer(&attempt->verdict, cJSON_Delete);
}
