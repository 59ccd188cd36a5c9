#include "protocol/hex.h"

#include "common/wide.h"

/* 16 or more for a character that is no digit. */
static inline uint8_t digit_value(char character) {
    uint8_t decimal = (uint8_t)(character - '0'), letter = (uint8_t)((character | 0x20) - 'a');
    return decimal < 10 ? decimal : letter < 6 ? (uint8_t)(letter + 10) : 16;
}

WIDE static bool read_digits(const char *restrict text, size_t count, uint8_t *restrict bytes) {
    uint8_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t high = digit_value(text[2 * i]), low = digit_value(text[2 * i + 1]);
        seen |= high | low;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
    return seen < 16;
}

bool hex_read(const char *restrict text, size_t count, uint8_t *restrict bytes) {
    return read_digits(text, count, bytes);
}

static inline char digit_character(uint8_t value) {
    return (char)(value + (value < 10 ? '0' : 'a' - 10));
}

void hex_write(const uint8_t *restrict bytes, size_t count, char *restrict text) {
    for (size_t i = 0; i < count; i++) {
        text[2 * i] = digit_character(bytes[i] >> 4);
        text[2 * i + 1] = digit_character(bytes[i] & 15);
    }
}
