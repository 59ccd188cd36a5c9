#include "client/verify/answers.h"

#include "common/sat/implication.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const Representation *representation_of(const Referee *referee) {
    return referee->target->secret.representation;
}

static void *evaluator_of(Referee *referee) {
    if (!referee->evaluator)
        referee->evaluator = representation_of(referee)->evaluator_new(referee->target->secret.value);
    return referee->evaluator;
}

void referee_clear(Referee *referee) {
    if (referee->evaluator)
        representation_of(referee)->evaluator_free(referee->evaluator);
    array_free(&referee->truth);
    points_free(&referee->shown);
}

void referee_forget_shown(Referee *referee) {
    points_reset(&referee->shown, &referee->target->domain);
    referee->predicted = 0;
}

static bool compare_labels(const Referee *referee, const Answer *answer, Error *error) {
    for (size_t i = 0; i < referee->truth.count; i++) {
        int given = answer->labels.items[i];
        if (given == referee->truth.items[i])
            continue;
        return answer->labels.count == 1
                   ? WRONG(error, "the answer is %d, and the target gives %d", given, !given)
                   : WRONG(error, "answer %zu of %zu is %d, and the target gives %d", i + 1,
                           answer->labels.count, given, !given);
    }
    return true;
}

/* There may be fewer points than labels. */
static bool check_labels(Referee *referee, const Points *points, const Answer *answer, Error *error) {
    array_resize(&referee->truth, points_count(points));
    representation_of(referee)->label(evaluator_of(referee), points, referee->truth.items);
    return compare_labels(referee, answer, error);
}

static bool same_point(const Points *one, size_t index, const Points *other, size_t other_index) {
    if (one->vectors.count > 0)
        return memcmp(vectors_at(&one->vectors, index), vectors_at(&other->vectors, other_index),
                      bits_blocks(one->vectors.n) * sizeof(uint64_t)) == 0;
    Word left = words_at(&one->words, index), right = words_at(&other->words, other_index);
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.symbols, right.symbols, left.length * sizeof(Symbol)) == 0);
}

static Preference in_order(Order order, Random *random) {
    random_init(random, "verify", "order", 0);
    return (Preference){.order = order, .random = random};
}

static bool find_difference(const Referee *referee, const Concept *other, Order order, Points *found) {
    Random random;
    Preference preference = in_order(order, &random);
    points_reset(found, &referee->target->domain);
    return representation_of(referee)->differ(referee->target->secret.value, other->value, &preference,
                                              found);
}

bool referee_equals(const Referee *referee, const Concept *other) {
    g_auto(Points) found = {};
    return other->representation == representation_of(referee) &&
           !find_difference(referee, other, ORDER_FIRST, &found);
}

static bool check_counterexample(Referee *referee, const Query *query, const Answer *answer, Error *error) {
    if (!check_labels(referee, &answer->points, answer, error))
        return error_at(error, "at the counterexample");
    uint8_t claimed = 0;
    concept_label(query->hypothesis, &answer->points, &claimed);
    return claimed != answer->labels.items[0] ||
           WRONG(error, "x is no counterexample: the hypothesis and the target both give %d", claimed);
}

static bool check_mq(Referee *referee, const Query *query, const Answer *answer, Error *error) {
    return check_labels(referee, query->points, answer, error);
}

static bool check_rp(Referee *referee, const Query *query, const Answer *answer, Error *error) {
    array_resize(&referee->truth, sets_count(query->sets));
    representation_of(referee)->possible(evaluator_of(referee), query->sets, referee->truth.items);
    return compare_labels(referee, answer, error);
}

static bool check_ci(Referee *referee, const Query *query, const Answer *answer, Error *error) {
    array_resize(&referee->truth, sets_count(query->sets));
    representation_of(referee)->attainable(referee->target->secret.value, query->sets, query->value,
                                           referee->truth.items);
    return compare_labels(referee, answer, error);
}

static bool check_eq(Referee *referee, const Query *query, const Answer *answer, Error *error) {
    if (answer->holds)
        return referee_equals(referee, query->hypothesis) ||
               WRONG(error, "the reply says equal, and the hypothesis differs from the target");
    if (!check_counterexample(referee, query, answer, error))
        return false;
    bool last = strcmp(referee->strategy, "last") == 0 && !representation_of(referee)->over_words;
    if (!last && strcmp(referee->strategy, "first") != 0)
        return true;
    g_auto(Points) promised = {};
    find_difference(referee, query->hypothesis, last ? ORDER_LAST : ORDER_FIRST, &promised);
    return same_point(&promised, 0, &answer->points, 0) ||
           WRONG(error, "x is not the %s counterexample, which the strategy %s promises",
                 last ? "largest" : "smallest", referee->strategy);
}

static bool check_inclusion(Referee *referee, const Query *query, const Answer *answer, Error *error) {
    const char *name = query_kinds[query->kind].name;
    bool refuting_label = query->kind == QUERY_SUPERSET;
    if (!answer->holds && !answer->unknown)
        return check_counterexample(referee, query, answer, error) &&
               (answer->labels.items[0] == refuting_label ||
                WRONG(error, "a counterexample to %s must have the label %d", name, refuting_label));
    Random random;
    Preference preference = in_order(ORDER_FIRST, &random);
    g_auto(Points) found = {};
    points_reset(&found, &referee->target->domain);
    Implication truth = answer->unknown
                            ? IMPLICATION_UNKNOWN
                            : find_labelled_difference(&referee->target->secret, query->hypothesis,
                                                       refuting_label, &preference, &found);
    referee->unchecked += truth == IMPLICATION_UNKNOWN;
    return truth != IMPLICATION_FAILS ||
           WRONG(error, "the reply says %s, and the hypothesis is not one", name);
}

static bool check_ex(Referee *referee, const Query *, const Answer *answer, Error *error) {
    return check_labels(referee, &answer->points, answer, error);
}

static bool check_show(Referee *referee, const Query *, const Answer *answer, Error *error) {
    if (referee->predicted == points_count(&referee->shown))
        referee_forget_shown(referee);
    for (size_t i = 0; i < points_count(&answer->points); i++) {
        if (referee->predicted + i == points_count(&referee->shown))
            points_add(&referee->shown, &answer->points, i);
        else if (!same_point(&answer->points, i, &referee->shown, referee->predicted + i))
            return WRONG(error, "example %zu is not the one that was shown before", i + 1);
    }
    return true;
}

static bool check_predict(Referee *referee, const Query *query, const Answer *answer, Error *error) {
    size_t taken = answer->labels.count;
    for (size_t i = 0; i + 1 < taken; i++)
        if (answer->labels.items[i] != query->predictions[i])
            return WRONG(error, "the reply goes on past the mistake in prediction %zu", i + 1);
    if (taken < query->count && !answer_is_mistake(query, answer))
        return WRONG(error, "the reply stops at prediction %zu, which is no mistake", taken);

    g_auto(Points) seen = {};
    points_reset(&seen, &referee->target->domain);
    while (points_count(&seen) < taken && referee->predicted < points_count(&referee->shown))
        points_add(&seen, &referee->shown, referee->predicted++);
    referee->unchecked += taken - points_count(&seen);
    return check_labels(referee, &seen, answer, error);
}

static bool (*const checks[])(Referee *referee, const Query *query, const Answer *answer, Error *error) = {
    [QUERY_MQ] = check_mq,
    [QUERY_EQ] = check_eq,
    [QUERY_RP] = check_rp,
    [QUERY_SUBSET] = check_inclusion,
    [QUERY_SUPERSET] = check_inclusion,
    [QUERY_CI] = check_ci,
    [QUERY_EX] = check_ex,
    [QUERY_SHOW] = check_show,
    [QUERY_PREDICT] = check_predict,
};
static_assert(G_N_ELEMENTS(checks) == QUERY_KINDS);

bool referee_check(Referee *referee, const Query *query, const Answer *answer, Error *error) {
    return checks[query->kind](referee, query, answer, error);
}

bool referee_check_measurement(Referee *referee, const Concept *hypothesis, const Distribution *distribution,
                               const Measurement *claimed, Error *error) {
    constexpr int AT_ONCE = 4096;
    constexpr int MOST_SYMBOLS = 1 << 28;
    constexpr int DEVIATIONS = 7;
    const Domain *domain = &referee->target->domain;
    if (!distribution || claimed->samples > MOST_SYMBOLS / distribution_size(distribution, domain)) {
        referee->unchecked++;
        return true;
    }
    Random random;
    random_init(&random, "verify", "measurement", 0);
    g_auto(Points) points = {};
    uint64_t wrong = 0;
    for (size_t done = 0; done < claimed->samples; done += AT_ONCE) {
        uint8_t truth[AT_ONCE], guessed[AT_ONCE];
        points_reset(&points, domain);
        distribution_draw(distribution, domain, MIN(AT_ONCE, claimed->samples - done), &random, &points);
        representation_of(referee)->label(evaluator_of(referee), &points, truth);
        concept_label(hypothesis, &points, guessed);
        for (size_t i = 0; i < points_count(&points); i++)
            wrong += truth[i] != guessed[i];
    }
    /* Each error of the two samples is as likely to fall in one as in the other, so Hoeffding's bound
     * applies. */
    return fabs((double)wrong - (double)claimed->wrong) <=
               DEVIATIONS * sqrt((double)(wrong + claimed->wrong)) ||
           WRONG(error,
                 "the verdict measured %" PRIu64 " errors, and a fresh sample of that size has %" PRIu64,
                 claimed->wrong, wrong);
}
