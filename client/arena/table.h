/* A table of plain text, which is built once and written as HTML or LaTeX. Each escapes what it must. */
#pragma once

#include <glib.h>

/* Marks a figure from runs that were cut short. */
#define CUT_SHORT "†"

typedef struct Table {
    GPtrArray *cells; /* row by row, the headings first */
    unsigned columns;
    unsigned labels; /* the columns before the figures */
} Table;

/* Add the headings, call table_end_headings(), and then add whole rows. */
Table table_new(unsigned labels);
[[gnu::format(printf, 2, 3)]]
void table_add(Table *table, const char *format, ...);
void table_end_headings(Table *table);
void table_add_number(Table *table, double value, const char *suffix);
void table_clear(Table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

static inline bool table_has_rows(const Table *table) {
    return table->columns > 0 && table->cells->len > table->columns;
}

/* A table without rows writes nothing. */
void table_write_html(const Table *table, const char *class, GString *html);
void table_write_latex(const Table *table, GString *latex);

/* With its digits grouped, and with one decimal if it is small and not whole. Empty for NAN. */
char *number_text(double value);
/* Like printf, with every argument escaped for HTML and SVG. */
[[gnu::format(printf, 2, 3)]]
void markup_add(GString *markup, const char *format, ...);
