#include "client/result_log.h"

#include "common/csv.h"
#include "common/files.h"

#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static GString *row_text(const Result *result, const Terms *terms, const char *learner, const char *options) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    GString *json = g_string_new(nullptr);
    g_string_printf(json, "{\"format\":%d,\"time\":\"%s\"", RESULT_FORMAT_VERSION, time);
    result_write(result, terms, learner, json);
    json_write_text_member(json, "options", options);
    return g_string_append(json, "}\n");
}

/* A spreadsheet may have saved the header with a byte-order mark, quotes or a CR. */
static bool is_same_header(const char *found, const char *wanted) {
    g_autoptr(GString) plain = g_string_new(found);
    g_string_replace(plain, "\xEF\xBB\xBF", "", 1);
    g_string_replace(plain, "\"", "", 0);
    g_autofree char *names = g_strchomp(g_strdup(wanted));
    return strcmp(g_strchomp(plain->str), names) == 0;
}

/* Locks the log, checks that it is one, and gives the text that must come before a new row. */
static FILE *open_log(const char *path, const cJSON *row, GString *lead, Error *error) {
    bool csv = file_has_extension(path, ".csv");
    if (!csv && !file_has_extension(path, ".jsonl") && !file_has_extension(path, ".ndjson")) {
        error_set(error, ERROR_BAD_INPUT, "%s: a log's name must end in .csv or .jsonl", path);
        return nullptr;
    }
    g_autoptr(FILE) file = fopen(path, "a+e");
    if (!file || flock(fileno(file), LOCK_EX) != 0) {
        file_error(path, error);
        return nullptr;
    }
    if (csv)
        csv_write_header(row, lead);
    char first[4096];
    if (!fgets(first, sizeof first, file))
        return g_steal_pointer(&file);
    if (csv ? !is_same_header(first, lead->str) : !strstr(first, "\"outcome\"")) {
        error_set(error, ERROR_BAD_INPUT, "%s has other columns than this version logs; name a new file",
                  path);
        return nullptr;
    }
    g_string_assign(lead, fseek(file, -1, SEEK_END) == 0 && fgetc(file) != '\n' ? "\n" : "");
    fseek(file, 0, SEEK_END);
    return g_steal_pointer(&file);
}

bool result_log_check(const char *path, Error *error) {
    Result blank = result_new(&(Terms){});
    g_autoptr(GString) json = row_text(&blank, &(Terms){}, "", ""), lead = g_string_new(nullptr);
    g_autoptr(cJSON) row = cJSON_Parse(json->str);
    g_autoptr(FILE) file = open_log(path, row, lead, error);
    return file != nullptr;
}

bool result_log_append(const char *path, const Result *result, const Terms *terms, const char *learner,
                       const char *options, Error *error) {
    g_autoptr(GString) json = row_text(result, terms, learner, options), text = g_string_new(nullptr);
    g_autoptr(cJSON) row = cJSON_Parse(json->str);
    g_autoptr(FILE) file = open_log(path, row, text, error);
    if (!file)
        return false;
    if (file_has_extension(path, ".csv"))
        csv_write_row(row, text);
    else
        json_write_raw(text, json->str);
    return (fputs(text->str, file) >= 0 && fflush(file) == 0) || file_error(path, error);
}
