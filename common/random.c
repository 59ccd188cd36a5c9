#include "common/random.h"

#include "common/bits.h"

#include <glib.h>
#include <sodium.h>
#include <string.h>

/* The stream is libsodium's, since OpenSSL takes milliseconds to make its first cipher ready. */
[[gnu::constructor]] static void start_sodium() {
    if (sodium_init() < 0)
        g_error("the source of randomness failed");
}

void random_init(Random *random, const char *seed, const char *purpose, uint64_t position) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    uint64_t little_endian = GUINT64_TO_LE(position);
    g_checksum_update(hash, (const guchar *)seed, (gssize)strlen(seed) + 1);
    g_checksum_update(hash, (const guchar *)purpose, (gssize)strlen(purpose) + 1);
    g_checksum_update(hash, (const guchar *)&little_endian, sizeof little_endian);
    gsize size = sizeof random->key;
    g_checksum_get_digest(hash, random->key, &size);
    random->refills = 0;
    random->left = 0;
}

static void refill(Random *random) {
    uint64_t nonce = GUINT64_TO_LE(random->refills);
    crypto_stream_chacha20((uint8_t *)random->buffer, sizeof random->buffer, (const uint8_t *)&nonce,
                           random->key);
    random->refills++;
    random->left = RANDOM_BUFFERED;
}

uint64_t random_next(Random *random) {
    if (random->left == 0)
        refill(random);
    random->left--;
    return GUINT64_FROM_LE(random->buffer[random->left]);
}

uint32_t random_below(Random *random, uint32_t bound) {
    /* The bias is below 2^-32. */
    return (uint32_t)(((unsigned __int128)random_next(random) * bound) >> 64);
}

double random_unit(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

bool random_bit(Random *random) {
    return random_next(random) & 1;
}

void random_bits(Random *random, uint64_t *bits, size_t bit_count) {
    size_t blocks = bits_blocks(bit_count);
    for (size_t i = 0; i < blocks; i++)
        bits[i] = random_next(random) & (i + 1 < blocks ? UINT64_MAX : bits_last_mask(bit_count));
}

void random_shuffle(Random *random, uint32_t *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        uint32_t chosen = random_below(random, (uint32_t)left);
        uint32_t item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}

uint32_t *random_permutation(Random *random, uint32_t count) {
    uint32_t *items = g_new(uint32_t, MAX(count, 1));
    for (uint32_t i = 0; i < count; i++)
        items[i] = i;
    random_shuffle(random, items, count);
    return items;
}

char *random_secret() {
    uint64_t halves[2];
    randombytes_buf(halves, sizeof halves);
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", halves[0], halves[1]);
}
