#include "client/learners/frugal_meq/learning.h"

void learning_contradicted(Learning *run) {
    if (!run->failed)
        error_set(
            run->error, ERROR_NOT_LEARNED,
            "the answers fit no %s formula: the target is outside the class, or the teacher contradicts "
            "itself",
            run->scheduler.oracle->class->name);
    run->failed = true;
}

/* A state's rounds as a search. A round may be too large for one batch. */
typedef struct Task {
    Search search;
    const Phase *phase;
    void *state;
    ByteArray labels; /* one for each query of the round */
    size_t asked, heard;
} Task;

static void ask_task(Search *search, Scheduler *scheduler) {
    Task *task = (Task *)search;
    if (task->asked == task->labels.count) {
        array_resize(&task->labels, task->phase->plan(task->state));
        task->asked = task->heard = 0;
    }
    for (; task->asked < task->labels.count && scheduler_has_room(scheduler); task->asked++)
        task->phase->make(task->state, task->asked, vectors_add(&scheduler->batch.vectors, nullptr));
}

static void hear_task(Search *search, Scheduler *, const uint8_t *labels) {
    Task *task = (Task *)search;
    memcpy(task->labels.items + task->heard, labels, task->asked - task->heard);
    task->heard = task->asked;
    if (task->heard == task->labels.count)
        task->phase->hear(task->state, task->labels.items);
}

void learning_work(Learning *run, const Phase *phase, void *states, size_t count, size_t state_size) {
    static const SearchMethods methods = {.ask = ask_task, .hear = hear_task};
    if (run->failed)
        return;
    g_autofree Task *tasks = g_new(Task, count);
    for (size_t i = 0; i < count; i++) {
        tasks[i] = (Task){.search = {&methods}, .phase = phase, .state = (char *)states + i * state_size};
        scheduler_start(&run->scheduler, &tasks[i].search);
    }
    run->failed = !scheduler_run(&run->scheduler, run->error);
    for (size_t i = 0; i < count; i++)
        array_free(&tasks[i].labels);
}

typedef struct Batch {
    size_t unheard;
    PointMaker *make;
    void *state;
    uint8_t *labels;
} Batch;

static size_t plan_batch(void *state) {
    return ((Batch *)state)->unheard;
}

static void make_batch(void *state, size_t index, uint64_t *point) {
    const Batch *batch = state;
    batch->make(batch->state, index, point);
}

static void hear_batch(void *state, const uint8_t *labels) {
    Batch *batch = state;
    memcpy(batch->labels, labels, batch->unheard);
    batch->unheard = 0;
}

uint8_t *learning_ask(Learning *run, size_t count, PointMaker *make, void *state) {
    Batch batch = {count, make, state, g_malloc0(count)};
    learning_work(run, &(Phase){plan_batch, make_batch, hear_batch}, &batch, 1, sizeof batch);
    return batch.labels;
}

static void copy_vector(void *state, size_t index, uint64_t *point) {
    const Vectors *vectors = state;
    point_set(point, vectors_at(vectors, index), vectors->n);
}

bool learning_ask_one(Learning *run, const uint64_t *point) {
    g_autofree uint8_t *labels =
        learning_ask(run, 1, copy_vector, &(Vectors){run->n, 1, {.items = (uint64_t *)point}});
    return labels[0];
}

uint32_t learning_trials(const Learning *run, size_t searches) {
    enum { MANY_SEARCHES = 8 };
    return run->hasty && searches < MANY_SEARCHES ? MOST_TRIALS : 1;
}

static size_t plan_trials(void *state) {
    Bisector *bisector = state;
    return bisection_plan(&bisector->bisection, bisector->most_trials);
}

static void make_trial(void *state, size_t index, uint64_t *point) {
    const Bisector *bisector = state;
    bisector->make(state, bisector->bisection.trials[index], point);
}

static void hear_trials(void *state, const uint8_t *labels) {
    Bisector *bisector = state;
    bisection_hear(&bisector->bisection, labels, bisector->wanted);
}

void learning_bisect(Learning *run, void *states, size_t count, size_t state_size) {
    for (size_t i = 0; i < count; i++)
        ((Bisector *)((char *)states + i * state_size))->most_trials = learning_trials(run, count);
    learning_work(run, &(Phase){plan_trials, make_trial, hear_trials}, states, count, state_size);
}
