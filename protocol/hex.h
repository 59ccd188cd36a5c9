/* Hexadecimal in bulk. Packed vectors spend most of their time here, so the loops are written to vectorise.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Reads 2 * count digits of either case. False if one is no digit. */
bool hex_read(const char *restrict text, size_t count, uint8_t *restrict bytes);
/* Writes 2 * count lower-case digits, and no terminator. */
void hex_write(const uint8_t *restrict bytes, size_t count, char *restrict text);
