#include "server/contest/chores.h"

#include "server/log.h"

#include <uv.h>

enum { PAUSE_MICROSECONDS = 250000, DELETED_ROWS = 256, DELETED_BYTES = 1 << 20, YIELD_MICROSECONDS = 500 };

struct Chore {
    Contest *contest;
    ChoreWork *work;
    uv_thread_t thread; /* libuv's, since ThreadSanitizer cannot see GLib's locks */
    uv_mutex_t lock;
    uv_cond_t alarm;
    atomic_bool stopping;
};

static bool rest(Chore *chore) {
    uv_mutex_lock(&chore->lock);
    if (!chore->stopping)
        uv_cond_timedwait(&chore->alarm, &chore->lock, PAUSE_MICROSECONDS * UINT64_C(1000));
    uv_mutex_unlock(&chore->lock);
    return !chore->stopping;
}

static void repeat(void *data) {
    Chore *chore = data;
    Error error = {}, logged = {};
    do {
        if (chore->work(chore->contest, &chore->stopping, &error) || chore->stopping)
            continue;
        store_abandon(chore->contest->store);
        if (strcmp(error.message, logged.message) != 0)
            log_event("chore failed", error.message);
        logged = error;
    } while (rest(chore));
}

Chore *chore_start(const char *folder, ChoreWork *work, Error *error) {
    Contest *contest = contest_open(folder, STORE_WRITE, error);
    if (!contest)
        return nullptr;
    Chore *chore = g_new(Chore, 1);
    *chore = (Chore){.contest = contest, .work = work};
    if (uv_mutex_init(&chore->lock) || uv_cond_init(&chore->alarm) ||
        uv_thread_create(&chore->thread, repeat, chore))
        g_error("cannot start a thread");
    return chore;
}

void chore_stop(Chore *chore) {
    if (!chore)
        return;
    uv_mutex_lock(&chore->lock);
    chore->stopping = true;
    uv_cond_signal(&chore->alarm);
    uv_mutex_unlock(&chore->lock);
    uv_thread_join(&chore->thread);
    uv_cond_destroy(&chore->alarm);
    uv_mutex_destroy(&chore->lock);
    contest_close(chore->contest);
    g_free(chore);
}

void delete_some_of_run(Store *store, int64_t run) {
    store_begin(store);
    store_run(store,
              "WITH first AS (SELECT id, bytes FROM exchanges WHERE run = ? ORDER BY seq, bytes LIMIT ?)"
              " DELETE FROM exchanges WHERE id IN"
              " (SELECT id FROM first WHERE bytes <= (SELECT min(bytes) FROM first) + ?)",
              INTEGER(run), INTEGER(DELETED_ROWS), INTEGER(DELETED_BYTES));
    store_run(store, "DELETE FROM runs WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM exchanges WHERE run = ?1)",
              INTEGER(run));
}

bool chore_tidy(Contest *contest, const atomic_bool *stopping, Error *error) {
    Store *store = contest->store;
    store_flush(store);
    int64_t until = g_get_monotonic_time() + PAUSE_MICROSECONDS;
    for (int64_t run = 0; !*stopping && g_get_monotonic_time() < until &&
                          (run = store_run(store, "SELECT id FROM runs WHERE discarded"));) {
        delete_some_of_run(store, run);
        if (!store_finish(store, error))
            return false;
        g_usleep(YIELD_MICROSECONDS);
    }
    return store_ok(store, error);
}
