#include "common/files.h"
#include "common/formats/format.h"
#include "common/target_json.h"

static Target *read_json(const GString *text, Error *error) {
    g_autoptr(cJSON) json = file_parse_json(text, error);
    return json ? target_read(json, error) : nullptr;
}

static bool write_json(const Target *target, GString *text, Error *) {
    target_write(target, text);
    g_string_append_c(text, '\n');
    return true;
}

const Format format_json = {
    .summary = "Querent's own format, for every class",
    .extensions = (const char *const[]){".json", nullptr},
    .read = read_json,
    .write = write_json,
};
