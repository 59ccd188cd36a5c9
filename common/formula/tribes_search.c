/* A local search: swaps aimed at a violated constraint, kept unless they do harm, and a kick when stuck. */
#include "common/formula/tribes_state.h"

#include <stdlib.h>

enum { PATIENCE_DOUBLINGS = 10, STRAY_ONE_IN = 4 };

typedef struct Swap {
    uint32_t leaving, entering;
} Swap;

static int compare_variables(const void *one, const void *other) {
    return *(const uint16_t *)one - *(const uint16_t *)other;
}

static bool is_wanted(const TribesConstraint *constraint, uint32_t variable) {
    uint16_t key = (uint16_t)variable;
    bool listed = bsearch(&key, constraint->rule->variables, constraint->size, sizeof key, compare_variables);
    return listed != constraint->rule->lists_zeroes;
}

static uint32_t any_member(const TribesSearch *search, uint32_t block, Random *random) {
    return search->members[block * search->m + random_below(random, search->m)];
}

static uint32_t any_outsider(const TribesSearch *search, uint32_t block, Random *random) {
    uint32_t place = random_below(random, search->n - search->m);
    return search->members[place < block * search->m ? place : place + search->m];
}

/* There is always one: a block that fits has wanted members, and one that does not has others. */
static uint32_t member_where(TribesSearch *search, const TribesConstraint *constraint, uint32_t block,
                             bool wanted, Random *random) {
    for (;; search->steps += 4) {
        uint32_t member = any_member(search, block, random);
        if (is_wanted(constraint, member) == wanted)
            return member;
    }
}

/* There is always one while the block does not fit. */
static uint32_t wanted_outsider(TribesSearch *search, const TribesConstraint *constraint, uint32_t block,
                                Random *random) {
    for (;; search->steps += 4) {
        uint32_t variable = constraint->rule->lists_zeroes
                                ? any_outsider(search, block, random)
                                : constraint->rule->variables[random_below(random, constraint->size)];
        if (tribes_block_of(search, variable) != block && is_wanted(constraint, variable))
            return variable;
    }
}

static uint32_t nearest_block(const TribesSearch *search, uint32_t index, Random *random) {
    const uint16_t *distances = &search->distances.items[(size_t)index * search->m];
    uint32_t start = random_below(random, search->m), nearest = start;
    for (uint32_t i = 1; i < search->m; i++) {
        uint32_t block = start + i < search->m ? start + i : start + i - search->m;
        if (distances[block] < distances[nearest])
            nearest = block;
    }
    return nearest;
}

static Swap swap_for_constraint(TribesSearch *search, uint32_t index, Random *random) {
    const TribesConstraint *constraint = &search->constraints.items[index];
    bool must_fit = constraint->rule->label;
    uint32_t block = must_fit && random_below(random, STRAY_ONE_IN) == 0
                         ? random_below(random, search->m)
                         : nearest_block(search, index, random);
    uint32_t leaving = member_where(search, constraint, block, !must_fit, random);
    return (Swap){leaving, must_fit ? wanted_outsider(search, constraint, block, random)
                                    : any_outsider(search, block, random)};
}

static Swap swap_from_block(const TribesSearch *search, uint32_t block, Random *random) {
    uint32_t leaving = any_member(search, block, random);
    return (Swap){leaving, any_outsider(search, block, random)};
}

static Swap aimed_swap(TribesSearch *search, Random *random) {
    uint32_t fault = random_below(random, search->banned_blocks + (uint32_t)search->violated.count);
    if (fault >= search->banned_blocks)
        return swap_for_constraint(search, search->violated.items[fault - search->banned_blocks], random);
    uint32_t block = 0;
    while (!search->block_banned[block] || fault-- > 0)
        block++;
    return swap_from_block(search, block, random);
}

/* Some kicks are blind, so that every partition can be reached. */
static void kick(TribesSearch *search, Random *random) {
    do {
        Swap swap = search->penalty > 0 && random_below(random, STRAY_ONE_IN) > 0
                        ? aimed_swap(search, random)
                        : swap_from_block(search, random_below(random, search->m), random);
        tribes_swap(search, swap.leaving, swap.entering);
    } while (search->penalty > 0 && random_below(random, STRAY_ONE_IN) == 0);
    search->kicks++;
}

/* No one patience suits every set of constraints, so each power of two gets an equal share of the time. */
static uint64_t patience(const TribesSearch *search) {
    return (uint64_t)search->n << __builtin_ctzll((search->kicks + 1) | 1U << PATIENCE_DOUBLINGS);
}

bool tribes_solve(TribesSearch *search, uint64_t steps, Random *random) {
    uint64_t start = search->steps, idle = 0;
    while (search->penalty > 0 && search->steps - start < steps) {
        uint64_t before = search->penalty;
        Swap swap = aimed_swap(search, random);
        tribes_swap(search, swap.leaving, swap.entering);
        if (search->penalty > before)
            tribes_swap(search, swap.leaving, swap.entering);
        idle = search->penalty < before ? 0 : idle + 1;
        if (idle > patience(search)) {
            kick(search, random);
            idle = 0;
        }
    }
    return search->penalty == 0;
}

static bool solve_or_go_back(TribesSearch *search, uint64_t steps, Random *random) {
    g_autofree uint32_t *saved = g_memdup2(search->members, search->n * sizeof *saved);
    if (tribes_solve(search, steps, random))
        return true;
    for (uint32_t place = 0; place < search->n; place++)
        if (search->members[place] != saved[place])
            tribes_swap(search, search->members[place], saved[place]);
    return false;
}

bool tribes_try_value(TribesSearch *search, const uint64_t *vector, bool label, uint64_t steps,
                      Random *random) {
    size_t constraints = search->constraints.count, bans = g_hash_table_size(search->banned);
    if (!tribes_require_value(search, vector, label))
        return false;
    if (search->penalty == 0 || solve_or_go_back(search, steps, random))
        return true;
    if (search->constraints.count > constraints)
        tribes_drop_last_constraint(search);
    if (g_hash_table_size(search->banned) > bans)
        tribes_set_banned(search, tribes_fingerprint(search, vector), false);
    return false;
}

bool tribes_try_another(TribesSearch *search, uint64_t steps, Random *random) {
    /* Any other member lacks at least two of the blocks, so one need not be tried. */
    for (uint32_t block = 1; block < search->m; block++) {
        uint64_t fingerprint = search->fingerprints[block];
        bool was_banned = search->block_banned[block];
        tribes_set_banned(search, fingerprint, true);
        bool moved = solve_or_go_back(search, steps / (search->m - 1), random);
        tribes_set_banned(search, fingerprint, was_banned);
        if (moved)
            return true;
    }
    return false;
}
