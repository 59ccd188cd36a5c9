/* One hidden conjunction of n literals. An MQ rules out one of them, so it takes 2^n - 1 to find it. */
#include "common/formula/formula.h"
#include "server/teacher/key_adversary.h"

static bool matches_from(const KeyAdversary *adversary, const uint64_t *vector, uint32_t start) {
    for (uint32_t i = start; i < adversary->length; i++)
        if (bit_get(vector, i) != adversary->symbols[i])
            return false;
    return true;
}

static void nominate(KeyAdversary *adversary, const Points *points, size_t index) {
    const uint64_t *vector = vectors_at(&points->vectors, index);
    Symbol open[KEY_OPEN_BITS];
    for (uint32_t i = 0; i < adversary->digits; i++)
        open[i] = bit_get(vector, i);
    if (matches_from(adversary, vector, adversary->digits))
        key_adversary_nominate(adversary, open);
}

static bool accepts(const KeyAdversary *adversary, const Points *points, size_t index) {
    return matches_from(adversary, vectors_at(&points->vectors, index), 0);
}

static void *conjunction(const KeyAdversary *adversary) {
    FormulaBuilder builder = {.n = adversary->length};
    for (uint32_t i = 0; i < adversary->length; i++)
        formula_push_literal(&builder, literal_of(i, adversary->symbols[i]));
    formula_push_gate(&builder, NODE_AND, adversary->length);
    return formula_finish(&builder, &(Error){});
}

static void *nothing(const KeyAdversary *adversary) {
    return formula_constant(adversary->length, false);
}

static Teacher *needle_create(const Spec *spec, const char *seed, Error *error) {
    static const KeyFamily needles = {nominate, accepts, conjunction, nothing};
    uint32_t n = 0;
    if (!spec_required(spec, "n", 1, LIMIT_VARIABLES, &n, error))
        return nullptr;
    return key_adversary_new(&needles, &class_read_once, &(Domain){.n = n}, n, 2, spec, seed);
}

const Adversary adversary_needle = {
    .name = "needle",
    .usage = "n=N",
    .summary = "hides a conjunction of N literals for 2^N - 1 membership queries",
    .create = needle_create,
};
