#include "common/files.h"
#include "common/formats/format.h"
#include "common/target_json.h"

static Target *read_json(const char *path, Error *error) {
    g_autoptr(cJSON) json = file_read_json(path, error);
    Target *target = json ? target_read(json, error) : NULL;
    if (json && !target)
        error_at(error, "%s", path);
    return target;
}

static bool write_json(const Target *target, GString *text, Error *error G_GNUC_UNUSED) {
    target_write(target, text);
    g_string_append_c(text, '\n');
    return true;
}

const Format format_json = {"Querent's own format, for every class", (const char *const[]){".json", NULL},
                            read_json, write_json};
