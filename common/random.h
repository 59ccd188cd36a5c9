/* Seeded, portable randomness from a cryptographic stream, so that outputs tell nothing of the seed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { RANDOM_BUFFERED = 128 };

/* A plain value: it needs no freeing, and a copy repeats the original. */
typedef struct Random {
    uint8_t key[32];
    uint64_t refills;
    uint64_t buffer[RANDOM_BUFFERED];
    size_t left;
} Random;

/* Streams that differ in seed, purpose or position are independent. */
void random_init(Random *random, const char *seed, const char *purpose, uint64_t position);

uint64_t random_next(Random *random);
/* Uniform in [0, bound), with bound > 0. */
uint32_t random_below(Random *random, uint32_t bound);
/* Uniform in [0, 1). */
double random_unit(Random *random);
bool random_bit(Random *random);
void random_bits(Random *random, uint64_t *bits, size_t bit_count);
void random_shuffle(Random *random, uint32_t *items, size_t count);
/* 0 to count - 1 in random order. The caller frees it. */
uint32_t *random_permutation(Random *random, uint32_t count);

/* 128 unguessable bits in hexadecimal, for seeds, tickets and tokens. The caller frees it. */
char *random_secret();
