/* Sections 6 and 7: a learner for a monotone class becomes one for that class with any variables negated. */
#pragma once

#include "client/learners/learner.h"

typedef struct UnateReduction {
    /* The paper's A. It may ask MQs and EQs, and its first class must be closed under projection. */
    const Learner *monotone;
    /* A new value: the hypothesis with each variable in `negative` negated. */
    void *(*with_signs)(const void *value, const uint64_t *negative);
} UnateReduction;

/*
 * AU of Theorem 13, with the contract of Learner.learn. When k variables occur it runs A at most k + 1 times.
 * It adds one MQ to each EQ of A's, at most one EQ to each run, and fewer than n MQs for each sign.
 */
bool au_learn(const UnateReduction *reduction, Oracle *oracle, const LearnerOptions *options, Concept *result,
              Error *error);
