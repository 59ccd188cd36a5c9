#include "client/learners/published/find_vars.h"

#include "client/learners/published/variable_sets.h"

#include <string.h>

/* One call of Findmin or Findmax. It shrinks its set in place. */
typedef struct TermSearch {
    Search search;
    TermKind kind;
    uint64_t *set;
    uint32_t trying; /* the members before this one are known to be needed */
} TermSearch;

static void ask_without_next(Search *search, Scheduler *scheduler) {
    TermSearch *call = (TermSearch *)search;
    uint32_t n = scheduler->batch.vectors.n;
    call->trying = (uint32_t)bits_next(call->set, n, call->trying);
    if (call->trying == n)
        return;
    uint64_t *vector = vectors_add(&scheduler->batch.vectors, call->set);
    bit_flip(vector, call->trying);
    if (call->kind == MAXTERM)
        bits_complement(vector, n);
}

static void drop_if_needless(Search *search, Scheduler *, const uint8_t *labels) {
    TermSearch *call = (TermSearch *)search;
    bit_put(call->set, call->trying++, labels[0] != call->kind);
}

static const SearchMethods term_search = {.ask = ask_without_next, .hear = drop_if_needless};

static TermSearch find_min(uint64_t *set) {
    return (TermSearch){{&term_search}, MINTERM, set, 0};
}

static TermSearch find_max(uint64_t *set) {
    return (TermSearch){{&term_search}, MAXTERM, set, 0};
}

static void record_term(VariableTerms *terms, TermKind kind, size_t place) {
    const uint64_t *set = vectors_at(&terms->sets, place);
    size_t n = terms->sets.n;
    for (size_t i = bits_next(set, n, 0); i < n; i = bits_next(set, n, i + 1)) {
        terms->index[kind][i] = (uint32_t)place;
        bit_put(terms->has[kind], i, true);
    }
}

/* Shrinks each set from `first` on to a term, side by side. */
static bool find_terms(Scheduler *scheduler, VariableTerms *terms, TermKind kind, size_t first,
                       Error *error) {
    size_t count = terms->sets.count - first;
    g_autofree TermSearch *calls = g_new(TermSearch, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t *set = vectors_at(&terms->sets, first + i);
        calls[i] = kind == MINTERM ? find_min(set) : find_max(set);
        scheduler_start(scheduler, &calls[i].search);
    }
    if (!scheduler_run(scheduler, error))
        return false;
    for (size_t i = 0; i < count; i++)
        record_term(terms, kind, first + i);
    return true;
}

/* Lemma 7: every term of this kind within (V_n - the variable's other term) + {variable} contains it. */
static void add_starting_set(VariableTerms *terms, TermKind kind, uint32_t variable) {
    uint64_t *set = vectors_add(&terms->sets, nullptr);
    memcpy(set, term_of(terms, !kind, variable), bits_blocks(terms->sets.n) * sizeof *set);
    bits_complement(set, terms->sets.n);
    bit_put(set, variable, true);
}

/*
 * Step 3, for this variable and for all in its term that lack the same thing. By Lemma 3 each new term holds
 * just one of them, so no call changes the input of another or makes it needless.
 */
static bool complete_term(Scheduler *scheduler, VariableTerms *terms, uint32_t variable, Error *error) {
    TermKind lacking = bit_get(terms->has[MINTERM], variable) ? MAXTERM : MINTERM;
    size_t first = terms->sets.count, n = terms->sets.n;
    g_autofree uint64_t *group = g_new0(uint64_t, bits_blocks(n));
    for (size_t i = 0; i < bits_blocks(n); i++)
        group[i] = term_of(terms, !lacking, variable)[i] & ~terms->has[lacking][i];

    for (size_t i = bits_next(group, n, 0); i < n; i = bits_next(group, n, i + 1))
        add_starting_set(terms, lacking, (uint32_t)i);
    if (!find_terms(scheduler, terms, lacking, first, error))
        return false;
    for (size_t i = bits_next(group, n, 0); i < n; i = bits_next(group, n, i + 1))
        if (!bit_get(terms->has[lacking], i))
            return error_set(
                error, ERROR_NOT_LEARNED,
                "the answers fit no read-once formula of the promised signs: x%zu is in a %s but in no %s",
                i + 1, lacking == MAXTERM ? "minterm" : "maxterm",
                lacking == MAXTERM ? "maxterm" : "minterm");
    return true;
}

/* The first variable that has exactly one of its two terms, or n. */
static uint32_t first_incomplete(const VariableTerms *terms) {
    for (uint32_t i = 0; i < bits_blocks(terms->sets.n); i++) {
        uint64_t incomplete = terms->has[MINTERM][i] ^ terms->has[MAXTERM][i];
        if (incomplete)
            return i * 64 + (uint32_t)__builtin_ctzll(incomplete);
    }
    return terms->sets.n;
}

bool find_vars(Scheduler *scheduler, VariableTerms *terms, Error *error) {
    uint32_t n = scheduler->oracle->domain.n;
    terms->sets.n = n;
    for (TermKind kind = 0; kind < TERM_KINDS; kind++) {
        terms->index[kind] = g_new0(uint32_t, n);
        terms->has[kind] = g_new0(uint64_t, bits_blocks(n));
    }

    bits_fill(vectors_add(&terms->sets, nullptr), n, true);
    if (!find_terms(scheduler, terms, MINTERM, 0, error))
        return false;
    if (first_incomplete(terms) == n)
        return error_set(error, ERROR_NOT_LEARNED,
                         "the answers disagree: one vector is labelled both 0 and 1");

    for (uint32_t variable = first_incomplete(terms); variable < n; variable = first_incomplete(terms))
        if (!complete_term(scheduler, terms, variable, error))
            return false;
    return true;
}

void variable_terms_clear(VariableTerms *terms) {
    vectors_free(&terms->sets);
    for (TermKind kind = 0; kind < TERM_KINDS; kind++) {
        g_clear_pointer(&terms->index[kind], g_free);
        g_clear_pointer(&terms->has[kind], g_free);
    }
}
