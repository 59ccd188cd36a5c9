/* A hash table from two numbers to one. Predictions look into it at every symbol, so look-ups are inline. */
#pragma once

#include <glib.h>
#include <stdint.h>

constexpr uint32_t PAIR_ABSENT = UINT32_MAX;

typedef struct PairSlot {
    uint32_t first, second, value_plus_one;
} PairSlot;

typedef struct PairMap {
    PairSlot *slots;
    size_t count;
    unsigned bits;
} PairMap;

void pair_map_init(PairMap *map);
void pair_map_clear(PairMap *map);
void pair_map_set(PairMap *map, uint32_t first, uint32_t second, uint32_t value);

/* The pair's slot, or the empty one where it would go. */
static inline PairSlot *pair_map_slot(const PairMap *map, uint32_t first, uint32_t second) {
    size_t mask = ((size_t)1 << map->bits) - 1;
    size_t at = ((uint64_t)first << 32 | second) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - map->bits);
    while (map->slots[at].value_plus_one &&
           (map->slots[at].first != first || map->slots[at].second != second))
        at = (at + 1) & mask;
    return &map->slots[at];
}

static inline uint32_t pair_map_get(const PairMap *map, uint32_t first, uint32_t second) {
    return pair_map_slot(map, first, second)->value_plus_one - 1;
}
