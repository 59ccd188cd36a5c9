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
