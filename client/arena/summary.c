#include "client/arena/summary.h"

#include <math.h>
#include <stdlib.h>

enum { FAILURES_KEPT = 200 };

const char *measure_name(unsigned measure) {
    static const char *const names[] = {"queries", "requests", "bound", "counting_bound", "fallbacks"};
    return measure < QUERY_KINDS ? query_kinds[measure].name : names[measure - QUERY_KINDS];
}

static size_t count_series(const Family *family) {
    return family->strategies * family->grid->entrants.count;
}

Summary *summary_new(const Plan *plan) {
    Summary *summary = g_new0(Summary, 1);
    summary->plan = plan;
    summary->failures = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    summary->series = g_new(Series *, plan->families.count);
    for (size_t i = 0; i < plan->families.count; i++) {
        const Family *family = &plan->families.items[i];
        const Grid *grid = family->grid;
        summary->series[i] = g_new(Series, count_series(family));
        for (size_t j = 0; j < count_series(family); j++)
            summary->series[i][j] = (Series){
                .family = family,
                .entrant = &grid->entrants.items[j % grid->entrants.count],
                .adversary =
                    family->adaptive ? "adaptive" : grid->strategies->pdata[j / grid->entrants.count],
                .points = g_new0(Point, family->sizes.count),
            };
    }
    return summary;
}

void summary_free(Summary *summary) {
    for (size_t i = 0; i < summary->plan->families.count; i++) {
        for (size_t j = 0; j < count_series(&summary->plan->families.items[i]); j++) {
            g_free(summary->series[i][j].points);
            g_free(summary->series[i][j].skipped);
        }
        g_free(summary->series[i]);
    }
    g_free(summary->series);
    g_ptr_array_unref(summary->failures);
    g_free(summary);
}

Series *summary_series(const Summary *summary, const Family *family, size_t strategy) {
    return summary->series[family - summary->plan->families.items] + strategy * family->grid->entrants.count;
}

static void add_to_point(Point *point, Outcome outcome, const cJSON *row) {
    double values[MEASURES];
    for (unsigned measure = 0; measure < MEASURES; measure++) {
        values[measure] = cJSON_GetNumberValue(json_member(row, measure_name(measure)));
        point->known[measure] += isnan(values[measure]) ? 0 : 1;
        point->sums[measure] += isnan(values[measure]) ? 0 : values[measure];
    }
    point->outcomes[outcome]++;
    double queries = values[MEASURE_QUERIES];
    if (isnan(queries))
        return;
    point->least = point->known[MEASURE_QUERIES] == 1 ? queries : fmin(point->least, queries);
    point->most = fmax(point->most, queries);
    point->solved_queries += outcome_is_success(outcome) ? queries : 0;
    point->solved_requests += outcome_is_success(outcome) ? values[MEASURE_REQUESTS] : 0;
}

void summary_add(Summary *summary, uint64_t cell, Outcome outcome, cJSON *row) {
    Cell place = plan_cell(summary->plan, cell);
    Series *series = summary_series(summary, place.family, place.strategy) + place.entrant;
    add_to_point(&series->points[place.size], outcome, row);
    summary->rows++;
    summary->outcomes[outcome]++;
    if (outcome == OUTCOME_SKIPPED && !series->skipped)
        series->skipped = g_strdup(cJSON_GetStringValue(json_member(row, "message")));
    if (outcome != OUTCOME_SKIPPED && !outcome_is_success(outcome) &&
        summary->failure_count++ < FAILURES_KEPT)
        g_ptr_array_add(summary->failures, row);
    else
        cJSON_Delete(row);
}

double point_mean(const Point *point, unsigned measure) {
    return point->known[measure] ? point->sums[measure] / point->known[measure] : NAN;
}

uint32_t point_successes(const Point *point) {
    return point->outcomes[OUTCOME_CORRECT] + point->outcomes[OUTCOME_APPROXIMATE];
}

bool point_is_whole(const Series *series, size_t size) {
    return point_successes(&series->points[size]) == series->family->grid->seed_count;
}

bool series_is_played(const Series *series) {
    for (size_t size = 0; size < series->family->sizes.count; size++)
        for (Outcome outcome = 0; outcome < OUTCOMES; outcome++)
            if (outcome != OUTCOME_SKIPPED && series->points[size].outcomes[outcome] > 0)
                return true;
    return false;
}

size_t series_fitted_sizes(const Series *series) {
    size_t count = 0;
    while (count < series->family->sizes.count && point_is_whole(series, count))
        count++;
    return count;
}

double series_exponent(const Series *series, unsigned measure) {
    double count = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (size_t size = 0, fitted = series_fitted_sizes(series); size < fitted; size++) {
        double x = log(series->family->sizes.items[size]),
               y = log(point_mean(&series->points[size], measure));
        if (!isfinite(x) || !isfinite(y))
            continue;
        count++;
        sum_x += x;
        sum_y += y;
        sum_xx += x * x;
        sum_xy += x * y;
    }
    double slope = count < 2 ? NAN : (count * sum_xy - sum_x * sum_y) / (count * sum_xx - sum_x * sum_x);
    return fabs(slope) < 0.005 ? 0 : slope; /* or a constant could print as -0.00 */
}

static int compare_merit(const Standing *a, const Standing *b) {
    if (a->solved != b->solved)
        return a->solved > b->solved ? -1 : 1;
    if (a->queries != b->queries)
        return a->queries < b->queries ? -1 : 1;
    return (a->requests > b->requests) - (a->requests < b->requests);
}

static int compare_standings(const void *a, const void *b) {
    int order = compare_merit(a, b);
    return order ? order : strcmp(((const Standing *)a)->entrant->name, ((const Standing *)b)->entrant->name);
}

static void add_to_standing(Standing *standing, const Series *series) {
    standing->entrant = series->entrant;
    for (size_t size = 0; size < series->family->sizes.count; size++) {
        const Point *point = &series->points[size];
        standing->runs += series->family->grid->seed_count - point->outcomes[OUTCOME_SKIPPED];
        standing->solved += point_successes(point);
        standing->queries += point->solved_queries;
        standing->requests += point->solved_requests;
    }
}

Standing *summary_ranking(const Summary *summary, const Grid *grid) {
    size_t count = grid->entrants.count;
    Standing *standings = g_new0(Standing, count);
    for (size_t i = 0; i < summary->plan->families.count; i++) {
        const Family *family = &summary->plan->families.items[i];
        for (size_t j = 0; family->grid == grid && j < count_series(family); j++)
            add_to_standing(&standings[j % count], &summary->series[i][j]);
    }
    qsort(standings, count, sizeof *standings, compare_standings);
    for (unsigned i = 0; i < count; i++)
        standings[i].rank =
            i > 0 && compare_merit(&standings[i - 1], &standings[i]) == 0 ? standings[i - 1].rank : i + 1;
    return standings;
}
