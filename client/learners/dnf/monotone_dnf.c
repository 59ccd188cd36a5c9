/* Angluin's learner: every counterexample is positive, and shrinks by MQs to a minterm that is new. */
#include "client/learners/dnf/monotone_dnf.h"

#include "common/bit_scan.h"
#include "common/dnf/dnf.h"

typedef struct Shrinker {
    Oracle *oracle;
    Points point;    /* one vector, which the target accepts between queries */
    IndexArray ones; /* of the counterexample */
    Answer answer;
    uint64_t credit; /* MQs saved against n a term; only these are staked on a block */
    size_t width;    /* of the last term */
} Shrinker;

static void flip_ones(Shrinker *shrinker, size_t start, size_t count) {
    for (size_t i = start; i < start + count; i++)
        bit_flip(vectors_at(&shrinker->point.vectors, 0), shrinker->ones.items[i]);
}

/* Clears a block of the ones, and puts it back if the target needs it. */
static bool try_clearing(Shrinker *shrinker, size_t start, size_t count, bool *cleared, Error *error) {
    flip_ones(shrinker, start, count);
    if (!oracle_mq_vectors(shrinker->oracle, &shrinker->point.vectors, &shrinker->answer, error))
        return false;
    *cleared = shrinker->answer.labels.items[0];
    if (!*cleared)
        flip_ones(shrinker, start, count);
    shrinker->credit = shrinker->credit + (*cleared ? count : 0) - 1;
    return true;
}

/* Clears a block up to the first one that is needed, which bisection finds. Moves `*next` past what is
 * settled. */
static bool settle_block(Shrinker *shrinker, size_t *next, size_t count, bool *cleared, Error *error) {
    shrinker->credit++; /* for the one that is needed, if there is one */
    if (!try_clearing(shrinker, *next, count, cleared, error))
        return false;
    shrinker->credit -= *cleared;
    while (!*cleared && count > 1) {
        size_t half = count / 2;
        bool half_cleared = false;
        if (!try_clearing(shrinker, *next, half, &half_cleared, error))
            return false;
        *next += half_cleared ? half : 0;
        count = half_cleared ? count - half : half;
    }
    *next += count;
    return true;
}

/* A block has about even odds of being cleared whole. One of 2^b ones can waste at most b queries. */
static size_t block_size(const Shrinker *shrinker, size_t left, size_t expected) {
    size_t size = expected == 0 ? left : (size_t)1 << (g_bit_storage(MAX(left / expected, 1)) - 1);
    return MIN(size, (size_t)1 << MIN(shrinker->credit, 16));
}

static bool shrink(Shrinker *shrinker, Error *error) {
    uint32_t n = shrinker->point.vectors.n;
    const uint64_t *vector = vectors_at(&shrinker->point.vectors, 0);
    shrinker->ones.count = 0;
    for (size_t i = bits_next(vector, n, 0); i < n; i = bits_next(vector, n, i + 1))
        array_push(&shrinker->ones, (uint32_t)i);
    shrinker->credit += n - shrinker->ones.count;
    size_t kept = 0;
    for (size_t next = 0; next < shrinker->ones.count;) {
        size_t expected = kept <= shrinker->width ? shrinker->width - kept : kept - shrinker->width;
        bool cleared = false;
        if (!settle_block(shrinker, &next, block_size(shrinker, shrinker->ones.count - next, expected),
                          &cleared, error))
            return false;
        kept += !cleared;
    }
    shrinker->width = kept;
    return true;
}

static bool add_term(Shrinker *shrinker, const Answer *verdict, LiteralSets *terms, Error *error) {
    if (!verdict->labels.items[0])
        return error_set(error, ERROR_NOT_LEARNED,
                         "the answers fit no monotone DNF: a vector above a positive one is negative");
    points_reset(&shrinker->point, &shrinker->oracle->domain);
    points_add(&shrinker->point, &verdict->points, 0);
    /* Whatever the target accepts below a counterexample is one too, so the smallest is a minterm already. */
    if (g_strcmp0(shrinker->oracle->strategy, "first") != 0 && !shrink(shrinker, error))
        return false;
    uint32_t n = shrinker->point.vectors.n;
    const uint64_t *vector = vectors_at(&shrinker->point.vectors, 0);
    for (size_t i = bits_next(vector, n, 0); i < n; i = bits_next(vector, n, i + 1))
        sets_extend(terms, literal_of((uint32_t)i, true));
    sets_end(terms);
    return true;
}

static bool find_terms(Shrinker *shrinker, Concept *result, Error *error) {
    g_auto(LiteralSets) terms = {0};
    g_auto(Answer) verdict = {0};
    do {
        g_autoptr(Dnf) hypothesis = dnf_new(shrinker->oracle->domain.n, &terms, error);
        if (!hypothesis || !oracle_eq(shrinker->oracle, dnf_concept(hypothesis), &verdict, error))
            return false;
        if (verdict.holds) {
            *result = dnf_concept(g_steal_pointer(&hypothesis));
            return true;
        }
    } while (add_term(shrinker, &verdict, &terms, error));
    return false;
}

static bool monotone_dnf(Oracle *oracle, const LearnerOptions *options G_GNUC_UNUSED, Concept *result,
                         Error *error) {
    Shrinker shrinker = {.oracle = oracle, .width = 1};
    bool learned = find_terms(&shrinker, result, error);
    points_free(&shrinker.point);
    array_free(&shrinker.ones);
    answer_free(&shrinker.answer);
    return learned;
}

static void bound(const Domain *domain, const Concept *learned, uint64_t longest G_GNUC_UNUSED,
                  Budget *ceiling) {
    uint64_t terms = sets_count(&((const Dnf *)learned->value)->terms);
    ceiling->queries[QUERY_EQ] = terms + 1;
    ceiling->queries[QUERY_MQ] = terms * domain->n;
}

const Learner learner_monotone_dnf = {
    .name = "monotone-dnf",
    .summary = "a monotone DNF of t terms from nt membership and t + 1 equivalence queries",
    .classes = (const ConceptClass *const[]){&class_monotone_dnf, NULL},
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 3,
    .learn = monotone_dnf,
    .bound = bound,
    .bound_source = "Angluin 1987",
};
