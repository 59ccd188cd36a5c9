#include "client/arena/sweep.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { TICK_MS = 250 };
constexpr double GOLDEN_RATIO = 0.6180339887498949;

/* What the threads share. */
typedef struct Work {
    Sweep *sweep;
    const Index *index;
    uint64_t stride;
    int stop; /* readable once the work is over, for whatever reason */

    GMutex lock; /* for all below */
    Journal *journal;
    uint64_t steps;
    unsigned started, running;
    bool stopping;
    Error failure;
} Work;

uint32_t shard_of(uint64_t cell, uint32_t count) {
    uint64_t fraction = (cell * UINT64_C(0x9E3779B97F4A7C15)) >> 32;
    return (uint32_t)((fraction * count) >> 32);
}

bool is_wanted(Entry entry, bool retry_failed) {
    return entry.tries == 0 ||
           (retry_failed && !outcome_is_success(entry.outcome) && entry.outcome != OUTCOME_SKIPPED);
}

/* The try that the cell is due for here, or 0. */
static unsigned try_due(const Work *work, uint64_t cell) {
    const Sweep *sweep = work->sweep;
    if (shard_of(cell, sweep->shard.count) != sweep->shard.index)
        return 0;
    Entry entry = index_entry(work->index, cell);
    return is_wanted(entry, sweep->retry_failed) ? entry.tries + 1 : 0;
}

/* Steps of this length visit every cell, with cheap and costly ones mixed, so the time left can be told. */
static uint64_t choose_stride(uint64_t cells) {
    for (uint64_t stride = (uint64_t)((double)cells * GOLDEN_RATIO) + 1;; stride++) {
        uint64_t a = stride, b = cells;
        while (b > 0) {
            uint64_t rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1)
            return stride;
    }
}

static unsigned take_cell(Work *work, uint64_t *cell) {
    [[maybe_unused]] g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&work->lock);
    unsigned due = 0;
    while (!due && !work->stopping && work->steps < work->sweep->plan->cells) {
        *cell = work->steps++ * work->stride % work->sweep->plan->cells;
        due = try_due(work, *cell);
    }
    return due;
}

/* With the lock held. */
static void stop(Work *work) {
    work->stopping = true;
    eventfd_write(work->stop, 1);
}

static void run_cell(Work *work, Umpire *umpire, uint64_t number, unsigned due) {
    Sweep *sweep = work->sweep;
    Cell cell = plan_cell(sweep->plan, number);
    g_auto(Terms) terms = cell_terms(&cell, sweep->folder->secret);
    Result result;
    Error error;
    bool ran = umpire_run(umpire, sweep->folder, &cell, &terms, work->stop, &result, &error);

    [[maybe_unused]] g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&work->lock);
    /* Whatever stops the sweep may have hit this run too: a scheduler signals every process of a job. */
    if (work->stopping || (!(ran && outcome_is_success(result.outcome)) && interrupts_pending()))
        return;
    if (ran && journal_append(work->journal, &cell, &terms, due, &result, &error)) {
        sweep->ran++;
        return;
    }
    work->failure = error;
    stop(work);
}

static void *run_cells(void *data) {
    Work *work = data;
    g_auto(Umpire) umpire = {.plan = work->sweep->plan, .venue = work->sweep->venue};
    g_mutex_lock(&work->lock);
    umpire.preferred = (size_t)work->sweep->shard.index * work->sweep->jobs + work->started++;
    g_mutex_unlock(&work->lock);
    uint64_t cell = 0;
    for (unsigned due; (due = take_cell(work, &cell));)
        run_cell(work, &umpire, cell, due);
    g_mutex_lock(&work->lock);
    if (--work->running == 0)
        stop(work);
    g_mutex_unlock(&work->lock);
    return nullptr;
}

static void watch(Work *work, uint64_t total, int interrupts) {
    Progress progress = progress_start(total);
    struct pollfd watched[] = {{work->stop, POLLIN, 0}, {interrupts, POLLIN, 0}};
    while (poll(watched, G_N_ELEMENTS(watched), TICK_MS) <= 0) {
        g_mutex_lock(&work->lock);
        uint64_t done = work->sweep->ran;
        g_mutex_unlock(&work->lock);
        progress_show(&progress, done);
    }
    progress_end(&progress);
    g_mutex_lock(&work->lock);
    stop(work);
    g_mutex_unlock(&work->lock);
}

static void run_threads(Work *work, uint64_t total) {
    unsigned count = work->running = (unsigned)MIN(work->sweep->jobs, total);
    g_autofree GThread **threads = g_new(GThread *, count);
    int interrupts = interrupts_catch();
    for (unsigned i = 0; i < count; i++)
        threads[i] = g_thread_new("umpire", run_cells, work);
    watch(work, total, interrupts);
    work->sweep->signal = interrupts_release(interrupts);
    for (unsigned i = 0; i < count; i++)
        g_thread_join(threads[i]);
}

bool sweep_run(Sweep *sweep, Error *error) {
    g_auto(Journal) journal = {};
    g_autoptr(Index) index = journal_open(&journal, sweep->folder, sweep->shard, error)
                                 ? index_build(sweep->folder, sweep->plan, sweep->shard, error)
                                 : nullptr;
    if (!index)
        return false;
    Work work = {sweep, index, choose_stride(sweep->plan->cells), eventfd(0, EFD_CLOEXEC),
                 .journal = &journal};
    uint64_t total = 0;
    for (uint64_t cell = 0; cell < sweep->plan->cells; cell++)
        total += try_due(&work, cell) > 0;
    g_mutex_init(&work.lock);
    if (total > 0)
        run_threads(&work, total);
    g_mutex_clear(&work.lock);
    close(work.stop);
    *error = work.failure;
    return work.failure.code == ERROR_NONE;
}
