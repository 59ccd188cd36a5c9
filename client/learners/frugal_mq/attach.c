/*
 * Phase 2. Each member of a term finds the last earlier member whose pieces cover it, by a binary search that
 * leans towards the places where others have gone. That is what pays for ordering a long chain later.
 *
 * Members search in waves, with the weights fixed during each. A member *loses* log2 of the factor by which
 * the weight of its place has grown meanwhile. Invariant: a wave cannot take the loss past the allowance.
 */
#include "client/learners/frugal_mq/phases.h"

/* Place 0 is among the finder's heads, and place j among the branches of the j-th owner. */
typedef struct Places {
    uint32_t finder;
    uint32_t started;  /* members */
    IndexArray owners; /* those of them that have pieces */
    IndexArray sums;   /* sums[j] is the weight of places 1 to j at the start of the wave */
} Places;

typedef struct Attachment {
    Search search;
    const TermTree *tree;
    Places *places;
    uint32_t member;
    uint32_t low, high; /* its place is one of these */
    uint32_t head_weight;
    uint64_t start, end; /* the stretch of the line of weights that holds their marks */
    uint64_t *vector;
    uint32_t tested; /* the vector flips the member, and the terms of the owners from this place on */
} Attachment;

typedef struct Attaching {
    TermTree *tree;
    ARRAY(Places) terms; /* those with members still to attach */
    ARRAY(Attachment) wave;
    uint64_t lost;
} Attaching;

/* A power of two, so that halving the line stays exact until two marks are parted. */
constexpr uint64_t UNIT = UINT64_C(1) << 24;

static uint64_t weight_up_to(const Attachment *search, uint32_t place) {
    return search->head_weight + search->places->sums.items[place];
}

static uint64_t weight_of(const Attachment *search, uint32_t place) {
    return weight_up_to(search, place) - (place ? weight_up_to(search, place - 1) : 0);
}

/* The middle of the place's stretch. */
static uint64_t mark_of(const Attachment *search, uint32_t place) {
    return weight_up_to(search, place) * UNIT - weight_of(search, place) * UNIT / 2;
}

/* Halves the stretch until both halves hold marks, and returns the first place of the upper one. */
static uint32_t split(Attachment *search) {
    uint64_t middle = (search->start + search->end) / 2;
    while (mark_of(search, search->low) >= middle || mark_of(search, search->high) < middle) {
        *(mark_of(search, search->low) >= middle ? &search->start : &search->end) = middle;
        middle = (search->start + search->end) / 2;
    }
    uint32_t below = search->low, above = search->high;
    while (above - below > 1) {
        uint32_t place = (below + above) / 2;
        *(mark_of(search, place) < middle ? &below : &above) = place;
    }
    return above;
}

static void ask_cover(Search *base, Scheduler *scheduler) {
    Attachment *search = (Attachment *)base;
    if (search->low == search->high) {
        g_clear_pointer(&search->vector, g_free);
        return;
    }
    if (!search->vector) {
        search->vector = term_tree_context(search->tree, search->places->finder);
        bit_flip(search->vector, search->member);
    }
    uint32_t place = split(search);
    for (uint32_t i = MIN(place, search->tested); i < MAX(place, search->tested); i++)
        flip_all(search->vector, &search->tree->nodes[search->places->owners.items[i - 1]].term);
    search->tested = place;
    vectors_add(&scheduler->batch.vectors, search->vector);
}

static void hear_cover(Search *base, Scheduler *, const uint8_t *labels) {
    Attachment *search = (Attachment *)base;
    uint64_t middle = (search->start + search->end) / 2;
    if (labels[0] == term_tree_colour(search->tree, search->member)) {
        search->low = search->tested;
        search->start = middle;
    } else {
        search->high = search->tested - 1;
        search->end = middle;
    }
}

static void enlist_member(Attaching *work, Places *places) {
    static const SearchMethods methods = {.ask = ask_cover, .hear = hear_cover};
    const TermNode *finder = &work->tree->nodes[places->finder];
    uint32_t member = finder->term.items[places->started++], owners = (uint32_t)places->owners.count;
    Attachment search = {.search = {&methods},
                         .tree = work->tree,
                         .places = places,
                         .member = member,
                         .high = owners,
                         .head_weight = 1 + owners + (uint32_t)finder->heads.count,
                         .tested = owners + 1};
    search.end = weight_up_to(&search, owners) * UNIT;
    array_push(&work->wave, search);
    if (work->tree->nodes[member].term.count > 0) {
        array_push(&places->owners, member);
        array_push(&places->sums, array_last(&places->sums) + 1);
    }
}

/* The first member from each term loses nothing. The spare ones are shared out by what is left to do. */
static void plan_wave(Attaching *work, uint64_t spare) {
    uint64_t left = 0;
    for (size_t i = 0; i < work->terms.count; i++)
        left += work->tree->nodes[work->terms.items[i].finder].term.count - work->terms.items[i].started - 1;
    work->wave.count = 0;
    for (size_t i = 0; i < work->terms.count; i++) {
        Places *places = &work->terms.items[i];
        for (size_t j = 0; j < places->owners.count; j++)
            places->sums.items[j + 1] = places->sums.items[j] + 1 +
                                        (uint32_t)work->tree->nodes[places->owners.items[j]].branches.count;
        uint64_t others = work->tree->nodes[places->finder].term.count - places->started - 1;
        for (uint64_t size = 1 + (spare < left ? others * spare / left : others); size > 0; size--)
            enlist_member(work, places);
    }
}

static void end_wave(Attaching *work) {
    TermNode *nodes = work->tree->nodes;
    for (size_t i = 0; i < work->wave.count; i++) {
        Attachment *search = &work->wave.items[i];
        IndexArray *place = search->low ? &nodes[search->places->owners.items[search->low - 1]].branches
                                        : &nodes[search->places->finder].heads;
        array_push(place, search->member);
        work->lost += g_bit_storage(place->count / weight_of(search, search->low)) - 1; /* floor of log2 */
        g_free(search->vector);
    }
    size_t kept = 0;
    for (size_t i = 0; i < work->terms.count; i++) {
        Places places = work->terms.items[i];
        if (places.started < nodes[places.finder].term.count) {
            work->terms.items[kept++] = places;
        } else {
            array_free(&places.owners);
            array_free(&places.sums);
        }
    }
    work->terms.count = kept;
}

bool attach_members(TermTree *tree, Scheduler *scheduler, const Pace *pace, Error *error) {
    Attaching work = {.tree = tree};
    for (uint32_t node = 0; node <= tree->n; node++)
        if (tree->nodes[node].term.count > 0) {
            array_push(&work.terms, (Places){.finder = node});
            array_push(&array_last(&work.terms).sums, 0);
        }
    bool answered = true;
    while (answered && work.terms.count > 0) {
        plan_wave(&work, pace_allowance(pace, tree) - work.lost / g_bit_storage(tree->n));
        for (size_t i = 0; answered && i < work.wave.count; i++)
            answered = start_in_turn(scheduler, &work.wave.items[i].search, error);
        answered = answered && scheduler_run(scheduler, error);
        end_wave(&work);
    }
    for (size_t i = 0; i < work.terms.count; i++) {
        array_free(&work.terms.items[i].owners);
        array_free(&work.terms.items[i].sums);
    }
    array_free(&work.terms);
    array_free(&work.wave);
    return answered;
}
