#include "server/contest/standings.h"

#include <math.h>

constexpr int FULL_SCORE = 100 * 100;
enum { TEAM, BASELINE, TASK, SLOT, TIME, CORRECT, ACCURACY, COST, REFERENCE };

/* From 0 to 1. The added ones keep a solve worth something where either cost is 0. */
static double run_score(const Task *task, const Rows *run) {
    if (task->scoring == SCORING_ACCURACY)
        return MAX(2 * rows_real(run, ACCURACY) - 1, 0);
    double reference = rows_real(run, REFERENCE) + 1, cost = rows_real(run, COST) + 1;
    return rows_integer(run, CORRECT) ? reference / (reference + cost) : 0;
}

static void count_run(Entrant *entrant, Cell *cell, const Task *task, const Rows *run) {
    bool correct = rows_integer(run, CORRECT);
    cell->submitted++;
    cell->correct += correct;
    if (correct && task->scoring == SCORING_EXACT && !rows_text(run, REFERENCE)) {
        cell->pending = true;
        return;
    }
    cell->attempts = cell->attempts ? cell->attempts : g_new0(double, (gsize)task->attempts);
    double sum = cell->attempts[rows_integer(run, SLOT) / task->instances] += run_score(task, run);
    int64_t score = MAX(llround(FULL_SCORE * sum / (double)task->instances), sum > 0);
    if (score <= cell->score)
        return;
    entrant->total += score - cell->score;
    cell->score = score;
    if (!entrant->baseline)
        array_push(&entrant->progress, (Milestone){rows_integer(run, TIME), entrant->total});
}

static Entrant *add_entrant(Standings *standings, const char *name) {
    Entrant *entrant = g_new(Entrant, 1);
    *entrant = (Entrant){.name = g_strdup(name), .cells = g_new0(Cell, standings->tasks.count)};
    g_ptr_array_add(standings->entrants, entrant);
    return entrant;
}

static void add_teams(Store *store, Audience audience, Standings *standings, GHashTable *teams) {
    g_auto(Rows) rows = store_select(
        store,
        "SELECT id, name, disqualified, iif(?1, members, NULL) FROM teams WHERE ?1 OR NOT disqualified",
        INTEGER(audience == AUDIENCE_ORGANISER));
    while (rows_next(&rows)) {
        Entrant *entrant = add_entrant(standings, rows_text(&rows, 1));
        entrant->disqualified = rows_integer(&rows, 2);
        entrant->members = g_strdup(rows_text(&rows, 3));
        g_hash_table_insert(teams, GSIZE_TO_POINTER(rows_integer(&rows, 0)), entrant);
    }
}

static int64_t reached_at(const Entrant *entrant) {
    return entrant->progress.count ? array_last(&entrant->progress).time : NEVER;
}

static int compare_entrants(gconstpointer a, gconstpointer b) {
    const Entrant *one = *(Entrant *const *)a, *other = *(Entrant *const *)b;
    if (one->disqualified != other->disqualified)
        return one->disqualified - other->disqualified;
    if (one->total != other->total)
        return one->total > other->total ? -1 : 1;
    if (reached_at(one) != reached_at(other))
        return reached_at(one) < reached_at(other) ? -1 : 1;
    return one->baseline != other->baseline ? one->baseline - other->baseline
                                            : strcmp(one->name, other->name);
}

static void rank(GPtrArray *entrants) {
    g_ptr_array_sort(entrants, compare_entrants);
    const Entrant *above = nullptr;
    int64_t place = 0;
    for (guint i = 0; i < entrants->len; i++) {
        Entrant *entrant = entrants->pdata[i];
        if (entrant->baseline || entrant->disqualified)
            continue;
        place++;
        bool tied = above && above->total == entrant->total && reached_at(above) == reached_at(entrant);
        entrant->rank = tied ? above->rank : place;
        above = entrant;
    }
}

static size_t column_of(const Standings *standings, const char *task) {
    size_t column = 0;
    while (column < standings->tasks.count && strcmp(standings->tasks.items[column]->name, task) != 0)
        column++;
    return column;
}

bool standings_compute(Contest *contest, Audience audience, int64_t now, Standings *standings, Error *error) {
    Rules *rules = contest->rules;
    bool sees_all = audience == AUDIENCE_ORGANISER;
    *standings = (Standings){.rules = rules_ref(rules), .entrants = g_ptr_array_new()};
    for (size_t i = 0; i < rules->tasks.count; i++)
        if (!rules->tasks.items[i].practice &&
            (sees_all || contest_shows(contest, &rules->tasks.items[i], now)))
            array_push(&standings->tasks, &rules->tasks.items[i]);
    g_autoptr(GHashTable) teams = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) baselines = g_hash_table_new(g_str_hash, g_str_equal);
    add_teams(contest->store, audience, standings, teams);
    for (size_t i = 0; i < rules->baselines.count; i++) {
        Entrant *entrant = add_entrant(standings, rules->baselines.items[i]);
        entrant->baseline = true;
        g_hash_table_insert(baselines, entrant->name, entrant);
    }

    g_auto(Rows) run = store_select(
        contest->store,
        "SELECT team, baseline, task, slot, submitted, correct, accuracy, cost, reference FROM runs WHERE "
        "slot IS"
        " NOT NULL AND submitted AND NOT voided AND (submitted < ? OR team IS NULL) ORDER BY submitted, id",
        INTEGER(sees_all || contest->revealed ? NEVER : rules->freeze));
    while (rows_next(&run)) {
        const char *baseline = rows_text(&run, BASELINE);
        Entrant *entrant = baseline ? g_hash_table_lookup(baselines, baseline)
                                    : g_hash_table_lookup(teams, GSIZE_TO_POINTER(rows_integer(&run, TEAM)));
        size_t column = column_of(standings, rows_text(&run, TASK));
        const Task *task =
            entrant && column < standings->tasks.count ? standings->tasks.items[column] : nullptr;
        if (task && (!baseline || sees_all || contest_shows_baselines(contest, task, now)))
            count_run(entrant, &entrant->cells[column], task, &run);
    }
    rank(standings->entrants);
    return store_ok(contest->store, error);
}

void standings_clear(Standings *standings) {
    if (!standings->entrants)
        return;
    for (guint i = 0; i < standings->entrants->len; i++) {
        Entrant *entrant = standings->entrants->pdata[i];
        for (size_t column = 0; column < standings->tasks.count; column++)
            g_free(entrant->cells[column].attempts);
        g_free(entrant->cells);
        g_free(entrant->name);
        g_free(entrant->members);
        array_free(&entrant->progress);
        g_free(entrant);
    }
    g_ptr_array_unref(standings->entrants);
    array_free(&standings->tasks);
    rules_unref(standings->rules);
}
