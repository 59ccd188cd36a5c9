/* Learns a read-once formula from relevant possibility queries, by inserting literals a wave at a time. */
#include "client/learners/frugal_rp/phases.h"
#include "client/learners/learner.h"

#include <string.h>

/* A wave's views may hold about this many nodes between them, which bounds the memory. */
constexpr int WAVE_NODES = 1 << 23;

static const Pace fewest_queries = {.growth = 0.25, .crowding = 16, .boldness = 0.25, .leads = 1};
static const Pace few_round_trips = {.growth = 2, .crowding = 64, .boldness = 1, .leads = 16};

static bool insert_wave(Learning *learning, const uint32_t *variables, size_t count, Error *error) {
    g_autofree Newcomer *wave = g_new(Newcomer, count);
    for (size_t i = 0; i < count; i++)
        wave[i] = (Newcomer){.literal = literal_of(variables[i], true), .state = PRESUMED};
    learning->parties.queries = learning->parties.viewed = 0;
    bool inserted = find_signs(learning, wave, count, error) &&
                    search_together(learning, wave, count, error) && settle(learning, error);
    for (size_t i = 0; i < count; i++) {
        array_free(&wave[i].place.odd);
        array_free(&wave[i].place.facts);
        array_free(&wave[i].acquaintances);
    }
    learning->seen += (uint32_t)count;
    return inserted;
}

/*
 * Two literals of one wave cannot help each other's search, which under a wide OR may double its cost. There
 * a single literal fills a batch anyway, so waves shrink as literals get dear.
 */
static size_t next_wave_size(const Learning *learning, size_t last) {
    double size = learning->seen * learning->pace->growth;
    double cost = (double)learning->parties.queries / (double)last;
    if (cost > learning->pace->crowding)
        size *= learning->pace->crowding / cost;
    size = MIN(size, WAVE_NODES * (double)last / (double)(learning->parties.viewed + 1));
    return MAX((size_t)size, 1);
}

/* The order is shuffled, so that no numbering of the variables is much worse than another. */
static bool insert_all(Learning *learning, uint32_t n, Error *error) {
    Random random;
    random_init(&random, "frugal-rp", "order", 0);
    g_autofree uint32_t *variables = random_permutation(&random, n);
    for (size_t size = 2; learning->seen < n; size = next_wave_size(learning, size)) {
        size = MIN(size, n - learning->seen);
        if (!insert_wave(learning, variables + learning->seen, size, error))
            return false;
    }
    return true;
}

static bool agrees_with_introductions(const Learning *learning, const Formula *formula) {
    size_t count = learning->adjacent.count;
    if (count == 0)
        return true;
    g_autofree uint8_t *labels = g_malloc(count);
    void *evaluator = formula_representation.evaluator_new(formula);
    formula_representation.possible(evaluator, &learning->introduced, labels);
    formula_representation.evaluator_free(evaluator);
    return memcmp(labels, learning->adjacent.items, count) == 0;
}

static bool conclude(Learning *learning, uint32_t n, Concept *result, Error *error) {
    Parties *parties = &learning->parties;
    bool constant = false;
    if (learning->inserted == 0) {
        /* The empty set is a minterm of 1, and 0 has none. */
        sets_end(&parties->batch);
        if (!parties_ask(parties, error))
            return false;
        constant = parties->answer.labels.items[0];
    }
    g_autoptr(Formula) formula = tree_formula(&learning->tree, n, constant);
    if (!agrees_with_introductions(learning, formula))
        return no_formula_fits(error);
    *result = formula_concept(g_steal_pointer(&formula));
    return true;
}

static bool frugal_rp(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    const Pace *pace = options->favour_round_trips ? &few_round_trips : &fewest_queries;
    Learning learning = {.pace = pace, .tree = TREE_EMPTY};
    learning.parties = (Parties){
        .oracle = oracle, .tree = &learning.tree, .prior = prior_at_first(), .boldness = pace->boldness};
    uint32_t n = oracle->domain.n;
    bool learned = insert_all(&learning, n, error) && conclude(&learning, n, result, error);
    parties_clear(&learning.parties);
    array_free(&learning.pending);
    sets_free(&learning.introduced);
    array_free(&learning.adjacent);
    tree_free(&learning.tree);
    return learned;
}

const Learner learner_frugal_rp = {
    .name = "frugal-rp",
    .summary = "read-once formulas from relevant possibility queries, near the fewest that a target allows",
    .classes = (const ConceptClass *const[]){&class_read_once, &class_monotone_read_once, nullptr},
    .queries = QUERY_BIT(QUERY_RP),
    .merit = 10,
    .learn = frugal_rp,
};
