#include "common/json.h"

#include <inttypes.h>

static bool is_listed(const char *name, const char *const *names) {
    for (; names && *names; names++)
        if (json_same_name(name, *names))
            return true;
    return false;
}

static void append_list(GString *text, const char *const *names) {
    for (; names && *names; names++)
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", *names);
}

bool json_check_members(const cJSON *object, const char *const *names, const char *const *more_names,
                        Error *error) {
    if (!cJSON_IsObject(object))
        return error_set(error, ERROR_BAD_INPUT, "expected a JSON object");
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!is_listed(member->string, names) && !is_listed(member->string, more_names)) {
            g_autoptr(GString) valid = g_string_new(nullptr);
            append_list(valid, names);
            append_list(valid, more_names);
            return error_set(error, ERROR_BAD_INPUT, "unknown field \"%.60s\"; the fields here are %s",
                             member->string, valid->str);
        }
        if (member != object->child && json_member(object, member->string) != member)
            return error_set(error, ERROR_BAD_INPUT, "the field \"%s\" is given twice", member->string);
    }
    return true;
}

bool json_check_version(const cJSON *object, const char *member, int known, Error *error) {
    const cJSON *item = json_member(object, member);
    int64_t version = 1;
    if (item && !json_read_integer(item, member, 1, INT32_MAX, &version, error))
        return false;
    return version <= known ||
           error_set(error, ERROR_BAD_INPUT,
                     "this is format version %d, and this Querent reads up to version %d: upgrade it",
                     (int)version, known);
}

bool json_read_integer(const cJSON *item, const char *what, int64_t least, int64_t most, int64_t *value,
                       Error *error) {
    if (!item)
        return error_set(error, ERROR_BAD_INPUT, "%s is missing", what);
    double number = item->valuedouble;
    if (!cJSON_IsNumber(item) || number < (double)least || number > (double)most ||
        number != (double)(int64_t)number)
        return error_set(error, ERROR_BAD_INPUT, "%s must be a whole number from %" PRId64 " to %" PRId64,
                         what, least, most);
    *value = (int64_t)number;
    return true;
}

const char *json_read_string(const cJSON *item, const char *what, Error *error) {
    if (cJSON_IsString(item))
        return item->valuestring;
    error_set(error, ERROR_BAD_INPUT, "%s %s", what, item ? "must be a string" : "is missing");
    return nullptr;
}

Names *json_read_names(const cJSON *item, const char *what, size_t most, Error *error) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    const cJSON *name = cJSON_IsArray(item) ? item->child : nullptr;
    for (; name && cJSON_IsString(name); name = name->next)
        g_ptr_array_add(items, name->valuestring);

    Names *names = nullptr;
    if (!cJSON_IsArray(item) || name)
        error_set(error, ERROR_BAD_INPUT, "%s %s", what, item ? "must be an array of strings" : "is missing");
    else if (items->len > most)
        error_set(error, ERROR_TOO_LARGE, "%s has %u items, and the limit is %zu", what, items->len, most);
    else if (!(names = names_new((const char *const *)items->pdata, items->len, error)))
        error_at(error, "%s", what);
    return names;
}

void json_write_string(GString *json, const char *text) {
    json_write_value(json, &(cJSON){.type = cJSON_String, .valuestring = (char *)text});
}

void json_write_integer(GString *json, int64_t value) {
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0)
        g_string_append_c(json, '-');
    g_string_append_len(json, digits + start, (gssize)(sizeof digits - start));
}

void json_write_text_member(GString *json, const char *name, const char *text) {
    if (!text)
        return;
    g_string_append_printf(json, ",\"%s\":", name);
    json_write_string(json, text);
}

void json_write_names(GString *json, const Names *names) {
    g_string_append_c(json, '[');
    for (uint32_t i = 0; i < names->count; i++) {
        if (i > 0)
            g_string_append_c(json, ',');
        json_write_string(json, names->items[i]);
    }
    g_string_append_c(json, ']');
}

void json_write_value(GString *json, const cJSON *item) {
    char *text = cJSON_PrintUnformatted(item);
    json_write_raw(json, text);
    cJSON_free(text);
}
