/* From the journals to results.jsonl and results.csv, in the order of the cells, a row at a time. */
#include "client/arena/report.h"

#include "common/csv.h"
#include "common/files.h"

#include <stdio.h>
#include <unistd.h>

/* A file that appears whole, by a rename. The folder's turn keeps the draft's name to one process. */
typedef struct Draft {
    char *path, *draft_path;
    FILE *file;
} Draft;

static bool draft_open(Draft *draft, const Folder *folder, const char *name, Error *error) {
    draft->path = folder_file(folder, name);
    draft->draft_path = g_strconcat(folder->path, "/.", name, ".draft", nullptr);
    draft->file = fopen(draft->draft_path, "we");
    return draft->file || file_error(draft->draft_path, error);
}

static bool draft_publish(Draft *draft, Error *error) {
    bool whole = !ferror(draft->file);
    return (fclose(g_steal_pointer(&draft->file)) == 0 && whole &&
            rename(draft->draft_path, draft->path) == 0) ||
           file_error(draft->path, error);
}

static void draft_clear(Draft *draft) {
    if (draft->file)
        fclose(draft->file);
    if (draft->draft_path)
        unlink(draft->draft_path);
    g_free(draft->path);
    g_free(draft->draft_path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static void write_header(const Plan *plan, FILE *csv) {
    Cell cell = plan_cell(plan, 0);
    Result blank = result_new(&(Terms){});
    g_autoptr(GString) text = g_string_new(nullptr);
    row_write(&cell, &(Terms){}, 1, &blank, text);
    g_autoptr(cJSON) row = cJSON_Parse(text->str);
    csv_write_header(row, g_string_truncate(text, 0));
    fputs(text->str, csv);
}

static bool write_rows(const Folder *folder, Index *index, Summary *summary, Error *error) {
    g_auto(Draft) jsonl = {}, csv = {};
    if (!draft_open(&jsonl, folder, "results.jsonl", error) ||
        !draft_open(&csv, folder, "results.csv", error))
        return false;
    write_header(summary->plan, csv.file);
    g_autoptr(GString) line = g_string_new(nullptr);
    for (uint64_t cell = 0; cell < summary->plan->cells; cell++) {
        Entry entry = index_entry(index, cell);
        if (entry.tries == 0)
            continue;
        cJSON *row = index_read_row(index, &entry, line, error)
                         ? json_parse(line->str, line->len, LIMIT_FILE_NODES, error)
                         : nullptr;
        if (!row)
            return false;
        fputs(line->str, jsonl.file);
        csv_write_row(row, g_string_truncate(line, 0));
        fputs(line->str, csv.file);
        summary_add(summary, cell, entry.outcome, row);
    }
    return draft_publish(&jsonl, error) && draft_publish(&csv, error);
}

static void add_standings(const Summary *summary, const Grid *grid, GString *csv) {
    g_autofree Standing *standings = summary_ranking(summary, grid);
    for (const Standing *standing = standings; standing < standings + grid->entrants.count; standing++) {
        g_autoptr(cJSON) row = cJSON_CreateObject();
        cJSON_AddNumberToObject(row, "format", RESULT_FORMAT_VERSION);
        cJSON_AddStringToObject(row, "grid", grid->name);
        cJSON_AddNumberToObject(row, "rank", standing->rank);
        cJSON_AddStringToObject(row, "learner", standing->entrant->name);
        cJSON_AddNumberToObject(row, "solved", (double)standing->solved);
        cJSON_AddNumberToObject(row, "runs", (double)standing->runs);
        cJSON_AddNumberToObject(row, "queries", standing->queries);
        cJSON_AddNumberToObject(row, "requests", standing->requests);
        if (csv->len == 0)
            csv_write_header(row, csv);
        csv_write_row(row, csv);
    }
}

static bool write_ranking(const Folder *folder, const Summary *summary, Error *error) {
    g_autoptr(GString) csv = g_string_new(nullptr);
    for (size_t i = 0; i < summary->plan->grids.count; i++)
        if (summary->plan->grids.items[i]->outside)
            add_standings(summary, summary->plan->grids.items[i], csv);
    g_autofree char *path = folder_file(folder, "ranking.csv");
    return csv->len == 0 || file_write(path, csv->str, csv->len, 0666, error);
}

bool results_merge(const Folder *folder, const Plan *plan, bool only_complete, Summary **summary,
                   Error *error) {
    int turn = folder_take_turn(folder, error);
    if (turn < 0)
        return false;
    g_autoptr(Index) index = index_build(folder, plan, WHOLE_PLAN, error);
    bool merged = index != nullptr;
    if (index && (!only_complete || index_count(index) == plan->cells)) {
        *summary = summary_new(plan);
        merged = write_rows(folder, index, *summary, error) && write_ranking(folder, *summary, error) &&
                 report_write(folder, *summary, error);
    }
    close(turn);
    return merged;
}
