/* How a contest's secret fixes its instances, and how the server commits to it. docs/contests.md has both. */
#pragma once

#include <stdint.h>

enum { REVEAL_FORMAT_VERSION = 1 };

/* Each gives 64 hexadecimal digits, for the caller to free. */
char *reveal_commitment(const char *salt, const char *secret, const char *rules);
char *reveal_seed(const char *secret, const char *task, const char *player, int64_t number);
