#include "common/dfa/inclusion.h"
#include "common/dfa/internal.h"

#include <math.h>

Dfa *dfa_new(uint32_t states, uint32_t k) {
    Dfa *dfa = g_new(Dfa, 1);
    size_t transitions = (size_t)states * k;
    *dfa = (Dfa){states, k, 0, g_new0(uint8_t, states), g_new0(uint32_t, transitions)};
    return dfa;
}

Dfa *dfa_copy(const Dfa *dfa) {
    Dfa *copy = g_memdup2(dfa, sizeof *dfa);
    copy->accepts = g_memdup2(dfa->accepts, dfa->states);
    copy->delta = g_memdup2(dfa->delta, (size_t)dfa->states * dfa->k * sizeof *dfa->delta);
    return copy;
}

void dfa_free(Dfa *dfa) {
    if (!dfa)
        return;
    g_free(dfa->accepts);
    g_free(dfa->delta);
    g_free(dfa);
}

bool dfa_check_size(size_t states, uint32_t k, Error *error) {
    if (states > LIMIT_STATES)
        return error_set(error, ERROR_TOO_LARGE, "there are %zu states, and the limit is %d", states,
                         LIMIT_STATES);
    if (states * k > LIMIT_TRANSITIONS)
        return error_set(error, ERROR_TOO_LARGE,
                         "%zu states and %u symbols make %zu transitions, and the limit is %d", states, k,
                         states * k, LIMIT_TRANSITIONS);
    return true;
}

static void *copy_value(const void *value) {
    return dfa_copy(value);
}

static void free_value(void *value) {
    dfa_free(value);
}

static size_t minimal_states(const void *value) {
    g_autoptr(Dfa) minimal = dfa_minimise(value);
    return minimal->states;
}

static size_t transitions(const void *value) {
    const Dfa *dfa = value;
    return (size_t)dfa->states * dfa->k;
}

/*
 * Up to a constant factor there are n 2^n S(kn, n) minimal automata of n states, where n! S(kn, n) counts the
 * surjections from transitions to states. It is estimated at its saddle point, z = k (1 - e^-z).
 */
static double counting_bound(const void *value, const Domain *, bool) {
    double n = (double)minimal_states(value), k = ((const Dfa *)value)->k;
    if (n == 1 || k == 1)
        return n - 1 + MAX(log2(n), 1);
    double z = k;
    for (int i = 0; i < 50; i++)
        z = k * (1 - exp(-z));
    double log_surjections = k * n * (log(k * n / z) - 1) + n * (z + log(z / k)) - log(z - k + 1) / 2;
    double log_factorial = n * (log(n) - 1) + log(2 * G_PI * n) / 2;
    return n + (log(n) + log_surjections - log_factorial) / G_LN2;
}

/* An automaton needs no working memory, so it is its own evaluator. */
static void *evaluator_new(const void *value) {
    return (void *)value;
}

static void evaluator_free(void *) {}

static void label(void *evaluator, const Points *points, uint8_t *labels) {
    const Dfa dfa = *(const Dfa *)evaluator;
    const Words words = points->words;
    for (size_t i = 0; i < words_count(&words); i++)
        labels[i] = dfa_accepts(&dfa, words_at(&words, i));
}

const Representation dfa_representation = {
    .over_words = true,
    .read = dfa_read,
    .write = dfa_write,
    .members = dfa_members,
    .read_members = dfa_read_members,
    .write_members = dfa_write_members,
    .describe = dfa_describe,
    .copy = copy_value,
    .free = free_value,
    .size = minimal_states,
    .weight = transitions,
    .counting_bound = counting_bound,
    .evaluator_new = evaluator_new,
    .evaluator_free = evaluator_free,
    .label = label,
    .differ = dfa_differ,
    .implies = dfa_implies,
};
