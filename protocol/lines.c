#include "protocol/lines.h"

#include <string.h>

char *lines_space(LineBuffer *buffer, size_t *size) {
    if (buffer->start > 0) {
        buffer->bytes.count -= buffer->start;
        buffer->searched -= buffer->start;
        memmove(buffer->bytes.items, buffer->bytes.items + buffer->start, buffer->bytes.count);
        buffer->start = 0;
    }
    array_reserve(&buffer->bytes, buffer->bytes.count + *size);
    *size = buffer->bytes.capacity - buffer->bytes.count;
    return buffer->bytes.items + buffer->bytes.count;
}

void lines_filled(LineBuffer *buffer, size_t count) {
    buffer->bytes.count += count;
}

bool lines_next(LineBuffer *buffer, Line *line) {
    while (buffer->searched < buffer->bytes.count) {
        const char *bytes = buffer->bytes.items;
        const char *end = memchr(bytes + buffer->searched, '\n', buffer->bytes.count - buffer->searched);
        if (!end)
            break;
        const char *text = bytes + buffer->start;
        buffer->start = buffer->searched = (size_t)(end - bytes) + 1;
        while (end > text && (end[-1] == '\r' || end[-1] == ' ' || end[-1] == '\t'))
            end--;
        *line = (Line){text, (size_t)(end - text)};
        if (line->length > 0)
            return true;
    }
    buffer->searched = buffer->bytes.count;
    return false;
}

size_t lines_waiting(const LineBuffer *buffer) {
    return buffer->bytes.count - buffer->start;
}

void lines_free(LineBuffer *buffer) {
    array_free(&buffer->bytes);
    *buffer = (LineBuffer){};
}
