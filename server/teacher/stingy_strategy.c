/*
 * Of several counterexamples, the one that tells least. A learner must find the edge of the region where it
 * is wrong, and a point whose neighbours are counterexamples too says nothing of where that edge lies.
 */
#include "server/teacher/honest.h"

enum { RANDOM_CANDIDATES = 7, NEIGHBOURS = 32 };

/* Flips one bit: each in turn where there are few, and otherwise random ones. */
static void add_vector_neighbours(const uint64_t *centre, Random *random, Vectors *neighbours) {
    uint32_t n = neighbours->n;
    for (uint32_t i = 0; i < MIN(n, NEIGHBOURS); i++)
        bit_flip(vectors_add(neighbours, centre), n <= NEIGHBOURS ? i : random_below(random, n));
}

/* Inserts one symbol, or deletes one. */
static void add_word_neighbours(Word centre, uint32_t k, Random *random, Words *neighbours) {
    for (uint32_t i = 0; i < NEIGHBOURS; i++) {
        bool deletes = i % 2 == 1 && centre.length > 0;
        size_t cut = random_below(random, (uint32_t)centre.length + !deletes), rest = cut + deletes;
        Symbol inserted = (Symbol)random_below(random, k);
        words_extend(neighbours, (Word){centre.symbols, cut});
        words_extend(neighbours, (Word){&inserted, !deletes});
        words_add(neighbours, (Word){centre.symbols + rest, centre.length - rest});
    }
}

/* Each candidate is judged with its own copy of one stream, so that all face the same changes. */
static size_t wrong_neighbours(const Target *target, const Concept *hypothesis, const Points *candidates,
                               size_t index, Random random) {
    const Domain *domain = &target->domain;
    g_auto(Points) neighbours = {};
    points_reset(&neighbours, domain);
    if (domain->alphabet)
        add_word_neighbours(words_at(&candidates->words, index), domain->alphabet->count, &random,
                            &neighbours.words);
    else
        add_vector_neighbours(vectors_at(&candidates->vectors, index), &random, &neighbours.vectors);
    uint8_t truth[NEIGHBOURS], claimed[NEIGHBOURS];
    concept_label(&target->secret, &neighbours, truth);
    concept_label(hypothesis, &neighbours, claimed);
    size_t wrong = 0;
    for (size_t i = 0; i < points_count(&neighbours); i++)
        wrong += truth[i] != claimed[i];
    return wrong;
}

static bool add_candidate(const Target *target, const Concept *hypothesis, Order order, Random *random,
                          Points *candidates) {
    return strategy_first.differ(target, hypothesis, &(Preference){order, random, 0}, candidates);
}

static bool differ_stingily(const Target *target, const Concept *hypothesis, const Preference *preference,
                            Points *found) {
    g_auto(Points) candidates = {};
    points_reset(&candidates, &target->domain);
    if (!add_candidate(target, hypothesis, ORDER_FIRST, preference->random, &candidates))
        return false;
    if (!target->domain.alphabet)
        add_candidate(target, hypothesis, ORDER_LAST, preference->random, &candidates);
    for (int i = 0; i < RANDOM_CANDIDATES; i++)
        add_candidate(target, hypothesis, ORDER_RANDOM, preference->random, &candidates);

    size_t best = 0, most = 0;
    for (size_t i = 0; i < points_count(&candidates); i++) {
        size_t wrong = wrong_neighbours(target, hypothesis, &candidates, i, *preference->random);
        best = wrong > most ? i : best;
        most = MAX(most, wrong);
    }
    points_add(found, &candidates, best);
    return true;
}

const Strategy strategy_stingy = {
    .name = "stingy",
    .usage = "",
    .summary = "of several counterexamples, the one with the most others next to it",
    .for_vectors = true,
    .for_words = true,
    .order = ORDER_RANDOM,
    .extra_comparisons = 2 * RANDOM_CANDIDATES,
    .differ = differ_stingily,
};
