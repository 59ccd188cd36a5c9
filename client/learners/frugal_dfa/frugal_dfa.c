/*
 * Identifies each transition by Bayesian inference, and leaves what is probably right for an EQ to check.
 * Probabilities decide only what is asked. A state is made only when stored labels separate it from every
 * other, so the hypothesis never outgrows the target, and the run ends only on an equal EQ.
 */
#include "client/learners/frugal_dfa/learning.h"

#include <math.h>

/* Beyond 1.2 EQs a state, and 4 more, the learner turns strict. Then each failed EQ yields a state. */
static size_t eq_allowance(size_t states) {
    return states * 6 / 5 + 4;
}

/* The bits that an MQ must be expected to tell when an EQ costs as much, with free labels and without. */
constexpr double THRESHOLD_WITH_FREE_LABELS = 0.65;
constexpr double THRESHOLD_WITHOUT = 0.5;
/* Past the first many EQs a state, the threshold halves with each second many. */
constexpr double CAREFREE_EQS = 0.9;
constexpr double HALVING_EQS = 0.08;
constexpr double HASTY_EQ_COST = 20; /* an EQ ends a round of batches, so it is dear in round trips */

/* Sweeps may take so many steps for each query. Frequent ones save queries on small automata alone. */
enum { SMALL_TRANSITIONS = 2048, SMALL_SWEEP_RATE = 15, LARGE_SWEEP_RATE = 5 };
/* Where steps weigh more than this, on average, each counts as several. */
enum { WEIGHINGS_PER_STEP = 1000 };

/* The moment at which all transitions were last stepped. */
typedef struct Sweep {
    size_t work;
    float threshold;
    size_t weighings;
} Sweep;

/* MQs grow cheaper beside an EQ as the allowance runs out. */
static void set_threshold(Learning *learning) {
    double states = (double)learning->evidence.states.count, eqs = (double)learning->asker.eqs;
    double overdraft = MAX(0, eqs - CAREFREE_EQS * states) / (1 + HALVING_EQS * states);
    double usual = learning->asker.least_counterexamples ? THRESHOLD_WITH_FREE_LABELS : THRESHOLD_WITHOUT;
    learning->threshold = (float)(usual / sqrt(learning->eq_cost) * exp2(-overdraft));
    learning->strict = learning->asker.eqs > eq_allowance(learning->evidence.states.count);
}

static bool sweep_is_due(const Learning *learning, Sweep *last) {
    size_t transitions = learning->beliefs.count;
    size_t rate = transitions > SMALL_TRANSITIONS ? LARGE_SWEEP_RATE : SMALL_SWEEP_RATE;
    size_t steps = MAX(transitions, last->weighings / WEIGHINGS_PER_STEP);
    Sweep now = {.work = learning->evidence.states.count + learning->asker.mqs + learning->asker.eqs,
                 .threshold = learning->threshold};
    bool due =
        learning->strict || (now.work - last->work) * rate > steps || now.threshold < 0.7F * last->threshold;
    if (due)
        *last = now;
    return due;
}

/* It passes over a settled transition that has nothing new. */
static bool identify_queue(Learning *learning, Queue queue, Error *error) {
    IndexArray transitions = dequeue(learning, queue);
    learning->shelved = 0;
    bool going = true;
    for (size_t i = 0; going && i < transitions.count; i++) {
        uint32_t transition = transitions.items[i];
        if (queue == QUEUE_ACTIVE ||
            learning->beliefs.items[transition].seen != learning->evidence.observed.items[transition].count)
            going = identify(learning, transition, error);
    }
    array_free(&transitions);
    return going;
}

/* Settled transitions are stepped again, since new states and labels change what is likely. */
static bool sweep_all(Learning *learning, Sweep *sweep, Error *error) {
    forecast_refresh(&learning->forecast);
    for (uint32_t transition = 0; transition < learning->beliefs.count; transition++) {
        learning->beliefs.items[transition].seen = UINT32_MAX;
        enqueue(learning, QUEUE_FLAGGED, transition);
    }
    size_t before = learning->weighings;
    bool going = identify_queue(learning, QUEUE_FLAGGED, error);
    sweep->weighings = learning->weighings - before;
    return going;
}

/* Does the first thing that has work. */
static bool advance(Learning *learning, Sweep *sweep, bool *equal, Error *error) {
    set_threshold(learning);
    forecast_refresh_if_stale(&learning->forecast);
    if (learning->queues[QUEUE_ACTIVE].count > 0)
        return identify_queue(learning, QUEUE_ACTIVE, error);
    if (!(sweep_is_due(learning, sweep) ? sweep_all(learning, sweep, error)
                                        : identify_queue(learning, QUEUE_FLAGGED, error)))
        return false;
    if (learning->queues[QUEUE_ACTIVE].count > 0 || learning->queues[QUEUE_FLAGGED].count > 0 ||
        repair(learning))
        return true;
    return asker_challenge(&learning->asker, equal, error);
}

static bool run(Learning *learning, Error *error) {
    Asker *asker = &learning->asker;
    words_end(&asker->spelling);
    if (!oracle_mq_words(asker->oracle, &asker->spelling, &asker->answer, error) ||
        !promote(learning, NO_TRANSITION, asker->answer.labels.items[0], error))
        return false;
    Sweep sweep = {};
    for (bool equal = false; !equal;) {
        if (!advance(learning, &sweep, &equal, error) || !asker_flush(asker, error))
            return false;
        spread_news(learning);
    }
    return fits_evidence(learning) || teacher_accepted_wrongly(error);
}

static void learning_clear(Learning *learning) {
    for (size_t i = 0; i < learning->beliefs.count; i++)
        posterior_forget(&learning->beliefs.items[i]);
    for (Queue queue = 0; queue < QUEUES; queue++)
        array_free(&learning->queues[queue]);
    array_free(&learning->beliefs);
    array_free(&learning->posterior.chances);
    array_free(&learning->chances);
    tracks_clear(&learning->tracks);
    chooser_clear(&learning->chooser);
    asker_clear(&learning->asker);
    prior_clear(&learning->prior);
    forecast_clear(&learning->forecast);
    evidence_clear(&learning->evidence);
}

static bool learn(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    Learning learning = {.forecast.evidence = &learning.evidence,
                         .eq_cost = MAX(options->eq_cost, options->favour_round_trips ? HASTY_EQ_COST : 1),
                         .hasty = options->favour_round_trips};
    evidence_init(&learning.evidence, oracle->domain.alphabet->count);
    prior_init(&learning.prior, &learning.evidence);
    asker_init(&learning.asker, oracle, &learning.evidence);
    chooser_init(&learning.chooser, &learning.evidence);
    bool learned = run(&learning, error);
    if (learned)
        *result = dfa_concept(dfa_copy(&learning.evidence.draft.dfa));
    learning_clear(&learning);
    return learned;
}

static void bound(const Domain *, const Concept *learned, uint64_t, Budget *ceiling) {
    ceiling->queries[QUERY_EQ] = eq_allowance(((const Dfa *)learned->value)->states) + 2;
}

const Learner learner_frugal_dfa = {
    .name = "frugal-dfa",
    .summary = "Bayesian identification of transitions: the fewest queries on automata",
    .classes = automaton_classes,
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 30,
    .learn = learn,
    .bound = bound,
    .bound_source = "1.2n + 6",
};
