/*
 * Finds the places of many literals at once. Those that have had the same answers so far form a party, which
 * works out its next question once for all of them; and all parties ask in one batch.
 */
#pragma once

#include "client/learners/frugal_rp/question.h"
#include "client/oracle.h"

typedef struct Newcomer {
    Literal literal;
    enum { PRESUMED, PRESENT, ABSENT, INSERTED } state;
    Place place;
} Newcomer;

typedef struct Parties {
    Oracle *oracle;
    const Tree *tree;
    double boldness;   /* see question_for() */
    uint64_t queries;  /* asked so far */
    uint64_t viewed;   /* nodes in all the views so far */
    bool contradicted; /* some newcomer has no possible host */
    ARRAY(struct Party) waiting;
    LiteralSets batch;
    Answer answer;
} Parties;

void parties_clear(Parties *parties);

/*
 * Starts on some newcomers that have the same state and place. If that place still needs no question, it is
 * brought up to date at once and the result is false.
 */
bool parties_start(Parties *parties, Newcomer *const *members, size_t count);

/* Leaves each newcomer ABSENT, or PRESENT with its place in the tree as it was at the start. */
bool parties_run(Parties *parties, Error *error);
