/*
 * Every word that a learner has asked, so that none is asked twice. A word is named by two pieces, a prefix
 * and a suffix. It takes constant time and memory however long it is, and is found however it is cut.
 */
#pragma once

#include "client/learners/automata/draft.h"

/* A word that is kept for use as a prefix or a suffix. */
typedef uint32_t Piece;
enum { EMPTY_PIECE = 0 };

/* Stands for a word's label, which is known from the next cache_fetch() on. */
typedef uint32_t Receipt;

typedef struct PieceText {
    size_t start;
    uint32_t length;
    uint32_t hash, shift; /* the hash of uv is hash(u) * shift(v) + hash(v) */
} PieceText;

typedef struct CachedWord {
    Piece prefix, suffix;
} CachedWord;

typedef struct WordCache {
    Oracle *oracle;
    ARRAY(Symbol) symbols;
    ARRAY(PieceText) pieces;
    ARRAY(CachedWord) words;
    ByteArray labels; /* of the words that have been fetched, which come first */
    uint32_t *slots;  /* open addressing: one more than a receipt, and above it some bits of the hash */
    unsigned slot_bits;
    Words batch;
    Answer answer;
} WordCache;

void cache_init(WordCache *cache, Oracle *oracle);
void cache_clear(WordCache *cache);

/* The text lasts until the next piece is made. */
static inline Word cache_text(const WordCache *cache, Piece piece) {
    const PieceText *text = &cache->pieces.items[piece];
    return (Word){cache->symbols.items + text->start, text->length};
}

/* The piece followed by one symbol. */
Piece cache_extend(WordCache *cache, Piece piece, Symbol symbol);
/* The piece without its first `dropped` symbols. */
Piece cache_tail(WordCache *cache, Piece piece, size_t dropped);

/* Adds the word to the next batch, unless it has been requested before. */
Receipt cache_request(WordCache *cache, Piece prefix, Piece suffix);
/* Starts to load what a request for the word will read, which is most of its time. */
void cache_prefetch(const WordCache *cache, Piece prefix, Piece suffix);
/* Asks what has been requested, if anything. */
bool cache_fetch(WordCache *cache, Error *error);

static inline bool cache_knows(const WordCache *cache, Receipt receipt) {
    return receipt < cache->labels.count;
}

static inline uint8_t cache_label(const WordCache *cache, Receipt receipt) {
    return cache->labels.items[receipt];
}

/* A request and a fetch. */
bool cache_ask(WordCache *cache, Piece prefix, Piece suffix, uint8_t *label, Error *error);
/* Keeps a counterexample, at a time when no request is waiting. Fails if the word has had the other label. */
bool cache_tell(WordCache *cache, Word word, uint8_t label, Piece *piece, Error *error);
/* Does the automaton give every word its label? */
bool cache_agrees(const WordCache *cache, const Dfa *dfa);
