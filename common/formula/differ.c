/*
 * The first point where two formulas differ, in O(n log n) at any depth. Each formula is a multilinear
 * polynomial modulo a prime. From a random point where the two differ, the variables are given bits in order,
 * each its preferred one unless that makes the values equal. Chance can spoil the order, with probability
 * about n^2 / 2^61, but not the counterexample.
 */
#include "common/formula/methods.h"

#include <stdlib.h>

constexpr uint64_t PRIME = (UINT64_C(1) << 61) - 1;
constexpr uint32_t PRODUCT = UINT32_MAX;

/* Pushes scale * x + shift, where x is a variable or the product of the top two values. */
typedef struct Step {
    uint64_t scale, shift;
    uint32_t variable;
} Step;

typedef struct Program {
    ARRAY(Step) steps;
    uint64_t constant; /* its value if it has no steps */
} Program;

/* The variables from `start` up to `end`, and both formulas as functions of these alone. */
typedef struct Range {
    uint32_t start, end;
    enum { UNTRIED, FIRST_HALF_FIXED } stage;
    Program programs[2];
} Range;

typedef struct Search {
    uint64_t *point; /* random where a variable is not yet fixed */
    uint64_t *bits;  /* preferred there */
    uint64_t *stack;
    Range ranges[33]; /* each is a half of the one before */
} Search;

static inline uint64_t multiply_add(uint64_t one, uint64_t other, uint64_t addend) {
    unsigned __int128 product = (unsigned __int128)one * other + addend;
    uint64_t sum = ((uint64_t)product & PRIME) + (uint64_t)(product >> 61);
    return sum >= PRIME ? sum - PRIME : sum;
}

/* By De Morgan, a child of an OR is negated, and so is the OR. */
static void compile(const Formula *formula, Program *program) {
    array_reserve(&program->steps, 2 * (size_t)formula->node_count + 1);
    Step *steps = program->steps.items;
    size_t count = 0;
    for (uint32_t i = 0; i < formula->node_count; i++) {
        const FormulaNode *node = &formula->nodes[i];
        bool leaf = node->kind == NODE_LITERAL;
        uint64_t negated = ((node->kind == NODE_OR) | (node->literal < 0)) != formula_under_or(formula, i);
        /* A gate takes the place of the product that followed its last child. */
        count -= !leaf;
        uint32_t variable = (uint32_t)abs(node->literal) - 1; /* PRODUCT for a gate */
        steps[count++] = (Step){1 + negated * (PRIME - 2), negated, variable};
        steps[count] = (Step){1, 0, PRODUCT};
        count += node->parent != NO_NODE && formula->nodes[node->parent].first != node->first;
    }
    program->steps.count = count;
    program->constant = formula->constant;
}

/*
 * Makes a program over the variables of `range`, with `values` for the others. A stack entry is a constant,
 * or LIVE plus the index of a subprogram's first step.
 */
static void contract(const Program *from, const Range *range, const uint64_t *values, uint64_t *stack,
                     Program *to) {
    const uint64_t LIVE = UINT64_C(1) << 63;
    uint32_t start = range->start, width = range->end - start;
    array_reserve(&to->steps, MIN(from->steps.count, 2 * (size_t)width));
    Step *steps = to->steps.items;
    size_t count = 0, height = 0;
    uint64_t top = from->constant;
    for (size_t i = 0, total = from->steps.count; i < total; i++) {
        const Step *step = &from->steps.items[i];
        if (step->variable != PRODUCT) {
            stack[height++] = top;
            if (step->variable - start < width) {
                top = LIVE + count;
                steps[count++] = *step;
            } else {
                top = multiply_add(step->scale, values[step->variable], step->shift);
            }
            continue;
        }
        uint64_t below = stack[--height], low = MIN(below, top), high = MAX(below, top);
        if (high < LIVE) {
            top = multiply_add(step->scale, multiply_add(low, high, 0), step->shift);
        } else if (low >= LIVE) {
            top = low;
            steps[count++] = *step;
        } else if (low == 0) {
            top = step->shift;
            count = high - LIVE;
        } else {
            uint64_t factor = multiply_add(step->scale, low, 0);
            Step *last = &steps[count - 1];
            last->scale = multiply_add(factor, last->scale, 0);
            last->shift = multiply_add(factor, last->shift, step->shift);
            top = high;
        }
    }
    to->steps.count = count;
    to->constant = top;
}

static uint64_t run(const Program *program, const uint64_t *values, uint64_t *stack) {
    uint64_t top = program->constant;
    size_t height = 0;
    /* Without branches, since the order of steps is unpredictable. */
    stack[height++] = 0;
    for (size_t i = 0, total = program->steps.count; i < total; i++) {
        const Step *step = &program->steps.items[i];
        uint64_t product = -(uint64_t)(step->variable == PRODUCT);
        uint64_t x = (multiply_add(stack[height - 1], top, 0) & product) |
                     (values[step->variable & ~product] & ~product);
        stack[height] = top;
        height += 1 + 2 * product;
        top = multiply_add(step->scale, x, step->shift);
    }
    return top;
}

static bool differ_at(const Search *search, const Range *range, const uint64_t *values) {
    return run(&range->programs[0], values, search->stack) != run(&range->programs[1], values, search->stack);
}

/* Fills the next range with a part of this one. */
static void narrow(Search *search, Range *range, uint32_t start, uint32_t end, const uint64_t *values) {
    Range *part = range + 1;
    part->start = start;
    part->end = end;
    part->stage = UNTRIED;
    for (size_t i = 0; i < 2; i++)
        contract(&range->programs[i], part, values, search->stack, &part->programs[i]);
}

/* Throughout, a range's two programs differ at the random point. */
static void fix_variables(Search *search) {
    for (size_t depth = 1; depth > 0;) {
        Range *range = &search->ranges[depth - 1];
        uint32_t middle = range->start + (range->end - range->start) / 2;
        if (range->end - range->start == 1) {
            search->bits[range->start] ^= !differ_at(search, range, search->bits);
            depth--;
            continue;
        }
        if (range->programs[0].steps.count + range->programs[1].steps.count == 0) {
            depth--;
            continue;
        }
        /* Often the first half can keep all its preferred bits, and then it needs no search. */
        narrow(search, range, middle, range->end, search->bits);
        if (range->stage == FIRST_HALF_FIXED || differ_at(search, range + 1, search->point)) {
            Range spent = range[0];
            range[0] = range[1];
            range[1] = spent;
        } else {
            range->stage = FIRST_HALF_FIXED;
            narrow(search, range, range->start, middle, search->point);
            depth++;
        }
    }
}

/* The point never leaves this file, so a fast generator (SplitMix64) may stretch one secret draw. */
static void draw_point(Search *search, uint32_t n, uint64_t *state) {
    for (uint32_t i = 0; i < n; i++) {
        uint64_t mixed = *state += UINT64_C(0x9E3779B97F4A7C15);
        mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
        mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
        search->point[i] = MIN((mixed ^ mixed >> 31) >> 3, PRIME - 1);
    }
}

/* Changes the preferred bits in `vector` as late as it can. It fails only if the point is a root. */
static void search_from(const Formula *one, const Formula *other, uint64_t *state, uint64_t *vector) {
    uint32_t n = one->n;
    g_autofree uint64_t *memory = g_new(uint64_t, 3 * (size_t)n + 2);
    Search search = {.point = memory, .bits = memory + n, .stack = memory + 2 * (size_t)n};
    draw_point(&search, n, state);
    for (uint32_t i = 0; i < n; i++)
        search.bits[i] = bit_get(vector, i);
    search.ranges[0].end = n;
    compile(one, &search.ranges[0].programs[0]);
    compile(other, &search.ranges[0].programs[1]);
    fix_variables(&search);
    for (uint32_t i = 0; i < n; i++)
        if (search.bits[i] != bit_get(vector, i))
            bit_flip(vector, i);
    for (size_t i = 0; i < G_N_ELEMENTS(search.ranges); i++)
        for (size_t j = 0; j < 2; j++)
            array_free(&search.ranges[i].programs[j].steps);
}

bool formula_differ(const void *target, const void *hypothesis, const Preference *preference, Points *found) {
    const Formula *one = target, *other = hypothesis;
    if (formula_equal(one, other))
        return false;
    g_assert(one->n == other->n && one->n == found->vectors.n);
    uint64_t *vector = vectors_add(&found->vectors, nullptr);
    uint64_t state = random_next(preference->random);
    for (;;) {
        if (preference->order == ORDER_FIRST || preference->order == ORDER_LAST)
            bits_fill(vector, one->n, preference->order == ORDER_LAST);
        else
            random_bits(preference->random, vector, one->n);
        if (formula_value(one, vector) != formula_value(other, vector))
            return true;
        search_from(one, other, &state, vector);
        if (formula_value(one, vector) != formula_value(other, vector))
            return true;
    }
}
