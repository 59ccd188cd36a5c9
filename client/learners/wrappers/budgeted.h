/* Learning in the manner of the Zulu competition: a budget of MQs, and no EQs. */
#pragma once

#include "client/learners/learner.h"

/* What a learner may ask of learn_within_budget(). */
constexpr QuerySet BUDGETED_QUERIES = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ);

/*
 * Like learner_run(), but answers each EQ by MQs on points from the distribution, until the hypothesis gets
 * one wrong. When the oracle refuses for its budget, the result is the last hypothesis, or the constant 0.
 */
bool learn_within_budget(const Learner *learner, const LearnerOptions *options, Oracle *oracle,
                         const Distribution *distribution, Concept *result, Error *error);
