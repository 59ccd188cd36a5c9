/*
 * Learns any read-once formula from membership and equivalence queries. Each counterexample, or lucky probe,
 * shows a group of new variables (finder.c), which becomes a piece of an exact sketch of the target (place.c)
 * or, under a wide gate, a guess (guesses.c).
 */
#include "client/learners/frugal_meq/finder.h"
#include "client/learners/frugal_meq/guesses.h"
#include "client/learners/frugal_meq/probes.h"
#include "client/learners/learner.h"

/*
 * An EQ sends and compares the whole hypothesis. Past this many variables that takes as long as hundreds of
 * MQs and would fill most of the run, so an EQ is given a price unless the user has named one.
 */
enum { LARGE_HYPOTHESIS = 2048, LARGE_EQ_COST = 32 };

/* The share of probes' finds that may be duplicates. */
#define USUAL_WASTE 0.02
#define HASTY_WASTE 0.1

/* Works on a counterexample until the hypothesis gets it right. */
static void explain(Learning *run, const uint64_t *counterexample, bool value) {
    for (bool first = true; !run->failed; first = false) {
        point_set(run->work, counterexample, run->n);
        guesses_apply(run, run->work);
        if (!cut_find(&run->cut, &run->tree, run->work, value)) {
            if (first)
                learning_contradicted(run);
            return;
        }
        bool guessing = run->guesses.count > 0;
        g_auto(Group) group = find_group(run, &run->core, counterexample, guessing ? LIKELY : CERTAIN);
        if (group.members.count > 0 ? !adopt_group(run, &group) : !guessing)
            learning_contradicted(run);
        else if (group.members.count == 0)
            guesses_flush(run);
    }
}

/*
 * An EQ that only shows a wrong guess places no variable. To keep to n + 1 of them, guesses reach an EQ only
 * while there have been no more EQs than variables placed. Probes can make up for that more cheaply than a
 * flush.
 */
static void keep_eqs_in_bound(Learning *run, uint32_t eqs) {
    if (run->guesses.count == 0 || eqs <= run->placed)
        return;
    probe_around(run, 16, eqs, 0);
    if (eqs > run->placed)
        guesses_flush(run);
}

/* In MQs. Probes go on until as many as this have been wasted in a row. */
static double eq_cost(const Learning *run, const LearnerOptions *options) {
    if (options->eq_cost > 0)
        return options->eq_cost;
    return options->favour_round_trips || run->n > LARGE_HYPOTHESIS ? LARGE_EQ_COST : 1;
}

/* Takes the hypothesis. Returns it if it is right, and otherwise leaves the counterexample in `answer`. */
static Formula *ask_eq(Learning *run, Formula *hypothesis, Answer *answer) {
    run->failed =
        run->failed || !oracle_eq(run->scheduler.oracle, formula_concept(hypothesis), answer, run->error);
    if (!run->failed && answer->holds)
        return hypothesis;
    formula_free(hypothesis);
    return NULL;
}

static Formula *learn(Learning *run, const LearnerOptions *options, Answer *answer) {
    /* The base point is the first counterexample, so the point of zeroes is a counterexample to its value. */
    g_autofree uint64_t *zeroes = g_new0(uint64_t, bits_blocks(run->n));
    bool value = learning_ask_one(run, zeroes);
    Formula *result = ask_eq(run, formula_constant(run->n, value), answer);
    if (result || run->failed)
        return result;
    run->base = point_copy(vectors_at(&answer->points.vectors, 0), run->n);
    run->core = sketch_at(&run->tree, run->base, run->n);
    if (answer->labels.items[0] == value)
        learning_contradicted(run);
    explain(run, zeroes, value);

    for (uint32_t eqs = 1; !run->failed; eqs++) {
        probe_around(run, eq_cost(run, options) - 1, run->n,
                     options->favour_round_trips ? HASTY_WASTE : USUAL_WASTE);
        keep_eqs_in_bound(run, eqs);
        if (run->failed)
            break;
        if (run->placed == run->n && run->guesses.count == 0)
            return guessed_formula(run);
        result = ask_eq(run, guessed_formula(run), answer);
        if (result || run->failed)
            break;
        explain(run, vectors_at(&answer->points.vectors, 0), answer->labels.items[0]);
    }
    return result;
}

static bool frugal_meq(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    enum { SETS = 5 };
    uint32_t n = oracle->domain.n;
    size_t blocks = bits_blocks(n);
    g_autofree uint64_t *sets = g_new0(uint64_t, SETS * blocks);
    Learning run = {.scheduler = scheduler_for(oracle),
                    .error = error,
                    .n = n,
                    .trials = options->favour_round_trips ? 3 : 1,
                    .free = sets,
                    .in_core = sets + blocks,
                    .has_sign = sets + 2 * blocks,
                    .positive = sets + 3 * blocks,
                    .work = sets + 4 * blocks,
                    .tree = TREE_EMPTY,
                    .probes_at_once = 1};
    random_init(&run.random, "frugal-meq", "choices", 0);
    bits_fill(run.free, n, true);
    bits_fill(run.has_sign, n, oracle->class->monotone);
    bits_fill(run.positive, n, true);

    g_auto(Answer) answer = {0};
    Formula *formula = learn(&run, options, &answer);
    if (formula)
        *result = formula_concept(formula);

    scheduler_clear(&run.scheduler);
    guesses_drop(&run);
    array_free(&run.guesses);
    array_free(&run.mates);
    array_free(&run.visits[0]);
    array_free(&run.visits[1]);
    array_free(&run.labels);
    cut_free(&run.cut);
    sketch_release(&run.core);
    tree_free(&run.tree);
    g_free(run.base);
    return formula != NULL;
}

static void bound(const Domain *domain, const Concept *learned, uint64_t longest G_GNUC_UNUSED,
                  Budget *ceiling) {
    ceiling->queries[QUERY_EQ] = MIN(learned->representation->size(learned->value) + 2, domain->n + 1);
}

const Learner learner_frugal_meq = {
    .name = "frugal-meq",
    .summary = "read-once formulas from about n log2 n membership queries and at most n + 1 EQs",
    .classes = (const ConceptClass *const[]){&class_read_once, &class_monotone_read_once, NULL},
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 20,
    .learn = frugal_meq,
    .bound = bound,
    .bound_source = "docs/learners/frugal-meq.md",
};
