#include "tests/support/automata.h"

#include <string.h>

/* Counts through the transitions and then the labels, like an odometer. False when it wraps round. */
static bool next_table(Dfa *dfa) {
    for (uint32_t i = 0; i < dfa->states * dfa->k; i++)
        if ((dfa->delta[i] = (dfa->delta[i] + 1) % dfa->states) != 0)
            return true;
    for (uint32_t state = 0; state < dfa->states; state++)
        if ((dfa->accepts[state] ^= 1) != 0)
            return true;
    return false;
}

size_t each_binary_dfa(uint32_t most_states, void (*visit)(const Dfa *dfa, void *context), void *context) {
    size_t count = 0;
    for (uint32_t states = 1; states <= most_states; states++) {
        g_autoptr(Dfa) dfa = dfa_new(states, 2);
        do {
            visit(dfa, context);
            count++;
        } while (next_table(dfa));
    }
    return count;
}

Dfa *random_dfa(Random *random, uint32_t states, uint32_t k) {
    Dfa *dfa = dfa_new(states, k);
    dfa->start = random_below(random, states);
    for (uint32_t state = 0; state < states; state++)
        dfa->accepts[state] = random_bit(random);
    for (uint32_t i = 0; i < states * k; i++)
        dfa->delta[i] = random_below(random, states);
    return dfa;
}

Dfa *varied_dfa(Random *random, uint32_t most_states) {
    Dfa *dfa = random_dfa(random, 1 + random_below(random, most_states), 1 + random_below(random, 5));
    uint32_t habit = random_below(random, 4), rarity = 1 + random_below(random, 2) * random_below(random, 8);
    for (uint32_t i = 0; i < dfa->states * dfa->k; i++) {
        uint32_t usual[] = {dfa->delta[i], i / dfa->k, dfa->start, (i / dfa->k + 1) % dfa->states};
        if (random_below(random, 4) > 0)
            dfa->delta[i] = usual[habit];
    }
    for (uint32_t state = 0; state < dfa->states; state++)
        dfa->accepts[state] &= random_below(random, rarity) == 0;
    return dfa;
}

bool same_table(const Dfa *one, const Dfa *other) {
    return one->states == other->states && one->k == other->k && one->start == other->start &&
           memcmp(one->accepts, other->accepts, one->states) == 0 &&
           memcmp(one->delta, other->delta, (size_t)one->states * one->k * sizeof *one->delta) == 0;
}

Dfa *disguised_dfa(const Dfa *dfa, Random *random) {
    Dfa *twin = dfa_new(2 * dfa->states, dfa->k);
    g_autofree uint32_t *numbers = random_permutation(random, twin->states);
    twin->start = numbers[2 * dfa->start];
    for (uint32_t state = 0; state < twin->states; state++) {
        twin->accepts[numbers[state]] = dfa->accepts[state / 2];
        for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
            twin->delta[numbers[state] * dfa->k + symbol] =
                numbers[2 * dfa_next(dfa, state / 2, (Symbol)symbol) + random_bit(random)];
    }
    return twin;
}

Domain letters_domain(uint32_t k) {
    g_auto(GStrv) letters = g_new0(char *, k + 1);
    for (uint32_t i = 0; i < k; i++)
        letters[i] = g_strnfill(1, (char)('a' + i));
    return (Domain){.alphabet = names_new((const char *const *)letters, k, &(Error){})};
}

Target *dfa_target(const Dfa *dfa) {
    Domain domain = letters_domain(dfa->k);
    Target *target = target_new(&class_dfa, &domain, dfa_copy(dfa));
    domain_clear(&domain);
    return target;
}

bool brute_first_difference(const Dfa *left, const Dfa *right, Words *found) {
    g_autofree bool *seen = g_new0(bool, (size_t)left->states * right->states);
    g_auto(Points) queue = {};
    words_end(&queue.words);
    bool differ = false;
    for (size_t head = 0; !differ && head < words_count(&queue.words); head++) {
        Word word = words_at(&queue.words, head);
        uint32_t p = dfa_run(left, left->start, word), q = dfa_run(right, right->start, word);
        differ = left->accepts[p] != right->accepts[q];
        if (differ && found)
            words_add(found, word);
        if (seen[(size_t)p * right->states + q])
            continue;
        seen[(size_t)p * right->states + q] = true;
        g_autofree Symbol *copy = g_memdup2(word.symbols, word.length * sizeof(Symbol));
        for (uint32_t symbol = 0; symbol < left->k; symbol++) {
            words_extend(&queue.words, (Word){copy, word.length});
            words_add(&queue.words, (Word){&(Symbol){(Symbol)symbol}, 1});
        }
    }
    return differ;
}
