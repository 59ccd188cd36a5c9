/* The learners of Angluin, Hellerstein and Karpinski, "Learning Read-Once Formulas with Queries" (1989). */
#pragma once

#include "client/learners/learner.h"

extern const Learner learner_mm, learner_meq, learner_rp;

/* The most queries that MM asks when k of the n variables occur. */
uint64_t mm_most_queries(uint64_t n, uint64_t k);

/* UnateReduction.with_signs for a Formula. */
void *formula_with_signs(const void *value, const uint64_t *negative);
