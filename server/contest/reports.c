/* What the organiser can read out of a contest. */
#include "common/csv.h"
#include "protocol/reveal.h"
#include "server/contest/organiser.h"
#include "server/contest/play.h"
#include "server/contest/referee.h"
#include "server/contest/standings.h"

static cJSON *column_value(const Rows *rows, int column) {
    int type = sqlite3_column_type(rows->statement, column);
    return type == SQLITE_NULL   ? cJSON_CreateNull()
           : type == SQLITE_TEXT ? cJSON_CreateString(rows_text(rows, column))
                                 : cJSON_CreateNumber(rows_real(rows, column));
}

static bool write_table(Store *store, const char *sql, GString *csv, Error *error) {
    g_auto(Rows) rows = store_select(store, sql);
    int columns = sqlite3_column_count(rows.statement);
    for (int i = 0; i < columns; i++)
        g_string_append_printf(csv, "%s%c", sqlite3_column_name(rows.statement, i),
                               i + 1 < columns ? ',' : '\n');
    while (rows_next(&rows)) {
        g_autoptr(cJSON) row = cJSON_CreateArray();
        for (int i = 0; i < columns; i++)
            cJSON_AddItemToArray(row, column_value(&rows, i));
        csv_write_row(row, csv);
    }
    return store_ok(store, error);
}

#define TIME_OF(column)                                                                                      \
    "strftime('%Y-%m-%dT%H:%M:%fZ', nullif(" column ", 0) / 1000.0, 'unixepoch') AS " column

static bool catch_up(Contest *contest, Error *error) {
    static const atomic_bool never = false;
    return referee_catch_up(contest, &never, error);
}

bool duty_runs(Contest *contest, const Directive *, GString *output, Error *error) {
    static const char sql[] =
        "SELECT runs.name AS run, teams.name AS team, task, number,"
        " iif(voided, 'voided', iif(submitted, 'submitted', 'open')) AS state, correct,"
        " accuracy, cost, reference, counts, " TIME_OF("opened") ", " TIME_OF(
            "submitted") " FROM runs JOIN teams ON teams.id = team WHERE NOT discarded ORDER BY runs.id";
    return catch_up(contest, error) && write_table(contest->store, sql, output, error);
}

bool duty_acts(Contest *contest, const Directive *, GString *output, Error *error) {
    return write_table(contest->store,
                       "SELECT " TIME_OF("time") ", act, subject, reason FROM acts ORDER BY id", output,
                       error);
}

static bool write_standings(Contest *contest, void (*write)(const Standings *, GString *), GString *output,
                            Error *error) {
    g_auto(Standings) standings = {};
    if (!catch_up(contest, error) ||
        !standings_compute(contest, AUDIENCE_ORGANISER, time_now(), &standings, error))
        return false;
    write(&standings, output);
    return true;
}

bool duty_standings(Contest *contest, const Directive *, GString *output, Error *error) {
    return write_standings(contest, standings_write_csv, output, error);
}

bool duty_gradebook(Contest *contest, const Directive *, GString *output, Error *error) {
    return write_standings(contest, standings_write_gradebook, output, error);
}

bool duty_rules(Contest *contest, const Directive *, GString *output, Error *) {
    char *text = cJSON_Print(contest->rules->json);
    g_string_append_printf(output, "%s\n", text);
    cJSON_free(text);
    return true;
}

bool contest_write_reveal(Contest *contest, GString *json, Error *error) {
    g_auto(Rows) secrets = store_select(contest->store, "SELECT salt, secret FROM contest");
    g_auto(Rows) editions =
        store_select(contest->store, "SELECT time, commitment, rules FROM editions ORDER BY id");
    if (!rows_next(&secrets))
        return store_ok(contest->store, error);
    g_string_append_printf(json, "{\"reveal\":%d,\"version\":\"%s\"", REVEAL_FORMAT_VERSION, QUERENT_VERSION);
    json_write_text_member(json, "salt", rows_text(&secrets, 0));
    json_write_text_member(json, "secret", rows_text(&secrets, 1));
    json_write_raw(json, ",\"editions\":[");
    for (size_t start = json->len; rows_next(&editions); g_string_append_c(json, '}')) {
        json_write_string(
            g_string_append(json, json->len > start ? ",\n{\"commitment\":" : "\n{\"commitment\":"),
            rows_text(&editions, 1));
        time_write_member(json, "time", rows_integer(&editions, 0));
        json_write_text_member(json, "rules", rows_text(&editions, 2));
    }
    json_write_raw(json, "]}\n");
    return store_ok(contest->store, error);
}

enum { ROW, NAME, TEAM, TASK, NUMBER, SUBMITTED, CORRECT, ACCURACY, COST };

static bool audit_run(const Contest *contest, const Rows *row, Error *error) {
    const Task *task = rules_task(contest->rules, rows_text(row, TASK));
    if (!task)
        return error_set(error, ERROR_NOT_LEARNED, "its task is not in the rules");
    g_autoptr(Play) play = play_new(contest, nullptr, task, rows_text(row, TEAM), rows_integer(row, NUMBER));
    play->row = rows_integer(row, ROW);
    play->run->restore = play_restore;
    if (!run_build(play->run, error))
        return error_set(error, ERROR_NOT_LEARNED, "its journal does not replay");
    const Progress *progress = &play->run->progress;
    return !rows_integer(row, SUBMITTED) ||
           (progress->submitted && progress->correct == rows_integer(row, CORRECT) &&
            progress->accuracy == rows_real(row, ACCURACY) &&
            task_cost(task, &progress->counts) == rows_real(row, COST)) ||
           error_set(error, ERROR_NOT_LEARNED, "its result is not the one that its journal gives");
}

bool duty_audit(Contest *contest, const Directive *, GString *output, Error *error) {
    g_auto(Rows) rows = store_select(
        contest->store, "SELECT runs.id, runs.name, teams.name, task, number, submitted, correct,"
                        " accuracy, cost FROM runs JOIN teams ON teams.id = team"
                        " WHERE slot IS NOT NULL AND NOT voided ORDER BY runs.id");
    size_t audited = 0;
    for (; rows_next(&rows); audited++)
        if (!contest_refresh(contest, error) || !audit_run(contest, &rows, error))
            return error_at(error, "run %s, of the team \"%s\"", rows_text(&rows, NAME),
                            rows_text(&rows, TEAM));
    g_string_append_printf(output, "Scored runs replayed: %zu. Every answer and result agrees.\n", audited);
    return store_ok(contest->store, error);
}
