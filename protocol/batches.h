/* Vectors, words and sets of literals in every form that the wire has. Readers append, and fail with
 * ERROR_BAD_INPUT or ERROR_TOO_LARGE. Writers add members to a request, each after a comma. */
#pragma once

#include "common/json.h"
#include "common/limits.h"
#include "common/points.h"

/* Names an item of a batch in an error, such as xs[3]. */
typedef struct Place {
    const char *field;
    size_t index; /* SIZE_MAX for a field that holds one item */
} Place;

#define PLACE_OF(field) ((Place){field, SIZE_MAX})

/* The message follows the place: "xs[3]" and " has 2 bits". */
[[gnu::format(printf, 4, 5)]]
bool place_error(Place place, Error *error, ErrorCode code, const char *format, ...);
/* Checks that the item is an array of at most LIMIT_BATCH, and gives its size. */
bool batch_size(const cJSON *array, const char *field, size_t *size, Error *error);
bool batch_check_size(size_t size, Error *error);

bool vector_read(const cJSON *item, Place place, Vectors *vectors, Error *error);
bool vectors_read_list(const cJSON *xs, Vectors *vectors, Error *error);
bool vectors_read_packed(const cJSON *packed, Vectors *vectors, Error *error);
bool vectors_read_flips(const cJSON *base, const cJSON *flips, Vectors *vectors, Error *error);
/* The string alone. */
void vector_write(const uint64_t *bits, uint32_t n, GString *json);
/* Writes as many from `start` on as one request should hold, in the shortest form, and returns how many. */
size_t vectors_write(const Vectors *vectors, size_t start, GString *json);

bool word_read(const cJSON *item, Place place, const Names *alphabet, Words *words, Error *error);
bool words_read_list(const cJSON *xs, const char *field, const Names *alphabet, Words *words, Error *error);
bool words_read_packed(const cJSON *packed, const char *field, const Names *alphabet, Words *words,
                       Error *error);
bool words_read_product(const cJSON *prefixes, const cJSON *suffixes, const Names *alphabet, Words *words,
                        Error *error);
/* The array alone. */
void word_write(Word word, const Names *alphabet, GString *json);
size_t words_write(const Words *words, size_t start, const Names *alphabet, GString *json);

/* The variable's number for each of `item`, or its negative where `signed_literals` allows that. */
bool literals_read(const cJSON *item, Place place, uint32_t n, bool signed_literals, LiteralSets *sets,
                   Error *error);
bool sets_read_list(const cJSON *list, const char *field, uint32_t n, bool signed_literals, LiteralSets *sets,
                    Error *error);
bool sets_read_packed(const char *text, uint32_t n, LiteralSets *sets, Error *error);
/* The array of arrays alone. */
void sets_write_list(const LiteralSets *sets, size_t start, size_t count, GString *json);
size_t sets_write(const LiteralSets *sets, size_t start, uint32_t n, GString *json);

/* The member "ys", with `least` to `most` labels, or "y" where one label will do. */
bool labels_read(const cJSON *object, size_t least, size_t most, ByteArray *labels, Error *error);
void labels_write(const uint8_t *labels, size_t count, bool single, GString *json);

/* A writer ends a request at about this size, so that the server works on one part while the next travels. */
enum { BATCH_PART_BYTES = 1 << 20 };
