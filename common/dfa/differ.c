/* Equivalence and counterexamples. Every choice rests on the two languages alone. */
#include "common/dfa/internal.h"

enum {
    STATES_PER_PROBE = 256, /* clearing this many entries costs about as much as a few visits */
    SAMPLES = 16,
    SAMPLED_SYMBOLS = 1 << 14,
    MODEST_LENGTH = 32,
};

typedef struct Visit {
    StatePair pair;
    uint32_t parent;
    Symbol symbol;
} Visit;

typedef struct Search {
    const Dfa *left, *right;
    ARRAY(Visit) visits;
    SymbolArray word;
} Search;

static bool labels_differ(const Search *search, StatePair pair) {
    return search->left->accepts[pair.left] != search->right->accepts[pair.right];
}

/* `links` holds one more than each state's parent, and 0 for a root. */
static uint32_t find_root(uint32_t *links, uint32_t state) {
    while (links[state]) {
        uint32_t parent = links[state] - 1;
        if (!links[parent])
            return parent;
        links[state] = links[parent];
        state = links[parent] - 1;
    }
    return state;
}

/* False if the two nodes were already taken to be equivalent. */
static bool unite(uint32_t *links, uint32_t one, uint32_t other) {
    uint32_t root = find_root(links, one), other_root = find_root(links, other);
    if (root != other_root)
        links[MAX(root, other_root)] = MIN(root, other_root) + 1;
    return root != other_root;
}

/*
 * The same, for a state of the left automaton and a later node. Where the automata are much alike, nearly
 * every pair is two roots or was linked as such. No processor can predict which, so those cases share a
 * branch.
 */
static inline bool unite_pair(uint32_t *links, uint32_t left, uint32_t right) {
    uint32_t of_right = links[right], of_either = links[left] | of_right;
    if (G_UNLIKELY(MIN(of_either, of_right ^ (left + 1)) != 0))
        return unite(links, left, right);
    links[right] = left + 1;
    return of_either == 0;
}

/*
 * Breadth-first, until the last visit is a pair with different labels. With `links` this is Hopcroft and
 * Karp's check: whatever separates a skipped pair also separates an earlier one, so the least word is still
 * found. With `random`, each depth has its own order of the alphabet.
 */
static bool visit_pairs(Search *search, StatePair from, uint32_t *links, size_t most, Random *random) {
    const Dfa left = *search->left, right = *search->right;
    uint32_t order[LIMIT_ALPHABET];
    for (uint32_t i = 0; i < left.k; i++)
        order[i] = i;
    array_reserve(&search->visits, most + left.k);
    Visit *visits = search->visits.items;
    visits[0] = (Visit){.pair = from};
    if (links)
        unite(links, from.left, left.states + from.right);
    for (size_t head = 0, count = 1, depth_end = 0; head < count && count < most; head++) {
        if (random && head == depth_end) {
            random_shuffle(random, order, left.k);
            depth_end = count;
        }
        StatePair pair = visits[head].pair;
        for (uint32_t i = 0; i < left.k; i++) {
            StatePair next = pair_next(&left, &right, pair, (Symbol)order[i]);
            visits[count] = (Visit){next, (uint32_t)head, (Symbol)order[i]};
            if (left.accepts[next.left] != right.accepts[next.right]) {
                search->visits.count = count + 1;
                return true;
            }
            count += !links || unite_pair(links, next.left, left.states + next.right);
        }
    }
    return false;
}

static void append_last_path(Search *search) {
    const Visit *visits = search->visits.items;
    size_t end = search->word.count;
    for (size_t at = search->visits.count - 1; at > 0; at = visits[at].parent)
        end++;
    array_resize(&search->word, end);
    for (size_t at = search->visits.count - 1; at > 0; at = visits[at].parent)
        search->word.items[--end] = visits[at].symbol;
}

/* How much of the stream a search draws depends on redundant states, so each draws from a copy. */
static bool visit_with_copy(Search *search, StatePair from, uint32_t *links, size_t most,
                            const Random *random) {
    if (!random)
        return visit_pairs(search, from, links, most, nullptr);
    Random copy = *random;
    return visit_pairs(search, from, links, most, &copy);
}

static StatePair run_word(const Search *search) {
    Word word = {search->word.items, search->word.count};
    return (StatePair){dfa_run(search->left, search->left->start, word),
                       dfa_run(search->right, search->right->start, word)};
}

/* Extends the word to a counterexample by a shortest suffix, the least if `random` is NULL, if there is one.
 */
static bool complete(Search *search, const Random *random) {
    StatePair from = run_word(search);
    if (labels_differ(search, from))
        return true;
    /* A shallow difference is found without a table of all the states. */
    size_t states = (size_t)search->left->states + search->right->states;
    if (!visit_with_copy(search, from, nullptr, states / STATES_PER_PROBE, random)) {
        g_autofree uint32_t *links = g_new0(uint32_t, states);
        /* Each visit joins two classes, so this limit is never reached. */
        if (!visit_with_copy(search, from, links, states, random))
            return false;
    }
    append_last_path(search);
    return true;
}

/* Uniform words, until one is a counterexample: such a one says nothing of any other word. */
static void sample(Search *search, size_t length, Random *random) {
    array_resize(&search->word, length);
    for (size_t tries = CLAMP(SAMPLED_SYMBOLS / (length + 1), 1, SAMPLES); tries > 0; tries--) {
        for (size_t i = 0; i < length; i++)
            search->word.items[i] = (Symbol)random_below(random, search->left->k);
        if (labels_differ(search, run_word(search)))
            return;
    }
}

/* Replaces the word by a random counterexample of about `length` symbols or more. */
static void randomise(Search *search, size_t length, Random *random) {
    /* A completion is shorter than the two automata together, and the whole must remain a legal word. */
    length = MIN(length, LIMIT_WORD_SYMBOLS - ((size_t)search->left->states + search->right->states));
    sample(search, length, random);
    if (complete(search, random))
        return;
    dfa_long_prefix(search->left, search->right, length, random, &search->word);
    complete(search, random);
}

static size_t modest_length(size_t shortest, Random *random) {
    uint32_t least = (uint32_t)MIN(shortest, MODEST_LENGTH);
    return least + random_below(random, least / 2 + 9);
}

bool dfa_differ(const void *target, const void *hypothesis, const Preference *preference, Points *found) {
    Search search = {.left = target, .right = hypothesis};
    bool differ = complete(&search, nullptr);
    if (differ && preference->order == ORDER_RANDOM)
        randomise(&search, modest_length(search.word.count, preference->random), preference->random);
    else if (differ && preference->order == ORDER_LONG)
        randomise(&search, preference->length, preference->random);
    if (differ)
        words_add(&found->words, (Word){search.word.items, search.word.count});
    array_free(&search.visits);
    array_free(&search.word);
    return differ;
}

bool dfa_least_difference(const Dfa *left, const Dfa *right, Words *found) {
    Points points = {.words = *found};
    bool differ = dfa_differ(left, right, &(Preference){.order = ORDER_FIRST}, &points);
    *found = points.words;
    return differ;
}
