/* Holds one answer against the target. Failures are ERROR_NOT_LEARNED. */
#pragma once

#include "common/distribution.h"
#include "common/target.h"

/* Zeroed but for its target and strategy, it is ready. */
typedef struct Referee {
    const Target *target; /* borrowed, like the strategy */
    const char *strategy;
    uint64_t unchecked;
    void *evaluator;
    ByteArray truth;
    Points shown;     /* the examples of the online sequence that have been seen */
    size_t predicted; /* those of them that have been taken */
} Referee;

void referee_clear(Referee *referee);
/* Forgets the examples that were shown, for when predictions may have been missed. */
void referee_forget_shown(Referee *referee);

/* The answer has the form that the query's shape asks for. */
bool referee_check(Referee *referee, const Query *query, const Answer *answer, Error *error);
bool referee_equals(const Referee *referee, const Concept *other);
/* Measures afresh. It rejects a true measurement with a chance below 10^-10. */
bool referee_check_measurement(Referee *referee, const Concept *hypothesis, const Distribution *distribution,
                               const Measurement *claimed, Error *error);

#define WRONG(error, ...) error_set(error, ERROR_NOT_LEARNED, __VA_ARGS__)
