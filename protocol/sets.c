#include "protocol/batches.h"

#include <math.h>

bool literals_read(const cJSON *item, Place place, uint32_t n, bool signed_literals, LiteralSets *sets,
                   Error *error) {
    if (!cJSON_IsArray(item))
        return place_error(place, error, ERROR_BAD_INPUT, " must be an array of whole numbers");
    size_t index = 0;
    for (const cJSON *number = item->child; number; number = number->next, index++) {
        double variable = signed_literals ? fabs(number->valuedouble) : number->valuedouble;
        if (!cJSON_IsNumber(number) || variable < 1 || variable > n ||
            number->valuedouble != number->valueint)
            return place_error(place, error, ERROR_BAD_INPUT, "[%zu] must be a whole number from 1 to %u%s",
                               index, n, signed_literals ? ", or the negative of one" : "");
        sets_extend(sets, number->valueint);
    }
    sets_end(sets);
    return true;
}

bool sets_read_list(const cJSON *list, const char *field, uint32_t n, bool signed_literals, LiteralSets *sets,
                    Error *error) {
    size_t size = 0;
    if (!batch_size(list, field, &size, error))
        return false;
    Place place = {field, 0};
    for (const cJSON *item = list->child; item; item = item->next, place.index++)
        if (!literals_read(item, place, n, signed_literals, sets, error))
            return false;
    return true;
}

void sets_write_list(const LiteralSets *sets, size_t start, size_t count, GString *json) {
    g_string_append_c(json, '[');
    for (size_t i = start; i < start + count; i++) {
        LiteralSet set = sets_at(sets, i);
        json_write_raw(json, i > start ? ",[" : "[");
        for (size_t j = 0; j < set.size; j++) {
            if (j > 0)
                g_string_append_c(json, ',');
            json_write_integer(json, set.literals[j]);
        }
        g_string_append_c(json, ']');
    }
    g_string_append_c(json, ']');
}

size_t sets_write(const LiteralSets *sets, size_t start, GString *json) {
    enum { LITERAL_BYTES = sizeof "-65536" };
    size_t count = 0;
    for (size_t bytes = 0;
         start + count < sets_count(sets) && count < LIMIT_BATCH && bytes < BATCH_PART_BYTES; count++)
        bytes += sets_at(sets, start + count).size * LITERAL_BYTES;
    json_write_raw(json, ",\"sets\":");
    sets_write_list(sets, start, count, json);
    return count;
}
