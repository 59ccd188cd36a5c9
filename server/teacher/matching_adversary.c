/*
 * A hidden OR of pairs. It denies a pair whenever the pairs not yet denied still hold a perfect matching. A
 * graph with only one has at most n^2/4 edges, so a learner must have n^2/4 - n/2 pairs denied.
 */
#include "common/formula/formula.h"
#include "server/teacher/adversary.h"
#include "server/teacher/perfect_matching.h"

enum { MOST_VARIABLES = 2048, NS_PER_VARIABLE = 20, NS_PER_COMPARED_VARIABLE = 600, NS_PER_EDGE = 2 };

typedef struct MatchingAdversary {
    Teacher teacher;
    PerfectMatching matching;
    uint64_t *scratch;
} MatchingAdversary;

/* The witness's pairs among some variables. */
typedef struct Pairs {
    uint32_t count, member;
    bool settled; /* every matching that is left has a pair among them */
} Pairs;

static Pairs pairs_within(const PerfectMatching *matching, const uint64_t *ones) {
    size_t n = matching->n;
    Pairs pairs = {.settled = bits_ones(ones, n) > n / 2};
    for (size_t i = bits_next(ones, n, 0); !pairs.settled && i < n; i = bits_next(ones, n, i + 1))
        if (matching->mates[i] > i && bit_get(ones, matching->mates[i]))
            pairs = (Pairs){pairs.count + 1, (uint32_t)i, bit_get(matching->pinned, i)};
    return pairs;
}

/* The witness's label for the vector, which binds the adversary from now on. */
static bool promise(PerfectMatching *matching, const uint64_t *ones, Pairs pairs) {
    if (pairs.settled)
        return true;
    if (pairs.count > 0)
        matching_pin(matching, pairs.member);
    else
        matching_separate(matching, ones);
    return pairs.count > 0;
}

static bool label_of(MatchingAdversary *adversary, const uint64_t *ones, size_t index) {
    PerfectMatching *matching = &adversary->matching;
    Pairs pairs = pairs_within(matching, ones);
    if (!pairs.settled && pairs.count == 1 && matching_avoid(matching, ones, pairs.member))
        pairs.count = 0;
    /* Pinning a pair loses nothing only when that very pair cannot be denied. */
    if (!pairs.settled && pairs.count > 0 && bits_ones(ones, matching->n) > 2)
        adversary_count_fallback(&adversary->teacher, index);
    return promise(matching, ones, pairs);
}

static bool possible(MatchingAdversary *adversary, LiteralSet set, size_t index) {
    uint32_t n = adversary->matching.n;
    bits_fill(adversary->scratch, n, false);
    for (size_t i = 0; i < set.size; i++) {
        if (set.literals[i] < 0)
            return false;
        bit_put(adversary->scratch, literal_variable(set.literals[i]), true);
    }
    size_t size = bits_ones(adversary->scratch, n);
    return size < 2 || (size == 2 && label_of(adversary, adversary->scratch, index));
}

/* Denies one of the witness's pairs if any can be, and leaves that pair in `scratch`. */
static bool move_to_another_witness(MatchingAdversary *adversary) {
    const PerfectMatching *matching = &adversary->matching;
    for (uint32_t i = 0; i < matching->n; i++) {
        bits_fill(adversary->scratch, matching->n, false);
        bit_flip(adversary->scratch, i);
        bit_flip(adversary->scratch, matching->mates[i]);
        if (!label_of(adversary, adversary->scratch, 0))
            return true;
    }
    return false;
}

static void answer_eq(MatchingAdversary *adversary, const Query *query, Answer *answer) {
    Teacher *teacher = &adversary->teacher;
    if (adversary_witness_is(teacher, query->hypothesis) && move_to_another_witness(adversary)) {
        vectors_add(&answer->points.vectors, adversary->scratch);
        array_push(&answer->labels, 0);
        return;
    }
    adversary_answer_honestly(teacher, &strategy_random, query, answer);
    adversary_count_fallback(teacher, 0);
    if (!answer->holds) {
        const uint64_t *ones = vectors_at(&answer->points.vectors, 0);
        promise(&adversary->matching, ones, pairs_within(&adversary->matching, ones));
    }
}

static void matching_answer(Teacher *teacher, const Query *query, Answer *answer) {
    MatchingAdversary *adversary = (MatchingAdversary *)teacher;
    if (query->kind == QUERY_EQ) {
        answer_eq(adversary, query, answer);
        return;
    }
    for (size_t i = 0; i < query_count(query); i++)
        array_push(&answer->labels, query->kind == QUERY_RP
                                        ? possible(adversary, sets_at(query->sets, i), i)
                                        : label_of(adversary, vectors_at(&query->points->vectors, i), i));
}

static bool matching_judge(Teacher *teacher, const Concept *hypothesis) {
    MatchingAdversary *adversary = (MatchingAdversary *)teacher;
    bool correct = adversary_witness_is(teacher, hypothesis) && !move_to_another_witness(adversary);
    /* The verdict is an answer too. */
    bits_fill(adversary->matching.pinned, teacher->domain.n, true);
    return correct;
}

static Target *matching_witness(Teacher *teacher) {
    const PerfectMatching *matching = &((MatchingAdversary *)teacher)->matching;
    FormulaBuilder builder = {.n = matching->n};
    for (uint32_t i = 0; i < matching->n; i++) {
        if (matching->mates[i] < i)
            continue;
        formula_push_literal(&builder, literal_of(i, true));
        formula_push_literal(&builder, literal_of(matching->mates[i], true));
        formula_push_gate(&builder, NODE_AND, 2);
    }
    formula_push_gate(&builder, NODE_OR, matching->n / 2);
    return target_new(teacher->class, &teacher->domain, formula_finish(&builder, &(Error){}));
}

/* Any query may need a search, but few of a batch fail, and only those cover the whole graph. */
static uint64_t matching_cost(const Teacher *teacher, const Query *query) {
    uint64_t n = teacher->domain.n, literals = query->sets ? query->sets->literals.count : 0;
    if (query->hypothesis)
        return n * NS_PER_COMPARED_VARIABLE + n * n * n * NS_PER_EDGE / 8;
    return n * n * NS_PER_EDGE + (query_count(query) * n + literals) * NS_PER_VARIABLE;
}

static void matching_adversary_clear(Teacher *teacher) {
    matching_clear(&((MatchingAdversary *)teacher)->matching);
    g_free(((MatchingAdversary *)teacher)->scratch);
}

static const TeacherMethods matching_methods = {matching_answer, matching_judge, matching_witness,
                                                matching_cost, matching_adversary_clear};

static Teacher *matching_create(const Spec *spec, const char *seed, Error *error) {
    uint32_t n = 0;
    if (!spec_required(spec, "n", 2, MOST_VARIABLES, &n, error))
        return nullptr;
    if (n % 2) {
        error_set(error, ERROR_BAD_INPUT, "%s: n=%u is odd, so the variables cannot be paired", spec->name,
                  n);
        return nullptr;
    }
    MatchingAdversary *adversary = g_new0(MatchingAdversary, 1);
    Teacher *teacher = &adversary->teacher;
    adversary_init(teacher, &matching_methods, &class_monotone_read_once, &(Domain){.n = n}, spec, seed);
    Random random;
    teacher_stream(teacher, "target", &random);
    matching_init(&adversary->matching, n, &random);
    adversary->scratch = g_new0(uint64_t, bits_blocks(n));
    teacher->bytes = sizeof *adversary + n * (bits_blocks(n) + 1) * sizeof(uint64_t);
    return teacher;
}

const Adversary adversary_matching = {
    .name = "matching",
    .usage = "n=N",
    .summary = "hides an OR of pairs for N^2/4 - N/2 relevant-possibility queries; N is even",
    .create = matching_create,
};
