/*
 * Each possible host has a weight, and gives each leaf a chance of being a neighbour. Only the query count
 * depends on the figures; exactness needs no more than that whatever is possible has a weight above 0.
 */
#include "client/learners/frugal_rp/question.h"

#include <stdlib.h>

enum { GATE_WEIGHT = 1, LEAF_WEIGHT_UNDER_OR = 2, LEAF_WEIGHT_UNDER_AND = 1 };

/* Below this chance of a yes, one leaf a round would make a long wait. */
static const double RARE = 1.0 / 16;

typedef struct Belief {
    uint32_t weight; /* of the hosts in its subtree */
    uint32_t fan_in, odd, even;
    float mass[2]; /* of the hosts outside its subtree by which it holds strangers [0], or neighbours [1] */
    float gain;    /* of the best set of leaves below it */
    uint32_t best; /* the child of most gain */
} Belief;

static uint32_t leaf_weight(const ViewNode *leaf, const ViewNode *gate) {
    if (!leaf->is_host || leaf->flags == (HAS_BOTH ^ odd_flag(gate)))
        return 0;
    return gate->is_or ? LEAF_WEIGHT_UNDER_OR : LEAF_WEIGHT_UNDER_AND;
}

static void weigh_hosts(const View *view, Belief *beliefs) {
    const ViewNode *nodes = view->nodes.items;
    for (size_t i = view->nodes.count; i-- > 1;) {
        const ViewNode *gate = &nodes[nodes[i].parent];
        Belief *above = &beliefs[nodes[i].parent];
        beliefs[i].weight += nodes[i].is_gate ? GATE_WEIGHT : leaf_weight(&nodes[i], gate);
        above->weight += beliefs[i].weight;
        above->fan_in++;
        above->odd += nodes[i].flags == odd_flag(gate);
        above->even += nodes[i].flags == (HAS_BOTH ^ odd_flag(gate));
    }
    beliefs[0].weight += GATE_WEIGHT;
}

/* A host inside a sibling makes a child even. The gate itself as host makes it odd by the rule of succession.
 */
static void spread_masses(const View *view, Belief *beliefs) {
    const ViewNode *nodes = view->nodes.items;
    for (size_t i = 1; i < view->nodes.count; i++) {
        const ViewNode *gate = &nodes[nodes[i].parent];
        const Belief *above = &beliefs[nodes[i].parent];
        Belief *belief = &beliefs[i];
        float odd = nodes[i].flags
                        ? (float)(nodes[i].flags == odd_flag(gate))
                        : (float)(above->odd + 1) / (float)(above->odd + above->even + above->fan_in);
        uint32_t siblings = above->weight - GATE_WEIGHT - belief->weight;
        belief->mass[gate->is_or] =
            above->mass[gate->is_or] + GATE_WEIGHT * odd + (float)(nodes[i].is_gate ? 0 : belief->weight);
        belief->mass[!gate->is_or] = above->mass[!gate->is_or] + GATE_WEIGHT * (1 - odd) + (float)siblings;
    }
}

static bool is_open(const ViewNode *node, const Belief *belief) {
    return !node->is_gate && belief->mass[0] > 0 && belief->mass[1] > 0;
}

/*
 * Of the open leaves that are less likely than not to give `answer`, finds the set most likely to give it
 * once: a clique for a no, and leaves that are all strangers to each other for a yes. Returns that chance,
 * roughly.
 */
static double gather(const View *view, Belief *beliefs, bool answer, Question *question) {
    const ViewNode *nodes = view->nodes.items;
    float total = (float)beliefs[0].weight;
    for (size_t i = 0; i < view->nodes.count; i++) {
        float chance = beliefs[i].mass[answer] / total;
        beliefs[i].gain = is_open(&nodes[i], &beliefs[i]) && chance <= 0.5F ? chance : 0;
    }
    for (size_t i = view->nodes.count; i-- > 1;) {
        Belief *above = &beliefs[nodes[i].parent];
        if (nodes[nodes[i].parent].is_or == answer) {
            above->gain += beliefs[i].gain;
        } else if (beliefs[i].gain > above->gain) {
            above->gain = beliefs[i].gain;
            above->best = (uint32_t)i;
        }
    }
    question->leaves.count = 0;
    for (uint32_t i = 1; i < view->nodes.count; i++) {
        const Belief *above = &beliefs[nodes[i].parent];
        if (above->gain == 0 || (nodes[nodes[i].parent].is_or != answer && above->best != i))
            beliefs[i].gain = 0;
        else if (!nodes[i].is_gate && beliefs[i].gain > 0)
            array_push(&question->leaves, (Prospect){i, beliefs[i].gain});
    }
    return beliefs[0].gain;
}

static int by_falling_chance(const void *one, const void *other) {
    const Prospect *left = one, *right = other;
    if (left->chance != right->chance)
        return left->chance > right->chance ? -1 : 1;
    return left->index < right->index ? -1 : 1;
}

/* The end of the run from `low`, of one leaf or more, whose chances add up nearest to the sum. */
static uint32_t run_nearest(const Question *question, uint32_t low, uint32_t high, double sum) {
    const Prospect *leaves = question->leaves.items;
    do
        sum -= leaves[low++].chance;
    while (low < high && leaves[low].chance / 2 < sum);
    return low;
}

static void keep_likeliest(Question *question, double total, double wanted) {
    if (total <= wanted)
        return;
    qsort(question->leaves.items, question->leaves.count, sizeof(Prospect), by_falling_chance);
    question->leaves.count = run_nearest(question, 0, (uint32_t)question->leaves.count, wanted);
}

uint32_t question_middle(const Question *question, uint32_t low, uint32_t high) {
    double total = 0;
    for (uint32_t i = low; i < high; i++)
        total += question->leaves.items[i].chance;
    return run_nearest(question, low, high - 1, total / 2);
}

Question question_for(const View *view, double boldness) {
    const ViewNode *nodes = view->nodes.items;
    g_autofree Belief *beliefs = g_new0(Belief, view->nodes.count);
    weigh_hosts(view, beliefs);
    spread_masses(view, beliefs);

    Question question = {0};
    Prospect long_shot = {0}; /* the likeliest yes among the leaves that lean to no */
    bool all_needed = nodes[0].is_or;
    for (uint32_t i = 1; i < view->nodes.count; i++) {
        if (!is_open(&nodes[i], &beliefs[i]))
            continue;
        Prospect leaf = {i, beliefs[i].mass[1] / (float)beliefs[0].weight};
        array_push(&question.leaves, leaf);
        all_needed &= nodes[i].parent == 0;
        if (beliefs[i].mass[1] <= beliefs[i].mass[0] && leaf.chance > long_shot.chance)
            long_shot = leaf;
    }
    /* Any set of an OR's children may be covered, and no query can tell of two. */
    if (all_needed || question.leaves.count <= 1)
        return question;

    double clique = gather(view, beliefs, false, &question);
    if (clique > long_shot.chance) {
        question.is_clique = true;
        keep_likeliest(&question, clique, 0.5);
    } else if (long_shot.chance < RARE) {
        keep_likeliest(&question, gather(view, beliefs, true, &question), boldness);
    } else {
        question.leaves.items[0] = long_shot;
        question.leaves.count = 1;
    }
    return question;
}
