/* Formulas to test with, and their meaning by brute force. */
#pragma once

#include "common/formula/formula.h"

/* The formula is borrowed for the call. */
typedef void FormulaVisitor(const Formula *formula, void *context);

/* Visits each read-once function of n <= 5 variables once, the constants too, and returns their number. */
size_t formulas_each(uint32_t n, bool monotone, FormulaVisitor *visit, void *context);

/* A formula of mixed shape, from which some variables are often absent. */
Formula *formulas_random(uint32_t n, bool monotone, Random *random);

/* Evaluates every node, sharing nothing with the product's evaluators. */
bool formulas_brute_value(const Formula *formula, const uint64_t *vector);
/* 2^n labels, indexed by the vector's one block, for n <= 20. The caller frees it. */
uint8_t *formulas_truth_table(const Formula *formula);

/* What the spec CLASS/SHAPE:n=N generates. */
Formula *formulas_generated(const char *class, const char *shape, uint32_t n, const char *seed);
/* Sets `vector` so that the formula's value hangs on a random leaf: the kind of query that learners ask. */
void formulas_sensitive_vector(const Formula *formula, Random *random, uint64_t *vector);
