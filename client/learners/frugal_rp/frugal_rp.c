/*
 * Learns a read-once formula from relevant possibility queries by inserting literals into a tree, a wave at a
 * time. Invariant: two literals of the tree meet at an AND exactly when they share a minterm of the target.
 */
#include "client/learners/frugal_rp/parties.h"
#include "client/learners/learner.h"

/* A wave's views may hold this many nodes between them. */
enum { WAVE_NODES = 1 << 23 };

/* How much is asked before the answers that might have spared it are in. */
typedef struct Pace {
    double growth;   /* a wave, as a share of the literals already in the tree */
    double boldness; /* see question_for() */
    double crowding; /* a wave shrinks once a literal costs more queries than this */
} Pace;

static const Pace FEW_QUERIES = {0.25, 0.25, 16}, FEW_ROUND_TRIPS = {3, 1, 256};

typedef ARRAY(Newcomer *) Newcomers;

typedef struct Insertion {
    Tree tree;
    Parties parties;
    Pace pace;
    uint32_t seen, present; /* variables */
    Newcomers pending;
} Insertion;

/* While nearly all variables occur, the last sign that is left is presumed; any yes will confirm it. */
static bool find_signs(Insertion *run, Newcomer *wave, size_t count, bool monotone, Error *error) {
    Parties *parties = &run->parties;
    bool presumes = run->present >= 2 && (run->seen - run->present + 1) * 8 <= run->seen;
    for (int asked = 0, signs = monotone ? 1 : 2; asked < signs; asked++) {
        sets_reset(&parties->batch);
        for (size_t i = 0; i < count; i++) {
            if (wave[i].state == PRESENT)
                continue;
            wave[i].literal = literal_of(literal_variable(wave[i].literal), asked == 0);
            wave[i].state = PRESUMED;
            sets_add(&parties->batch, (LiteralSet){&wave[i].literal, 1});
        }
        if (presumes && asked + 1 == signs)
            break;
        if (!oracle_rp(parties->oracle, &parties->batch, &parties->answer, error))
            return false;
        for (size_t i = 0, label = 0; i < count; i++)
            if (wave[i].state != PRESENT)
                wave[i].state = parties->answer.labels.items[label++] ? PRESENT : ABSENT;
    }
    return true;
}

static bool ask_one(Parties *parties, LiteralSet set, bool *label, Error *error) {
    sets_reset(&parties->batch);
    sets_add(&parties->batch, set);
    if (!oracle_rp(parties->oracle, &parties->batch, &parties->answer, error))
        return false;
    *label = parties->answer.labels.items[0];
    return true;
}

static void insert(Insertion *run, Newcomer *newcomer, const uint32_t *covered, size_t count, bool decider) {
    uint32_t leaf = tree_add_literals(&run->tree, &newcomer->literal, 1, false);
    if (run->present++ == 0)
        run->tree.root = leaf;
    else
        tree_attach(&run->tree, covered, count, leaf, decider);
    newcomer->state = INSERTED;
}

static void insert_at_place(Insertion *run, Newcomer *newcomer) {
    const Place *place = &newcomer->place;
    bool decider = tree_at(&run->tree, place->host)->decider;
    if (place->odd.count == 0)
        insert(run, newcomer, &place->host, 1, decider);
    else
        insert(run, newcomer, place->odd.items, place->odd.count, !decider);
}

/* The first two literals need no search. */
static bool plant(Insertion *run, Newcomer *wave, size_t count, Error *error) {
    for (size_t i = 0; i < count && run->present < 2; i++) {
        if (wave[i].state != PRESENT)
            continue;
        uint32_t root = run->tree.root;
        bool adjacent = false;
        if (run->present == 1 &&
            !ask_one(&run->parties,
                     (LiteralSet){(Literal[]){tree_at(&run->tree, root)->literal, wave[i].literal}, 2},
                     &adjacent, error))
            return false;
        insert(run, &wave[i], &root, 1, !adjacent);
    }
    return true;
}

/* Places the whole wave in the tree as it stands, and lists the literals that occur. */
static bool search_together(Insertion *run, Newcomer *wave, size_t count, Error *error) {
    for (int presumed = 0; presumed < 2; presumed++) {
        run->pending.count = 0;
        for (size_t i = 0; i < count; i++)
            if (wave[i].state == (presumed ? PRESUMED : PRESENT))
                array_push(&run->pending, &wave[i]);
        if (run->pending.count > 0)
            parties_start(&run->parties, run->pending.items, run->pending.count);
    }
    if (!parties_run(&run->parties, error))
        return false;
    /* Those that cover something go first: at one host they seldom need to be compared with each other. */
    run->pending.count = 0;
    for (int is_child = 0; is_child < 2; is_child++)
        for (size_t i = 0; i < count; i++)
            if (wave[i].state == PRESENT && (wave[i].place.odd.count == 0) == is_child)
                array_push(&run->pending, &wave[i]);
    return true;
}

/*
 * Inserts each literal whose place the insertions before it have left clear. The others search what has grown
 * round their places, one a host at a time, since a second would only have to search again.
 */
static bool settle(Insertion *run, Error *error) {
    while (run->pending.count > 0) {
        g_autofree uint64_t *busy = g_new0(uint64_t, bits_blocks(tree_size(&run->tree)));
        size_t kept = 0;
        for (size_t i = 0; i < run->pending.count; i++) {
            Newcomer *newcomer = run->pending.items[i];
            uint32_t host = newcomer->place.host;
            bool clear = newcomer->place.age == tree_size(&run->tree) ||
                         (!bit_get(busy, host) && !parties_start(&run->parties, &newcomer, 1));
            if (clear) {
                insert_at_place(run, newcomer);
            } else {
                bit_put(busy, host, true);
                run->pending.items[kept++] = newcomer;
            }
        }
        run->pending.count = kept;
        if (!parties_run(&run->parties, error))
            return false;
    }
    return true;
}

static bool insert_wave(Insertion *run, const uint32_t *variables, size_t count, Error *error) {
    g_autofree Newcomer *wave = g_new(Newcomer, count);
    for (size_t i = 0; i < count; i++)
        wave[i] = (Newcomer){.literal = literal_of(variables[i], true), .state = PRESUMED};
    run->parties.queries = run->parties.viewed = 0;
    bool ok = find_signs(run, wave, count, run->parties.oracle->class->monotone, error) &&
              plant(run, wave, count, error) && search_together(run, wave, count, error) &&
              settle(run, error);
    for (size_t i = 0; i < count; i++)
        array_free(&wave[i].place.odd);
    run->seen += (uint32_t)count;
    return ok;
}

/*
 * Two literals of one wave cannot help each other's search, which under a wide OR may double its cost. There
 * a single literal fills a batch anyway, so waves shrink as literals get dear.
 */
static size_t next_wave_size(const Insertion *run, size_t last) {
    double size = run->seen * run->pace.growth;
    double cost = (double)run->parties.queries / (double)last;
    if (cost > run->pace.crowding)
        size *= run->pace.crowding / cost;
    size = MIN(size, WAVE_NODES * (double)last / (double)(run->parties.viewed + 1));
    return MAX((size_t)size, 1);
}

static bool frugal_rp(Oracle *oracle, const LearnerOptions *options, Concept *result, Error *error) {
    Insertion run = {.tree = TREE_EMPTY, .pace = options->favour_round_trips ? FEW_ROUND_TRIPS : FEW_QUERIES};
    run.parties = (Parties){.oracle = oracle, .tree = &run.tree, .boldness = run.pace.boldness};
    uint32_t n = oracle->domain.n;
    Random random;
    random_init(&random, "frugal-rp", "order", 0);
    g_autofree uint32_t *variables = random_permutation(&random, n);
    bool ok = true, constant = false;
    for (size_t size = 2; ok && run.seen < n; size = next_wave_size(&run, size)) {
        size = MIN(size, n - run.seen);
        ok = insert_wave(&run, variables + run.seen, size, error);
    }
    if (ok && run.present == 0)
        ok = ask_one(&run.parties, (LiteralSet){0}, &constant, error);
    if (ok)
        *result = formula_concept(tree_formula(&run.tree, n, constant));
    parties_clear(&run.parties);
    array_free(&run.pending);
    tree_free(&run.tree);
    return ok;
}

const Learner learner_frugal_rp = {
    .name = "frugal-rp",
    .summary = "read-once formulas from relevant possibility queries, near the fewest that a target allows",
    .classes = (const ConceptClass *const[]){&class_read_once, &class_monotone_read_once, NULL},
    .queries = QUERY_BIT(QUERY_RP),
    .merit = 10,
    .learn = frugal_rp,
};
