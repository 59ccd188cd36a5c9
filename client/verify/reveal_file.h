/* What an organiser publishes after a contest: the salt, the secret and every edition of the rules. */
#pragma once

#include "common/json.h"

typedef struct Reveal {
    cJSON *json;
    const char *secret, *version;
    GHashTable *editions; /* the rules as JSON, by their commitment */
} Reveal;

/* Fails with ERROR_NOT_LEARNED where an edition does not match its commitment. */
Reveal *reveal_read(const char *path, Error *error);
void reveal_free(Reveal *reveal); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reveal, reveal_free)

/* Sets `*task`, to NULL if that edition has none of this name. Fails if no edition has the commitment. */
bool reveal_find_task(const Reveal *reveal, const char *commitment, const char *name, const cJSON **task,
                      Error *error);
