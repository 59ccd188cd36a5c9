#include "client/learners/frugal_dfa/evidence.h"

void evidence_init(Evidence *evidence, uint32_t k) {
    *evidence = (Evidence){.draft.dfa.k = k};
    pair_map_init(&evidence->suffix_numbers);
    pair_map_init(&evidence->labels);
    array_push(&evidence->suffixes, (SuffixFacts){});
}

void evidence_clear(Evidence *evidence) {
    for (size_t i = 0; i < evidence->states.count; i++)
        array_free(&evidence->states.items[i].witnesses);
    for (size_t i = 0; i < evidence->suffixes.count; i++)
        array_free(&evidence->suffixes.items[i].sightings);
    for (size_t i = 0; i < evidence->observed.count; i++)
        array_free(&evidence->observed.items[i]);
    draft_clear(&evidence->draft);
    array_free(&evidence->states);
    array_free(&evidence->suffixes);
    array_free(&evidence->in_tree);
    array_free(&evidence->observed);
    array_free(&evidence->filters);
    array_free(&evidence->news);
    pair_map_clear(&evidence->suffix_numbers);
    pair_map_clear(&evidence->labels);
}

Suffix suffix_prepend(Evidence *evidence, Symbol first, Suffix tail) {
    Suffix suffix = pair_map_get(&evidence->suffix_numbers, tail, first);
    if (suffix != NO_SUFFIX)
        return suffix;
    suffix = (Suffix)evidence->suffixes.count;
    pair_map_set(&evidence->suffix_numbers, tail, first, suffix);
    array_push(
        &evidence->suffixes,
        (SuffixFacts){.tail = tail, .length = suffix_facts(evidence, tail)->length + 1, .first = first});
    return suffix;
}

Probe evidence_locate(const Evidence *evidence, uint32_t *state, Suffix suffix) {
    const Dfa *dfa = &evidence->draft.dfa;
    while (suffix != EMPTY_SUFFIX) {
        uint32_t transition = *state * dfa->k + suffix_facts(evidence, suffix)->first;
        suffix = suffix_facts(evidence, suffix)->tail;
        if (!evidence->in_tree.items[transition])
            return (Probe){transition, suffix};
        *state = dfa->delta[transition];
    }
    return (Probe){NO_TRANSITION, EMPTY_SUFFIX};
}

uint8_t evidence_label_after(const Evidence *evidence, uint32_t state, Suffix suffix) {
    Probe place = evidence_locate(evidence, &state, suffix);
    return place.transition == NO_TRANSITION ? evidence->draft.dfa.accepts[state]
                                             : evidence_label(evidence, place);
}

void evidence_spell(const Evidence *evidence, Probe probe, Words *words) {
    uint32_t k = evidence->draft.dfa.k;
    size_t cut = words->symbols.count + evidence->states.items[probe.transition / k].depth + 1;
    array_resize(&words->symbols, cut + suffix_facts(evidence, probe.suffix)->length);
    Symbol *next = words->symbols.items + cut;
    for (uint32_t edge = probe.transition; edge != NO_TRANSITION;
         edge = evidence->states.items[edge / k].edge)
        *--next = (Symbol)(edge % k);
    next = words->symbols.items + cut;
    for (Suffix rest = probe.suffix; rest != EMPTY_SUFFIX; rest = suffix_facts(evidence, rest)->tail)
        *next++ = suffix_facts(evidence, rest)->first;
    words_end(words);
}

/* A word that is already on file is news again, since it may be a counterexample that was overlooked. */
static void file(Evidence *evidence, Probe place, uint8_t label) {
    array_push(&evidence->news, place);
    uint8_t known = evidence_label(evidence, place);
    if (known != UNKNOWN) {
        evidence->contradicted |= known != label;
        return;
    }
    uint32_t k = evidence->draft.dfa.k;
    SuffixFacts *suffix = &evidence->suffixes.items[place.suffix];
    pair_map_set(&evidence->labels, place.transition, place.suffix, label);
    array_push(&evidence->observed.items[place.transition], (Observation){place.suffix, label});
    array_push(&suffix->sightings, (Sighting){place.transition / k, (Symbol)(place.transition % k), label});
    bit_put(evidence->filters.items[place.transition].bits, place.suffix % SUFFIX_FILTER_BITS, true);
    suffix->ones += label;
    suffix->filter |= filter_bit(place.transition);
}

static void record_after(Evidence *evidence, uint32_t state, Suffix suffix, uint8_t label) {
    Probe place = evidence_locate(evidence, &state, suffix);
    if (place.transition == NO_TRANSITION)
        evidence->contradicted |= evidence->draft.dfa.accepts[state] != label;
    else
        file(evidence, place, label);
}

void evidence_record(Evidence *evidence, Probe probe, uint8_t label) {
    if (evidence->in_tree.items[probe.transition])
        record_after(evidence, evidence->draft.dfa.delta[probe.transition], probe.suffix, label);
    else
        file(evidence, probe, label);
}

void evidence_record_word(Evidence *evidence, Word word, uint8_t label) {
    Suffix suffix = EMPTY_SUFFIX;
    for (size_t i = word.length; i-- > 0;)
        suffix = suffix_prepend(evidence, word.symbols[i], suffix);
    record_after(evidence, 0, suffix, label);
}

bool evidence_add_state(Evidence *evidence, uint32_t edge, uint8_t label, Error *error) {
    Dfa *dfa = &evidence->draft.dfa;
    uint32_t state = dfa->states;
    if (!draft_add_state(&evidence->draft, label, error))
        return false;
    evidence->accepting += label;
    StateFacts facts = {.edge = edge};
    if (edge != NO_TRANSITION) {
        facts.depth = evidence->states.items[edge / dfa->k].depth + 1;
        facts.witnesses = evidence->observed.items[edge];
        evidence->observed.items[edge] = (Observations){};
        evidence->in_tree.items[edge] = true;
        dfa->delta[edge] = state;
    }
    array_push(&evidence->states, facts);
    for (uint32_t symbol = 0; symbol < dfa->k; symbol++) {
        array_push(&evidence->in_tree, false);
        array_push(&evidence->filters, (SuffixFilter){});
        array_push(&evidence->observed, (Observations){});
    }
    for (size_t i = 0; i < facts.witnesses.count; i++)
        record_after(evidence, state, facts.witnesses.items[i].suffix, facts.witnesses.items[i].label);
    return true;
}
