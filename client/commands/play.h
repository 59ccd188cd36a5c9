/* What a person types at the prompt of `querent play`, read into queries. Failures are ERROR_BAD_INPUT. */
#pragma once

#include "client/oracle.h"
#include "protocol/queries.h"

/* Reads what follows the name of a query. The kind in `typed->query` must be set. */
typedef bool TypedReader(const char *text, const Oracle *oracle, ReceivedQuery *typed, Error *error);

/* Vectors of bits, with spaces between them; or one word. */
TypedReader typed_points;
/* One set of literals, such as `x1 !x3`. */
TypedReader typed_literals;
/* A value, and then literals. */
TypedReader typed_assignment;
/* A formula; or an automaton, as rows or as the name of a file. */
TypedReader typed_hypothesis;
/* How many examples, where nothing means one. */
TypedReader typed_count;
/* One predicted label. */
TypedReader typed_prediction;

/* Appends a point as typed_points() would read it. */
void typed_point_write(const Points *points, size_t index, const Domain *domain, GString *text);
/* Appends a symbol, in quotes if it needs them. */
void typed_symbol_write(const char *symbol, GString *text);
