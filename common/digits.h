/* The fixed-width base-64 numbers in which packed words and packed automata travel. */
#pragma once

#include <stdint.h>

/* 0-9, a-z, A-Z, - and _ in this order, so that small numbers read as themselves. */
extern const char digit_characters[65];
/* One more than a character's value, or 0 if it is no digit. */
extern const uint8_t digit_values_plus_one[256];

/* The digits that each of 0 to count - 1 is written with. */
static inline unsigned digits_width(uint32_t count) {
    unsigned width = 1;
    for (uint64_t reach = 64; reach < count; reach *= 64)
        width++;
    return width;
}

/* Most significant first. */
static inline void digits_write(char *text, unsigned width, uint32_t value) {
    for (unsigned i = width; i-- > 0; value >>= 6)
        text[i] = digit_characters[value & 63];
}

/* UINT32_MAX if a character is no digit; it reads nothing past such a one. */
static inline uint32_t digits_read(const char *text, unsigned width) {
    uint32_t value = 0;
    for (unsigned i = 0; i < width; i++) {
        uint32_t digit = digit_values_plus_one[(uint8_t)text[i]];
        if (digit == 0)
            return UINT32_MAX;
        value = value << 6 | (digit - 1);
    }
    return value;
}
