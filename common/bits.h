/* Bit vectors as 64-bit blocks. Bit i stands for variable x(i+1); bits past the end are kept at 0. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline size_t bits_blocks(size_t bit_count) {
    return (bit_count + 63) / 64;
}

static inline bool bit_get(const uint64_t *bits, size_t index) {
    return (bits[index / 64] >> (index % 64)) & 1;
}

static inline void bit_flip(uint64_t *bits, size_t index) {
    bits[index / 64] ^= UINT64_C(1) << (index % 64);
}

static inline void bit_put(uint64_t *bits, size_t index, bool value) {
    bits[index / 64] = (bits[index / 64] & ~(UINT64_C(1) << (index % 64))) | (uint64_t)value << (index % 64);
}

/* The bits of the last block that are in use. */
static inline uint64_t bits_last_mask(size_t bit_count) {
    return bit_count % 64 ? (UINT64_C(1) << (bit_count % 64)) - 1 : UINT64_MAX;
}

static inline void bits_fill(uint64_t *bits, size_t bit_count, bool value) {
    size_t blocks = bits_blocks(bit_count);
    for (size_t i = 0; i < blocks; i++)
        bits[i] = !value ? 0 : i + 1 < blocks ? UINT64_MAX : bits_last_mask(bit_count);
}

static inline size_t bits_ones(const uint64_t *bits, size_t bit_count) {
    size_t ones = 0;
    for (size_t i = 0; i < bits_blocks(bit_count); i++)
        ones += (size_t)__builtin_popcountll(bits[i]);
    return ones;
}
