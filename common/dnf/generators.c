/* Random DNFs. Each variable gets a random sign unless the class is monotone. */
#include "common/dnf/methods.h"

enum { DEFAULT_WIDTH = 4 };

static Dnf *generate(const Spec *spec, const ConceptClass *class, bool mixed, Random *random, Domain *domain,
                     Error *error) {
    uint32_t n = 0;
    if (!spec_required(spec, "n", 1, LIMIT_VARIABLES, &n, error))
        return nullptr;
    uint32_t count = MIN(n, LIMIT_DNF_TERMS), width = MIN(DEFAULT_WIDTH, (n + 1) / 2);
    if (!spec_optional(spec, "terms", 0, LIMIT_DNF_TERMS, &count, error) ||
        !spec_optional(spec, "width", 1, n, &width, error))
        return nullptr;
    if ((uint64_t)count * width > LIMIT_DNF_LITERALS) {
        error_set(error, ERROR_TOO_LARGE, "%s: %u terms of width %u pass the limit of %d literals",
                  spec->name, count, width, LIMIT_DNF_LITERALS);
        return nullptr;
    }
    g_autofree uint64_t *negative = g_new0(uint64_t, bits_blocks(n));
    if (!class->monotone)
        random_bits(random, negative, n);
    g_autofree uint32_t *variables = random_permutation(random, n);
    g_auto(LiteralSets) terms = {};
    for (uint32_t term = 0; term < count; term++) {
        uint32_t size = mixed ? width - random_below(random, width / 2 + 1) : width;
        for (uint32_t i = 0; i < size; i++) {
            uint32_t place = i + random_below(random, n - i), variable = variables[place];
            variables[place] = variables[i];
            variables[i] = variable;
            sets_extend(&terms, literal_of(variable, !bit_get(negative, variable)));
        }
        sets_end(&terms);
    }
    *domain = (Domain){.n = n};
    return dnf_new(n, &terms, error);
}

static void *generate_random(const Spec *spec, const ConceptClass *class, Random *random, Domain *domain,
                             Error *error) {
    return generate(spec, class, false, random, domain, error);
}

static void *generate_mixed(const Spec *spec, const ConceptClass *class, Random *random, Domain *domain,
                            Error *error) {
    return generate(spec, class, true, random, domain, error);
}

const Generator dnf_generators[] = {
    {"random", "n=N[,terms=N][,width=4]", "random terms of one width, less any repeats", generate_random},
    {"mixed", "n=N[,terms=N][,width=4]", "random terms of half the width to all of it, less any absorbed",
     generate_mixed},
    {},
};
