/* Labels one vector by reading only the leaves that matter to it, small subtrees before large ones. */
#pragma once

#include "common/formula/formula.h"

/* One bit of a leaf's variable jumps to `target`, and the other goes on to the next leaf. */
typedef struct WalkStep {
    uint16_t variable;
    bool jump_bit;
    uint32_t target;
} WalkStep;

/* Reaching step `count` means 0, and reaching `count + 1` means 1. */
typedef struct Walk {
    WalkStep *steps;
    uint32_t count;
} Walk;

/* The formula must not be constant. The caller frees `steps`. */
Walk walk_of(const Formula *formula);

/* In leaves read; most of it is the processor's wrong guess. */
enum { COST_OF_JUMP = 8 };

/* Sets `*cost` to the number of leaves read, plus COST_OF_JUMP for each jump. */
static inline bool walk_value(const Walk *walk, const uint64_t *vector, uint32_t *cost) {
    uint32_t at = 0, spent = 0;
    for (; at < walk->count; spent++) {
        const WalkStep *step = &walk->steps[at++];
        /* A branch lets the processor run ahead on the long walks. */
        if (G_UNLIKELY(bit_get(vector, step->variable) == step->jump_bit)) {
            at = step->target;
            spent += COST_OF_JUMP;
        }
    }
    *cost = spent;
    return at > walk->count;
}
