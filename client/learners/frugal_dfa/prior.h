/*
 * Where a transition probably leads, before any of its own observations. Real automata repeat themselves, so
 * several experts each point to states by analogy with the settled transitions, and each is weighted by how
 * well it has done on this target. The prior affects only the cost of learning.
 */
#pragma once

#include "client/learners/frugal_dfa/evidence.h"

typedef enum Expert {
    EXPERT_UNIFORM,
    EXPERT_SELF,         /* the state itself */
    EXPERT_POPULAR,      /* where this symbol often leads */
    EXPERT_ROW,          /* where the state's other symbols lead */
    EXPERT_PARENT,       /* where this symbol leads from the state's parent */
    EXPERT_SWAP,         /* where the last two symbols lead in the other order */
    EXPERT_CLOSE_ROWS,   /* where this symbol leads from states with much the same row */
    EXPERT_DISTANT_ROWS, /* the same, when the best such row has little in common */
    EXPERTS
} Expert;

/* Symbols are compared only within blocks of this many, which bounds the work on a large alphabet. */
enum { SYMBOL_BLOCK = 32 };

typedef struct Scores {
    double credit[EXPERTS], trials[EXPERTS];
} Scores;

typedef struct SymbolHabits {
    ARRAY(IndexArray) sources; /* for each state, those that are taken to reach it on this symbol */
    ARRAY(float) arrivals;     /* how many of these are neither tree edges nor loops */
    uint32_t all_arrivals;
    int32_t agreements[SYMBOL_BLOCK]; /* rows in which another symbol leads to the same state */
    Scores scores;
} SymbolHabits;

/* What one transition has added to the habits and the scores. */
typedef struct Settlement {
    uint32_t target; /* NO_STATE if nothing */
    uint32_t place;  /* in the target's sources */
    bool has_settled;
    uint32_t awake; /* a bit for each expert that had an opinion */
    float credit[EXPERTS];
} Settlement;

typedef struct Vote {
    Expert expert;
    uint32_t state;
    float share;
} Vote;

typedef struct Prior {
    const Evidence *evidence;
    SymbolHabits *habits;
    Scores scores;
    ARRAY(Settlement) settlements;
    double promotions, resolutions; /* both fade */
    size_t resolved;
    /* The experts' opinion of one transition. */
    ARRAY(Vote) votes;
    float weights[EXPERTS];
    ARRAY(float) favour; /* for each state; all 0 between calls */
} Prior;

void prior_init(Prior *prior, const Evidence *evidence);
void prior_clear(Prior *prior);
/* Call it when the evidence has a new state. */
void prior_add_state(Prior *prior);
/* Takes the hypothesis's entry for an open transition as known, in place of any earlier one. */
void prior_settle(Prior *prior, uint32_t transition);

/* The odds that a transition leads to none of the present states. */
double prior_odds_of_new(const Prior *prior);
/* Sets each weight to the state's prior times its likelihood. */
void prior_weigh(Prior *prior, uint32_t transition, const uint32_t *states, const double *likelihoods,
                 size_t count, double *weights);
