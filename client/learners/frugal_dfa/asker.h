/*
 * Gets labels into the evidence: from the teacher, in batches, or for free.
 *
 * A teacher that gives the least counterexample has vouched for the hypothesis on every smaller word. So the
 * last such counterexample is a horizon, and the hypothesis that drew it labels all that lies below.
 */
#pragma once

#include "client/learners/frugal_dfa/evidence.h"

typedef struct Asker {
    Oracle *oracle;
    Evidence *evidence;
    ARRAY(Probe) wanted;
    size_t mqs, eqs;
    size_t suspect_labels, next_audit;
    bool least_counterexamples;
    Dfa *vouched; /* NULL until there is a horizon */
    Words horizon, spelling;
    Answer answer;
} Asker;

/* Which suffixes are free after one transition. */
typedef struct FreeRange {
    int64_t room; /* shorter ones are; negative if none is */
    int order;    /* of the transition's word against the start of the horizon */
} FreeRange;

void asker_init(Asker *asker, Oracle *oracle, Evidence *evidence);
void asker_clear(Asker *asker);

FreeRange asker_free_range(Asker *asker, uint32_t transition);
bool asker_is_free(const Asker *asker, FreeRange range, Suffix suffix);

/* For an open transition. A free label is filed at once, and any other at the next flush. */
void asker_want(Asker *asker, Probe probe);
/* Asks what is wanted, in one batch. Fails if the evidence has been contradicted. */
bool asker_flush(Asker *asker, Error *error);
/* Files a counterexample to the hypothesis, free if there is one, or sets `*equal`. */
bool asker_challenge(Asker *asker, bool *equal, Error *error);
