#include "tests/support/automata.h"

#include <criterion/criterion.h>

/* The reachable states that no earlier reachable one is equivalent to. */
static uint32_t brute_size(const Dfa *dfa) {
    g_autofree bool *reached = g_new0(bool, dfa->states);
    reached[dfa->start] = true;
    for (uint32_t round = 0; round < dfa->states; round++)
        for (uint32_t i = 0; i < dfa->states * dfa->k; i++)
            reached[dfa->delta[i]] |= reached[i / dfa->k];
    uint32_t size = 0;
    Dfa one = *dfa, other = *dfa;
    for (one.start = 0; one.start < dfa->states; one.start++) {
        bool is_new = reached[one.start];
        for (other.start = 0; is_new && other.start < one.start; other.start++)
            is_new = !reached[other.start] || brute_first_difference(&one, &other, nullptr);
        size += is_new;
    }
    return size;
}

static void check_minimise(const Dfa *dfa, void *random) {
    g_autoptr(Dfa) minimal = dfa_minimise(dfa);
    g_autoptr(Dfa) twin = disguised_dfa(dfa, random);
    g_autoptr(Dfa) minimal_twin = dfa_minimise(twin);
    g_assert(!brute_first_difference(dfa, minimal, nullptr));
    g_assert(minimal->states == brute_size(dfa));
    g_assert(same_table(minimal, minimal_twin));
}

Test(minimise, every_binary_dfa_of_up_to_three_states) {
    Random random;
    random_init(&random, "small", "test", 0);
    cr_assert_eq(each_binary_dfa(3, check_minimise, &random), 5898);
}

Test(minimise, equal_languages_give_one_table_of_the_least_size) {
    Random random;
    random_init(&random, "random", "test", 0);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(Dfa) dfa = varied_dfa(&random, 24);
        check_minimise(dfa, &random);
    }
}

/* A cycle with evenly spaced accepting states takes a round for each state from naive refinement. */
Test(minimise, folds_a_cycle_of_a_million_states) {
    g_autoptr(Dfa) cycle = dfa_new(LIMIT_STATES, 1);
    for (uint32_t state = 0; state < cycle->states; state++)
        cycle->delta[state] = (state + 1) % cycle->states;
    cycle->accepts[7] = cycle->accepts[7 + LIMIT_STATES / 2] = 1;
    g_autoptr(Dfa) minimal = dfa_minimise(cycle);
    cr_assert_eq(minimal->states, LIMIT_STATES / 2);
    cr_assert(!dfa_least_difference(cycle, minimal, &(Words){}));
}
