#include "common/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const code_names[ERROR_CODES] = {
    [ERROR_NONE] = "none",
    [ERROR_BAD_JSON] = "bad_json",
    [ERROR_BAD_REQUEST] = "bad_request",
    [ERROR_BAD_QUERY] = "bad_query",
    [ERROR_BAD_HYPOTHESIS] = "bad_hypothesis",
    [ERROR_UNKNOWN_TARGET] = "unknown_target",
    [ERROR_NO_RUN] = "no_run",
    [ERROR_NOT_ALLOWED] = "not_allowed",
    [ERROR_BUDGET_EXHAUSTED] = "budget_exhausted",
    [ERROR_TOO_LARGE] = "too_large",
    [ERROR_UNAUTHORIZED] = "unauthorized",
    [ERROR_UNAVAILABLE] = "unavailable",
    [ERROR_BAD_INPUT] = "bad_input",
    [ERROR_CONNECTION] = "connection",
    [ERROR_NOT_LEARNED] = "not_learned",
};

bool error_set(Error *error, ErrorCode code, const char *format, ...) {
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    /* A precision or the buffer's end can cut a character in two. */
    const char *invalid = text;
    while (!g_utf8_validate(invalid, -1, &invalid))
        text[invalid - text] = '?';
    g_strlcpy(error->message, text, sizeof error->message);
    error->code = code;
    return false;
}

bool error_at(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *place = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, error->code, "%s: %s", place, error->message);
}

bool error_recode(Error *error, ErrorCode code) {
    if (error->code == ERROR_BAD_INPUT)
        error->code = code;
    return false;
}

const char *error_code_name(ErrorCode code) {
    return code_names[code];
}

ErrorCode error_code_named(const char *name) {
    for (ErrorCode code = ERROR_BAD_JSON; code < ERROR_CODES; code++)
        if (strcmp(code_names[code], name) == 0)
            return code;
    return ERROR_BAD_REQUEST;
}
