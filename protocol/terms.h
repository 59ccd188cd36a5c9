/* The terms of a run and its counts, as messages. Readers fail with ERROR_BAD_INPUT or ERROR_TOO_LARGE. */
#pragma once

#include "common/distribution.h"
#include "common/json.h"
#include "common/query.h"

enum { PROTOCOL_VERSION = 1 };

/* What `open` asks for. It owns its strings; a zeroed one, with a target, takes every default. */
typedef struct Terms {
    char *target;
    char *strategy; /* or NULL, like the seed */
    char *seed;
    QuerySet queries; /* the kinds allowed, or 0 for all that the target has */
    bool budgeted;
    Budget budget;
    char *distribution; /* of examples, or NULL for the uniform one */
} Terms;

/* The fields that terms_read() reads, ending with NULL. */
extern const char *const terms_fields[];

bool terms_read(const cJSON *object, Terms *terms, Error *error);
/* Adds the members that differ from the defaults, each after a comma. */
void terms_write(const Terms *terms, GString *json);
Terms terms_copy(const Terms *terms);
void terms_clear(Terms *terms);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Terms, terms_clear)

/* Where someone else has set the terms, a request may name the target alone. Fails with ERROR_NOT_ALLOWED. */
bool terms_check_untouched(const Terms *terms, Error *error);

/* A string, or a whole number that stands for its digits, as ids and seeds are. The caller frees it. */
char *label_read(const cJSON *item, const char *what, Error *error);

/* Each of these reads or writes one JSON value. */
bool query_set_read(const cJSON *array, QuerySet *set, Error *error);
void query_set_write(QuerySet set, GString *json);
bool budget_read(const cJSON *object, Budget *budget, Error *error);
void budget_write(const Budget *budget, GString *json);
bool counts_read(const cJSON *object, Counts *counts, Error *error);
void counts_write(const Counts *counts, GString *json);

/* Adds a verdict's member "measured", unless nothing was measured. */
void measurement_write(const Measurement *measurement, GString *json);
/* Leaves `samples` at 0 if the verdict has no such member. */
bool measurement_read(const cJSON *verdict, Measurement *measurement, Error *error);

/* The members of a refusal, after the opening brace. */
void refusal_write(const Error *error, GString *json);
/* True if the reply says ok; otherwise it sets the error that the reply holds. */
bool reply_is_ok(const cJSON *reply, Error *error);
