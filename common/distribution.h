/* The distributions that random examples come from. */
#pragma once

#include "common/points.h"
#include "common/random.h"

enum { LONGEST_EXAMPLE = 1000 }; /* symbols in a word that is drawn */

typedef struct Distribution {
    double p;          /* the chance that a bit is 1 */
    bool p_is_drawn;   /* afresh for each vector, uniformly */
    uint32_t min, max; /* a word's length is uniform between these, and so is each of its symbols */
} Distribution;

typedef struct DistributionRow {
    const char *name, *usage, *summary;
    bool over_words;
    Distribution defaults;
} DistributionRow;

/* Ends with a row whose name is NULL. */
extern const DistributionRow distribution_rows[];

/* `uniform`, for either kind of domain. */
Distribution distribution_default();
/* Fails with ERROR_BAD_INPUT or ERROR_TOO_LARGE. */
bool distribution_parse(const char *text, const Domain *domain, Distribution *distribution, Error *error);
/* The most bits or symbols in an example, and at least 1. */
size_t distribution_size(const Distribution *distribution, const Domain *domain);
/* Appends `count` independent points. */
void distribution_draw(const Distribution *distribution, const Domain *domain, size_t count, Random *random,
                       Points *points);

/* A hypothesis's errors on fresh examples. */
typedef struct Measurement {
    uint64_t wrong, samples;
} Measurement;

static inline double measurement_error(const Measurement *measurement) {
    return (double)measurement->wrong / (double)measurement->samples;
}
