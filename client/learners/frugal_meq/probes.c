#include "client/learners/frugal_meq/probes.h"

#include "client/learners/frugal_meq/adopt.h"

enum { WIDEST_WAVE = 256, SLOW_CUT = 1024 };

/* The share of a wave's work that may be lost when its groups get in each other's way. */
constexpr double USUAL_WASTE = 0.05;
constexpr double HASTY_WASTE = 0.2;
/* Against the loss of a whole group, that of a second locating. */
constexpr double REPEAT_LOSS = 0.2;
constexpr double MEMORY = 0.97;

typedef struct Wave {
    Learning *run;
    Prober *prober;
    Group *groups;
    uint8_t *kinds;
} Wave;

void prober_clear(Prober *prober) {
    shaft_clear(&prober->shafts[0]);
    shaft_clear(&prober->shafts[1]);
}

static bool is_down_shaft(size_t kind) {
    return kind >= 2;
}

/*
 * The more often a kind has found something lately, the likelier it is. In a very deep core a cut takes
 * longer to trace than a query to ask, which favours the shafts.
 */
static uint8_t draw_kind(const Prober *prober, Random *random) {
    double weights[PROBE_KINDS], total = 0;
    uint32_t effort = prober->shafts[0].turns / SLOW_CUT;
    for (size_t kind = 0; kind < PROBE_KINDS; kind++) {
        double rate = (prober->finds[kind] + 0.5) / (prober->tries[kind] + 1);
        weights[kind] = rate * rate / (is_down_shaft(kind) ? 1 : 1 + effort * effort);
        total += weights[kind];
    }
    uint8_t kind = 0;
    for (double left = random_unit(random) * total; kind + 1 < PROBE_KINDS && left >= weights[kind]; kind++)
        left -= weights[kind];
    return kind;
}

static void note_outcome(Prober *prober, uint8_t kind, bool found) {
    prober->tries[kind] = prober->tries[kind] * MEMORY + 1;
    prober->finds[kind] = prober->finds[kind] * MEMORY + found;
}

static void make_probe(void *state, size_t index, uint64_t *point) {
    Wave *wave = state;
    Learning *run = wave->run;
    uint8_t kind = wave->kinds[index] = draw_kind(wave->prober, &run->random);
    bool value = kind % 2;
    uint64_t *start = is_down_shaft(kind) ? aim_down_shaft(run, &wave->prober->shafts[value], value)
                                          : aim_at_stalest(run, value);
    const uint64_t *flips = (wave->groups[index] = group_sought(run, value, start, nullptr)).flips;
    for (size_t i = 0; i < bits_blocks(run->n); i++)
        point[i] = start[i] ^ flips[i];
}

/* Keeps the probes that hit, and returns their number. A second hit down a shaft would be the same group. */
static size_t keep_hits(Wave *wave, const uint8_t *labels, size_t count) {
    bool spent[PROBE_KINDS] = {};
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t kind = wave->kinds[i];
        if (labels[i] == wave->groups[i].value && !spent[kind] && !wave->run->failed) {
            spent[kind] = is_down_shaft(kind);
            wave->kinds[hits] = kind;
            wave->groups[hits++] = wave->groups[i];
        } else {
            note_outcome(wave->prober, kind, false);
            group_clear(&wave->groups[i]);
        }
    }
    return hits;
}

/* Returns how many groups it adopts. Waves widen with each and narrow with each loss, which balance at the
 * waste. */
static size_t run_wave(Learning *run, Prober *prober, size_t width) {
    g_autofree Group *groups = g_new0(Group, width);
    g_autofree uint8_t *kinds = g_malloc0(width);
    Wave wave = {run, prober, groups, kinds};
    g_autofree uint8_t *labels = learning_ask(run, width, make_probe, &wave);
    size_t hits = keep_hits(&wave, labels, width), finds = 0;
    if (hits == 0)
        return 0;
    groups_find(run, groups, hits, PROBING);
    size_t repeats = groups_adopt(run, groups, hits, PROBING);
    for (size_t i = 0; i < hits; i++) {
        note_outcome(prober, kinds[i], groups[i].members.count > 0);
        finds += groups[i].members.count > 0;
        group_clear(&groups[i]);
    }
    double lost = ((double)(hits - finds) + REPEAT_LOSS * (double)repeats) / (double)hits;
    double growth = (run->hasty ? HASTY_WASTE : USUAL_WASTE) - lost;
    prober->extra_width = CLAMP(prober->extra_width + growth * (double)width, 0, WIDEST_WAVE - 1);
    return finds;
}

void probe_core(Learning *run, Prober *prober, uint32_t patience, uint32_t enough) {
    for (double debt = 0; debt < patience && run->placed < enough && !run->failed;) {
        size_t width = (size_t)MIN(1 + prober->extra_width, patience);
        debt += (double)width - (double)run_wave(run, prober, width) * (patience + 1);
        debt = MAX(debt, 0);
    }
}
