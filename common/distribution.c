#include "common/distribution.h"

#include "common/spec.h"

#include <string.h>

enum { DEFAULT_LONGEST = 30 };

const DistributionRow distribution_rows[] = {
    {"uniform",
     "",
     "every vector is equally likely (the default)",
     false,
     {.p = 0.5, .max = DEFAULT_LONGEST}},
    {"product", "p=P", "each bit is 1 with probability P", false, {.p = 0}},
    {"mixed", "", "every number of ones is equally likely", false, {.p_is_drawn = true}},
    {"uniform",
     "[min=0][,max=30]",
     "a word of uniform length and uniform symbols (the default)",
     true,
     {.max = DEFAULT_LONGEST}},
    {},
};

Distribution distribution_default() {
    return distribution_rows[0].defaults;
}

static const DistributionRow *row_named(const char *name, bool over_words, Error *error) {
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (const DistributionRow *row = distribution_rows; row->name; row++) {
        if (row->over_words != over_words)
            continue;
        if (strcmp(row->name, name) == 0)
            return row;
        g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", row->name);
    }
    error_set(error, ERROR_BAD_INPUT, "there is no distribution \"%.60s\" of %s; the choices are %s", name,
              over_words ? "words" : "vectors", valid->str);
    return nullptr;
}

bool distribution_parse(const char *text, const Domain *domain, Distribution *distribution, Error *error) {
    Spec spec;
    if (!spec_parse(&spec, text, error))
        return false;
    const DistributionRow *row = row_named(spec.name, domain->alphabet != nullptr, error);
    if (!row || !spec_fits_usage(&spec, row->usage, error))
        return false;
    if (g_str_has_prefix(row->usage, "p=") && !spec_text(&spec, "p"))
        return error_set(error, ERROR_BAD_INPUT, "%s needs p=, a number from 0 to 1", spec.name);
    *distribution = row->defaults;
    if (!spec_optional_real(&spec, "p", 0, 1, &distribution->p, error) ||
        !spec_optional(&spec, "min", 0, LONGEST_EXAMPLE, &distribution->min, error))
        return false;
    distribution->max = MAX(distribution->max, distribution->min);
    return spec_optional(&spec, "max", distribution->min, LONGEST_EXAMPLE, &distribution->max, error);
}

size_t distribution_size(const Distribution *distribution, const Domain *domain) {
    return MAX(domain->alphabet ? distribution->max : domain->n, 1);
}

/* Compares 64 uniform numbers with p at once, one binary digit at a time, until all are decided. */
static uint64_t biased_block(double p, Random *random) {
    if (p >= 1)
        return UINT64_MAX;
    uint64_t below = 0, undecided = UINT64_MAX;
    for (uint64_t digits = (uint64_t)(p * 0x1p64); digits && undecided; digits <<= 1) {
        uint64_t decided = undecided & random_next(random);
        below |= digits >> 63 ? decided : 0;
        undecided &= ~decided;
    }
    return below;
}

static void draw_vector(const Distribution *distribution, Random *random, Vectors *vectors) {
    double p = distribution->p_is_drawn ? random_unit(random) : distribution->p;
    uint64_t *bits = vectors_add(vectors, nullptr);
    size_t blocks = bits_blocks(vectors->n);
    for (size_t i = 0; i < blocks; i++)
        bits[i] = biased_block(p, random);
    bits[blocks - 1] &= bits_last_mask(vectors->n);
}

static void draw_word(const Distribution *distribution, uint32_t k, Random *random, Words *words) {
    uint32_t length = distribution->min + random_below(random, distribution->max - distribution->min + 1);
    for (uint32_t i = 0; i < length; i++)
        array_push(&words->symbols, (Symbol)random_below(random, k));
    words_end(words);
}

void distribution_draw(const Distribution *distribution, const Domain *domain, size_t count, Random *random,
                       Points *points) {
    for (size_t i = 0; i < count; i++) {
        if (domain->alphabet)
            draw_word(distribution, domain->alphabet->count, random, &points->words);
        else
            draw_vector(distribution, random, &points->vectors);
    }
}
