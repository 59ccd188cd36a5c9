/*
 * A term escapes a unate DNF exactly when the DNF is false with every other variable set against its sign.
 * Of all the points where some term escapes, this finds the one that follows an ideal vector for longest.
 */
#include "common/bit_scan.h"
#include "common/dnf/methods.h"

#include <string.h>

/* Vectors here are kept as their differences from the ideal, so the best is the smallest as a string. */
typedef struct Search {
    uint32_t n;
    size_t blocks;
    uint64_t *ideal, *best, *candidate;
    bool found;
} Search;

/* The DNF that must stay false. */
typedef struct Obstacle {
    const Dnf *dnf;
    uint64_t *risky; /* variables whose ideal value makes their literal true */
    uint64_t *undecided;
    uint32_t *sizes, *missing; /* for each term, its literals, and those not yet true */
} Obstacle;

static bool beats_best(const Search *search) {
    for (size_t block = 0; search->found && block < search->blocks; block++) {
        uint64_t differing = search->candidate[block] ^ search->best[block];
        if (differing)
            return search->best[block] >> __builtin_ctzll(differing) & 1;
    }
    return !search->found;
}

/* Makes the variable's literal true, unless that would complete a term. */
static bool try_to_satisfy(Obstacle *obstacle, uint32_t variable) {
    const Dnf *dnf = obstacle->dnf;
    uint32_t start = dnf->use_starts[variable], end = dnf->use_starts[variable + 1];
    for (uint32_t use = start; use < end; use++)
        if (obstacle->missing[dnf->uses[use]] == 1)
            return false;
    for (uint32_t use = start; use < end; use++)
        obstacle->missing[dnf->uses[use]]--;
    return true;
}

/* Leaves in `candidate` the term's best escape, and fails if it has none that beats the best so far. */
static bool escape(Search *search, Obstacle *obstacle, LiteralSet term) {
    const Dnf *dnf = obstacle->dnf;
    bits_fill(search->candidate, search->n, false);
    for (size_t i = 0; i < term.size; i++) {
        uint32_t variable = literal_variable(term.literals[i]);
        bit_put(search->candidate, variable, bit_get(search->ideal, variable) != (term.literals[i] > 0));
    }
    if (!beats_best(search))
        return false;

    memcpy(obstacle->missing, obstacle->sizes, sets_count(&dnf->terms) * sizeof *obstacle->sizes);
    memcpy(obstacle->undecided, obstacle->risky, search->blocks * sizeof *obstacle->risky);
    for (size_t i = 0; i < term.size; i++) {
        uint32_t variable = literal_variable(term.literals[i]);
        bit_put(obstacle->undecided, variable, false);
        if (bit_get(term.literals[i] > 0 ? dnf->positive : dnf->negative, variable) &&
            !try_to_satisfy(obstacle, variable))
            return false;
    }
    for (size_t variable = bits_next(obstacle->undecided, search->n, 0); variable < search->n;
         variable = bits_next(obstacle->undecided, search->n, variable + 1)) {
        if (try_to_satisfy(obstacle, (uint32_t)variable))
            continue;
        bit_flip(search->candidate, variable);
        if (!beats_best(search))
            return false;
    }
    return true;
}

static void search_terms(Search *search, const Dnf *premise, const Dnf *conclusion) {
    size_t terms = sets_count(&conclusion->terms);
    if (terms > 0 && sets_at(&conclusion->terms, 0).size == 0)
        return;
    g_autofree uint64_t *vectors = g_new0(uint64_t, 2 * search->blocks);
    g_autofree uint32_t *counts = g_new0(uint32_t, 2 * terms + 1);
    Obstacle obstacle = {conclusion, vectors, vectors + search->blocks, counts, counts + terms};
    for (size_t block = 0; block < search->blocks; block++)
        obstacle.risky[block] = (conclusion->positive[block] & search->ideal[block]) |
                                (conclusion->negative[block] & ~search->ideal[block]);
    for (size_t term = 0; term < terms; term++)
        obstacle.sizes[term] = (uint32_t)sets_at(&conclusion->terms, term).size;
    /* Later terms tend to be smaller vectors, and an early best prunes the rest. */
    for (size_t term = sets_count(&premise->terms); term-- > 0;) {
        if (escape(search, &obstacle, sets_at(&premise->terms, term))) {
            memcpy(search->best, search->candidate, search->blocks * sizeof *search->best);
            search->found = true;
        }
    }
}

static bool find_point(const Dnf *one, const Dnf *other, bool either_way, const Preference *preference,
                       Points *found) {
    if (dnf_equal(one, other))
        return false;
    size_t blocks = bits_blocks(one->n);
    g_autofree uint64_t *vectors = g_new0(uint64_t, 3 * blocks);
    Search search = {one->n, blocks, vectors, vectors + blocks, vectors + 2 * blocks, false};
    if (preference->order == ORDER_RANDOM)
        random_bits(preference->random, search.ideal, one->n);
    else
        bits_fill(search.ideal, one->n, preference->order == ORDER_LAST);
    search_terms(&search, one, other);
    if (either_way)
        search_terms(&search, other, one);
    for (size_t block = 0; block < blocks; block++)
        search.best[block] ^= search.ideal[block];
    if (search.found)
        vectors_add(&found->vectors, search.best);
    return search.found;
}

bool dnf_differ(const void *target, const void *hypothesis, const Preference *preference, Points *found) {
    return find_point(target, hypothesis, true, preference, found);
}

Implication dnf_implies(const void *premise, const void *conclusion, const Preference *preference,
                        Points *found) {
    return find_point(premise, conclusion, false, preference, found) ? IMPLICATION_FAILS : IMPLICATION_HOLDS;
}
