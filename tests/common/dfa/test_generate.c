#include "tests/support/automata.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static Target *try_spec(const char *text, const char *seed, Error *error) {
    Spec spec;
    return spec_parse(&spec, text, error) ? target_generate(&spec, seed, error) : nullptr;
}

static Dfa *generate(const char *text, const char *seed) {
    Error error = {};
    g_autoptr(Target) target = try_spec(text, seed, &error);
    cr_assert_not_null(target, "%s: %s", text, error.message);
    cr_assert_eq(target->domain.alphabet->count, ((const Dfa *)target->secret.value)->k);
    return dfa_copy(target->secret.value);
}

static uint32_t accepting_states(const Dfa *dfa) {
    uint32_t count = 0;
    for (uint32_t state = 0; state < dfa->states; state++)
        count += dfa->accepts[state];
    return count;
}

Test(generate, each_shape_is_minimal_and_follows_its_seed) {
    const uint32_t alphabets[] = {2, 5, 62, 63};
    for (const Generator *generator = class_dfa.generators; generator->name; generator++)
        for (size_t i = 0; i < G_N_ELEMENTS(alphabets); i++) {
            g_autofree char *spec = g_strdup_printf("dfa/%s:n=101,k=%u", generator->name, alphabets[i]);
            g_autoptr(Dfa) dfa = generate(spec, "one");
            g_autoptr(Dfa) again = generate(spec, "one");
            g_autoptr(Dfa) other = generate(spec, "two");
            g_autoptr(Dfa) minimal = dfa_minimise(dfa);
            cr_assert(dfa->states == 101 && minimal->states == 101 && dfa->k == alphabets[i], "%s", spec);
            cr_assert(same_table(dfa, again) && !same_table(dfa, other), "%s", spec);
        }
}

Test(generate, the_smallest_specs_work) {
    for (const Generator *generator = class_dfa.generators; generator->name; generator++)
        for (uint32_t size = 0; size < 4; size++) {
            uint32_t n = 1 + size / 2;
            g_autofree char *spec = g_strdup_printf("dfa/%s:n=%u,k=%u", generator->name, n, 1 + size % 2);
            g_autoptr(Dfa) dfa = generate(spec, "small");
            cr_assert(dfa->states >= 1 && dfa->states <= n, "%s", spec);
        }
}

Test(generate, rare_has_its_share_of_accepting_states_and_random_about_half) {
    g_autoptr(Dfa) usual = generate("dfa/rare:n=300,k=5", "1");
    g_autoptr(Dfa) rarest = generate("dfa/rare:n=50,k=5,p=0", "1");
    g_autoptr(Dfa) even = generate("dfa/random:n=1000", "1");
    cr_assert_eq(accepting_states(usual), 15);
    cr_assert_eq(accepting_states(rarest), 1);
    cr_assert(accepting_states(even) > 430 && accepting_states(even) < 570);
}

Test(generate, a_lock_resets_on_a_wrong_symbol_and_opens_for_good) {
    g_autoptr(Dfa) lock = generate("dfa/lock:n=9,k=3", "1");
    g_autoptr(Dfa) nothing = dfa_new(1, 3);
    g_auto(Points) found = {};
    cr_assert(brute_first_difference(lock, nothing, &found.words));
    Word key = words_at(&found.words, 0);
    cr_assert_eq(key.length, 8);
    for (size_t typed = 0; typed <= key.length; typed++)
        for (Symbol symbol = 0; symbol < 3; symbol++) {
            uint32_t state = dfa_run(lock, lock->start, (Word){key.symbols, typed});
            if (typed == key.length || symbol != key.symbols[typed])
                cr_assert_eq(dfa_next(lock, state, symbol), typed == key.length ? state : lock->start);
        }
}

Test(generate, residue_agrees_with_arithmetic) {
    Random random;
    random_init(&random, "residue", "test", 0);
    for (int round = 0; round < 200; round++) {
        uint32_t n = 1 + random_below(&random, 24), k = 1 + random_below(&random, 10),
                 r = random_below(&random, n);
        g_autofree char *spec = g_strdup_printf("dfa/residue:n=%u,k=%u,r=%u", n, k, r);
        g_autoptr(Dfa) dfa = generate(spec, "1");
        for (uint32_t number = 0; number < 300; number++) {
            Symbol digits[300], *end = digits + G_N_ELEMENTS(digits), *first = end;
            for (uint32_t rest = number; rest > 0; rest = k == 1 ? rest - 1 : rest / k)
                *--first = (Symbol)(rest % k);
            if (dfa_accepts(dfa, (Word){first, (size_t)(end - first)}) != (number % n == r))
                cr_assert_fail("%s on %u", spec, number);
        }
    }
}

Test(generate, bad_specs_are_refused_with_their_cause) {
    const char *cases[][2] = {
        {"dfa/random", "n"},
        {"dfa/random:n=0", "1000000"},
        {"dfa/random:n=1000001", "1000000"},
        {"dfa/lock:n=5,k=4097", "4096"},
        {"dfa/lock:n=1000000,k=4", "4000000 transitions"},
        {"dfa/rare:n=5,p=0.6", "0.5"},
        {"dfa/residue:n=5,r=5", "4"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Error error = {};
        cr_assert_null(try_spec(cases[i][0], "1", &error));
        cr_assert_not_null(strstr(error.message, cases[i][1]), "%s: %s", cases[i][0], error.message);
    }
}

static void note_language_of_three_states(const Dfa *dfa, void *languages) {
    g_autoptr(Dfa) minimal = dfa_minimise(dfa);
    GString *json = g_string_new(nullptr);
    dfa_representation.write(minimal, true, json);
    if (minimal->states == 3)
        g_hash_table_add(languages, g_strdup(json->str));
    g_string_free(json, true);
}

Test(generate, the_counting_bound_is_near_the_true_count) {
    g_autoptr(GHashTable) languages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    each_binary_dfa(3, note_language_of_three_states, languages);
    g_autoptr(Dfa) lock = generate("dfa/lock:n=3", "1");
    cr_assert_eq(g_hash_table_size(languages), 1028);
    cr_assert_float_eq(dfa_representation.counting_bound(lock, nullptr, false), log2(1028), 1.5);
}
