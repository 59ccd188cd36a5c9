/* Chooses how to answer each batch, and builds what that way needs when it is first wanted. */
#include "common/formula/methods.h"
#include "common/formula/minterms.h"

typedef struct Evaluator {
    const Formula *formula;
    MintermIndex *minterms;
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

void formula_label(void *evaluator, const Points *points, uint8_t *labels) {
    Evaluator *self = evaluator;
    for (size_t i = 0; i < points->vectors.count; i++)
        labels[i] = formula_value(self->formula, vectors_at(&points->vectors, i));
}
