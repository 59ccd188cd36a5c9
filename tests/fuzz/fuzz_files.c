/* An input is an extension, a line end and a file. Whatever loads must survive every format that can hold it.
 */
#include "common/formats/format.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void check_round_trip(const Target *target, const Format *format) {
    Error error;
    const Representation *methods = target->secret.representation;
    g_autoptr(GString) text = g_string_new(nullptr);
    /* A formula drawn as a tree is for people only. */
    bool is_picture = !format->read || (!methods->over_words && strcmp(format->extensions[0], ".dot") == 0);
    if (is_picture || !format->write || !format->write(target, text, &error))
        return;
    g_autoptr(Target) again = format->read(text, &error);
    if (!again)
        g_error("%s\n%s", error.message, text->str);
    g_assert(methods->size(target->secret.value) == again->secret.representation->size(again->secret.value));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data, *end = memchr(bytes, '\n', size);
    if (!end || !g_utf8_validate_len(bytes, size, nullptr))
        return 0;
    Error error;
    g_autofree char *extension = g_strndup(bytes, (gsize)(end - bytes));
    const Format *reader = format_for_path(extension, false, &error);
    g_autoptr(GString) text = g_string_new_len(end + 1, bytes + size - end - 1);
    g_autoptr(Target) target = reader ? reader->read(text, &error) : nullptr;
    g_assert(target || g_utf8_validate(error.message, -1, nullptr));
    for (const Format *const *format = format_table; target && *format; format++)
        check_round_trip(target, *format);
    return 0;
}
