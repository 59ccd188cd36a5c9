/* An immutable, shared list of distinct names: a DFA's alphabet, or a formula's variables. */
#pragma once

#include "common/error.h"

#include <stdint.h>

typedef struct Names {
    uint32_t count;
    char **items;
    bool single_characters; /* every name is one character, so a word can be written as a string */
    size_t longest_json;    /* no name takes more bytes as a JSON string */
    GHashTable *indexes;
} Names;

/* Copies the items. Fails on one that is empty, too long or repeated. */
Names *names_new(const char *const *items, size_t count, Error *error);
/* Both accept NULL. */
Names *names_ref(Names *names);
void names_unref(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_unref)

bool names_find(const Names *names, const char *name, uint32_t *index);
