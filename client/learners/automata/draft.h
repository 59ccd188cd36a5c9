/* A hypothesis that grows a state at a time, and what every automaton learner does with one. */
#pragma once

#include "client/learners/learner.h"
#include "common/dfa/dfa.h"

constexpr uint32_t NO_STATE = UINT32_MAX;
constexpr uint32_t NO_TRANSITION = UINT32_MAX;

/* The classes that these learners learn. */
extern const ConceptClass *const automaton_classes[];

/* `(Draft){.dfa.k = k}` has no states. The transition from `state` on `symbol` is number state * k + symbol.
 */
typedef struct Draft {
    Dfa dfa;
    uint32_t capacity;
} Draft;

/* The new state is the last, and leads to itself. Fails where the hypothesis could no longer be sent. */
bool draft_add_state(Draft *draft, uint8_t label, Error *error);
void draft_clear(Draft *draft);

/* Asks an EQ, and refuses a counterexample that the hypothesis already labels as the teacher does. */
bool draft_propose(Draft *draft, Oracle *oracle, Answer *answer, Error *error);

/* All fail with ERROR_NOT_LEARNED. */
bool teacher_contradicts_itself(const char *how, Error *error);
bool teacher_gave_both_labels(Error *error);
bool teacher_accepted_wrongly(Error *error);
