/* The counterexamples of a fixed teacher, under every strategy, against brute force. */
#include "server/teacher/teacher.h"
#include "tests/support/automata.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>
#include <string.h>

static Target *formula_target(Formula *formula) {
    return target_new(&class_read_once, &(Domain){.n = formula->n}, formula);
}

static void ask(Target *target, const char *strategy, const char *seed, Concept hypothesis, Answer *answer) {
    Error error = {};
    g_autoptr(Teacher) teacher = teacher_for_target(target, strategy, seed, &error);
    g_assert(teacher);
    teacher_answer(teacher, &(Query){QUERY_EQ, .hypothesis = &hypothesis}, answer);
    g_assert(teacher->methods->judge(teacher, &hypothesis) == answer->holds && teacher->fallbacks == 0);
}

static uint64_t vector_of(const Answer *answer) {
    return *vectors_at(&answer->points.vectors, 0);
}

static bool precedes(uint64_t one, uint64_t other) {
    return one != other && !(one >> __builtin_ctzll(one ^ other) & 1);
}

static void check_formulas(Target *target, Formula *hypothesis, const Strategy *strategy) {
    g_autofree uint8_t *truth = formulas_truth_table(target->secret.value);
    g_autofree uint8_t *claims = formulas_truth_table(hypothesis);
    g_auto(Answer) answer = {}, again = {};
    ask(target, strategy->name, "7", formula_concept(hypothesis), &answer);
    g_assert(answer.holds == (memcmp(truth, claims, 1U << hypothesis->n) == 0));
    if (answer.holds)
        return;
    uint64_t given = vector_of(&answer);
    g_assert(answer.labels.items[0] == truth[given] && truth[given] != claims[given]);
    ask(target, strategy->name, "7", formula_concept(hypothesis), &again);
    g_assert(vector_of(&again) == given);
    bool first = strcmp(strategy->name, "first") == 0, last = strcmp(strategy->name, "last") == 0;
    for (uint64_t vector = 0; vector < 1U << hypothesis->n; vector++)
        if (truth[vector] != claims[vector])
            g_assert(!(first && precedes(vector, given)) && !(last && precedes(given, vector)));
}

Test(counterexamples, are_true_of_formulas_and_a_seed_replays) {
    Random random;
    random_init(&random, "formulas", "test", 0);
    for (uint32_t i = 0; i < 400; i++) {
        g_autoptr(Target) target = formula_target(formulas_random(1 + i % 9, false, &random));
        g_autoptr(Formula) hypothesis =
            i % 7 ? formulas_random(target->domain.n, false, &random) : formula_copy(target->secret.value);
        for (const Strategy *const *strategy = strategy_table; *strategy; strategy++)
            if ((*strategy)->for_vectors)
                check_formulas(target, hypothesis, *strategy);
    }
}

static bool same_word(Word one, Word other) {
    return one.length == other.length &&
           (one.length == 0 || memcmp(one.symbols, other.symbols, one.length * sizeof(Symbol)) == 0);
}

static void check_automata(Target *target, Dfa *hypothesis, const Strategy *strategy) {
    g_auto(Points) least = {};
    g_auto(Answer) answer = {}, again = {};
    ask(target, strategy->name, "7", dfa_concept(hypothesis), &answer);
    g_assert(answer.holds == !brute_first_difference(target->secret.value, hypothesis, &least.words));
    if (answer.holds)
        return;
    Word given = words_at(&answer.points.words, 0);
    bool label = dfa_accepts(target->secret.value, given);
    g_assert(answer.labels.items[0] == label && label != dfa_accepts(hypothesis, given));
    ask(target, strategy->name, "7", dfa_concept(hypothesis), &again);
    g_assert(same_word(given, words_at(&again.points.words, 0)));
    g_assert(strcmp(strategy->name, "first") != 0 || same_word(given, words_at(&least.words, 0)));
}

Test(counterexamples, are_true_of_automata_and_a_seed_replays) {
    Random random;
    random_init(&random, "automata", "test", 0);
    for (uint32_t i = 0; i < 400; i++) {
        g_autoptr(Dfa) dfa = random_dfa(&random, 1 + i % 8, 1 + i % 3);
        g_autoptr(Target) target = dfa_target(dfa);
        g_autoptr(Dfa) hypothesis =
            i % 7 ? random_dfa(&random, 1 + i % 5, dfa->k) : disguised_dfa(dfa, &random);
        for (const Strategy *const *strategy = strategy_table; *strategy; strategy++)
            if ((*strategy)->for_words)
                check_automata(target, hypothesis, *strategy);
    }
}

Test(counterexamples, random_ones_vary_with_the_seed_and_the_position) {
    Error error = {};
    g_autoptr(Target) target = formula_target(formula_parse("x1", 64, &error));
    g_autoptr(Formula) zero = formula_constant(64, false);
    Concept hypothesis = formula_concept(zero);
    g_auto(Answer) one = {}, other = {};
    ask(target, "random", "1", hypothesis, &one);
    g_autoptr(Teacher) teacher = teacher_for_target(target, "random", "2", &error);
    teacher_answer(teacher, &(Query){QUERY_EQ, .hypothesis = &hypothesis}, &other);
    cr_assert_neq(vector_of(&one), vector_of(&other));
    teacher_answer(teacher, &(Query){QUERY_EQ, .hypothesis = &hypothesis}, &one);
    cr_assert_neq(vector_of(&one), vector_of(&other));
}

Test(counterexamples, long_ones_have_the_length_that_is_set) {
    Error error = {};
    g_autoptr(Teacher) teacher = teacher_for_spec("dfa/residue:n=5", "long:length=321", "1", &error);
    g_autoptr(Dfa) empty = dfa_new(1, 2);
    Concept hypothesis = dfa_concept(empty);
    g_auto(Answer) answer = {};
    teacher_answer(teacher, &(Query){QUERY_EQ, .hypothesis = &hypothesis}, &answer);
    cr_assert_geq(words_at(&answer.points.words, 0).length, 321);
}

/* The search draws at random, so it may miss a rare vector; it must not miss many. */
Test(counterexamples, theorem18_ones_have_m_ones_or_m_zeroes_where_there_is_such_a_one) {
    Random random;
    random_init(&random, "shapes", "test", 0);
    uint32_t possible = 0, shaped = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        g_autoptr(Target) target = formula_target(formulas_random(9, i % 2, &random));
        g_autoptr(Formula) hypothesis = formulas_random(9, i % 2, &random);
        bool exists = false;
        for (uint64_t vector = 0; !exists && vector < 512; vector++)
            exists = (bits_ones(&vector, 9) == 3 || bits_ones(&vector, 9) == 6) &&
                     formulas_brute_value(target->secret.value, &vector) !=
                         formulas_brute_value(hypothesis, &vector);
        if (!exists)
            continue;
        g_auto(Answer) answer = {};
        ask(target, "theorem18", "1", formula_concept(hypothesis), &answer);
        int ones = __builtin_popcountll(vector_of(&answer));
        possible++;
        shaped += ones == 3 || ones == 6;
    }
    cr_assert(possible > 900 && shaped * 100 >= possible * 99, "%u of %u", shaped, possible);
}
