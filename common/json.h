/* Strict reading of JSON through cJSON, and direct writing. Readers fail with ERROR_BAD_INPUT. */
#pragma once

#include "common/error.h"
#include "common/names.h"

#include <cJSON.h>
#include <stdint.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* The largest whole number that a double carries safely: 15 digits. */
constexpr int64_t JSON_INTEGER_MAX = 999999999999999;

/*
 * Parses one value. It also refuses what cJSON would let through or misread: text after the value, invalid
 * UTF-8, NUL, broken escapes, and more than `most_nodes` values. Fails with ERROR_BAD_JSON or
 * ERROR_TOO_LARGE.
 */
cJSON *json_parse(const char *text, size_t length, size_t most_nodes, Error *error);

/* A generous guess at the nanoseconds that json_parse() takes. */
uint64_t json_parsing_cost(const char *text, size_t length);

/* Names are short, and every request compares a dozen, so a call to strcmp() would show. */
static inline bool json_same_name(const char *a, const char *b) {
    for (; *a == *b; a++, b++)
        if (*b == '\0')
            return true;
    return false;
}

/* NULL if it is absent, or if `object` is NULL or no object. */
static inline const cJSON *json_member(const cJSON *object, const char *name) {
    if (!object || (object->type & 0xFF) != cJSON_Object)
        return nullptr;
    const cJSON *member = object->child;
    while (member && !json_same_name(member->string, name))
        member = member->next;
    return member;
}

/* Refuses a non-object, a repeated member, and one that is in neither list. Lists end with NULL, or are NULL.
 */
bool json_check_members(const cJSON *object, const char *const *names, const char *const *more_names,
                        Error *error);

/* Refuses a stored format that is newer than `known`. An absent member means version 1. */
bool json_check_version(const cJSON *object, const char *member, int known, Error *error);

/* `what` names the item in a message, and a NULL item is reported as missing. */
bool json_read_integer(const cJSON *item, const char *what, int64_t least, int64_t most, int64_t *value,
                       Error *error);
const char *json_read_string(const cJSON *item, const char *what, Error *error);
Names *json_read_names(const cJSON *item, const char *what, size_t most, Error *error);

/* Makes `length` more bytes at the end, for the caller to fill. */
static inline char *json_write_space(GString *json, size_t length) {
    if (G_LIKELY(json->len + length < json->allocated_len))
        json->str[json->len += length] = '\0';
    else
        g_string_set_size(json, json->len + length);
    return json->str + json->len - length;
}

static inline void json_write_bytes(GString *json, const char *bytes, size_t length) {
    memcpy(json_write_space(json, length), bytes, length);
}

static inline void json_write_raw(GString *json, const char *text) {
    json_write_bytes(json, text, strlen(text));
}

void json_write_string(GString *json, const char *text);
void json_write_integer(GString *json, int64_t value);
/* Writes ,"name":"text", or nothing if the text is NULL. */
void json_write_text_member(GString *json, const char *name, const char *text);
void json_write_names(GString *json, const Names *names);
void json_write_value(GString *json, const cJSON *item);
