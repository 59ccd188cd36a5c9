#include "common/json.h"

#include <inttypes.h>

static bool refuse_at(const char *text, const char *at, const char *cause, Error *error) {
    size_t line = 1, column = 1;
    for (const char *p = text; p < at; p++) {
        line += *p == '\n';
        column = *p == '\n' ? 1 : column + ((*p & 0xC0) != 0x80);
    }
    if (line == 1)
        return error_set(error, ERROR_BAD_JSON, "%s at column %zu", cause, column);
    return error_set(error, ERROR_BAD_JSON, "%s at line %zu, column %zu", cause, line, column);
}

/* cJSON cuts a string short, without an error, at \u0000 and at a \u without four digits. */
static bool check_escapes(const char *text, const char *end, Error *error) {
    for (const char *p = text; p < end && (p = memchr(p, '\\', (size_t)(end - p))); p += 2) {
        if (end - p < 6 || p[1] != 'u')
            continue;
        for (int i = 2; i < 6; i++)
            if (!g_ascii_isxdigit(p[i]))
                return refuse_at(text, p, "a broken \\u escape", error);
        if (memcmp(p, "\\u0000", 6) == 0)
            return refuse_at(text, p, "a NUL character", error);
    }
    return true;
}

static size_t count_nodes(const char *text, const char *end) {
    size_t nodes = 1;
    bool in_string = false;
    for (const char *p = text; p < end; p++) {
        if (*p == '"')
            in_string = !in_string;
        else if (in_string)
            p += *p == '\\';
        else
            nodes += *p == ',' || *p == '[' || *p == '{';
    }
    return nodes;
}

static bool is_ascii_without_nul(const char *text, size_t length) {
    uint8_t seen = 0;
    for (size_t i = 0; i < length; i++)
        seen |= (uint8_t)(text[i] | (text[i] - 1));
    return seen < 0x80;
}

static bool check_text(const char *text, size_t length, size_t most_nodes, Error *error) {
    const char *invalid = NULL;
    if (!is_ascii_without_nul(text, length) && !g_utf8_validate_len(text, length, &invalid))
        return refuse_at(text, invalid, *invalid ? "a byte that is not UTF-8" : "a NUL character", error);
    if (length >= most_nodes && count_nodes(text, text + length) > most_nodes)
        return error_set(error, ERROR_TOO_LARGE, "there are more than %zu JSON values", most_nodes);
    return check_escapes(text, text + length, error);
}

cJSON *json_parse(const char *text, size_t length, size_t most_nodes, Error *error) {
    if (!check_text(text, length, most_nodes, error))
        return NULL;
    const char *stop = text;
    cJSON *value = cJSON_ParseWithLengthOpts(text, length, &stop, false);
    while (value && stop < text + length && g_ascii_isspace(*stop))
        stop++;
    if (value && stop == text + length)
        return value;
    refuse_at(text, stop, value ? "text after the JSON value" : "invalid JSON", error);
    cJSON_Delete(value);
    return NULL;
}

const cJSON *json_member(const cJSON *object, const char *name) {
    if (!object || (object->type & 0xFF) != cJSON_Object)
        return NULL;
    for (const cJSON *member = object->child; member; member = member->next)
        if (member->string[0] == name[0] && strcmp(member->string, name) == 0)
            return member;
    return NULL;
}

static bool is_listed(const char *name, const char *const *names) {
    for (; names && *names; names++)
        if (name[0] == (*names)[0] && strcmp(name, *names) == 0)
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
            g_autoptr(GString) valid = g_string_new(NULL);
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
    return NULL;
}

Names *json_read_names(const cJSON *item, const char *what, size_t most, Error *error) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    const cJSON *name = cJSON_IsArray(item) ? item->child : NULL;
    for (; name && cJSON_IsString(name); name = name->next)
        g_ptr_array_add(items, name->valuestring);

    Names *names = NULL;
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
