#include "common/formats/sketch.h"

#include "common/dfa/dfa.h"

#include <stdlib.h>
#include <string.h>

constexpr uint32_t NO_STATE = UINT32_MAX;

void sketch_clear(Sketch *sketch) {
    for (size_t i = 0; i < sketch->symbols.count; i++)
        g_free(sketch->symbols.items[i]);
    array_free(&sketch->states);
    array_free(&sketch->arrows);
    array_free(&sketch->symbols);
    g_clear_pointer(&sketch->symbol_indexes, g_hash_table_destroy);
}

static const char *state_name(const Sketch *sketch, uint32_t state) {
    return sketch->states.items[state].name;
}

bool sketch_blame(const Sketch *sketch, SketchArrow arrow, Error *error) {
    error_at(error, "%.60s -> %.60s", state_name(sketch, arrow.from), state_name(sketch, arrow.to));
    return arrow.line > 0 && error_at(error, "line %u", arrow.line);
}

SketchArrow sketch_first_use(const Sketch *sketch, uint32_t symbol) {
    const SketchArrow *arrow = sketch->arrows.items;
    while (arrow->symbol != symbol)
        arrow++;
    return *arrow;
}

static bool intern_symbol(Sketch *sketch, const char *symbol, uint32_t *index, Error *error) {
    if (!sketch->symbol_indexes)
        sketch->symbol_indexes = g_hash_table_new(g_str_hash, g_str_equal);
    void *found = nullptr;
    if (g_hash_table_lookup_extended(sketch->symbol_indexes, symbol, nullptr, &found)) {
        *index = GPOINTER_TO_UINT(found);
        return true;
    }
    if (!*symbol)
        return error_set(error, ERROR_BAD_INPUT,
                         "this transition has no symbol, and a DFA has no move on the empty word");
    if (strlen(symbol) > LIMIT_NAME_BYTES)
        return error_set(error, ERROR_TOO_LARGE, "a symbol has at most %d bytes", LIMIT_NAME_BYTES);
    if (sketch->symbols.count == LIMIT_ALPHABET)
        return error_set(error, ERROR_TOO_LARGE, "an alphabet has at most %d symbols", LIMIT_ALPHABET);
    *index = (uint32_t)sketch->symbols.count;
    array_push(&sketch->symbols, g_strdup(symbol));
    g_hash_table_insert(sketch->symbol_indexes, array_last(&sketch->symbols), GUINT_TO_POINTER(*index));
    return true;
}

bool sketch_add_symbol(Sketch *sketch, SketchArrow arrow, const char *symbol, Error *error) {
    if (sketch->arrows.count == LIMIT_TRANSITIONS)
        return error_set(error, ERROR_TOO_LARGE, "an automaton has at most %d transitions",
                         LIMIT_TRANSITIONS);
    if (!intern_symbol(sketch, symbol, &arrow.symbol, error))
        return sketch_blame(sketch, arrow, error);
    array_push(&sketch->arrows, arrow);
    return true;
}

static bool find_start(const Sketch *sketch, const char *hint, uint32_t *start, Error *error) {
    *start = NO_STATE;
    for (uint32_t state = 0; state < sketch->states.count; state++) {
        if (!sketch->states.items[state].start)
            continue;
        if (*start != NO_STATE)
            return error_set(error, ERROR_BAD_INPUT,
                             "%.60s and %.60s are both start states, so this is not a DFA",
                             state_name(sketch, *start), state_name(sketch, state));
        *start = state;
    }
    return *start != NO_STATE || error_set(error, ERROR_BAD_INPUT, "no start state is marked; %s", hint);
}

static int compare_symbols(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static Names *alphabet_of(const Sketch *sketch, bool sorted, Error *error) {
    size_t k = sketch->symbols.count;
    if (k == 0) {
        error_set(error, ERROR_BAD_INPUT, "there are no transitions, so the alphabet is empty");
        return nullptr;
    }
    g_autofree const char **symbols = g_memdup2(sketch->symbols.items, k * sizeof *symbols);
    if (sorted)
        qsort(symbols, k, sizeof *symbols, compare_symbols);
    return names_new(symbols, k, error);
}

static bool check_size(size_t states, size_t k, Error *error) {
    return (states <= LIMIT_STATES && states * k <= LIMIT_TRANSITIONS) ||
           error_set(
               error, ERROR_TOO_LARGE,
               "there are %zu states over %zu symbols; an automaton has at most %d states and %d transitions",
               states, k, LIMIT_STATES, LIMIT_TRANSITIONS);
}

/* The table's last state is the sink, which is dropped if nothing leads to it. */
static bool fill_table(const Sketch *sketch, const Names *alphabet, Dfa *dfa, Error *error) {
    uint32_t sink = dfa->states - 1, k = dfa->k;
    g_autofree uint32_t *columns = g_new(uint32_t, k);
    for (uint32_t symbol = 0; symbol < k; symbol++)
        names_find(alphabet, sketch->symbols.items[symbol], &columns[symbol]);
    for (size_t i = 0; i < (size_t)dfa->states * k; i++)
        dfa->delta[i] = sink;
    for (uint32_t state = 0; state < sink; state++)
        dfa->accepts[state] = sketch->states.items[state].accepts;

    size_t filled = 0;
    for (size_t i = 0; i < sketch->arrows.count; i++) {
        SketchArrow arrow = sketch->arrows.items[i];
        uint32_t *next = &dfa->delta[(size_t)arrow.from * k + columns[arrow.symbol]];
        if (*next != sink && *next != arrow.to) {
            error_set(
                error, ERROR_BAD_INPUT,
                "on \"%.60s\", %.60s also goes to %.60s, so this is an NFA (nondeterministic), not a DFA",
                sketch->symbols.items[arrow.symbol], state_name(sketch, arrow.from),
                state_name(sketch, *next));
            return sketch_blame(sketch, arrow, error);
        }
        filled += *next == sink;
        *next = arrow.to;
    }
    dfa->states -= filled == (size_t)sink * k;
    return check_size(dfa->states, k, error);
}

Target *sketch_target(const Sketch *sketch, bool as_drawn, const char *start_hint, Error *error) {
    uint32_t start = 0;
    if (!find_start(sketch, start_hint, &start, error))
        return nullptr;
    g_autoptr(Names) alphabet = alphabet_of(sketch, !as_drawn, error);
    if (!alphabet || !check_size(sketch->states.count, alphabet->count, error))
        return nullptr;
    g_autoptr(Dfa) dfa = dfa_new((uint32_t)sketch->states.count + 1, alphabet->count);
    dfa->start = start;
    if (!fill_table(sketch, alphabet, dfa, error))
        return nullptr;
    return target_new(&class_dfa, &(Domain){.alphabet = alphabet},
                      as_drawn ? g_steal_pointer(&dfa) : dfa_minimise(dfa));
}
