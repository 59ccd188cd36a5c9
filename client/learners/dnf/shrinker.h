/* Makes as many literals of a positive vector false as the target allows, a block at a time. */
#pragma once

#include "client/oracle.h"

/* Zeroed but for its oracle, it is ready. */
typedef struct Shrinker {
    Oracle *oracle;
    uint64_t credit; /* MQs saved against the allowances; only these are staked on a block */
    size_t kept;     /* literals that the last call left true */
    Points point;
    IndexArray variables;
    Answer answer;
} Shrinker;

/*
 * Flips each variable of `candidates` in `vector` that can be, guessing that about `expected` cannot. All the
 * calls together ask at most the sum of their allowances, of which each is at least its count of candidates.
 */
bool shrink(Shrinker *shrinker, uint64_t *vector, const uint64_t *candidates, size_t expected,
            size_t allowance, Error *error);
void shrinker_clear(Shrinker *shrinker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shrinker, shrinker_clear)
