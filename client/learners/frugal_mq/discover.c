/*
 * Phase 1. Each found variable scans the unfound ones for its own term.
 *
 * Scans under different finders never meet. Members of one term may share a piece, and then find the same
 * variables in it; the first to finish keeps them. To find a variable second is a *repeat*: the scan has lost
 * about log2(n) queries, and it pauses until that variable is kept.
 *
 * Only a scan that has run beside another member of its term is *exposed* to a repeat. Invariant:
 * repeats + exposed <= pace_allowance().
 */
#include "client/learners/frugal_mq/phases.h"
#include "client/learners/frugal_mq/scan.h"

enum { BARREN_SCANS = 8 };

typedef struct Discovery Discovery;
typedef struct Crew Crew;

typedef struct Seeker {
    Search search;
    Discovery *discovery;
    Crew *crew;
    uint32_t node;
    Scan scan;
    IndexArray stuck;
    bool exposed, paused;
} Seeker;

/* The scans of one term's members. The root is the only member of a crew of its own. */
struct Crew {
    Crew *above;
    IndexArray members; /* in the order in which they start */
    uint32_t started, running, finished;
    ARRAY(Seeker *) paused;
    Seeker *alone;           /* the one that is running, if it is not exposed */
    uint32_t finished_below; /* in the crews of its members */
    bool fruitful_below;     /* one of those found a variable */
};

struct Discovery {
    TermTree *tree;
    Scheduler *scheduler;
    const Pace *pace;
    Seeker *seekers;       /* by node */
    Crew *crews;           /* by finder */
    const Crew **seen_by;  /* for each variable, the first to find it stuck */
    ARRAY(Crew *) put_off; /* until nothing else is running */
    uint64_t repeats, exposed, running;
    uint32_t overlap; /* a variable that two crews found, or NO_VARIABLE */
};

static void ask_term(Search *search, Scheduler *scheduler);
static void hear_term(Search *search, Scheduler *scheduler, const uint8_t *labels);

/*
 * The scan that found the node went the other way, and showed that the variables on one side of it can
 * silence its pieces. So only that side is searched.
 */
static Scan scan_for_term(const TermTree *tree, uint32_t node) {
    bool colour = term_tree_colour(tree, node);
    Scan scan = {.n = tree->n,
                 .vector = term_tree_context(tree, node),
                 .candidates = g_new(uint64_t, bits_blocks(tree->n)),
                 .universe = tree->n - tree->found_count,
                 .descending = !colour,
                 .stop = colour};
    bits_fill(scan.candidates, tree->n, true);
    for (size_t i = 0; i < bits_blocks(tree->n); i++) {
        uint64_t unfound = scan.candidates[i] & ~tree->found[i];
        uint64_t below = i < node / 64 ? UINT64_MAX : i > node / 64 ? 0 : (UINT64_C(1) << node % 64) - 1;
        scan.vector[i] |= unfound & below;
        scan.candidates[i] = unfound & (colour ? ~below : below);
    }
    scan.left = (uint32_t)bits_ones(scan.candidates, tree->n);
    return scan;
}

static Seeker *new_seeker(Discovery *discovery, Crew *crew) {
    static const SearchMethods methods = {.ask = ask_term, .hear = hear_term};
    uint32_t node = crew->members.items[crew->started++];
    discovery->seekers[node] = (Seeker){.search = {&methods},
                                        .discovery = discovery,
                                        .crew = crew,
                                        .node = node,
                                        .scan = scan_for_term(discovery->tree, node)};
    return &discovery->seekers[node];
}

static void set_exposed(Seeker *seeker, bool exposed) {
    seeker->discovery->exposed += (uint64_t)(exposed - seeker->exposed);
    seeker->exposed = exposed;
}

static void start_running(Seeker *seeker) {
    Crew *crew = seeker->crew;
    if (crew->alone)
        set_exposed(crew->alone, true);
    set_exposed(seeker, crew->running > 0);
    crew->alone = crew->running++ == 0 ? seeker : nullptr;
    seeker->discovery->running++;
    scheduler_start(seeker->discovery->scheduler, &seeker->search);
}

static void stop_running(Seeker *seeker) {
    set_exposed(seeker, false);
    seeker->crew->alone = nullptr;
    seeker->crew->running--;
    seeker->discovery->running--;
}

static Seeker *unpause(Crew *crew, size_t place) {
    Seeker *seeker = crew->paused.items[place];
    crew->paused.items[place] = array_last(&crew->paused);
    crew->paused.count--;
    seeker->paused = false;
    return seeker;
}

/* All that the others have found lies behind the scan that has come furthest, so alone it is not exposed. */
static Seeker *unpause_leader(Crew *crew) {
    size_t leader = 0;
    for (size_t i = 1; i < crew->paused.count; i++) {
        const Seeker *seeker = crew->paused.items[i];
        uint32_t reached = array_last(&seeker->stuck), best = array_last(&crew->paused.items[leader]->stuck);
        if (seeker->scan.descending ? reached < best : reached > best)
            leader = i;
    }
    return unpause(crew, leader);
}

static Seeker *next_seeker(Discovery *discovery, Crew *crew) {
    const Pace *pace = discovery->pace;
    if (crew->running == 0 && crew->paused.count > 0)
        return unpause_leader(crew);
    /* A second scan exposes the first as well. */
    if (crew->running > 0 &&
        discovery->repeats + discovery->exposed + 2 > pace_allowance(pace, discovery->tree))
        return nullptr;
    for (size_t i = 0; i < crew->paused.count; i++)
        if (bit_get(discovery->tree->found, array_last(&crew->paused.items[i]->stuck)))
            return unpause(crew, i);
    /* A piece that many members share is soon found by one of them, so a crew starts narrow and widens. */
    bool has_room = crew->started - crew->finished < pace->first_crew + crew->finished / pace->patience;
    return has_room && crew->started < crew->members.count ? new_seeker(discovery, crew) : nullptr;
}

static bool is_full(const Discovery *discovery) {
    return !has_room_for_search(discovery->scheduler, discovery->running);
}

static void staff(Discovery *discovery, Crew *crew) {
    while (!is_full(discovery)) {
        Seeker *seeker = next_seeker(discovery, crew);
        if (!seeker)
            return;
        start_running(seeker);
    }
    /* Otherwise it is staffed again when one of its scans stops. */
    if (crew->running == 0 && crew->finished < crew->members.count)
        array_push(&discovery->put_off, crew);
}

/* Scans that are likely to be empty go last, since they are free if every variable has been found by then. */
static bool looks_barren(const Crew *crew) {
    return crew->above->finished_below >= BARREN_SCANS && !crew->above->fruitful_below;
}

static void keep_term(Seeker *seeker) {
    Discovery *discovery = seeker->discovery;
    TermTree *tree = discovery->tree;
    Crew *crew = seeker->crew, *below = &discovery->crews[seeker->node];
    below->above = crew;
    for (size_t i = 0; i < seeker->stuck.count; i++) {
        uint32_t variable = seeker->stuck.items[i];
        if (!bit_get(tree->found, variable)) {
            term_tree_add(tree, seeker->node, variable);
            array_push(&below->members, variable);
        }
    }
    scan_clear(&seeker->scan);
    crew->finished++;
    if (crew->above) {
        array_push(&tree->nodes[tree->nodes[seeker->node].finder].term, seeker->node);
        crew->above->finished_below++;
        crew->above->fruitful_below |= below->members.count > 0;
    }
    if (looks_barren(below))
        array_push(&discovery->put_off, below);
    else
        staff(discovery, below);
}

static void ask_term(Search *search, Scheduler *scheduler) {
    Seeker *seeker = (Seeker *)search;
    Discovery *discovery = seeker->discovery;
    if (discovery->overlap != NO_VARIABLE)
        return;
    scan_skip(&seeker->scan, discovery->tree->found);
    if (seeker->scan.left > 0 && !seeker->paused) {
        scan_ask(&seeker->scan, scheduler, pace_scan_width(discovery->pace, discovery->running));
        return;
    }
    stop_running(seeker);
    if (seeker->paused) {
        discovery->repeats++;
        array_push(&seeker->crew->paused, seeker);
    } else {
        keep_term(seeker);
    }
    staff(discovery, seeker->crew);
}

static void hear_term(Search *search, Scheduler *, const uint8_t *labels) {
    Seeker *seeker = (Seeker *)search;
    Discovery *discovery = seeker->discovery;
    scan_hear(&seeker->scan, labels);
    uint32_t variable = scan_take_stuck(&seeker->scan);
    if (variable == NO_VARIABLE)
        return;
    array_push(&seeker->stuck, variable);
    if (!discovery->seen_by[variable])
        discovery->seen_by[variable] = seeker->crew;
    else if (discovery->seen_by[variable] == seeker->crew)
        seeker->paused = true;
    else
        discovery->overlap = variable;
}

static bool run_crews(Discovery *discovery, Error *error) {
    while (discovery->put_off.count > 0) {
        while (discovery->put_off.count > 0 && !is_full(discovery))
            staff(discovery, array_pop(&discovery->put_off));
        if (!scheduler_run(discovery->scheduler, error))
            return false;
        if (discovery->overlap != NO_VARIABLE)
            return error_set(error, ERROR_NOT_LEARNED,
                             "the answers fit no monotone read-once formula: x%u acts in two places",
                             discovery->overlap + 1);
    }
    return true;
}

bool discover_terms(TermTree *tree, Scheduler *scheduler, const Pace *pace, Error *error) {
    g_autofree Seeker *seekers = g_new0(Seeker, tree->n + 1);
    g_autofree Crew *crews = g_new0(Crew, tree->n + 1);
    g_autofree const Crew **seen_by = g_new0(const Crew *, tree->n);
    Discovery discovery = {tree, scheduler, pace, seekers, crews, seen_by, .overlap = NO_VARIABLE};
    Crew root = {.members = {.items = (uint32_t[]){tree->n}, .count = 1}};
    array_push(&discovery.put_off, &root);
    bool discovered = run_crews(&discovery, error);
    array_free(&discovery.put_off);
    for (uint32_t node = 0; node <= tree->n; node++) {
        scan_clear(&seekers[node].scan);
        array_free(&seekers[node].stuck);
        array_free(&crews[node].members);
        array_free(&crews[node].paused);
    }
    return discovered;
}
