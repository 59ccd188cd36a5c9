/* What the files of this folder share. */
#pragma once

#include "common/dfa/dfa.h"

typedef ARRAY(Symbol) SymbolArray;

/* A state of each of two automata. */
typedef struct StatePair {
    uint32_t left, right;
} StatePair;

static inline StatePair pair_next(const Dfa *left, const Dfa *right, StatePair pair, Symbol symbol) {
    return (StatePair){dfa_next(left, pair.left, symbol), dfa_next(right, pair.right, symbol)};
}

/* The part that the start reaches, numbered breadth-first. With `classes`, each class becomes one state. */
Dfa *dfa_reachable(const Dfa *dfa, const uint32_t *classes);
/* For each state, a number below `dfa->states` that just its equivalents share. The caller frees it. */
uint32_t *dfa_classes(const Dfa *dfa);

/*
 * Sets `word` to a random prefix of a counterexample: of `length` symbols or more if bounded work finds one,
 * and otherwise the longest found. The automata must differ.
 */
void dfa_long_prefix(const Dfa *left, const Dfa *right, size_t length, Random *random, SymbolArray *word);

/* Methods of dfa_representation. */
extern const char *const dfa_members[];
void *dfa_read(const cJSON *hypothesis, const Domain *domain, Error *error);
void *dfa_read_members(const cJSON *file, const Domain *domain, Error *error);
void dfa_write(const void *value, bool packed, GString *json);
void dfa_write_members(const void *value, GString *json);
void dfa_describe(const void *value, const Domain *domain, GString *text);
bool dfa_differ(const void *target, const void *hypothesis, const Preference *preference, Points *found);
