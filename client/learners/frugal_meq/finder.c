#include "client/learners/frugal_meq/finder.h"

static void flip_up_to(Finder *finder, uint32_t position) {
    for (uint32_t i = MIN(position, finder->flipped); i < MAX(position, finder->flipped); i++)
        bit_flip(finder->group.point, finder->candidates.items[i]);
    finder->flipped = position;
}

static void add_query(Finder *finder, uint32_t position, Scheduler *scheduler) {
    flip_up_to(finder, position);
    vectors_add(&scheduler->batch.vectors, finder->group.point);
}

static void ask(Search *search, Scheduler *scheduler) {
    Finder *finder = (Finder *)search;
    if (finder->stage == FINDER_CONFIRMS) {
        add_query(finder, (uint32_t)finder->candidates.count, scheduler);
    } else if (finder->stage == FINDER_SOUNDS) {
        add_query(finder, finder->sounding, scheduler);
    } else if (finder->stage == FINDER_BISECTS) {
        bisection_plan(&finder->bisection, finder->run->trials);
        for (uint32_t i = 0; i < finder->bisection.trial_count; i++)
            add_query(finder, finder->bisection.trials[i], scheduler);
    }
}

/*
 * The first `high` candidates suffice; this picks a shorter prefix that perhaps does not. Most groups are
 * small, so that is the empty one until the gaps between several members tell a better guess.
 */
static void sound_below(Finder *finder, uint32_t high) {
    size_t members = finder->group.members.count;
    size_t step =
        members < 3 ? high : 1 + (size_t)(0.8 * (finder->first_position - high) / (double)(members - 1));
    finder->bisection.high = high;
    finder->sounding = high - (uint32_t)MIN(step, high);
    finder->stage = high > 0 ? FINDER_SOUNDS : FINDER_DONE;
    if (high > 0)
        return;
    flip_up_to(finder, 0);
    finder->group.fresh_at = finder->last_is_needed ? finder->age : NO_NODE;
}

static void take_member(Finder *finder) {
    Learning *run = finder->run;
    uint32_t position = finder->bisection.high, variable = finder->candidates.items[position - 1];
    flip_up_to(finder, position);
    finder->flipped--;
    if (finder->group.members.count == 0)
        finder->first_position = position;
    array_push(&finder->group.members, variable);
    if (!bit_get(run->has_sign, variable)) {
        bit_flip(run->has_sign, variable);
        bit_put(run->positive, variable, bit_get(finder->group.point, variable) == finder->group.value);
    }
    sound_below(finder, position - 1);
}

static void go_on_bisecting(Finder *finder) {
    finder->stage = FINDER_BISECTS;
    if (!bisection_done(&finder->bisection))
        return;
    if (finder->promise != CERTAIN && finder->bisection.high == finder->candidates.count)
        finder->stage = FINDER_CONFIRMS;
    else
        take_member(finder);
}

static void hear(Search *search, Scheduler *scheduler G_GNUC_UNUSED, const uint8_t *labels) {
    Finder *finder = (Finder *)search;
    bool suffices = labels[0] == finder->group.value;
    if (finder->stage == FINDER_BISECTS) {
        bisection_hear(&finder->bisection, labels, finder->group.value);
    } else if (finder->stage == FINDER_CONFIRMS) {
        finder->promise = CERTAIN;
        if (!suffices) {
            finder->stage = FINDER_DONE;
            return;
        }
    } else if (suffices) {
        sound_below(finder, finder->sounding);
        return;
    } else {
        finder->last_is_needed = finder->sounding == 0;
        finder->bisection = bisection_of(finder->sounding, finder->bisection.high, NULL);
    }
    go_on_bisecting(finder);
}

/* From a random block on, so that no numbering of the variables is always a bad one. */
static void list_candidates(Finder *finder, const uint64_t *set) {
    uint32_t blocks = (uint32_t)bits_blocks(finder->run->n),
             start = random_below(&finder->run->random, blocks);
    for (uint32_t i = 0; i < blocks; i++) {
        uint32_t block = i < blocks - start ? start + i : start + i - blocks;
        array_reserve(&finder->candidates, finder->candidates.count + 64);
        for (uint64_t rest = set[block]; rest; rest &= rest - 1)
            finder->candidates.items[finder->candidates.count++] =
                64 * block + (uint32_t)__builtin_ctzll(rest);
    }
}

/*
 * Variables of known sign come first, and only if the flip is towards the value. None of them can then be
 * taken just to make up for a flip the wrong way, so no variable is found more than twice.
 */
static void choose_candidates(Finder *finder, const uint64_t *guide) {
    Learning *run = finder->run;
    size_t blocks = bits_blocks(run->n);
    g_autofree uint64_t *set = g_new(uint64_t, blocks);
    for (size_t i = 0; i < blocks; i++) {
        uint64_t towards = run->base[i] ^ (finder->group.value ? run->positive[i] : ~run->positive[i]);
        set[i] = run->free[i] & run->has_sign[i] & towards & (guide ? guide[i] ^ run->base[i] : UINT64_MAX);
    }
    list_candidates(finder, set);
    if (!guide)
        random_bits(&run->random, set, run->n);
    for (size_t i = 0; i < blocks; i++)
        set[i] = run->free[i] & ~run->has_sign[i] & (guide ? guide[i] ^ run->base[i] : set[i]);
    list_candidates(finder, set);
}

void finder_start(Finder *finder, Learning *run, const Sketch *sketch, const uint64_t *guide,
                  Promise promise) {
    static const SearchMethods methods = {.ask = ask, .hear = hear};
    *finder = (Finder){.search = {&methods},
                       .run = run,
                       .stage = FINDER_CONFIRMS,
                       .promise = promise,
                       .age = tree_size(sketch->tree),
                       .last_is_needed = true,
                       .group = {.value = run->cut.value, .point = g_new(uint64_t, bits_blocks(run->n))}};
    cut_point(&run->cut, sketch, finder->group.point);
    choose_candidates(finder, guide);
    finder->bisection = bisection_of(0, (uint32_t)finder->candidates.count, &run->finding[run->cut.value]);
    if (finder->candidates.count == 0)
        finder->stage = FINDER_DONE;
    else if (promise != DOUBTFUL)
        go_on_bisecting(finder);
    scheduler_start(&run->scheduler, &finder->search);
}

void finder_clear(Finder *finder) {
    scheduler_withdraw(&finder->run->scheduler, &finder->search);
    array_free(&finder->candidates);
    group_clear(&finder->group);
}

Group find_group(Learning *run, const Sketch *sketch, const uint64_t *guide, Promise promise) {
    Finder finder;
    finder_start(&finder, run, sketch, guide, promise);
    while (finder.stage != FINDER_DONE && !run->failed)
        learning_round(run);
    Group group = finder.group;
    finder.group = (Group){0};
    finder_clear(&finder);
    return group;
}
