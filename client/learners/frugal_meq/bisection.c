#include "client/learners/frugal_meq/bisection.h"

#include <glib.h>

/* A habit forgets slowly, and is mixed with an even spread, so no answer costs much over log2(size). */
constexpr double MEMORY = 0.97;
constexpr double EVEN_WEIGHT = 4.0;

static double weight_up_to(const Bisection *bisection, uint32_t position) {
    double weight = EVEN_WEIGHT * position / bisection->size;
    const Habit *habit = bisection->habit;
    if (!habit)
        return weight;
    for (uint32_t scale = 0, first = 1; first <= position; scale++, first *= 2)
        weight += habit->scales[scale] * MIN(position - first + 1, first) / first;
    return position == bisection->size ? weight + habit->end : weight;
}

/* Strictly between `low` and the bisection's `high`. */
static uint32_t position_nearest(const Bisection *bisection, uint32_t low, double weight) {
    uint32_t below = low + 1, above = bisection->high - 1;
    while (above - below > 1) {
        uint32_t middle = below + (above - below) / 2;
        *(weight_up_to(bisection, middle) < weight ? &below : &above) = middle;
    }
    return weight_up_to(bisection, below) + weight_up_to(bisection, above) < 2 * weight ? above : below;
}

uint32_t bisection_plan(Bisection *bisection, uint32_t most) {
    uint32_t low = bisection->low, count = 0;
    for (; count < most && bisection->high - low > 1; count++) {
        double start = weight_up_to(bisection, low), end = weight_up_to(bisection, bisection->high);
        low = position_nearest(bisection, low, start + (end - start) / (most - count + 1));
        bisection->trials[count] = low;
    }
    return bisection->trial_count = count;
}

void bisection_hear(Bisection *bisection, const uint8_t *labels, bool wanted) {
    for (uint32_t i = 0; i < bisection->trial_count && bisection->trials[i] < bisection->high; i++)
        *(labels[i] == wanted ? &bisection->high : &bisection->low) = bisection->trials[i];
    Habit *habit = bisection->habit;
    if (!habit || !bisection_done(bisection))
        return;
    for (uint32_t scale = 0; scale < HABIT_SCALES; scale++)
        habit->scales[scale] *= MEMORY;
    habit->end *= MEMORY;
    if (bisection->high == bisection->size)
        habit->end += 1;
    else
        habit->scales[g_bit_storage(bisection->high) - 1] += 1;
}
