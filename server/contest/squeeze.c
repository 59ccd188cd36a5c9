/* Text stands for itself. A NUL starts a piece: one byte with its kind and its units less one, then its
 * bytes. */
#include "server/contest/squeeze.h"

#include "common/json.h"
#include "protocol/hex.h"

enum { HEX_PIECE = 0x80, MOST_UNITS = 0x80, HEX_UNIT_BYTES = 8, SHORTEST_PIECE = 16 };

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* These two take what they can from the start of the text, and give its length, or 0. */
static size_t take_bits(const char *text, size_t length, uint8_t **out) {
    size_t units = MIN(length / 8, MOST_UNITS);
    uint8_t *piece = *out;
    for (size_t i = 0; i < units; i++) {
        uint64_t eight = 0;
        memcpy(&eight, text + 8 * i, 8);
        eight = GUINT64_FROM_LE(eight) ^ EACH_BYTE('0');
        if (eight & ~EACH_BYTE(1))
            return 0;
        piece[2 + i] = (uint8_t)((eight * UINT64_C(0x0102040810204080)) >> 56); /* each byte's low bit */
    }
    piece[0] = 0;
    piece[1] = (uint8_t)(units - 1);
    *out += 2 + units;
    return 8 * units;
}

static size_t take_hex(const char *text, size_t length, uint8_t **out) {
    enum { NOT_CAPITAL = 0x20 };
    size_t units = MIN(length / 2 / HEX_UNIT_BYTES, MOST_UNITS), bytes = units * HEX_UNIT_BYTES;
    uint8_t *piece = *out, common = NOT_CAPITAL;
    for (size_t i = 0; i < 2 * bytes; i++)
        common &= (uint8_t)text[i];
    if (!common || !hex_read(text, bytes, piece + 2))
        return 0;
    piece[0] = 0;
    piece[1] = (uint8_t)(HEX_PIECE | (units - 1));
    *out += 2 + bytes;
    return 2 * bytes;
}

void squeeze(Line line, GString *squeezed) {
    uint8_t *out = (uint8_t *)json_write_space(squeezed, line.length);
    for (const char *text = line.text, *end = text + line.length; text < end;) {
        const char *quote = memchr(text, '"', (size_t)(end - text)), *stop = quote ? quote + 1 : end;
        for (size_t taken = 1; taken && stop - text > SHORTEST_PIECE; text += taken) {
            size_t length = (size_t)(stop - text) - 1;
            taken = take_bits(text, length, &out);
            taken = taken ? taken : take_hex(text, length, &out);
        }
        memcpy(out, text, (size_t)(stop - text));
        out += stop - text;
        text = stop;
    }
    g_string_truncate(squeezed, (size_t)((char *)out - squeezed->str));
}

void unsqueeze(GBytes *squeezed, GString *line) {
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(squeezed, &size);
    for (size_t at = 0; at < size;) {
        size_t length = strnlen((const char *)bytes + at, size - at);
        json_write_bytes(line, (const char *)bytes + at, length);
        at += length + 2;
        if (at > size)
            return;
        bool is_hex = bytes[at - 1] & HEX_PIECE;
        size_t count = MIN((bytes[at - 1] % MOST_UNITS + 1U) * (is_hex ? HEX_UNIT_BYTES : 1), size - at);
        char *text = json_write_space(line, count * (is_hex ? 2 : 8));
        if (is_hex)
            hex_write(bytes + at, count, text);
        for (size_t i = 0; !is_hex && i < 8 * count; i++)
            text[i] = (char)('0' + (bytes[at + i / 8] >> i % 8 & 1));
        at += count;
    }
}
