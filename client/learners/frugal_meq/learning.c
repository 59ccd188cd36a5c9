#include "client/learners/frugal_meq/learning.h"

void group_clear(Group *group) {
    g_free(g_steal_pointer(&group->point));
    array_free(&group->members);
}

void learning_contradicted(Learning *run) {
    if (!run->failed)
        error_set(
            run->error, ERROR_NOT_LEARNED,
            "the answers fit no %s formula: the target is outside the class, or the teacher contradicts "
            "itself",
            run->scheduler.oracle->class->name);
    run->failed = true;
}

void learning_round(Learning *run) {
    run->failed = run->failed || !scheduler_round(&run->scheduler, run->error);
}

/* Queries that do not depend on each other, as a search. */
typedef struct Errand {
    Search search;
    PointMaker *make;
    void *context;
    uint8_t *labels;
    size_t count, asked, heard;
} Errand;

static void ask_errand(Search *search, Scheduler *scheduler) {
    Errand *errand = (Errand *)search;
    for (; errand->asked < errand->count && scheduler_has_room(scheduler); errand->asked++)
        errand->make(errand->context, errand->asked, vectors_add(&scheduler->batch.vectors, NULL));
}

static void hear_errand(Search *search, Scheduler *scheduler G_GNUC_UNUSED, const uint8_t *labels) {
    Errand *errand = (Errand *)search;
    memcpy(errand->labels + errand->heard, labels, errand->asked - errand->heard);
    errand->heard = errand->asked;
}

const uint8_t *learning_ask(Learning *run, size_t count, PointMaker *make, void *context) {
    static const SearchMethods methods = {.ask = ask_errand, .hear = hear_errand};
    array_resize(&run->labels, count);
    memset(run->labels.items, 0, count);
    if (count == 0 || run->failed)
        return run->labels.items;
    Errand errand = {{&methods}, make, context, run->labels.items, count, 0, 0};
    scheduler_start(&run->scheduler, &errand.search);
    while (errand.heard < count && !run->failed)
        learning_round(run);
    scheduler_withdraw(&run->scheduler, &errand.search);
    return run->labels.items;
}

static void copy_vector(void *context, size_t index, uint64_t *point) {
    const Vectors *vectors = context;
    point_set(point, vectors_at(vectors, index), vectors->n);
}

bool learning_ask_one(Learning *run, const uint64_t *point) {
    return learning_ask(run, 1, copy_vector, &(Vectors){run->n, 1, {.items = (uint64_t *)point}})[0];
}

typedef struct Trials {
    const Bisection *bisection;
    PointMaker *make;
    void *context;
} Trials;

static void make_trial(void *context, size_t index, uint64_t *point) {
    const Trials *trials = context;
    trials->make(trials->context, trials->bisection->trials[index], point);
}

uint32_t learning_bisect(Learning *run, Bisection bisection, bool wanted, PointMaker *make, void *context) {
    while (!bisection_done(&bisection)) {
        bisection_plan(&bisection, run->trials);
        Trials trials = {&bisection, make, context};
        bisection_hear(&bisection, learning_ask(run, bisection.trial_count, make_trial, &trials), wanted);
    }
    return bisection.high;
}

void learning_cover_tree(Learning *run) {
    while (run->mates.count < tree_size(&run->tree)) {
        array_push(&run->mates, (uint32_t)run->mates.count);
        array_push(&run->visits[0], 0);
        array_push(&run->visits[1], 0);
    }
}
