/* The lines of a transcript. */
#pragma once

#include "client/verify/verify.h"

typedef struct Exchange {
    cJSON *json; /* owned */
    const cJSON *request, *reply;
    const char *op; /* "" if the request names none */
    size_t line;
} Exchange;

static inline void exchange_clear(Exchange *exchange) {
    g_clear_pointer(&exchange->json, cJSON_Delete);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exchange, exchange_clear)

typedef struct Cursor {
    const char *next, *end;
    size_t line; /* the last one taken */
} Cursor;

struct Transcript {
    char *path;
    GBytes *bytes;
    cJSON *header;
    Cursor body; /* after the header */
    Exchange opening, verdict;
};

/* Replaces the exchange with the next, whose `json` is NULL at the end. The caller names the place. */
bool exchange_next(Cursor *cursor, Exchange *exchange, Error *error);

/* Puts the file and the line before the message. */
static inline bool transcript_fail(const Transcript *transcript, size_t line, Error *error) {
    return error_at(error, "%s: line %zu", transcript->path, line);
}
