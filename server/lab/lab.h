/* The host outside contests: members open hosted targets and specs as they please, and issue tickets. */
#pragma once

#include "server/host.h"

/* `target_paths` ends with NULL, or is NULL. Without a tokens file, everyone is a member. */
Host *lab_new(char *const *target_paths, const char *tokens_path, Error *error);
