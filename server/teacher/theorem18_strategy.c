/* Theorem 18's kind of counterexample, for a fixed formula. */
#include "common/formula/fixed_weight.h"
#include "server/teacher/honest.h"

#include <math.h>
#include <string.h>

enum { DRAWS = 16 };

/* Draws vectors on which `source` has the value, until `other` does not. */
static bool draw_difference(const Formula *source, const Formula *other, uint32_t ones, bool value,
                            Random *random, uint64_t *vector) {
    g_auto(FixedWeight) sampler;
    if (!fixed_weight_init(&sampler, source, ones, value))
        return false;
    for (int draw = 0; draw < DRAWS; draw++) {
        fixed_weight_draw(&sampler, random, vector);
        if (formula_value(other, vector) != value)
            return true;
    }
    return false;
}

static bool find_shaped(const Formula *target, const Formula *hypothesis, Random *random, uint64_t *vector) {
    uint32_t n = target->n, m = (uint32_t)sqrt(n);
    /* The proof's two kinds come first, since they tell the least. */
    const struct {
        uint32_t ones;
        bool label;
    } shapes[] = {{m, false}, {n - m, true}, {m, true}, {n - m, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (draw_difference(hypothesis, target, shapes[i].ones, !shapes[i].label, random, vector) ||
            draw_difference(target, hypothesis, shapes[i].ones, shapes[i].label, random, vector))
            return true;
    return false;
}

static bool differ_shaped(const Target *target, const Concept *hypothesis, const Preference *preference,
                          Points *found) {
    if (!strategy_random.differ(target, hypothesis, preference, found))
        return false;
    size_t bytes = bits_blocks(target->domain.n) * sizeof(uint64_t);
    g_autofree uint64_t *vector = g_malloc(bytes);
    if (target->secret.representation == &formula_representation &&
        find_shaped(target->secret.value, hypothesis->value, preference->random, vector))
        memcpy(vectors_at(&found->vectors, found->vectors.count - 1), vector, bytes);
    return true;
}

const Strategy strategy_theorem18 = {
    .name = "theorem18",
    .usage = "",
    .summary = "a vector with exactly floor(sqrt n) ones or zeroes, where one is found",
    .for_vectors = true,
    .order = ORDER_RANDOM,
    .extra_comparisons = 8,
    .differ = differ_shaped,
};
