/* A teacher that contradicts itself. */
#pragma once

#include "client/learners/learner.h"

/* Gives a random answer to one query in `rarity`, and in place of every honest "yes". */
typedef struct Liar {
    Oracle oracle;
    Oracle *honest;
    Random *random;
    uint32_t rarity;
} Liar;

/* Borrows the oracle and the stream. */
Liar liar_over(Oracle *honest, Random *random, uint32_t rarity);

/*
 * Runs a learner of formulas from MQs and perhaps EQs, or from RPs, against any teacher. Fails the test
 * unless it refuses, or its result agrees with every answer. Sets `*labels` to the number of points or sets
 * that were labelled.
 */
bool learner_refuses(const Learner *learner, const LearnerOptions *options, Oracle *teacher, size_t *labels);
