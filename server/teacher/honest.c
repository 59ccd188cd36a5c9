#include "server/teacher/honest.h"

#include "server/teacher/implementation.h"

/* A unit of weight is a formula's node or an automaton's transition. */
enum {
    EVALUATOR_BYTES_PER_WEIGHT = 16,
    EVALUATOR_NS_PER_WEIGHT = 15,
    COMPARISON_NS_PER_WEIGHT = 150,
    BITS_PER_NS = 8,
    NS_PER_POINT = 20,
    NS_PER_SYMBOL = 5,
    NS_PER_LITERAL = 30,
    NS_PER_PADDED_SYMBOL = 30,
};

static const Representation *representation_of(const Honest *honest) {
    return honest->target->secret.representation;
}

static uint64_t weight_of(const Concept *weighed) {
    return weighed->representation->weight(weighed->value);
}

static void *evaluator_of(Honest *honest) {
    if (!honest->evaluator)
        honest->evaluator = representation_of(honest)->evaluator_new(honest->target->secret.value);
    return honest->evaluator;
}

static void label_points(Honest *honest, const Points *points, Answer *answer) {
    array_resize(&answer->labels, points_count(points));
    representation_of(honest)->label(evaluator_of(honest), points, answer->labels.items);
}

static void answer_mq(Honest *honest, G_GNUC_UNUSED const Teacher *teacher, const Query *query,
                      Answer *answer) {
    label_points(honest, query->points, answer);
}

static void answer_rp(Honest *honest, G_GNUC_UNUSED const Teacher *teacher, const Query *query,
                      Answer *answer) {
    array_resize(&answer->labels, sets_count(query->sets));
    representation_of(honest)->possible(evaluator_of(honest), query->sets, answer->labels.items);
}

static uint8_t label_once(const Concept *labeller, const Points *point) {
    uint8_t label = 0;
    void *evaluator = labeller->representation->evaluator_new(labeller->value);
    labeller->representation->label(evaluator, point, &label);
    labeller->representation->evaluator_free(evaluator);
    return label;
}

static void answer_eq(Honest *honest, const Teacher *teacher, const Query *query, Answer *answer) {
    Random random;
    teacher_stream(teacher, "counterexample", &random);
    Preference preference = honest->preference;
    preference.random = &random;
    answer->holds =
        !honest->strategy->differ(honest->target, query->hypothesis, &preference, &answer->points);
    if (answer->holds)
        return;
    /* A false counterexample would spoil a result unseen, so none may ever leave. */
    g_assert(points_count(&answer->points) == 1);
    label_points(honest, &answer->points, answer);
    g_assert(answer->labels.items[0] != label_once(query->hypothesis, &answer->points));
}

static uint64_t cost_mq(G_GNUC_UNUSED const Honest *honest, const Query *query) {
    const Points *points = query->points;
    return points_count(points) * NS_PER_POINT + points->vectors.count * points->vectors.n / BITS_PER_NS +
           points->words.symbols.count * NS_PER_SYMBOL;
}

static uint64_t cost_rp(const Honest *honest, const Query *query) {
    return sets_count(query->sets) * (NS_PER_POINT + honest->target->domain.n / BITS_PER_NS) +
           query->sets->literals.count * NS_PER_LITERAL;
}

static uint64_t cost_eq(const Honest *honest, const Query *query) {
    uint64_t weight = weight_of(&honest->target->secret) + weight_of(query->hypothesis);
    return (weight + honest->target->domain.n / BITS_PER_NS) * COMPARISON_NS_PER_WEIGHT *
               (1 + honest->strategy->extra_comparisons) +
           (uint64_t)honest->preference.length * NS_PER_PADDED_SYMBOL;
}

static const struct {
    void (*answer)(Honest *honest, const Teacher *teacher, const Query *query, Answer *answer);
    uint64_t (*cost)(const Honest *honest, const Query *query);
} kinds[QUERY_KINDS] = {
    [QUERY_MQ] = {answer_mq, cost_mq},
    [QUERY_EQ] = {answer_eq, cost_eq},
    [QUERY_RP] = {answer_rp, cost_rp},
};

void honest_answer(Honest *honest, const Teacher *teacher, const Query *query, Answer *answer) {
    kinds[query->kind].answer(honest, teacher, query, answer);
}

uint64_t honest_cost(const Honest *honest, const Query *query) {
    uint64_t setting_up =
        honest->evaluator ? 0 : weight_of(&honest->target->secret) * EVALUATOR_NS_PER_WEIGHT;
    return setting_up + kinds[query->kind].cost(honest, query);
}

bool honest_judge(const Honest *honest, const Teacher *teacher, const Concept *hypothesis) {
    Random random;
    teacher_stream(teacher, "counterexample", &random);
    g_auto(Points) found = {0};
    points_reset(&found, &teacher->domain);
    return !strategy_first.differ(honest->target, hypothesis, &(Preference){ORDER_FIRST, &random, 0}, &found);
}

size_t honest_bytes(const Honest *honest) {
    return honest->evaluator ? weight_of(&honest->target->secret) * EVALUATOR_BYTES_PER_WEIGHT : 0;
}

void honest_clear(Honest *honest) {
    if (honest->evaluator)
        representation_of(honest)->evaluator_free(g_steal_pointer(&honest->evaluator));
    target_unref(g_steal_pointer(&honest->target));
}
