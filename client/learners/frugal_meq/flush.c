/*
 * Places the guesses' groups in the core, one after another. What makes it cheap is the look-ahead: one query
 * shows that none of many groups covers a child, so the child is not asked about until the group that does.
 */
#include "client/learners/frugal_meq/guesses.h"

/* With fewer suspects than this, it costs less to ask about each. */
enum { FEWEST_FOR_LOOK_AHEAD = 8 };

typedef struct Flush {
    Learning *run;
    uint32_t current, end; /* the guess being placed, and the end of those with its host */
    /* By node: no first group of a guess before this one covers it, unless the guess is anchored inside it.
     */
    IndexArray clear_until;
    Habit habit;
} Flush;

/* Position p flips the first groups of p guesses from the current one on. The last stands for "none". */
typedef struct LookAhead {
    Bisector bisector;
    const Flush *flush;
    const uint64_t *point;  /* at which all the host's children have the value, and so has the target */
    const uint32_t *owners; /* by guess from the current one: the host's child that holds its anchor */
    uint32_t child;
} LookAhead;

static void make_look_ahead(void *state, size_t position, uint64_t *point) {
    const LookAhead *look = state;
    const Learning *run = look->flush->run;
    point_set(point, look->point, run->n);
    set_forcing_leaves(&run->tree, look->child, !look->bisector.wanted, !look->bisector.wanted, point);
    for (uint32_t i = look->bisector.bisection.low; i < position; i++) {
        const IndexArray *members = &run->guesses.items[look->flush->current + i].first.members;
        for (size_t j = 0; j < members->count && look->owners[i] != look->child; j++)
            if (!bit_get(run->in_core, members->items[j]))
                bit_flip(point, members->items[j]);
    }
}

static void look_ahead(Flush *flush, const Group *group) {
    Learning *run = flush->run;
    uint32_t left = flush->end - flush->current;
    g_autofree uint32_t *owners = g_new(uint32_t, left);
    g_autofree uint64_t *point = point_copy(group->point, run->n);
    g_autofree LookAhead *looks = g_new(LookAhead, group->covered.count);
    size_t count = 0;
    for (size_t i = 1; i < group->covered.count; i++) {
        /* A child whose look-ahead stopped at this very guess needs no second one. */
        uint32_t child = group->covered.items[i];
        if (flush->clear_until.items[child] < MAX(flush->current, 1))
            looks[count++] = (LookAhead){bisector_of(left + 1, &flush->habit, group->value, make_look_ahead),
                                         flush, point, owners, child};
    }
    if (count == 0)
        return;
    for (uint32_t i = 0; i < left; i++)
        owners[i] = guess_child_of(&run->tree, &run->guesses.items[flush->current + i], group->host);
    point_flip_all(point, &group->members);
    tree_fill(&run->tree, group->covered.items[0], group->value, point);
    learning_bisect(run, looks, count, sizeof *looks);
    for (size_t i = 0; i < count; i++)
        flush->clear_until.items[looks[i].child] = flush->current + looks[i].bisector.bisection.low;
}

/* Drops the suspects that the current guess's first group is known to miss. */
static void acquit(Flush *flush, Group *group) {
    array_reserve(&flush->clear_until, tree_size(&flush->run->tree));
    while (flush->clear_until.count < tree_size(&flush->run->tree))
        array_push(&flush->clear_until, 0);
    if (group->covered.count > FEWEST_FOR_LOOK_AHEAD && flush->end - flush->current > 1)
        look_ahead(flush, group);
    IndexArray *covered = &group->covered;
    size_t count = covered->count;
    covered->count = 1;
    for (size_t i = 1; i < count; i++)
        if (flush->clear_until.items[covered->items[i]] <= flush->current)
            covered->items[covered->count++] = covered->items[i];
}

/* Groups placed since this one was found may have made it into several pieces. */
static void place_trace(Flush *flush, const Guess *guess, const Trace *trace, const uint64_t *point) {
    Learning *run = flush->run;
    bool first = trace == &guess->first;
    while (!run->failed) {
        g_auto(Group) group = {.value = trace->value, .point = point_copy(point, run->n)};
        for (size_t i = 0; i < trace->members.count; i++)
            if (!bit_get(run->in_core, trace->members.items[i]))
                array_push(&group.members, trace->members.items[i]);
        if (group.members.count == 0)
            return;
        point_flip_all(group.point, &trace->members);
        bring_forward(&run->tree, guess->host);
        if (!group_cut(run, &run->core, &group)) {
            learning_contradicted(run);
            return;
        }
        groups_prune(run, &group, 1);
        groups_locate(run, &run->tree, &group, 1, FLUSHING, first ? guess->host : NO_NODE);
        group_suspect_siblings(&run->tree, &group);
        if (first)
            acquit(flush, &group);
        groups_split(run, &run->tree, &group, 1);
        group_join_core(run, &group);
    }
}

static void place_guess(Flush *flush) {
    const Guess *guess = &flush->run->guesses.items[flush->current];
    g_autofree uint64_t *point = guess_context(flush->run, guess);
    place_trace(flush, guess, &guess->first, point);
    for (size_t i = 0; i < guess->later.count; i++) {
        const Trace *trace = &guess->later.items[i];
        expose_node(&guess->piece, trace->age, guess->piece.root, trace->anchor, !trace->value, point);
        place_trace(flush, guess, trace, point);
    }
}

static int by_host(const void *one, const void *other, void *) {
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
    g_qsort_with_data(guesses, (int)run->guesses.count, sizeof *guesses, by_host, nullptr);
}

void guesses_flush(Learning *run) {
    shuffle_by_host(run);
    const Guess *guesses = run->guesses.items;
    /* Most children are covered by no guess but their own. */
    Flush flush = {.run = run, .habit.end = SETTLED_HABIT};
    for (; flush.current < run->guesses.count && !run->failed; flush.current++) {
        while (flush.end < run->guesses.count && guesses[flush.end].host == guesses[flush.current].host)
            flush.end++;
        place_guess(&flush);
    }
    guesses_drop(run);
    array_free(&flush.clear_until);
}

uint32_t flush_cost(const Learning *run) {
    g_autofree uint64_t *seen = g_new0(uint64_t, bits_blocks(tree_size(&run->tree)));
    uint32_t children = 0;
    for (size_t i = 0; i < run->guesses.count; i++) {
        uint32_t host = run->guesses.items[i].host;
        children += bit_get(seen, host) ? 0 : tree_at(&run->tree, host)->fan_in;
        bit_put(seen, host, true);
    }
    return children;
}
