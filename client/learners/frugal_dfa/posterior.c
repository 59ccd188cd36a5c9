/* Bayes's rule over the states that a transition may lead to, and one more that is not known yet. */
#include "client/learners/frugal_dfa/learning.h"

#include <math.h>

#define LEAST_LIKELIHOOD 1e-200 /* only a stored label may bring one to 0 */
#define WORTH_WATCHING 1e-3     /* of the best candidate's chance */

enum { MOST_WATCHED = 256 };

/* A longer list is weighed by each observation once. A shorter one is weighed afresh, and so misses no
 * refutation. */
enum { SHORT_LIST = 64 };

static void weigh_by(Learning *learning, Belief *belief, size_t first, Observation observation) {
    uint32_t *states = belief->candidates.items + first;
    double *likelihoods = belief->likelihoods.items + first;
    size_t count = belief->candidates.count - first, kept = 0;
    array_reserve(&learning->chances, count);
    float *chances = learning->chances.items, wrong_label = observation.label ? 0.0F : 1.0F;
    forecast_many(&learning->forecast, states, count, observation.suffix, chances);
    for (size_t i = 0; i < count; i++) {
        states[kept] = states[i];
        likelihoods[kept] = likelihoods[i] * fabsf(chances[i] - wrong_label) + LEAST_LIKELIHOOD;
        kept += chances[i] != wrong_label;
    }
    belief->candidates.count = belief->likelihoods.count = first + kept;
}

/* Brings the likelihoods up to date, taking in the states that the list has not considered. */
static void weigh(Learning *learning, Belief *belief, const Observations *observed) {
    size_t current = belief->likelihoods.count;
    for (size_t i = belief->weighed; i < observed->count && current > 0; i++) {
        weigh_by(learning, belief, 0, observed->items[i]);
        current = belief->likelihoods.count;
    }
    if (current <= SHORT_LIST || learning->strict)
        current = 0;
    uint32_t states = learning->evidence.draft.dfa.states;
    size_t listed = belief->candidates.count, count = listed + states - belief->considered;
    array_resize(&belief->candidates, count);
    array_resize(&belief->likelihoods, count);
    for (size_t i = listed; i < count; i++)
        belief->candidates.items[i] = belief->considered + (uint32_t)(i - listed);
    for (size_t i = current; i < count; i++)
        belief->likelihoods.items[i] = 1;
    for (size_t i = 0; i < observed->count && belief->candidates.count > current; i++)
        weigh_by(learning, belief, current, observed->items[i]);
    belief->considered = states;
    belief->weighed = (uint32_t)observed->count;
}

static double weight_of_new(Learning *learning, const Observations *observed) {
    double weight = prior_odds_of_new(&learning->prior);
    for (size_t i = 0; i < observed->count; i++) {
        float rate = forecast_base_rate(&learning->forecast, observed->items[i].suffix);
        weight *= observed->items[i].label ? rate : 1 - rate;
    }
    return weight;
}

static bool compute(Learning *learning, uint32_t transition) {
    Belief *belief = &learning->beliefs.items[transition];
    const Observations *observed = &learning->evidence.observed.items[transition];
    weigh(learning, belief, observed);
    size_t count = belief->candidates.count, best = 0;
    if (count == 0)
        return false;
    Posterior *posterior = &learning->posterior;
    array_resize(&posterior->chances, count);
    double *chances = posterior->chances.items, new_state = weight_of_new(learning, observed);
    prior_weigh(&learning->prior, transition, belief->candidates.items, belief->likelihoods.items, count,
                chances);
    double total = new_state, most = 0;
    for (size_t i = 0; i < count; i++) {
        total += chances[i];
        if (G_UNLIKELY(chances[i] > most))
            most = chances[i], best = i;
    }
    double scale = 1 / total;
    for (size_t i = 0; i < count; i++)
        chances[i] *= scale;
    posterior->new_state = new_state * scale;
    posterior->best = best;
    return true;
}

void posterior_forget(Belief *belief) {
    array_free(&belief->candidates);
    array_free(&belief->likelihoods);
    belief->considered = 0;
    belief->pruned = false;
}

bool posterior_update(Learning *learning, uint32_t transition) {
    Belief *belief = &learning->beliefs.items[transition];
    bool any = compute(learning, transition);
    if (!belief->pruned || (any && !learning->strict && learning->posterior.new_state <= 0.5))
        return any;
    posterior_forget(belief);
    return compute(learning, transition);
}

/* Many transitions may wait at once, each with a list of all the states. Past a limit they start afresh. */
void posterior_shelve(Learning *learning, uint32_t transition) {
    Belief *belief = &learning->beliefs.items[transition];
    size_t count = belief->candidates.count;
    if (count > SHORT_LIST && learning->shelved + count > evidence_cache_room(&learning->evidence) / 4) {
        posterior_forget(belief);
        return;
    }
    learning->shelved += count;
    if (belief->candidates.capacity > 2 * count + SHORT_LIST) {
        belief->candidates.items = g_renew(uint32_t, belief->candidates.items, count);
        belief->likelihoods.items = g_renew(double, belief->likelihoods.items, count);
        belief->candidates.capacity = belief->likelihoods.capacity = count;
    }
}

void posterior_prune(Learning *learning, uint32_t transition) {
    Belief *belief = &learning->beliefs.items[transition];
    const Posterior *posterior = &learning->posterior;
    double least = WORTH_WATCHING * posterior->chances.items[posterior->best];
    /* The chances come to at most 1, so this bounds the list. */
    if (belief->candidates.count > MOST_WATCHED)
        least = MAX(least, 1.0 / MOST_WATCHED);
    IndexArray kept = {0};
    for (size_t i = 0; i < belief->candidates.count; i++)
        if (i == posterior->best || posterior->chances.items[i] > least)
            array_push(&kept, belief->candidates.items[i]);
    belief->pruned |= kept.count < belief->candidates.count;
    array_free(&belief->candidates);
    array_free(&belief->likelihoods);
    belief->candidates = kept;
}
