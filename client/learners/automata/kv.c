/*
 * Kearns and Vazirani's discrimination tree. A leaf is a state, and an inner node is a test that separates
 * the states on its two sides. A transition leads to the leaf that its word is sifted down to.
 */
#include "client/learners/automata/inquiry.h"

typedef struct Node {
    uint32_t state; /* NO_STATE for an inner node */
    Piece test;
    uint32_t children[2]; /* by the label on the test; only the root can lack one, which is then 0 */
    uint32_t arrivals;    /* a leaf's first transition; `next_arrival` gives the others */
} Node;

/* A transition on its way down. */
typedef struct Sifting {
    uint32_t transition, node;
    Receipt receipt;
} Sifting;

typedef struct Tree {
    Inquiry inquiry;
    ARRAY(Node) nodes;
    IndexArray leaf_of, next_arrival;
    ARRAY(Sifting) sifting;
} Tree;

static void start_sifting(Tree *tree, uint32_t transition, uint32_t node) {
    Piece word = tree->inquiry.through.items[transition];
    Receipt receipt = cache_request(&tree->inquiry.cache, word, tree->nodes.items[node].test);
    array_push(&tree->sifting, (Sifting){transition, node, receipt});
}

static void add_leaf(Tree *tree, uint32_t parent, uint8_t side, uint32_t state) {
    tree->nodes.items[parent].children[side] = tree->leaf_of.items[state] = (uint32_t)tree->nodes.count;
    array_push(&tree->nodes, (Node){.state = state, .arrivals = NO_TRANSITION});
}

static bool add_state(Tree *tree, Piece access, uint8_t label, uint32_t parent, uint8_t side, Error *error) {
    uint32_t state = tree->inquiry.draft.dfa.states, k = tree->inquiry.draft.dfa.k;
    if (!inquiry_add_state(&tree->inquiry, access, label, error))
        return false;
    array_resize(&tree->leaf_of, state + 1);
    array_resize(&tree->next_arrival, (size_t)(state + 1) * k);
    add_leaf(tree, parent, side, state);
    for (uint32_t symbol = 0; symbol < k; symbol++)
        start_sifting(tree, state * k + symbol, 0);
    return true;
}

/* Takes a transition one level down, and on to the next test or into its leaf. */
static bool descend(Tree *tree, Sifting sifting, Error *error) {
    uint8_t label = cache_label(&tree->inquiry.cache, sifting.receipt);
    Piece word = tree->inquiry.through.items[sifting.transition];
    if (!tree->nodes.items[sifting.node].children[label] && !add_state(tree, word, label, 0, label, error))
        return false;
    uint32_t child = tree->nodes.items[sifting.node].children[label];
    Node *node = &tree->nodes.items[child];
    if (node->state == NO_STATE) {
        start_sifting(tree, sifting.transition, child);
        return true;
    }
    tree->inquiry.draft.dfa.delta[sifting.transition] = node->state;
    tree->next_arrival.items[sifting.transition] = node->arrivals;
    node->arrivals = sifting.transition;
    return true;
}

/* All transitions go down together. A batch is asked only when none can go further without it. */
static bool sift(Tree *tree, Error *error) {
    while (tree->sifting.count > 0) {
        size_t waiting = 0;
        for (size_t i = 0; i < tree->sifting.count; i++) {
            Sifting sifting = tree->sifting.items[i];
            if (!cache_knows(&tree->inquiry.cache, sifting.receipt))
                tree->sifting.items[waiting++] = sifting;
            else if (!descend(tree, sifting, error))
                return false;
        }
        tree->sifting.count = waiting;
        if (!cache_fetch(&tree->inquiry.cache, error))
            return false;
    }
    return true;
}

/* The leaf that the breakpoint's transition led to becomes a test, between the old state and a new one. */
static bool split(Tree *tree, Breakpoint breakpoint, Error *error) {
    const Dfa *dfa = &tree->inquiry.draft.dfa;
    uint32_t old = dfa->delta[breakpoint.transition], node = tree->leaf_of.items[old];
    uint32_t arrivals = tree->nodes.items[node].arrivals;
    tree->nodes.items[node] = (Node){.state = NO_STATE, .test = breakpoint.test};
    add_leaf(tree, node, !breakpoint.label, old);
    for (uint32_t transition = arrivals; transition != NO_TRANSITION;
         transition = tree->next_arrival.items[transition])
        start_sifting(tree, transition, node);
    return add_state(tree, tree->inquiry.through.items[breakpoint.transition], dfa->accepts[old], node,
                     breakpoint.label, error);
}

/* A counterexample serves for as long as the hypothesis mislabels it. */
static bool refine(Tree *tree, Counterexample counterexample, Error *error) {
    Inquiry *inquiry = &tree->inquiry;
    while (dfa_accepts(&inquiry->draft.dfa, cache_text(&inquiry->cache, counterexample.word)) !=
           counterexample.label) {
        Breakpoint breakpoint;
        if (!inquiry_find_breakpoint(inquiry, counterexample, &breakpoint, error) ||
            !split(tree, breakpoint, error) || !sift(tree, error))
            return false;
    }
    return true;
}

static bool run(Tree *tree, Concept *result, Error *error) {
    array_push(&tree->nodes, (Node){.state = NO_STATE, .test = EMPTY_PIECE});
    uint8_t label = 0;
    if (!cache_ask(&tree->inquiry.cache, EMPTY_PIECE, EMPTY_PIECE, &label, error) ||
        !add_state(tree, EMPTY_PIECE, label, 0, label, error) || !sift(tree, error))
        return false;
    for (;;) {
        Counterexample counterexample;
        if (!inquiry_propose(&tree->inquiry, result, &counterexample, error))
            return false;
        if (tree->inquiry.verdict.holds)
            return true;
        if (!refine(tree, counterexample, error))
            return false;
    }
}

static bool learn(Oracle *oracle, const LearnerOptions *, Concept *result, Error *error) {
    Tree tree = {};
    inquiry_init(&tree.inquiry, oracle);
    bool learned = run(&tree, result, error);
    inquiry_clear(&tree.inquiry);
    array_free(&tree.nodes);
    array_free(&tree.leaf_of);
    array_free(&tree.next_arrival);
    array_free(&tree.sifting);
    return learned;
}

const Learner learner_kv = {
    .name = "kv",
    .summary = "Kearns and Vazirani's discrimination tree, with binary search of counterexamples",
    .classes = automaton_classes,
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 20,
    .learn = learn,
    .bound = inquiry_bound,
    .bound_source = "the tree's depth",
};
