#include "client/learners/frugal_mq/scan.h"

/* The first `count` members of a block, which has more. */
static uint64_t first_members(uint64_t block, uint32_t count, bool descending) {
    uint64_t rest = block;
    for (uint32_t i = 0; i < count; i++)
        rest ^= descending ? UINT64_C(1) << (63 - __builtin_clzll(rest)) : rest & -rest;
    return block ^ rest;
}

/* Flips the next `count` candidates in `vector`, and returns one of them. */
static uint32_t flip_next(Scan *scan, uint32_t count, uint64_t *vector, bool use_up) {
    size_t blocks = bits_blocks(scan->n);
    uint32_t variable = NO_VARIABLE;
    for (size_t i = 0; count > 0; i++) {
        size_t place = scan->descending ? blocks - 1 - i : i;
        uint64_t members = scan->candidates[place];
        if (!members)
            continue;
        uint32_t size = (uint32_t)__builtin_popcountll(members);
        if (size > count)
            members = first_members(members, count, scan->descending);
        count -= MIN(size, count);
        vector[place] ^= members;
        if (use_up)
            scan->candidates[place] ^= members;
        variable = (uint32_t)(place * 64) + (uint32_t)__builtin_ctzll(members);
    }
    return variable;
}

/*
 * The mean gap between stuck candidates so far, plus a guess that fades as more of them are seen. A short
 * remainder goes with it.
 */
static uint32_t group_size(const Scan *scan) {
    uint64_t gaps = scan->stuck + 1;
    uint64_t size = (scan->flipped * gaps + scan->universe + gaps * gaps - 1) / (gaps * gaps);
    return scan->left <= size + size / 2 ? scan->left : (uint32_t)size;
}

static uint32_t prefix_length(const Scan *scan, uint32_t cut) {
    return (uint32_t)((uint64_t)scan->span * cut / scan->cuts);
}

/* The whole span is not asked about when its answer is known. */
static uint32_t queries_in_flight(const Scan *scan) {
    return scan->cuts - (scan->suspects > 0);
}

void scan_ask(Scan *scan, Scheduler *scheduler, uint32_t width) {
    scan->span = scan->suspects ? scan->suspects : group_size(scan);
    scan->cuts = MIN(scan->span, width + (scan->suspects > 0));
    for (uint32_t cut = 1; cut <= queries_in_flight(scan); cut++)
        flip_next(scan, prefix_length(scan, cut), vectors_add(&scheduler->batch.vectors, scan->vector),
                  false);
}

void scan_hear(Scan *scan, const uint8_t *labels) {
    g_assert(scan->cuts > 0);
    uint32_t passed = 0;
    while (passed < queries_in_flight(scan) && labels[passed] != scan->stop)
        passed++;
    uint32_t length = prefix_length(scan, passed);
    scan->suspects = passed < scan->cuts ? prefix_length(scan, passed + 1) - length : 0;
    flip_next(scan, length, scan->vector, true);
    scan->flipped += length;
    scan->left -= length;
}

uint32_t scan_take_stuck(Scan *scan) {
    if (scan->suspects != 1)
        return NO_VARIABLE;
    uint32_t variable = flip_next(scan, 1, scan->vector, true);
    bit_flip(scan->vector, variable);
    scan->suspects = 0;
    scan->left--;
    scan->stuck++;
    return variable;
}

void scan_skip(Scan *scan, const uint64_t *variables) {
    for (size_t i = 0; scan->suspects == 0 && i < bits_blocks(scan->n); i++) {
        uint64_t skipped = scan->candidates[i] & variables[i];
        if (skipped) {
            scan->candidates[i] ^= skipped;
            scan->left -= (uint32_t)__builtin_popcountll(skipped);
        }
    }
}

void scan_clear(Scan *scan) {
    g_clear_pointer(&scan->vector, g_free);
    g_clear_pointer(&scan->candidates, g_free);
}
