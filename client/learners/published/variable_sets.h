/* Sets of variables, as bit vectors. */
#pragma once

#include "common/bit_scan.h"

static inline void bits_complement(uint64_t *bits, size_t bit_count) {
    size_t blocks = bits_blocks(bit_count);
    for (size_t i = 0; i < blocks; i++)
        bits[i] = ~bits[i];
    if (blocks > 0)
        bits[blocks - 1] &= bits_last_mask(bit_count);
}
