#include "client/arena/tables.h"

#include <inttypes.h>
#include <math.h>

static void add_size(Table *table, uint32_t n) {
    table_add_number(table, n ? (double)n : NAN, "");
}

/* `series` is NULL where the column is not this target's. */
static void add_versus_cell(Table *table, const Series *series) {
    if (!series || !series_is_played(series)) {
        table_add(table, "%s", "");
        return;
    }
    size_t last = series->family->sizes.count - 1;
    double exponent = series_exponent(series, MEASURE_QUERIES);
    g_autoptr(GString) suffix = g_string_new(point_is_whole(series, last) ? "" : CUT_SHORT);
    if (!isnan(exponent))
        g_string_append_printf(suffix, " (%.2f)", exponent);
    table_add_number(table, point_mean(&series->points[last], MEASURE_QUERIES), suffix->str);
}

static void add_versus_row(Table *table, const Summary *summary, const Family *family, size_t entrant,
                           unsigned strategies, bool sized) {
    bool played = false;
    for (size_t strategy = 0; strategy < family->strategies; strategy++)
        played |= series_is_played(summary_series(summary, family, strategy) + entrant);
    if (!played)
        return;
    table_add(table, "%s", family->name);
    table_add(table, "%s", family->grid->entrants.items[entrant].name);
    if (sized)
        add_size(table, array_last(&family->sizes));
    for (unsigned column = 0; column < table->columns - table->labels - sized; column++) {
        bool its = family->adaptive == (column >= strategies);
        add_versus_cell(table, its ? summary_series(summary, family, family->adaptive ? 0 : column) + entrant
                                   : nullptr);
    }
}

Table adversary_table_of(const Summary *summary, const Grid *grid) {
    const Family *families = summary->plan->families.items, *end = families + summary->plan->families.count;
    bool any_fixed = false, any_adaptive = false, any_sized = false;
    for (const Family *family = families; family < end; family++) {
        any_fixed |= family->grid == grid && !family->adaptive;
        any_adaptive |= family->grid == grid && family->adaptive;
        any_sized |= family->grid == grid && family->sizes.items[0] > 0;
    }
    unsigned strategies = any_fixed ? grid->strategies->len : 0;
    Table table = table_new(2);
    table_add(&table, "Target");
    table_add(&table, "Learner");
    if (any_sized)
        table_add(&table, "n");
    for (unsigned i = 0; i < strategies; i++)
        table_add(&table, "%s", (const char *)grid->strategies->pdata[i]);
    if (any_adaptive)
        table_add(&table, "adaptive");
    table_end_headings(&table);
    for (const Family *family = families; family < end; family++)
        for (size_t entrant = 0; family->grid == grid && entrant < grid->entrants.count; entrant++)
            add_versus_row(&table, summary, family, entrant, strategies, any_sized);
    return table;
}

static Table table_with_headings(unsigned labels, const char *const *headings) {
    Table table = table_new(labels);
    for (; *headings; headings++)
        table_add(&table, "%s", *headings);
    table_end_headings(&table);
    return table;
}

Table ranking_table_of(const Summary *summary, const Grid *grid) {
    Table table = table_with_headings(
        2, (const char *const[]){"Rank", "Learner", "Solved", "Queries", "Requests", nullptr});
    g_autofree Standing *standings = summary_ranking(summary, grid);
    for (const Standing *standing = standings; standing < standings + grid->entrants.count; standing++) {
        table_add(&table, "%u", standing->rank);
        table_add(&table, "%s", standing->entrant->name);
        table_add(&table, "%" PRIu64 " of %" PRIu64, standing->solved, standing->runs);
        table_add_number(&table, standing->queries, "");
        table_add_number(&table, standing->requests, "");
    }
    return table;
}

/* Adds a heading for each measure up to `last` that is above 0 somewhere, and returns them as a set. */
static uint32_t add_measure_headings(Table *table, const Series *series, unsigned last) {
    uint32_t used = 0;
    for (size_t entrant = 0; entrant < series->family->grid->entrants.count; entrant++)
        for (size_t size = 0; size < series->family->sizes.count; size++)
            for (unsigned measure = 0; measure <= last; measure++)
                used |= (uint32_t)(series[entrant].points[size].sums[measure] > 0) << measure;
    for (unsigned measure = 0; measure <= last; measure++)
        if (used >> measure & 1) {
            table_add(table, "%s", measure_name(measure));
            g_strdelimit(table->cells->pdata[table->cells->len - 1], "_", ' ');
        }
    return used;
}

Table exponent_table_of(const Series *series) {
    const IndexArray *sizes = &series->family->sizes;
    Table table = table_with_headings(2, (const char *const[]){"Exponents", "Fitted on n", nullptr});
    uint32_t used = add_measure_headings(&table, series, MEASURE_REQUESTS);
    table_end_headings(&table);
    for (const Series *one = series; one < series + series->family->grid->entrants.count; one++) {
        size_t fitted = series_fitted_sizes(one);
        if (fitted < 2)
            continue;
        table_add(&table, "%s", one->entrant->name);
        table_add(&table, "%u to %u", sizes->items[0], sizes->items[fitted - 1]);
        for (unsigned measure = 0; measure < MEASURES; measure++) {
            if (!(used >> measure & 1))
                continue;
            double exponent = series_exponent(one, measure);
            if (isnan(exponent))
                table_add(&table, "%s", "");
            else
                table_add(&table, "%.2f", exponent);
        }
    }
    return table;
}

static void add_point_row(Table *table, const Series *series, size_t size, uint32_t used) {
    const Point *point = &series->points[size];
    table_add(table, "%s", series->entrant->name);
    add_size(table, series->family->sizes.items[size]);
    table_add(table, "%u of %" PRIu64 "%s", point_successes(point), series->family->grid->seed_count,
              point_is_whole(series, size) ? "" : CUT_SHORT);
    for (unsigned measure = 0; measure < MEASURES; measure++)
        if (used >> measure & 1)
            table_add_number(table, point_mean(point, measure), "");
}

Table point_table_of(const Series *series) {
    Table table = table_with_headings(1, (const char *const[]){"Learner", "n", "Solved", nullptr});
    uint32_t used = add_measure_headings(&table, series, MEASURES - 1);
    table_end_headings(&table);
    for (const Series *one = series; one < series + series->family->grid->entrants.count; one++)
        for (size_t size = 0; size < series->family->sizes.count && series_is_played(one); size++)
            add_point_row(&table, one, size, used);
    return table;
}

Table failure_table_of(const Summary *summary) {
    static const char *const members[] = {"learner", "target", "strategy", "seed", "outcome", "message"};
    Table table = table_with_headings(
        G_N_ELEMENTS(members),
        (const char *const[]){"Learner", "Target", "Strategy", "Seed", "Outcome", "Why", "Queries", nullptr});
    for (guint i = 0; i < summary->failures->len; i++) {
        const cJSON *row = summary->failures->pdata[i];
        for (size_t j = 0; j < G_N_ELEMENTS(members); j++)
            table_add(&table, "%s", row_text(row, members[j]));
        table_add_number(&table, cJSON_GetNumberValue(json_member(row, "queries")), "");
    }
    return table;
}

Table skipped_table_of(const Summary *summary) {
    Table table = table_with_headings(3, (const char *const[]){"Learner", "Target", "Why", nullptr});
    for (size_t i = 0; i < summary->plan->families.count; i++) {
        const Family *family = &summary->plan->families.items[i];
        for (size_t entrant = 0; entrant < family->grid->entrants.count; entrant++) {
            const char *said = nullptr;
            for (size_t strategy = 0; strategy < family->strategies; strategy++) {
                const Series *series = summary_series(summary, family, strategy) + entrant;
                if (!series->skipped || g_strcmp0(series->skipped, said) == 0)
                    continue;
                said = series->skipped;
                table_add(&table, "%s", series->entrant->name);
                table_add(&table, "%s", family->name);
                table_add(&table, "%s", said);
            }
        }
    }
    return table;
}
