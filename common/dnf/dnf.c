/* Brings a list of terms to canonical form. */
#include "common/dnf/dnf.h"

#include <stdlib.h>
#include <string.h>

typedef struct Term {
    LiteralSet set;
    uint64_t signature; /* a bit for each variable, modulo 64 */
} Term;

static int compare_literals(Literal one, Literal other) {
    return abs(one) != abs(other) ? abs(one) - abs(other) : one - other;
}

static int compare_literal_items(const void *one, const void *other) {
    return compare_literals(*(const Literal *)one, *(const Literal *)other);
}

static int compare_terms(const void *one_item, const void *other_item) {
    LiteralSet one = ((const Term *)one_item)->set, other = ((const Term *)other_item)->set;
    if (one.size != other.size)
        return one.size < other.size ? -1 : 1;
    for (size_t i = 0; i < one.size; i++)
        if (one.literals[i] != other.literals[i])
            return compare_literals(one.literals[i], other.literals[i]);
    return 0;
}

/* Sorts the literals in place and drops repeats. False for a term that contradicts itself. */
static bool tidy_term(Literal *literals, size_t size, Term *term) {
    qsort(literals, size, sizeof *literals, compare_literal_items);
    *term = (Term){.set.literals = literals};
    for (size_t i = 0; i < size; i++) {
        Literal previous = term->set.size ? literals[term->set.size - 1] : 0;
        if (literals[i] == -previous)
            return false;
        term->signature |= UINT64_C(1) << (literal_variable(literals[i]) % 64);
        if (literals[i] != previous)
            literals[term->set.size++] = literals[i];
    }
    return true;
}

static bool is_part_of(LiteralSet part, LiteralSet whole) {
    size_t matched = 0;
    for (size_t i = 0; matched < part.size && part.size - matched <= whole.size - i; i++) {
        if (compare_literals(part.literals[matched], whole.literals[i]) < 0)
            return false;
        matched += part.literals[matched] == whole.literals[i];
    }
    return matched == part.size;
}

static bool is_absorbed(const Term *term, const Term *kept, size_t count) {
    for (size_t i = 0; i < count && kept[i].set.size < term->set.size; i++)
        if (!(kept[i].signature & ~term->signature) && is_part_of(kept[i].set, term->set))
            return true;
    return count > 0 && compare_terms(&kept[count - 1], term) == 0;
}

static LiteralSets minimal_terms(const LiteralSets *given) {
    g_autofree Literal *literals = g_new(Literal, given->literals.count + 1);
    g_autofree Term *terms = g_new(Term, sets_count(given) + 1);
    size_t count = 0, kept = 0;
    for (size_t i = 0, start = 0; i < sets_count(given); start = given->ends.items[i++]) {
        for (size_t place = start; place < given->ends.items[i]; place++)
            literals[place] = given->literals.items[place];
        count += tidy_term(literals + start, given->ends.items[i] - start, &terms[count]);
    }
    qsort(terms, count, sizeof *terms, compare_terms);
    LiteralSets minimal = {};
    for (size_t i = 0; i < count; i++) {
        if (!is_absorbed(&terms[i], terms, kept)) {
            sets_add(&minimal, terms[i].set);
            terms[kept++] = terms[i];
        }
    }
    return minimal;
}

/* Takes terms that are canonical already. */
static Dnf *indexed(uint32_t n, LiteralSets terms) {
    Dnf *dnf = g_new(Dnf, 1);
    *dnf = (Dnf){n,
                 terms,
                 .positive = g_new0(uint64_t, bits_blocks(n)),
                 .negative = g_new0(uint64_t, bits_blocks(n)),
                 .use_starts = g_new0(uint32_t, n + 2),
                 .uses = g_new(uint32_t, terms.literals.count + 1)};
    for (size_t i = 0; i < terms.literals.count; i++) {
        Literal literal = terms.literals.items[i];
        bit_put(literal > 0 ? dnf->positive : dnf->negative, literal_variable(literal), true);
        dnf->use_starts[literal_variable(literal) + 2]++;
    }
    /* Each start is kept one place late, and filling the list moves it to the next variable's. */
    for (uint32_t variable = 0; variable < n; variable++)
        dnf->use_starts[variable + 2] += dnf->use_starts[variable + 1];
    for (uint32_t term = 0; term < sets_count(&terms); term++) {
        LiteralSet set = sets_at(&terms, term);
        for (size_t i = 0; i < set.size; i++)
            dnf->uses[dnf->use_starts[literal_variable(set.literals[i]) + 1]++] = term;
    }
    /* Even a constant has arrays, for memcmp() and sets_at(). */
    array_reserve(&dnf->terms.literals, 1);
    array_reserve(&dnf->terms.ends, 1);
    return dnf;
}

Dnf *dnf_new(uint32_t n, const LiteralSets *terms, Error *error) {
    if (sets_count(terms) > LIMIT_DNF_TERMS || terms->literals.count > LIMIT_DNF_LITERALS) {
        error_set(error, ERROR_TOO_LARGE,
                  "a DNF has at most %d terms and %d literals, and this one has %zu and %zu", LIMIT_DNF_TERMS,
                  LIMIT_DNF_LITERALS, sets_count(terms), terms->literals.count);
        return nullptr;
    }
    g_autoptr(Dnf) dnf = indexed(n, minimal_terms(terms));
    for (size_t block = 0; block < bits_blocks(n); block++) {
        uint64_t both = dnf->positive[block] & dnf->negative[block];
        if (both) {
            error_set(error, ERROR_BAD_INPUT, "x%zu occurs both plain and negated, so the DNF is not unate",
                      block * 64 + (size_t)__builtin_ctzll(both) + 1);
            return nullptr;
        }
    }
    return g_steal_pointer(&dnf);
}

Dnf *dnf_with_signs(const Dnf *dnf, const uint64_t *negated) {
    LiteralSets terms = {};
    for (size_t i = 0; i < sets_count(&dnf->terms); i++)
        sets_add(&terms, sets_at(&dnf->terms, i));
    for (size_t i = 0; negated && i < terms.literals.count; i++)
        if (bit_get(negated, literal_variable(terms.literals.items[i])))
            terms.literals.items[i] = -terms.literals.items[i];
    return indexed(dnf->n, terms);
}

Dnf *dnf_copy(const Dnf *dnf) {
    return dnf_with_signs(dnf, nullptr);
}

void dnf_free(Dnf *dnf) {
    if (!dnf)
        return;
    sets_free(&dnf->terms);
    g_free(dnf->positive);
    g_free(dnf->negative);
    g_free(dnf->use_starts);
    g_free(dnf->uses);
    g_free(dnf);
}

bool dnf_equal(const Dnf *one, const Dnf *other) {
    const LiteralSets *left = &one->terms, *right = &other->terms;
    return sets_count(left) == sets_count(right) &&
           memcmp(left->ends.items, right->ends.items, sets_count(left) * sizeof(size_t)) == 0 &&
           memcmp(left->literals.items, right->literals.items, left->literals.count * sizeof(Literal)) == 0;
}
