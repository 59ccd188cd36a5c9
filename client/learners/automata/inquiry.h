/* What `lstar` and `kv` share: states with access words, EQs, and the search of a counterexample. */
#pragma once

#include "client/learners/automata/word_cache.h"

typedef struct Inquiry {
    WordCache cache;
    Draft draft;
    ARRAY(Piece) access;  /* for each state, a word that leads to it */
    ARRAY(Piece) through; /* for each transition, its state's access word and then its symbol */
    Answer verdict;
} Inquiry;

typedef struct Counterexample {
    Piece word;
    uint8_t label;
} Counterexample;

/* A transition whose word has one label before `test`, while the state it leads to has the other. */
typedef struct Breakpoint {
    uint32_t transition;
    Piece test;
    uint8_t label; /* of the transition's word followed by the test */
} Breakpoint;

void inquiry_init(Inquiry *inquiry, Oracle *oracle);
void inquiry_clear(Inquiry *inquiry);

bool inquiry_add_state(Inquiry *inquiry, Piece access, uint8_t label, Error *error);
/* Asks an EQ. It sets `*result` on "yes", and otherwise the counterexample. */
bool inquiry_propose(Inquiry *inquiry, Concept *result, Counterexample *counterexample, Error *error);
/* For a word that the hypothesis mislabels. It asks at most ceil(log2 length) MQs. */
bool inquiry_find_breakpoint(Inquiry *inquiry, Counterexample counterexample, Breakpoint *found,
                             Error *error);

/* Both learners add a state for each search, and put each word to at most one test for each state. */
void inquiry_bound(const Domain *domain, const Concept *learned, uint64_t longest_counterexample,
                   Budget *ceiling);
