#include "client/learners/automata/inquiry.h"

void inquiry_init(Inquiry *inquiry, Oracle *oracle) {
    *inquiry = (Inquiry){.draft.dfa.k = oracle->domain.alphabet->count};
    cache_init(&inquiry->cache, oracle);
}

void inquiry_clear(Inquiry *inquiry) {
    cache_clear(&inquiry->cache);
    draft_clear(&inquiry->draft);
    array_free(&inquiry->access);
    array_free(&inquiry->through);
    answer_free(&inquiry->verdict);
}

bool inquiry_add_state(Inquiry *inquiry, Piece access, uint8_t label, Error *error) {
    if (!draft_add_state(&inquiry->draft, label, error))
        return false;
    array_push(&inquiry->access, access);
    for (uint32_t symbol = 0; symbol < inquiry->draft.dfa.k; symbol++)
        array_push(&inquiry->through, cache_extend(&inquiry->cache, access, (Symbol)symbol));
    return true;
}

bool inquiry_propose(Inquiry *inquiry, Concept *result, Counterexample *counterexample, Error *error) {
    Answer *verdict = &inquiry->verdict;
    if (!draft_propose(&inquiry->draft, inquiry->cache.oracle, verdict, error))
        return false;
    if (!verdict->holds) {
        counterexample->label = verdict->labels.items[0];
        return cache_tell(&inquiry->cache, words_at(&verdict->points.words, 0), counterexample->label,
                          &counterexample->word, error);
    }
    if (!cache_agrees(&inquiry->cache, &inquiry->draft.dfa))
        return teacher_accepted_wrongly(error);
    *result = dfa_concept(dfa_copy(&inquiry->draft.dfa));
    return true;
}

/*
 * The lecture's Lemma 4. Position i is correct if replacing the first i symbols by the access word of the
 * state that they reach keeps the word's label. The first position is correct and the last is not, so
 * bisection finds a correct one just before an incorrect one.
 */
bool inquiry_find_breakpoint(Inquiry *inquiry, Counterexample counterexample, Breakpoint *found,
                             Error *error) {
    WordCache *cache = &inquiry->cache;
    const Dfa *dfa = &inquiry->draft.dfa;
    size_t correct = 0, incorrect = cache_text(cache, counterexample.word).length;
    uint32_t correct_state = dfa->start;
    Piece incorrect_tail = EMPTY_PIECE;
    while (incorrect - correct > 1) {
        size_t middle = (correct + incorrect) / 2;
        Word between = {cache_text(cache, counterexample.word).symbols + correct, middle - correct};
        uint32_t state = dfa_run(dfa, correct_state, between);
        Piece tail = cache_tail(cache, counterexample.word, middle);
        uint8_t label = 0;
        if (!cache_ask(cache, inquiry->access.items[state], tail, &label, error))
            return false;
        if (label == counterexample.label)
            correct = middle, correct_state = state;
        else
            incorrect = middle, incorrect_tail = tail;
    }
    Symbol symbol = cache_text(cache, counterexample.word).symbols[correct];
    *found = (Breakpoint){correct_state * dfa->k + symbol, incorrect_tail, counterexample.label};
    return true;
}

void inquiry_bound(const Domain *domain, const Concept *learned, uint64_t longest_counterexample,
                   Budget *ceiling) {
    uint64_t n = ((const Dfa *)learned->value)->states, k = domain->alphabet->count;
    uint64_t search = longest_counterexample > 1 ? g_bit_storage(longest_counterexample - 1) : 0;
    ceiling->queries[QUERY_EQ] = n;
    ceiling->queries[QUERY_MQ] = (n * k + 1) * n + (n - 1) * search;
}
