/* Tells whether a set of literals is part of a minterm, in time near its size and at any depth. */
#pragma once

#include "common/formula/formula.h"

typedef struct MintermIndex MintermIndex;

/* The formula must not be constant. The index serves one thread at a time. */
MintermIndex *minterm_index_new(const Formula *formula);
void minterm_index_free(MintermIndex *index); /* accepts NULL */
bool minterm_index_possible(MintermIndex *index, LiteralSet set);
