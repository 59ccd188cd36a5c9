#include "protocol/batches.h"

#include <stdarg.h>

bool place_error(Place place, Error *error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (place.index == SIZE_MAX)
        return error_set(error, code, "%s%s", place.field, cause);
    return error_set(error, code, "%s[%zu]%s", place.field, place.index, cause);
}

bool batch_check_size(size_t size, Error *error) {
    return size <= LIMIT_BATCH ||
           error_set(error, ERROR_TOO_LARGE, "a batch has at most %d queries", LIMIT_BATCH);
}

bool batch_size(const cJSON *array, const char *field, size_t *size, Error *error) {
    if (!cJSON_IsArray(array))
        return error_set(error, ERROR_BAD_INPUT, "%s %s", field, array ? "must be an array" : "is missing");
    *size = (size_t)cJSON_GetArraySize(array);
    return batch_check_size(*size, error);
}

bool labels_read(const cJSON *object, size_t least, size_t most, ByteArray *labels, Error *error) {
    const cJSON *ys = json_member(object, "ys");
    if (!ys && least <= 1 && most >= 1) {
        int64_t label = 0;
        if (!json_read_integer(json_member(object, "y"), "y", 0, 1, &label, error))
            return false;
        array_push(labels, (uint8_t)label);
        return true;
    }
    const char *text = cJSON_GetStringValue(ys);
    size_t count = text ? strspn(text, "01") : 0;
    if (!text || text[count])
        return error_set(error, ERROR_BAD_INPUT, "ys must be a string of 0s and 1s");
    if (count < least || count > most)
        return error_set(error, ERROR_BAD_INPUT, "ys has %zu labels for %zu queries", count, most);
    array_resize(labels, labels->count + count);
    uint8_t *restrict added = labels->items + labels->count - count;
    for (size_t i = 0; i < count; i++)
        added[i] = text[i] == '1';
    return true;
}

void labels_write(const uint8_t *restrict labels, size_t count, bool single, GString *json) {
    if (single) {
        json_write_raw(json, labels[0] ? ",\"y\":1" : ",\"y\":0");
        return;
    }
    json_write_raw(json, ",\"ys\":\"");
    char *restrict text = json_write_space(json, count + 1);
    for (size_t i = 0; i < count; i++)
        text[i] = (char)('0' + labels[i]);
    text[count] = '"';
}
