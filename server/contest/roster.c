/* Adds teams from a roster: a row for each person, under a header that names the team's column. */
#include "common/csv.h"
#include "common/files.h"
#include "server/contest/organiser.h"
#include "server/contest/sheet.h"
#include "server/contest/teams.h"

enum { MOST_BYTES = 1 << 22, MOST_ROWS = 20000, MOST_COLUMNS = 256, HEADER_WITHIN_ROWS = 20 };

typedef struct Roster {
    GArray *rows;
    guint header, column; /* where the team column's name stands */
} Roster;

static const SheetRow *row_at(const Roster *roster, guint index) {
    return &g_array_index(roster->rows, SheetRow, index);
}

/* "Team Name" and "team_name" are one heading. */
static char *heading_key(const char *heading) {
    g_autofree char *folded = team_name_fold(heading);
    g_auto(GStrv) words = g_strsplit_set(folded, " _-\n", -1);
    return g_strjoinv("", words);
}

static bool is_team_heading(const char *heading, const char *wanted) {
    g_autofree char *key = heading_key(heading), *wanted_key = wanted ? heading_key(wanted) : nullptr;
    return wanted ? strcmp(key, wanted_key) == 0
                  : g_strv_contains((const char *const[]){"team", "teamname", nullptr}, key);
}

static guint count_filled(const SheetRow *row) {
    guint filled = 0;
    for (guint i = 0; i < row->cells->len; i++)
        filled += *sheet_cell(row, i) != '\0';
    return filled;
}

/* Gives the header's number of cells, or 0. A title above the header may itself say "Team", but is narrower.
 */
static guint find_header(Roster *roster, const char *wanted) {
    guint widest = 0;
    for (guint i = 0; i < MIN(roster->rows->len, HEADER_WITHIN_ROWS); i++)
        for (guint column = 0; column < MIN(row_at(roster, i)->cells->len, MOST_COLUMNS); column++)
            if (is_team_heading(sheet_cell(row_at(roster, i), column), wanted) &&
                count_filled(row_at(roster, i)) > widest) {
                *roster = (Roster){roster->rows, i, column};
                widest = count_filled(row_at(roster, i));
            }
    return widest;
}

/* The separator is the one under which the header is widest. */
static bool read_roster(const char *text, const char *wanted, Roster *roster, Error *error) {
    error_set(
        error, ERROR_BAD_INPUT,
        "no column is headed \"%.60s\"; put that above the teams' public names, or name the column to use "
        "with --column",
        wanted ? wanted : "team");
    guint widest = 0;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        Roster reading = {.rows = sheet_parse(text, *separator, error)};
        guint width = reading.rows ? find_header(&reading, wanted) : 0;
        if (width > widest) {
            Roster narrower = *roster;
            *roster = reading;
            reading = narrower;
            widest = width;
        }
        g_clear_pointer(&reading.rows, g_array_unref);
    }
    return widest > 0;
}

/* A column with no heading, or with a repeated one, still keeps its cells. */
static cJSON *name_columns(const Roster *roster, Error *error) {
    const SheetRow *header = row_at(roster, roster->header);
    g_autoptr(cJSON) columns = cJSON_CreateObject();
    for (guint i = 0; i < header->cells->len; i++) {
        const char *heading = sheet_cell(header, i);
        if (i != roster->column && is_team_heading(heading, sheet_cell(header, roster->column))) {
            error_set(error, ERROR_BAD_INPUT, "line %zu: two columns are headed \"%.60s\"", header->line,
                      heading);
            return nullptr;
        }
        bool used = *heading;
        for (guint row = roster->header + 1; !used && row < roster->rows->len; row++)
            used = *sheet_cell(row_at(roster, row), i);
        g_autofree char *name = *heading && !json_member(columns, heading)
                                    ? g_strdup(heading)
                                    : g_strchug(g_strdup_printf("%s (column %u)", heading, i + 1));
        if (used && i != roster->column)
            cJSON_AddNumberToObject(columns, name, i);
    }
    return g_steal_pointer(&columns);
}

typedef struct Squad {
    char *name, *token;
    cJSON *members;
} Squad;

static void squad_free(gpointer data) {
    Squad *squad = data;
    g_free(squad->name);
    g_free(squad->token);
    cJSON_Delete(squad->members);
    g_free(squad);
}

static bool check_row(const Roster *roster, const SheetRow *row, Error *error) {
    for (guint i = row_at(roster, roster->header)->cells->len; i < row->cells->len; i++)
        if (*sheet_cell(row, i))
            return error_set(
                error, ERROR_BAD_INPUT,
                "there are more cells than headings; put a cell that holds the separator in quotes");
    return *sheet_cell(row, roster->column) ||
           error_set(error, ERROR_BAD_INPUT, "the team is empty; give every row its team, or delete the row");
}

static bool repeats_header(const Roster *roster, const SheetRow *row) {
    const SheetRow *header = row_at(roster, roster->header);
    for (guint i = 0; i < header->cells->len; i++)
        if (strcmp(sheet_cell(header, i), sheet_cell(row, i)) != 0)
            return false;
    return true;
}

static bool gather(const Roster *roster, const cJSON *columns, GPtrArray *squads, Error *error) {
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (guint i = roster->header + 1; i < roster->rows->len; i++) {
        const SheetRow *row = row_at(roster, i);
        if (repeats_header(roster, row))
            continue;
        g_autofree char *name =
            check_row(roster, row, error) ? team_name_clean(sheet_cell(row, roster->column), error) : nullptr;
        if (!name)
            return error_at(error, "line %zu", row->line);
        g_autofree char *folded = team_name_fold(name);
        Squad *squad = g_hash_table_lookup(by_name, folded);
        if (!squad) {
            squad = g_new(Squad, 1);
            *squad = (Squad){.name = g_steal_pointer(&name), .members = cJSON_CreateArray()};
            g_ptr_array_add(squads, squad);
            g_hash_table_insert(by_name, g_steal_pointer(&folded), squad);
        }
        cJSON *member = cJSON_CreateObject();
        cJSON_AddItemToArray(squad->members, member);
        for (const cJSON *column = columns->child; column; column = column->next)
            cJSON_AddStringToObject(member, column->string, sheet_cell(row, (guint)column->valueint));
    }
    return squads->len > 0 || error_set(error, ERROR_BAD_INPUT, "there is no team below the header");
}

static void enrol(Contest *contest, const Directive *directive, Squad *squad) {
    int64_t team = team_find(contest, squad->name);
    if (team && directive->reissue)
        contest_record_act(contest, "reissue", squad->name, directive->reason);
    if (!team || directive->reissue) {
        team = team ? team : team_add(contest, squad->name, directive->reason);
        squad->token = team_issue_token(contest, team);
    }
    g_autoptr(GString) members = g_string_new(nullptr);
    json_write_value(members, squad->members);
    store_run(contest->store, "UPDATE teams SET members = ? WHERE id = ?", TEXT(members->str), INTEGER(team));
}

static void write_line(const char *team, const char *token, const cJSON *fields, bool names, GString *csv) {
    g_autoptr(cJSON) row = cJSON_CreateStringArray((const char *const[]){team, token ? token : ""}, 2);
    for (const cJSON *field = fields->child; field; field = field->next)
        cJSON_AddItemToArray(row, cJSON_CreateString(names ? field->string : field->valuestring));
    csv_write_row(row, csv);
}

static bool import(Contest *contest, const Directive *directive, const Roster *roster, GString *output,
                   Error *error) {
    if (roster->rows->len > MOST_ROWS || count_filled(row_at(roster, roster->header)) > MOST_COLUMNS)
        return error_set(error, ERROR_TOO_LARGE, "a roster has at most %d rows and %d columns", MOST_ROWS,
                         MOST_COLUMNS);
    g_autoptr(cJSON) columns = name_columns(roster, error);
    g_autoptr(GPtrArray) squads = g_ptr_array_new_with_free_func(squad_free);
    if (!columns || !gather(roster, columns, squads, error) || !contest_begin(contest, error))
        return false;
    write_line("team", "token", columns, true, output);
    for (guint i = 0; i < squads->len; i++) {
        Squad *squad = squads->pdata[i];
        enrol(contest, directive, squad);
        for (const cJSON *member = squad->members->child; member; member = member->next)
            write_line(squad->name, squad->token, member, false, output);
    }
    contest_record_act(contest, "import", nullptr, directive->reason);
    return store_finish(contest->store, error);
}

bool duty_import(Contest *contest, const Directive *directive, GString *output, Error *error) {
    const char *path = directive->arguments[0];
    g_autoptr(GString) text = file_read_text(path, error);
    if (!text)
        return false;
    if (text->len > MOST_BYTES)
        return error_set(error, ERROR_TOO_LARGE, "%s: a roster has at most %d bytes", path, MOST_BYTES);
    Roster roster = {};
    bool imported = read_roster(text->str, directive->column, &roster, error) &&
                    import(contest, directive, &roster, output, error);
    g_clear_pointer(&roster.rows, g_array_unref);
    return imported || error_at(error, "%s", path);
}
