/* One attempt by a built-in learner at one target: open, learn, submit. */
#pragma once

#include "client/learners/learner.h"
#include "client/result.h"
#include "client/session.h"

typedef struct Attempt {
    Result result;
    const Learner *learner; /* NULL if none ran */
    Concept hypothesis;     /* what it submitted, if anything */
    cJSON *verdict;         /* the reply to that */
} Attempt;

/* Every way of ending is a result, and none leaves the run open. `learner` may be "auto". */
Attempt attempt_run(Session *session, const Terms *terms, const char *learner, const LearnerOptions *options);
void attempt_clear(Attempt *attempt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)
