#include "common/formula/slicer.h"

#include "common/wide.h"

#include <string.h>

enum { LANES = SLICE_VECTORS / 64, CACHE_LINE = 64 };

/* Vector LANES * r + l is bit r of lane l. So each lane is a 64 x 64 transposition of its own. */
typedef struct Slice {
    uint64_t lanes[LANES];
} Slice;

/* ANDs one variable's slice into another's, each negated first where its mask is -1. */
typedef struct Merge {
    uint16_t into, from;
    int8_t into_mask, from_mask;
} Merge;

/* A gate's value takes the place of its first leaf's. By De Morgan an OR's is kept negated. */
struct Slicer {
    size_t blocks;
    uint32_t result;
    bool result_negated;
    uint32_t merge_count;
    Merge merges[];
};

static uint16_t slice_of(const Formula *formula, uint32_t node) {
    return (uint16_t)literal_variable(formula->nodes[formula->nodes[node].first].literal);
}

static bool kept_negated(const FormulaNode *node) {
    return node->kind == NODE_OR || node->literal < 0;
}

Slicer *slicer_new(const Formula *formula) {
    uint32_t root = formula->node_count - 1;
    Slicer *slicer = g_malloc(sizeof *slicer + formula_leaf_count(formula) * sizeof(Merge));
    *slicer = (Slicer){.blocks = bits_blocks(formula->n),
                       .result = slice_of(formula, root),
                       .result_negated = kept_negated(&formula->nodes[root])};
    for (uint32_t i = 0; i < root; i++) {
        const FormulaNode *node = &formula->nodes[i], *gate = &formula->nodes[node->parent];
        if (node->first == gate->first)
            continue;
        const FormulaNode *elder = &formula->nodes[node->first - 1];
        bool under_or = gate->kind == NODE_OR;
        slicer->merges[slicer->merge_count++] =
            (Merge){slice_of(formula, node->parent), slice_of(formula, i),
                    elder->first == gate->first && kept_negated(elder) != under_or ? -1 : 0,
                    kept_negated(node) != under_or ? -1 : 0};
    }
    return slicer;
}

/* Puts block b of each vector in the 64 slices from 64b on, ready to transpose. */
WIDE_PART void gather(const uint64_t *vectors, size_t count, size_t blocks, Slice *slices) {
    if (count < SLICE_VECTORS)
        memset(slices, 0, blocks * 64 * sizeof *slices);
    if (blocks == 1) {
        memcpy(slices, vectors, count * sizeof *vectors);
        return;
    }
    /* By tiles, so that a cache line is used up, on either side, before it is dropped. */
    for (size_t tile = 0; tile < blocks; tile += LANES) {
        size_t end = MIN(tile + LANES, blocks);
        for (size_t row = 0; row < count / LANES; row++)
            for (size_t block = tile; block < end; block++)
                for (size_t lane = 0; lane < LANES; lane++)
                    slices[64 * block + row].lanes[lane] = vectors[(row * LANES + lane) * blocks + block];
    }
    for (size_t i = count - count % LANES; i < count; i++)
        for (size_t block = 0; block < blocks; block++)
            slices[64 * block + i / LANES].lanes[i % LANES] = vectors[i * blocks + block];
}

/* Swaps the two off-diagonal quarters of each square of side 2 * half. */
WIDE_PART void swap_quarters(Slice *rows, unsigned half) {
    uint64_t low_halves = UINT64_MAX / ((UINT64_C(1) << half) + 1);
    for (unsigned square = 0; square < 64; square += 2 * half) {
        for (Slice *row = &rows[square]; row < &rows[square + half]; row++) {
#pragma GCC unroll 1
            for (size_t lane = 0; lane < LANES; lane++) {
                uint64_t change = (row->lanes[lane] >> half ^ row[half].lanes[lane]) & low_halves;
                row->lanes[lane] ^= change << half;
                row[half].lanes[lane] ^= change;
            }
        }
    }
}

WIDE_PART void merge_slices(Slice *restrict into, const Slice *restrict from, const Merge *merge) {
    uint64_t into_mask = (uint64_t)(int64_t)merge->into_mask, from_mask = (uint64_t)(int64_t)merge->from_mask;
    for (size_t lane = 0; lane < LANES; lane++)
        into->lanes[lane] = (into->lanes[lane] ^ into_mask) & (from->lanes[lane] ^ from_mask);
}

/* Eight rows at a time: gathering a byte from each lane leaves a row's labels one shift away. */
WIDE_PART void scatter(const Slice *result, bool negated, size_t count, uint8_t *labels) {
    uint64_t rows[64];
    for (size_t byte = 0; byte < 8; byte++) {
        uint64_t bytes = 0;
        for (size_t lane = 0; lane < LANES; lane++)
            bytes |= (result->lanes[lane] >> 8 * byte & 0xFF) << 8 * lane;
        bytes = negated ? ~bytes : bytes;
        for (size_t bit = 0; bit < 8; bit++)
            rows[8 * byte + bit] = GUINT64_TO_LE(bytes >> bit & UINT64_C(0x0101010101010101));
    }
    memcpy(labels, rows, count);
}

WIDE static void label_slice(const Slicer *slicer, const uint64_t *vectors, size_t count, Slice *slices,
                             uint8_t *labels) {
    gather(vectors, count, slicer->blocks, slices);
    for (size_t block = 0; block < slicer->blocks; block++) {
#pragma GCC unroll 6
        for (unsigned half = 32; half > 0; half /= 2)
            swap_quarters(&slices[64 * block], half);
    }
    for (const Merge *merge = slicer->merges; merge < slicer->merges + slicer->merge_count; merge++)
        merge_slices(&slices[merge->into], &slices[merge->from], merge);
    scatter(&slices[slicer->result], slicer->result_negated, count, labels);
}

void slicer_label(const Slicer *slicer, const uint64_t *vectors, size_t count, uint8_t *labels) {
    g_autofree char *memory = g_malloc(slicer->blocks * 64 * sizeof(Slice) + CACHE_LINE);
    Slice *slices = (Slice *)(memory + -(uintptr_t)memory % CACHE_LINE);
    for (size_t i = 0; i < count; i += SLICE_VECTORS)
        label_slice(slicer, vectors + i * slicer->blocks, MIN(count - i, SLICE_VECTORS), slices, labels + i);
}
