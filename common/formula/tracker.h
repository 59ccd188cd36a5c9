/* Follows a formula's value as bits of one vector flip, in O(log n) a flip at any depth. */
#pragma once

#include "common/formula/formula.h"

typedef struct Tracker Tracker;

/* The formula must not be constant. It starts at the vector of zeroes. */
Tracker *tracker_new(const Formula *formula);
void tracker_free(Tracker *tracker); /* accepts NULL */

/* The flips that would take it to this vector, or some number above `most`. */
size_t tracker_distance(const Tracker *tracker, const uint64_t *vector, size_t most);
/* Moves to the vector, and gives the formula's value there. */
bool tracker_move(Tracker *tracker, const uint64_t *vector);
