/* The things that queries are about, in batches: bit vectors, words and sets of literals. */
#pragma once

#include "common/array.h"
#include "common/bits.h"
#include "common/names.h"

/* Where a concept's points come from: {0,1}^n, or the words over an alphabet. */
typedef struct Domain {
    uint32_t n;
    Names *variables; /* what people call x1 to xn, or NULL */
    Names *alphabet;  /* NULL for vectors */
} Domain;

/* The copy shares the names, and needs its own domain_clear(). */
Domain domain_copy(const Domain *domain);
void domain_clear(Domain *domain);

/* Vectors of n bits, one after another. `(Vectors){.n = n}` is empty. */
typedef struct Vectors {
    uint32_t n;
    size_t count;
    ARRAY(uint64_t) blocks;
} Vectors;

static inline uint64_t *vectors_at(const Vectors *vectors, size_t index) {
    return vectors->blocks.items + index * bits_blocks(vectors->n);
}

/* Appends a copy of `bits`, which must lie elsewhere, or zeroes for NULL. The result lasts until the next. */
uint64_t *vectors_add(Vectors *vectors, const uint64_t *bits);
/* New vectors are not initialised. */
void vectors_resize(Vectors *vectors, size_t count);
void vectors_free(Vectors *vectors);

/* An index into the alphabet. */
typedef uint16_t Symbol;

typedef struct Word {
    const Symbol *symbols;
    size_t length;
} Word;

/* Words, one after another. A zeroed one is empty. */
typedef struct Words {
    ARRAY(Symbol) symbols;
    ARRAY(size_t) ends;
} Words;

static inline size_t words_count(const Words *words) {
    return words->ends.count;
}

static inline Word words_at(const Words *words, size_t index) {
    size_t start = index ? words->ends.items[index - 1] : 0;
    return (Word){words->symbols.items + start, words->ends.items[index] - start};
}

/* A word is made by any number of words_extend() and one words_end(). `piece` must lie elsewhere. */
void words_extend(Words *words, Word piece);
void words_end(Words *words);
void words_add(Words *words, Word word);
void words_reset(Words *words);
void words_free(Words *words);

/* Points of either kind of domain; the member of the other kind stays empty. */
typedef struct Points {
    Vectors vectors;
    Words words;
} Points;

static inline size_t points_count(const Points *points) {
    return points->vectors.count + words_count(&points->words);
}

/* Empties it for points of this domain, and keeps its memory. A zeroed one may be passed. */
void points_reset(Points *points, const Domain *domain);
/* Appends one point of another batch. */
void points_add(Points *points, const Points *from, size_t index);
void points_free(Points *points);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Points, points_free)

/* i for xi, and -i for its negation. */
typedef int32_t Literal;

static inline Literal literal_of(uint32_t variable, bool positive) {
    return positive ? (Literal)variable + 1 : -(Literal)variable - 1;
}

/* Counted from 0, like the bits of a vector. */
static inline uint32_t literal_variable(Literal literal) {
    return (uint32_t)(literal > 0 ? literal : -literal) - 1;
}

typedef struct LiteralSet {
    const Literal *literals; /* in any order, and perhaps with repeats */
    size_t size;
} LiteralSet;

/* Sets, one after another. A zeroed one is empty. */
typedef struct LiteralSets {
    ARRAY(Literal) literals;
    ARRAY(size_t) ends;
} LiteralSets;

static inline size_t sets_count(const LiteralSets *sets) {
    return sets->ends.count;
}

static inline LiteralSet sets_at(const LiteralSets *sets, size_t index) {
    size_t start = index ? sets->ends.items[index - 1] : 0;
    return (LiteralSet){sets->literals.items + start, sets->ends.items[index] - start};
}

/* A set is made by any number of sets_extend() and one sets_end(). */
void sets_extend(LiteralSets *sets, Literal literal);
void sets_end(LiteralSets *sets);
void sets_add(LiteralSets *sets, LiteralSet set);
void sets_reset(LiteralSets *sets);
void sets_free(LiteralSets *sets);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LiteralSets, sets_free)
