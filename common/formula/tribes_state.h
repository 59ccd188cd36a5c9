/* Private to the search for a member of H_n: a partition, and how far it is from each constraint. */
#pragma once

#include "common/formula/tribes_search.h"

/* A block fits a vector if it lies within the ones, and an RP set if it holds the set. */
typedef struct TribesRule {
    uint16_t label;        /* 1 if some block must fit, 0 if none may */
    uint16_t lists_zeroes; /* the variables are a vector's zeroes, and not its ones or a set */
    uint16_t needed;       /* wanted variables in a block that fits */
    uint16_t variables[];  /* in increasing order */
} TribesRule;

typedef struct TribesConstraint {
    GBytes *bytes; /* holds the rule, and belongs to `known` */
    const TribesRule *rule;
    uint32_t size;    /* of the rule's list */
    uint32_t penalty; /* 0 if it is met */
    uint32_t place;   /* in `violated` */
} TribesConstraint;

struct TribesSearch {
    uint32_t m, n;
    uint32_t *members; /* block b is members[b * m] to members[b * m + m - 1] */
    uint32_t *places;  /* each variable's index in `members` */

    /*
     * The commonest constraint rules out one block, and is kept as a fingerprint, so that it costs a swap
     * nothing. A collision can hide a member from the search, but cannot let a wrong one pass.
     */
    uint64_t *keys, *fingerprints; /* for each variable; their sum for each block */
    GHashTable *banned;
    bool *block_banned;

    ARRAY(TribesConstraint) constraints;
    GHashTable *known;
    ARRAY(uint16_t) distances; /* [constraint * m + block]: the swaps that would make the block fit */
    IndexArray *uses;          /* for each variable, the constraints that list it; NULL before the first */
    IndexArray violated;
    size_t listed; /* variables in all the rules */

    uint32_t banned_blocks;
    uint64_t penalty; /* of the banned blocks and the violated constraints */
    uint64_t steps, kicks;
};

static inline uint32_t tribes_block_of(const TribesSearch *search, uint32_t variable) {
    return search->places[variable] / search->m;
}

/* Exchanges the places of two variables. */
void tribes_swap(TribesSearch *search, uint32_t one, uint32_t other);
/* Bans the block with this fingerprint, or lifts the ban. */
void tribes_set_banned(TribesSearch *search, uint64_t fingerprint, bool banned);
uint64_t tribes_fingerprint(const TribesSearch *search, const uint64_t *vector);
void tribes_drop_last_constraint(TribesSearch *search);
