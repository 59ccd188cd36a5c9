#include "common/digits.h"
#include "protocol/batches.h"

static bool add_symbol(const char *name, Place place, const Names *alphabet, Words *words, Error *error) {
    uint32_t symbol = 0;
    if (!names_find(alphabet, name, &symbol))
        return place_error(place, error, ERROR_BAD_INPUT,
                           " has the symbol \"%.60s\", which is not in the alphabet", name);
    array_push(&words->symbols, (Symbol)symbol);
    return true;
}

static bool read_characters(const char *text, Place place, const Names *alphabet, Words *words,
                            Error *error) {
    if (*text && !alphabet->single_characters)
        return place_error(place, error, ERROR_BAD_INPUT,
                           " must be an array of symbols, since some have several characters");
    while (*text) {
        char name[8] = {};
        const char *next = g_utf8_next_char(text);
        if (!add_symbol(memcpy(name, text, (size_t)(next - text)), place, alphabet, words, error))
            return false;
        text = next;
    }
    return true;
}

static bool read_symbols(const cJSON *array, Place place, const Names *alphabet, Words *words, Error *error) {
    if (!cJSON_IsArray(array))
        return place_error(place, error, ERROR_BAD_INPUT, " must be an array of symbols");
    for (const cJSON *symbol = array->child; symbol; symbol = symbol->next) {
        if (!cJSON_IsString(symbol))
            return place_error(place, error, ERROR_BAD_INPUT, " has a symbol that is not a string");
        if (!add_symbol(symbol->valuestring, place, alphabet, words, error))
            return false;
    }
    return true;
}

static bool check_length(size_t length, Error *error) {
    return length <= LIMIT_WORD_SYMBOLS ||
           error_set(error, ERROR_TOO_LARGE, "a word has at most %d symbols", LIMIT_WORD_SYMBOLS);
}

bool word_read(const cJSON *item, Place place, const Names *alphabet, Words *words, Error *error) {
    size_t start = words->symbols.count;
    if (!(cJSON_IsString(item) ? read_characters(item->valuestring, place, alphabet, words, error)
                               : read_symbols(item, place, alphabet, words, error)))
        return false;
    words_end(words);
    return check_length(words->symbols.count - start, error);
}

bool words_read_list(const cJSON *xs, const char *field, const Names *alphabet, Words *words, Error *error) {
    size_t count = 0;
    if (!batch_size(xs, field, &count, error))
        return false;
    Place place = {field, 0};
    for (const cJSON *x = xs->child; x; x = x->next, place.index++)
        if (!word_read(x, place, alphabet, words, error))
            return false;
    return true;
}

/* Reads symbols up to the first character that is not one, and returns that place. */
static const char *read_digits(const char *text, uint32_t alphabet_size, Words *words) {
    unsigned width = digits_width(alphabet_size);
    Symbol *next = words->symbols.items + words->symbols.count;
    uint32_t symbol = 0;
    /* The usual width gets a loop in which it is a constant. */
    if (width == 1)
        for (; (symbol = digits_read(text, 1)) < alphabet_size; text++)
            *next++ = (Symbol)symbol;
    else
        for (; (symbol = digits_read(text, width)) < alphabet_size; text += width)
            *next++ = (Symbol)symbol;
    words->symbols.count = (size_t)(next - words->symbols.items);
    return text;
}

bool words_read_packed(const cJSON *packed, const char *field, const Names *alphabet, Words *words,
                       Error *error) {
    const char *text = json_read_string(packed, field, error);
    if (!text)
        return false;
    array_reserve(&words->symbols, words->symbols.count + strlen(text));
    for (const char *at = text; *at; at++) {
        size_t start = words->symbols.count;
        at = read_digits(at, alphabet->count, words);
        if (*at != '.')
            return error_set(error, ERROR_BAD_INPUT,
                             "%s needs a symbol's number, or the full stop that ends a word, at position %td",
                             field, at - text + 1);
        array_push(&words->ends, words->symbols.count);
        if (!check_length(words->symbols.count - start, error) ||
            !batch_check_size(words_count(words), error))
            return false;
    }
    return true;
}

static bool read_factor(const cJSON *item, const char *field, const Names *alphabet, Words *words,
                        Error *error) {
    return (cJSON_IsString(item) ? words_read_packed : words_read_list)(item, field, alphabet, words, error);
}

bool words_read_product(const cJSON *prefixes, const cJSON *suffixes, const Names *alphabet, Words *words,
                        Error *error) {
    g_auto(Points) heads = {}, tails = {};
    if (!read_factor(prefixes, "prefixes", alphabet, &heads.words, error) ||
        !read_factor(suffixes, "suffixes", alphabet, &tails.words, error))
        return false;
    size_t rows = points_count(&heads), columns = points_count(&tails);
    if (!batch_check_size(rows * columns, error))
        return false;
    if (heads.words.symbols.count * columns + tails.words.symbols.count * rows > LIMIT_BATCH_SYMBOLS)
        return error_set(error, ERROR_TOO_LARGE, "a batch has at most %d symbols", LIMIT_BATCH_SYMBOLS);
    for (size_t i = 0; i < rows * columns; i++) {
        Word head = words_at(&heads.words, i / columns), tail = words_at(&tails.words, i % columns);
        if (!check_length(head.length + tail.length, error))
            return false;
        words_extend(words, head);
        words_add(words, tail);
    }
    return true;
}

void word_write(Word word, const Names *alphabet, GString *json) {
    g_string_append_c(json, '[');
    for (size_t i = 0; i < word.length; i++) {
        if (i > 0)
            g_string_append_c(json, ',');
        json_write_string(json, alphabet->items[word.symbols[i]]);
    }
    g_string_append_c(json, ']');
}

static char *write_digits(Word word, unsigned width, char *text) {
    if (width == 1)
        for (size_t i = 0; i < word.length; i++)
            digits_write(text + i, 1, word.symbols[i]);
    else
        for (size_t i = 0; i < word.length; i++)
            digits_write(text + i * width, width, word.symbols[i]);
    return text + word.length * width;
}

size_t words_write(const Words *words, size_t start, const Names *alphabet, GString *json) {
    unsigned width = digits_width(alphabet->count);
    size_t count = 0, bytes = 0;
    for (; start + count < words_count(words) && count < LIMIT_BATCH && bytes < BATCH_PART_BYTES; count++)
        bytes += words_at(words, start + count).length * width + 1;
    json_write_raw(json, ",\"packed\":\"");
    char *text = json_write_space(json, bytes);
    for (size_t i = 0; i < count; i++) {
        text = write_digits(words_at(words, start + i), width, text);
        *text++ = '.';
    }
    g_string_append_c(json, '"');
    return count;
}
