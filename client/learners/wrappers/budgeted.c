#include "client/learners/wrappers/budgeted.h"

#include "common/sample.h"

/* A search stops after so many right answers, since a large budget would only be burnt. */
enum { GUESSES_AT_ONCE = 8, CONVINCING_GUESSES = 1 << 16 };

typedef struct Guesser {
    Oracle oracle;
    Oracle *inner;
    const Distribution *distribution;
    Random random;
    Concept kept;
} Guesser;

static bool search(Guesser *self, Answer *answer, Error *error) {
    const Domain *domain = &self->oracle.domain;
    g_auto(Points) points = {};
    g_auto(Answer) truth = {};
    /* A bad hypothesis wastes few MQs, and a good one few round trips. */
    for (size_t passed = 0; passed < CONVINCING_GUESSES; passed += truth.labels.count) {
        size_t count = MAX(GUESSES_AT_ONCE, passed / GUESSES_AT_ONCE);
        points_reset(&points, domain);
        distribution_draw(self->distribution, domain, count, &self->random, &points);
        if (!oracle_ask(self->inner, &(Query){QUERY_MQ, .points = &points}, &truth, error))
            return false;
        g_autofree uint8_t *claims = g_malloc(count);
        concept_label(&self->kept, &points, claims);
        for (size_t i = 0; i < count; i++)
            if (claims[i] != truth.labels.items[i]) {
                points_add(&answer->points, &points, i);
                array_push(&answer->labels, truth.labels.items[i]);
                return true;
            }
    }
    return error_set(error, ERROR_BUDGET_EXHAUSTED, "the hypothesis is good enough");
}

static bool ask(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Guesser *self = (Guesser *)oracle;
    if (query->kind != QUERY_EQ)
        return oracle_ask(self->inner, query, answer, error);
    const Representation *representation = query->hypothesis->representation;
    concept_clear(&self->kept);
    self->kept = (Concept){representation, representation->copy(query->hypothesis->value)};
    return search(self, answer, error);
}

bool learn_within_budget(const Learner *learner, const LearnerOptions *options, Oracle *oracle,
                         const Distribution *distribution, Concept *result, Error *error) {
    Guesser self = {{ask, oracle->class, oracle->domain, BUDGETED_QUERIES, "random"},
                    oracle,
                    distribution,
                    .kept = concept_constant(oracle->class, &oracle->domain, false)};
    random_init(&self.random, "", "guesses", 0);
    bool learned = learner_run(learner, options, &self.oracle, result, error);
    if (!learned && error->code == ERROR_BUDGET_EXHAUSTED) {
        *result = self.kept;
        return true;
    }
    concept_clear(&self.kept);
    return learned;
}
