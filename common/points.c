#include "common/points.h"

#include <string.h>

Domain domain_copy(const Domain *domain) {
    return (Domain){domain->n, names_ref(domain->variables), names_ref(domain->alphabet)};
}

void domain_clear(Domain *domain) {
    names_unref(domain->variables);
    names_unref(domain->alphabet);
    *domain = (Domain){};
}

void vectors_resize(Vectors *vectors, size_t count) {
    array_resize(&vectors->blocks, count * bits_blocks(vectors->n));
    vectors->count = count;
}

uint64_t *vectors_add(Vectors *vectors, const uint64_t *bits) {
    vectors_resize(vectors, vectors->count + 1);
    uint64_t *added = vectors_at(vectors, vectors->count - 1);
    size_t bytes = bits_blocks(vectors->n) * sizeof *added;
    return bits ? memcpy(added, bits, bytes) : memset(added, 0, bytes);
}

void vectors_free(Vectors *vectors) {
    array_free(&vectors->blocks);
    vectors->count = 0;
}

void words_extend(Words *words, Word piece) {
    size_t start = words->symbols.count;
    array_resize(&words->symbols, start + piece.length);
    if (piece.length > 0)
        memcpy(words->symbols.items + start, piece.symbols, piece.length * sizeof(Symbol));
}

void words_end(Words *words) {
    array_reserve(&words->symbols, words->symbols.count);
    array_push(&words->ends, words->symbols.count);
}

void words_add(Words *words, Word word) {
    words_extend(words, word);
    words_end(words);
}

void words_reset(Words *words) {
    words->symbols.count = words->ends.count = 0;
}

void words_free(Words *words) {
    array_free(&words->symbols);
    array_free(&words->ends);
}

void points_reset(Points *points, const Domain *domain) {
    points->vectors.n = domain->n;
    points->vectors.count = points->vectors.blocks.count = 0;
    words_reset(&points->words);
}

void points_add(Points *points, const Points *from, size_t index) {
    if (from->vectors.count > 0)
        vectors_add(&points->vectors, vectors_at(&from->vectors, index));
    else
        words_add(&points->words, words_at(&from->words, index));
}

void points_free(Points *points) {
    vectors_free(&points->vectors);
    words_free(&points->words);
}

void sets_extend(LiteralSets *sets, Literal literal) {
    array_push(&sets->literals, literal);
}

void sets_end(LiteralSets *sets) {
    array_reserve(&sets->literals, sets->literals.count);
    array_push(&sets->ends, sets->literals.count);
}

void sets_add(LiteralSets *sets, LiteralSet set) {
    for (size_t i = 0; i < set.size; i++)
        sets_extend(sets, set.literals[i]);
    sets_end(sets);
}

void sets_reset(LiteralSets *sets) {
    sets->literals.count = sets->ends.count = 0;
}

void sets_free(LiteralSets *sets) {
    array_free(&sets->literals);
    array_free(&sets->ends);
}
