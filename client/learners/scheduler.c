#include "client/learners/scheduler.h"

#include <string.h>

Scheduler scheduler_for(Oracle *oracle) {
    size_t most_vectors = LIMIT_BATCH_BITS / MAX(oracle->domain.n, 1);
    return (Scheduler){.oracle = oracle, .most_points = MIN(most_vectors, LIMIT_BATCH)};
}

static void abandon(Search *search) {
    if (search->methods->abandon)
        search->methods->abandon(search);
}

static void abandon_all(Scheduler *scheduler) {
    for (size_t i = 0; i < scheduler->asking.count; i++)
        abandon(scheduler->asking.items[i].search);
    for (size_t i = 0; i < scheduler->waiting.count; i++)
        abandon(scheduler->waiting.items[i]);
    scheduler->asking.count = scheduler->waiting.count = 0;
}

void scheduler_clear(Scheduler *scheduler) {
    abandon_all(scheduler);
    array_free(&scheduler->asking);
    array_free(&scheduler->waiting);
    points_free(&scheduler->batch);
    answer_free(&scheduler->answer);
}

void scheduler_start(Scheduler *scheduler, Search *search) {
    array_push(&scheduler->waiting, search);
}

static void fill_batch(Scheduler *scheduler) {
    points_reset(&scheduler->batch, &scheduler->oracle->domain);
    size_t served = 0;
    while (served < scheduler->waiting.count && scheduler_has_room(scheduler)) {
        SearchTurn turn = {scheduler->waiting.items[served++], points_count(&scheduler->batch)};
        turn.search->methods->ask(turn.search, scheduler);
        if (points_count(&scheduler->batch) > turn.first_query)
            array_push(&scheduler->asking, turn);
    }
    if (served == 0)
        return;
    scheduler->waiting.count -= served;
    memmove(scheduler->waiting.items, scheduler->waiting.items + served,
            scheduler->waiting.count * sizeof(Search *));
}

static void deliver_labels(Scheduler *scheduler) {
    for (size_t i = 0; i < scheduler->asking.count; i++) {
        SearchTurn turn = scheduler->asking.items[i];
        scheduler_start(scheduler, turn.search);
        turn.search->methods->hear(turn.search, scheduler, scheduler->answer.labels.items + turn.first_query);
    }
    scheduler->asking.count = 0;
}

bool scheduler_round(Scheduler *scheduler, Error *error) {
    fill_batch(scheduler);
    if (!oracle_ask(scheduler->oracle, &(Query){QUERY_MQ, .points = &scheduler->batch}, &scheduler->answer,
                    error)) {
        abandon_all(scheduler);
        return false;
    }
    deliver_labels(scheduler);
    return true;
}

bool scheduler_run(Scheduler *scheduler, Error *error) {
    while (scheduler->waiting.count > 0)
        if (!scheduler_round(scheduler, error))
            return false;
    return true;
}
