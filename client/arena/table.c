#include "client/arena/table.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void markup_add(GString *markup, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(markup, text);
}

Table table_new(unsigned labels) {
    return (Table){.cells = g_ptr_array_new_with_free_func(g_free), .labels = labels};
}

void table_add(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(table->cells, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void table_end_headings(Table *table) {
    table->columns = table->cells->len;
}

char *number_text(double value) {
    GString *text = g_string_new(nullptr);
    if (value < 100 && value != floor(value)) {
        g_string_printf(text, "%.1f", value);
    } else if (isfinite(value)) {
        g_string_printf(text, "%.0f", value);
        for (gssize place = (gssize)text->len - 3; place > 0; place -= 3)
            g_string_insert_c(text, place, ',');
    }
    return g_string_free(text, false);
}

void table_add_number(Table *table, double value, const char *suffix) {
    g_autofree char *text = number_text(value);
    table_add(table, "%s%s", text, suffix);
}

void table_clear(Table *table) {
    g_clear_pointer(&table->cells, g_ptr_array_unref);
}

void table_write_html(const Table *table, const char *class, GString *html) {
    if (!table_has_rows(table))
        return;
    markup_add(html, "<div class=\"scroll\"><table class=\"%s\">\n<thead>", class);
    for (unsigned i = 0; i < table->cells->len; i++) {
        unsigned column = i % table->columns;
        const char *tag = i < table->columns ? "th" : "td";
        g_string_append(html, i == table->columns ? "</thead><tbody>\n<tr>" : column == 0 ? "<tr>" : "");
        g_string_append_printf(html, "<%s%s>", tag, column < table->labels ? "" : " class=\"figure\"");
        markup_add(html, "%s</%s>", (const char *)table->cells->pdata[i], tag);
        g_string_append(html, column + 1 == table->columns ? "</tr>\n" : "");
    }
    g_string_append(html, "</tbody></table></div>\n");
}

static void write_latex_text(const char *text, GString *latex) {
    static const char *const spellings[][2] = {
        {"\\", "\\textbackslash{}"},
        {"~", "\\textasciitilde{}"},
        {"^", "\\textasciicircum{}"},
        {"<", "\\textless{}"},
        {">", "\\textgreater{}"},
        {"|", "\\textbar{}"},
        {"[", "{[}"},
        {"*", "{*}"},
        {CUT_SHORT, "\\dag{}"},
    };
    while (*text) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(spellings) && !g_str_has_prefix(text, spellings[i][0]))
            i++;
        if (i < G_N_ELEMENTS(spellings)) {
            g_string_append(latex, spellings[i][1]);
            text += strlen(spellings[i][0]);
            continue;
        }
        if (strchr("#$%&_{}", *text))
            g_string_append_c(latex, '\\');
        g_string_append_c(latex, g_ascii_iscntrl(*text) ? ' ' : *text);
        text++;
    }
}

void table_write_latex(const Table *table, GString *latex) {
    if (!table_has_rows(table))
        return;
    g_string_append(latex, "\\begin{tabular}{");
    for (unsigned column = 0; column < table->columns; column++)
        g_string_append_c(latex, column < table->labels ? 'l' : 'r');
    g_string_append(latex, "}\n\\hline\n");
    for (unsigned i = 0; i < table->cells->len; i++) {
        write_latex_text(table->cells->pdata[i], latex);
        g_string_append(latex, (i + 1) % table->columns ? " & " : " \\\\\n");
        if (i + 1 == table->columns || i + 1 == table->cells->len)
            g_string_append(latex, "\\hline\n");
    }
    g_string_append(latex, "\\end{tabular}\n");
}
