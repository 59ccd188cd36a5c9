#include "server/contest/sheet.h"

#include <string.h>

typedef struct Reader {
    const char *at;
    char separator;
    size_t line;
} Reader;

static char take(Reader *reader) {
    char taken = *reader->at++;
    reader->line += taken == '\n' || (taken == '\r' && *reader->at != '\n');
    return taken;
}

static bool read_quoted(Reader *reader, GString *cell, Error *error) {
    size_t line = reader->line;
    for (take(reader); *reader->at; g_string_append_c(cell, take(reader))) {
        bool quote = *reader->at == '"';
        reader->at += quote;
        if (quote && *reader->at != '"')
            return true;
    }
    return error_set(error, ERROR_BAD_INPUT, "line %zu: a quotation mark is never closed", line);
}

static char *read_cell(Reader *reader, Error *error) {
    g_autoptr(GString) cell = g_string_new(nullptr);
    reader->at += strspn(reader->at, " ");
    if (*reader->at == '"' && !read_quoted(reader, cell, error))
        return nullptr;
    size_t length = strcspn(reader->at, (char[]){reader->separator, '\r', '\n', '\0'});
    g_string_append_len(cell, reader->at, (gssize)length);
    reader->at += length;
    g_string_replace(cell, "\u00A0", " ", 0);
    g_string_replace(cell, "\r\n", "\n", 0);
    return g_strstrip(g_string_free(g_steal_pointer(&cell), false));
}

static void row_clear(gpointer row) {
    g_ptr_array_unref(((SheetRow *)row)->cells);
}

GArray *sheet_parse(const char *text, char separator, Error *error) {
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(SheetRow));
    g_array_set_clear_func(rows, row_clear);
    for (Reader reader = {text, separator, 1}; *reader.at;) {
        SheetRow row = {reader.line, g_ptr_array_new_with_free_func(g_free)};
        g_array_append_val(rows, row);
        bool empty = true;
        do {
            char *cell = read_cell(&reader, error);
            if (!cell)
                return nullptr;
            g_ptr_array_add(row.cells, cell);
            empty = empty && !*cell;
        } while (*reader.at && take(&reader) == separator);
        if (empty)
            g_array_remove_index(rows, rows->len - 1);
    }
    return g_steal_pointer(&rows);
}

const char *sheet_cell(const SheetRow *row, guint column) {
    return column < row->cells->len ? row->cells->pdata[column] : "";
}
