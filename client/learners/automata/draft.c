#include "client/learners/automata/draft.h"

const ConceptClass *const automaton_classes[] = {&class_dfa, nullptr};

bool draft_add_state(Draft *draft, uint8_t label, Error *error) {
    Dfa *dfa = &draft->dfa;
    if (!dfa_check_size((size_t)dfa->states + 1, dfa->k, error)) {
        error->code = ERROR_NOT_LEARNED;
        return error_at(error, "the answers fit no automaton within the limits");
    }
    if (dfa->states == draft->capacity) {
        draft->capacity = MAX(2 * draft->capacity, 16);
        dfa->accepts = g_renew(uint8_t, dfa->accepts, draft->capacity);
        dfa->delta = g_renew(uint32_t, dfa->delta, (size_t)draft->capacity * dfa->k);
    }
    uint32_t state = dfa->states++;
    dfa->accepts[state] = label;
    for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
        dfa->delta[state * dfa->k + symbol] = state;
    return true;
}

void draft_clear(Draft *draft) {
    g_free(draft->dfa.accepts);
    g_free(draft->dfa.delta);
}

bool teacher_contradicts_itself(const char *how, Error *error) {
    return error_set(error, ERROR_NOT_LEARNED, "the teacher contradicts itself: %s", how);
}

bool draft_propose(Draft *draft, Oracle *oracle, Answer *answer, Error *error) {
    if (!oracle_eq(oracle, dfa_concept(&draft->dfa), answer, error))
        return false;
    return answer->holds ||
           dfa_accepts(&draft->dfa, words_at(&answer->points.words, 0)) != answer->labels.items[0] ||
           teacher_contradicts_itself("it gave a counterexample that the hypothesis labels correctly", error);
}

bool teacher_gave_both_labels(Error *error) {
    return teacher_contradicts_itself("its answers give one word both labels", error);
}

bool teacher_accepted_wrongly(Error *error) {
    return teacher_contradicts_itself("it accepted a hypothesis that disagrees with one of its answers",
                                      error);
}
