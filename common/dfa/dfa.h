/* Complete deterministic finite automata over the symbols 0 to k - 1. */
#pragma once

#include "common/target.h"

typedef struct Dfa {
    uint32_t states, k, start;
    uint8_t *accepts; /* 0 or 1 for each state */
    uint32_t *delta;  /* delta[state * k + symbol] */
} Dfa;

extern const Representation dfa_representation;
extern const ConceptClass class_dfa;

static inline Concept dfa_concept(Dfa *dfa) {
    return (Concept){&dfa_representation, dfa};
}

/* Fails with ERROR_TOO_LARGE past LIMIT_STATES or LIMIT_TRANSITIONS. */
bool dfa_check_size(size_t states, uint32_t k, Error *error);

/* Every state rejects and leads to state 0. */
Dfa *dfa_new(uint32_t states, uint32_t k);
Dfa *dfa_copy(const Dfa *dfa);
void dfa_free(Dfa *dfa);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dfa, dfa_free)

static inline uint32_t dfa_next(const Dfa *dfa, uint32_t state, Symbol symbol) {
    return dfa->delta[(size_t)state * dfa->k + symbol];
}

static inline uint32_t dfa_run(const Dfa *dfa, uint32_t state, Word word) {
    for (size_t i = 0; i < word.length; i++)
        state = dfa_next(dfa, state, word.symbols[i]);
    return state;
}

static inline bool dfa_accepts(const Dfa *dfa, Word word) {
    return dfa->accepts[dfa_run(dfa, dfa->start, word)];
}

/* The minimal automaton, numbered breadth-first from the start, so that equal languages give equal tables. */
Dfa *dfa_minimise(const Dfa *dfa);

/* False if the two are equivalent; otherwise it appends the least word on which they differ. */
bool dfa_least_difference(const Dfa *left, const Dfa *right, Words *found);
