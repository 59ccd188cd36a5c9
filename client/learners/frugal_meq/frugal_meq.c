/*
 * Learns any read-once formula from membership and equivalence queries. Each counterexample, or lucky probe,
 * shows a group of new variables, which becomes a piece of an exact sketch of the target (group.h) or, under
 * a wide gate, a guess (guesses.h).
 */
#include "client/learners/frugal_meq/adopt.h"
#include "client/learners/frugal_meq/audit.h"
#include "client/learners/frugal_meq/guesses.h"
#include "client/learners/frugal_meq/probes.h"
#include "client/learners/learner.h"

/*
 * An EQ sends and compares the whole hypothesis. Past this many variables that would fill most of the run's
 * time, so an EQ is given a price unless the user has named one.
 */
constexpr int LARGE_TARGET = 4096;
constexpr int VARIABLES_PER_MQ = 64;
/* The price of an EQ where round trips count, since probes can share theirs. */
enum { HASTY_EQ_COST = 32 };

/* The probes that may miss for each find, before a flush. */
enum { GATHERING_PATIENCE = 8 };
/* Of the guesses, the share that is taken to be wrong once one is. */
constexpr double WRONG_SHARE = 0.125;

/* A flush costs little more for many guesses than for one, so probes first gather what is easy to find. */
static void settle_guesses(Learning *run, Prober *prober) {
    probe_core(run, prober, GATHERING_PATIENCE, run->n);
    guesses_flush(run);
}

/* Each wrong guess that is mended takes an EQ of its own. */
static bool mending_pays(const Learning *run) {
    return (run->eq_cost - 1) * WRONG_SHARE * (double)run->guesses.count < flush_cost(run);
}

/*
 * Takes one step towards the counterexample's value: it places a variable, joins two rings, or flushes. False
 * if the hypothesis has that value already.
 */
static bool explain(Learning *run, Prober *prober, const uint64_t *counterexample, bool value) {
    g_autofree uint64_t *point = point_copy(counterexample, run->n);
    guesses_apply(run, point);
    if (!cut_find(&run->cut, &run->tree, point, value))
        return false;
    cut_point(&run->cut, &run->core, point);
    Occasion occasion = run->guesses.count > 0 ? DOUBTING : EXPLAINING;
    g_auto(Group) group = group_sought(run, value, g_steal_pointer(&point), counterexample);
    groups_find(run, &group, 1, occasion);
    if (group.members.count > 0)
        groups_adopt(run, &group, 1, occasion);
    else if (occasion == EXPLAINING)
        learning_contradicted(run);
    else if (!mending_pays(run) || !guesses_mend(run, counterexample, &group))
        settle_guesses(run, prober);
    return true;
}

/*
 * Invariant: there have been no more EQs than variables placed. An EQ that only shows a wrong guess places
 * none, so guesses reach an EQ only with a variable to spare. Probes may find one for less than a flush would
 * cost.
 */
static void keep_eqs_in_bound(Learning *run, Prober *prober, uint32_t eqs) {
    if (run->guesses.count > 0 && eqs == run->placed)
        probe_core(run, prober, flush_cost(run), eqs + 1);
    if (run->guesses.count > 0 && eqs == run->placed)
        guesses_flush(run);
}

/* Takes the hypothesis. Returns it if it is right, and otherwise leaves the counterexample in `answer`. */
static Formula *ask_eq(Learning *run, Formula *hypothesis, Answer *answer) {
    run->failed =
        run->failed || !oracle_eq(run->scheduler.oracle, formula_concept(hypothesis), answer, run->error);
    if (!run->failed && answer->holds)
        return hypothesis;
    formula_free(hypothesis);
    return nullptr;
}

/* Returns the hypothesis that an EQ accepts, unless the run fails. */
static Formula *learn(Learning *run) {
    g_auto(Answer) answer = {};
    g_autofree uint64_t *zeroes = g_new0(uint64_t, bits_blocks(run->n));
    bool value = learning_ask_one(run, zeroes);
    Formula *result = ask_eq(run, formula_constant(run->n, value), &answer);
    if (result || run->failed)
        return result;
    /* The empty core has the base point's value, so the zeroes are a counterexample to it. */
    run->base = point_copy(vectors_at(&answer.points.vectors, 0), run->n);
    run->core = sketch_at(&run->tree, run->base, run->n);
    g_auto(Prober) prober = {};
    explain(run, &prober, zeroes, value);

    const uint64_t *counterexample = zeroes;
    /* Probes may miss as often as an EQ is worth, but less while they have lately been of no use. */
    uint32_t most_patience = (uint32_t)MIN(run->eq_cost - 1, run->n), patience = most_patience;
    for (uint32_t eqs = 1; !run->failed;) {
        uint32_t placed = run->placed;
        probe_core(run, &prober, patience, run->n);
        patience = run->placed > placed ? most_patience : MAX(patience / 2, (most_patience + 3) / 4);
        if (explain(run, &prober, counterexample, value))
            continue;
        keep_eqs_in_bound(run, &prober, eqs++);
        result = ask_eq(run, guessed_formula(run), &answer);
        if (result || run->failed)
            break;
        counterexample = vectors_at(&answer.points.vectors, 0);
        value = answer.labels.items[0];
        if (!explain(run, &prober, counterexample, value))
            learning_contradicted(run);
    }
    return result;
}

static double eq_cost(const Oracle *oracle, const LearnerOptions *options) {
    uint32_t n = oracle->domain.n;
    if (options->eq_cost > 0)
        return MAX(options->eq_cost, 1);
    if (n > LARGE_TARGET)
        return (double)n / VARIABLES_PER_MQ;
    /* Ordered counterexamples differ little from the base point, so they take fewer rounds than probes do. */
    bool ordered = g_strcmp0(oracle->strategy, "first") == 0 || g_strcmp0(oracle->strategy, "last") == 0;
    return options->favour_round_trips && !ordered ? HASTY_EQ_COST : 1;
}

static Learning learning_new(Oracle *oracle, const LearnerOptions *options, Error *error) {
    uint32_t n = oracle->domain.n;
    Learning run = {.scheduler = scheduler_for(oracle),
                    .error = error,
                    .n = n,
                    .eq_cost = eq_cost(oracle, options),
                    .hasty = options->favour_round_trips,
                    .free = g_new(uint64_t, bits_blocks(n)),
                    .in_core = g_new0(uint64_t, bits_blocks(n)),
                    .has_sign = g_new(uint64_t, bits_blocks(n)),
                    .positive = g_new(uint64_t, bits_blocks(n)),
                    .tree = TREE_EMPTY};
    random_init(&run.random, "frugal-meq", "choices", 0);
    bits_fill(run.free, n, true);
    bits_fill(run.has_sign, n, oracle->class->monotone);
    bits_fill(run.positive, n, true);
    return run;
}

static void learning_clear(Learning *run) {
    scheduler_clear(&run->scheduler);
    guesses_drop(run);
    array_free(&run->guesses);
    array_free(&run->mates);
    array_free(&run->probed_at[0]);
    array_free(&run->probed_at[1]);
    cut_free(&run->cut);
    sketch_release(&run->core);
    tree_free(&run->tree);
    g_free(run->base);
    g_free(run->free);
    g_free(run->in_core);
    g_free(run->has_sign);
    g_free(run->positive);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Learning, learning_clear)

static bool frugal_meq(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    g_auto(Audit) audit = audit_over(oracle);
    g_auto(Learning) run = learning_new(&audit.oracle, options, error);
    g_autoptr(Formula) formula = learn(&run);
    Concept accepted = formula_concept(formula);
    if (formula && !audit_agrees(&audit, &accepted))
        learning_contradicted(&run);
    if (!run.failed)
        *result = formula_concept(g_steal_pointer(&formula));
    return !run.failed;
}

static void bound(const Domain *, const Concept *learned, uint64_t, Budget *ceiling) {
    ceiling->queries[QUERY_EQ] = formula_leaf_count(learned->value) + 1;
}

const Learner learner_frugal_meq = {
    .name = "frugal-meq",
    .summary = "read-once formulas from about n log2 n membership queries and at most n + 1 EQs",
    .classes = (const ConceptClass *const[]){&class_read_once, &class_monotone_read_once, nullptr},
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 20,
    .learn = frugal_meq,
    .bound = bound,
    .bound_source = "docs/learners/frugal-meq.md",
};
