/* The strategies that prefer counterexamples with one label. */
#include "common/sat/implication.h"
#include "server/teacher/honest.h"

static bool differ_with_label(const Target *target, const Concept *hypothesis, bool label,
                              const Preference *preference, Points *found) {
    g_auto(Points) any = {};
    points_reset(&any, &target->domain);
    if (!strategy_first.differ(target, hypothesis, preference, &any))
        return false;
    uint8_t found_label = 0;
    concept_label(&target->secret, &any, &found_label);
    if (found_label == label ||
        find_labelled_difference(&target->secret, hypothesis, label, preference, found) != IMPLICATION_FAILS)
        points_add(found, &any, 0);
    return true;
}

static bool differ_positive(const Target *target, const Concept *hypothesis, const Preference *preference,
                            Points *found) {
    return differ_with_label(target, hypothesis, true, preference, found);
}

static bool differ_negative(const Target *target, const Concept *hypothesis, const Preference *preference,
                            Points *found) {
    return differ_with_label(target, hypothesis, false, preference, found);
}

const Strategy strategy_positive = {
    .name = "positive",
    .usage = "",
    .summary = "a counterexample that the target accepts, where one is found",
    .for_vectors = true,
    .for_words = true,
    .order = ORDER_FIRST,
    .searches_one_side = true,
    .differ = differ_positive,
};

const Strategy strategy_negative = {
    .name = "negative",
    .usage = "",
    .summary = "a counterexample that the target rejects, where one is found",
    .for_vectors = true,
    .for_words = true,
    .order = ORDER_FIRST,
    .searches_one_side = true,
    .differ = differ_negative,
};
