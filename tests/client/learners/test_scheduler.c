#include "client/learners/scheduler.h"

#include <criterion/criterion.h>

/* A point is a number: a vector's first block, or a word's length. Its label says whether 3 divides it. */
typedef struct Thirds {
    Oracle oracle;
    size_t requests, queries, largest_batch, most_symbols;
    size_t failing_request; /* counted from 1 */
} Thirds;

static bool ask_thirds(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Thirds *thirds = (Thirds *)oracle;
    if (++thirds->requests == thirds->failing_request)
        return error_set(error, ERROR_CONNECTION, "lost");
    const Points *points = query->points;
    thirds->queries += points_count(points);
    thirds->largest_batch = MAX(thirds->largest_batch, points_count(points));
    thirds->most_symbols = MAX(thirds->most_symbols, points->words.symbols.count);
    for (size_t i = 0; i < points->vectors.count; i++)
        array_push(&answer->labels, vectors_at(&points->vectors, i)[0] % 3 == 0);
    for (size_t i = 0; i < words_count(&points->words); i++)
        array_push(&answer->labels, words_at(&points->words, i).length % 3 == 0);
    return true;
}

static Thirds thirds_over(uint32_t n) {
    return (Thirds){.oracle = {.ask = ask_thirds, .domain.n = n}};
}

/* Asks the numbers from `next` to `end`, `stride` at a time, and frees itself. Over words if n is 0. */
typedef struct Walk {
    Search search;
    size_t next, end, stride;
    size_t successors; /* at its end it starts a walk of one query, which starts another, and so on */
} Walk;

static size_t ended, abandoned, wrong_labels;
static void start_walk(Scheduler *scheduler, size_t first, size_t length, size_t stride, size_t successors);

static void ask_numbers(Search *search, Scheduler *scheduler) {
    static const Symbol zeroes[1 << 17];
    Walk *walk = (Walk *)search;
    for (size_t number = walk->next; number < MIN(walk->end, walk->next + walk->stride); number++) {
        if (scheduler->oracle->domain.n > 0)
            vectors_add(&scheduler->batch.vectors, nullptr)[0] = number;
        else
            words_add(&scheduler->batch.words, (Word){zeroes, number});
    }
    if (walk->next < walk->end)
        return;
    if (walk->successors > 0)
        start_walk(scheduler, walk->end, 1, 1, walk->successors - 1);
    ended++;
    g_free(walk);
}

static void check_labels(Search *search, Scheduler *, const uint8_t *labels) {
    Walk *walk = (Walk *)search;
    for (size_t i = 0; i < walk->stride && walk->next < walk->end; i++)
        wrong_labels += labels[i] != (walk->next++ % 3 == 0);
}

static void abandon_walk(Search *search) {
    abandoned++;
    g_free(search);
}

static void start_walk(Scheduler *scheduler, size_t first, size_t length, size_t stride, size_t successors) {
    static const SearchMethods methods = {ask_numbers, check_labels, abandon_walk};
    Walk *walk = g_new(Walk, 1);
    *walk = (Walk){{&methods}, first, first + length, stride, successors};
    scheduler_start(scheduler, &walk->search);
}

static void run_to_end(Scheduler *scheduler, size_t walks) {
    cr_assert(scheduler_run(scheduler, &(Error){}));
    cr_assert_eq(ended, walks);
    cr_assert_eq(wrong_labels, 0);
}

Test(scheduler, takes_as_many_requests_as_the_longest_search) {
    Thirds thirds = thirds_over(70);
    g_auto(Scheduler) scheduler = scheduler_for(&thirds.oracle);
    run_to_end(&scheduler, 0);
    for (size_t length = 0; length <= 100; length++)
        start_walk(&scheduler, length * 7, length, length % 3 + 1, 0);
    run_to_end(&scheduler, 101);
    cr_assert_eq(thirds.queries, 5050);
    cr_assert_eq(thirds.requests, 99);
}

Test(scheduler, a_new_search_joins_the_batch_being_filled) {
    Thirds thirds = thirds_over(64);
    g_auto(Scheduler) scheduler = scheduler_for(&thirds.oracle);
    start_walk(&scheduler, 0, 10, 1, 0);
    start_walk(&scheduler, 0, 1, 1, 9);
    run_to_end(&scheduler, 11);
    cr_assert_eq(thirds.queries, 20);
    cr_assert_eq(thirds.requests, 10);
}

Test(scheduler, bounds_a_batch_of_vectors) {
    Thirds thirds = thirds_over(LIMIT_VARIABLES);
    g_auto(Scheduler) scheduler = scheduler_for(&thirds.oracle);
    for (size_t i = 0; i < 6144; i++)
        start_walk(&scheduler, i, 2, 1, 0);
    run_to_end(&scheduler, 6144);
    cr_assert_eq(thirds.largest_batch, LIMIT_BATCH_BITS / LIMIT_VARIABLES);
    cr_assert_eq(thirds.requests, 3);
}

Test(scheduler, bounds_a_batch_of_words) {
    Thirds thirds = thirds_over(0);
    g_auto(Scheduler) scheduler = scheduler_for(&thirds.oracle);
    for (size_t i = 0; i < 300; i++)
        start_walk(&scheduler, 100000 + i, 1, 1, 0);
    run_to_end(&scheduler, 300);
    cr_assert_lt(thirds.most_symbols, LIMIT_BATCH_SYMBOLS + 100300);
    cr_assert_eq(thirds.requests, 2);
}

Test(scheduler, an_error_abandons_each_unfinished_search_once) {
    Thirds thirds = thirds_over(64);
    thirds.failing_request = 1;
    Scheduler scheduler = scheduler_for(&thirds.oracle);
    for (size_t i = 0; i <= LIMIT_BATCH + 5; i++)
        start_walk(&scheduler, 0, i, 1, 0);
    Error error = {};
    cr_assert_not(scheduler_run(&scheduler, &error));
    cr_assert_eq(error.code, ERROR_CONNECTION);
    cr_assert_eq(abandoned, LIMIT_BATCH + 5);
    scheduler_clear(&scheduler);
    cr_assert_eq(abandoned, LIMIT_BATCH + 5);
    cr_assert_eq(ended, 1);
}
