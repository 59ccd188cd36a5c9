/* Stores each answered request, in one transaction a loop turn. */
#include "server/contest/squeeze.h"
#include "server/contest/venue.h"
#include "server/log.h"

#include <inttypes.h>

enum { BYTES_A_ROW = 64, NANOSECONDS_A_ROW = 4000, NANOSECONDS_A_BYTE = 1 };

static bool permits(Host *host, const Request *request, Error *error) {
    Venue *venue = (Venue *)host;
    const Play *play = request->run->host_data;
    if (!venue_begin(venue, error) || !venue_admits(venue, request->peer, play->task, error))
        return false;
    if (play->voided)
        return error_set(error, ERROR_NO_RUN, "the organiser has voided this run; open starts another");
    int64_t most = venue->contest->rules->run_bytes;
    return request->operation == &operation_submit || play->bytes + (int64_t)request->line.length <= most ||
           error_set(error, ERROR_TOO_LARGE,
                     "a run's transcript may take %" PRId64
                     " MB, and this request would pass that; submit still works",
                     most >> 20);
}

/* Later exchanges without a seq of their own repeat it, so the first is the one. */
static bool recall(Host *host, Run *run, uint64_t seq, Exchange *exchange, Error *error) {
    Store *store = ((Venue *)host)->contest->store;
    g_auto(Rows) rows = store_select(
        store, "SELECT request, reply FROM exchanges WHERE run = ? AND seq = ? ORDER BY bytes LIMIT 1",
        INTEGER(((Play *)run->host_data)->row), INTEGER(seq));
    if (rows_next(&rows))
        *exchange = exchange_of_row(&rows);
    return store_ok(store, error);
}

void journal_append(Venue *venue, Play *play, Entry entry) {
    Store *store = venue->contest->store;
    if (!play->uncommitted)
        g_ptr_array_add(venue->uncommitted, play);
    play->uncommitted = true;
    play->bytes += entry.bytes;
    GString *both = g_string_truncate(venue->squeezed, 0);
    squeeze(entry.request, both);
    size_t split = both->len;
    squeeze(entry.reply, both);
    store_begin(store);
    store_run(store,
              "INSERT INTO exchanges (run, seq, bytes, request, reply, echo) VALUES (?, ?, ?, ?, ?, ?)",
              INTEGER(play->row), INTEGER(entry.seq), INTEGER(play->bytes), BLOB(both->str, split),
              BLOB(both->str + split, both->len - split), BLOB(entry.echo.text, entry.echo.length));
}

static void store_result(Store *store, Play *play) {
    const Progress *progress = &play->run->progress;
    g_autoptr(GString) counts = g_string_new(nullptr);
    counts_write(&progress->counts, counts);
    play->submitting = true;
    store_run(store,
              "UPDATE runs SET submitted = ?, correct = ?, accuracy = iif(?, ?, NULL), cost = ?, counts = ?, "
              "bytes = ? "
              "WHERE id = ?",
              INTEGER(time_now()), INTEGER(progress->correct),
              INTEGER(play->task->scoring == SCORING_ACCURACY), REAL(progress->accuracy),
              REAL(task_cost(play->task, &progress->counts)), TEXT(counts->str), INTEGER(play->bytes),
              INTEGER(play->row));
}

static bool record(Host *host, Request *request, Error *error) {
    Venue *venue = (Venue *)host;
    Run *run = request->run;
    Line reply = {request->reply->str + request->members, request->reply->len - request->members};
    Line echo = {request->reply->str + 1, request->outcome - 1};
    size_t bytes = BYTES_A_ROW + request->line.length + echo.length + reply.length;
    run->restore = play_restore;
    journal_append(venue, run->host_data,
                   (Entry){run->progress.seq, (int64_t)bytes, request->line, echo, reply});
    if (request->operation == &operation_submit)
        store_result(venue->contest->store, run->host_data);
    else
        venue->vitals->queries[request->kind] += query_count(&request->received.query);
    venue->vitals->requests++;
    venue->vitals->journal_bytes += bytes;
    request->cost += NANOSECONDS_A_ROW + bytes * NANOSECONDS_A_BYTE;
    return store_ok(venue->contest->store, error);
}

static void settle(Play *play, bool committed) {
    if (!committed) {
        play->bytes = play->committed_bytes;
        play->run->stale = true;
    }
    if (!committed && play->is_new) { /* its row's id will be given to another */
        play->row = 0;
        play->run->logged = true;
        run_end(play->run, RUN_LEFT);
    }
    if (committed && play->submitting)
        run_end(play->run, RUN_SUBMITTED);
    play->committed_bytes = play->bytes;
    play->uncommitted = play->is_new = play->submitting = false;
}

static bool commit(Host *host, Error *error) {
    Venue *venue = (Venue *)host;
    bool committed = store_finish(venue->contest->store, error);
    venue->begun = false;
    if (committed && venue->uncommitted->len == 0)
        return true;
    for (guint i = 0; i < venue->uncommitted->len; i++)
        settle(venue->uncommitted->pdata[i], committed);
    g_ptr_array_set_size(venue->uncommitted, 0);
    if (committed != venue->vitals->storing)
        log_event(committed ? "storing again" : "not storing", committed ? nullptr : error->message);
    venue->vitals->storing = committed;
    venue->vitals->failed_commits += !committed;
    return committed;
}

const Journal contest_journal = {.permits = permits, .recall = recall, .record = record, .commit = commit};
