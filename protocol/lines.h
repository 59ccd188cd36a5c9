/* Framing: bytes go in as they arrive, and whole lines come out. */
#pragma once

#include "common/array.h"

/* A zeroed one is empty. */
typedef struct LineBuffer {
    ARRAY(char) bytes;
    size_t start;    /* of the first line not yet taken */
    size_t searched; /* no line ends before this */
} LineBuffer;

typedef struct Line {
    const char *text; /* without its line end, and not terminated */
    size_t length;
} Line;

/* Room for at least `*size` bytes; it sets the true size. Earlier lines become invalid. */
char *lines_space(LineBuffer *buffer, size_t *size);
void lines_filled(LineBuffer *buffer, size_t count);
/* The next line that is not blank. */
bool lines_next(LineBuffer *buffer, Line *line);
/* The bytes not yet taken. */
size_t lines_waiting(const LineBuffer *buffer);
void lines_free(LineBuffer *buffer);
