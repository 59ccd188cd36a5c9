#include "client/learners/published/au.h"

#include "client/learners/published/variable_sets.h"

/*
 * The oracle that A sees: the projection f_a, with the known signs taken off. The partial assignment a gives
 * 0 to each variable whose sign is unknown.
 */
typedef struct Projection {
    Oracle oracle;
    Oracle *target;
    const UnateReduction *reduction;
    uint64_t *known;    /* W */
    uint64_t *negative; /* x_W */
    Points batch;
    Answer verdict;   /* on the last EQ */
    Concept accepted; /* the hypothesis that got "yes" */
    bool interrupted; /* A was stopped because an EQ got "yes", or must now yield a sign */
} Projection;

static bool ask_membership(Projection *projection, const Vectors *vectors, Answer *answer, Error *error) {
    Vectors *batch = &projection->batch.vectors;
    size_t blocks = bits_blocks(batch->n);
    vectors_resize(batch, vectors->count);
    for (size_t i = 0; i < vectors->count; i++) {
        const uint64_t *asked = vectors_at(vectors, i);
        uint64_t *sent = vectors_at(batch, i);
        for (size_t block = 0; block < blocks; block++)
            sent[block] = (asked[block] ^ projection->negative[block]) & projection->known[block];
    }
    return oracle_mq_vectors(projection->target, batch, answer, error);
}

/* Asks about A's hypothesis with the signs put on. */
static bool ask_equivalence(Projection *projection, const Concept *monotone, Error *error) {
    g_auto(Concept) hypothesis = {monotone->representation,
                                  projection->reduction->with_signs(monotone->value, projection->negative)};
    if (!oracle_eq(projection->target, hypothesis, &projection->verdict, error))
        return false;
    if (projection->verdict.holds)
        projection->accepted = (Concept){hypothesis.representation, g_steal_pointer(&hypothesis.value)};
    return true;
}

/* Puts the last counterexample into A's terms, with the label that f_a gives it. */
static bool relabel_counterexample(Projection *projection, Answer *answer, Error *error) {
    g_auto(Answer) projected = {};
    Vectors *vectors = &answer->points.vectors;
    uint64_t *y = vectors_add(vectors, vectors_at(&projection->verdict.points.vectors, 0));
    for (size_t block = 0; block < bits_blocks(vectors->n); block++)
        y[block] ^= projection->negative[block];
    if (!ask_membership(projection, vectors, &projected, error))
        return false;
    array_push(&answer->labels, projected.labels.items[0]);
    return true;
}

static bool ask_projection(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Projection *projection = (Projection *)oracle;
    if (query->kind == QUERY_MQ)
        return ask_membership(projection, &query->points->vectors, answer, error);
    g_assert(query->kind == QUERY_EQ);
    if (!ask_equivalence(projection, query->hypothesis, error))
        return false;
    if (!projection->verdict.holds) {
        if (!relabel_counterexample(projection, answer, error))
            return false;
        if (answer->labels.items[0] == projection->verdict.labels.items[0])
            return true;
    }
    /* A learner must stop at an oracle's error. a_signs() knows this one by the flag. */
    projection->interrupted = true;
    return error_set(error, ERROR_NOT_LEARNED, "the projection was given up");
}

/*
 * ASigns, which is MMSigns when A is MM, and then the EQ on its result. On success either a hypothesis has
 * been accepted, or the verdict holds a y with f(y) != f(a/y).
 */
static bool a_signs(Projection *projection, const LearnerOptions *options, Error *error) {
    g_auto(Concept) monotone = {};
    Error cause = {};
    projection->interrupted = false;
    if (projection->reduction->monotone->learn(&projection->oracle, options, &monotone, &cause))
        return ask_equivalence(projection, &monotone, error);
    if (!projection->interrupted)
        *error = cause;
    return projection->interrupted;
}

/*
 * Lemma 11: walks from whichever of y and a/y is labelled 0 to the other, one bit at a time. The variable
 * that turns f to 1 has just made its literal true.
 */
static bool find_sign(Projection *projection, Error *error) {
    size_t n = projection->oracle.domain.n;
    const uint64_t *y = vectors_at(&projection->verdict.points.vectors, 0);
    g_autofree uint64_t *differing = g_new0(uint64_t, bits_blocks(n));
    g_auto(Answer) answer = {};
    vectors_resize(&projection->batch.vectors, 1);
    uint64_t *z = vectors_at(&projection->batch.vectors, 0);
    for (size_t block = 0; block < bits_blocks(n); block++) {
        differing[block] = y[block] & ~projection->known[block];
        z[block] = projection->verdict.labels.items[0] ? y[block] ^ differing[block] : y[block];
    }

    for (size_t i = bits_next(differing, n, 0), next; i < n; i = next) {
        next = bits_next(differing, n, i + 1);
        bit_flip(z, i);
        if (next < n && !oracle_mq_vectors(projection->target, &projection->batch.vectors, &answer, error))
            return false;
        if (next >= n || answer.labels.items[0]) {
            bit_put(projection->known, i, true);
            bit_put(projection->negative, i, !bit_get(z, i));
            return true;
        }
    }
    return error_set(error, ERROR_NOT_LEARNED,
                     "the answers fit no target of the class: a counterexample shows no new variable");
}

/* Each round adds a variable to W, so there are at most n + 1 whatever the answers. */
static bool find_all_signs(Projection *projection, const LearnerOptions *options, Error *error) {
    while (a_signs(projection, options, error)) {
        if (projection->accepted.value)
            return true;
        if (!find_sign(projection, error))
            break;
    }
    return false;
}

bool au_learn(const UnateReduction *reduction, Oracle *oracle, const LearnerOptions *options, Concept *result,
              Error *error) {
    g_autofree uint64_t *known = g_new0(uint64_t, bits_blocks(oracle->domain.n));
    g_autofree uint64_t *negative = g_new0(uint64_t, bits_blocks(oracle->domain.n));
    Projection projection = {
        .oracle = {.ask = ask_projection,
                   .class = reduction->monotone->classes[0],
                   .domain = oracle->domain,
                   .queries = oracle->queries & (QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ)),
                   .strategy = "arbitrary"}, /* flipping signs keeps no order */
        .target = oracle,
        .reduction = reduction,
        .known = known,
        .negative = negative,
        .batch.vectors.n = oracle->domain.n,
    };
    bool learned = find_all_signs(&projection, options, error);
    if (learned)
        *result = projection.accepted;
    points_free(&projection.batch);
    answer_free(&projection.verdict);
    return learned;
}
