/* The files of pages/, which the build compiles in. */
#pragma once

typedef struct Page {
    const char *name, *text;
} Page;

/* Ends with a row whose name is NULL. */
extern const Page pages[];
