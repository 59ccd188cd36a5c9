/* Teams' names and tokens. Call these within a transaction. */
#pragma once

#include "server/contest/contest.h"

/* Without stray white space, and in one Unicode form. The caller frees it. */
char *team_name_clean(const char *name, Error *error);
/* Equal for names that differ only in letter case or in the form of their letters. The caller frees it. */
char *team_name_fold(const char *name);

/* The team's id, or 0. */
int64_t team_find(Contest *contest, const char *name);
/* Takes a clean name that is not in use. The team has no token yet. */
int64_t team_add(Contest *contest, const char *name, const char *reason);
/* Replaces any earlier token. The caller frees it. */
char *team_issue_token(Contest *contest, int64_t team);
