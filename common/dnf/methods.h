/* The parts of dnf_representation and of its classes that have files of their own. */
#pragma once

#include "common/dnf/dnf.h"

extern const Generator dnf_generators[];

void *dnf_evaluator_new(const void *value);
void dnf_evaluator_free(void *evaluator);
void dnf_label(void *evaluator, const Points *points, uint8_t *labels);
void dnf_possible(void *evaluator, const LiteralSets *sets, uint8_t *labels);
void dnf_attainable(const void *value, const LiteralSets *sets, bool wanted, uint8_t *labels);

bool dnf_differ(const void *target, const void *hypothesis, const Preference *preference, Points *found);
Implication dnf_implies(const void *premise, const void *conclusion, const Preference *preference,
                        Points *found);
