/* DNFs to test with, and their meaning by brute force. */
#pragma once

#include "common/dnf/dnf.h"

/* Lends `visit` each unate function of n <= 4 variables, and returns their number. */
size_t dnfs_each(uint32_t n, bool monotone, void (*visit)(const Dnf *dnf, void *context), void *context);
/* Unate terms in no order, with repeats and absorbed terms among them. */
LiteralSets dnfs_random_terms(uint32_t n, Random *random);
/* 2^n labels, indexed by the vector's one block. The caller frees it. */
uint8_t *dnfs_truth_table(const LiteralSets *terms, uint32_t n);
