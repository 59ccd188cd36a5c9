/* All that a learner sees of a teacher. Batches are the primitive: each call may cost a round trip. */
#pragma once

#include "common/target.h"

typedef struct Oracle Oracle;

/* The first member of each implementation: the wire, a wrapper round another oracle, a test's teacher. */
struct Oracle {
    /* Takes a batch of any size above 0, and an answer that has been reset. */
    bool (*ask)(Oracle *oracle, const Query *query, Answer *answer, Error *error);
    const ConceptClass *class;
    Domain domain; /* borrowed from the implementation */
    QuerySet queries;
    const char *strategy; /* how counterexamples are picked: "first" promises the smallest */
};

/* Once any of these fails, the learner must stop and pass the error on. An empty batch costs nothing. */
bool oracle_ask(Oracle *oracle, const Query *query, Answer *answer, Error *error);

/* Each leaves one label a query in `answer->labels`. */
bool oracle_mq_vectors(Oracle *oracle, const Vectors *vectors, Answer *answer, Error *error);
bool oracle_mq_words(Oracle *oracle, const Words *words, Answer *answer, Error *error);
bool oracle_rp(Oracle *oracle, const LiteralSets *sets, Answer *answer, Error *error);
/* Sets `answer->holds`, or leaves the counterexample in `answer->points` and its label in `answer->labels`.
 */
bool oracle_eq(Oracle *oracle, Concept hypothesis, Answer *answer, Error *error);
