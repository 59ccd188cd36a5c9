#include "client/learners/frugal_dfa/forecast.h"

constexpr float TAIL_WEIGHT = 16.0F; /* the tail's base rate counts as this many sightings */
constexpr float LEAST_RATE = 0.002F;
constexpr float NEGLIGIBLE = 0.02F;

enum {
    COLUMN_ENTRIES_PER_WALK = 8, /* in time */
    STATES_PER_CHANGE = 10,      /* so many new labels make the columns stale */
    ENTRIES_PER_CHANGE = 1500,   /* but no more than this many are worked out again for each */
};

static void free_columns(Forecast *forecast) {
    while (forecast->columns.count > 0)
        g_free(array_pop(&forecast->columns));
}

void forecast_clear(Forecast *forecast) {
    free_columns(forecast);
    array_free(&forecast->columns);
    array_free(&forecast->confidence);
    array_free(&forecast->memos);
    array_free(&forecast->stale_tails);
    array_free(&forecast->missing_columns);
}

void forecast_refresh(Forecast *forecast) {
    forecast->era++;
    forecast->columns_used = forecast->changes = 0;
}

void forecast_refresh_if_stale(Forecast *forecast) {
    size_t states = forecast->evidence->states.count;
    if (forecast->changes * STATES_PER_CHANGE >= states &&
        forecast->changes * ENTRIES_PER_CHANGE >= forecast->columns_used * states)
        forecast_refresh(forecast);
}

void forecast_add_state(Forecast *forecast) {
    const Dfa *dfa = &forecast->evidence->draft.dfa;
    for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
        array_push(&forecast->confidence, 0);
    uint32_t edge = array_last(&forecast->evidence->states).edge;
    if (edge != NO_TRANSITION)
        forecast->confidence.items[edge] = 1;
    if (dfa->states > forecast->column_room) {
        forecast->column_room = dfa->states + dfa->states / 4 + 16;
        free_columns(forecast);
        forecast_refresh(forecast);
    }
}

static bool is_current(const Forecast *forecast, Suffix suffix) {
    return suffix < forecast->memos.count && forecast->memos.items[suffix].era == forecast->era;
}

void forecast_note(Forecast *forecast, Probe place) {
    const Evidence *evidence = forecast->evidence;
    uint32_t k = evidence->draft.dfa.k;
    uint8_t label = evidence_label(evidence, place);
    Suffix suffix = place.suffix;
    for (uint32_t edge = place.transition; edge != NO_TRANSITION;
         edge = evidence->states.items[edge / k].edge) {
        suffix = pair_map_get(&evidence->suffix_numbers, suffix, edge % k);
        if (!is_current(forecast, suffix))
            break;
        if (edge / k < forecast->memos.items[suffix].filled)
            forecast->memos.items[suffix].column[edge / k] = label;
    }
    forecast->changes++;
}

/* The tail of a current suffix is always current. */
static void renew_memo(Forecast *forecast, Suffix suffix) {
    const Evidence *evidence = forecast->evidence;
    while (forecast->memos.count < evidence->suffixes.count)
        array_push(&forecast->memos, (SuffixMemo){});
    SuffixMemo *memos = forecast->memos.items;
    if (!is_current(forecast, EMPTY_SUFFIX)) {
        float rate = ((float)evidence->accepting + 0.5F) / (float)(evidence->states.count + 1);
        memos[EMPTY_SUFFIX] =
            (SuffixMemo){forecast->era, .base_rate = CLAMP(rate, LEAST_RATE, 1 - LEAST_RATE)};
    }
    for (; !is_current(forecast, suffix); suffix = suffix_facts(evidence, suffix)->tail)
        array_push(&forecast->stale_tails, suffix);
    while (forecast->stale_tails.count > 0) {
        suffix = array_pop(&forecast->stale_tails);
        const SuffixFacts *facts = suffix_facts(evidence, suffix);
        float rate = ((float)facts->ones + TAIL_WEIGHT * memos[facts->tail].base_rate) /
                     ((float)facts->sightings.count + TAIL_WEIGHT);
        memos[suffix] = (SuffixMemo){forecast->era, .base_rate = CLAMP(rate, LEAST_RATE, 1 - LEAST_RATE)};
    }
}

static SuffixMemo *memo_of(Forecast *forecast, Suffix suffix) {
    if (!is_current(forecast, suffix))
        renew_memo(forecast, suffix);
    return &forecast->memos.items[suffix];
}

float forecast_base_rate(Forecast *forecast, Suffix suffix) {
    return memo_of(forecast, suffix)->base_rate;
}

/* For a current suffix. */
static float walk(const Forecast *forecast, uint32_t state, Suffix suffix) {
    const Evidence *evidence = forecast->evidence;
    const Dfa *dfa = &evidence->draft.dfa;
    const SuffixMemo *memos = forecast->memos.items;
    float chance = 0, trust = 1;
    while (suffix != EMPTY_SUFFIX) {
        if (state < memos[suffix].filled)
            return chance + trust * memos[suffix].column[state];
        uint32_t transition = state * dfa->k + suffix_facts(evidence, suffix)->first;
        suffix = suffix_facts(evidence, suffix)->tail;
        if (!evidence->in_tree.items[transition]) {
            uint8_t label = evidence_label(evidence, (Probe){transition, suffix});
            if (label != UNKNOWN)
                return chance + trust * (float)label;
            float confidence = forecast->confidence.items[transition];
            chance += trust * (1 - confidence) * memos[suffix].base_rate;
            trust *= confidence;
            if (trust < NEGLIGIBLE)
                return chance + trust * memos[suffix].base_rate;
        }
        state = dfa->delta[transition];
    }
    return chance + trust * (float)dfa->accepts[state];
}

float forecast_one(Forecast *forecast, uint32_t state, Suffix suffix) {
    memo_of(forecast, suffix);
    return walk(forecast, state, suffix);
}

/* Adds the states that are younger than the column. */
static const float *complete_column(Forecast *forecast, Suffix suffix) {
    SuffixMemo *memo = &forecast->memos.items[suffix];
    for (; memo->filled < forecast->evidence->states.count; memo->filled++)
        memo->column[memo->filled] = walk(forecast, memo->filled, suffix);
    return memo->column;
}

static void derive_column(Forecast *forecast, const SuffixFacts *facts, float *restrict column) {
    const Dfa dfa = forecast->evidence->draft.dfa;
    const float *after = complete_column(forecast, facts->tail);
    const float *confidence = forecast->confidence.items + facts->first;
    const uint32_t *next = dfa.delta + facts->first;
    float rate = forecast->memos.items[facts->tail].base_rate;
    /* In this form a tree edge, whose confidence is 1, passes a certainty on without rounding. */
    for (size_t state = 0, at = 0; state < dfa.states; state++, at += dfa.k)
        column[state] = confidence[at] * after[next[at]] + (1 - confidence[at]) * rate;
    const SuffixFacts *tail = suffix_facts(forecast->evidence, facts->tail);
    for (size_t i = 0; i < tail->sightings.count; i++)
        if (tail->sightings.items[i].symbol == facts->first)
            column[tail->sightings.items[i].state] = tail->sightings.items[i].label;
}

static void make_column(Forecast *forecast, Suffix suffix) {
    const Dfa *dfa = &forecast->evidence->draft.dfa;
    if (forecast->columns_used == forecast->columns.count)
        array_push(&forecast->columns, g_new(float, forecast->column_room));
    float *column = forecast->columns.items[forecast->columns_used++];
    if (suffix == EMPTY_SUFFIX)
        for (uint32_t state = 0; state < dfa->states; state++)
            column[state] = dfa->accepts[state];
    else
        derive_column(forecast, suffix_facts(forecast->evidence, suffix), column);
    forecast->memos.items[suffix].column = column;
    forecast->memos.items[suffix].filled = dfa->states;
}

static const float *column_of(Forecast *forecast, Suffix suffix) {
    for (Suffix rest = suffix; !forecast->memos.items[rest].column;
         rest = suffix_facts(forecast->evidence, rest)->tail) {
        array_push(&forecast->missing_columns, rest);
        if (rest == EMPTY_SUFFIX)
            break;
    }
    while (forecast->missing_columns.count > 0)
        make_column(forecast, array_pop(&forecast->missing_columns));
    return complete_column(forecast, suffix);
}

/* A suffix gets a column once walks along it have cost about as much as one. Each of its tails needs one too.
 */
static bool column_pays(const Forecast *forecast, Suffix suffix) {
    const Evidence *evidence = forecast->evidence;
    size_t columns = forecast->columns_used + suffix_facts(evidence, suffix)->length + 1;
    return (size_t)forecast->memos.items[suffix].uses * COLUMN_ENTRIES_PER_WALK > evidence->states.count &&
           columns * forecast->column_room <= evidence_cache_room(evidence);
}

void forecast_many(Forecast *forecast, const uint32_t *states, size_t count, Suffix suffix, float *chances) {
    SuffixMemo *memo = memo_of(forecast, suffix);
    memo->uses += (uint32_t)count;
    if (memo->column || column_pays(forecast, suffix)) {
        bool complete = memo->filled == forecast->evidence->states.count;
        const float *column = complete ? memo->column : column_of(forecast, suffix);
        for (size_t i = 0; i < count; i++)
            chances[i] = column[states[i]];
        return;
    }
    for (size_t i = 0; i < count; i++)
        chances[i] = walk(forecast, states[i], suffix);
}
