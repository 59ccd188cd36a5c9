/* Oracles that answer a learner's MQs or EQs with other kinds of query. Each borrows the oracle inside it. */
#pragma once

#include "client/oracle.h"

/* Corollary 12: an MQ is one subset query, and an EQ is a subset query and then a superset query. */
typedef struct SubsetOracle {
    Oracle oracle;
    Oracle *inner;
    QuerySet direct; /* the kinds that it passes on as they are */
} SubsetOracle;

/* What a SubsetOracle offers when it may ask these. */
QuerySet subset_oracle_queries(QuerySet direct);
SubsetOracle subset_oracle(Oracle *inner, QuerySet direct);

/* Answers an EQ with the next example that the hypothesis gets wrong, or with "yes" after enough right ones.
 */
typedef struct SampleOracle {
    Oracle oracle;
    Oracle *inner;
    Answer drawn; /* examples from the teacher */
    size_t used;  /* those of them that a hypothesis has met */
    double epsilon, delta;
    uint64_t hypotheses;  /* tested so far */
    uint64_t rounds_left; /* of online prediction */
} SampleOracle;

/* With probability 1 - delta, every hypothesis that gets "yes" has an error of at most epsilon. */
SampleOracle pac_oracle(Oracle *inner, double epsilon, double delta);
/* Each counterexample is one mistake in prediction, and "yes" comes when the rounds are over. */
SampleOracle online_oracle(Oracle *inner, uint64_t rounds);
/* Predicts the rounds that are left with the learner's last word. */
bool online_finish(SampleOracle *online, Concept hypothesis, Error *error);

static inline void sample_oracle_clear(SampleOracle *sampler) {
    answer_free(&sampler->drawn);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SampleOracle, sample_oracle_clear)
