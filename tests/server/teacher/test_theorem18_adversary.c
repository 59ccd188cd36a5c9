#include "common/formula/tribes_search.h"
#include "tests/support/audit.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>
#include <string.h>

static Audit audit_theorem18(uint32_t m, uint32_t seed) {
    g_autofree char *spec = g_strdup_printf("theorem18:n=%u", m * m);
    g_autofree char *text = g_strdup_printf("%u", seed);
    return audit_spec(spec, text);
}

static Formula *witness_of(const Audit *audit) {
    g_autoptr(Target) witness = audit->teacher->methods->witness(audit->teacher);
    return formula_copy(witness->secret.value);
}

static Formula *random_member(uint32_t m, Random *random) {
    g_autoptr(TribesSearch) search = tribes_search_new(m, random);
    return tribes_formula(search);
}

/* A member of H_n, any read-once formula, the witness itself, or an AND of more than m variables. */
static Formula *guess(const Audit *audit, uint32_t m, uint32_t kind, Random *random) {
    if (kind == 0)
        return random_member(m, random);
    if (kind == 1)
        return formulas_random(m * m, random_bit(random), random);
    if (kind == 2)
        return witness_of(audit);
    g_autofree uint32_t *order = random_permutation(random, m * m);
    FormulaBuilder builder = {.n = m * m};
    for (uint32_t i = 0; i <= m; i++)
        formula_push_literal(&builder, literal_of(order[i], true));
    formula_push_gate(&builder, NODE_AND, m + 1);
    return formula_finish(&builder, &(Error){});
}

static bool has_the_proofs_shape(const Answer *answer, uint32_t m) {
    size_t ones = bits_ones(vectors_at(&answer->points.vectors, 0), m * m);
    return !answer->holds && ones == (answer->labels.items[0] ? m * m - m : m);
}

static void check_witness_is_in_h(const Audit *audit, uint32_t m) {
    g_autoptr(Formula) witness = witness_of(audit);
    cr_assert(witness->node_count == m * m + m + 1 && witness->nodes[m * m + m].kind == NODE_OR);
    for (uint32_t i = 0; i < witness->node_count; i++)
        g_assert(witness->nodes[i].kind == NODE_LITERAL ? witness->nodes[i].literal > 0
                                                        : witness->nodes[i].fan_in == m);
}

Test(theorem18, holds_out_for_as_long_as_the_proof_guarantees) {
    const uint32_t guaranteed[] = {[3] = 3, [4] = 7, [5] = 17, [6] = 41, [7] = 104, [8] = 263};
    Random random;
    random_init(&random, "guarantee", "test", 0);
    for (uint32_t round = 0; round < 6 * 4 * 3; round++) {
        uint32_t m = 3 + round % 6;
        g_auto(Audit) audit = audit_theorem18(m, round);
        for (uint32_t i = 0; i < guaranteed[m]; i++) {
            g_autoptr(Formula) hypothesis = guess(&audit, m, round / 6 % 4, &random);
            cr_assert_not(audit_eq(&audit, formula_concept(hypothesis)));
            cr_assert(has_the_proofs_shape(&audit.answer, m), "round %u, answer %u", round, i);
        }
        cr_assert_eq(audit.teacher->fallbacks, 0);
        g_autoptr(Formula) last = witness_of(&audit);
        cr_assert_not(audit_submit(&audit, formula_concept(last)));
        check_witness_is_in_h(&audit, m);
    }
}

Test(theorem18, the_constants_get_all_zeroes_and_all_ones) {
    g_auto(Audit) audit = audit_theorem18(3, 1);
    for (int value = 0; value < 2; value++) {
        g_autoptr(Formula) constant = formula_constant(9, value);
        cr_assert_not(audit_eq(&audit, formula_concept(constant)));
        cr_assert_eq(*vectors_at(&audit.answer.points.vectors, 0), value ? 0 : 511);
    }
    cr_assert_eq(audit.teacher->fallbacks, 0);
}

/* Mixes every kind of query until the adversary is cornered, and checks that it counts its fallbacks. */
static void play_at_random(Audit *audit, uint32_t m, uint32_t round) {
    Random random;
    random_init(&random, "mixed", "test", round);
    uint64_t first_unshaped = 0, unshaped = 0;
    for (uint32_t i = 0; i < 8 * m; i++) {
        uint32_t kind = random_below(&random, 6);
        if (kind == 4) {
            audit_mq(audit, random_next(&random) & bits_last_mask(m * m));
        } else if (kind == 5) {
            g_auto(LiteralSets) sets = {};
            random_literals(&random, m * m, m + 1, true, &sets);
            audit_rp(audit, sets_at(&sets, 0));
        } else {
            g_autoptr(Formula) hypothesis = guess(audit, m, kind, &random);
            bool equal = audit_eq(audit, formula_concept(hypothesis));
            if ((equal || !has_the_proofs_shape(&audit->answer, m)) && unshaped++ == 0)
                first_unshaped = i + 1;
        }
    }
    const Teacher *teacher = audit->teacher;
    cr_assert(teacher->fallbacks >= unshaped && (teacher->fallbacks > 0) == (teacher->first_fallback > 0));
    cr_assert(unshaped == 0 || teacher->first_fallback <= first_unshaped);
    g_autoptr(Formula) last = witness_of(audit);
    audit_submit(audit, formula_concept(last));
    check_witness_is_in_h(audit, m);
}

Test(theorem18, is_never_inconsistent_and_a_seed_replays) {
    uint64_t fallbacks = 0;
    for (uint32_t round = 0; round < 8; round++) {
        uint32_t m = 2 + round % 4;
        g_auto(Audit) audit = audit_theorem18(m, round), again = audit_theorem18(m, round);
        play_at_random(&audit, m, round);
        play_at_random(&again, m, round);
        cr_assert(audits_agree(&audit, &again));
        fallbacks += audit.teacher->fallbacks;
    }
    cr_assert_gt(fallbacks, 0);
}

Test(theorem18, says_yes_only_to_the_last_member) {
    for (uint32_t seed = 0; seed < 6; seed++) {
        uint32_t m = 2 + seed % 2;
        g_auto(Audit) audit = audit_theorem18(m, seed);
        g_autoptr(Formula) hypothesis = nullptr;
        do {
            formula_free(hypothesis);
            hypothesis = witness_of(&audit);
        } while (!audit_eq(&audit, formula_concept(hypothesis)));
        cr_assert(audit.teacher->fallbacks == 1 && audit.teacher->first_fallback == audit.teacher->position);
        cr_assert(audit_submit(&audit, formula_concept(hypothesis)));

        Random random;
        random_init(&random, "rivals", "test", seed);
        for (int i = 0; i < 2000; i++) {
            g_autoptr(Formula) rival = random_member(m, &random);
            bool fits = true;
            for (size_t j = 0; fits && j < audit.labels.count; j++)
                fits = formulas_brute_value(rival, vectors_at(&audit.points.vectors, j)) ==
                       audit.labels.items[j];
            g_assert(!fits || formula_equal(rival, hypothesis));
        }
    }
}

Test(theorem18, keeps_within_its_memory_and_stays_consistent) {
    g_auto(Audit) audit = audit_theorem18(8, 1);
    Random random;
    random_init(&random, "memory", "test", 0);
    for (int i = 0; i < 30000; i++) {
        audit_mq(&audit, random_next(&random));
        g_assert(audit.teacher->bytes < 9 << 20);
    }
    cr_assert_lt(audit.teacher->bytes, 1 << 16);
    g_autoptr(Formula) witness = witness_of(&audit);
    cr_assert(audit_submit(&audit, formula_concept(witness)));
}

Test(theorem18, names_the_nearest_squares) {
    Error error = {};
    cr_assert_null(teacher_for_spec("theorem18:n=20", nullptr, "1", &error));
    cr_assert(strstr(error.message, "16 and 25"));
    cr_assert_null(teacher_for_spec("theorem18:n=16", "first", "1", &error));
    cr_assert(strstr(error.message, "picks its own"));
}
