/* A file that gains a row with each run: CSV or JSON Lines, by its extension. Processes may share one. */
#pragma once

#include "client/result.h"

/* Finds out before a run whether its row could be added. Failures are ERROR_BAD_INPUT. */
bool result_log_check(const char *path, Error *error);
/* `options` is the learner's, as text, and may be empty. */
bool result_log_append(const char *path, const Result *result, const Terms *terms, const char *learner,
                       const char *options, Error *error);
