#include "common/formats/format.h"

#include "common/files.h"

static bool can_write(const Format *format, const char *path, Error *error) {
    return !format->can_write || format->can_write(error) || error_at(error, "%s", path);
}

const Format *format_for_path(const char *path, bool writing, Error *error) {
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (const Format *const *format = format_table; *format; format++) {
        if (writing ? !(*format)->write : !(*format)->read)
            continue;
        for (const char *const *extension = (*format)->extensions; *extension; extension++) {
            if (file_has_extension(path, *extension))
                return !writing || can_write(*format, path, error) ? *format : nullptr;
            g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", *extension);
        }
    }
    error_set(error, ERROR_BAD_INPUT, "%s: to be %s, a target file's name must end in one of %s", path,
              writing ? "written" : "read", valid->str);
    return nullptr;
}

Target *target_load(const char *path, Error *error) {
    const Format *format = format_for_path(path, false, error);
    g_autoptr(GString) text = format ? file_read_text(path, error) : nullptr;
    Target *target = text ? format->read(text, error) : nullptr;
    if (text && !target)
        error_at(error, "%s", path);
    return target;
}

bool target_save(const Target *target, const char *path, int mode, Error *error) {
    const Format *format = format_for_path(path, true, error);
    if (!format)
        return false;
    g_autoptr(GString) text = g_string_new(nullptr);
    if (!format->write(target, text, error))
        return error_at(error, "%s", path);
    return file_write(path, text->str, text->len, mode, error);
}
