/* A table as a spreadsheet saves it. */
#pragma once

#include "common/error.h"

typedef struct SheetRow {
    size_t line;
    GPtrArray *cells; /* without surrounding white space */
} SheetRow;

/* An array of SheetRow, without the empty ones. Fails on a quotation mark that is never closed. */
GArray *sheet_parse(const char *text, char separator, Error *error);
/* "" past the row's end. */
const char *sheet_cell(const SheetRow *row, guint column);
