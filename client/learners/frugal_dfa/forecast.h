/*
 * The chance that a state's access word followed by a suffix has label 1. It follows the guessed transitions,
 * and at each gives the guess's doubt to the base rate of what is left of the suffix.
 *
 * A chance is exactly 0 or 1 if and only if the label is on file. The learner's proofs rest on that alone.
 */
#pragma once

#include "client/learners/frugal_dfa/evidence.h"

/* No guess may be trusted more, or a chance could round to certainty. */
constexpr float MOST_CONFIDENCE = 0.98F;

/* What is remembered of a suffix until the next forecast_refresh(). */
typedef struct SuffixMemo {
    uint32_t era, uses, filled;
    float base_rate;
    float *column; /* the chances for the first `filled` states, or NULL */
} SuffixMemo;

typedef struct Forecast {
    const Evidence *evidence;
    ARRAY(float) confidence; /* in each transition's guess */
    ARRAY(SuffixMemo) memos;
    ARRAY(float *) columns; /* each has room for `column_room` states; the first `columns_used` are taken */
    size_t columns_used, column_room, changes;
    uint32_t era;
    IndexArray stale_tails, missing_columns;
} Forecast;

void forecast_clear(Forecast *forecast);
/* Call it when the evidence has a new state. */
void forecast_add_state(Forecast *forecast);
/* Call it for each word that is filed, before the next forecast. */
void forecast_note(Forecast *forecast, Probe place);
/* Forgets all that was worked out from older guesses. */
void forecast_refresh(Forecast *forecast);
void forecast_refresh_if_stale(Forecast *forecast);

/* The chance for a state of which nothing is known. It is never 0 or 1. */
float forecast_base_rate(Forecast *forecast, Suffix suffix);
float forecast_one(Forecast *forecast, uint32_t state, Suffix suffix);
void forecast_many(Forecast *forecast, const uint32_t *states, size_t count, Suffix suffix, float *chances);
