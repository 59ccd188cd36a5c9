/*
 * Finding which children of a wide gate a piece covers costs a query for each child. So such a piece is
 * parked with a guess, which equivalence queries test for nothing. A wrong guess is mended from its
 * counterexample, and many guesses are settled together by a flush. The core sketch never depends on a guess.
 */
#pragma once

#include "client/learners/frugal_meq/learning.h"

/* Places a group in the core, or parks it. False if it has nothing to add, as when others have overtaken it.
 */
bool adopt_group(Learning *run, const Group *group);

/* The core with every guess in it. */
Formula *guessed_formula(const Learning *run);

/* Changes the point so that the core alone has the value that guessed_formula() had. */
void guesses_apply(Learning *run, uint64_t *point);

/* Moves every parked variable into the core. */
void guesses_flush(Learning *run);
void guesses_drop(Learning *run);
