#include "common/formula/methods.h"
#include "common/formula/slicer.h"
#include "common/formula/tracker.h"
#include "common/formula/walk.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>
#include <string.h>

/* Each way of labelling by itself, then the evaluator's mixture of them on batches of growing size. */
static void check_labels(const Formula *formula, const Vectors *vectors) {
    size_t count = vectors->count;
    g_autofree uint8_t *truth = g_malloc(count), *labels = g_malloc(count);
    for (size_t i = 0; i < count; i++) {
        truth[i] = formulas_brute_value(formula, vectors_at(vectors, i));
        g_assert(formula_value(formula, vectors_at(vectors, i)) == truth[i]);
    }
    if (formula->node_count > 0) {
        g_autofree Slicer *slicer = slicer_new(formula);
        slicer_label(slicer, vectors_at(vectors, 0), count, labels);
        g_assert(memcmp(labels, truth, count) == 0);
        Walk walk = walk_of(formula);
        Tracker *tracker = tracker_new(formula);
        for (size_t i = 0; i < count; i++) {
            uint32_t cost;
            g_assert(walk_value(&walk, vectors_at(vectors, i), &cost) == truth[i]);
            g_assert(tracker_move(tracker, vectors_at(vectors, i)) == truth[i]);
            g_assert(tracker_distance(tracker, vectors_at(vectors, i), 0) == 0);
        }
        g_free(walk.steps);
        tracker_free(tracker);
    }
    void *evaluator = formula_evaluator_new(formula);
    memset(labels, 2, count);
    for (size_t done = 0, size; done < count; done += size) {
        size = done < 40 ? 1 : MIN(count - done, 3 * (done - 39));
        Points batch = {.vectors = {formula->n, size, {.items = vectors_at(vectors, done)}}};
        formula_label(evaluator, &batch, labels + done);
    }
    formula_evaluator_free(evaluator);
    g_assert(memcmp(labels, truth, count) == 0);
}

static void check_every_vector(const Formula *formula, void *) {
    Vectors vectors = {.n = formula->n};
    for (uint64_t vector = 0; vector < UINT64_C(1) << formula->n; vector++)
        vectors_add(&vectors, &vector);
    check_labels(formula, &vectors);
    vectors_free(&vectors);
}

Test(evaluator, every_function_of_four_variables) {
    cr_assert_eq(formulas_each(4, false, check_every_vector, nullptr), 1146);
}

/* Runs of vectors a few flips from a sensitive one, with a random vector now and then. */
static void check_like_a_learner(const Formula *formula, size_t count, Random *random) {
    g_autofree uint64_t *base = g_new(uint64_t, bits_blocks(formula->n));
    Vectors vectors = {.n = formula->n};
    for (size_t i = 0; i < count; i++) {
        if (i % 30 == 0)
            formulas_sensitive_vector(formula, random, base);
        uint64_t *vector = vectors_add(&vectors, base);
        for (uint32_t flips = random_below(random, 4); flips > 0; flips--)
            bit_flip(vector, random_below(random, formula->n));
        if (i % 50 == 49)
            random_bits(random, vector, formula->n);
    }
    check_labels(formula, &vectors);
    vectors_free(&vectors);
}

Test(evaluator, mixed_shapes_and_batch_sizes) {
    Random random;
    random_init(&random, "mixed", "test", 0);
    for (uint32_t i = 0; i < 150; i++) {
        g_autoptr(Formula) formula = formulas_random(1 + random_below(&random, 700), false, &random);
        check_like_a_learner(formula, 1 + random_below(&random, 1100), &random);
    }
}

Test(evaluator, the_largest_of_every_shape) {
    Random random;
    random_init(&random, "large", "test", 0);
    for (const Generator *generator = formula_generators; generator->name; generator++) {
        g_autoptr(Formula) formula = formulas_generated("read-once", generator->name, LIMIT_VARIABLES, "1");
        check_like_a_learner(formula, 60, &random);
    }
}

Test(evaluator, the_widest_gate) {
    FormulaBuilder builder = {.n = LIMIT_VARIABLES};
    for (uint32_t i = 0; i < LIMIT_VARIABLES; i++)
        formula_push_literal(&builder, literal_of(i, false));
    formula_push_gate(&builder, NODE_OR, LIMIT_VARIABLES);
    g_autoptr(Formula) formula = formula_finish(&builder, &(Error){});
    Vectors vectors = {.n = LIMIT_VARIABLES};
    for (uint32_t i = 0; i < 4; i++)
        bits_fill(vectors_add(&vectors, nullptr), LIMIT_VARIABLES, i % 2);
    check_labels(formula, &vectors);
    vectors_free(&vectors);
}
