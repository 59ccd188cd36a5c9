/* Learns a monotone read-once formula from n log2 n + O(n) membership queries. */
#include "client/learners/frugal_mq/phases.h"
#include "client/learners/learner.h"
#include "common/formula/slicer.h"

static const Pace fewest_queries = {.risk = 2, .first_crew = 1, .patience = 8, .batch_width = 1};
static const Pace few_round_trips = {.risk = 16, .first_crew = 32, .patience = 1, .batch_width = 32};

/* Any answers lead to some formula, or to an early failure. Equal answers lead to equal queries. */
static bool find_formula(Oracle *oracle, const Pace *pace, Concept *result, Error *error) {
    uint32_t n = oracle->domain.n;
    g_auto(Points) ones = {.vectors.n = n};
    g_auto(Answer) answer = {};
    bits_fill(vectors_add(&ones.vectors, nullptr), n, true);
    if (!oracle_mq_vectors(oracle, &ones.vectors, &answer, error))
        return false;
    if (!answer.labels.items[0]) {
        *result = formula_concept(formula_constant(n, false));
        return true;
    }
    g_auto(Scheduler) scheduler = scheduler_for(oracle);
    g_auto(TermTree) tree = term_tree_over(n);
    return discover_terms(&tree, &scheduler, pace, error) && attach_members(&tree, &scheduler, pace, error) &&
           order_chains(&tree, &scheduler, pace, error) && term_tree_formula(&tree, result, error);
}

/*
 * Holds the formula against every answer. Keeping the queries would take n bits each, so only their labels
 * are kept, and a second run, which those labels answer, makes the queries again.
 */
typedef struct Tape {
    Oracle oracle;
    Oracle *teacher;
    ByteArray labels;
    void *evaluator;
    size_t replayed;
    Points unchecked; /* the last queries replayed */
} Tape;

/* The evaluator is far quicker on many vectors than on a few. */
enum { CHECKED_AT_ONCE = SLICE_VECTORS };

static bool record(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Tape *tape = (Tape *)oracle;
    if (!oracle_ask(tape->teacher, query, answer, error))
        return false;
    for (size_t i = 0; i < answer->labels.count; i++)
        array_push(&tape->labels, answer->labels.items[i]);
    return true;
}

static bool check_replayed(Tape *tape, Error *error) {
    size_t count = points_count(&tape->unchecked), first = tape->replayed - count;
    g_autofree uint8_t *labels = g_malloc(count);
    formula_representation.label(tape->evaluator, &tape->unchecked, labels);
    points_reset(&tape->unchecked, &tape->oracle.domain);
    for (size_t i = 0; i < count; i++)
        if (labels[i] != tape->labels.items[first + i])
            return error_set(error, ERROR_NOT_LEARNED,
                             "the answers fit no monotone read-once formula: the only one that they could "
                             "describe disagrees with answer %zu",
                             first + i + 1);
    return true;
}

static bool replay(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Tape *tape = (Tape *)oracle;
    for (size_t i = 0; i < query_count(query); i++) {
        array_push(&answer->labels, tape->labels.items[tape->replayed++]);
        points_add(&tape->unchecked, query->points, i);
        if (points_count(&tape->unchecked) == CHECKED_AT_ONCE && !check_replayed(tape, error))
            return false;
    }
    return true;
}

static bool agrees_with_tape(const Concept *formula, Tape *tape, const Pace *pace, Error *error) {
    g_auto(Concept) again = {};
    tape->oracle.ask = replay;
    tape->evaluator = formula_representation.evaluator_new(formula->value);
    points_reset(&tape->unchecked, &tape->oracle.domain);
    bool agrees = find_formula(&tape->oracle, pace, &again, error) && check_replayed(tape, error);
    formula_representation.evaluator_free(tape->evaluator);
    points_free(&tape->unchecked);
    return agrees;
}

static bool frugal_mq(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    const Pace *pace = options->favour_round_trips ? &few_round_trips : &fewest_queries;
    Tape tape = {.oracle = *oracle, .teacher = oracle};
    tape.oracle.ask = record;
    g_auto(Concept) formula = {};
    bool learned =
        find_formula(&tape.oracle, pace, &formula, error) && agrees_with_tape(&formula, &tape, pace, error);
    array_free(&tape.labels);
    if (learned)
        *result = formula_concept(g_steal_pointer(&formula.value));
    return learned;
}

const Learner learner_frugal_mq = {
    .name = "frugal-mq",
    .summary = "monotone read-once formulas from n log2 n + O(n) membership queries",
    .classes = (const ConceptClass *const[]){&class_monotone_read_once, nullptr},
    .queries = QUERY_BIT(QUERY_MQ),
    .merit = 30,
    .learn = frugal_mq,
};
