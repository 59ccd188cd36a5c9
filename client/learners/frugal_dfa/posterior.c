/* Bayes's rule over the states that a transition may lead to, and one more that is not known yet. */
#include "client/learners/frugal_dfa/learning.h"
#include "common/wide.h"

#include <math.h>

constexpr double LEAST_LIKELIHOOD = 1e-200; /* only a stored label may bring one to 0 */
constexpr double WORTH_WATCHING = 1e-3;     /* of the best candidate's chance */

constexpr int MOST_WATCHED = 256;

enum {
    SHORT_LIST = 64,
    CHEAP_WEIGHINGS = 1024,
    NOTABLE_SHARE = 8, /* one in this many */
};

/* A refuted candidate's likelihood becomes 0, and stays so. Returns how many there are. */
static WIDE size_t scale(double *restrict likelihoods, const float *restrict chances, size_t count,
                         float wrong_label) {
    size_t refuted = 0;
    for (size_t i = 0; i < count; i++) {
        double scaled = likelihoods[i] * fabsf(chances[i] - wrong_label);
        likelihoods[i] = scaled + (scaled != 0 ? LEAST_LIKELIHOOD : 0);
        refuted += scaled == 0;
    }
    return refuted;
}

static void drop_refuted(Belief *belief, size_t first) {
    uint32_t *states = belief->candidates.items;
    double *likelihoods = belief->likelihoods.items;
    size_t kept = first;
    for (size_t i = first, count = belief->likelihoods.count; i < count; i++) {
        double likelihood = likelihoods[i];
        states[kept] = states[i];
        likelihoods[kept] = likelihood;
        kept += likelihood > 0;
    }
    belief->candidates.count = belief->likelihoods.count = kept;
}

/* Weighs the candidates from `first` on by the observations from `next` on. */
static void weigh_by(Learning *learning, Belief *belief, size_t first, const Observations *observed,
                     size_t next) {
    array_reserve(&learning->chances, belief->likelihoods.count);
    float *chances = learning->chances.items;
    while (next < observed->count && belief->likelihoods.count > first) {
        Observation seen = observed->items[next++];
        size_t count = belief->likelihoods.count - first;
        learning->weighings += count;
        forecast_many(&learning->forecast, belief->candidates.items + first, count, seen.suffix, chances);
        size_t refuted = scale(belief->likelihoods.items + first, chances, count, seen.label ? 0.0F : 1.0F);
        if (refuted > (next < observed->count ? count / NOTABLE_SHARE : 0))
            drop_refuted(belief, first);
    }
}

/*
 * Only weighing afresh finds what was refuted by labels after the candidates, and a long list does without.
 * Any other puts it off, if it is costly, while new observations come. So a step that asked nothing new is
 * followed by one that misses no refutation.
 */
static bool is_stale(const Learning *learning, const Belief *belief, size_t observations) {
    size_t count = belief->likelihoods.count;
    if (count > SHORT_LIST && !learning->strict && !belief->rested)
        return false;
    return belief->weighed == observations || count * observations <= CHEAP_WEIGHINGS ||
           (observations - belief->weighed_afresh) * NOTABLE_SHARE >= observations;
}

/* Brings the likelihoods up to date, taking in the states that the list has not considered. */
static void weigh(Learning *learning, Belief *belief, const Observations *observed) {
    weigh_by(learning, belief, 0, observed, belief->weighed);
    size_t current = is_stale(learning, belief, observed->count) ? 0 : belief->likelihoods.count;
    if (current == 0)
        belief->weighed_afresh = (uint32_t)observed->count;
    uint32_t states = learning->evidence.draft.dfa.states;
    size_t listed = belief->candidates.count, count = listed + states - belief->considered;
    array_resize(&belief->candidates, count);
    array_resize(&belief->likelihoods, count);
    for (size_t i = listed; i < count; i++)
        belief->candidates.items[i] = belief->considered + (uint32_t)(i - listed);
    for (size_t i = current; i < count; i++)
        belief->likelihoods.items[i] = 1;
    weigh_by(learning, belief, current, observed, 0);
    belief->rested = false;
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

static void shorten_likelihoods(Belief *belief, size_t count) {
    belief->likelihoods.items = g_renew(double, belief->likelihoods.items, count);
    belief->likelihoods.count = belief->likelihoods.capacity = count;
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
        belief->candidates.capacity = count;
        shorten_likelihoods(belief, count);
    }
}

void posterior_prune(Learning *learning, uint32_t transition) {
    Belief *belief = &learning->beliefs.items[transition];
    const Posterior *posterior = &learning->posterior;
    double least = WORTH_WATCHING * posterior->chances.items[posterior->best];
    /* The chances come to at most 1, so this bounds the list. */
    if (belief->candidates.count > MOST_WATCHED)
        least = MAX(least, 1.0 / MOST_WATCHED);
    IndexArray kept = {};
    for (size_t i = 0; i < belief->candidates.count; i++)
        if (i == posterior->best || posterior->chances.items[i] > least) {
            belief->likelihoods.items[kept.count] = belief->likelihoods.items[i];
            array_push(&kept, belief->candidates.items[i]);
        }
    belief->pruned |= kept.count < belief->candidates.count;
    array_free(&belief->candidates);
    belief->candidates = kept;
    belief->rested = true;
    shorten_likelihoods(belief, kept.count * belief->weighed > CHEAP_WEIGHINGS ? kept.count : 0);
}
