/*
 * The three phases of a wave, in their order. Each fails with the oracle's error, or with ERROR_NOT_LEARNED.
 * Invariant: two literals of the tree meet at an AND exactly when they share a minterm of the target.
 */
#pragma once

#include "client/learners/frugal_rp/parties.h"

/* How much is asked before the answers that might have spared it are in. */
typedef struct Pace {
    double growth;   /* a wave, as a share of the variables before it */
    double crowding; /* a wave shrinks once a variable costs more queries than this */
    double boldness; /* see question_for() */
    uint32_t leads;  /* newcomers of one site that settle together */
} Pace;

typedef ARRAY(Newcomer *) Newcomers;

typedef struct Learning {
    const Pace *pace;
    Tree tree;
    uint32_t seen, inserted; /* variables */
    Parties parties;
    Newcomers pending;
    /* Pairs of newcomers, and their labels. The tree agrees with all other answers by construction. */
    LiteralSets introduced;
    ByteArray adjacent;
} Learning;

/* Gives each newcomer its sign, and leaves it ABSENT, PRESENT or PRESUMED. */
bool find_signs(Learning *learning, Newcomer *wave, size_t count, Error *error);
/* Places the whole wave in the tree as it stands, and makes those that occur pending. */
bool search_together(Learning *learning, Newcomer *wave, size_t count, Error *error);
/* Inserts all that are pending. */
bool settle(Learning *learning, Error *error);

/* Hangs the newcomer's leaf over these siblings, or the root, by a gate that `decider` decides. */
void insert_over(Learning *learning, Newcomer *newcomer, const uint32_t *covered, size_t count, bool decider);
