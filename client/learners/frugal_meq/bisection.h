/* A search for the first position at which a test holds, which learns from earlier ones where to look. */
#pragma once

#include <stdint.h>

enum { HABIT_SCALES = 18, MOST_TRIALS = 3 };

/* About the weight that a habit comes to give an answer that never changes. */
enum { SETTLED_HABIT = 32 };

/* How often the answer has lately been at each power of two, or at the very end. A zeroed one knows nothing.
 */
typedef struct Habit {
    double scales[HABIT_SCALES], end;
} Habit;

/*
 * The test fails at `low` and is taken to hold at `high`, which is the answer once the two are adjacent. The
 * test need not be monotone: the answer is then some position at which it starts to hold.
 */
typedef struct Bisection {
    uint32_t low, high;
    uint32_t size; /* the first `high` */
    Habit *habit;  /* or NULL, if all positions are equally likely */
    uint32_t trials[MOST_TRIALS], trial_count;
} Bisection;

static inline Bisection bisection_of(uint32_t low, uint32_t high, Habit *habit) {
    return (Bisection){.low = low, .high = high, .size = high, .habit = habit};
}

static inline bool bisection_done(const Bisection *bisection) {
    return bisection->high - bisection->low <= 1;
}

/* Sets up to `most` rising trials, which divide what is left into equally likely parts. Returns how many. */
uint32_t bisection_plan(Bisection *bisection, uint32_t most);
/* A trial holds if its label is `wanted`. */
void bisection_hear(Bisection *bisection, const uint8_t *labels, bool wanted);
