/* The files of pages/, compiled in so that they always match the program. */
#pragma once

#include <stddef.h>

typedef struct Page {
    const char *path, *type;
    const unsigned char *bytes;
    size_t size;
} Page;

/* Ends with a row whose path is NULL. */
extern const Page pages[];
