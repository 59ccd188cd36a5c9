#include "server/teacher/honest.h"

#include "common/formula/formula.h"
#include "common/sat/implication.h"
#include "server/teacher/implementation.h"

/* A unit of weight is a formula's node or an automaton's transition. */
enum {
    EVALUATOR_BYTES_PER_WEIGHT = 16,
    EVALUATOR_NS_PER_WEIGHT = 15,
    COMPARISON_NS_PER_WEIGHT = 150,
    EVALUATION_NS_PER_WEIGHT = 3,
    BITS_PER_NS = 8,
    NS_PER_POINT = 20,
    NS_PER_SYMBOL = 5,
    NS_PER_LITERAL = 30,
    NS_PER_PADDED_SYMBOL = 30,
    NS_PER_EXAMPLE = 3000,
    NS_PER_IMPLICATION = 10000000, /* it may be quick, but only running it would tell */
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

static void answer_mq(Honest *honest, const Teacher *, const Query *query, Answer *answer) {
    label_points(honest, query->points, answer);
}

static void answer_rp(Honest *honest, const Teacher *, const Query *query, Answer *answer) {
    array_resize(&answer->labels, sets_count(query->sets));
    representation_of(honest)->possible(evaluator_of(honest), query->sets, answer->labels.items);
}

static void answer_ci(Honest *honest, const Teacher *, const Query *query, Answer *answer) {
    array_resize(&answer->labels, sets_count(query->sets));
    representation_of(honest)->attainable(honest->target->secret.value, query->sets, query->value,
                                          answer->labels.items);
}

/* A false counterexample would spoil a result unseen, so none may ever leave. */
static bool label_counterexample(Honest *honest, const Query *query, Answer *answer) {
    g_assert(points_count(&answer->points) == 1);
    label_points(honest, &answer->points, answer);
    uint8_t claimed = 0;
    concept_label(query->hypothesis, &answer->points, &claimed);
    g_assert(answer->labels.items[0] != claimed);
    return !claimed;
}

static Preference preference_at(const Honest *honest, const Teacher *teacher, Random *random) {
    teacher_stream(teacher, "counterexample", random);
    Preference preference = honest->preference;
    preference.random = random;
    return preference;
}

static void answer_eq(Honest *honest, const Teacher *teacher, const Query *query, Answer *answer) {
    Random random;
    Preference preference = preference_at(honest, teacher, &random);
    answer->holds =
        !honest->strategy->differ(honest->target, query->hypothesis, &preference, &answer->points);
    if (!answer->holds)
        label_counterexample(honest, query, answer);
}

/* An EQ is exact and cheap, and its answer often settles the matter, so the harder search comes second. */
static void answer_inclusion(Honest *honest, const Teacher *teacher, const Query *query, Answer *answer) {
    bool wanted_label = query->kind == QUERY_SUPERSET;
    answer_eq(honest, teacher, query, answer);
    if (answer->holds || answer->labels.items[0] == wanted_label)
        return;
    answer_reset(answer, &teacher->domain);
    Random random;
    Preference preference = preference_at(honest, teacher, &random);
    Implication found = find_labelled_difference(&honest->target->secret, query->hypothesis, wanted_label,
                                                 &preference, &answer->points);
    answer->holds = found == IMPLICATION_HOLDS;
    answer->unknown = found == IMPLICATION_UNKNOWN;
    if (found == IMPLICATION_FAILS) {
        bool label = label_counterexample(honest, query, answer);
        g_assert(label == wanted_label);
    }
}

static void answer_ex(Honest *honest, const Teacher *teacher, const Query *query, Answer *answer) {
    Random random;
    teacher_stream(teacher, "examples", &random);
    distribution_draw(&teacher->distribution, &teacher->domain, query->count, &random, &answer->points);
    label_points(honest, &answer->points, answer);
}

/* Each example has a stream of its own, so the sequence is the same however it is cut into requests. */
static void draw_online_example(const Teacher *teacher, size_t ahead, Points *points) {
    Random random;
    random_init(&random, teacher->seed, "online", teacher->predicted + ahead);
    distribution_draw(&teacher->distribution, &teacher->domain, 1, &random, points);
}

static void answer_show(Honest *, const Teacher *teacher, const Query *query, Answer *answer) {
    for (size_t i = 0; i < query->count; i++)
        draw_online_example(teacher, i, &answer->points);
}

static void answer_predict(Honest *honest, const Teacher *teacher, const Query *query, Answer *answer) {
    g_auto(Points) example = {};
    for (size_t i = 0; i < query->count && !answer_is_mistake(query, answer); i++) {
        points_reset(&example, &teacher->domain);
        draw_online_example(teacher, i, &example);
        array_push(&answer->labels, 0);
        representation_of(honest)->label(evaluator_of(honest), &example, &answer->labels.items[i]);
    }
}

/* For one vector, or one set of literals. */
static uint64_t evaluation_cost(const Honest *honest) {
    const Domain *domain = &honest->target->domain;
    return domain->alphabet
               ? 0
               : domain->n / BITS_PER_NS + weight_of(&honest->target->secret) * EVALUATION_NS_PER_WEIGHT;
}

static uint64_t cost_mq(const Honest *honest, const Query *query) {
    const Points *points = query->points;
    return points_count(points) * (NS_PER_POINT + evaluation_cost(honest)) +
           points->words.symbols.count * NS_PER_SYMBOL;
}

static uint64_t cost_sets(const Honest *honest, const Query *query) {
    /* A formula has an index for RP, and any other representation needs a pass. */
    bool indexed = query->kind == QUERY_RP && representation_of(honest) == &formula_representation;
    uint64_t each = indexed ? honest->target->domain.n / BITS_PER_NS : evaluation_cost(honest);
    return sets_count(query->sets) * (NS_PER_POINT + each) + query->sets->literals.count * NS_PER_LITERAL;
}

static uint64_t cost_eq(const Honest *honest, const Query *query) {
    uint64_t weight = weight_of(&honest->target->secret) + weight_of(query->hypothesis);
    return (weight + honest->target->domain.n / BITS_PER_NS) * COMPARISON_NS_PER_WEIGHT *
               (1 + honest->strategy->extra_comparisons) +
           (uint64_t)honest->preference.length * NS_PER_PADDED_SYMBOL +
           (honest->strategy->searches_one_side ? NS_PER_IMPLICATION : 0);
}

static uint64_t cost_inclusion(const Honest *honest, const Query *query) {
    return cost_eq(honest, query) + NS_PER_IMPLICATION;
}

static uint64_t cost_examples(const Honest *honest, const Query *query) {
    const Domain *domain = &honest->target->domain;
    return query->count * (NS_PER_EXAMPLE + evaluation_cost(honest) +
                           (domain->alphabet ? LONGEST_EXAMPLE : domain->n) * NS_PER_SYMBOL);
}

static const struct {
    void (*answer)(Honest *honest, const Teacher *teacher, const Query *query, Answer *answer);
    uint64_t (*cost)(const Honest *honest, const Query *query);
} kinds[QUERY_KINDS] = {
    [QUERY_MQ] = {answer_mq, cost_mq},
    [QUERY_EQ] = {answer_eq, cost_eq},
    [QUERY_RP] = {answer_rp, cost_sets},
    [QUERY_SUBSET] = {answer_inclusion, cost_inclusion},
    [QUERY_SUPERSET] = {answer_inclusion, cost_inclusion},
    [QUERY_CI] = {answer_ci, cost_sets},
    [QUERY_EX] = {answer_ex, cost_examples},
    [QUERY_SHOW] = {answer_show, cost_examples},
    [QUERY_PREDICT] = {answer_predict, cost_examples},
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
    g_auto(Points) found = {};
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
