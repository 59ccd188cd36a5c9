/* `needle` and `lock`, against a list of every key. */
#include "common/formula/formula.h"
#include "tests/support/audit.h"
#include "tests/support/automata.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>

static bool submit_the_witness(Audit *audit) {
    g_autoptr(Target) witness = audit->teacher->methods->witness(audit->teacher);
    return audit_submit(audit, witness->secret);
}

Test(needle, is_the_last_vector_asked_in_any_order) {
    Random random;
    random_init(&random, "orders", "test", 0);
    for (uint32_t round = 0; round < 3 * 11; round++) {
        uint32_t n = 1 + round / 3, all = 1U << n, asked = all - round % 3;
        g_autofree char *spec = g_strdup_printf("needle:n=%u", n);
        g_auto(Audit) audit = audit_spec(spec, "1");
        g_autofree uint32_t *order = random_permutation(&random, all);
        for (uint32_t i = 0; i < asked; i++)
            g_assert(audit_mq(&audit, order[i]) == (i == all - 1) &&
                     !(i > 0 && audit_mq(&audit, order[i / 2])));
        cr_assert_eq(submit_the_witness(&audit), asked >= all - 1);
        cr_assert_eq(audit.teacher->fallbacks, 0);
    }
}

static void query_needle_at_random(Audit *audit, uint32_t round) {
    Random random;
    random_init(&random, "needle", "test", round);
    uint32_t n = audit->oracle.domain.n;
    for (int i = 0; i < 30; i++) {
        uint32_t kind = random_below(&random, 30);
        g_autoptr(Target) witness = audit->teacher->methods->witness(audit->teacher);
        g_autoptr(Formula) formula = formulas_random(n, false, &random);
        g_auto(LiteralSets) set = {};
        random_literals(&random, n, 2, false, &set);
        if (kind == 0)
            audit_rp(audit, sets_at(&set, 0));
        else if (kind < 15)
            audit_eq(audit, kind < 8 ? witness->secret : formula_concept(formula));
        else if (n <= 64)
            audit_mq(audit, random_next(&random) & bits_last_mask(n));
    }
    submit_the_witness(audit);
}

Test(needle, is_never_inconsistent_and_a_seed_replays) {
    for (uint32_t round = 0; round < 200; round++) {
        g_autofree char *spec = g_strdup_printf("needle:n=%u", round % 20 ? 1 + round % 6 : 27 + round);
        g_auto(Audit) audit = audit_spec(spec, "5"), again = audit_spec(spec, "5");
        query_needle_at_random(&audit, round);
        query_needle_at_random(&again, round);
        cr_assert(audits_agree(&audit, &again));
    }
}

Test(needle, gives_way_to_the_hypothesis_0) {
    g_auto(Audit) audit = audit_spec("needle:n=40", "1");
    g_autoptr(Formula) zero = formula_constant(40, false);
    cr_assert(!audit_mq(&audit, 0) && !audit_eq(&audit, formula_concept(zero)));
    cr_assert(audit.teacher->fallbacks == 1 && audit.teacher->first_fallback == 2);
    cr_assert(audit_mq(&audit, *vectors_at(&audit.answer.points.vectors, 0)));
    cr_assert(submit_the_witness(&audit));
}

static bool ask_word(Audit *audit, Word word) {
    g_auto(Points) one = {};
    words_add(&one.words, word);
    oracle_mq_words(&audit->oracle, &one.words, &audit->answer, nullptr);
    return audit->answer.labels.items[0];
}

static Word random_word(Random *random, uint32_t k, uint32_t most, Symbol *symbols) {
    Word word = {symbols, random_below(random, most + 1)};
    for (size_t i = 0; i < word.length; i++)
        symbols[i] = (Symbol)random_below(random, k);
    return word;
}

static bool opens(uint32_t key, uint32_t length, uint32_t k, Word word) {
    uint32_t state = 0, rest = key;
    for (size_t i = 0; i < word.length && state < length; i++) {
        bool right = word.symbols[i] == rest % k;
        state = right ? state + 1 : 0;
        rest = right ? rest / k : key;
    }
    return state == length;
}

Test(lock, says_no_exactly_while_some_key_would) {
    const uint32_t shapes[][3] = {{1, 2, 2}, {3, 2, 8}, {7, 2, 128}, {4, 3, 81}, {2, 9, 81}};
    Random random;
    random_init(&random, "words", "test", 0);
    for (uint32_t round = 0; round < 100; round++) {
        uint32_t length = shapes[round % 5][0], k = shapes[round % 5][1], left = shapes[round % 5][2];
        g_autofree char *spec = g_strdup_printf("lock:n=%u,k=%u", length + 1, k);
        g_auto(Audit) audit = audit_spec(spec, "1");
        g_autofree uint32_t *keys = random_permutation(&random, left);
        for (uint32_t i = 0; i < 3 * round; i++) {
            Symbol symbols[60];
            Word word = random_word(&random, k, 60, symbols);
            uint32_t closed = 0;
            for (uint32_t j = 0; j < left; j++)
                if (!opens(keys[j], length, k, word))
                    keys[closed++] = keys[j];
            g_assert(ask_word(&audit, word) == (closed == 0));
            left = closed ? closed : left;
        }
        cr_assert_eq(submit_the_witness(&audit), left == 1);
        cr_assert_eq(audit.teacher->fallbacks, 0);
    }
}

Test(lock, is_never_inconsistent_under_long_words_and_eqs) {
    Random random;
    random_init(&random, "mixed", "test", 0);
    uint32_t fell_back = 0;
    for (uint32_t round = 0; round < 200; round++) {
        uint32_t k = 2 + round % 2;
        g_autofree char *spec = g_strdup_printf("lock:n=%u,k=%u", round % 20 ? 2 + round % 9 : 20 + round, k);
        g_auto(Audit) audit = audit_spec(spec, "1");
        for (int i = 0; i < 12; i++) {
            Symbol symbols[3000];
            g_autoptr(Dfa) dfa = random_dfa(&random, 6, k);
            g_autoptr(Target) witness = audit.teacher->methods->witness(audit.teacher);
            if (round % 3 == 0 && random_bit(&random))
                audit_eq(&audit, random_bit(&random) ? witness->secret : dfa_concept(dfa));
            else
                ask_word(&audit, random_word(&random, k, 3000, symbols));
        }
        fell_back += round % 3 && audit.teacher->fallbacks > 0;
        submit_the_witness(&audit);
    }
    cr_assert_gt(fell_back, 0);
}
