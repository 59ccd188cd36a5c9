/* Vectors with a given number of ones on which a read-once formula takes a given value (Corollary 16). */
#pragma once

#include "common/formula/formula.h"

typedef struct FixedWeight {
    const Formula *formula; /* borrowed */
    uint32_t ones;
    bool value;
    bool scarce;     /* the bit of which a term might need too many */
    uint32_t *needs; /* for each node, the fewest scarce bits that give it the value */
} FixedWeight;

/* Exact: false only if there is no such vector. Either way it needs fixed_weight_clear(). */
bool fixed_weight_init(FixedWeight *sampler, const Formula *formula, uint32_t ones, bool value);
/* Overwrites `vector` in linear time. Every such vector can come, though not with the same chance. */
void fixed_weight_draw(const FixedWeight *sampler, Random *random, uint64_t *vector);
void fixed_weight_clear(FixedWeight *sampler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FixedWeight, fixed_weight_clear)
