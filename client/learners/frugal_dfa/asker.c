#include "client/learners/frugal_dfa/asker.h"

#include <stdlib.h>

enum { UNAUDITED_STATES = 64 };

void asker_init(Asker *asker, Oracle *oracle, Evidence *evidence) {
    *asker = (Asker){oracle, evidence, .least_counterexamples = g_strcmp0(oracle->strategy, "first") == 0};
}

void asker_clear(Asker *asker) {
    array_free(&asker->wanted);
    dfa_free(asker->vouched);
    words_free(&asker->horizon);
    words_free(&asker->spelling);
    answer_free(&asker->answer);
}

static int compare_symbols(const Symbol *left, const Symbol *right, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return 0;
}

static bool is_below_horizon(const Asker *asker, Word word) {
    size_t length = asker->horizon.symbols.count;
    if (word.length != length)
        return word.length < length;
    return compare_symbols(word.symbols, asker->horizon.symbols.items, length) < 0;
}

static bool promise_is_broken(Error *error) {
    return teacher_contradicts_itself("it promised the least counterexamples, but passed over one", error);
}

/* The word lasts until the next. */
static Word spell(Asker *asker, Probe probe) {
    words_reset(&asker->spelling);
    evidence_spell(asker->evidence, probe, &asker->spelling);
    return words_at(&asker->spelling, 0);
}

FreeRange asker_free_range(Asker *asker, uint32_t transition) {
    const Evidence *evidence = asker->evidence;
    uint32_t depth = evidence->states.items[transition / evidence->draft.dfa.k].depth;
    FreeRange range = {(int64_t)asker->horizon.symbols.count - depth - 1, 0};
    if (range.room >= 0) {
        Word word = spell(asker, (Probe){transition, EMPTY_SUFFIX});
        range.order = compare_symbols(word.symbols, asker->horizon.symbols.items, word.length);
    }
    return range;
}

bool asker_is_free(const Asker *asker, FreeRange range, Suffix suffix) {
    const SuffixFacts *facts = suffix_facts(asker->evidence, suffix);
    if (facts->length != range.room)
        return facts->length < range.room;
    if (range.order != 0)
        return range.order < 0;
    for (; facts->length > 0; facts = suffix_facts(asker->evidence, facts->tail)) {
        Symbol bound = asker->horizon.symbols.items[asker->horizon.symbols.count - facts->length];
        if (facts->first != bound)
            return facts->first < bound;
    }
    return false;
}

/*
 * False free labels could make states without end, and no EQ would come to expose them. So while the
 * hypothesis is far larger than the vouched one, a few are really asked, at intervals that grow
 * geometrically.
 */
static bool audit_is_due(Asker *asker) {
    if (asker->evidence->states.count <= 2 * (size_t)asker->vouched->states + UNAUDITED_STATES ||
        asker->suspect_labels++ < asker->next_audit)
        return false;
    asker->next_audit = asker->suspect_labels + asker->suspect_labels / 8;
    return true;
}

void asker_want(Asker *asker, Probe probe) {
    if (asker_is_free(asker, asker_free_range(asker, probe.transition), probe.suffix) && !audit_is_due(asker))
        evidence_record(asker->evidence, probe, dfa_accepts(asker->vouched, spell(asker, probe)));
    else
        array_push(&asker->wanted, probe);
}

static int compare_probes(const void *left, const void *right) {
    const Probe *one = left, *other = right;
    if (one->transition != other->transition)
        return one->transition < other->transition ? -1 : 1;
    return (one->suffix > other->suffix) - (one->suffix < other->suffix);
}

/* The tree may have grown since a word was wanted, and several transitions may have wanted it. */
static void drop_needless(Asker *asker) {
    const Evidence *evidence = asker->evidence;
    Probe *wanted = asker->wanted.items;
    size_t unknown = 0;
    for (size_t i = 0; i < asker->wanted.count; i++) {
        Probe probe = wanted[i];
        uint32_t state = evidence->draft.dfa.delta[probe.transition];
        if (evidence->in_tree.items[probe.transition])
            probe = evidence_locate(evidence, &state, probe.suffix);
        if (probe.transition != NO_TRANSITION && evidence_label(evidence, probe) == UNKNOWN)
            wanted[unknown++] = probe;
    }
    if (unknown > 1)
        qsort(wanted, unknown, sizeof *wanted, compare_probes);
    asker->wanted.count = 0;
    for (size_t i = 0; i < unknown; i++)
        if (i == 0 || compare_probes(&wanted[i], &array_last(&asker->wanted)) != 0)
            wanted[asker->wanted.count++] = wanted[i];
}

bool asker_flush(Asker *asker, Error *error) {
    drop_needless(asker);
    words_reset(&asker->spelling);
    for (size_t i = 0; i < asker->wanted.count; i++)
        evidence_spell(asker->evidence, asker->wanted.items[i], &asker->spelling);
    if (!oracle_mq_words(asker->oracle, &asker->spelling, &asker->answer, error))
        return false;
    for (size_t i = 0; i < asker->wanted.count; i++) {
        Word word = words_at(&asker->spelling, i);
        uint8_t label = asker->answer.labels.items[i];
        if (is_below_horizon(asker, word) && dfa_accepts(asker->vouched, word) != label)
            return promise_is_broken(error);
        evidence_record(asker->evidence, asker->wanted.items[i], label);
    }
    asker->mqs += asker->wanted.count;
    asker->wanted.count = 0;
    return !asker->evidence->contradicted || teacher_gave_both_labels(error);
}

/* Where the hypothesis has changed its mind below the horizon, it is wrong. */
static bool file_free_counterexample(Asker *asker) {
    g_auto(Points) found = {};
    if (!asker->vouched || !dfa_least_difference(asker->vouched, &asker->evidence->draft.dfa, &found.words))
        return false;
    Word word = words_at(&found.words, 0);
    if (!is_below_horizon(asker, word))
        return false;
    evidence_record_word(asker->evidence, word, dfa_accepts(asker->vouched, word));
    return true;
}

static bool move_horizon(Asker *asker, Word counterexample, Error *error) {
    if (is_below_horizon(asker, counterexample))
        return promise_is_broken(error);
    dfa_free(asker->vouched);
    asker->vouched = dfa_copy(&asker->evidence->draft.dfa);
    words_reset(&asker->horizon);
    words_add(&asker->horizon, counterexample);
    return true;
}

bool asker_challenge(Asker *asker, bool *equal, Error *error) {
    if (file_free_counterexample(asker))
        return true;
    if (!draft_propose(&asker->evidence->draft, asker->oracle, &asker->answer, error))
        return false;
    asker->eqs++;
    if ((*equal = asker->answer.holds))
        return true;
    Word counterexample = words_at(&asker->answer.points.words, 0);
    evidence_record_word(asker->evidence, counterexample, asker->answer.labels.items[0]);
    return !asker->least_counterexamples || move_horizon(asker, counterexample, error);
}
