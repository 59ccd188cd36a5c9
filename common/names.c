#include "common/names.h"

#include "common/limits.h"

#include <string.h>

static size_t json_bytes(const char *name) {
    size_t bytes = 2;
    for (; *name; name++)
        bytes += (uint8_t)*name < ' ' ? 6 : *name == '"' || *name == '\\' ? 2 : 1;
    return bytes;
}

static bool add_name(Names *names, const char *name, Error *error) {
    if (!*name)
        return error_set(error, ERROR_BAD_INPUT, "item %u is empty", names->count);
    if (strlen(name) > LIMIT_NAME_BYTES)
        return error_set(error, ERROR_TOO_LARGE, "\"%.40s...\" is longer than %d bytes", name,
                         LIMIT_NAME_BYTES);
    if (!g_utf8_validate(name, -1, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "\"%s\" is not UTF-8", name);
    if (g_hash_table_contains(names->indexes, name))
        return error_set(error, ERROR_BAD_INPUT, "\"%s\" is listed twice", name);
    names->longest_json = MAX(names->longest_json, json_bytes(name));
    names->items[names->count] = g_strdup(name);
    g_hash_table_insert(names->indexes, names->items[names->count], GUINT_TO_POINTER(names->count));
    names->count++;
    names->single_characters &= *g_utf8_next_char(name) == '\0';
    return true;
}

Names *names_new(const char *const *items, size_t count, Error *error) {
    g_autoptr(Names) names = g_atomic_rc_box_new0(Names);
    names->items = g_new0(char *, count + 1);
    names->indexes = g_hash_table_new(g_str_hash, g_str_equal);
    names->single_characters = true;
    for (size_t i = 0; i < count; i++)
        if (!add_name(names, items[i], error))
            return nullptr;
    return g_steal_pointer(&names);
}

Names *names_ref(Names *names) {
    return names ? g_atomic_rc_box_acquire(names) : nullptr;
}

static void clear_names(void *data) {
    Names *names = data;
    g_hash_table_destroy(names->indexes);
    g_strfreev(names->items);
}

void names_unref(Names *names) {
    if (names)
        g_atomic_rc_box_release_full(names, clear_names);
}

bool names_find(const Names *names, const char *name, uint32_t *index) {
    void *found = nullptr;
    if (!g_hash_table_lookup_extended(names->indexes, name, nullptr, &found))
        return false;
    *index = GPOINTER_TO_UINT(found);
    return true;
}
