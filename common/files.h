/* Whole text files, in and out. Failures are ERROR_BAD_INPUT or ERROR_TOO_LARGE, and name the file. */
#pragma once

#include "common/json.h"

/* UTF-8 without its byte-order mark, of at most LIMIT_FILE_BYTES. Line ends stay as they are. */
GString *file_read_text(const char *path, Error *error);
cJSON *file_read_json(const char *path, Error *error);
/* For the text of a file that has been read. An error does not name the file. */
cJSON *file_parse_json(const GString *text, Error *error);

/* Replaces the file whole or not at all. `mode` is for a new file, such as 0600 for one with secrets. */
bool file_write(const char *path, const char *bytes, size_t length, int mode, Error *error);

/* Whether the path ends in an extension such as ".csv", in any letter case. */
bool file_has_extension(const char *path, const char *extension);

/* Reports errno for this path. */
bool file_error(const char *path, Error *error);
