/* Asks about every vector. The needle adversary shows that MQs alone can save at most one of these. */
#include "client/learners/learner.h"
#include "common/formula/formula.h"

enum { MOST_VARIABLES = 20 };

/* Answers from the table, so that another learner can turn it into a formula for free. */
typedef struct Table {
    Oracle oracle;
    Points points; /* vector i has the bits of i */
    Answer answer;
} Table;

static bool look_up(Oracle *oracle, const Query *query, Answer *answer, Error *) {
    const Table *table = (const Table *)oracle;
    const uint8_t *labels = table->answer.labels.items;
    if (query->kind == QUERY_MQ) {
        for (size_t i = 0; i < query->points->vectors.count; i++)
            array_push(&answer->labels, labels[*vectors_at(&query->points->vectors, i)]);
        return true;
    }
    size_t count = points_count(&table->points), place = 0;
    g_autofree uint8_t *claims = g_malloc0(count);
    concept_label(query->hypothesis, &table->points, claims);
    while (place < count && claims[place] == labels[place])
        place++;
    answer->holds = place == count;
    if (!answer->holds) {
        points_add(&answer->points, &table->points, place);
        array_push(&answer->labels, labels[place]);
    }
    return true;
}

static bool brute_force(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    uint32_t n = oracle->domain.n;
    if (n > MOST_VARIABLES)
        return error_set(error, ERROR_NOT_LEARNED,
                         "brute-force does not fit: it takes at most %d variables, and this target has %u",
                         MOST_VARIABLES, n);
    const Learner *reader = learner_named("meq", error);
    Table table = {.oracle = {.ask = look_up,
                              .class = oracle->class,
                              .domain = oracle->domain,
                              .queries = reader->queries,
                              .strategy = "arbitrary"},
                   .points.vectors.n = n};
    for (uint64_t vector = 0; vector < UINT64_C(1) << n; vector++)
        vectors_add(&table.points.vectors, &vector);
    bool learned = oracle_mq_vectors(oracle, &table.points.vectors, &table.answer, error) &&
                   reader->learn(&table.oracle, options, result, error);
    points_free(&table.points);
    answer_free(&table.answer);
    return learned;
}

const Learner learner_brute_force = {
    .name = "brute-force",
    .summary = "any read-once formula from all 2^n membership queries, for n up to 20",
    .classes = (const ConceptClass *const[]){&class_read_once, &class_monotone_read_once, nullptr},
    .queries = QUERY_BIT(QUERY_MQ),
    .learn = brute_force,
};
