/* Theorem 18's adversary. It has no target, only a witness in H_n that agrees with every answer so far. */
#include "common/formula/fixed_weight.h"
#include "common/formula/tribes_search.h"
#include "server/teacher/adversary.h"

#include <math.h>

enum {
    DRAWS = 32,  /* vectors of one kind that are tried against the witness as it stands */
    REPAIRS = 2, /* and those for which it is then repaired */
    REPAIR_STEPS = 1 << 21,
    MOST_SEARCHES = 3 * REPAIRS + 1, /* for one EQ */
    CONSTRAINT_BYTES = 1 << 23,      /* past this it commits to its witness */
    BYTES_PER_VARIABLE = 96,
    NS_PER_STEP = 4,
    NS_PER_QUERY = 500,
    NS_PER_VARIABLE = 10,
    NS_PER_DRAWN_VARIABLE = 20,
};

typedef struct Theorem18 {
    Teacher teacher;
    uint32_t m;
    TribesSearch *search;
    bool committed; /* the witness is final, so no constraints are kept */
} Theorem18;

static void commit(Theorem18 *adversary) {
    adversary->committed = true;
    tribes_forget(adversary->search);
}

static void keep_within_memory(Theorem18 *adversary) {
    if (tribes_constraint_bytes(adversary->search) > CONSTRAINT_BYTES)
        commit(adversary);
    adversary->teacher.bytes = sizeof *adversary + (size_t)adversary->teacher.domain.n * BYTES_PER_VARIABLE +
                               tribes_constraint_bytes(adversary->search);
}

/* The witness's label for the vector, which binds the adversary from now on. */
static bool promise_value(Theorem18 *adversary, const uint64_t *vector) {
    bool label = tribes_value(adversary->search, vector);
    if (!adversary->committed)
        tribes_require_value(adversary->search, vector, label);
    keep_within_memory(adversary);
    return label;
}

static void answer_mq(Theorem18 *adversary, const Query *query, Answer *answer) {
    for (size_t i = 0; i < query->points->vectors.count; i++)
        array_push(&answer->labels, promise_value(adversary, vectors_at(&query->points->vectors, i)));
}

static void answer_rp(Theorem18 *adversary, const Query *query, Answer *answer) {
    for (size_t i = 0; i < sets_count(query->sets); i++) {
        bool label = tribes_possible(adversary->search, sets_at(query->sets, i));
        if (!adversary->committed)
            tribes_require_possible(adversary->search, sets_at(query->sets, i), label);
        keep_within_memory(adversary);
        array_push(&answer->labels, label);
    }
}

static bool is_witness(const Theorem18 *adversary, const Formula *hypothesis) {
    g_autoptr(Formula) witness = tribes_formula(adversary->search);
    return formula_equal(witness, hypothesis);
}

static bool move_to_another_witness(Theorem18 *adversary, Random *random) {
    return !adversary->committed && tribes_try_another(adversary->search, REPAIR_STEPS, random);
}

/* Looks for a counterexample with m ones and label 0, or with m zeroes and label 1. */
static bool refute_with(Theorem18 *adversary, const Formula *hypothesis, bool label, Random *random,
                        uint64_t *vector) {
    g_auto(FixedWeight) sampler;
    if (!fixed_weight_init(&sampler, hypothesis, label ? hypothesis->n - adversary->m : adversary->m, !label))
        return false;
    for (int draw = 0; draw < DRAWS + REPAIRS; draw++) {
        fixed_weight_draw(&sampler, random, vector);
        if (tribes_value(adversary->search, vector) == label)
            return true;
        if (draw >= DRAWS && !adversary->committed &&
            tribes_try_value(adversary->search, vector, label, REPAIR_STEPS, random))
            return true;
    }
    return false;
}

/* Gives the proof's answer if it can, and leaves a witness that agrees with it. */
static bool refute(Theorem18 *adversary, const Formula *hypothesis, uint64_t *vector) {
    if (hypothesis->node_count == 0) {
        bits_fill(vector, hypothesis->n, !hypothesis->constant);
        return true;
    }
    Random random;
    teacher_stream(&adversary->teacher, "adversary", &random);
    /* m ones come first: they rule out a share m / C(n, m) of H_n, and m zeroes m^m / C(n, m). */
    if (refute_with(adversary, hypothesis, false, &random, vector) ||
        refute_with(adversary, hypothesis, true, &random, vector))
        return true;
    return is_witness(adversary, hypothesis) && move_to_another_witness(adversary, &random) &&
           refute_with(adversary, hypothesis, false, &random, vector);
}

static Target *theorem18_witness(Teacher *teacher) {
    return target_new(teacher->class, &teacher->domain, tribes_formula(((Theorem18 *)teacher)->search));
}

static void fall_back(Theorem18 *adversary, const Query *query, Answer *answer) {
    adversary_answer_honestly(&adversary->teacher, &strategy_theorem18, query, answer);
    adversary_count_fallback(&adversary->teacher, 0);
    if (answer->holds) {
        commit(adversary);
        keep_within_memory(adversary);
    } else {
        promise_value(adversary, vectors_at(&answer->points.vectors, 0));
    }
}

static void answer_eq(Theorem18 *adversary, const Query *query, Answer *answer) {
    const Formula *hypothesis = query->hypothesis->value;
    uint64_t *vector = vectors_add(&answer->points.vectors, nullptr);
    if (!refute(adversary, hypothesis, vector)) {
        fall_back(adversary, query, answer);
        return;
    }
    array_push(&answer->labels, promise_value(adversary, vector));
    g_assert(answer->labels.items[0] != formula_value(hypothesis, vector));
}

static void (*const answerers[QUERY_KINDS])(Theorem18 *adversary, const Query *query, Answer *answer) = {
    [QUERY_MQ] = answer_mq,
    [QUERY_EQ] = answer_eq,
    [QUERY_RP] = answer_rp,
};

static void theorem18_answer(Teacher *teacher, const Query *query, Answer *answer) {
    array_reserve(&answer->labels, query_count(query));
    answerers[query->kind]((Theorem18 *)teacher, query, answer);
}

static bool theorem18_judge(Teacher *teacher, const Concept *hypothesis) {
    Theorem18 *adversary = (Theorem18 *)teacher;
    Random random;
    teacher_stream(teacher, "verdict", &random);
    bool correct = is_witness(adversary, hypothesis->value) && !move_to_another_witness(adversary, &random);
    /* The verdict is an answer too, and no constraint records it. */
    commit(adversary);
    keep_within_memory(adversary);
    return correct;
}

static uint64_t theorem18_cost(const Teacher *teacher, const Query *query) {
    bool committed = ((const Theorem18 *)teacher)->committed;
    uint64_t n = teacher->domain.n;
    if (query->hypothesis)
        return n * DRAWS * NS_PER_DRAWN_VARIABLE +
               (committed ? 0 : (uint64_t)MOST_SEARCHES * REPAIR_STEPS * NS_PER_STEP);
    uint64_t literals = query->sets ? query->sets->literals.count : 0;
    return query_count(query) * (committed ? n : NS_PER_QUERY + n * NS_PER_VARIABLE) +
           literals * NS_PER_VARIABLE;
}

static void theorem18_clear(Teacher *teacher) {
    tribes_search_free(((Theorem18 *)teacher)->search);
}

static const TeacherMethods theorem18_methods = {theorem18_answer, theorem18_judge, theorem18_witness,
                                                 theorem18_cost, theorem18_clear};

static Teacher *theorem18_create(const Spec *spec, const char *seed, Error *error) {
    uint32_t n = 0;
    if (!spec_required(spec, "n", 4, LIMIT_VARIABLES, &n, error))
        return nullptr;
    uint32_t m = (uint32_t)sqrt(n);
    if (m * m != n) {
        error_set(error, ERROR_BAD_INPUT, "%s: n=%u is not a square; the nearest are %u and %u", spec->name,
                  n, m * m, (m + 1) * (m + 1));
        return nullptr;
    }
    Theorem18 *adversary = g_new0(Theorem18, 1);
    Teacher *teacher = &adversary->teacher;
    adversary_init(teacher, &theorem18_methods, &class_monotone_read_once, &(Domain){.n = n}, spec, seed);
    Random random;
    teacher_stream(teacher, "target", &random);
    adversary->m = m;
    adversary->search = tribes_search_new(m, &random);
    keep_within_memory(adversary);
    return teacher;
}

const Adversary adversary_theorem18 = {
    .name = "theorem18",
    .usage = "n=N",
    .summary = "makes equivalence queries tell next to nothing; N is a square",
    .create = theorem18_create,
};
