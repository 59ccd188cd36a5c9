#include "common/files.h"

#include "common/limits.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool file_error(const char *path, Error *error) {
    return error_set(error, ERROR_BAD_INPUT, "%s: %s", path, g_strerror(errno));
}

/* Reads in pieces and not by the file's size, so that a pipe works and an endless file is refused. */
static bool read_bytes(const char *path, GString *bytes, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return file_error(path, error);
    char piece[1 << 16];
    for (size_t got; bytes->len <= LIMIT_FILE_BYTES && (got = fread(piece, 1, sizeof piece, file)) > 0;)
        g_string_append_len(bytes, piece, (gssize)got);
    bool read = !ferror(file) || file_error(path, error);
    fclose(file);
    if (bytes->len > LIMIT_FILE_BYTES)
        return error_set(error, ERROR_TOO_LARGE, "%s: a file has at most %d bytes", path, LIMIT_FILE_BYTES);
    return read;
}

GString *file_read_text(const char *path, Error *error) {
    g_autoptr(GString) text = g_string_new(nullptr);
    if (!read_bytes(path, text, error))
        return nullptr;
    const char *invalid = nullptr;
    if (!g_utf8_validate_len(text->str, text->len, &invalid)) {
        size_t line = 1;
        for (const char *p = text->str; p < invalid; p++)
            line += *p == '\n';
        error_set(error, ERROR_BAD_INPUT, "%s: line %zu is not UTF-8 text; save the file as UTF-8", path,
                  line);
        return nullptr;
    }
    if (g_str_has_prefix(text->str, "\xEF\xBB\xBF"))
        g_string_erase(text, 0, 3);
    return g_steal_pointer(&text);
}

/* Adds what people most often type that JSON does not allow. */
static void explain_bad_json(const GString *text, Error *error) {
    static const char *const slips[][2] = {
        {"\\A\\s*+\\z", "the file is empty"},
        {"```", "remove the ``` lines"},
        {"//|/\\*|#", "JSON has no comments"},
        {"'|“|”", "JSON's strings stand in plain double quotes"},
        {",\\s*+[]}]", "JSON allows no comma before a closing bracket"},
        {"\\b(True|False|None|NaN|Infinity)\\b", "JSON's only words are true, false and null"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autofree char *outside_strings =
            g_strconcat("\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|", slips[i][0], nullptr);
        if (g_regex_match_simple(outside_strings, text->str, G_REGEX_RAW, 0)) {
            error_set(error, ERROR_BAD_INPUT, "%s; %s", error->message, slips[i][1]);
            return;
        }
    }
    error->code = ERROR_BAD_INPUT;
}

cJSON *file_parse_json(const GString *text, Error *error) {
    cJSON *json = json_parse(text->str, text->len, LIMIT_FILE_NODES, error);
    if (!json && error->code == ERROR_BAD_JSON)
        explain_bad_json(text, error);
    return json;
}

cJSON *file_read_json(const char *path, Error *error) {
    g_autoptr(GString) text = file_read_text(path, error);
    cJSON *json = text ? file_parse_json(text, error) : nullptr;
    if (text && !json)
        error_at(error, "%s", path);
    return json;
}

static bool write_in_place(const char *path, const char *bytes, size_t length, int mode, Error *error) {
    FILE *file = fopen(path, "wbe");
    if (!file)
        return file_error(path, error);
    /* The file behind a link must be as private as any other, before anything is in it. */
    struct stat status;
    mode_t unwanted = ~(mode_t)mode & (S_IRGRP | S_IWGRP | S_IROTH | S_IWOTH);
    bool exposed = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) && status.st_mode & unwanted;
    bool written = (!exposed || fchmod(fileno(file), status.st_mode & ~unwanted & ALLPERMS) == 0) &&
                   fwrite(bytes, 1, length, file) == length;
    return (fclose(file) == 0 && written) || file_error(path, error);
}

bool file_write(const char *path, const char *bytes, size_t length, int mode, Error *error) {
    /* Renaming over a link or a device, such as /dev/stdout, would destroy it. */
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return write_in_place(path, bytes, length, mode, error);
    g_autoptr(GError) failure = nullptr;
    return g_file_set_contents_full(path, bytes, (gssize)length,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                    exists ? (int)status.st_mode & mode : mode, &failure) ||
           error_set(error, ERROR_BAD_INPUT, "%s: %s", path, failure->message);
}

bool file_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}
