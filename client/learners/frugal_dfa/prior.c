#include "client/learners/frugal_dfa/prior.h"

#include <math.h>

constexpr float UNIFORM_FLOOR = 0.03F;
constexpr double REMEMBERED_SHARE = 0.1; /* of all resolutions, for the odds of a new state */
constexpr double SHORTEST_MEMORY = 12;
constexpr double POOLED_TRIALS =
    8.0; /* a symbol's own scores start from this many trials of all symbols' average */

enum { MOST_SWAPS = 8, SWAPS_PER_SYMBOL = 2, MOST_ROWS = 24, CLOSE_LIKENESS = 2, MOST_LIKENESS = 20 };

/* The transition that the experts are asked about. */
typedef struct Question {
    uint32_t state, symbol;
    uint32_t block, block_end; /* the symbols that it is compared with */
} Question;

static uint32_t alphabet_size(const Prior *prior) {
    return prior->evidence->draft.dfa.k;
}

static Question question_of(const Prior *prior, uint32_t transition) {
    uint32_t k = alphabet_size(prior), symbol = transition % k, block = symbol - symbol % SYMBOL_BLOCK;
    return (Question){transition / k, symbol, block, MIN(k, block + SYMBOL_BLOCK)};
}

/* NO_STATE unless it is a tree edge or has settled. */
static uint32_t known_next(const Prior *prior, uint32_t state, uint32_t symbol) {
    return prior->settlements.items[state * alphabet_size(prior) + symbol].target;
}

static void vote(Prior *prior, uint32_t state, float share) {
    if (state != NO_STATE)
        array_push(&prior->votes, (Vote){.state = state, .share = share});
}

static Expert ask_self(Prior *prior, Question question) {
    vote(prior, question.state, 1);
    return EXPERT_SELF;
}

static Expert ask_row(Prior *prior, Question question) {
    for (uint32_t other = question.block; other < question.block_end; other++) {
        float agreement = (float)prior->habits[question.symbol].agreements[other % SYMBOL_BLOCK] + 0.5F;
        if (other != question.symbol)
            vote(prior, known_next(prior, question.state, other), agreement * agreement);
    }
    return EXPERT_ROW;
}

static Expert ask_parent(Prior *prior, Question question) {
    uint32_t edge = prior->evidence->states.items[question.state].edge;
    if (edge != NO_TRANSITION)
        vote(prior, known_next(prior, edge / alphabet_size(prior), question.symbol), 1);
    return EXPERT_PARENT;
}

static Expert ask_swap(Prior *prior, Question question) {
    size_t enough = prior->votes.count + MOST_SWAPS;
    for (uint32_t other = question.block; other < question.block_end && prior->votes.count < enough;
         other++) {
        const IndexArray *sources = &prior->habits[other].sources.items[question.state];
        for (size_t i = 0; other != question.symbol && i < MIN(sources->count, SWAPS_PER_SYMBOL); i++) {
            uint32_t source = sources->items[i], middle = known_next(prior, source, question.symbol);
            if (source != question.state && middle != NO_STATE && middle != source)
                vote(prior, known_next(prior, middle, other), 1);
        }
    }
    return EXPERT_SWAP;
}

/* Matching entries less twice the differing ones. */
static int likeness(const Prior *prior, Question question, uint32_t row) {
    int sum = 0;
    for (uint32_t other = question.block; other < question.block_end; other++) {
        uint32_t ours = known_next(prior, question.state, other), theirs = known_next(prior, row, other);
        if (other == question.symbol || ours == NO_STATE || theirs == NO_STATE)
            continue;
        sum += ours == theirs ? 1 : -2;
    }
    return CLAMP(sum, -MOST_LIKENESS, MOST_LIKENESS);
}

static Expert ask_similar_rows(Prior *prior, Question question) {
    uint32_t rows[MOST_ROWS];
    size_t count = 0;
    int best = -MOST_LIKENESS;
    for (uint32_t other = question.block; other < question.block_end && count < MOST_ROWS; other++) {
        uint32_t shared = known_next(prior, question.state, other);
        if (other == question.symbol || shared == NO_STATE)
            continue;
        const IndexArray *sources = &prior->habits[other].sources.items[shared];
        for (size_t i = 0; sources->count <= MOST_ROWS && i < sources->count && count < MOST_ROWS; i++) {
            uint32_t row = sources->items[i], next = known_next(prior, row, question.symbol);
            bool seen = row == question.state || next == NO_STATE;
            for (size_t j = 0; j < count; j++)
                seen |= rows[j] == row;
            if (seen)
                continue;
            int like = likeness(prior, question, rows[count++] = row);
            best = MAX(best, like);
            vote(prior, next, ldexpf(1, like));
        }
    }
    return best >= CLOSE_LIKENESS ? EXPERT_CLOSE_ROWS : EXPERT_DISTANT_ROWS;
}

/* Each adds its votes, if it has any, and says in whose name. */
static Expert (*const voters[])(Prior *, Question) = {ask_self, ask_row, ask_parent, ask_swap,
                                                      ask_similar_rows};

/* Sets the votes, whose shares come to the weight of their expert, and the weights, which come to 1. */
static void consult(Prior *prior, Question question) {
    const SymbolHabits *habits = &prior->habits[question.symbol];
    float cast[EXPERTS] = {[EXPERT_UNIFORM] = 1, [EXPERT_POPULAR] = (float)(habits->all_arrivals > 1)};
    prior->votes.count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(voters); i++) {
        size_t next = prior->votes.count;
        for (Expert expert = voters[i](prior, question); next < prior->votes.count; next++) {
            prior->votes.items[next].expert = expert;
            cast[expert] += prior->votes.items[next].share;
        }
    }
    float total = 0;
    for (Expert expert = 0; expert < EXPERTS; expert++) {
        double pooled = (prior->scores.credit[expert] + 0.3) / (prior->scores.trials[expert] + 2);
        double own = (habits->scores.credit[expert] + POOLED_TRIALS * pooled) /
                     (habits->scores.trials[expert] + POOLED_TRIALS);
        total += prior->weights[expert] = cast[expert] > 0 ? (float)own : 0;
    }
    for (Expert expert = 0; expert < EXPERTS; expert++)
        prior->weights[expert] *= (1 - UNIFORM_FLOOR) / total;
    prior->weights[EXPERT_UNIFORM] += UNIFORM_FLOOR;
    for (Vote *each = prior->votes.items; each < prior->votes.items + prior->votes.count; each++)
        each->share *= prior->weights[each->expert] / cast[each->expert];
}

void prior_weigh(Prior *prior, uint32_t transition, const uint32_t *states, const double *likelihoods,
                 size_t count, double *weights) {
    Question question = question_of(prior, transition);
    consult(prior, question);
    const SymbolHabits *habits = &prior->habits[question.symbol];
    const Settlement *own = &prior->settlements.items[transition];
    /* The transition's own settlement is no evidence for itself. */
    bool counted = own->target != NO_STATE && own->target != question.state;
    float per_arrival = prior->weights[EXPERT_POPULAR] / (float)MAX(habits->all_arrivals - counted, 1);
    float uniform = prior->weights[EXPERT_UNIFORM] / (float)prior->evidence->states.count;
    float *favour = prior->favour.items, *arrivals = habits->arrivals.items;
    if (counted)
        arrivals[own->target]--;
    for (size_t i = 0; i < prior->votes.count; i++)
        favour[prior->votes.items[i].state] += prior->votes.items[i].share;
    for (size_t i = 0; i < count; i++)
        weights[i] = likelihoods[i] * (uniform + favour[states[i]] + per_arrival * arrivals[states[i]]);
    for (size_t i = 0; i < prior->votes.count; i++)
        favour[prior->votes.items[i].state] = 0;
    if (counted)
        arrivals[own->target]++;
}

/* Adds a settlement to the habits and the scores, or with a sign of -1 takes it out. */
static void tally(Prior *prior, uint32_t transition, int sign) {
    Question question = question_of(prior, transition);
    SymbolHabits *habits = &prior->habits[question.symbol];
    const Settlement *settlement = &prior->settlements.items[transition];
    for (uint32_t other = question.block; other < question.block_end; other++)
        if (other != question.symbol && known_next(prior, question.state, other) == settlement->target) {
            habits->agreements[other % SYMBOL_BLOCK] += sign;
            prior->habits[other].agreements[question.symbol % SYMBOL_BLOCK] += sign;
        }
    if (!settlement->awake)
        return;
    if (settlement->target != question.state) {
        habits->arrivals.items[settlement->target] += (float)sign;
        habits->all_arrivals += (uint32_t)sign;
    }
    Scores *both[] = {&prior->scores, &habits->scores};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
        for (Expert expert = 0; expert < EXPERTS; expert++) {
            both[i]->credit[expert] += (float)sign * settlement->credit[expert];
            both[i]->trials[expert] += sign * (int)(settlement->awake >> expert & 1);
        }
}

static void enter(Prior *prior, uint32_t transition, uint32_t target) {
    uint32_t k = alphabet_size(prior);
    Settlement *settlement = &prior->settlements.items[transition];
    IndexArray *sources = &prior->habits[transition % k].sources.items[target];
    settlement->target = target;
    settlement->place = (uint32_t)sources->count;
    array_push(sources, transition / k);
    tally(prior, transition, 1);
}

static void retract(Prior *prior, uint32_t transition) {
    uint32_t k = alphabet_size(prior);
    Settlement *settlement = &prior->settlements.items[transition];
    if (settlement->target == NO_STATE)
        return;
    tally(prior, transition, -1);
    IndexArray *sources = &prior->habits[transition % k].sources.items[settlement->target];
    uint32_t moved = array_pop(sources);
    sources->items[settlement->place] = moved;
    prior->settlements.items[moved * k + transition % k].place = settlement->place;
    *settlement = (Settlement){.target = NO_STATE, .has_settled = settlement->has_settled};
}

/* Recent transitions count most, since new states grow rare as the hypothesis nears the target. */
static void count_resolution(Prior *prior) {
    prior->resolved++;
    double kept = 1 - 1 / MAX(SHORTEST_MEMORY, REMEMBERED_SHARE * (double)prior->resolved);
    prior->promotions *= kept;
    prior->resolutions = prior->resolutions * kept + 1;
}

double prior_odds_of_new(const Prior *prior) {
    double chance = MIN(0.9, (prior->promotions + 0.25) / (prior->resolutions + 1));
    return chance / (1 - chance);
}

/* Each expert is credited with its share of the winner's prior. */
void prior_settle(Prior *prior, uint32_t transition) {
    Settlement *settlement = &prior->settlements.items[transition];
    uint32_t target = prior->evidence->draft.dfa.delta[transition];
    if (!settlement->has_settled) {
        settlement->has_settled = true;
        count_resolution(prior);
    }
    if (settlement->target == target || prior->evidence->observed.items[transition].count == 0)
        return;
    retract(prior, transition);
    Question question = question_of(prior, transition);
    consult(prior, question);
    const SymbolHabits *habits = &prior->habits[question.symbol];
    float *credit = settlement->credit, total = 0;
    credit[EXPERT_UNIFORM] = prior->weights[EXPERT_UNIFORM] / (float)prior->evidence->states.count;
    credit[EXPERT_POPULAR] =
        prior->weights[EXPERT_POPULAR] * habits->arrivals.items[target] / (float)MAX(habits->all_arrivals, 1);
    for (size_t i = 0; i < prior->votes.count; i++)
        if (prior->votes.items[i].state == target)
            credit[prior->votes.items[i].expert] += prior->votes.items[i].share;
    for (Expert expert = 0; expert < EXPERTS; expert++)
        total += credit[expert];
    for (Expert expert = 0; expert < EXPERTS; expert++) {
        credit[expert] /= total;
        settlement->awake |= (uint32_t)(prior->weights[expert] > 0) << expert;
    }
    enter(prior, transition, target);
}

void prior_add_state(Prior *prior) {
    uint32_t k = alphabet_size(prior), state = (uint32_t)prior->favour.count;
    g_assert(k > 0);
    for (uint32_t symbol = 0; symbol < k; symbol++) {
        array_push(&prior->settlements, (Settlement){.target = NO_STATE});
        array_push(&prior->habits[symbol].sources, (IndexArray){});
        array_push(&prior->habits[symbol].arrivals, 0);
    }
    uint32_t edge = prior->evidence->states.items[state].edge;
    if (edge != NO_TRANSITION) {
        if (!prior->settlements.items[edge].has_settled)
            count_resolution(prior);
        prior->promotions++;
        retract(prior, edge);
        enter(prior, edge, state);
    }
    array_push(&prior->favour, 0);
}

void prior_init(Prior *prior, const Evidence *evidence) {
    *prior = (Prior){.evidence = evidence, .habits = g_new0(SymbolHabits, evidence->draft.dfa.k)};
    array_reserve(&prior->votes, 1);
}

void prior_clear(Prior *prior) {
    for (SymbolHabits *habits = prior->habits; habits < prior->habits + alphabet_size(prior); habits++) {
        for (size_t state = 0; state < habits->sources.count; state++)
            array_free(&habits->sources.items[state]);
        array_free(&habits->sources);
        array_free(&habits->arrivals);
    }
    g_free(prior->habits);
    array_free(&prior->settlements);
    array_free(&prior->votes);
    array_free(&prior->favour);
}
