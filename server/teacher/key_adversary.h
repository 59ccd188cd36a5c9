/*
 * An adversary whose targets each hide one key, and accept only points that hold it. It says "no" for as long
 * as some key survives. A key's first `digits` symbols are left open, and the rest come from the seed.
 */
#pragma once

#include "server/teacher/adversary.h"

typedef struct KeyAdversary KeyAdversary;

/* Each method but `nominate` is about the key in `symbols`. */
typedef struct KeyFamily {
    /* Calls key_adversary_nominate() on each place where the point could hold a key. */
    void (*nominate)(KeyAdversary *adversary, const Points *points, size_t index);
    bool (*accepts)(const KeyAdversary *adversary, const Points *points, size_t index);
    /* New values of the class's representation: the target, and the one that accepts nothing. */
    void *(*target)(const KeyAdversary *adversary);
    void *(*nothing)(const KeyAdversary *adversary);
} KeyFamily;

/* A key is named by the number that its open symbols spell. */
struct KeyAdversary {
    Teacher teacher;
    const KeyFamily *family;
    uint32_t k, length, digits;
    Symbol *symbols;
    uint32_t keys, surviving, witness;
    uint64_t *ruled_out; /* NULL once it is committed to the witness */
    IndexArray nominees;
};

/* Keys have `length` symbols, each below k. */
Teacher *key_adversary_new(const KeyFamily *family, const ConceptClass *class, const Domain *domain,
                           uint32_t length, uint32_t k, const Spec *spec, const char *seed);
/* `open` holds `digits` symbols, which the point follows with the rest of `symbols`. */
void key_adversary_nominate(KeyAdversary *adversary, const Symbol *open);

enum { KEY_OPEN_BITS = 26 }; /* at most 2^26 keys are in play, at one bit each */
