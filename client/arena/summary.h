/* The rows, summed over seeds: what the plots, the tables and the ranking are made from. */
#pragma once

#include "client/arena/journal.h"

/* The measures that are summed: each kind of query, and then these. */
enum {
    MEASURE_QUERIES = QUERY_KINDS,
    MEASURE_REQUESTS,
    MEASURE_BOUND,
    MEASURE_COUNTING_BOUND,
    MEASURE_FALLBACKS,
    MEASURES
};
const char *measure_name(unsigned measure);

/* One learner against one target and strategy at one size. */
typedef struct Point {
    uint32_t outcomes[OUTCOMES];
    uint32_t known[MEASURES]; /* the runs that have a value */
    double sums[MEASURES];
    double least, most; /* of all queries together */
    double solved_queries, solved_requests;
} Point;

/* One learner against one target and strategy, at every size. */
typedef struct Series {
    const Family *family;
    const Entrant *entrant;
    const char *adversary; /* the strategy, or "adaptive" */
    Point *points;
    char *skipped; /* the reason, if it was */
} Series;

typedef struct Summary {
    const Plan *plan;
    Series **series; /* for each family, by strategy and then by entrant */
    uint64_t outcomes[OUTCOMES], rows;
    GPtrArray *failures; /* the first rows that failed, as cJSON */
    uint64_t failure_count;
} Summary;

Summary *summary_new(const Plan *plan);
/* Takes the row. */
void summary_add(Summary *summary, uint64_t cell, Outcome outcome, cJSON *row);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

/* The first of the grid's entrants; the others follow it. */
Series *summary_series(const Summary *summary, const Family *family, size_t strategy);

/* NAN if no run has the measure. */
double point_mean(const Point *point, unsigned measure);
uint32_t point_successes(const Point *point);
/* Whether every seed succeeded. The mean of any other point is only what was spent before it was cut short.
 */
bool point_is_whole(const Series *series, size_t size);
/* Whether any run was played. */
bool series_is_played(const Series *series);

/* How many sizes come before the first that is not whole. Past it, the survivors are a lucky sample. */
size_t series_fitted_sizes(const Series *series);
/* The least-squares slope of log mean against log size over those, or NAN without two positive means. */
double series_exponent(const Series *series, unsigned measure);

typedef struct Standing {
    const Entrant *entrant;
    unsigned rank;
    uint64_t runs, solved;
    double queries, requests; /* over the runs that it solved */
} Standing;

/* One for each entrant: most solved first, then fewest queries, then fewest requests. The caller frees them.
 */
Standing *summary_ranking(const Summary *summary, const Grid *grid);
