/* From a strategy's spec to its row and its parameters. */
#pragma once

#include "server/teacher/teacher.h"

/*
 * NULL text is the default. Fills `strategy`, and `preference` apart from its stream. Returns the spec as it
 * is reported, which the caller frees, or NULL with ERROR_BAD_INPUT or ERROR_TOO_LARGE.
 */
char *strategy_choose(const char *text, const ConceptClass *class, const Strategy **strategy,
                      Preference *preference, Error *error);
