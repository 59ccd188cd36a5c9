#include "common/files.h"
#include "common/formats/format.h"
#include "common/target_json.h"

static Target *read_json(const GString *text, Error *error) {
    g_autoptr(cJSON) json = file_parse_json(text, error);
    return json ? target_read(json, error) : NULL;
}

static bool write_json(const Target *target, GString *text, Error *error G_GNUC_UNUSED) {
    target_write(target, text);
    g_string_append_c(text, '\n');
    return true;
}

const Format format_json = {
    .summary = "Querent's own format, for every class",
    .extensions = (const char *const[]){".json", NULL},
    .read = read_json,
    .write = write_json,
};
