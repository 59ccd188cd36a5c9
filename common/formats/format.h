/* Target files, in the format that the extension names. Defining `const Format format_NAME` adds a row. */
#pragma once

#include "common/target.h"

typedef struct Format {
    const char *summary;
    const char *const *extensions; /* such as ".json", ending with NULL */
    /* Either may be NULL. An error names the cause and the place. The text is UTF-8 without a NUL. */
    Target *(*read)(const GString *text, Error *error);
    bool (*write)(const Target *target, GString *text, Error *error);
    /* Whether this machine has what `write` needs. NULL if it needs nothing. */
    bool (*can_write)(Error *error);
} Format;

/* Ends with NULL. */
extern const Format *const format_table[];

/* Fails with ERROR_BAD_INPUT and the extensions that would do. */
const Format *format_for_path(const char *path, bool writing, Error *error);

/* Fails with ERROR_BAD_INPUT or ERROR_TOO_LARGE, and names the file. */
Target *target_load(const char *path, Error *error);
/* `mode` is as for file_write(). */
bool target_save(const Target *target, const char *path, int mode, Error *error);

/* Their paths from the folder, in order, less hidden files and such prose as README.txt. */
GPtrArray *target_files_below(const char *folder, Error *error);
