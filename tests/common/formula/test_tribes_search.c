/* The search is held against a list of all 280 members of H_9. */
#include "common/formula/tribes_search.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>

enum { M = 3, N = 9, ALL = (1 << N) - 1, MEMBERS = 280, STEPS = 1 << 16 };

typedef struct Member {
    uint32_t blocks[M];
} Member;

typedef struct Survivors {
    Member items[MEMBERS];
    uint32_t count;
} Survivors;

static Survivors all_members() {
    Survivors all = {};
    for (uint32_t a = 0; a <= ALL; a++)
        for (uint32_t b = a + 1; __builtin_popcount(a) == M && b <= ALL; b++)
            if (__builtin_popcount(b) == M && !(a & b) && (ALL ^ a ^ b) > b)
                all.items[all.count++] = (Member){{a, b, ALL ^ a ^ b}};
    return all;
}

/* `bits` is a vector, or an RP set. */
static bool member_says(const Member *member, uint64_t bits, bool rp) {
    for (int i = 0; i < M; i++)
        if ((member->blocks[i] & bits) == (rp ? bits : member->blocks[i]))
            return true;
    return false;
}

static Survivors those_that_say(const Survivors *survivors, uint64_t bits, bool rp, bool label) {
    Survivors kept = {};
    for (uint32_t i = 0; i < survivors->count; i++)
        if (member_says(&survivors->items[i], bits, rp) == label)
            kept.items[kept.count++] = survivors->items[i];
    return kept;
}

/* The place of the search's member, or the count if it is no survivor. */
static uint32_t place_of(const Survivors *survivors, const TribesSearch *search) {
    g_autoptr(Formula) formula = tribes_formula(search);
    for (uint32_t place = 0; place < survivors->count; place++) {
        bool same = true;
        for (int i = 0; same && i < M; i++)
            same = formulas_brute_value(formula, &(uint64_t){survivors->items[place].blocks[i]});
        if (same)
            return place;
    }
    return survivors->count;
}

static bool require(TribesSearch *search, uint64_t bits, bool rp, bool label) {
    Literal literals[N];
    LiteralSet set = {literals, 0};
    for (uint32_t i = 0; i < N; i++)
        if (bits >> i & 1)
            literals[set.size++] = literal_of(i, true);
    return rp ? tribes_require_possible(search, set, label) : tribes_require_value(search, &bits, label);
}

Test(tribes_search, refuses_exactly_the_constraints_that_no_member_meets) {
    Survivors all = all_members();
    cr_assert_eq(all.count, MEMBERS);
    Random random;
    random_init(&random, "single", "test", 0);
    for (uint32_t i = 0; i < 4 * (ALL + 1); i++) {
        g_autoptr(TribesSearch) search = tribes_search_new(M, &random);
        Survivors kept = those_that_say(&all, i / 4, i & 1, i & 2);
        cr_assert_eq(require(search, i / 4, i & 1, i & 2), kept.count > 0);
        cr_assert(tribes_solve(search, STEPS, &random));
        cr_assert(kept.count == 0 || place_of(&kept, search) < kept.count);
    }
}

Test(tribes_search, solves_the_answers_of_a_hidden_member) {
    Random random;
    random_init(&random, "hidden", "test", 0);
    for (uint32_t round = 0; round < 60; round++) {
        Survivors survivors = all_members();
        Member hidden = survivors.items[random_below(&random, MEMBERS)];
        g_autoptr(TribesSearch) search = tribes_search_new(M, &random);
        while (survivors.count > 1) {
            bool rp = random_below(&random, 3) == 0;
            uint64_t bits = random_next(&random) & (rp ? random_next(&random) : ALL) & ALL;
            bool label = member_says(&hidden, bits, rp);
            cr_assert(require(search, bits, rp, label) && tribes_solve(search, 1 << 24, &random));
            survivors = those_that_say(&survivors, bits, rp, label);
            cr_assert_lt(place_of(&survivors, search), survivors.count);
        }
    }
}

Test(tribes_search, a_try_succeeds_where_a_member_exists_and_otherwise_changes_nothing) {
    Random random;
    random_init(&random, "tries", "test", 0);
    for (uint32_t round = 0; round < 20; round++) {
        Survivors survivors = all_members();
        g_autoptr(TribesSearch) search = tribes_search_new(M, &random);
        for (int step = 0; step < 25; step++) {
            uint32_t before = place_of(&survivors, search);
            cr_assert_eq(tribes_try_another(search, STEPS, &random), survivors.count > 1);
            uint32_t place = place_of(&survivors, search);
            cr_assert(place < survivors.count && (place != before) == (survivors.count > 1));

            uint64_t vector = random_next(&random) & ALL;
            bool label = random_bit(&random);
            Survivors kept = those_that_say(&survivors, vector, false, label);
            cr_assert_eq(tribes_try_value(search, &vector, label, STEPS, &random), kept.count > 0);
            if (kept.count == 0)
                cr_assert_eq(place_of(&survivors, search), place);
            else
                survivors = kept;
            cr_assert_lt(place_of(&survivors, search), survivors.count);
        }
    }
}
