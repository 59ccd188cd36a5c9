#include "tests/support/audit.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>

enum { MOST = 14 };

/* Counts the perfect matchings of every set of vertices, the smaller sets first. */
static uint32_t perfect_matchings(const uint32_t *neighbours, uint32_t n) {
    static uint32_t counts[1 << MOST] = {1};
    for (uint32_t set = 1; set < 1U << n; set++) {
        uint32_t rest = set & (set - 1);
        counts[set] = 0;
        for (uint32_t mates = neighbours[__builtin_ctz(set)] & rest; mates; mates &= mates - 1)
            counts[set] += counts[rest ^ (mates & -mates)];
    }
    return counts[(1U << n) - 1];
}

static void toggle_edge(uint32_t *neighbours, uint32_t one, uint32_t other) {
    neighbours[one] ^= 1U << other;
    neighbours[other] ^= 1U << one;
}

static bool submit_the_witness(Audit *audit) {
    g_autoptr(Target) witness = audit->teacher->methods->witness(audit->teacher);
    const Formula *formula = witness->secret.value;
    cr_assert(formula->n == 2 || formula->node_count == formula->n / 2 * 3 + 1);
    return audit_submit(audit, witness->secret);
}

static Audit audit_matching(uint32_t n, uint32_t seed) {
    g_autofree char *spec = g_strdup_printf("matching:n=%u", n);
    g_autofree char *text = g_strdup_printf("%u", seed);
    return audit_spec(spec, text);
}

static bool ask_pair(Audit *audit, uint32_t one, uint32_t other) {
    return audit_rp(audit, (LiteralSet){(Literal[]){literal_of(one, true), literal_of(other, true)}, 2});
}

Test(matching, denies_a_pair_exactly_while_a_matching_is_left) {
    Random random;
    random_init(&random, "pairs", "test", 0);
    for (uint32_t round = 0; round < 7 * 30; round++) {
        uint32_t n = 2 + 2 * (round % 7), neighbours[MOST], denied = 0;
        for (uint32_t i = 0; i < n; i++)
            neighbours[i] = ((1U << n) - 1) ^ 1U << i;
        g_auto(Audit) audit = audit_matching(n, round);
        g_autofree uint32_t *order = random_permutation(&random, n * n);
        for (uint32_t i = 0; i < n * n - round % 5 * n / 2; i++) {
            uint32_t one = order[i] / n, other = order[i] % n;
            if (one >= other)
                continue;
            toggle_edge(neighbours, one, other);
            bool forced = perfect_matchings(neighbours, n) == 0;
            g_assert(ask_pair(&audit, one, other) == forced);
            if (forced)
                toggle_edge(neighbours, one, other);
            denied += !forced;
        }
        bool unique = perfect_matchings(neighbours, n) == 1;
        cr_assert_eq(submit_the_witness(&audit), unique);
        cr_assert(audit.teacher->fallbacks == 0 && (!unique || denied >= n * n / 4 - n / 2));
    }
}

static void query_at_random(Audit *audit, uint32_t round) {
    Random random;
    random_init(&random, "mixed", "test", round);
    uint32_t n = audit->oracle.domain.n;
    for (uint32_t i = 0; i < round % 7 * n * n / 2; i++) {
        uint32_t kind = random_below(&random, 4 * n);
        g_auto(LiteralSets) set = {};
        random_literals(&random, n, 3, true, &set);
        if (kind < 3) {
            g_autoptr(Target) witness = audit->teacher->methods->witness(audit->teacher);
            g_autoptr(Formula) formula = formulas_random(n, false, &random);
            audit_eq(audit, kind ? witness->secret : formula_concept(formula));
        } else if (kind < 8) {
            uint64_t vector = random_next(&random) & bits_last_mask(n);
            audit_mq(audit, vector & random_next(&random));
        } else {
            audit_rp(audit, sets_at(&set, 0));
        }
    }
    submit_the_witness(audit);
}

Test(matching, is_never_inconsistent_and_a_seed_replays) {
    for (uint32_t round = 0; round < 200; round++) {
        uint32_t n = 2 + 2 * (round % 20);
        g_auto(Audit) audit = audit_matching(n, round), again = audit_matching(n, round);
        query_at_random(&audit, round);
        query_at_random(&again, round);
        cr_assert(audits_agree(&audit, &again));
    }
}

Test(matching, holds_every_rp_learner_to_the_bound) {
    enum { N = 70 };
    for (const Learner *const *learner = learner_table; *learner; learner++) {
        if ((*learner)->queries != QUERY_BIT(QUERY_RP))
            continue;
        g_auto(Audit) audit = audit_matching(N, 1);
        g_auto(Concept) learned = audit_learn(&audit, *learner);
        cr_assert(audit_submit(&audit, learned));
        cr_assert_geq(audit.counts.queries[QUERY_RP], N * N / 4 - N / 2);
    }
}
