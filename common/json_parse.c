/* Text to cJSON values: the checks that cJSON lacks, and a way round its byte-by-byte copying of strings. */
#include "common/array.h"
#include "common/json.h"
#include "common/wide.h"

enum {
    SHORTEST_LIFTED_TEXT = 512,
    SHORTEST_LIFTED_STRING = 48,
    LIFTED = 0xFF, /* stands in for a lifted string, and never occurs in UTF-8 */
};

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

static inline bool is_ascii_without_nul(const char *text, size_t length) {
    uint8_t seen = 0;
    for (size_t i = 0; i < length; i++)
        seen |= (uint8_t)(text[i] | (text[i] - 1));
    return seen < 0x80;
}

/* At least count_nodes(): it counts inside strings too, and so vectorises. */
WIDE static size_t count_punctuation(const char *text, size_t length) {
    enum { BLOCK = 192 };
    size_t total = 1, done = 0;
    for (; done + BLOCK <= length; done += BLOCK) {
        uint8_t count = 0;
        for (size_t i = 0; i < BLOCK; i++)
            count += (text[done + i] == ',') | ((text[done + i] | 0x20) == '{');
        total += count;
    }
    return total + (length - done);
}

uint64_t json_parsing_cost(const char *text, size_t length) {
    enum { NANOSECONDS_A_NODE = 100, NANOSECONDS_A_SHORT_BYTE = 2 };
    if (length < SHORTEST_LIFTED_TEXT)
        return length * NANOSECONDS_A_SHORT_BYTE;
    return length + count_punctuation(text, length) * NANOSECONDS_A_NODE;
}

static bool check_text(const char *text, size_t length, size_t most_nodes, Error *error) {
    const char *invalid = nullptr;
    if (!is_ascii_without_nul(text, length) && !g_utf8_validate_len(text, length, &invalid))
        return refuse_at(text, invalid, *invalid ? "a byte that is not UTF-8" : "a NUL character", error);
    if (length >= most_nodes && count_punctuation(text, length) > most_nodes &&
        count_nodes(text, text + length) > most_nodes)
        return error_set(error, ERROR_TOO_LARGE, "there are more than %zu JSON values", most_nodes);
    return true;
}

/* On a failure it gives NULL, and sets the error if there is one to set. */
static cJSON *parse_whole(const char *text, size_t length, Error *error) {
    const char *stop = text;
    cJSON *value = cJSON_ParseWithLengthOpts(text, length, &stop, false);
    while (value && stop < text + length && g_ascii_isspace(*stop))
        stop++;
    if (value && stop == text + length)
        return value;
    if (error)
        refuse_at(text, stop, value ? "text after the JSON value" : "invalid JSON", error);
    cJSON_Delete(value);
    return nullptr;
}

typedef struct Lifted {
    const char *text;
    size_t length;
} Lifted;

typedef ARRAY(Lifted) LiftedStrings;

/* The text has no backslash, so its quotes pair up. */
static void lift_strings(const char *text, const char *end, GString *skeleton, LiftedStrings *lifted) {
    const char *copied = text;
    for (const char *at = text; (at = memchr(at, '"', (size_t)(end - at)));) {
        const char *start = at + 1, *close = memchr(start, '"', (size_t)(end - start));
        if (!close)
            break;
        if (close - start >= SHORTEST_LIFTED_STRING) {
            json_write_bytes(skeleton, copied, (size_t)(start - copied));
            *json_write_space(skeleton, 1) = (char)LIFTED;
            array_push(lifted, (Lifted){start, (size_t)(close - start)});
            copied = close;
        }
        at = close + 1;
    }
    if (lifted->count > 0)
        json_write_bytes(skeleton, copied, (size_t)(end - copied));
}

static void put_back(char **string, const Lifted **next) {
    if (!*string || (uint8_t)**string != LIFTED)
        return;
    Lifted lifted = *(*next)++;
    cJSON_free(*string);
    *string = memcpy(cJSON_malloc(lifted.length + 1), lifted.text, lifted.length);
    (*string)[lifted.length] = '\0';
}

/* Visits the strings in the order of the text. */
static void put_all_back(cJSON *item, const Lifted *next) {
    ARRAY(cJSON *) later = {};
    while (item) {
        put_back(&item->string, &next);
        put_back(&item->valuestring, &next);
        if (item->child && item->next)
            array_push(&later, item->next);
        item = item->child   ? item->child
               : item->next  ? item->next
               : later.count ? array_pop(&later)
                             : nullptr;
    }
    array_free(&later);
}

/* Batches and packed automata are mostly long strings, so cJSON gets the text with those lifted out. */
static cJSON *parse_lifted(const char *text, size_t length) {
    g_autoptr(GString) skeleton = g_string_new(nullptr);
    LiftedStrings lifted = {};
    lift_strings(text, text + length, skeleton, &lifted);
    cJSON *value = lifted.count > 0 ? parse_whole(skeleton->str, skeleton->len, nullptr) : nullptr;
    put_all_back(value, lifted.items);
    array_free(&lifted);
    return value;
}

cJSON *json_parse(const char *text, size_t length, size_t most_nodes, Error *error) {
    bool has_escapes = memchr(text, '\\', length);
    if (!check_text(text, length, most_nodes, error) ||
        (has_escapes && !check_escapes(text, text + length, error)))
        return nullptr;
    cJSON *value = length >= SHORTEST_LIFTED_TEXT && !has_escapes ? parse_lifted(text, length) : nullptr;
    return value ? value : parse_whole(text, length, error);
}
