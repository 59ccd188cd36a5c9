/* Oracles that answer a learner's MQs or EQs with other kinds of query. Each borrows the oracle inside it. */
#pragma once

#include "client/learners/learner.h"

/* Corollary 12: an MQ is one subset query, and an EQ is a subset query and then a superset query. */
typedef struct SubsetOracle {
    Oracle oracle;
    Oracle *inner;
    QuerySet direct; /* the kinds that it passes on as they are */
} SubsetOracle;

/* What a SubsetOracle offers when it may ask these. */
QuerySet subset_oracle_queries(QuerySet direct);
SubsetOracle subset_oracle(Oracle *inner, QuerySet direct);

/*
 * Answers an EQ with the next example that the hypothesis gets wrong. After enough right ones it keeps the
 * hypothesis and stops the learner with an error: a "yes" would claim too much, and a learner may notice.
 */
typedef struct SampleOracle {
    Oracle oracle;
    Oracle *inner;
    Answer drawn; /* examples from the teacher */
    size_t used;  /* those of them that a hypothesis has met */
    double epsilon, delta;
    uint64_t hypotheses;  /* tested so far */
    uint64_t rounds_left; /* of online prediction */
    Concept kept;
} SampleOracle;

/* With probability 1 - delta, the hypothesis that it keeps has an error of at most epsilon. */
SampleOracle pac_oracle(Oracle *inner, double epsilon, double delta);
/* Each counterexample is one mistake in prediction, and it keeps the hypothesis of the last round. */
SampleOracle online_oracle(Oracle *inner, uint64_t rounds);
/* Like Learner.learn, and it uses the sampler up. Rounds that the learner leaves are predicted with its
 * result. */
bool sample_oracle_learn(SampleOracle *sampler, const Learner *learner, const LearnerOptions *options,
                         Concept *result, Error *error);
