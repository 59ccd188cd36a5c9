/* Errors are values: a code, and a message that names the cause and the place. */
#pragma once

#include <glib.h>

typedef enum ErrorCode {
    ERROR_NONE,
    ERROR_BAD_JSON,
    ERROR_BAD_REQUEST,
    ERROR_BAD_QUERY,
    ERROR_BAD_HYPOTHESIS,
    ERROR_UNKNOWN_TARGET,
    ERROR_NO_RUN,
    ERROR_NOT_ALLOWED,
    ERROR_BUDGET_EXHAUSTED,
    ERROR_TOO_LARGE,
    ERROR_UNAUTHORIZED,
    ERROR_UNAVAILABLE, /* the server cannot do this now, and nothing was counted */
    /* The rest never cross the wire. */
    ERROR_BAD_INPUT,   /* a file, a spec or an argument */
    ERROR_CONNECTION,  /* the server is unreachable or lost */
    ERROR_NOT_LEARNED, /* the answers fit no target of the learner's class */
    ERROR_CODES
} ErrorCode;

typedef struct Error {
    ErrorCode code;
    char message[512]; /* always valid UTF-8 */
} Error;

/* These three return false, so that a caller can `return error_set(...)`. */
[[gnu::format(printf, 3, 4)]]
bool error_set(Error *error, ErrorCode code, const char *format, ...);
/* Puts "PLACE: " before the message. */
[[gnu::format(printf, 2, 3)]]
bool error_at(Error *error, const char *format, ...);
/* Turns ERROR_BAD_INPUT into the code that fits the caller's context, and leaves any other. */
bool error_recode(Error *error, ErrorCode code);

const char *error_code_name(ErrorCode code);
/* ERROR_BAD_REQUEST for a name that this version does not know. */
ErrorCode error_code_named(const char *name);
