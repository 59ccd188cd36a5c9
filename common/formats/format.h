/* Target files, in the format that the extension names. */
#pragma once

#include "common/target.h"

typedef struct Format {
    const char *summary;
    const char *const *extensions; /* such as ".json", ending with NULL */
    /* Either may be NULL. An error names the cause, and for `read` the file and the place in it. */
    Target *(*read)(const char *path, Error *error);
    bool (*write)(const Target *target, GString *text, Error *error);
} Format;

/* Ends with NULL. */
extern const Format *const format_table[];

/* Fails with ERROR_BAD_INPUT and the extensions that would do. */
const Format *format_for_path(const char *path, bool writing, Error *error);

Target *target_load(const char *path, Error *error);
/* `mode` is as for file_write(). */
bool target_save(const Target *target, const char *path, int mode, Error *error);
