/*
 * Unate DNF without AU's restarts. Each term keeps a positive witness, in which literals only ever turn
 * false. So a literal that the witness needed once is in every minterm below it, and no work is thrown away.
 */
#include "client/learners/dnf/shrinker.h"
#include "client/learners/learner.h"
#include "common/bit_scan.h"
#include "common/dnf/dnf.h"

typedef struct State {
    Oracle *oracle;
    uint32_t n;
    size_t blocks;
    uint64_t *known, *negative; /* the variables whose sign is known, and those that are negated */
    uint64_t *scratch;
    Vectors witnesses;
    Vectors tried; /* for each term, the variables whose literals its witness has tried to do without */
    size_t width;  /* of the term that was last worked on */
    Shrinker shrinker;
} State;

/* A term is the literals that were tried and are still true. */
static uint64_t term_block(const State *state, size_t term, size_t block) {
    return vectors_at(&state->tried, term)[block] &
           (vectors_at(&state->witnesses, term)[block] ^ state->negative[block]);
}

static bool term_accepts(const State *state, size_t term, const uint64_t *vector) {
    for (size_t block = 0; block < state->blocks; block++)
        if (term_block(state, term, block) & ~(vector[block] ^ state->negative[block]))
            return false;
    return true;
}

/* Tries the literals whose signs have come to light since the term was last worked on. */
static bool catch_up(State *state, size_t term, size_t expected, Error *error) {
    uint64_t *witness = vectors_at(&state->witnesses, term), *tried = vectors_at(&state->tried, term);
    size_t allowance = bits_ones(state->known, state->n) - bits_ones(tried, state->n);
    for (size_t block = 0; block < state->blocks; block++) {
        state->scratch[block] =
            state->known[block] & ~tried[block] & (witness[block] ^ state->negative[block]);
        tried[block] = state->known[block];
    }
    return shrink(&state->shrinker, witness, state->scratch, expected, allowance, error);
}

/*
 * The negative vector has every known literal of the witness, so the witness turns negative once it takes
 * that vector's other variables. Bisection finds a variable that turns it, whose literal was true (Lemma 11).
 */
static bool find_sign(State *state, const uint64_t *witness, const uint64_t *negative, Error *error) {
    g_autofree uint32_t *differing = g_new0(uint32_t, state->n);
    size_t low = 0, high = 0;
    for (uint32_t i = 0; i < state->n; i++)
        if (!bit_get(state->known, i) && bit_get(witness, i) != bit_get(negative, i))
            differing[high++] = i;
    if (high == 0)
        return error_set(error, ERROR_NOT_LEARNED,
                         "the answers fit no unate DNF: a vector above a positive one is negative");
    g_auto(Points) probe = {.vectors.n = state->n};
    g_auto(Answer) answer = {};
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        vectors_resize(&probe.vectors, 0);
        uint64_t *vector = vectors_add(&probe.vectors, witness);
        for (size_t i = 0; i < middle; i++)
            bit_flip(vector, differing[i]);
        if (!oracle_mq_vectors(state->oracle, &probe.vectors, &answer, error))
            return false;
        *(answer.labels.items[0] ? &low : &high) = middle;
    }
    bit_put(state->known, differing[low], true);
    bit_put(state->negative, differing[low], !bit_get(witness, differing[low]));
    return true;
}

/* Lengthens the term until it rejects the vector. */
static bool exclude(State *state, size_t term, const uint64_t *negative, Error *error) {
    while (term_accepts(state, term, negative)) {
        if (!catch_up(state, term, 0, error))
            return false;
        if (term_accepts(state, term, negative) &&
            !find_sign(state, vectors_at(&state->witnesses, term), negative, error))
            return false;
    }
    return true;
}

static bool take_counterexample(State *state, const Answer *verdict, Error *error) {
    const uint64_t *vector = vectors_at(&verdict->points.vectors, 0);
    if (verdict->labels.items[0]) {
        vectors_add(&state->witnesses, vector);
        vectors_add(&state->tried, nullptr);
        bool caught_up = catch_up(state, state->tried.count - 1, state->width, error);
        state->width = state->shrinker.kept;
        return caught_up;
    }
    for (size_t term = 0; term < state->witnesses.count; term++)
        if (!exclude(state, term, vector, error))
            return false;
    return true;
}

static Dnf *hypothesis_of(const State *state, Error *error) {
    g_auto(LiteralSets) terms = {};
    for (size_t term = 0; term < state->witnesses.count; term++) {
        for (size_t block = 0; block < state->blocks; block++)
            state->scratch[block] = term_block(state, term, block);
        for (size_t i = bits_next(state->scratch, state->n, 0); i < state->n;
             i = bits_next(state->scratch, state->n, i + 1))
            sets_extend(&terms, literal_of((uint32_t)i, !bit_get(state->negative, i)));
        sets_end(&terms);
    }
    return dnf_new(state->n, &terms, error);
}

static bool converge(State *state, Concept *result, Error *error) {
    g_auto(Answer) verdict = {};
    do {
        g_autoptr(Dnf) hypothesis = hypothesis_of(state, error);
        if (!hypothesis || !oracle_eq(state->oracle, dnf_concept(hypothesis), &verdict, error))
            return false;
        if (verdict.holds) {
            *result = dnf_concept(g_steal_pointer(&hypothesis));
            return true;
        }
    } while (take_counterexample(state, &verdict, error));
    return false;
}

static bool frugal_dnf(Oracle *oracle, const LearnerOptions *, Concept *result, Error *error) {
    uint32_t n = oracle->domain.n;
    size_t blocks = bits_blocks(n);
    g_autofree uint64_t *bits = g_new0(uint64_t, 3 * blocks);
    State state = {.oracle = oracle,
                   .n = n,
                   .blocks = blocks,
                   .known = bits,
                   .negative = bits + blocks,
                   .scratch = bits + 2 * blocks,
                   .witnesses.n = n,
                   .tried.n = n,
                   .shrinker.oracle = oracle};
    bool learned = converge(&state, result, error);
    vectors_free(&state.witnesses);
    vectors_free(&state.tried);
    shrinker_clear(&state.shrinker);
    return learned;
}

/* Each counterexample adds a term, or a literal to one. Each term tries each of the k variables once. */
static void bound(const Domain *domain, const Concept *learned, uint64_t, Budget *ceiling) {
    const LiteralSets *terms = &((const Dnf *)learned->value)->terms;
    uint64_t k = learned->representation->size(learned->value);
    ceiling->queries[QUERY_EQ] = sets_count(terms) + terms->literals.count + 1;
    ceiling->queries[QUERY_MQ] = k * (sets_count(terms) + g_bit_storage(domain->n - 1));
}

const Learner learner_frugal_dnf = {
    .name = "frugal-dnf",
    .summary =
        "a unate DNF of t terms from n(t + log2 n) membership queries, and an EQ for each term and literal",
    .classes = (const ConceptClass *const[]){&class_unate_dnf, &class_monotone_dnf, nullptr},
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 2,
    .learn = frugal_dnf,
    .bound = bound,
    .bound_source = "its own bound",
};
