#include "server/web/site.h"

#include "server/contest/organiser.h"
#include "server/contest/standings.h"
#include "server/web/pages.h"

#include <inttypes.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"
#define JSON "application/json"

enum { OK = 200, NOT_FOUND = 404, UNAVAILABLE = 503 };
enum { SILENT_LOOP_MICROSECONDS = 10 * G_USEC_PER_SEC, REST_TIMES_WORK = 10, NEGLIGIBLE_MICROSECONDS = 2000 };

static Document message(unsigned status, const char *text) {
    return (Document){status, PLAIN_TEXT, g_bytes_new_static(text, strlen(text))};
}

static Document written(const char *type, GString *text) {
    return (Document){OK, type, g_string_free_to_bytes(text)};
}

static Document unavailable() {
    return message(UNAVAILABLE, "the contest's database cannot be read\n");
}

static GString *start_json(const Contest *contest, int64_t now) {
    const Rules *rules = contest->rules;
    GString *json = g_string_new("{\"version\":1");
    json_write_text_member(json, "name", rules->name);
    time_write_member(json, "start", rules->start);
    time_write_member(json, "freeze", rules->freeze);
    time_write_member(json, "end", contest_deadline(contest, 0));
    g_string_append_printf(json, ",\"frozen\":%s,\"revealed\":%s",
                           contest_is_frozen(contest, now) ? "true" : "false",
                           contest->revealed ? "true" : "false");
    json_write_text_member(json, "commitment", contest->commitment);
    return json;
}

/* Where they are costly, they take a tenth of this thread's time at most, however many people watch. */
static bool update_standings(Site *site, int64_t now) {
    Contest *contest = site->contest;
    int64_t started = g_get_monotonic_time(), version = store_run(contest->store, "PRAGMA data_version");
    int64_t phase = contest->last_act << 3 | (now >= contest->rules->start) << 2 |
                    contest_is_frozen(contest, now) << 1 | contest_is_over(contest, now);
    if (site->json && phase == site->phase && (version == site->data_version || started < site->good_until))
        return true;
    g_auto(Standings) standings = {};
    if (!standings_compute(contest, AUDIENCE_PUBLIC, now, &standings, &(Error){}))
        return false;
    GString *json = start_json(contest, now), *csv = g_string_new("\xEF\xBB\xBF"); /* Excel needs the mark */
    standings_write_json(&standings, json);
    standings_write_csv(&standings, csv);
    g_bytes_unref(site->json);
    g_bytes_unref(site->csv);
    site->json = g_string_free_to_bytes(g_string_append(json, "}\n"));
    site->csv = g_string_free_to_bytes(csv);
    site->phase = phase;
    site->data_version = version;
    site->good_until =
        started + (g_get_monotonic_time() - started - NEGLIGIBLE_MICROSECONDS) * REST_TIMES_WORK;
    return true;
}

static Document standings_json(Site *site, int64_t now) {
    return update_standings(site, now) ? (Document){OK, JSON, g_bytes_ref(site->json)} : unavailable();
}

static Document standings_csv(Site *site, int64_t now) {
    return update_standings(site, now) ? (Document){OK, "text/csv; charset=utf-8", g_bytes_ref(site->csv)}
                                       : unavailable();
}

static Document info(Site *site, int64_t now) {
    const Contest *contest = site->contest;
    const Rules *rules = contest->rules;
    GString *json = start_json(contest, now);
    json_write_text_member(json, "address", rules->address ? rules->address : site->game_address);
    json_write_text_member(json, "pin", site->pin);
    size_t start = g_string_append(json, ",\"tasks\":[")->len;
    for (size_t i = 0; i < rules->tasks.count; i++) {
        const Task *task = &rules->tasks.items[i];
        if (!contest_shows(contest, task, now))
            continue;
        json_write_string(g_string_append(json, json->len > start ? ",{\"name\":" : "{\"name\":"),
                          task->name);
        task_write_public(task, json);
        g_string_append_c(json, '}');
    }
    g_auto(Rows) editions = store_select(contest->store, "SELECT commitment, time FROM editions ORDER BY id");
    for (start = g_string_append(json, "],\"commitments\":[")->len; rows_next(&editions);) {
        json_write_string(g_string_append(json, json->len > start ? ",{\"commitment\":" : "{\"commitment\":"),
                          rows_text(&editions, 0));
        time_write_member(json, "time", rows_integer(&editions, 1));
        g_string_append_c(json, '}');
    }
    return written(JSON, g_string_append(json, "]}\n"));
}

static Document reveal(Site *site, int64_t) {
    if (!site->contest->revealed)
        return message(NOT_FOUND, "the organiser has not revealed the secret yet\n");
    g_autoptr(GString) json = g_string_new(nullptr);
    return contest_write_reveal(site->contest, json, &(Error){}) ? written(JSON, g_steal_pointer(&json))
                                                                 : unavailable();
}

static Document health(Site *site, int64_t) {
    if (g_get_monotonic_time() - site->vitals->ticked_at > SILENT_LOOP_MICROSECONDS)
        return message(UNAVAILABLE, "the server does not answer\n");
    return site->vitals->storing ? message(OK, "ok\n")
                                 : message(UNAVAILABLE, "the journal cannot be written\n");
}

static void start_metric(GString *text, const char *name, const char *help) {
    g_string_append_printf(text, "# HELP querent_%s %s\n# TYPE querent_%s %s\n", name, help, name,
                           g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void write_metric(GString *text, const char *name, const char *help, uint64_t value) {
    start_metric(text, name, help);
    g_string_append_printf(text, "querent_%s %" PRIu64 "\n", name, value);
}

/* No metric tells of a verdict, and in a freeze none tells how much is being asked. */
static Document metrics(Site *site, int64_t now) {
    const Vitals *vitals = site->vitals;
    bool frozen = contest_is_frozen(site->contest, now);
    GString *text = g_string_new(nullptr);
    write_metric(text, "storing", "1 if the last write to the journal worked.", vitals->storing);
    write_metric(text, "failed_commits_total", "Loop turns whose requests were refused.",
                 vitals->failed_commits);
    write_metric(text, "connections", "Open connections.", vitals->connections);
    write_metric(text, "teams", "Teams enrolled.",
                 (uint64_t)store_run(site->contest->store, "SELECT count(*) FROM teams"));
    write_metric(text, "frozen", "1 while the standings are frozen.", frozen);
    if (!frozen) {
        write_metric(text, "runs_loaded", "Runs held in memory.", vitals->runs_loaded);
        write_metric(text, "requests_total", "Queries and submissions taken, in lines.", vitals->requests);
        write_metric(text, "journal_bytes_total", "Bytes handed to the journal.", vitals->journal_bytes);
        start_metric(text, "queries_total", "Queries taken.");
        for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
            g_string_append_printf(text, "querent_queries_total{kind=\"%s\"} %" PRIu64 "\n",
                                   query_kinds[kind].name, vitals->queries[kind]);
    }
    return written("text/plain; version=0.0.4; charset=utf-8", text);
}

static const struct {
    const char *path;
    Document (*get)(Site *site, int64_t now);
} routes[] = {
    {"/standings.json", standings_json},
    {"/standings.csv", standings_csv},
    {"/info.json", info},
    {"/reveal.json", reveal},
    {"/healthz", health},
    {"/metrics", metrics},
};

static Document page_at(const char *path) {
    for (const Page *page = pages; page->path; page++)
        if (strcmp(page->path, path) == 0)
            return (Document){OK, page->type, g_bytes_new_static(page->bytes, page->size)};
    return message(NOT_FOUND, "there is no such page\n");
}

Document site_get(Site *site, const char *path) {
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        if (strcmp(routes[i].path, path) != 0)
            continue;
        Document document =
            contest_begin(site->contest, &(Error){}) ? routes[i].get(site, time_now()) : unavailable();
        store_abandon(site->contest->store);
        return document;
    }
    return page_at(path);
}

void site_clear(Site *site) {
    contest_close(site->contest);
    g_bytes_unref(site->json);
    g_bytes_unref(site->csv);
    g_free(site->game_address);
    g_free(site->pin);
}
