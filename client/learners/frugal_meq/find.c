/*
 * Finds a group's members. Position p stands for flipping the first p candidates, and the members so far.
 * Each member is the last candidate of a prefix that just suffices, and the next is sought before it.
 */
#include "client/learners/frugal_meq/group.h"

enum { SMALL_GROUP = 3 };

typedef struct Finder {
    Learning *run;
    Group *group;
    uint64_t *claimed; /* the members of all groups being found */
    IndexArray candidates;
    uint32_t flipped; /* the position of the group's point */
    enum { BISECTING, SOUNDING, DONE } stage;
    Bisection bisection;
    uint32_t most_trials;
    uint32_t first_member, sounding; /* positions */
} Finder;

Group group_sought(Learning *run, bool value, uint64_t *point, const uint64_t *guide) {
    uint64_t *flips = g_new(uint64_t, bits_blocks(run->n));
    if (!guide)
        random_bits(&run->random, flips, run->n);
    for (size_t i = 0; i < bits_blocks(run->n); i++) {
        uint64_t towards = run->base[i] ^ (value ? run->positive[i] : ~run->positive[i]);
        uint64_t wanted = guide ? guide[i] ^ run->base[i] : flips[i] | run->has_sign[i];
        flips[i] = run->free[i] & wanted & (towards | ~run->has_sign[i]);
    }
    return (Group){.value = value, .point = point, .flips = flips, .last_is_needed = true};
}

/* Appends the candidates whose sign is known, or the others, from this block round. */
static void list_candidates(Finder *finder, uint32_t block, bool with_sign) {
    Learning *run = finder->run;
    IndexArray *candidates = &finder->candidates;
    uint32_t blocks = (uint32_t)bits_blocks(run->n);
    for (uint32_t i = 0; i < blocks; i++, block = block + 1 < blocks ? block + 1 : 0) {
        uint64_t rest =
            finder->group->flips[block] & (with_sign ? run->has_sign[block] : ~run->has_sign[block]);
        array_reserve(candidates, candidates->count + 64);
        for (; rest; rest &= rest - 1)
            candidates->items[candidates->count++] = 64 * block + (uint32_t)__builtin_ctzll(rest);
    }
}

static void flip_up_to(Finder *finder, uint32_t position) {
    uint32_t from = MIN(position, finder->flipped), to = MAX(position, finder->flipped);
    point_flip_all(finder->group->point,
                   &(IndexArray){.items = finder->candidates.items + from, .count = to - from});
    finder->flipped = position;
}

/*
 * Position `high` suffices; this picks a lower one that perhaps does not. Most groups are small, so that is 0
 * until the gaps between several members tell a better guess.
 */
static void sound_below(Finder *finder, uint32_t high) {
    uint32_t members = (uint32_t)finder->group->members.count;
    uint32_t step = members < SMALL_GROUP ? high : 1 + (finder->first_member - high) / members;
    finder->bisection.high = high;
    finder->sounding = high - MIN(step, high);
    finder->stage = high > 0 ? SOUNDING : DONE;
    if (high == 0)
        flip_up_to(finder, 0);
}

static void take_member(Finder *finder, uint32_t position) {
    Learning *run = finder->run;
    Group *group = finder->group;
    uint32_t variable = finder->candidates.items[position - 1];
    if (bit_get(finder->claimed, variable)) {
        group->members.count = 0;
        finder->stage = DONE;
        return;
    }
    bit_flip(finder->claimed, variable);
    flip_up_to(finder, position);
    finder->flipped--;
    if (group->members.count == 0)
        finder->first_member = position;
    array_push(&group->members, variable);
    bit_put(run->has_sign, variable, true);
    bit_put(run->positive, variable, bit_get(group->point, variable) == group->value);
    sound_below(finder, position - 1);
}

static size_t plan(void *state) {
    Finder *finder = state;
    if (finder->stage == BISECTING && bisection_done(&finder->bisection)) {
        if (finder->bisection.high == 0 || finder->bisection.high > finder->candidates.count)
            return 0;
        take_member(finder, finder->bisection.high);
    }
    return finder->stage == BISECTING ? bisection_plan(&finder->bisection, finder->most_trials)
                                      : finder->stage == SOUNDING;
}

static void make(void *state, size_t index, uint64_t *point) {
    Finder *finder = state;
    flip_up_to(finder, finder->stage == SOUNDING ? finder->sounding : finder->bisection.trials[index]);
    point_set(point, finder->group->point, finder->run->n);
}

static void hear(void *state, const uint8_t *labels) {
    Finder *finder = state;
    if (finder->stage == BISECTING) {
        bisection_hear(&finder->bisection, labels, finder->group->value);
    } else if (labels[0] == finder->group->value) {
        sound_below(finder, finder->sounding);
    } else {
        finder->group->last_is_needed = finder->sounding == 0;
        finder->bisection = bisection_of(finder->sounding, finder->bisection.high, nullptr);
        finder->stage = BISECTING;
    }
}

void groups_find(Learning *run, Group *groups, size_t count, Occasion occasion) {
    g_autofree uint64_t *claimed = g_new0(uint64_t, bits_blocks(run->n));
    g_autofree Finder *finders = g_new(Finder, count);
    for (size_t i = 0; i < count; i++) {
        Finder *finder = &finders[i];
        *finder = (Finder){run, &groups[i], claimed, .most_trials = learning_trials(run, count)};
        /* Groups that are found side by side start at different places, or they would often be the same. */
        uint32_t block = (uint32_t)(i * bits_blocks(run->n) / count);
        /* A variable of known sign is never behind a flip the wrong way, so none is found more than twice. */
        list_candidates(finder, block, true);
        list_candidates(finder, block, false);
        /* A position past the last candidate stands for failure. */
        uint32_t end = (uint32_t)finder->candidates.count + (occasion == DOUBTING || occasion == MENDING);
        finder->bisection = bisection_of(0, end, &run->finding[occasion][groups[i].value]);
    }
    learning_work(run, &(Phase){plan, make, hear}, finders, count, sizeof *finders);
    for (size_t i = 0; i < count; i++) {
        groups[i].members.count *= !run->failed;
        array_free(&finders[i].candidates);
    }
}
