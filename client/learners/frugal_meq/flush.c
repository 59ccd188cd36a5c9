/*
 * Places the guesses' groups in the core, one after another. What makes it cheap is the look-ahead: one query
 * tells whether any of many groups covers a child, so a child is not asked about until the group that does.
 */
#include "client/learners/frugal_meq/guesses.h"
#include "client/learners/frugal_meq/place.h"

#include <stdlib.h>

/* With fewer siblings than this, it costs less to ask about each. */
#define FEWEST_FOR_LOOK_AHEAD 8

typedef struct Flush {
    Learning *run;
    size_t current, end; /* the guess being placed, and the end of those with its host */
    /* By node: no first group of a guess before this one covers it, unless the guess is anchored inside it.
     */
    IndexArray clear_until;
    IndexArray owners; /* by guess from `current`: the child of the present host that holds its anchor */
    const Placing *placing;
    uint64_t *point; /* the placing's, with all the host's children at the value and the group not flipped */
} Flush;

/* Position p stands for the first p guesses from the current one, and the last for "none of them". */
typedef struct LookAhead {
    Search search;
    Flush *flush;
    uint32_t child;
    Bisection bisection;
    bool begun;
} LookAhead;

static void ask_look_ahead(Search *search, Scheduler *scheduler) {
    LookAhead *look = (LookAhead *)search;
    const Flush *flush = look->flush;
    const Learning *run = flush->run;
    Bisection *bisection = &look->bisection;
    if (bisection_done(bisection))
        return;
    if (look->begun) {
        bisection_plan(bisection, 1);
    } else {
        bisection->trials[0] = bisection->high - 1;
        bisection->trial_count = 1;
    }
    uint64_t *point = vectors_add(&scheduler->batch.vectors, flush->point);
    tree_fill(&run->tree, look->child, !flush->placing->group.value, point);
    for (uint32_t i = bisection->low; i < bisection->trials[0]; i++) {
        if (flush->owners.items[i] == look->child || flush->owners.items[i] == NO_NODE)
            continue;
        const IndexArray *members = &run->guesses.items[flush->current + i].groups.items[0].members;
        for (const uint32_t *member = members->items; member < members->items + members->count; member++)
            if (!bit_get(run->in_core, *member))
                bit_flip(point, *member);
    }
}

static void hear_look_ahead(Search *search, Scheduler *scheduler G_GNUC_UNUSED, const uint8_t *labels) {
    LookAhead *look = (LookAhead *)search;
    bisection_hear(&look->bisection, labels, look->flush->placing->group.value);
    look->bisection.habit = &look->flush->run->looking;
    look->begun = true;
}

/* The host's child that holds the guess's anchor, or NO_NODE. */
static uint32_t owner_of(const Tree *tree, const Guess *guess, uint32_t host) {
    uint32_t node = guess->anchor;
    while (node != guess->host && tree_at(tree, node)->parent != host)
        node = tree_at(tree, node)->parent;
    return node == guess->host ? NO_NODE : node;
}

static void look_ahead(Flush *flush, const IndexArray *children) {
    static const SearchMethods methods = {.ask = ask_look_ahead, .hear = hear_look_ahead};
    Learning *run = flush->run;
    const Placing *placing = flush->placing;
    flush->owners.count = 0;
    for (size_t i = flush->current; i < flush->end; i++)
        array_push(&flush->owners, owner_of(&run->tree, &run->guesses.items[i], placing->host));
    point_set(flush->point, placing->group.point, run->n);
    point_flip_all(flush->point, &placing->group.members);
    tree_fill(&run->tree, placing->anchor, placing->group.value, flush->point);

    g_autofree LookAhead *looks = g_new(LookAhead, children->count);
    for (size_t i = 0; i < children->count; i++) {
        looks[i] = (LookAhead){{&methods},
                               flush,
                               children->items[i],
                               bisection_of(0, (uint32_t)flush->owners.count + 1, NULL),
                               false};
        scheduler_start(&run->scheduler, &looks[i].search);
    }
    run->failed = !scheduler_run(&run->scheduler, run->error);
    for (size_t i = 0; i < children->count; i++)
        flush->clear_until.items[looks[i].child] = (uint32_t)flush->current + looks[i].bisection.low;
}

/* Keeps the siblings that the current guess's first group is not known to miss. */
static void drop_cleared(const Flush *flush, IndexArray *siblings) {
    size_t count = siblings->count;
    siblings->count = 0;
    for (size_t i = 0; i < count; i++)
        if (flush->clear_until.items[siblings->items[i]] <= flush->current)
            siblings->items[siblings->count++] = siblings->items[i];
}

static void clear_siblings(Flush *flush, IndexArray *siblings) {
    Learning *run = flush->run;
    if (owner_of(&run->tree, &run->guesses.items[flush->current], flush->placing->host) !=
        flush->placing->anchor)
        return;
    while (flush->clear_until.count < tree_size(&run->tree))
        array_push(&flush->clear_until, 0);
    bool wide = siblings->count >= FEWEST_FOR_LOOK_AHEAD;
    drop_cleared(flush, siblings);
    if (!wide || flush->end - flush->current < 2 || run->failed)
        return;
    /* A child whose look-ahead stopped at this very guess needs no second one. */
    IndexArray unknown = {0};
    for (size_t i = 0; i < siblings->count; i++)
        if (flush->current == 0 || flush->clear_until.items[siblings->items[i]] < flush->current)
            array_push(&unknown, siblings->items[i]);
    look_ahead(flush, &unknown);
    array_free(&unknown);
    drop_cleared(flush, siblings);
}

static void place_guess(Flush *flush) {
    Learning *run = flush->run;
    const Guess *guess = &run->guesses.items[flush->current];
    for (const Group *group = guess->groups.items; group < guess->groups.items + guess->groups.count;
         group++) {
        /* Groups placed since it was found may have made it into several pieces. */
        for (Placing placing; placing_begin(&placing, run, &run->core, group); group_clear(&placing.group)) {
            IndexArray siblings = placing_siblings(&placing);
            flush->placing = &placing;
            if (group == guess->groups.items && siblings.count > 1)
                clear_siblings(flush, &siblings);
            placing_finish(&placing, &siblings);
        }
    }
}

static int by_host(const void *one, const void *other, void *unused G_GNUC_UNUSED) {
    const Guess *left = one, *right = other;
    return (left->host > right->host) - (left->host < right->host);
}

/* As with quicksort, a random order keeps nested pieces from splitting a gate one child at a time. */
static void shuffle_by_host(Learning *run) {
    Guess *guesses = run->guesses.items;
    for (uint32_t i = 1; i < run->guesses.count; i++) {
        uint32_t other = random_below(&run->random, i + 1);
        Guess guess = guesses[i];
        guesses[i] = guesses[other];
        guesses[other] = guess;
    }
    g_qsort_with_data(guesses, (int)run->guesses.count, sizeof *guesses, by_host, NULL);
}

void guesses_flush(Learning *run) {
    shuffle_by_host(run);
    const Guess *guesses = run->guesses.items;
    Flush flush = {.run = run, .point = g_new(uint64_t, bits_blocks(run->n))};
    for (; flush.current < run->guesses.count; flush.current++) {
        while (flush.end < run->guesses.count && guesses[flush.end].host == guesses[flush.current].host)
            flush.end++;
        place_guess(&flush);
        flush.end = MAX(flush.end, flush.current + 1);
    }
    if (bits_ones(run->in_core, run->n) != run->placed)
        learning_contradicted(run);
    guesses_drop(run);
    array_free(&flush.clear_until);
    array_free(&flush.owners);
    g_free(flush.point);
}
