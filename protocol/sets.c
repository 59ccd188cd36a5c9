#include "common/digits.h"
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

/* In a packed set, x1 is 0, its negation 1, x2 is 2, and so on. Both are inlined for each width. */
G_ALWAYS_INLINE static inline const char *read_literals(const char *text, unsigned width, uint32_t n,
                                                        LiteralSets *sets) {
    Literal *next = sets->literals.items + sets->literals.count;
    for (uint32_t code = 0; (code = digits_read(text, width)) < 2 * n; text += width)
        *next++ = literal_of(code / 2, code % 2 == 0);
    sets->literals.count = (size_t)(next - sets->literals.items);
    return text;
}

G_ALWAYS_INLINE static inline char *write_literals(LiteralSet set, unsigned width, char *text) {
    for (size_t i = 0; i < set.size; i++, text += width)
        digits_write(text, width, 2 * literal_variable(set.literals[i]) + (set.literals[i] < 0));
    return text;
}

bool sets_read_packed(const char *text, uint32_t n, LiteralSets *sets, Error *error) {
    unsigned width = digits_width(2 * n);
    array_reserve(&sets->literals, sets->literals.count + strlen(text) / width);
    for (const char *at = text; *at; at++) {
        at = width == 1   ? read_literals(at, 1, n, sets)
             : width == 2 ? read_literals(at, 2, n, sets)
                          : read_literals(at, 3, n, sets);
        if (*at != '.')
            return error_set(
                error, ERROR_BAD_INPUT,
                "sets needs a literal's number, or the full stop that ends a set, at position %td",
                at - text + 1);
        array_push(&sets->ends, sets->literals.count);
        if (sets_count(sets) > LIMIT_BATCH)
            return batch_check_size(sets_count(sets), error);
    }
    return true;
}

static_assert(2 * LIMIT_VARIABLES <= 64 * 64 * 64);

size_t sets_write(const LiteralSets *sets, size_t start, uint32_t n, GString *json) {
    enum { READABLE_BYTES = 16 }; /* so small a request is as quick in the form that people can read */
    unsigned width = digits_width(2 * n);
    size_t count = 0, bytes = 0;
    for (; start + count < sets_count(sets) && count < LIMIT_BATCH && bytes < BATCH_PART_BYTES; count++)
        bytes += sets_at(sets, start + count).size * width + 1;
    json_write_raw(json, ",\"sets\":");
    if (bytes <= READABLE_BYTES) {
        sets_write_list(sets, start, count, json);
        return count;
    }
    char *text = json_write_space(json, bytes + 2);
    *text++ = '"';
    for (size_t i = start; i < start + count; i++) {
        LiteralSet set = sets_at(sets, i);
        text = width == 1   ? write_literals(set, 1, text)
               : width == 2 ? write_literals(set, 2, text)
                            : write_literals(set, 3, text);
        *text++ = '.';
    }
    *text = '"';
    return count;
}
