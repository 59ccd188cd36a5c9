/* Implication between two concepts of one representation. For formulas it is coNP-complete. */
#pragma once

#include "common/concept.h"

/* Like Representation.implies, for every representation. The work limit counts steps and never time. */
Implication concept_implies(const Concept *premise, const Concept *conclusion, const Preference *preference,
                            Points *found);

/* Looks for a counterexample to which the target gives this label: IMPLICATION_FAILS if it finds one. */
static inline Implication find_labelled_difference(const Concept *target, const Concept *hypothesis,
                                                   bool label, const Preference *preference, Points *found) {
    return label ? concept_implies(target, hypothesis, preference, found)
                 : concept_implies(hypothesis, target, preference, found);
}
