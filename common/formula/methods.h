/* The parts of formula_representation and of its classes that have files of their own. */
#pragma once

#include "common/formula/formula.h"

extern const Generator formula_generators[];

void *formula_evaluator_new(const void *value);
void formula_evaluator_free(void *evaluator);
void formula_label(void *evaluator, const Points *points, uint8_t *labels);
void formula_possible(void *evaluator, const LiteralSets *sets, uint8_t *labels);
void formula_attainable(const void *value, const LiteralSets *sets, bool wanted, uint8_t *labels);

bool formula_differ(const void *target, const void *hypothesis, const Preference *preference, Points *found);
