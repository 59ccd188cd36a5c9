#include "client/learners/automata/word_cache.h"

#include <string.h>

enum {
    FIRST_SLOT_BITS = 10,
    BATCH_SYMBOLS = 1 << 24, /* a larger batch is asked in parts, to bound the memory that spells it out */
    MOST_WORDS = 1 << 29,
    WORDS_AHEAD = 16,
};

/* A prime. Modulo a power of two, whole families of words would collide. */
constexpr uint32_t HASH_MODULUS = 0x7FFFFFFF;
constexpr uint32_t HASH_BASE = 950706376;

static uint32_t multiply_add(uint32_t value, uint32_t factor, uint32_t addend) {
    uint64_t whole = (uint64_t)value * factor + addend;
    uint32_t folded = (uint32_t)(whole & HASH_MODULUS) + (uint32_t)(whole >> 31);
    return folded >= HASH_MODULUS ? folded - HASH_MODULUS : folded;
}

static void hash_symbol(PieceText *text, Symbol symbol) {
    text->hash = multiply_add(text->hash, HASH_BASE, symbol + 1U);
    text->shift = multiply_add(text->shift, HASH_BASE, 0);
    text->length++;
}

static Piece add_piece(WordCache *cache, PieceText text) {
    array_push(&cache->pieces, text);
    return (Piece)cache->pieces.count - 1;
}

static Piece piece_at(WordCache *cache, size_t start, size_t length) {
    PieceText text = {.start = start, .shift = 1};
    for (size_t i = 0; i < length; i++)
        hash_symbol(&text, cache->symbols.items[start + i]);
    return add_piece(cache, text);
}

void cache_init(WordCache *cache, Oracle *oracle) {
    *cache = (WordCache){.oracle = oracle, .slot_bits = FIRST_SLOT_BITS};
    cache->slots = g_new0(uint32_t, 1 << FIRST_SLOT_BITS);
    array_reserve(&cache->symbols, 1);
    piece_at(cache, 0, 0);
}

void cache_clear(WordCache *cache) {
    array_free(&cache->symbols);
    array_free(&cache->pieces);
    array_free(&cache->words);
    array_free(&cache->labels);
    g_free(cache->slots);
    words_free(&cache->batch);
    answer_free(&cache->answer);
}

Piece cache_extend(WordCache *cache, Piece piece, Symbol symbol) {
    PieceText text = cache->pieces.items[piece];
    size_t start = cache->symbols.count;
    array_resize(&cache->symbols, start + text.length + 1);
    memcpy(cache->symbols.items + start, cache->symbols.items + text.start, text.length * sizeof(Symbol));
    array_last(&cache->symbols) = symbol;
    text.start = start;
    hash_symbol(&text, symbol);
    return add_piece(cache, text);
}

Piece cache_tail(WordCache *cache, Piece piece, size_t dropped) {
    PieceText text = cache->pieces.items[piece];
    return piece_at(cache, text.start + dropped, text.length - dropped);
}

static bool same_symbols(const Symbol *left, const Symbol *right, size_t length) {
    return memcmp(left, right, length * sizeof(Symbol)) == 0;
}

static bool same_word(const WordCache *cache, CachedWord one, CachedWord other) {
    bool cut_earlier = cache_text(cache, one.prefix).length <= cache_text(cache, other.prefix).length;
    CachedWord early = cut_earlier ? one : other, late = cut_earlier ? other : one;
    Word head = cache_text(cache, early.prefix), long_tail = cache_text(cache, early.suffix);
    Word long_head = cache_text(cache, late.prefix), tail = cache_text(cache, late.suffix);
    size_t middle = long_head.length - head.length;
    return long_tail.length == middle + tail.length &&
           same_symbols(head.symbols, long_head.symbols, head.length) &&
           same_symbols(long_tail.symbols, long_head.symbols + head.length, middle) &&
           same_symbols(long_tail.symbols + middle, tail.symbols, tail.length);
}

static uint32_t hash_word(const WordCache *cache, CachedWord word) {
    const PieceText *prefix = &cache->pieces.items[word.prefix], *suffix = &cache->pieces.items[word.suffix];
    return multiply_add(prefix->hash, suffix->shift, suffix->hash) * UINT32_C(0x9E3779B1);
}

void cache_prefetch(const WordCache *cache, Piece prefix, Piece suffix) {
    __builtin_prefetch(
        &cache->slots[hash_word(cache, (CachedWord){prefix, suffix}) >> (32 - cache->slot_bits)], 1);
}

/* The high bits of the hash choose the slot, and the low ones are kept in it to spare most comparisons. */
static void grow_slots(WordCache *cache) {
    unsigned bits = cache->slot_bits += 2;
    uint32_t mask = (UINT32_C(1) << bits) - 1;
    g_free(cache->slots);
    /* A page that is read before it is written, as g_new0()'s would be, faults twice. */
    uint32_t *slots = cache->slots = g_new(uint32_t, (size_t)mask + 1);
    memset(slots, 0, ((size_t)mask + 1) * sizeof *slots);
    for (uint32_t receipt = 0; receipt < cache->words.count; receipt++) {
        CachedWord later = cache->words.items[MIN(receipt + WORDS_AHEAD, cache->words.count - 1)];
        cache_prefetch(cache, later.prefix, later.suffix);
        uint32_t hash = hash_word(cache, cache->words.items[receipt]), at = hash >> (32 - bits);
        while (slots[at])
            at = (at + 1) & mask;
        slots[at] = hash << bits | (receipt + 1);
    }
}

Receipt cache_request(WordCache *cache, Piece prefix, Piece suffix) {
    if (cache->words.count >> (cache->slot_bits - 1) && cache->words.count < MOST_WORDS)
        grow_slots(cache);
    CachedWord word = {prefix, suffix};
    unsigned bits = cache->slot_bits;
    uint32_t mask = (UINT32_C(1) << bits) - 1, hash = hash_word(cache, word), at = hash >> (32 - bits);
    for (uint32_t slot = 0; (slot = cache->slots[at]); at = (at + 1) & mask)
        if ((slot & ~mask) == hash << bits && same_word(cache, word, cache->words.items[(slot & mask) - 1]))
            return (slot & mask) - 1;
    /* The next fetch fails, so this word's label is never read. */
    if (cache->words.count == MOST_WORDS)
        return 0;
    array_push(&cache->words, word);
    cache->slots[at] = hash << bits | (uint32_t)cache->words.count;
    return (Receipt)cache->words.count - 1;
}

static void spell_batch(WordCache *cache) {
    words_reset(&cache->batch);
    for (size_t i = cache->labels.count; i < cache->words.count && cache->batch.symbols.count < BATCH_SYMBOLS;
         i++) {
        words_extend(&cache->batch, cache_text(cache, cache->words.items[i].prefix));
        words_add(&cache->batch, cache_text(cache, cache->words.items[i].suffix));
    }
}

bool cache_fetch(WordCache *cache, Error *error) {
    if (cache->words.count == MOST_WORDS)
        return error_set(error, ERROR_NOT_LEARNED, "this learner keeps at most %d answers", MOST_WORDS);
    while (cache->labels.count < cache->words.count) {
        spell_batch(cache);
        if (!oracle_mq_words(cache->oracle, &cache->batch, &cache->answer, error))
            return false;
        size_t known = cache->labels.count, count = cache->answer.labels.count;
        array_resize(&cache->labels, known + count);
        memcpy(cache->labels.items + known, cache->answer.labels.items, count);
    }
    return true;
}

bool cache_ask(WordCache *cache, Piece prefix, Piece suffix, uint8_t *label, Error *error) {
    Receipt receipt = cache_request(cache, prefix, suffix);
    if (!cache_fetch(cache, error))
        return false;
    *label = cache_label(cache, receipt);
    return true;
}

bool cache_tell(WordCache *cache, Word word, uint8_t label, Piece *piece, Error *error) {
    size_t start = cache->symbols.count;
    array_resize(&cache->symbols, start + word.length);
    memcpy(cache->symbols.items + start, word.symbols, word.length * sizeof(Symbol));
    *piece = piece_at(cache, start, word.length);
    Receipt receipt = cache_request(cache, EMPTY_PIECE, *piece);
    if (!cache_knows(cache, receipt))
        array_push(&cache->labels, label);
    return cache_label(cache, receipt) == label || teacher_gave_both_labels(error);
}

bool cache_agrees(const WordCache *cache, const Dfa *dfa) {
    g_autofree uint32_t *states_plus_one = g_new0(uint32_t, cache->pieces.count);
    for (size_t i = 0; i < cache->labels.count; i++) {
        CachedWord word = cache->words.items[i];
        uint32_t *reached = &states_plus_one[word.prefix];
        if (!*reached)
            *reached = dfa_run(dfa, dfa->start, cache_text(cache, word.prefix)) + 1;
        if (dfa->accepts[dfa_run(dfa, *reached - 1, cache_text(cache, word.suffix))] !=
            cache->labels.items[i])
            return false;
    }
    return true;
}
