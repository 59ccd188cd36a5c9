/* The state of one run of `frugal-dfa`, and the phases that share it. docs/learners/frugal-dfa.md explains
 * them. */
#pragma once

#include "client/learners/frugal_dfa/asker.h"
#include "client/learners/frugal_dfa/forecast.h"
#include "client/learners/frugal_dfa/prior.h"
#include "client/learners/frugal_dfa/tracks.h"

constexpr double PROBABLY = 0.5;

constexpr int ENTROPY_STEPS = 1024;

typedef ARRAY(double) Weights;

/* What is believed of an open transition. */
typedef struct Belief {
    /* States that no stored label has been seen to refute, among the first `considered`. */
    IndexArray candidates;
    uint32_t considered;
    bool pruned; /* unlikely ones were dropped too, so an empty list proves nothing */
    /* Of the first `weighed` observations, or empty. They were last worked out anew at `weighed_afresh`. */
    Weights likelihoods;
    uint32_t weighed, weighed_afresh;
    bool rested; /* it has settled since they were last used */
    uint32_t asking_steps, doublings;
    uint32_t vain_steps; /* since a search for an informative suffix last found one */
    float vain_need;     /* how badly the last such search needed one */
    uint32_t seen;       /* observations when it last settled, or UINT32_MAX during a sweep */
    uint8_t queues;      /* a bit for each queue that it waits in */
    uint64_t repair_round;
} Belief;

/* Of the transition that is being stepped. */
typedef struct Posterior {
    Weights chances; /* for each candidate */
    double new_state;
    size_t best;
} Posterior;

typedef enum Queue {
    QUEUE_ACTIVE,    /* it has not settled */
    QUEUE_FLAGGED,   /* it has settled, but there is reason to look again */
    QUEUE_UNCHECKED, /* the hypothesis may mislabel one of its observations */
    QUEUES
} Queue;

/* The working memory of the choice of suffixes. */
typedef struct Chooser {
    Random random;
    IndexArray short_suffixes;
    ARRAY(uint64_t) tried_in; /* for each suffix, the last round that scored it */
    uint64_t round;
    float entropies[ENTROPY_STEPS + 1];
} Chooser;

typedef struct Learning {
    Evidence evidence;
    Forecast forecast;
    Prior prior;
    Asker asker;
    Chooser chooser;
    Tracks tracks;
    ARRAY(Belief) beliefs;
    IndexArray queues[QUEUES];
    Posterior posterior;
    ARRAY(float) chances;
    size_t weighings; /* of one candidate by one observation, so far */
    size_t shelved;   /* candidates in the lists that wait for the next batch */

    double eq_cost;
    bool hasty;      /* round trips matter more than queries */
    float threshold; /* the bits that an MQ must be expected to tell */
    bool strict;     /* too many EQs have been spent, so no guess is left to chance */
    uint64_t repair_round;
} Learning;

static inline void enqueue(Learning *learning, Queue queue, uint32_t transition) {
    Belief *belief = &learning->beliefs.items[transition];
    if (!(belief->queues >> queue & 1))
        array_push(&learning->queues[queue], transition);
    belief->queues |= (uint8_t)(1 << queue);
}

/* Empties a queue, and returns the open transitions that it held. */
IndexArray dequeue(Learning *learning, Queue queue);
/* Passes the evidence's news on to the forecast and the queues. */
void spread_news(Learning *learning);
/* Makes a new state at the end of `edge`, or the start for NO_TRANSITION. */
bool promote(Learning *learning, uint32_t edge, uint8_t label, Error *error);
/* Steps an open transition until it settles, is promoted, or waits for the teacher. */
bool identify(Learning *learning, uint32_t transition, Error *error);

/* Drops refuted candidates and sets `learning->posterior`. False if none is left: then every state is
 * refuted. */
bool posterior_update(Learning *learning, uint32_t transition);
/* Frees the list, so that the next update considers every state. */
void posterior_forget(Belief *belief);
/* Call it when the transition has to wait for the teacher. */
void posterior_shelve(Learning *learning, uint32_t transition);
/* Keeps only the candidates that are worth watching. */
void posterior_prune(Learning *learning, uint32_t transition);

void chooser_init(Chooser *chooser, Evidence *evidence);
void chooser_clear(Chooser *chooser);
/* Each asks about the transition whose posterior is current, or returns false if nothing is worth asking. */
bool ask_to_prove_new(Learning *learning, uint32_t transition);
bool ask_to_inform(Learning *learning, uint32_t transition);
/* For two candidates or more. Whatever the answer, it refutes one. */
void ask_to_separate(Learning *learning, uint32_t transition);

/* Works towards the wrong guess behind each stored word that the hypothesis mislabels. False if it saw none.
 */
bool repair(Learning *learning);
/* Does the hypothesis give every stored word its label? */
bool fits_evidence(Learning *learning);
