#include "client/learners/frugal_rp/prior.h"

#include "common/limits.h"

constexpr int USUAL_WEIGHT = 256;
constexpr int MOST_WEIGHT = 8191;

static_assert(2 * (uint64_t)LIMIT_VARIABLES * LANDINGS * (MOST_WEIGHT + 1) <= UINT32_MAX);

static void reweigh(Prior *prior) {
    for (int kind = 0; kind < KINDS; kind++)
        for (int way = 0; way < LANDINGS; way++) {
            double rate = prior->landed[kind][way] / prior->expected[kind];
            prior->weights[kind][way] = (uint32_t)CLAMP(USUAL_WEIGHT * rate, 1, MOST_WEIGHT);
        }
}

/* As if each kind had had a few landings already, so that the first real ones do not rule out the rest. */
Prior prior_at_first() {
    Prior prior = {};
    for (int kind = 0; kind < KINDS; kind++) {
        prior.expected[kind] = prior.landed[kind][LANDS_ALONE] = 2;
        prior.landed[kind][LANDS_OVER_SEVERAL] = 1;
    }
    reweigh(&prior);
    return prior;
}

void prior_renew(Prior *prior, const Tree *tree, size_t count) {
    double share = (double)count / tree_size(tree);
    for (uint32_t node = 0; node < tree_size(tree); node++)
        prior->expected[prior_kind(tree, node)] += share;
    reweigh(prior);
}
