/*
 * A random walk that keeps two automata apart. It steps only to pairs of inequivalent states, so it never
 * falls into a common sink, and it backs out of pairs that only finitely many words separate.
 */
#include "common/dfa/internal.h"

#include <string.h>

/* The transitions that a walk may examine: a base, and so many for each transition and each symbol wanted. */
enum { BASE_WORK = 1 << 20, WORK_FACTOR = 4 };

typedef struct Node {
    StatePair pair;
    size_t first_open; /* in `Walk.symbols`: those that keep the pair apart, less the known dead ends */
    uint32_t open;
    uint32_t height; /* of the longest dead end from here */
    uint32_t tallest_node;
    Symbol tallest_symbol;
} Node;

typedef struct Step {
    uint32_t node;
    Symbol symbol; /* to the next step */
} Step;

typedef struct Walk {
    const Dfa *both;
    const uint32_t *classes;
    GHashTable *numbers; /* from a pair of classes to one more than its node's index */
    ARRAY(Node) nodes;
    SymbolArray symbols;
    ARRAY(Step) path;
} Walk;

/* The reachable parts of both as one table. The left one starts at 0, and the right one at `start`. */
static Dfa *side_by_side(const Dfa *left, const Dfa *right) {
    g_autoptr(Dfa) first = dfa_reachable(left, nullptr);
    g_autoptr(Dfa) second = dfa_reachable(right, nullptr);
    Dfa *both = dfa_new(first->states + second->states, left->k);
    size_t offset = (size_t)first->states * left->k;
    both->start = first->states;
    memcpy(both->accepts, first->accepts, first->states);
    memcpy(both->accepts + first->states, second->accepts, second->states);
    memcpy(both->delta, first->delta, offset * sizeof *both->delta);
    for (size_t i = 0; i < (size_t)second->states * left->k; i++)
        both->delta[offset + i] = first->states + second->delta[i];
    return both;
}

static uint32_t node_of(Walk *walk, StatePair pair) {
    void *key =
        GSIZE_TO_POINTER((size_t)walk->classes[pair.left] * walk->both->states + walk->classes[pair.right]);
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(walk->numbers, key));
    g_assert(known <= walk->nodes.count);
    if (known)
        return known - 1;
    Node node = {.pair = pair, .first_open = walk->symbols.count};
    for (uint32_t symbol = 0; symbol < walk->both->k; symbol++) {
        StatePair next = pair_next(walk->both, walk->both, pair, (Symbol)symbol);
        if (walk->classes[next.left] != walk->classes[next.right]) {
            array_push(&walk->symbols, (Symbol)symbol);
            node.open++;
        }
    }
    array_push(&walk->nodes, node);
    g_hash_table_insert(walk->numbers, key, GSIZE_TO_POINTER(walk->nodes.count));
    return (uint32_t)walk->nodes.count - 1;
}

/* Takes a random open symbol, or closes it if it leads to a dead end. */
static void advance(Walk *walk, Random *random) {
    uint32_t here = array_last(&walk->path).node;
    Node *node = &walk->nodes.items[here];
    size_t choice = node->first_open + random_below(random, node->open);
    Symbol symbol = walk->symbols.items[choice];
    uint32_t next = node_of(walk, pair_next(walk->both, walk->both, node->pair, symbol));
    if (walk->nodes.items[next].open > 0) {
        array_last(&walk->path).symbol = symbol;
        array_push(&walk->path, (Step){.node = next});
        return;
    }
    node = &walk->nodes.items[here];
    walk->symbols.items[choice] = walk->symbols.items[node->first_open + --node->open];
    if (walk->nodes.items[next].height >= node->height) {
        node->height = walk->nodes.items[next].height + 1;
        node->tallest_node = next;
        node->tallest_symbol = symbol;
    }
}

static void explore(Walk *walk, size_t length, Random *random) {
    size_t class_count = 0, k = walk->both->k;
    for (uint32_t state = 0; state < walk->both->states; state++)
        class_count = MAX(class_count, walk->classes[state] + 1);
    size_t most_nodes = (BASE_WORK + WORK_FACTOR * (class_count * k + length)) / k;

    array_push(&walk->path, (Step){.node = node_of(walk, (StatePair){0, walk->both->start})});
    while (walk->nodes.count <= most_nodes) {
        const Node *node = &walk->nodes.items[array_last(&walk->path).node];
        if (walk->path.count + node->height > length)
            return;
        if (node->open > 0)
            advance(walk, random);
        else if (walk->path.count > 1)
            walk->path.count--;
        else
            return;
    }
}

/* The path as far as the step whose dead end reaches furthest, and then that dead end. */
static void spell_longest(const Walk *walk, SymbolArray *word) {
    const Step *path = walk->path.items;
    const Node *nodes = walk->nodes.items;
    size_t best = 0;
    for (size_t i = 1; i < walk->path.count; i++)
        if (i + nodes[path[i].node].height >= best + nodes[path[best].node].height)
            best = i;
    word->count = 0;
    for (size_t i = 0; i < best; i++)
        array_push(word, path[i].symbol);
    for (const Node *node = &nodes[path[best].node]; node->height > 0; node = &nodes[node->tallest_node])
        array_push(word, node->tallest_symbol);
}

void dfa_long_prefix(const Dfa *left, const Dfa *right, size_t length, Random *random, SymbolArray *word) {
    g_autoptr(Dfa) both = side_by_side(left, right);
    g_autofree uint32_t *classes = dfa_classes(both);
    g_autoptr(GHashTable) numbers = g_hash_table_new(nullptr, nullptr);
    Walk walk = {.both = both, .classes = classes, .numbers = numbers};
    explore(&walk, length, random);
    spell_longest(&walk, word);
    array_free(&walk.nodes);
    array_free(&walk.symbols);
    array_free(&walk.path);
}
