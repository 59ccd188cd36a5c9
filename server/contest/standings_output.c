/* The standings as JSON and as CSV. */
#include "common/csv.h"
#include "server/contest/standings.h"

#include <inttypes.h>

enum { CHARTED_TEAMS = 10 };

static double points(int64_t hundredths) {
    return (double)hundredths / 100;
}

static void write_points(GString *json, int64_t hundredths) {
    g_string_append_printf(json, "%" PRId64 ".%02" PRId64, hundredths / 100, hundredths % 100);
}

static void write_cell(const Cell *cell, GString *json) {
    if (cell->submitted == 0) {
        json_write_raw(json, "null");
        return;
    }
    write_points(g_string_append(json, "{\"score\":"), cell->score);
    g_string_append_printf(json, ",\"submitted\":%" PRId64 ",\"correct\":%" PRId64 "%s}", cell->submitted,
                           cell->correct, cell->pending ? ",\"pending\":true" : "");
}

static void write_progress(const Entrant *entrant, GString *json) {
    json_write_raw(json, ",\"progress\":[");
    for (size_t i = 0; i < entrant->progress.count; i++) {
        g_string_append_printf(json, "%s[%" PRId64 ",", i ? "," : "", entrant->progress.items[i].time);
        write_points(json, entrant->progress.items[i].total);
        g_string_append_c(json, ']');
    }
    g_string_append_c(json, ']');
}

static void write_entrant(const Standings *standings, const Entrant *entrant, GString *json) {
    json_write_string(g_string_append(json, "{\"team\":"), entrant->name);
    if (entrant->baseline)
        json_write_raw(json, ",\"baseline\":true");
    else
        json_write_integer(g_string_append(json, ",\"rank\":"), entrant->rank);
    write_points(g_string_append(json, ",\"score\":"), entrant->total);
    json_write_raw(json, ",\"tasks\":[");
    for (size_t column = 0; column < standings->tasks.count; column++)
        write_cell(&entrant->cells[column], g_string_append(json, column ? "," : ""));
    g_string_append_c(json, ']');
    if (entrant->progress.count > 0 && entrant->rank <= CHARTED_TEAMS)
        write_progress(entrant, json);
    g_string_append_c(json, '}');
}

void standings_write_json(const Standings *standings, GString *json) {
    json_write_raw(json, ",\"tasks\":[");
    for (size_t column = 0; column < standings->tasks.count; column++)
        json_write_string(g_string_append(json, column ? "," : ""), standings->tasks.items[column]->name);
    json_write_raw(json, "],\"standings\":[");
    for (guint i = 0; i < standings->entrants->len; i++)
        write_entrant(standings, standings->entrants->pdata[i], g_string_append(json, i ? "," : ""));
    g_string_append_c(json, ']');
}

/* Rows are arrays, and the header is one more, since its names too are the users' text. */
static void add_text(cJSON *row, const char *text) {
    cJSON_AddItemToArray(row, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static void write_header(const Standings *standings, const cJSON *columns, GString *csv) {
    g_autoptr(cJSON) row =
        cJSON_CreateStringArray((const char *const[]){"rank", "team", "status", "score"}, 4);
    for (size_t column = 0; column < standings->tasks.count; column++)
        add_text(row, standings->tasks.items[column]->name);
    for (const cJSON *column = columns->child; column; column = column->next)
        add_text(row, column->string);
    csv_write_row(row, csv);
}

static const char *status_of(const Standings *standings, const Entrant *entrant) {
    if (!entrant->rank)
        return entrant->baseline ? "baseline" : "disqualified";
    for (size_t column = 0; column < standings->tasks.count; column++)
        if (entrant->cells[column].pending)
            return "pending";
    return "ranked";
}

static void write_line(const Standings *standings, const Entrant *entrant, const cJSON *columns,
                       const cJSON *member, GString *csv) {
    g_autoptr(cJSON) row = cJSON_CreateArray();
    cJSON_AddItemToArray(row, entrant->rank ? cJSON_CreateNumber((double)entrant->rank) : cJSON_CreateNull());
    add_text(row, entrant->name);
    add_text(row, status_of(standings, entrant));
    cJSON_AddItemToArray(row, cJSON_CreateNumber(points(entrant->total)));
    for (const Cell *cell = entrant->cells; cell < entrant->cells + standings->tasks.count; cell++)
        cJSON_AddItemToArray(row,
                             cell->pending ? cJSON_CreateNull() : cJSON_CreateNumber(points(cell->score)));
    for (const cJSON *column = columns->child; column; column = column->next)
        add_text(row, cJSON_GetStringValue(json_member(member, column->string)));
    csv_write_row(row, csv);
}

void standings_write_csv(const Standings *standings, GString *csv) {
    const cJSON no_columns = {};
    write_header(standings, &no_columns, csv);
    for (guint i = 0; i < standings->entrants->len; i++)
        write_line(standings, standings->entrants->pdata[i], &no_columns, nullptr, csv);
}

void standings_write_gradebook(const Standings *standings, GString *csv) {
    g_autoptr(cJSON) teams = cJSON_CreateArray(), columns = cJSON_CreateObject();
    for (guint i = 0; i < standings->entrants->len; i++) {
        const Entrant *entrant = standings->entrants->pdata[i];
        cJSON *members = cJSON_Parse(entrant->baseline ? "[]" : entrant->members ? entrant->members : "[{}]");
        cJSON_AddItemToArray(teams, members);
        for (const cJSON *member = members->child; member; member = member->next)
            for (const cJSON *field = member->child; field; field = field->next)
                if (!json_member(columns, field->string))
                    cJSON_AddNullToObject(columns, field->string);
    }
    write_header(standings, columns, csv);
    guint i = 0;
    for (const cJSON *members = teams->child; members; members = members->next, i++)
        for (const cJSON *member = members->child; member; member = member->next)
            write_line(standings, standings->entrants->pdata[i], columns, member, csv);
}
