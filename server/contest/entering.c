/* Finds the run that a team is to play: the live one, the next, or one that it names. */
#include "server/contest/venue.h"

#include <inttypes.h>

enum { KEPT_PRACTICE_RUNS = 3, UNDELETED_RUNS = 4 };

/* The columns that enter_stored() reads. */
#define SELECT_RUN                                                                                           \
    "SELECT id, name, task, number, submitted,"                                                              \
    " (SELECT bytes FROM exchanges WHERE run = runs.id ORDER BY seq DESC, bytes DESC LIMIT 1) FROM runs "

/* With the first four and the reveal, a transcript can be traced to its seed. */
static void write_origin(const Contest *contest, const Play *play, int64_t number, GString *json) {
    json_write_text_member(json, "task", play->task->name);
    json_write_text_member(json, "team", play->run->owner);
    g_string_append_printf(json, ",\"number\":%" PRId64, number);
    json_write_text_member(json, "commitment", contest->commitment);
    task_write_scoring(play->task, json);
}

static Run *hand_out(Venue *venue, Request *request, Play *play, int64_t number) {
    play->used_at = g_get_monotonic_time();
    write_origin(venue->contest, play, number, request->reply);
    return run_ref(play->run);
}

static Run *enter_stored(Venue *venue, Request *request, const Rows *rows) {
    Play *play = g_hash_table_lookup(venue->plays, rows_text(rows, 1));
    if (!play) {
        play = play_new(venue->contest, venue->host.service,
                        rules_task(venue->contest->rules, rows_text(rows, 2)), request->peer->identity->name,
                        rows_integer(rows, 3));
        Run *run = play->run;
        g_free(run->id);
        run->id = g_strdup(rows_text(rows, 1));
        run->state = rows_integer(rows, 4) ? RUN_SUBMITTED : RUN_OPEN;
        run->logged |= run->state == RUN_SUBMITTED;
        play->row = rows_integer(rows, 0);
        play->bytes = play->committed_bytes = rows_integer(rows, 5);
        run->restore = play->bytes > 0 ? play_restore : nullptr;
        g_hash_table_insert(venue->plays, run->id, play);
    }
    return hand_out(venue, request, play, rows_integer(rows, 3));
}

/* The first that no run holds, or -1. A voided run gives its slot back. */
static int64_t free_slot(Store *store, const Team *team, const Task *task, Error *error) {
    g_auto(Rows) rows =
        store_select(store, "SELECT slot FROM runs WHERE team = ? AND task = ? AND NOT voided ORDER BY slot",
                     INTEGER(team->id), TEXT(task->name));
    int64_t slot = 0;
    while (rows_next(&rows) && rows_integer(&rows, 0) == slot)
        slot++;
    if (slot < task->instances * task->attempts)
        return slot;
    error_set(error, ERROR_NOT_ALLOWED, "this team has submitted %s of the task \"%s\"",
              slot == 1 ? "its one run" : "all its runs", task->name);
    return -1;
}

/* Practice has no end, so its older runs go, and a team that outruns their deletion waits for it. */
static bool discard_practice(Store *store, const Team *team, const Task *task, int64_t number,
                             int64_t run_bytes, Error *error) {
    if (store_run(store,
                  "SELECT total(bytes) FROM runs INDEXED BY runs_to_delete WHERE discarded AND team = ?",
                  INTEGER(team->id)) > UNDELETED_RUNS * run_bytes)
        return error_set(error, ERROR_UNAVAILABLE, "this team's older practice runs are still being deleted");
    int64_t run = store_run(
        store, "UPDATE runs SET discarded = 1 WHERE team = ? AND task = ? AND number = ? RETURNING id",
        INTEGER(team->id), TEXT(task->name), INTEGER(number - KEPT_PRACTICE_RUNS));
    if (run) /* a short one goes at once, so that a flood of them cannot pile up */
        delete_some_of_run(store, run);
    return true;
}

static void store_opening(Venue *venue, Play *play, int64_t number) {
    const Task *task = play->task;
    g_autoptr(GString) request = g_string_new("{\"op\":\"open\""), reply = g_string_new(nullptr);
    json_write_text_member(request, "target", task->name);
    g_string_append_c(request, '}');
    write_origin(venue->contest, play, number, reply);
    /* The teacher is not built yet, and the task knows all that the reply will tell of it. */
    g_autofree char *adversary = g_strndup(task->terms.target, strcspn(task->terms.target, ":"));
    Run unplayed = *play->run;
    unplayed.progress =
        (Progress){.teacher = &(Teacher){.class = task->class,
                                         .domain = task->domain,
                                         .strategy = task->terms.strategy ? task->terms.strategy : adversary},
                   .queries = task->terms.queries};
    run_describe(&unplayed, reply);
    journal_append(venue, play,
                   (Entry){.request = {request->str, request->len}, .reply = {reply->str, reply->len}});
}

static Run *start_next(Venue *venue, Request *request, const Team *team, const Task *task, Error *error) {
    const Contest *contest = venue->contest;
    Store *store = contest->store;
    int64_t number = 1 + store_run(store, "SELECT max(number) FROM runs WHERE team = ? AND task = ?",
                                   INTEGER(team->id), TEXT(task->name));
    int64_t slot = task->practice ? -1 : free_slot(store, team, task, error);
    if (task->practice ? !discard_practice(store, team, task, number, contest->rules->run_bytes, error)
                       : slot < 0)
        return nullptr;
    Play *play = play_new(contest, venue->host.service, task, team->name, number);
    g_hash_table_insert(venue->plays, play->run->id, play);
    play->is_new = true;
    play->row = store_run(store,
                          "INSERT INTO runs (name, team, task, number, slot, opened)"
                          " VALUES (?, ?, ?, ?, nullif(?, -1), ?) RETURNING id",
                          TEXT(play->run->id), INTEGER(team->id), TEXT(task->name), INTEGER(number),
                          INTEGER(slot), INTEGER(time_now()));
    store_opening(venue, play, number);
    return store_ok(store, error) ? hand_out(venue, request, play, number) : nullptr;
}

static const Task *find_task(const Contest *contest, const char *name, Error *error) {
    const Rules *rules = contest->rules;
    const Task *task = rules_task(rules, name);
    int64_t now = time_now();
    if (task && contest_shows(contest, task, now))
        return task;
    g_autoptr(GString) names = g_string_new(nullptr);
    for (size_t i = 0; i < rules->tasks.count; i++)
        if (contest_shows(contest, &rules->tasks.items[i], now))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", rules->tasks.items[i].name);
    g_autofree char *start = now < rules->start ? time_text(rules->start) : nullptr;
    if (start)
        error_set(error, ERROR_NOT_ALLOWED, "the contest starts at %s; its practice tasks are: %s", start,
                  names->len ? names->str : "none");
    else
        error_set(error, ERROR_UNKNOWN_TARGET, "there is no task \"%.60s\"; this contest's tasks are: %s",
                  name, names->len ? names->str : "none");
    return nullptr;
}

static bool check_request(const Request *request, const Terms *terms, Error *error) {
    if (!request->peer->identity)
        return error_set(error, ERROR_UNAUTHORIZED, "this server needs a token: send it with hello first");
    if (json_member(request->json, "definition"))
        return error_set(error, ERROR_NOT_ALLOWED,
                         "the terms of this run are fixed, so leave out definition");
    return terms_check_untouched(terms, error);
}

Run *venue_open(Host *host, Request *request, const Terms *terms, Error *error) {
    enum { NANOSECONDS_TO_STORE = 100000 };
    Venue *venue = (Venue *)host;
    Store *store = venue->contest->store;
    if (!check_request(request, terms, error))
        return nullptr;
    request->cost += NANOSECONDS_TO_STORE;
    const Task *task = venue_begin(venue, error) ? find_task(venue->contest, terms->target, error) : nullptr;
    const Team *team = venue_team(venue, request->peer);
    if (!task || !venue_admits(venue, request->peer, task, error))
        return nullptr;
    g_auto(Rows) live =
        store_select(store,
                     SELECT_RUN "WHERE team = ?1 AND task = ?2 AND NOT submitted AND NOT voided AND"
                                " number = (SELECT max(number) FROM runs WHERE team = ?1 AND task = ?2)",
                     INTEGER(team->id), TEXT(task->name));
    return rows_next(&live) ? enter_stored(venue, request, &live)
                            : start_next(venue, request, team, task, error);
}

bool venue_resume(Request *request, Error *error) {
    Venue *venue = venue_of(request);
    Store *store = venue->contest->store;
    peer_leave_run(request->peer);
    const char *id = json_read_string(json_member(request->json, "run"), "run", error);
    if (!id || !venue_begin(venue, error))
        return false;
    g_auto(Rows) rows =
        store_select(store, SELECT_RUN "WHERE name = ? AND team = ? AND NOT voided AND NOT discarded",
                     TEXT(id), INTEGER(venue_team(venue, request->peer)->id));
    if (!rows_next(&rows))
        return store_ok(store, error) &&
               error_set(error, ERROR_NO_RUN, "this team has no such run, or the organiser has voided it");
    request->run = enter_stored(venue, request, &rows);
    return true;
}
