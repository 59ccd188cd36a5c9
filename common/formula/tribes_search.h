/*
 * The search for a member of H_n that agrees with given answers. With n = m * m, a member is a partition of
 * the variables into m blocks of m, read as an OR of ANDs. The search always has a current member.
 */
#pragma once

#include "common/formula/formula.h"

typedef struct TribesSearch TribesSearch;

/* Starts from a uniformly random member, with no constraints. 2 <= m <= 256. */
TribesSearch *tribes_search_new(uint32_t m, Random *random);
void tribes_search_free(TribesSearch *search); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TribesSearch, tribes_search_free)
/* Roughly the memory that the constraints take. The figure is the same on every machine. */
size_t tribes_constraint_bytes(const TribesSearch *search);
/* Drops every constraint, and keeps the current member. */
void tribes_forget(TribesSearch *search);

/* The current member, its value on a vector, and its answer to RP. The caller frees the formula. */
Formula *tribes_formula(const TribesSearch *search);
bool tribes_value(const TribesSearch *search, const uint64_t *vector);
bool tribes_possible(const TribesSearch *search, LiteralSet set);

/*
 * These add a constraint and leave the member as it is. A repeated constraint, or one that all of H_n meets,
 * takes no room. False, with nothing added, for one that no member of H_n meets.
 */
bool tribes_require_value(TribesSearch *search, const uint64_t *vector, bool label);
bool tribes_require_possible(TribesSearch *search, LiteralSet set, bool label);

/*
 * Walks until the member meets every constraint (true), or the steps, of a few nanoseconds each, run out.
 * Another call goes on from there, and repeated calls find such a member with probability 1 if there is one.
 */
bool tribes_solve(TribesSearch *search, uint64_t steps, Random *random);

/* These two take a member that meets every constraint to another that does, or fail and change nothing. */
/* Also adds the constraint that the vector has this label. */
bool tribes_try_value(TribesSearch *search, const uint64_t *vector, bool label, uint64_t steps,
                      Random *random);
/* The new member is a different function. */
bool tribes_try_another(TribesSearch *search, uint64_t steps, Random *random);
