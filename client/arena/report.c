/* report.html: one file, with no script and nothing to fetch. */
#include "client/arena/report.h"

#include "client/arena/plot.h"
#include "client/arena/tables.h"
#include "common/files.h"

#include <inttypes.h>

enum { PLOT_NAME_BYTES = 120 };

static const char style[] =
    "body{font:15px/1.5 system-ui,sans-serif;color:#1b1f24;background:#fff;max-width:72rem;margin:0 auto;"
    "padding:1rem 1.25rem 3rem;overflow-wrap:anywhere}\n"
    "h1{margin-bottom:0}h2{margin-top:2.5rem;border-bottom:1px solid #ccd1d6}h3{margin-bottom:.25rem}\n"
    "a{color:#0060a0}nav a{margin-right:1rem}summary{cursor:pointer;color:#0060a0}\n"
    ".note{color:#505860;font-size:.9rem;margin:.25rem 0;max-width:50rem}\n"
    ".warning{background:#fff3d6;border-left:4px solid #e69f00;padding:.5rem .75rem}\n"
    ".scroll,pre{overflow-x:auto}pre{background:#f5f6f8;padding:.75rem;font-size:.8rem}\n"
    "table{border-collapse:collapse;font-size:.9rem;margin:.5rem 0;overflow-wrap:normal}\n"
    "th,td{padding:.2rem .6rem;text-align:left;vertical-align:top;white-space:nowrap}\n"
    "th{border-bottom:1px solid #505860}tbody tr:nth-child(even){background:#f5f6f8}\n"
    ".failures td:nth-child(6),.skipped td:last-child{white-space:normal;min-width:18rem}\n"
    ".failures td:nth-child(2),.skipped "
    "td:nth-child(2){white-space:normal;overflow-wrap:anywhere;min-width:14rem}\n"
    ".figure{text-align:right;font-variant-numeric:tabular-nums}\n"
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,30rem),1fr));gap:1.5rem}\n"
    "figure{margin:0;min-width:0;break-inside:avoid}svg{max-width:100%;height:auto}\n";

typedef struct Report {
    const Folder *folder;
    const Summary *summary;
    GString *html, *latex;
    GHashTable *plot_names;
} Report;

char *summary_headline(const Summary *summary) {
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "%" PRIu64, summary->rows);
    if (summary->rows < summary->plan->cells)
        g_string_append_printf(text, " of %" PRIu64, summary->plan->cells);
    g_string_append(text, summary->plan->cells == 1 ? " run" : " runs");
    const char *separator = ": ";
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++)
        if (summary->outcomes[outcome] > 0) {
            g_string_append_printf(text, "%s%" PRIu64 " %s", separator, summary->outcomes[outcome],
                                   outcome_names[outcome]);
            separator = ", ";
        }
    return g_string_free(text, false);
}

static bool save(const Report *report, const char *name, const GString *text, Error *error) {
    g_autofree char *path = folder_file(report->folder, name), *parent = g_path_get_dirname(path);
    return (g_mkdir_with_parents(parent, 0777) == 0 || file_error(parent, error)) &&
           file_write(path, text->str, text->len, 0666, error);
}

/* The report owns the name. */
static const char *name_plot(Report *report, const Series *series) {
    g_autofree char *words = g_strdup_printf("%s-%s", series->family->name, series->adversary);
    g_autofree char *lower = g_ascii_strdown(words, -1);
    g_strcanon(lower, G_CSET_a_2_z G_CSET_DIGITS, '-');
    char *name = g_strdup_printf("plots/%.*s.svg", PLOT_NAME_BYTES, lower);
    for (unsigned copy = 2; g_hash_table_contains(report->plot_names, name); copy++) {
        g_free(name);
        name = g_strdup_printf("plots/%.*s-%u.svg", PLOT_NAME_BYTES, lower, copy);
    }
    g_hash_table_add(report->plot_names, name);
    return name;
}

static bool write_figure(Report *report, const Series *series, GString *html, Error *error) {
    g_autoptr(GString) svg = g_string_new(nullptr);
    if (!plot_write(series, svg))
        return true;
    const char *name = name_plot(report, series);
    g_auto(Table) exponents = exponent_table_of(series), points = point_table_of(series);
    g_string_append_printf(html, "<figure>\n%s<figcaption>\n", svg->str);
    table_write_html(&exponents, "exponents", html);
    g_string_append(html, "<details><summary>Means at each size</summary>\n");
    table_write_html(&points, "points", html);
    markup_add(html, "<p class=\"note\">The plot alone is %s.</p></details></figcaption></figure>\n", name);
    return save(report, name, svg, error);
}

static bool write_figures(Report *report, const Grid *grid, Error *error) {
    const Plan *plan = report->summary->plan;
    g_autoptr(GString) figures = g_string_new(nullptr);
    for (const Family *family = plan->families.items; family < plan->families.items + plan->families.count;
         family++)
        for (size_t strategy = 0; family->grid == grid && strategy < family->strategies; strategy++)
            if (!write_figure(report, summary_series(report->summary, family, strategy), figures, error))
                return false;
    if (figures->len > 0)
        g_string_append_printf(
            report->html,
            "<h3>Queries against size</h3>\n<p class=\"note\">A point is the mean of all kinds of query "
            "together, and "
            "its bar runs from the least to the most over the seeds. An exponent is the least-squares slope "
            "on these "
            "axes, over the sizes below the first that was cut short.</p>\n<div class=\"plots\">\n%s</div>\n",
            figures->str);
    return true;
}

static void write_terms(const Grid *grid, GString *html) {
    markup_add(html, "<p class=\"note\">%" PRIu64 " %sseed%s, and at most %g seconds a run", grid->seed_count,
               grid->fresh ? "fresh " : "", grid->seed_count == 1 ? "" : "s", grid->seconds);
    for (QueryKind kind = 0; grid->terms.budgeted && kind < QUERY_KINDS; kind++)
        if (grid->terms.budget.queries[kind] != BUDGET_UNLIMITED)
            markup_add(html, "; a budget of %" PRIu64 " %s", grid->terms.budget.queries[kind],
                       query_kinds[kind].name);
    g_autofree char *allowed = query_set_text(grid->terms.queries);
    markup_add(html, "%s%s.</p>\n", grid->terms.queries ? "; only " : "", grid->terms.queries ? allowed : "");
}

static void write_versus(Report *report, const Grid *grid) {
    g_auto(Table) table = adversary_table_of(report->summary, grid);
    if (!table_has_rows(&table))
        return;
    g_string_append(
        report->html,
        "<h3>Learner by adversary</h3>\n<p class=\"note\">Mean queries at the largest size, and in "
        "brackets the fitted exponent. " CUT_SHORT " Some seed was cut short or failed, so the figure is "
        "only what was spent.</p>\n");
    table_write_html(&table, "versus", report->html);
    g_autoptr(GString) latex = g_string_new(nullptr);
    table_write_latex(&table, latex);
    markup_add(report->html, "<details><summary>As LaTeX</summary><pre>%s</pre></details>\n", latex->str);
    g_autofree char *name = g_strdelimit(g_strdup(grid->name), "\r\n", ' ');
    g_string_append_printf(report->latex, "\n%% %s\n%s", name, latex->str);
}

static bool write_grid(Report *report, size_t index, Error *error) {
    const Plan *plan = report->summary->plan;
    const Grid *grid = plan->grids.items[index];
    markup_add(report->html, "<h2 id=\"grid-%zu\">%s</h2>\n", index,
               strcmp(grid->name, plan->name) == 0 ? "Results" : grid->name);
    write_terms(grid, report->html);
    if (grid->outside) {
        g_auto(Table) ranking = ranking_table_of(report->summary, grid);
        g_string_append(report->html,
                        "<h3>Ranking</h3>\n<p class=\"note\">By runs solved, then by the queries and "
                        "the requests spent on those.</p>\n");
        table_write_html(&ranking, "ranking", report->html);
    }
    write_versus(report, grid);
    return write_figures(report, grid, error);
}

static void write_head(const Summary *summary, GString *html) {
    const Plan *plan = summary->plan;
    g_autofree char *headline = summary_headline(summary);
    markup_add(
        html,
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        "'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s</title>\n",
        plan->name);
    g_string_append_printf(html, "<style>\n%s</style></head><body>\n", style);
    markup_add(html, "<h1>%s</h1>\n<p id=\"headline\">%s. Counted by Querent %s.</p>\n", plan->name, headline,
               QUERENT_VERSION);
    if (summary->rows < plan->cells)
        g_string_append(
            html,
            "<p class=\"warning\">This sweep is not finished. Run the arena again to do the rest.</p>\n");
    g_string_append(html, "<nav>");
    for (size_t i = 0; plan->grids.count > 1 && i < plan->grids.count; i++)
        markup_add(html, "<a href=\"#grid-%zu\">%s</a>\n", i, plan->grids.items[i]->name);
    g_string_append(html, "<a href=\"#failures\">Failures</a></nav>\n");
}

static void write_tail(const Summary *summary, GString *html) {
    g_auto(Table) failures = failure_table_of(summary), skipped = skipped_table_of(summary);
    g_string_append(html, "<h2 id=\"failures\">Failures</h2>\n");
    if (summary->failure_count == 0)
        g_string_append(html, "<p>None.</p>\n");
    else if (summary->failure_count > summary->failures->len)
        markup_add(html, "<p>The first %u of %" PRIu64 "; results.csv has them all.</p>\n",
                   summary->failures->len, summary->failure_count);
    table_write_html(&failures, "failures", html);
    if (table_has_rows(&skipped))
        g_string_append(html, "<h2>Skipped pairs</h2>\n");
    table_write_html(&skipped, "skipped", html);
    char *plan = cJSON_Print(summary->plan->json);
    markup_add(
        html,
        "<h2>Plan</h2>\n<details><summary>As it was run</summary><pre>%s</pre></details>\n</body></html>\n",
        plan);
    cJSON_free(plan);
}

bool report_write(const Folder *folder, const Summary *summary, Error *error) {
    g_autoptr(GString) html = g_string_new(nullptr);
    g_autoptr(GString) latex =
        g_string_new("% Mean queries at size n, with the fitted exponent in brackets. \\dag: cut short.\n");
    g_autoptr(GHashTable) plot_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    Report report = {folder, summary, html, latex, plot_names};
    write_head(summary, html);
    for (size_t i = 0; i < summary->plan->grids.count; i++)
        if (!write_grid(&report, i, error))
            return false;
    write_tail(summary, html);
    return save(&report, "tables.tex", latex, error) && save(&report, "report.html", html, error);
}
