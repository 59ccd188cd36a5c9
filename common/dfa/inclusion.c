/* A breadth-first search of the product, which can be quadratic and so has a work limit. */
#include "common/dfa/inclusion.h"

/* The first also keeps the word within LIMIT_WORD_SYMBOLS. */
enum { MOST_PAIRS = 1 << 21, MOST_STEPS = 1 << 24 };

typedef struct Visit {
    uint32_t left, right, parent;
    Symbol symbol;
} Visit;

typedef ARRAY(Visit) Visits;

static bool is_sink(const Dfa *dfa, uint32_t state, bool accepting) {
    bool sink = dfa->accepts[state] == accepting;
    for (uint32_t symbol = 0; sink && symbol < dfa->k; symbol++)
        sink = dfa_next(dfa, state, (Symbol)symbol) == state;
    return sink;
}

static void spell_last(const Visits *visits, Words *words) {
    size_t end = words->symbols.count;
    for (size_t at = visits->count - 1; at > 0; at = visits->items[at].parent)
        end++;
    array_resize(&words->symbols, end);
    for (size_t at = visits->count - 1; at > 0; at = visits->items[at].parent)
        words->symbols.items[--end] = visits->items[at].symbol;
    words_end(words);
}

/* Queues a pair that is new, and tells whether it refutes the inclusion. */
static bool refutes(const Dfa *left, const Dfa *right, Visit visit, GHashTable *seen, Visits *visits) {
    if (!g_hash_table_add(seen, GSIZE_TO_POINTER((size_t)visit.left * right->states + visit.right + 1)))
        return false;
    array_push(visits, visit);
    return left->accepts[visit.left] && !right->accepts[visit.right];
}

static Implication search(const Dfa *left, const Dfa *right, Visits *visits) {
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    if (refutes(left, right, (Visit){.left = left->start, .right = right->start}, seen, visits))
        return IMPLICATION_FAILS;
    for (uint32_t head = 0; head < visits->count; head++) {
        if (visits->count > MOST_PAIRS || (size_t)head * left->k > MOST_STEPS)
            return IMPLICATION_UNKNOWN;
        Visit from = visits->items[head];
        if (is_sink(left, from.left, false) || is_sink(right, from.right, true))
            continue;
        for (uint32_t i = 0; i < left->k; i++) {
            Symbol symbol = (Symbol)i;
            Visit next = {dfa_next(left, from.left, symbol), dfa_next(right, from.right, symbol), head,
                          symbol};
            if (refutes(left, right, next, seen, visits))
                return IMPLICATION_FAILS;
        }
    }
    return IMPLICATION_HOLDS;
}

Implication dfa_implies(const void *premise, const void *conclusion, const Preference *, Points *found) {
    Visits visits = {};
    Implication result = search(premise, conclusion, &visits);
    if (result == IMPLICATION_FAILS)
        spell_last(&visits, &found->words);
    array_free(&visits);
    return result;
}
