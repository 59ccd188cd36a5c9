/* Graphviz's DOT language. */
#pragma once

#include "common/target.h"

#define DOT_FORMAT_VERSION "1"

enum { LIMIT_DRAWN_EDGES = 2000 };

/* For tools an automaton has an edge for each symbol. For people parallel edges are merged. */
typedef enum DotAudience { DOT_FOR_TOOLS, DOT_FOR_PEOPLE } DotAudience;

/* Returns the number of edges. A drawing for people may be cut short once that is past the limit. */
size_t dot_write(const Target *target, DotAudience audience, GString *text);
