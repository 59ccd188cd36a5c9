#include "client/learners/frugal_dfa/pair_map.h"

enum { FIRST_BITS = 6 };

void pair_map_init(PairMap *map) {
    *map = (PairMap){g_new0(PairSlot, 1 << FIRST_BITS), 0, FIRST_BITS};
}

void pair_map_clear(PairMap *map) {
    g_free(map->slots);
}

static void grow(PairMap *map) {
    size_t size = (size_t)1 << map->bits++;
    g_autofree PairSlot *old = map->slots;
    map->slots = g_new0(PairSlot, 2 * size);
    for (size_t i = 0; i < size; i++)
        if (old[i].value_plus_one)
            *pair_map_slot(map, old[i].first, old[i].second) = old[i];
}

void pair_map_set(PairMap *map, uint32_t first, uint32_t second, uint32_t value) {
    if (map->count >> (map->bits - 1))
        grow(map);
    PairSlot *slot = pair_map_slot(map, first, second);
    map->count += !slot->value_plus_one;
    *slot = (PairSlot){first, second, value + 1};
}
