#include "server/contest/play.h"

#include "protocol/reveal.h"
#include "server/contest/squeeze.h"
#include "server/replay.h"

static double measure(const Run *run, const Concept *hypothesis) {
    const Play *play = run->host_data;
    Teacher *teacher = run->progress.teacher;
    g_autoptr(Target) target = teacher->methods->witness(teacher);
    return sample_accuracy(&play->task->sample, target, run->terms.seed, hypothesis);
}

Play *play_new(const Contest *contest, Service *service, const Task *task, const char *team, int64_t number) {
    g_autofree char *seed = reveal_seed(contest->secret, task->name, team, number);
    Terms terms = task->terms;
    terms.seed = seed;
    Run *run = run_new(service, &terms, task->target, task->name);
    Play *play = g_new(Play, 1);
    *play = (Play){.run = run, .folder = contest->folder, .rules = rules_ref(contest->rules), .task = task};
    run->owner = g_strdup(team);
    run->resumable = true;
    run->logged = task->practice; /* which has no end, and so could fill the disk through the log */
    run->measure = task->scoring == SCORING_ACCURACY ? measure : nullptr;
    run->host_data = play;
    return play;
}

void play_free(Play *play) {
    run_unref(play->run);
    rules_unref(play->rules);
    g_free(play);
}

static GBytes *line_of_column(const Rows *rows, int column) {
    g_autoptr(GBytes) stored = rows_bytes(rows, column);
    GString *line = g_string_new(nullptr);
    unsqueeze(stored, line);
    return g_string_free_to_bytes(line);
}

Exchange exchange_of_row(const Rows *rows) {
    return (Exchange){line_of_column(rows, 0), line_of_column(rows, 1)};
}

Store *journal_open(const char *folder, Error *error) {
    Store *store = store_open(folder, STORE_READ, error);
    if (!store)
        error_set(error, ERROR_UNAVAILABLE, "the server cannot read its journal");
    return store;
}

/* One at a time, so that a slow replay holds no snapshot, which would keep the database's log growing. */
static Exchange next_exchange(Store *store, int64_t run, int64_t place[2]) {
    g_auto(Rows) rows = store_select(store,
                                     "SELECT request, reply, seq, bytes FROM exchanges WHERE run = ? AND "
                                     "(seq, bytes) > (?, ?) ORDER BY seq, bytes LIMIT 1",
                                     INTEGER(run), INTEGER(place[0]), INTEGER(place[1]));
    if (!rows_next(&rows))
        return (Exchange){};
    place[0] = rows_integer(&rows, 2);
    place[1] = rows_integer(&rows, 3);
    return exchange_of_row(&rows);
}

/* It reads only what is committed, which is all there is: a run with more is never unloaded. */
bool play_restore(Run *run, Error *error) {
    const Play *play = run->host_data;
    g_autoptr(Store) store = journal_open(play->folder, error);
    int64_t place[2] = {0, 0};
    bool same = store;
    for (Exchange exchange; same && (exchange = next_exchange(store, play->row, place)).request;
         exchange_clear(&exchange))
        same = replay_exchange(run, &exchange, error);
    return same && store_ok(store, error);
}
