/* Which word to ask next about a transition. */
#include "client/learners/frugal_dfa/learning.h"

#include <math.h>
#include <stdlib.h>

constexpr float FREE_THRESHOLD = 0.08F; /* bits that make a free label worth storing */
constexpr float GOOD_ENOUGH = 0.95F;    /* bits, after which the search for a better suffix stops */
constexpr float LIKELY_REFUTATION = 0.35F;
constexpr float MANY_REFUTATIONS = 2.0F;
/* What a score loses for each symbol of the suffix. With free labels, short words matter more. */
constexpr float DISCOUNT_WITH_FREE_LABELS = 0.06F;
constexpr float DISCOUNT_WITHOUT = 0.03F;
constexpr float RENEWED_NEED = 1.5F;

constexpr int SAMPLE = 32; /* candidates that a suffix is scored on */
/* Suffixes come from the shortest words, and from what is known after and beyond a few candidates. */
constexpr int SHORT_SUFFIXES = 9;
constexpr int SOURCE_STATES = 4;
constexpr int SUFFIXES_AFTER = 24;
constexpr int SOURCE_STATES_BEYOND = 2;
constexpr int SYMBOLS_BEYOND = 12;
constexpr int SUFFIXES_BEYOND = 16;
/* In haste, a step asks so many suffixes, and refutes so many candidates at first. */
constexpr int FEWEST_HASTY_PICKS = 4;
constexpr int MOST_PICKS = 8;
constexpr int HASTY_GROUP = 8;

typedef struct Pick {
    Suffix suffix;
    float score;
} Pick;

/* A search for the suffixes that score highest over a sample of the candidates. */
typedef struct Search Search;
struct Search {
    Learning *learning;
    uint32_t transition;
    float (*measure)(const Search *search, const float *chances, float base_rate);
    float highest;        /* that the measure can give */
    float free_threshold; /* a free suffix that passes it outranks any paid one */
    float threshold;
    bool only_free;
    FreeRange range;
    uint32_t states[SAMPLE];
    float weights[SAMPLE];
    size_t size;
    Pick picks[MOST_PICKS]; /* best first */
    size_t picked, wanted;
};

void chooser_init(Chooser *chooser, Evidence *evidence) {
    random_init(&chooser->random, "frugal-dfa", "suffixes", 0);
    for (int i = 1; i < ENTROPY_STEPS; i++) {
        double p = (double)i / ENTROPY_STEPS;
        chooser->entropies[i] = (float)(-p * log2(p) - (1 - p) * log2(1 - p));
    }
    IndexArray *suffixes = &chooser->short_suffixes;
    array_push(suffixes, EMPTY_SUFFIX);
    for (size_t i = 0; suffixes->count < SHORT_SUFFIXES; i++)
        for (uint32_t symbol = 0; symbol < MIN(evidence->draft.dfa.k, 2); symbol++)
            array_push(suffixes, suffix_prepend(evidence, (Symbol)symbol, suffixes->items[i]));
}

void chooser_clear(Chooser *chooser) {
    array_free(&chooser->short_suffixes);
    array_free(&chooser->tried_in);
}

static float entropy(const Chooser *chooser, float chance) {
    return chooser->entropies[(int)(MIN(chance, 1) * ENTROPY_STEPS + 0.5F)];
}

/* The mutual information between the label and where the transition leads. */
static float measure_information(const Search *search, const float *chances, float base_rate) {
    const Chooser *chooser = &search->learning->chooser;
    float new_state = (float)search->learning->posterior.new_state;
    float chance = new_state * base_rate, noise = new_state * entropy(chooser, base_rate);
    for (size_t i = 0; i < search->size; i++) {
        chance += search->weights[i] * chances[i];
        noise += search->weights[i] * entropy(chooser, chances[i]);
    }
    return entropy(chooser, chance) - noise;
}

/* How many candidates the label of a new state is expected to refute. */
static float measure_refutations(const Search *search, const float *chances, float base_rate) {
    size_t ones = 0, zeroes = 0;
    for (size_t i = 0; i < search->size; i++) {
        ones += chances[i] == 1;
        zeroes += chances[i] == 0;
    }
    return search->weights[0] * ((float)ones * (1 - base_rate) + (float)zeroes * base_rate);
}

static float score_to_beat(const Search *search) {
    return search->picked == search->wanted ? search->picks[search->picked - 1].score : search->threshold;
}

static void keep(Search *search, Pick pick) {
    search->picked += search->picked < search->wanted;
    size_t at = search->picked - 1;
    for (; at > 0 && search->picks[at - 1].score < pick.score; at--)
        search->picks[at] = search->picks[at - 1];
    search->picks[at] = pick;
}

/* False if this search has tried it already. */
static bool mark_tried(Chooser *chooser, Suffix suffix) {
    while (chooser->tried_in.count <= suffix)
        array_push(&chooser->tried_in, 0);
    bool is_new = chooser->tried_in.items[suffix] != chooser->round;
    chooser->tried_in.items[suffix] = chooser->round;
    return is_new;
}

/* Short suffixes are preferred, since their labels will serve other transitions too. */
static void try_suffix(Search *search, Suffix suffix) {
    Learning *learning = search->learning;
    if (!mark_tried(&learning->chooser, suffix))
        return;
    bool is_free = asker_is_free(&learning->asker, search->range, suffix);
    if (search->only_free && !is_free)
        return;
    float per_symbol = learning->asker.least_counterexamples ? DISCOUNT_WITH_FREE_LABELS : DISCOUNT_WITHOUT;
    float discount = 1 - MIN(0.5F, per_symbol * (float)suffix_facts(&learning->evidence, suffix)->length);
    if (!is_free && discount * search->highest <= score_to_beat(search))
        return;
    float chances[SAMPLE];
    forecast_many(&learning->forecast, search->states, search->size, suffix, chances);
    float score =
        discount * search->measure(search, chances, forecast_base_rate(&learning->forecast, suffix));
    if (is_free && score > search->free_threshold)
        score += search->highest;
    if (score > score_to_beat(search))
        keep(search, (Pick){suffix, score});
}

/* Evenly spaced positions in a list, from a random first one. */
typedef struct Spread {
    size_t next, step, end;
} Spread;

static Spread spread_over(Search *search, size_t count, size_t most) {
    if (count <= most)
        return (Spread){0, 1, count};
    size_t step = (count + most - 1) / most;
    return (Spread){random_below(&search->learning->chooser.random, (uint32_t)step), step, count};
}

static void try_known_after(Search *search, uint32_t state) {
    const Observations *witnesses = &search->learning->evidence.states.items[state].witnesses;
    for (Spread at = spread_over(search, witnesses->count, SUFFIXES_AFTER); at.next < at.end;
         at.next += at.step)
        try_suffix(search, witnesses->items[at.next].suffix);
}

/* Suffixes whose labels are known one symbol further on. */
static void try_known_beyond(Search *search, uint32_t state) {
    Evidence *evidence = &search->learning->evidence;
    uint32_t k = evidence->draft.dfa.k;
    size_t most = MAX(2, SUFFIXES_BEYOND / k);
    for (Spread symbol = spread_over(search, k, SYMBOLS_BEYOND); symbol.next < symbol.end;
         symbol.next += symbol.step) {
        size_t transition = (size_t)state * k + symbol.next;
        const Observations *observed =
            evidence->in_tree.items[transition]
                ? &evidence->states.items[evidence->draft.dfa.delta[transition]].witnesses
                : &evidence->observed.items[transition];
        for (Spread at = spread_over(search, observed->count, most); at.next < at.end; at.next += at.step)
            try_suffix(search,
                       suffix_prepend(evidence, (Symbol)symbol.next, observed->items[at.next].suffix));
    }
}

static void start_search(Search *search) {
    Chooser *chooser = &search->learning->chooser;
    chooser->round++;
    const Observations *observed = &search->learning->evidence.observed.items[search->transition];
    for (size_t i = 0; i < observed->count; i++)
        mark_tried(chooser, observed->items[i].suffix);
    for (size_t i = 0; i < chooser->short_suffixes.count; i++)
        try_suffix(search, chooser->short_suffixes.items[i]);
}

static uint32_t sampled_state(Search *search) {
    return search->states[random_below(&search->learning->chooser.random, (uint32_t)search->size)];
}

/* A free label arrives at once, and may make the rest needless. */
static bool ask_picks(Search *search) {
    for (size_t i = 0; i < search->picked; i++) {
        asker_want(&search->learning->asker, (Probe){search->transition, search->picks[i].suffix});
        if (search->picks[i].score > search->highest)
            break;
    }
    return search->picked > 0;
}

/* Systematic sampling: a candidate's weight is its chance, rounded at random to a whole number of shares. */
static void sample_by_chance(Search *search, const IndexArray *candidates) {
    const Posterior *posterior = &search->learning->posterior;
    if (candidates->count <= SAMPLE) {
        for (; search->size < candidates->count; search->size++) {
            search->states[search->size] = candidates->items[search->size];
            search->weights[search->size] = (float)posterior->chances.items[search->size];
        }
        return;
    }
    double share = (1 - posterior->new_state) / SAMPLE;
    double ahead = random_unit(&search->learning->chooser.random) * share;
    for (size_t i = 0; i < candidates->count && search->size < SAMPLE && share > 0; i++) {
        ahead -= posterior->chances.items[i];
        if (G_LIKELY(ahead >= 0))
            continue;
        double weight = ceil(-ahead / share) * share;
        ahead += weight;
        search->states[search->size] = candidates->items[i];
        search->weights[search->size++] = (float)weight;
    }
}

/* In haste, a few more than there are bits of doubt. */
static size_t suffixes_at_once(const Learning *learning, double chance) {
    return learning->hasty ? (size_t)MIN(FEWEST_HASTY_PICKS - log2(chance), MOST_PICKS) : 1;
}

/* A search that found nothing is repeated at intervals that double, unless the need has grown since. */
static bool search_is_due(Belief *belief, float need) {
    if (need > RENEWED_NEED * belief->vain_need)
        belief->vain_steps = 0;
    belief->vain_steps++;
    return (belief->vain_steps & (belief->vain_steps - 1)) == 0;
}

bool ask_to_inform(Learning *learning, uint32_t transition) {
    Belief *belief = &learning->beliefs.items[transition];
    float chance = (float)learning->posterior.chances.items[learning->posterior.best];
    float doubt = entropy(&learning->chooser, chance), need = -log2f(chance) / learning->threshold;
    bool worth_paying = chance < 0.5F || doubt > learning->threshold;
    if (!worth_paying && doubt <= FREE_THRESHOLD)
        return false;
    Search search = {learning,
                     transition,
                     measure_information,
                     .highest = 1,
                     .free_threshold = FREE_THRESHOLD,
                     .threshold = learning->threshold,
                     .only_free = !worth_paying,
                     .range = asker_free_range(&learning->asker, transition),
                     .wanted = suffixes_at_once(learning, chance)};
    if ((search.only_free && search.range.room < 0) || !search_is_due(belief, need))
        return false;
    sample_by_chance(&search, &belief->candidates);
    start_search(&search);
    for (size_t i = 0; i < MIN(SOURCE_STATES, search.size) && score_to_beat(&search) < GOOD_ENOUGH; i++) {
        uint32_t state = i == 0 ? belief->candidates.items[learning->posterior.best] : sampled_state(&search);
        try_known_after(&search, state);
        if (i < SOURCE_STATES_BEYOND)
            try_known_beyond(&search, state);
    }
    belief->vain_need = search.picked ? 0 : need;
    return ask_picks(&search);
}

/* One label of the transition may refute many candidates at once. */
static bool ask_to_refute_many(Learning *learning, uint32_t transition) {
    const IndexArray *candidates = &learning->beliefs.items[transition].candidates;
    if ((float)candidates->count <= MANY_REFUTATIONS)
        return false;
    Search search = {learning,
                     transition,
                     measure_refutations,
                     .highest = (float)candidates->count,
                     .free_threshold = MANY_REFUTATIONS,
                     .threshold = MANY_REFUTATIONS,
                     .range = asker_free_range(&learning->asker, transition),
                     .size = MIN(candidates->count, SAMPLE),
                     .wanted = suffixes_at_once(learning, 1 / (double)candidates->count)};
    for (size_t i = 0; i < search.size; i++)
        search.states[i] = candidates->items[i * candidates->count / search.size];
    search.weights[0] = (float)candidates->count / (float)search.size;
    start_search(&search);
    for (int i = 0; i < SOURCE_STATES; i++)
        try_known_after(&search, sampled_state(&search));
    return ask_picks(&search);
}

/* Asks, after a candidate, the transition's own suffix that is likeliest to get the other label there. */
static bool ask_to_refute_one(Learning *learning, uint32_t transition, uint32_t candidate) {
    const Observations *observed = &learning->evidence.observed.items[transition];
    Pick best = {NO_SUFFIX, LIKELY_REFUTATION};
    for (size_t i = 0; i < observed->count; i++) {
        float chance = forecast_one(&learning->forecast, candidate, observed->items[i].suffix);
        float refutation = observed->items[i].label ? 1 - chance : chance;
        if (refutation > best.score && refutation < 1)
            best = (Pick){observed->items[i].suffix, refutation};
    }
    if (best.suffix == NO_SUFFIX)
        return false;
    asker_want(&learning->asker, evidence_locate(&learning->evidence, &candidate, best.suffix));
    spread_news(learning);
    return true;
}

typedef struct Ranked {
    double chance;
    uint32_t state;
} Ranked;

static int likeliest_first(const void *left, const void *right) {
    const Ranked *one = left, *other = right;
    if (one->chance != other->chance)
        return one->chance > other->chance ? -1 : 1;
    return one->state < other->state ? -1 : 1;
}

/* Candidates are refuted singly in groups that double, in case one of the first survives. */
bool ask_to_prove_new(Learning *learning, uint32_t transition) {
    Belief *belief = &learning->beliefs.items[transition];
    if (ask_to_refute_many(learning, transition))
        return true;
    size_t count = belief->candidates.count;
    g_autofree Ranked *ranked = g_new(Ranked, count);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (Ranked){learning->posterior.chances.items[i], belief->candidates.items[i]};
    qsort(ranked, count, sizeof *ranked, likeliest_first);
    if (!ask_to_refute_one(learning, transition, ranked[0].state))
        return false;
    size_t group = (size_t)(learning->hasty ? HASTY_GROUP : 1) << belief->doublings;
    for (size_t i = 1; i < MIN(group, count); i++)
        ask_to_refute_one(learning, transition, ranked[i].state);
    belief->doublings += group < count;
    return true;
}

void ask_to_separate(Learning *learning, uint32_t transition) {
    const uint32_t *candidates = learning->beliefs.items[transition].candidates.items;
    uint32_t best = candidates[learning->posterior.best], rival = candidates[learning->posterior.best == 0];
    const Observation *witness = learning->evidence.states.items[MAX(best, rival)].witnesses.items;
    while (evidence_label_after(&learning->evidence, MIN(best, rival), witness->suffix) != !witness->label)
        witness++;
    asker_want(&learning->asker, (Probe){transition, witness->suffix});
}
