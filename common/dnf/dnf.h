/* Unate DNFs in canonical form. */
#pragma once

#include "common/formula/parser.h"

enum { LIMIT_DNF_TERMS = 1 << 14, LIMIT_DNF_LITERALS = 1 << 18 };

/*
 * No term holds another, so the terms are the minterms. They are sorted by size and then by their variables,
 * which rise within a term. So equivalent DNFs have equal terms. 0 has no term, and 1 has an empty one.
 */
typedef struct Dnf {
    uint32_t n;
    LiteralSets terms;
    uint64_t *positive, *negative; /* the variables that occur with each sign */
    uint32_t *use_starts, *uses;   /* variable v is in the terms uses[use_starts[v]..use_starts[v + 1]) */
} Dnf;

extern const Representation dnf_representation;
extern const ConceptClass class_monotone_dnf, class_unate_dnf;

static inline Concept dnf_concept(Dnf *dnf) {
    return (Concept){&dnf_representation, dnf};
}

/* Drops each term that is contradictory or holds another. Fails if a variable is left with both signs. */
Dnf *dnf_new(uint32_t n, const LiteralSets *terms, Error *error);
Dnf *dnf_copy(const Dnf *dnf);
/* A copy with each variable in `negated` negated. */
Dnf *dnf_with_signs(const Dnf *dnf, const uint64_t *negated);
void dnf_free(Dnf *dnf); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dnf, dnf_free)

/* Any formula that is an OR of ANDs once its constants are folded and its negations pushed down. */
Dnf *dnf_parse(const char *text, uint32_t n, Error *error);
/* Like formula_parse_tokens(). `*place` is UINT32_MAX for a fault of the formula as a whole. */
Dnf *dnf_parse_tokens(const char *text, uint32_t n, FormulaLexer *lexer, void *context, uint32_t *place,
                      Error *error);
/* With x1 to xn where `variables` is NULL. */
void dnf_print(const Dnf *dnf, const Names *variables, GString *text);

bool dnf_equal(const Dnf *one, const Dnf *other);
bool dnf_value(const Dnf *dnf, const uint64_t *vector);
