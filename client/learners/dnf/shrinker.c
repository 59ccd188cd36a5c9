#include "client/learners/dnf/shrinker.h"

#include "common/bit_scan.h"

#include <string.h>

static void flip_block(Shrinker *shrinker, size_t start, size_t count) {
    for (size_t i = start; i < start + count; i++)
        bit_flip(vectors_at(&shrinker->point.vectors, 0), shrinker->variables.items[i]);
}

/* Clears a block of the literals, and puts it back if the target needs it. */
static bool try_clearing(Shrinker *shrinker, size_t start, size_t count, bool *cleared, Error *error) {
    flip_block(shrinker, start, count);
    if (!oracle_mq_vectors(shrinker->oracle, &shrinker->point.vectors, &shrinker->answer, error))
        return false;
    *cleared = shrinker->answer.labels.items[0];
    if (!*cleared)
        flip_block(shrinker, start, count);
    shrinker->credit = shrinker->credit + (*cleared ? count : 0) - 1;
    return true;
}

/* Clears a block up to the first one that is needed, which bisection finds. Moves `*next` past what is
 * settled. */
static bool settle_block(Shrinker *shrinker, size_t *next, size_t count, bool *cleared, Error *error) {
    shrinker->credit++; /* for the one that is needed, if there is one */
    if (!try_clearing(shrinker, *next, count, cleared, error))
        return false;
    shrinker->credit -= *cleared;
    while (!*cleared && count > 1) {
        size_t half = count / 2;
        bool half_cleared = false;
        if (!try_clearing(shrinker, *next, half, &half_cleared, error))
            return false;
        *next += half_cleared ? half : 0;
        count = half_cleared ? count - half : half;
    }
    *next += count;
    return true;
}

/* A block has about even odds of being cleared whole. One of 2^b literals can waste at most b queries. */
static size_t block_size(const Shrinker *shrinker, size_t left, size_t expected) {
    size_t size = expected == 0 ? left : (size_t)1 << (g_bit_storage(MAX(left / expected, 1)) - 1);
    return MIN(size, (size_t)1 << MIN(shrinker->credit, 16));
}

bool shrink(Shrinker *shrinker, uint64_t *vector, const uint64_t *candidates, size_t expected,
            size_t allowance, Error *error) {
    uint32_t n = shrinker->oracle->domain.n;
    points_reset(&shrinker->point, &shrinker->oracle->domain);
    const uint64_t *shrunk = vectors_add(&shrinker->point.vectors, vector);
    shrinker->variables.count = shrinker->kept = 0;
    for (size_t i = bits_next(candidates, n, 0); i < n; i = bits_next(candidates, n, i + 1))
        array_push(&shrinker->variables, (uint32_t)i);
    shrinker->credit += allowance - shrinker->variables.count;
    for (size_t next = 0; next < shrinker->variables.count;) {
        /* Once the guess is passed, it expects as many again as it has been passed by. */
        size_t to_come = MAX(expected, shrinker->kept) - MIN(expected, shrinker->kept);
        size_t count = block_size(shrinker, shrinker->variables.count - next, to_come);
        bool cleared = false;
        if (!settle_block(shrinker, &next, count, &cleared, error))
            return false;
        shrinker->kept += !cleared;
    }
    memcpy(vector, shrunk, bits_blocks(n) * sizeof *vector);
    return true;
}

void shrinker_clear(Shrinker *shrinker) {
    points_free(&shrinker->point);
    array_free(&shrinker->variables);
    answer_free(&shrinker->answer);
}
