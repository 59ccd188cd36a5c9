/*
 * Phase 3. Peels each chain from the top: the heads whose pieces cover all the branches left, then the
 * branches that none of the heads left cover, and so on. Either kind of peel takes at least one variable.
 */
#include "client/learners/frugal_mq/phases.h"
#include "client/learners/frugal_mq/scan.h"

typedef struct Ordering {
    TermTree *tree;
    const Pace *pace;
    size_t running;
} Ordering;

typedef struct Peeler {
    Search search;
    Ordering *ordering;
    uint32_t node;
    uint32_t peels;       /* done so far; the even ones take heads */
    Scan scan;            /* of the peel under way, if it has a vector */
    size_t tried, trying; /* by a peel that tries each variable alone */
} Peeler;

static TermNode *node_of(const Peeler *peeler) {
    return &peeler->ordering->tree->nodes[peeler->node];
}

static IndexArray *side_of(const Peeler *peeler, uint32_t peel) {
    return peel % 2 ? &node_of(peeler)->branches : &node_of(peeler)->heads;
}

/* Most chains are short, so the first peel often takes nearly every head. One batch then does it. */
static bool tries_each_alone(const Peeler *peeler) {
    return peeler->peels == 0;
}

static void begin_peel(Peeler *peeler) {
    const TermTree *tree = peeler->ordering->tree;
    const IndexArray *side = side_of(peeler, peeler->peels);
    uint32_t size = (uint32_t)side->count;
    peeler->tried = 0;
    peeler->scan = (Scan){.n = tree->n,
                          .vector = term_tree_context(tree, node_of(peeler)->finder),
                          .candidates = g_new0(uint64_t, bits_blocks(tree->n)),
                          .left = size,
                          .universe = size,
                          .suspects = size,
                          .stop = term_tree_colour(tree, peeler->node) ^ peeler->peels % 2};
    flip_all(peeler->scan.vector, side_of(peeler, peeler->peels + 1));
    flip_all(peeler->scan.candidates, side);
}

/* Moves the variables that the scan left unflipped to the chain. */
static void end_peel(Peeler *peeler) {
    IndexArray *side = side_of(peeler, peeler->peels++);
    size_t kept = 0;
    for (size_t i = 0; i < side->count; i++) {
        uint32_t variable = side->items[i];
        if (bit_get(peeler->scan.vector, variable) == term_tree_colour(peeler->ordering->tree, variable))
            array_push(&node_of(peeler)->chain, variable);
        else
            side->items[kept++] = variable;
    }
    side->count = kept;
    scan_clear(&peeler->scan);
}

/* The last variable is held back until another is stuck, since otherwise it must be. */
static bool ask_each_alone(Peeler *peeler, Scheduler *scheduler) {
    const IndexArray *side = side_of(peeler, peeler->peels);
    size_t end = side->count - (peeler->scan.stuck == 0);
    for (peeler->trying = peeler->tried; peeler->trying < end && scheduler_has_room(scheduler);)
        bit_flip(vectors_add(&scheduler->batch.vectors, peeler->scan.vector), side->items[peeler->trying++]);
    return peeler->trying > peeler->tried;
}

static bool ask_in_groups(Peeler *peeler, Scheduler *scheduler) {
    scan_take_stuck(&peeler->scan);
    if (peeler->scan.left == 0)
        return false;
    scan_ask(&peeler->scan, scheduler, pace_scan_width(peeler->ordering->pace, peeler->ordering->running));
    return true;
}

static void move_all(IndexArray *side, IndexArray *chain) {
    while (side->count > 0)
        array_push(chain, array_pop(side));
}

static void ask_peel(Search *search, Scheduler *scheduler) {
    Peeler *peeler = (Peeler *)search;
    TermNode *node = node_of(peeler);
    while (node->heads.count > 0 && node->branches.count > 0) {
        if (!peeler->scan.vector)
            begin_peel(peeler);
        if (tries_each_alone(peeler) ? ask_each_alone(peeler, scheduler) : ask_in_groups(peeler, scheduler))
            return;
        end_peel(peeler);
    }
    move_all(&node->heads, &node->chain);
    move_all(&node->branches, &node->chain);
    peeler->ordering->running--;
}

static void hear_peel(Search *search, Scheduler *, const uint8_t *labels) {
    Peeler *peeler = (Peeler *)search;
    if (!tries_each_alone(peeler)) {
        scan_hear(&peeler->scan, labels);
        return;
    }
    for (const IndexArray *side = side_of(peeler, peeler->peels); peeler->tried < peeler->trying;
         peeler->tried++)
        if (*labels++ == peeler->scan.stop)
            peeler->scan.stuck++;
        else
            bit_flip(peeler->scan.vector, side->items[peeler->tried]);
}

bool order_chains(TermTree *tree, Scheduler *scheduler, const Pace *pace, Error *error) {
    static const SearchMethods methods = {.ask = ask_peel, .hear = hear_peel};
    Ordering ordering = {tree, pace, .running = tree->n + 1};
    g_autofree Peeler *peelers = g_new0(Peeler, tree->n + 1);
    bool answered = true;
    for (uint32_t node = 0; answered && node <= tree->n; node++) {
        peelers[node] = (Peeler){.search = {&methods}, .ordering = &ordering, .node = node};
        answered = start_in_turn(scheduler, &peelers[node].search, error);
    }
    answered = answered && scheduler_run(scheduler, error);
    for (uint32_t node = 0; node <= tree->n; node++)
        scan_clear(&peelers[node].scan);
    return answered;
}
