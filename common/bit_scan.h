/* Walking the ones of a bit vector. */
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
