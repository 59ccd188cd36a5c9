/*
 * Each possible host has a weight, and shares it out between the two answers that a leaf may give. Only the
 * query count depends on the figures. Exactness needs no more than that an answer has a mass above 0 exactly
 * when some host allows it, so they are whole numbers.
 */
#include "client/learners/frugal_rp/question.h"

#include <stdlib.h>

/* One chance in so many. */
enum {
    FAIR_ODDS = 3,  /* above this, a leaf alone tells more than a clique that it would dominate */
    LONG_ODDS = 16, /* below this, one leaf a round would make a long wait for a yes */
};

typedef struct Belief {
    uint32_t own, total; /* its weight as a host, and that of its whole subtree */
    uint32_t odd, even;  /* children */
    uint32_t cover;      /* the part of `own` by which a child without flags is odd */
    uint32_t mass[2];    /* of the hosts that make all its leaves strangers [0], or neighbours [1] */
    uint32_t best;       /* the child of most gain */
    uint32_t counted;    /* the part of its mass that leaves outside it have accounted for */
    uint64_t gain;       /* the mass by which some leaf of its best set gives the answer that is sought */
} Belief;

/* A literal that covers several children covers each with one unknown chance: Laplace's rule of succession.
 * Since 0 < cover < own, a child without flags may give either answer. */
static void weigh_gate(Belief *gate, const uint32_t *weights) {
    uint32_t several = weights[LANDS_OVER_SEVERAL];
    gate->cover = MAX(several * (gate->odd + 1) / (gate->odd + gate->even + 2), 1);
    gate->own = several + (gate->odd ? 1 : weights[LANDS_ALONE]);
}

static void weigh_hosts(const View *view, const Prior *prior, Belief *beliefs) {
    const ViewNode *nodes = view->nodes.items;
    for (size_t i = view->nodes.count; i-- > 0;) {
        Belief *belief = &beliefs[i];
        belief->even += nodes[i].dropped;
        if (nodes[i].is_gate)
            weigh_gate(belief, prior->weights[nodes[i].kind]);
        else if (nodes[i].is_site)
            belief->own = prior->weights[nodes[i].kind][LANDS_ALONE];
        belief->total += belief->own;
        if (i == 0)
            return;
        Belief *above = &beliefs[nodes[i].parent];
        above->total += belief->total;
        above->odd += nodes[i].flags == odd_flag(&nodes[nodes[i].parent]);
        above->even += nodes[i].flags == even_flag(&nodes[nodes[i].parent]);
    }
}

/* A host inside a sibling makes a child even. A leaf that is covered alone is odd. */
static void spread_masses(const View *view, Belief *beliefs) {
    const ViewNode *nodes = view->nodes.items;
    for (size_t i = 1; i < view->nodes.count; i++) {
        const ViewNode *gate = &nodes[nodes[i].parent];
        const Belief *above = &beliefs[nodes[i].parent];
        Belief *belief = &beliefs[i];
        uint32_t odd = !nodes[i].flags ? above->cover : nodes[i].flags == odd_flag(gate) ? above->own : 0;
        belief->mass[is_or(gate)] = above->mass[is_or(gate)] + odd + (nodes[i].is_gate ? 0 : belief->own);
        belief->mass[!is_or(gate)] = above->mass[!is_or(gate)] + above->total - belief->total - odd;
    }
}

/* How unsure the hosts are of a node's answer. A leaf is open while this is above 0. */
static uint32_t doubt(const ViewNode *node, const Belief *belief) {
    return node->is_gate ? 0 : MIN(belief->mass[0], belief->mass[1]);
}

/* The mass of this answer, if the leaf is open and no more likely than not to give it; otherwise 0. */
static uint32_t outside_chance(const ViewNode *node, const Belief *belief, bool answer) {
    return doubt(node, belief) == belief->mass[answer] ? belief->mass[answer] : 0;
}

/* What an odd answer from this child has in common with one from a sibling. */
static uint32_t shared_mass(const ViewNode *child, const Belief *gate, bool answer) {
    /* Until a gate is known to be the host, that it covers one more child counts as a single event. */
    return gate->mass[answer] + (!child->flags && gate->odd < 2 ? gate->cover : 0);
}

/* A set takes all the children of a gate under which `answer` is odd, and the best child of any other. */
static void add_up_gains(const View *view, Belief *beliefs, bool answer) {
    const ViewNode *nodes = view->nodes.items;
    for (size_t i = 0; i < view->nodes.count; i++) {
        beliefs[i].gain = outside_chance(&nodes[i], &beliefs[i], answer);
        beliefs[i].best = 0;
    }
    for (uint32_t i = (uint32_t)view->nodes.count; i-- > 1;) {
        Belief *above = &beliefs[nodes[i].parent];
        uint64_t gain = beliefs[i].gain;
        if (gain == 0)
            continue;
        if (above->best && is_or(&nodes[nodes[i].parent]) == answer)
            above->gain += gain - shared_mass(&nodes[i], above, answer);
        else
            above->gain = MAX(above->gain, gain);
        if (!above->best || gain > beliefs[above->best].gain)
            above->best = i;
    }
}

/*
 * Of the open leaves that lean away from `answer`, lists the set most likely to give it at least once: a
 * clique for a no, and strangers to each other for a yes. A mass that leaves have in common goes to one of
 * them, so their shares add up to the mass of that event, which is returned.
 */
static uint64_t gather(const View *view, Belief *beliefs, bool answer, Question *question) {
    const ViewNode *nodes = view->nodes.items;
    add_up_gains(view, beliefs, answer);
    question->leaves.count = 0;
    for (uint32_t i = 1; i < view->nodes.count; i++) {
        const Belief *above = &beliefs[nodes[i].parent];
        Belief *belief = &beliefs[i];
        belief->counted = above->best == i ? above->counted : shared_mass(&nodes[i], above, answer);
        if (above->gain == 0 || (above->best != i && is_or(&nodes[nodes[i].parent]) != answer))
            belief->gain = 0;
        else if (!nodes[i].is_gate && belief->gain > 0)
            array_push(&question->leaves, (Prospect){i, 1 + belief->mass[answer] - belief->counted});
    }
    return beliefs[0].gain;
}

static int by_falling_share(const void *one, const void *other) {
    const Prospect *left = one, *right = other;
    if (left->share != right->share)
        return left->share > right->share ? -1 : 1;
    return left->index < right->index ? -1 : 1;
}

/* The end of the run from `low`, of one leaf or more, whose shares add up nearest to `wanted`. */
static uint32_t run_nearest(const Question *question, uint32_t low, uint32_t high, uint64_t wanted) {
    const Prospect *leaves = question->leaves.items;
    uint64_t sum = 0;
    do
        sum += leaves[low++].share;
    while (low < high && sum + leaves[low].share / 2 < wanted);
    return low;
}

static void keep_likeliest(Question *question, uint64_t sum, uint64_t wanted) {
    if (sum <= wanted || question->leaves.count < 2)
        return;
    qsort(question->leaves.items, question->leaves.count, sizeof(Prospect), by_falling_share);
    question->leaves.count = run_nearest(question, 0, (uint32_t)question->leaves.count, wanted);
}

uint32_t question_middle(const Question *question, uint32_t low, uint32_t high) {
    uint64_t sum = 0;
    for (uint32_t i = low; i < high; i++)
        sum += question->leaves.items[i].share;
    return run_nearest(question, low, high - 1, sum / 2);
}

/* Leaves the question empty where nothing beats the leaf that is most in doubt. */
static void widen(const View *view, Belief *beliefs, uint32_t most_doubt, double boldness,
                  Question *question) {
    uint32_t total = beliefs[0].total;
    if (most_doubt > total / FAIR_ODDS)
        return;
    uint64_t clique = gather(view, beliefs, false, question);
    question->is_clique = clique >= most_doubt;
    if (question->is_clique)
        keep_likeliest(question, clique, total / 2);
    else if (most_doubt < total / LONG_ODDS)
        keep_likeliest(question, gather(view, beliefs, true, question), (uint64_t)(boldness * total));
    else
        question->leaves.count = 0;
}

Question question_for(const View *view, const Prior *prior, double boldness) {
    const ViewNode *nodes = view->nodes.items;
    g_autofree Belief *beliefs = g_new0(Belief, view->nodes.count);
    weigh_hosts(view, prior, beliefs);
    spread_masses(view, beliefs);

    Prospect fairest = {};
    for (uint32_t i = 1; i < view->nodes.count; i++)
        if (doubt(&nodes[i], &beliefs[i]) > fairest.share)
            fairest = (Prospect){i, doubt(&nodes[i], &beliefs[i])};
    Question question = {};
    if (fairest.share == 0)
        return question;
    widen(view, beliefs, fairest.share, boldness, &question);
    if (question.leaves.count == 0)
        array_push(&question.leaves, fairest);
    return question;
}
