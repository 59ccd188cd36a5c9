/* Whether one automaton's language is part of another's. */
#pragma once

#include "common/dfa/dfa.h"

/* Representation.implies. Whatever the preference, the word is the smallest. */
Implication dfa_implies(const void *premise, const void *conclusion, const Preference *preference,
                        Points *found);
