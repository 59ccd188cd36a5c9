#include "protocol/batches.h"
#include "protocol/hex.h"

static bool make_room(Vectors *vectors, size_t count, Error *error) {
    if (count * vectors->n > LIMIT_BATCH_BITS)
        return error_set(error, ERROR_TOO_LARGE,
                         "a batch has at most %d bits, which is %u vectors of this target", LIMIT_BATCH_BITS,
                         LIMIT_BATCH_BITS / vectors->n);
    array_reserve(&vectors->blocks, (vectors->count + count) * bits_blocks(vectors->n));
    return true;
}

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* False if a character is neither 0 nor 1. */
static bool read_bits(const char *text, uint32_t n, uint64_t *bits) {
    uint64_t strays = 0;
    for (size_t done = 0; done < n; done += 8) {
        uint64_t eight = EACH_BYTE('0');
        if (n - done >= 8)
            memcpy(&eight, text + done, 8);
        else
            memcpy(&eight, text + done, n - done);
        eight = GUINT64_FROM_LE(eight) ^ EACH_BYTE('0');
        strays |= eight;
        /* The product gathers the low bit of each byte in the top byte. */
        bits[done / 64] |= (eight * UINT64_C(0x0102040810204080)) >> 56 << (done % 64);
    }
    return (strays & ~EACH_BYTE(1)) == 0;
}

bool vector_read(const cJSON *item, Place place, Vectors *vectors, Error *error) {
    if (!cJSON_IsString(item))
        return place_error(place, error, ERROR_BAD_INPUT,
                           item ? " must be a string of 0s and 1s" : " is missing");
    const char *text = item->valuestring;
    size_t length = strlen(text);
    if (length == vectors->n && read_bits(text, vectors->n, vectors_add(vectors, nullptr)))
        return true;
    size_t valid = strspn(text, "01");
    if (valid < length)
        return place_error(place, error, ERROR_BAD_INPUT, " has something other than 0 or 1 at position %zu",
                           valid + 1);
    return place_error(place, error, ERROR_BAD_INPUT, " has %zu bits; this target has %u", length,
                       vectors->n);
}

bool vectors_read_list(const cJSON *xs, Vectors *vectors, Error *error) {
    size_t count = 0;
    if (!batch_size(xs, "xs", &count, error))
        return false;
    Place place = {"xs", 0};
    for (const cJSON *x = xs->child; x; x = x->next, place.index++)
        if (!vector_read(x, place, vectors, error))
            return false;
    return true;
}

static size_t packed_bytes(uint32_t n) {
    return (n + 7) / 8;
}

/* Byte j of a packed vector holds x(8j+1) in its lowest bit, which is how a vector lies in memory. */
static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* Moves rows that lie end to end to their places, from the last, and checks the bits that pad them. */
static bool spread_rows(uint64_t *blocks, size_t count, uint32_t n, Error *error) {
    size_t bytes = packed_bytes(n), stride = bits_blocks(n);
    for (size_t i = n % 64 ? count : 0; i-- > 0;) {
        uint8_t *row = memmove(blocks + i * stride, (uint8_t *)blocks + i * bytes, bytes);
        memset(row + bytes, 0, stride * 8 - bytes);
        if (blocks[(i + 1) * stride - 1] & ~bits_last_mask(n))
            return error_set(error, ERROR_BAD_INPUT, "vector %zu of packed has a 1 past its %u bits", i, n);
    }
    return true;
}

bool vectors_read_packed(const cJSON *packed, Vectors *vectors, Error *error) {
    const char *text = json_read_string(packed, "packed", error);
    if (!text)
        return false;
    size_t length = strlen(text), digits = 2 * packed_bytes(vectors->n), count = length / digits;
    if (length % digits)
        return error_set(error, ERROR_BAD_INPUT, "packed has %zu digits; each vector of this target has %zu",
                         length, digits);
    if (!batch_check_size(count, error) || !make_room(vectors, count, error))
        return false;
    uint64_t *blocks = vectors_at(vectors, vectors->count);
    vectors_resize(vectors, vectors->count + count);
    if (!hex_read(text, length / 2, (uint8_t *)blocks))
        return error_set(error, ERROR_BAD_INPUT,
                         "packed has something other than a hexadecimal digit at position %zu",
                         strspn(text, "0123456789abcdefABCDEF") + 1);
    return spread_rows(blocks, count, vectors->n, error);
}

bool vectors_read_flips(const cJSON *base, const cJSON *flips, Vectors *vectors, Error *error) {
    g_auto(Points) origin = {.vectors.n = vectors->n};
    g_auto(LiteralSets) sets = {};
    if (!vector_read(base, PLACE_OF("base"), &origin.vectors, error) ||
        !sets_read_list(flips, "flips", vectors->n, false, &sets, error) ||
        !make_room(vectors, sets_count(&sets), error))
        return false;
    const uint64_t *start = vectors_at(&origin.vectors, 0);
    for (size_t i = 0; i < sets_count(&sets); i++) {
        uint64_t *bits = vectors_add(vectors, start);
        LiteralSet set = sets_at(&sets, i);
        for (size_t j = 0; j < set.size; j++) {
            uint32_t variable = literal_variable(set.literals[j]);
            bit_put(bits, variable, !bit_get(start, variable));
        }
    }
    return true;
}

void vector_write(const uint64_t *bits, uint32_t n, GString *json) {
    char *text = json_write_space(json, n + 2);
    text[0] = text[n + 1] = '"';
    for (uint32_t i = 0; i < n; i++)
        text[i + 1] = (char)('0' + bit_get(bits, i));
}

/* Lists where each vector differs from the first, unless that takes more than `most` numbers. */
static bool find_flips(const Vectors *vectors, size_t start, size_t count, size_t most, LiteralSets *flips) {
    const uint64_t *base = vectors_at(vectors, start);
    for (size_t i = 0; i < count; i++) {
        const uint64_t *bits = vectors_at(vectors, start + i);
        for (size_t block = 0; block < bits_blocks(vectors->n); block++)
            for (uint64_t rest = bits[block] ^ base[block]; rest; rest &= rest - 1) {
                if (flips->literals.count == most)
                    return false;
                sets_extend(flips, (Literal)block * 64 + __builtin_ctzll(rest) + 1);
            }
        sets_end(flips);
    }
    return true;
}

static bool write_flips(const Vectors *vectors, size_t start, size_t count, GString *json) {
    /* A JSON number takes as long to read as this many packed digits. */
    enum { DIGITS_A_NUMBER = 64 };
    size_t allowance = count * 2 * packed_bytes(vectors->n) / DIGITS_A_NUMBER;
    size_t overhead = count + vectors->n / DIGITS_A_NUMBER;
    g_auto(LiteralSets) flips = {};
    if (allowance <= overhead || !find_flips(vectors, start, count, allowance - overhead, &flips))
        return false;
    json_write_raw(json, ",\"base\":");
    vector_write(vectors_at(vectors, start), vectors->n, json);
    json_write_raw(json, ",\"flips\":");
    sets_write_list(&flips, 0, count, json);
    return true;
}

size_t vectors_write(const Vectors *vectors, size_t start, GString *json) {
    size_t bytes = packed_bytes(vectors->n);
    size_t count = MIN(vectors->count - start, MIN(LIMIT_BATCH, 2 * BATCH_PART_BYTES / bytes));
    if (write_flips(vectors, start, count, json))
        return count;
    json_write_raw(json, ",\"packed\":\"");
    char *text = json_write_space(json, count * 2 * bytes);
    size_t rows_at_once = vectors->n % 64 ? 1 : count;
    for (size_t i = 0; i < count; i += rows_at_once)
        hex_write((const uint8_t *)vectors_at(vectors, start + i), rows_at_once * bytes,
                  text + i * 2 * bytes);
    g_string_append_c(json, '"');
    return count;
}
