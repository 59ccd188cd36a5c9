/* Typed growable arrays. A zeroed one is empty. The macros may evaluate `array` more than once. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define ARRAY(Type)                                                                                          \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

typedef ARRAY(uint8_t) ByteArray;
typedef ARRAY(uint32_t) IndexArray;

static inline void *array_storage(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (G_LIKELY(items && needed <= *capacity))
        return items;
    *capacity = MAX(MAX(needed, *capacity * 2), 4);
    return g_realloc_n(items, *capacity, item_size);
}

/* After this `items` is not NULL, even for a total of 0. */
#define array_reserve(array, total)                                                                          \
    ((void)((array)->items =                                                                                 \
                array_storage((array)->items, &(array)->capacity, (total), sizeof *(array)->items)))

/* New items are not initialised. */
#define array_resize(array, total)                                                                           \
    do {                                                                                                     \
        size_t array_total = (total);                                                                        \
        array_reserve(array, array_total);                                                                   \
        (array)->count = array_total;                                                                        \
    } while (0)

/* The item may come from the array itself. */
#define array_push(array, ...)                                                                               \
    do {                                                                                                     \
        typeof(*(array)->items) array_item = (__VA_ARGS__);                                                  \
        array_reserve(array, (array)->count + 1);                                                            \
        (array)->items[(array)->count++] = array_item;                                                       \
    } while (0)

#define array_pop(array) ((array)->items[--(array)->count])
#define array_last(array) ((array)->items[(array)->count - 1])
#define array_free(array)                                                                                    \
    (g_free((array)->items), (array)->items = nullptr, (void)((array)->count = (array)->capacity = 0))
