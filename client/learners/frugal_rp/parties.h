/*
 * Finds the places of many literals at once. Those that have had the same answers so far form a party, which
 * works out its next question once for all of them; and all parties ask in one batch.
 */
#pragma once

#include "client/learners/frugal_rp/question.h"
#include "client/oracle.h"

typedef struct Newcomer {
    Literal literal;
    /* A presumed literal has not been asked alone. Any yes shows that it is present. */
    enum { PRESUMED, PRESENT, ABSENT, INSERTED } state;
    Place place;
    ARRAY(struct Acquaintance) acquaintances; /* other newcomers that it has been asked with */
} Newcomer;

typedef struct Parties {
    Oracle *oracle;
    const Tree *tree;
    Prior prior;
    double boldness;   /* see question_for() */
    uint32_t patience; /* the noes that a presumed literal may get before it is asked alone */
    uint64_t queries;  /* asked in this wave */
    uint64_t viewed;   /* nodes in all this wave's views */
    bool contradicted; /* some newcomer has no possible host */
    ARRAY(struct Party) waiting;
    LiteralSets batch;
    Answer answer;
} Parties;

void parties_clear(Parties *parties);

/* Asks `batch`, empties it, and leaves the labels in `answer`. */
bool parties_ask(Parties *parties, Error *error);

/* Starts on some newcomers that have the same state and place. The tree must not change until they are done.
 */
void parties_start(Parties *parties, Newcomer *const *members, size_t count);
/* Leaves each newcomer ABSENT, or PRESENT with its place up to date. */
bool parties_run(Parties *parties, Error *error);

/* Brings a present newcomer's place up to date if that takes no query, and tells whether it did. */
bool parties_place_unasked(Parties *parties, Newcomer *newcomer);

/* Sets ERROR_NOT_LEARNED, and returns false. */
bool no_formula_fits(Error *error);
