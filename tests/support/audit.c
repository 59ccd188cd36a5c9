#include "tests/support/audit.h"

#include <criterion/criterion.h>
#include <string.h>

static uint8_t *labels_of(const Concept *labeller, const Points *points, const LiteralSets *sets) {
    const Representation *representation = labeller->representation;
    uint8_t *labels = g_malloc0(1 + (points ? points_count(points) : sets_count(sets)));
    void *evaluator = representation->evaluator_new(labeller->value);
    if (points)
        representation->label(evaluator, points, labels);
    else
        representation->possible(evaluator, sets, labels);
    representation->evaluator_free(evaluator);
    return labels;
}

static void note_points(Audit *audit, const Points *points, const Answer *answer) {
    g_assert(answer->labels.count == points_count(points));
    for (size_t i = 0; i < points_count(points); i++) {
        points_add(&audit->points, points, i);
        array_push(&audit->labels, answer->labels.items[i]);
    }
}

static bool ask_and_note(Oracle *oracle, const Query *query, Answer *answer, Error *) {
    Audit *audit = (Audit *)oracle;
    g_assert(audit->teacher->queries & QUERY_BIT(query->kind));
    teacher_answer(audit->teacher, query, answer);
    counts_add(&audit->counts, query, answer);
    const Concept *hypothesis = query->hypothesis;
    if (query->kind == QUERY_MQ) {
        note_points(audit, query->points, answer);
    } else if (query->kind == QUERY_RP) {
        for (size_t i = 0; i < sets_count(query->sets); i++) {
            sets_add(&audit->sets, sets_at(query->sets, i));
            array_push(&audit->possible, answer->labels.items[i]);
        }
    } else if (answer->holds) {
        array_push(&audit->accepted, (Concept){hypothesis->representation,
                                               hypothesis->representation->copy(hypothesis->value)});
    } else {
        g_autofree uint8_t *claimed = labels_of(hypothesis, &answer->points, nullptr);
        g_assert(points_count(&answer->points) == 1 && claimed[0] != answer->labels.items[0]);
        note_points(audit, &answer->points, answer);
    }
    return true;
}

Audit audit_spec(const char *spec, const char *seed) {
    Error error = {};
    Teacher *teacher = teacher_for_spec(spec, nullptr, seed, &error);
    cr_assert(teacher, "%s", error.message);
    Audit audit = {.oracle = local_oracle(teacher).oracle, .teacher = teacher};
    audit.oracle.ask = ask_and_note;
    audit.oracle.queries &= QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ) | QUERY_BIT(QUERY_RP);
    points_reset(&audit.points, &teacher->domain);
    return audit;
}

void audit_clear(Audit *audit) {
    teacher_free(audit->teacher);
    points_free(&audit->points);
    sets_free(&audit->sets);
    array_free(&audit->labels);
    array_free(&audit->possible);
    for (size_t i = 0; i < audit->accepted.count; i++)
        concept_clear(&audit->accepted.items[i]);
    array_free(&audit->accepted);
    answer_free(&audit->answer);
}

bool audit_eq(Audit *audit, Concept hypothesis) {
    oracle_eq(&audit->oracle, hypothesis, &audit->answer, nullptr);
    return audit->answer.holds;
}

bool audit_mq(Audit *audit, uint64_t vector) {
    Vectors one = {audit->oracle.domain.n, 1, {&vector, 1, 1}};
    oracle_mq_vectors(&audit->oracle, &one, &audit->answer, nullptr);
    return audit->answer.labels.items[0];
}

bool audit_rp(Audit *audit, LiteralSet set) {
    g_auto(LiteralSets) one = {};
    sets_add(&one, set);
    oracle_rp(&audit->oracle, &one, &audit->answer, nullptr);
    return audit->answer.labels.items[0];
}

Concept audit_learn(Audit *audit, const Learner *learner) {
    Concept learned = {};
    Error error = {};
    audit->oracle.queries &= learner->queries;
    cr_assert(learner->learn(&audit->oracle, &(LearnerOptions){}, &learned, &error), "%s: %s", learner->name,
              error.message);
    return learned;
}

static bool equivalent(const Target *target, const Concept *hypothesis) {
    Random random;
    random_init(&random, "audit", "test", 0);
    g_auto(Points) found = {};
    points_reset(&found, &target->domain);
    return !target->secret.representation->differ(target->secret.value, hypothesis->value,
                                                  &(Preference){.random = &random}, &found);
}

static bool same_bytes(const void *one, const void *other, size_t length) {
    return length == 0 || memcmp(one, other, length) == 0;
}

bool audit_submit(Audit *audit, Concept hypothesis) {
    Teacher *teacher = audit->teacher;
    bool correct = teacher->methods->judge(teacher, &hypothesis);
    g_autoptr(Target) witness = teacher->methods->witness(teacher);
    g_assert(!witness->class->admits || witness->class->admits(witness->secret.value, &(Error){}));
    g_assert(equivalent(witness, &hypothesis) == correct);
    g_autofree uint8_t *labels = labels_of(&witness->secret, &audit->points, nullptr);
    g_assert(same_bytes(labels, audit->labels.items, audit->labels.count));
    if (audit->possible.count > 0) {
        g_autofree uint8_t *possible = labels_of(&witness->secret, nullptr, &audit->sets);
        g_assert(same_bytes(possible, audit->possible.items, audit->possible.count));
    }
    for (size_t i = 0; i < audit->accepted.count; i++)
        g_assert(equivalent(witness, &audit->accepted.items[i]));
    return correct;
}

#define SAME_ARRAY(member)                                                                                   \
    (one->member.count == other->member.count &&                                                             \
     same_bytes(one->member.items, other->member.items, one->member.count * sizeof *one->member.items))

bool audits_agree(const Audit *one, const Audit *other) {
    return SAME_ARRAY(labels) && SAME_ARRAY(possible) && SAME_ARRAY(points.vectors.blocks) &&
           SAME_ARRAY(points.words.symbols) && one->accepted.count == other->accepted.count;
}

static bool implies(const uint8_t *table, uint32_t n, uint32_t named, uint32_t ones) {
    uint32_t unnamed = ((1U << n) - 1) & ~named;
    for (uint32_t rest = unnamed; table[ones | rest]; rest = (rest - 1) & unnamed)
        if (rest == 0)
            return true;
    return false;
}

static bool is_minterm(const uint8_t *table, uint32_t n, uint32_t named, uint32_t ones) {
    bool prime = implies(table, n, named, ones);
    for (uint32_t bit = 1; prime && bit <= named; bit *= 2)
        prime = !(named & bit) || !implies(table, n, named & ~bit, ones & ~bit);
    return prime;
}

LiteralSets brute_minterms(const uint8_t *table, uint32_t n) {
    LiteralSets minterms = {};
    for (uint32_t named = 0; named < 1U << n; named++) {
        uint32_t ones = 0;
        do {
            if (is_minterm(table, n, named, ones)) {
                for (uint32_t i = 0; i < n; i++)
                    if (named >> i & 1)
                        sets_extend(&minterms, literal_of(i, ones >> i & 1));
                sets_end(&minterms);
            }
            ones = (ones - named) & named;
        } while (ones != 0);
    }
    return minterms;
}

static bool holds_all(LiteralSet whole, LiteralSet part) {
    for (size_t i = 0; i < part.size; i++) {
        size_t place = 0;
        while (place < whole.size && whole.literals[place] != part.literals[i])
            place++;
        if (place == whole.size)
            return false;
    }
    return true;
}

bool brute_possible(const LiteralSets *minterms, LiteralSet set) {
    for (size_t i = 0; i < sets_count(minterms); i++)
        if (holds_all(sets_at(minterms, i), set))
            return true;
    return false;
}

void random_literals(Random *random, uint32_t n, uint32_t most, bool mostly_positive, LiteralSets *sets) {
    for (uint32_t size = random_below(random, most + 1); size > 0; size--) {
        uint32_t variable = random_below(random, n);
        sets_extend(sets, literal_of(variable, random_below(random, mostly_positive ? 8 : 2) > 0));
    }
    sets_end(sets);
}
