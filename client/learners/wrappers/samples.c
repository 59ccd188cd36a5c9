/* The two transformations of the paper's introduction: EQs become random examples, or predictions. */
#include "client/learners/wrappers/wrappers.h"

#include <math.h>

enum { FIRST_BATCH = 16 };

/* The examples that no hypothesis has met, and what one hypothesis says of them. */
typedef struct Trial {
    Points points;
    ByteArray claims;
} Trial;

static void trial_clear(Trial *trial) {
    points_free(&trial->points);
    array_free(&trial->claims);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/*
 * Fills the trial with at most `wanted` examples. It draws only when none is left, and as many as this
 * hypothesis has `passed`: a bad one wastes few examples, and a good one few round trips.
 */
static bool next_trial(SampleOracle *self, QueryKind kind, const Concept *hypothesis, uint64_t passed,
                       uint64_t wanted, Trial *trial, Error *error) {
    const Domain *domain = &self->oracle.domain;
    size_t most = MIN(MIN(wanted, MAX(passed, FIRST_BATCH)), examples_limit(domain));
    if (self->used == points_count(&self->drawn.points)) {
        self->used = 0;
        if (!oracle_ask(self->inner, &(Query){kind, .count = most}, &self->drawn, error))
            return false;
    }
    array_resize(&trial->claims, MIN(most, points_count(&self->drawn.points) - self->used));
    points_reset(&trial->points, domain);
    for (size_t i = 0; i < trial->claims.count; i++)
        points_add(&trial->points, &self->drawn.points, self->used + i);
    concept_label(hypothesis, &trial->points, trial->claims.items);
    return true;
}

static void refute(const Trial *trial, size_t index, Answer *answer) {
    points_add(&answer->points, &trial->points, index);
    array_push(&answer->labels, !trial->claims.items[index]);
}

static bool keep(SampleOracle *self, const Concept *hypothesis, Error *error) {
    concept_clear(&self->kept);
    self->kept = (Concept){hypothesis->representation, hypothesis->representation->copy(hypothesis->value)};
    return error_set(error, ERROR_NOT_LEARNED, "the hypothesis is good enough");
}

/*
 * A hypothesis with an error above epsilon passes q examples with probability below exp(-epsilon q). The i-th
 * is allowed delta / (i (i + 1)), and these add up to delta. Examples after a counterexample have influenced
 * nothing, so the next hypothesis may meet them.
 */
static bool ask_pac(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    SampleOracle *self = (SampleOracle *)oracle;
    if (query->kind != QUERY_EQ)
        return oracle_ask(self->inner, query, answer, error);
    double turn = (double)++self->hypotheses;
    uint64_t needed = (uint64_t)ceil(log(turn * (turn + 1) / self->delta) / self->epsilon);
    g_auto(Trial) trial = {};
    for (uint64_t passed = 0; passed < needed; passed += trial.claims.count) {
        if (!next_trial(self, QUERY_EX, query->hypothesis, passed, needed - passed, &trial, error))
            return false;
        for (size_t i = 0; i < trial.claims.count; i++)
            if (trial.claims.items[i] != self->drawn.labels.items[self->used++]) {
                refute(&trial, i, answer);
                return true;
            }
    }
    return keep(self, query->hypothesis, error);
}

static bool ask_online(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    SampleOracle *self = (SampleOracle *)oracle;
    if (query->kind != QUERY_EQ)
        return oracle_ask(self->inner, query, answer, error);
    g_auto(Trial) trial = {};
    g_auto(Answer) truth = {};
    for (uint64_t passed = 0; self->rounds_left > 0; passed += truth.labels.count) {
        if (!next_trial(self, QUERY_SHOW, query->hypothesis, passed, self->rounds_left, &trial, error))
            return false;
        Query guesses = {QUERY_PREDICT, .count = trial.claims.count, .predictions = trial.claims.items};
        if (!oracle_ask(self->inner, &guesses, &truth, error))
            return false;
        self->used += truth.labels.count;
        self->rounds_left -= truth.labels.count;
        if (answer_is_mistake(&guesses, &truth)) {
            refute(&trial, truth.labels.count - 1, answer);
            return true;
        }
    }
    return keep(self, query->hypothesis, error);
}

static SampleOracle sample_oracle(Oracle *inner) {
    SampleOracle self = {.oracle = *inner, .inner = inner};
    self.oracle.queries |= QUERY_BIT(QUERY_EQ);
    self.oracle.strategy = "random";
    return self;
}

SampleOracle pac_oracle(Oracle *inner, double epsilon, double delta) {
    SampleOracle self = sample_oracle(inner);
    self.oracle.ask = ask_pac;
    self.epsilon = epsilon;
    self.delta = delta;
    return self;
}

SampleOracle online_oracle(Oracle *inner, uint64_t rounds) {
    SampleOracle self = sample_oracle(inner);
    self.oracle.ask = ask_online;
    self.rounds_left = rounds;
    return self;
}

bool sample_oracle_learn(SampleOracle *sampler, const Learner *learner, const LearnerOptions *options,
                         Concept *result, Error *error) {
    Error cause = {};
    Concept learned = {};
    g_auto(Answer) answer = {};
    bool going = learner->learn(&sampler->oracle, options, &learned, &cause);
    while (going && sampler->rounds_left > 0)
        going = oracle_eq(&sampler->oracle, learned, &answer, &cause);
    answer_free(&sampler->drawn);
    if (going && !sampler->kept.value)
        sampler->kept = learned;
    else
        concept_clear(&learned);
    if (sampler->kept.value)
        *result = sampler->kept;
    else
        *error = cause;
    return sampler->kept.value;
}
