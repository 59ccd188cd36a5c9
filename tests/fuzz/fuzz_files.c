/* An input is an extension, a line end and a file. Whatever loads must survive every format that can hold it.
 */
#include "common/formats/format.h"
#include "tests/fuzz/fuzz.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static char *scratch_path(const char *extension) {
    return g_strdup_printf("%s/querent-fuzz-%d%s", g_get_tmp_dir(), getpid(), extension);
}

static void check_round_trip(const Target *target, const Format *format) {
    Error error;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!format->read || !format->write || !format->write(target, text, &error))
        return;
    g_autofree char *path = scratch_path(format->extensions[0]);
    g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_autoptr(Target) again = target_load(path, &error);
    g_unlink(path);
    const Representation *methods = target->secret.representation;
    /* A formula drawn as a tree is for people only. */
    if (!again && (methods->over_words || strcmp(format->extensions[0], ".dot") != 0))
        g_error("%s\n%s", error.message, text->str);
    g_assert(!again ||
             methods->size(target->secret.value) == again->secret.representation->size(again->secret.value));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data, *end = memchr(text, '\n', size);
    g_autofree char *extension = end ? g_strndup(text, (gsize)(end - text)) : NULL;
    Error error;
    if (!extension || extension[0] != '.' || strchr(extension, '/') || strlen(extension) > 8 ||
        !format_for_path(extension, false, &error))
        return 0;
    g_autofree char *path = scratch_path(extension);
    g_file_set_contents_full(path, end + 1, text + size - end - 1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_autoptr(Target) target = target_load(path, &error);
    g_unlink(path);
    g_assert(target || g_utf8_validate(error.message, -1, NULL));
    for (const Format *const *format = format_table; target && *format; format++)
        check_round_trip(target, *format);
    return 0;
}
