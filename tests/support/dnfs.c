#include "tests/support/dnfs.h"

static bool is_antichain(uint32_t family, uint32_t n) {
    for (uint32_t whole = 0; whole < 1U << n; whole++)
        for (uint32_t part = 0; family >> whole & 1 && part < whole; part++)
            if (family >> part & 1 && (part & whole) == part)
                return false;
    return true;
}

static Dnf *dnf_of_family(uint32_t family, uint32_t negative, uint32_t n) {
    g_auto(LiteralSets) terms = {};
    for (uint32_t term = 0; term < 1U << n; term++) {
        if (!(family >> term & 1))
            continue;
        for (uint32_t i = 0; i < n; i++)
            if (term >> i & 1)
                sets_extend(&terms, literal_of(i, !(negative >> i & 1)));
        sets_end(&terms);
    }
    return dnf_new(n, &terms, &(Error){});
}

size_t dnfs_each(uint32_t n, bool monotone, void (*visit)(const Dnf *dnf, void *context), void *context) {
    size_t count = 0;
    for (uint32_t family = 0; family < 1U << (1U << n); family++) {
        uint32_t signings = !is_antichain(family, n) ? 0 : monotone ? 1 : 1U << n;
        for (uint32_t negative = 0; negative < signings; negative++) {
            g_autoptr(Dnf) dnf = dnf_of_family(family, negative, n);
            if (dnf->negative[0] == negative) {
                visit(dnf, context);
                count++;
            }
        }
    }
    return count;
}

LiteralSets dnfs_random_terms(uint32_t n, Random *random) {
    LiteralSets terms = {};
    uint64_t negative = random_below(random, 3) ? random_next(random) : 0;
    uint32_t least = 1 + random_below(random, n);
    for (uint32_t count = random_below(random, 2 * n); count > 0; count--) {
        for (uint32_t size = least + random_below(random, 3); size > 0; size--) {
            uint32_t variable = random_below(random, n);
            sets_extend(&terms, literal_of(variable, !bit_get(&negative, variable)));
        }
        sets_end(&terms);
    }
    return terms;
}

uint8_t *dnfs_truth_table(const LiteralSets *terms, uint32_t n) {
    uint8_t *table = g_malloc0((size_t)1 << n);
    for (size_t i = 0; i < sets_count(terms); i++) {
        LiteralSet term = sets_at(terms, i);
        uint32_t ones = 0, zeroes = 0;
        for (size_t j = 0; j < term.size; j++)
            *(term.literals[j] > 0 ? &ones : &zeroes) |= 1U << literal_variable(term.literals[j]);
        for (uint32_t vector = 0; vector < 1U << n; vector++)
            table[vector] |= (vector & ones) == ones && !(vector & zeroes);
    }
    return table;
}
