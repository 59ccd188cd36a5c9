#include "tests/support/automata.h"

#include <criterion/criterion.h>
#include <string.h>

/* The counterexample in letters, checked by evaluation, or NULL. */
static char *difference(const Dfa *left, const Dfa *right, Order order, uint32_t length, uint64_t seed) {
    Random random;
    random_init(&random, "differ", "test", seed);
    g_auto(Points) found = {};
    if (!dfa_representation.differ(left, right, &(Preference){order, &random, length}, &found))
        return nullptr;
    Word word = words_at(&found.words, 0);
    cr_assert_neq(dfa_accepts(left, word), dfa_accepts(right, word));
    char *text = g_malloc0(word.length + 1);
    for (size_t i = 0; i < word.length; i++)
        text[i] = (char)('a' + word.symbols[i]);
    return text;
}

/* The longest counterexample's length, or some length of at least `enough`, from the pairs at each depth. */
static size_t brute_longest(const Dfa *left, const Dfa *right, size_t enough) {
    size_t pairs = (size_t)left->states * right->states, longest = 0;
    g_autofree bool *now = g_new0(bool, pairs);
    now[left->start * right->states + right->start] = true;
    for (size_t depth = 0; depth <= enough + pairs && longest < enough; depth++) {
        bool *next = g_new0(bool, pairs);
        for (uint32_t pair = 0; pair < pairs; pair++) {
            uint32_t p = pair / right->states, q = pair % right->states;
            if (now[pair] && left->accepts[p] != right->accepts[q])
                longest = depth;
            for (uint32_t a = 0; now[pair] && a < left->k; a++)
                next[dfa_next(left, p, a) * right->states + dfa_next(right, q, a)] = true;
        }
        g_free(now);
        now = next;
    }
    return longest;
}

static void check_pair(const Dfa *left, const Dfa *right, Random *random) {
    g_auto(Points) truth = {};
    bool differ = brute_first_difference(left, right, &truth.words);
    g_autoptr(Dfa) left_twin = disguised_dfa(left, random);
    g_autoptr(Dfa) right_twin = disguised_dfa(right, random);
    const Order orders[] = {ORDER_FIRST, ORDER_RANDOM, ORDER_LONG};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        uint32_t length = random_below(random, 30);
        uint64_t seed = random_next(random);
        g_autofree char *word = difference(left, right, orders[i], length, seed);
        g_autofree char *again = difference(left_twin, right_twin, orders[i], length, seed);
        cr_assert_eq(word != nullptr, differ);
        cr_assert_eq(g_strcmp0(word, again), 0);
        if (word && orders[i] == ORDER_LONG)
            cr_assert_geq(strlen(word), MIN(length, brute_longest(left, right, length)));
        if (word && orders[i] == ORDER_FIRST) {
            Word least = words_at(&truth.words, 0);
            cr_assert_eq(strlen(word), least.length);
            for (size_t at = 0; at < least.length; at++)
                cr_assert_eq(word[at], 'a' + least.symbols[at]);
        }
    }
}

Test(differ, agrees_with_brute_force_however_the_automata_are_written) {
    Random random;
    random_init(&random, "pairs", "test", 0);
    for (int round = 0; round < 3000; round++) {
        uint32_t states = 1 + random_below(&random, 12), k = 1 + random_below(&random, 3);
        g_autoptr(Dfa) left = random_dfa(&random, states, k);
        /* Forward transitions make sinks and finite differences; some rounds keep a few loops. */
        for (uint32_t i = 0; round % 3 && i < states * k; i++)
            if (round % 3 == 1 || random_below(&random, 8))
                left->delta[i] = MIN(i / k + 1 + left->delta[i] % 3, states - 1);
        g_autoptr(Dfa) other = random_dfa(&random, 1 + random_below(&random, 6), k);
        g_autoptr(Dfa) near = dfa_copy(left);
        near->delta[random_below(&random, states * k)] = random_below(&random, states);
        check_pair(left, round % 4 ? near : other, &random);
    }
}

Test(differ, agrees_with_brute_force_on_larger_automata) {
    Random random;
    random_init(&random, "larger", "test", 0);
    for (int round = 0; round < 12; round++) {
        g_autoptr(Dfa) left = random_dfa(&random, 600, 2);
        g_autoptr(Dfa) right = dfa_copy(left);
        right->accepts[round % 2 ? dfa_next(left, left->start, 1) : random_below(&random, 600)] ^= 1;
        if (brute_first_difference(left, right, nullptr))
            check_pair(left, right, &random);
    }
}

/* Accepts just a^(states - 2). */
static Dfa *chain(uint32_t states) {
    Dfa *dfa = dfa_new(states, 2);
    for (uint32_t i = 0; i < 2 * states; i++)
        dfa->delta[i] = i % 2 ? states - 1 : MIN(i / 2 + 1, states - 1);
    dfa->accepts[states - 2] = 1;
    return dfa;
}

Test(differ, is_exact_at_a_million_states) {
    g_autoptr(Dfa) deep = chain(LIMIT_STATES);
    g_autoptr(Dfa) empty = dfa_new(1, 2);
    g_autofree char *word = difference(deep, empty, ORDER_FIRST, 0, 0);
    cr_assert_eq(strlen(word), LIMIT_STATES - 2);
    cr_assert_null(difference(deep, deep, ORDER_FIRST, 0, 0));
}

Test(differ, long_words_steer_clear_of_a_common_sink) {
    g_autoptr(Dfa) loop = chain(50);
    loop->delta[2 * 20 + 1] = 0;
    g_autoptr(Dfa) empty = dfa_new(1, 2);
    g_autofree char *word = difference(loop, empty, ORDER_LONG, 10000, 0);
    cr_assert(strlen(word) >= 10000 && strlen(word) < 10050);
}

Test(differ, random_words_vary_and_stay_modest) {
    Random random;
    random_init(&random, "vary", "test", 0);
    g_autoptr(Dfa) left = random_dfa(&random, 40, 3);
    g_autoptr(Dfa) right = dfa_copy(left);
    right->accepts[dfa_next(left, left->start, 2)] ^= 1;
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (uint64_t seed = 0; seed < 200; seed++) {
        char *word = difference(left, right, ORDER_RANDOM, 0, seed);
        cr_assert_lt(strlen(word), 30);
        g_hash_table_add(words, word);
    }
    cr_assert_gt(g_hash_table_size(words), 100);
}
