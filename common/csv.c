#include "common/csv.h"

#include <math.h>

static void write_text(const char *text, GString *csv) {
    g_string_append_c(csv, '"');
    const char *first = text;
    while (*first && (uint8_t)*first <= ' ')
        first++;
    if (*first && strchr("=+-@", *first))
        g_string_append_c(csv, '\'');
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, (uint8_t)*text < ' ' ? ' ' : *text);
    }
    g_string_append_c(csv, '"');
}

static void write_field(const cJSON *item, GString *csv) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (cJSON_IsString(item))
        write_text(item->valuestring, csv);
    else if (cJSON_IsBool(item))
        json_write_raw(csv, cJSON_IsTrue(item) ? "TRUE" : "FALSE"); /* logical to both pandas and R */
    else if (!cJSON_IsNumber(item))
        return;
    else if (item->valuedouble == floor(item->valuedouble) &&
             fabs(item->valuedouble) <= (double)JSON_INTEGER_MAX)
        json_write_integer(csv, (int64_t)item->valuedouble);
    else
        json_write_raw(csv, g_ascii_formatd(text, sizeof text, "%.15g", item->valuedouble));
}

void csv_write_header(const cJSON *row, GString *csv) {
    for (const cJSON *item = row->child; item; item = item->next) {
        json_write_raw(csv, item->string);
        g_string_append_c(csv, item->next ? ',' : '\n');
    }
}

void csv_write_row(const cJSON *row, GString *csv) {
    for (const cJSON *item = row->child; item; item = item->next) {
        write_field(item, csv);
        g_string_append_c(csv, item->next ? ',' : '\n');
    }
}
