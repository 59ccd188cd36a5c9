/*
 * Keeps an outside learner from the files that would tell it a target or a seed, and from changing any but
 * its own. Landlock does it, without privileges; it also bars the way into other processes' memory.
 */
#pragma once

#include "common/error.h"

/* Fails with ERROR_BAD_INPUT on a kernel without Landlock. */
bool confine_check(Error *error);
/*
 * A ruleset, for the caller to close, or -1. It allows reading all but `secrets` and what lies beneath them,
 * and writing beneath `scratch`.
 */
int confine_prepare(const GPtrArray *secrets, const char *scratch, Error *error);
/* For good, and for all descendants. It is safe between fork and exec. */
bool confine_enter(int ruleset);
