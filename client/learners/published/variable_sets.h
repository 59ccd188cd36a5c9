/* Sets of variables, as bit vectors. */
#pragma once

#include "common/bits.h"

/* The first 1 at or after `from`, or `bit_count`. */
static inline size_t bits_next(const uint64_t *bits, size_t bit_count, size_t from) {
    for (; from < bit_count; from = (from / 64 + 1) * 64) {
        uint64_t rest = bits[from / 64] >> (from % 64);
        if (rest)
            return from + (size_t)__builtin_ctzll(rest);
    }
    return bit_count;
}

static inline void bits_complement(uint64_t *bits, size_t bit_count) {
    size_t blocks = bits_blocks(bit_count);
    for (size_t i = 0; i < blocks; i++)
        bits[i] = ~bits[i];
    if (blocks > 0)
        bits[blocks - 1] &= bits_last_mask(bit_count);
}
