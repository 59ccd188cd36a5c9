/* A fixed teacher's answers to the queries beyond MQ, EQ and RP, and its newer strategies, against brute
 * force. */
#include "server/teacher/teacher.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>
#include <math.h>

/* Takes the formula. */
static Teacher *teacher_of(Formula *formula, const char *strategy) {
    g_autoptr(Target) target = target_new(&class_read_once, &(Domain){.n = formula->n}, formula);
    return teacher_for_target(target, strategy, "5", &(Error){});
}

static Formula *parsed(const char *text, uint32_t n) {
    return formula_parse(text, n, &(Error){});
}

static void check_assignments(const Formula *formula, void *) {
    g_autoptr(Teacher) teacher = teacher_of(formula_copy(formula), nullptr);
    g_autofree uint8_t *truth = formulas_truth_table(formula);
    g_auto(LiteralSets) sets = {};
    g_auto(Answer) answer = {};
    /* The low half of a code gives the positive literals, and the high half the negative ones. */
    uint32_t n = formula->n;
    for (uint64_t code = 0; code >> 2 * n == 0; code++) {
        for (uint32_t i = 0; i < 2 * n; i++)
            if (bit_get(&code, i))
                sets_extend(&sets, literal_of(i % n, i < n));
        sets_end(&sets);
    }
    for (int value = 0; value <= 1; value++) {
        teacher_answer(teacher, &(Query){QUERY_CI, .sets = &sets, .value = value}, &answer);
        for (uint64_t code = 0; code >> 2 * n == 0; code++) {
            bool reached = false;
            for (uint64_t x = 0; x >> n == 0; x++)
                reached |= truth[x] == value && (code & ~x & bits_last_mask(n)) == 0 && (code >> n & x) == 0;
            g_assert(answer.labels.items[code] == reached);
        }
    }
}

Test(other_queries, constrained_instances_of_every_small_formula) {
    cr_assert_gt(formulas_each(4, false, check_assignments, nullptr), 1000);
}

/* Bit y is set if some counterexample has the label y. */
static unsigned labels_of_differences(const Formula *target, const Formula *hypothesis) {
    unsigned labels = 0;
    for (uint64_t x = 0; x >> target->n == 0; x++)
        if (formulas_brute_value(target, &x) != formulas_brute_value(hypothesis, &x))
            labels |= 1U << formulas_brute_value(target, &x);
    return labels;
}

Test(other_queries, subsets_and_supersets_under_every_strategy) {
    Random random;
    random_init(&random, "inclusion", "test", 0);
    g_auto(Answer) answer = {};
    for (const Strategy *const *strategy = strategy_table; *strategy; strategy++)
        for (uint32_t i = 0; (*strategy)->for_vectors && i < 200; i++) {
            Formula *target = formulas_random(1 + i % 8, i % 3 > 0, &random);
            g_auto(Concept) hypothesis = formula_concept(formulas_random(target->n, i % 3 > 0, &random));
            g_autoptr(Teacher) teacher = teacher_of(target, (*strategy)->name);
            for (unsigned label = 0; label <= 1; label++) {
                teacher_answer(teacher,
                               &(Query){label ? QUERY_SUPERSET : QUERY_SUBSET, .hypothesis = &hypothesis},
                               &answer);
                cr_assert(!answer.unknown &&
                          answer.holds == !(labels_of_differences(target, hypothesis.value) >> label & 1));
                const uint64_t *x = answer.points.vectors.blocks.items;
                cr_assert(answer.holds ||
                          (answer.labels.items[0] == label && formulas_brute_value(target, x) == label &&
                           formulas_brute_value(hypothesis.value, x) != label));
            }
        }
}

Test(other_queries, positive_and_negative_give_their_label_whenever_they_can) {
    Random random;
    random_init(&random, "labels", "test", 0);
    g_auto(Answer) answer = {};
    for (uint32_t i = 0; i < 1000; i++) {
        unsigned wanted = i % 2;
        Formula *target = formulas_random(1 + i % 9, false, &random);
        g_auto(Concept) hypothesis = formula_concept(formulas_random(target->n, false, &random));
        g_autoptr(Teacher) teacher = teacher_of(target, wanted ? "positive" : "negative");
        teacher_answer(teacher, &(Query){QUERY_EQ, .hypothesis = &hypothesis}, &answer);
        unsigned labels = labels_of_differences(target, hypothesis.value);
        cr_assert_eq(answer.holds, labels == 0);
        cr_assert(answer.holds || (answer.labels.items[0] == wanted) == (labels >> wanted & 1));
    }
}

/* How many neighbours of the strategy's counterexample are counterexamples too. */
static size_t depth_under(const char *strategy, const Formula *target, const Concept *hypothesis) {
    g_autoptr(Teacher) teacher = teacher_of(formula_copy(target), strategy);
    g_auto(Answer) answer = {};
    teacher_answer(teacher, &(Query){QUERY_EQ, .hypothesis = hypothesis}, &answer);
    size_t depth = 0;
    for (uint32_t i = 0; !answer.holds && i < target->n; i++) {
        uint64_t x = *vectors_at(&answer.points.vectors, 0) ^ UINT64_C(1) << i;
        depth += formulas_brute_value(target, &x) != formulas_brute_value(hypothesis->value, &x);
    }
    return depth;
}

Test(other_queries, stingy_keeps_away_from_the_edge) {
    Random random;
    random_init(&random, "stingy", "test", 0);
    size_t deeper = 0;
    for (int i = 0; i < 200; i++) {
        g_autoptr(Formula) target = formulas_random(20, false, &random);
        g_auto(Concept) hypothesis = formula_concept(formulas_random(20, false, &random));
        size_t stingy = depth_under("stingy", target, &hypothesis);
        size_t first = depth_under("first", target, &hypothesis),
               last = depth_under("last", target, &hypothesis);
        cr_assert_geq(stingy, MAX(first, last));
        deeper += stingy > MAX(first, last);
    }
    cr_assert_gt(deeper, 50);
}

Test(other_queries, examples_are_fresh_and_rightly_labelled) {
    Formula *target = parsed("x1 & x40 | !x64", 64);
    g_autoptr(Teacher) teacher = teacher_of(target, nullptr);
    g_auto(Answer) answer = {};
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    for (size_t count = 0; count < 30; count++) {
        teacher_answer(teacher, &(Query){QUERY_EX, .count = count}, &answer);
        cr_assert(points_count(&answer.points) == count && answer.labels.count == count);
        for (size_t i = 0; i < count; i++) {
            const uint64_t *x = vectors_at(&answer.points.vectors, i);
            g_assert(answer.labels.items[i] == formulas_brute_value(target, x));
            g_assert(g_hash_table_add(seen, GSIZE_TO_POINTER(*x)));
        }
    }
}

Test(other_queries, predictions_are_taken_as_far_as_the_first_mistake) {
    enum { ROUNDS = 200 };
    Formula *target = parsed("x1 & x2", 20);
    g_autoptr(Teacher) teacher = teacher_of(target, nullptr);
    g_auto(Answer) sequence = {}, answer = {};
    teacher_answer(teacher, &(Query){QUERY_SHOW, .count = ROUNDS}, &sequence);
    cr_assert_eq(sequence.labels.count, 0);
    const uint8_t zeroes[ROUNDS] = {};
    Counts counts = {};
    size_t positives = 0;
    for (size_t done = 0; done < ROUNDS; done += answer.labels.count) {
        teacher_answer(teacher, &(Query){QUERY_SHOW, .count = 1}, &answer);
        cr_assert_eq(*vectors_at(&answer.points.vectors, 0), *vectors_at(&sequence.points.vectors, done));
        Query guesses = {QUERY_PREDICT, .count = MIN(5, ROUNDS - done), .predictions = zeroes};
        teacher_answer(teacher, &guesses, &answer);
        counts_add(&counts, &guesses, &answer);
        for (size_t i = 0; i < answer.labels.count; i++) {
            bool label = formulas_brute_value(target, vectors_at(&sequence.points.vectors, done + i));
            cr_assert(answer.labels.items[i] == label &&
                      (i + 1 == answer.labels.count) == (label || i + 1 == guesses.count));
            positives += label;
        }
    }
    cr_assert(counts.queries[QUERY_PREDICT] == ROUNDS && counts.mistakes == positives && positives > 0);
}

Test(other_queries, the_error_is_measured_under_the_distribution_of_a_run_that_has_one) {
    g_autoptr(Teacher) teacher = teacher_of(parsed("x1 & x2", 100), nullptr);
    g_auto(Concept) hypothesis = formula_concept(parsed("x1", 100));
    cr_assert_eq(teacher_measure(teacher, &hypothesis).samples, 0);
    cr_assert(teacher_set_distribution(teacher, "product:p=0.9", &(Error){}));
    Measurement measured = teacher_measure(teacher, &hypothesis);
    cr_assert(measured.samples == 100000 && fabs(measurement_error(&measured) - 0.09) < 0.005);
}
