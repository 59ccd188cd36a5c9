/* Chooses how to answer each batch, and builds what that way needs when it is first wanted. */
#include "common/formula/methods.h"
#include "common/formula/minterms.h"
#include "common/formula/slicer.h"
#include "common/formula/tracker.h"
#include "common/formula/walk.h"

/* Rough costs, in leaves read by a walk. */
enum {
    COST_OF_VECTOR = 12,
    COST_OF_FLIP = 24,
    COST_OF_SLICED_BLOCK = 450,
    COST_OF_SLICED_NODE = 2,
    COST_OF_TRACKED_NODE = 8,
    BLOCKS_COMPARED_PER_COST = 2,
    SHORT_WALK = 100, /* not worth looking for a better way */
    SAVINGS_RATE = 4, /* catching up adds at most one part in this many to the cost of walking */
};

typedef struct Evaluator {
    const Formula *formula;
    Walk walk;
    Tracker *tracker;
    Slicer *slicer;
    MintermIndex *minterms;
    bool used;
    uint32_t last_walk; /* its cost */
    size_t savings;     /* what may be spent on bringing the tracker to where the queries now are */
    size_t usual_cost;  /* of the last few vectors that were labelled singly */
} Evaluator;

void *formula_evaluator_new(const void *value) {
    Evaluator *evaluator = g_new0(Evaluator, 1);
    evaluator->formula = value;
    return evaluator;
}

void formula_evaluator_free(void *evaluator) {
    Evaluator *self = evaluator;
    if (!self)
        return;
    g_free(self->walk.steps);
    tracker_free(self->tracker);
    g_free(self->slicer);
    minterm_index_free(self->minterms);
    g_free(self);
}

void formula_possible(void *evaluator, const LiteralSets *sets, uint8_t *labels) {
    Evaluator *self = evaluator;
    if (!self->minterms && self->formula->node_count > 0)
        self->minterms = minterm_index_new(self->formula);
    for (size_t i = 0; i < sets_count(sets); i++) {
        LiteralSet set = sets_at(sets, i);
        labels[i] = self->minterms ? minterm_index_possible(self->minterms, set)
                                   : self->formula->constant && set.size == 0;
    }
}

/* Whether the tracker reaches the vector for less than a walk and the savings. If so, `*cost` is set. */
static bool tracker_is_near(Evaluator *self, const uint64_t *vector, size_t *cost) {
    size_t comparing = bits_blocks(self->formula->n) / BLOCKS_COMPARED_PER_COST;
    size_t allowance = self->last_walk + self->savings;
    if (allowance < SHORT_WALK + comparing ||
        (!self->tracker && self->savings < self->formula->node_count * COST_OF_TRACKED_NODE))
        return false;
    if (!self->tracker)
        self->tracker = tracker_new(self->formula);
    size_t most = (allowance - comparing) / COST_OF_FLIP,
           flips = tracker_distance(self->tracker, vector, most);
    *cost = MIN(comparing + flips * COST_OF_FLIP, self->last_walk);
    return flips <= most;
}

static bool label_singly(Evaluator *self, const uint64_t *vector) {
    size_t cost;
    bool label;
    if (self->last_walk >= SHORT_WALK && tracker_is_near(self, vector, &cost)) {
        label = tracker_move(self->tracker, vector);
        self->savings = 0;
    } else {
        label = walk_value(&self->walk, vector, &self->last_walk);
        cost = self->last_walk;
        self->savings += cost / SAVINGS_RATE;
    }
    self->usual_cost = (self->usual_cost + cost) / 2;
    return label;
}

static bool slicing_pays(const Evaluator *self, size_t count) {
    size_t slicing = bits_blocks(self->formula->n) * COST_OF_SLICED_BLOCK +
                     (size_t)self->formula->node_count * COST_OF_SLICED_NODE;
    return (self->usual_cost + COST_OF_VECTOR) * MIN(count, SLICE_VECTORS) > slicing;
}

void formula_label(void *evaluator, const Points *points, uint8_t *labels) {
    Evaluator *self = evaluator;
    const Vectors *vectors = &points->vectors;
    bool first_and_few = !self->used && vectors->count <= 2;
    self->used = true;
    if (first_and_few || self->formula->node_count == 0) {
        for (size_t i = 0; i < vectors->count; i++)
            labels[i] = formula_value(self->formula, vectors_at(vectors, i));
        return;
    }
    if (!self->walk.steps)
        self->walk = walk_of(self->formula);
    /* The first always goes singly, which keeps the usual cost up to date. */
    size_t done = 0;
    for (; done < vectors->count && (done == 0 || !slicing_pays(self, vectors->count - done)); done++)
        labels[done] = label_singly(self, vectors_at(vectors, done));
    if (done == vectors->count)
        return;
    if (!self->slicer)
        self->slicer = slicer_new(self->formula);
    slicer_label(self->slicer, vectors_at(vectors, done), vectors->count - done, labels + done);
}
