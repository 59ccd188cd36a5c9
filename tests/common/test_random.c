#include "common/distribution.h"

#include <criterion/criterion.h>
#include <math.h>

static uint64_t first_of(const char *seed, const char *purpose, uint64_t position) {
    Random random;
    random_init(&random, seed, purpose, position);
    return random_next(&random);
}

/* Stored runs are replayed from their seeds. The values are from `openssl enc -chacha20`. */
Test(random, the_stream_never_changes) {
    Random random;
    random_init(&random, "seed", "test", 3);
    cr_assert_eq(random_next(&random), UINT64_C(0x31a6887ce93d620c));
    for (int i = 1; i < RANDOM_BUFFERED; i++)
        random_next(&random);
    cr_assert_eq(random_next(&random), UINT64_C(0xb60d21996d1d8fed));
}

Test(random, streams_and_secrets_are_distinct) {
    cr_assert_neq(first_of("ab", "c", 0), first_of("a", "bc", 0));
    cr_assert_neq(first_of("a", "b", 0), first_of("a", "b", 1));
    g_autofree char *one = random_secret(), *other = random_secret();
    cr_assert(strlen(one) == 32 && strcmp(one, other) != 0);
}

/* Within five standard deviations. */
static void expect_share(size_t hits, size_t trials, double p) {
    double mean = (double)trials * p;
    cr_expect(fabs((double)hits - mean) <= 5 * sqrt(mean * (1 - p)), "%zu of %zu, for %g", hits, trials, p);
}

Test(random, every_permutation_is_equally_likely) {
    Random random;
    random_init(&random, "shuffle", "test", 0);
    size_t seen[3][3] = {};
    for (int i = 0; i < 60000; i++) {
        g_autofree uint32_t *order = random_permutation(&random, 3);
        seen[order[0]][order[1]]++;
    }
    for (int i = 0; i < 9; i++)
        expect_share(seen[i / 3][i % 3], 60000, i / 3 == i % 3 ? 0 : 1.0 / 6);
}

enum { DRAWS = 20000 };

static void draw(const char *spec, const Domain *domain, Points *points) {
    Random random;
    random_init(&random, spec, "test", 0);
    Distribution distribution;
    cr_assert(distribution_parse(spec, domain, &distribution, &(Error){}));
    points_reset(points, domain);
    distribution_draw(&distribution, domain, DRAWS, &random, points);
}

Test(distribution, bits_have_the_chance_that_is_named) {
    const struct {
        const char *spec;
        double p;
    } cases[] = {{"uniform", 0.5},
                 {"product:p=0", 0},
                 {"product:p=1", 1},
                 {"product:p=0.3", 0.3},
                 {"product:p=0.001", 0.001}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Points) points = {};
        draw(cases[i].spec, &(Domain){.n = 70}, &points);
        expect_share(bits_ones(points.vectors.blocks.items, DRAWS * 128), DRAWS * 70, cases[i].p);
    }
}

Test(distribution, weights_and_lengths_are_uniform) {
    g_auto(Points) vectors = {}, words = {};
    g_autoptr(Names) alphabet = names_new((const char *[]){"a", "b"}, 2, &(Error){});
    draw("mixed", &(Domain){.n = 4}, &vectors);
    draw("uniform:min=2,max=6", &(Domain){.alphabet = alphabet}, &words);
    size_t weights[5] = {}, lengths[5] = {};
    for (size_t i = 0; i < DRAWS; i++) {
        weights[bits_ones(vectors_at(&vectors.vectors, i), 4)]++;
        lengths[words_at(&words.words, i).length - 2]++;
    }
    for (int i = 0; i < 5; i++) {
        expect_share(weights[i], DRAWS, 0.2);
        expect_share(lengths[i], DRAWS, 0.2);
    }
}

Test(distribution, one_that_does_not_suit_the_domain_is_refused) {
    g_autoptr(Names) alphabet = names_new((const char *[]){"a"}, 1, &(Error){});
    const char *const for_vectors[] = {"normal", "product", "product:p=2", "uniform:max=3"};
    const char *const for_words[] = {"mixed", "uniform:max=1001", "uniform:min=5,max=4", "uniform:p=0.5"};
    for (size_t i = 0; i < G_N_ELEMENTS(for_words); i++) {
        cr_expect_not(distribution_parse(for_vectors[i], &(Domain){.n = 1}, &(Distribution){}, &(Error){}));
        cr_expect_not(
            distribution_parse(for_words[i], &(Domain){.alphabet = alphabet}, &(Distribution){}, &(Error){}));
    }
}
