/*
 * What is certain: a tree of access words, and every label that has been seen.
 *
 * A transition is a tree edge, or else it is open and its entry in the hypothesis is only a guess. A word
 * that leaves the tree is filed under the first open transition on it, with the rest as a suffix; one that
 * stays in the tree is a state's own label. So each word has one place, and a second label for it is noticed.
 */
#pragma once

#include "client/learners/automata/draft.h"
#include "client/learners/frugal_dfa/pair_map.h"
#include "common/bits.h"

/* Suffixes are interned, so equal ones have equal numbers. */
typedef uint32_t Suffix;
enum { EMPTY_SUFFIX = 0 };
constexpr Suffix NO_SUFFIX = PAIR_ABSENT;

/* A label is 0, 1, or this. */
enum { UNKNOWN = 2 };

/* A transition's word followed by a suffix. */
typedef struct Probe {
    uint32_t transition;
    Suffix suffix;
} Probe;

typedef struct Observation {
    Suffix suffix;
    uint8_t label;
} Observation;
typedef ARRAY(Observation) Observations;

/* An observation as its suffix lists it. */
typedef struct Sighting {
    uint32_t state;
    Symbol symbol;
    uint8_t label;
} Sighting;

typedef struct SuffixFacts {
    Suffix tail; /* all but its first symbol */
    uint32_t length, ones;
    Symbol first;
    uint64_t
        filter; /* filter_bit() of each transition that has it, which spares most look-ups of a long one */
    ARRAY(Sighting) sightings;
} SuffixFacts;

typedef struct StateFacts {
    uint32_t edge; /* the tree edge into it; NO_TRANSITION for the start */
    uint32_t depth;
    /* What was observed after its access word when it joined. These separate it from every older state. */
    Observations witnesses;
} StateFacts;

/* A bit for each suffix that a transition has, which spares most look-ups of a common one. */
enum { SUFFIX_FILTER_BITS = 256 };
typedef struct SuffixFilter {
    uint64_t bits[SUFFIX_FILTER_BITS / 64];
} SuffixFilter;

typedef struct Evidence {
    Draft draft;
    ARRAY(StateFacts) states;
    ARRAY(SuffixFacts) suffixes;
    ByteArray in_tree;              /* for each transition */
    ARRAY(Observations) observed;   /* for each transition; empty for a tree edge */
    ARRAY(SuffixFilter) filters;    /* for each transition */
    PairMap suffix_numbers, labels; /* from (tail, first symbol), and from (transition, suffix) */
    ARRAY(Probe) news;              /* words filed since the learner last emptied this */
    uint32_t accepting;
    bool contradicted;
} Evidence;

void evidence_init(Evidence *evidence, uint32_t k);
void evidence_clear(Evidence *evidence);

/* Entries that a cache may hold, so that memory stays in proportion to what is known. */
static inline size_t evidence_cache_room(const Evidence *evidence) {
    return 16 * (evidence->labels.count + evidence->observed.count) + (1 << 20);
}

Suffix suffix_prepend(Evidence *evidence, Symbol first, Suffix tail);

static inline const SuffixFacts *suffix_facts(const Evidence *evidence, Suffix suffix) {
    return &evidence->suffixes.items[suffix];
}

static inline uint64_t filter_bit(uint32_t transition) {
    return UINT64_C(1) << transition % 64;
}

/* For an open transition. */
static inline uint8_t evidence_label(const Evidence *evidence, Probe probe) {
    if (!(suffix_facts(evidence, probe.suffix)->filter & filter_bit(probe.transition)) ||
        !bit_get(evidence->filters.items[probe.transition].bits, probe.suffix % SUFFIX_FILTER_BITS))
        return UNKNOWN;
    uint32_t label = pair_map_get(&evidence->labels, probe.transition, probe.suffix);
    return label == PAIR_ABSENT ? UNKNOWN : (uint8_t)label;
}

/*
 * Follows tree edges from `*state` along the suffix. It returns the word's place or, if the word ends in the
 * tree, a probe with NO_TRANSITION; `*state` is left at the last state reached.
 */
Probe evidence_locate(const Evidence *evidence, uint32_t *state, Suffix suffix);
/* The label of a state's access word followed by a suffix. */
uint8_t evidence_label_after(const Evidence *evidence, uint32_t state, Suffix suffix);
/* Appends the probe's word. */
void evidence_spell(const Evidence *evidence, Probe probe, Words *words);

/* Each sets `contradicted` if the word has had the other label. The transition may have joined the tree. */
void evidence_record(Evidence *evidence, Probe probe, uint8_t label);
void evidence_record_word(Evidence *evidence, Word word, uint8_t label);

/* Makes an open transition a tree edge to a new state, or with NO_TRANSITION makes the start. */
bool evidence_add_state(Evidence *evidence, uint32_t edge, uint8_t label, Error *error);
