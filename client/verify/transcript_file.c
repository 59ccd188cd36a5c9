#include "client/verify/transcript_file.h"

#include "common/files.h"

#include <sys/stat.h>

enum { NEWEST_FORMAT = 1 };

/* A long run's transcript is past the limit on files that are read whole. */
static GBytes *load(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size <= LIMIT_FILE_BYTES) {
        GString *text = file_read_text(path, error);
        return text ? g_string_free_to_bytes(text) : nullptr;
    }
    g_autoptr(GError) failure = nullptr;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &failure);
    if (!file)
        error_set(error, ERROR_BAD_INPUT, "%s: %s", path, failure->message);
    return file ? g_mapped_file_get_bytes(file) : nullptr;
}

/* The next line that is not blank, or NULL. */
static const char *take_line(Cursor *cursor, size_t *length) {
    while (cursor->next < cursor->end) {
        const char *start = cursor->next, *newline = memchr(start, '\n', (size_t)(cursor->end - start));
        cursor->next = newline ? newline + 1 : cursor->end;
        cursor->line++;
        *length = (size_t)(cursor->next - start);
        while (*length > 0 && g_ascii_isspace(start[*length - 1]))
            (*length)--;
        if (*length > 0)
            return start;
    }
    return nullptr;
}

static cJSON *parse_line(const char *text, size_t length, Error *error) {
    if (length > LIMIT_FILE_BYTES) {
        error_set(error, ERROR_TOO_LARGE, "a line has at most %d bytes", LIMIT_FILE_BYTES);
        return nullptr;
    }
    cJSON *json = json_parse(text, length, LIMIT_FILE_NODES, error);
    if (!json && error->code == ERROR_BAD_JSON) {
        Error cause = *error;
        error_set(error, ERROR_BAD_INPUT, "%s; a transcript has one JSON object a line", cause.message);
    }
    return json;
}

/* Readers disagree on which of two like-named members counts, so such a line could show one answer and check
 * another. */
static bool check_distinct(const cJSON *object, Error *error) {
    enum { MOST_MEMBERS = 256 };
    int count = 0;
    for (const cJSON *member = object->child; member; member = member->next) {
        if (++count > MOST_MEMBERS)
            return error_set(error, ERROR_TOO_LARGE, "a reply has at most %d members", MOST_MEMBERS);
        if (json_member(object, member->string) != member)
            return error_set(error, ERROR_BAD_INPUT, "\"%.60s\" is repeated", member->string);
    }
    return true;
}

static bool parse_exchange(const char *text, size_t length, size_t line, Exchange *exchange, Error *error) {
    exchange_clear(exchange);
    cJSON *json = parse_line(text, length, error);
    const cJSON *request = json_member(json, "request"), *reply = json_member(json, "reply");
    const char *op = cJSON_GetStringValue(json_member(request, "op"));
    *exchange = (Exchange){json, request, reply, op ? op : "", line};
    if (json && (!request || !cJSON_IsBool(json_member(reply, "ok"))))
        return error_set(error, ERROR_BAD_INPUT, "an exchange needs a request, and a reply with \"ok\"");
    return json && check_distinct(json, error) && check_distinct(reply, error);
}

bool exchange_next(Cursor *cursor, Exchange *exchange, Error *error) {
    size_t length = 0;
    const char *text = take_line(cursor, &length);
    exchange_clear(exchange);
    return !text || parse_exchange(text, length, cursor->line, exchange, error);
}

static bool is_answered(const Exchange *exchange, const char *op) {
    return exchange->json && strcmp(exchange->op, op) == 0 &&
           cJSON_IsTrue(json_member(exchange->reply, "ok"));
}

static bool read_header(Transcript *transcript, Error *error) {
    size_t length = 0;
    const char *text = take_line(&transcript->body, &length);
    if (!text)
        return error_set(error, ERROR_BAD_INPUT, "%s is empty", transcript->path);
    transcript->header = parse_line(text, length, error);
    if (transcript->header && !json_member(transcript->header, "transcript"))
        error_set(error, ERROR_BAD_INPUT, "a transcript starts with {\"transcript\":%d}", NEWEST_FORMAT);
    else if (transcript->header && json_check_version(transcript->header, "transcript", NEWEST_FORMAT, error))
        return true;
    return transcript_fail(transcript, transcript->body.line, error);
}

static bool find_opening(Transcript *transcript, Error *error) {
    Cursor cursor = transcript->body;
    do {
        if (!exchange_next(&cursor, &transcript->opening, error))
            return transcript_fail(transcript, cursor.line, error);
    } while (transcript->opening.json && !is_answered(&transcript->opening, "open"));
    return transcript->opening.json ||
           error_set(error, ERROR_BAD_INPUT, "%s: no line opens a run", transcript->path);
}

/* Only a line that has the word is parsed. One that is broken is left for the check to name. */
static void find_verdict(Transcript *transcript) {
    static const char word[] = "\"submit\"";
    Cursor cursor = transcript->body;
    size_t length = 0;
    for (const char *text; (text = take_line(&cursor, &length));)
        if (memmem(text, length, word, sizeof word - 1) &&
            parse_exchange(text, length, cursor.line, &transcript->verdict, &(Error){}) &&
            is_answered(&transcript->verdict, "submit"))
            return;
    exchange_clear(&transcript->verdict);
    transcript->verdict = (Exchange){};
}

Transcript *transcript_read(const char *path, Error *error) {
    g_autoptr(Transcript) transcript = g_new0(Transcript, 1);
    transcript->path = g_strdup(path);
    transcript->bytes = load(path, error);
    if (!transcript->bytes)
        return nullptr;
    size_t size = 0;
    const char *text = g_bytes_get_data(transcript->bytes, &size);
    transcript->body = (Cursor){text, size ? text + size : text, 0};
    if (size > 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        transcript->body.next += 3;
    if (!read_header(transcript, error) || !find_opening(transcript, error))
        return nullptr;
    find_verdict(transcript);
    return g_steal_pointer(&transcript);
}

void transcript_free(Transcript *transcript) {
    if (!transcript)
        return;
    exchange_clear(&transcript->opening);
    exchange_clear(&transcript->verdict);
    cJSON_Delete(transcript->header);
    g_bytes_unref(transcript->bytes);
    g_free(transcript->path);
    g_free(transcript);
}

const cJSON *transcript_header(const Transcript *transcript) {
    return transcript->header;
}

const cJSON *transcript_opening(const Transcript *transcript) {
    return transcript->opening.json;
}

const cJSON *transcript_verdict(const Transcript *transcript) {
    return transcript->verdict.json;
}
