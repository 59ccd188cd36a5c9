/* Automata for tests, and a brute-force truth about them. */
#pragma once

#include "common/dfa/dfa.h"

/* Lends `visit` every binary table of 1 to `most_states` states that starts at 0: 5,898 for 3. Returns the
 * count. */
size_t each_binary_dfa(uint32_t most_states, void (*visit)(const Dfa *dfa, void *context), void *context);

/* Uniform, start included, so it may have unreachable and equivalent states. */
Dfa *random_dfa(Random *random, uint32_t states, uint32_t k);
/* Uniform tables are easy, so most of these get loops, resets or chains, and few accepting states. */
Dfa *varied_dfa(Random *random, uint32_t most_states);
bool same_table(const Dfa *one, const Dfa *other);
/* The same language, with every state doubled and all renumbered. */
Dfa *disguised_dfa(const Dfa *dfa, Random *random);

/* The alphabet a, b, ..., for k up to 26. It needs domain_clear(). */
Domain letters_domain(uint32_t k);
/* A target of class_dfa that holds a copy, over letters_domain(). */
Target *dfa_target(const Dfa *dfa);

/* Searches the whole product. Unless they are equivalent, appends the least difference to `found`, if given.
 */
bool brute_first_difference(const Dfa *left, const Dfa *right, Words *found);
