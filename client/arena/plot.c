#include "client/arena/plot.h"

#include "client/arena/table.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. The legend lies below the frame, so that it hides no data and has room for any name. */
constexpr int WIDTH = 520;
constexpr int LEFT = 58;
constexpr int RIGHT = 456;
constexpr int TOP = 30;
constexpr int BOTTOM = 310;
constexpr int LEGEND_TOP = 366;
constexpr int LEGEND_LINE = 17;
constexpr int LEGEND_COLUMN = 250;
constexpr int NARROW_LABEL = 32;
constexpr int MOST_LABEL = 66;
constexpr int MOST_DECADES = 8;
constexpr int TICK_GAP = 38;
constexpr int END_GAP = 11;

/* Okabe and Ito's colours, which stay apart for colour-blind readers; the markers do so in grey. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#000000", "#e69f00", "#56b4e9"};
static const char *const markers[] = {
    "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0z",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.4 4.2 7.4h-8.4z",
    "m0-4.6 4.2 4.6-4.2 4.6-4.2-4.6z",
    "m0 4.4 4.2-7.4h-8.4z",
    "m-1.1-4h2.2v2.9h2.9v2.2h-2.9v2.9h-2.2v-2.9h-2.9v-2.2h2.9z",
};
#define GREY "#666666"

typedef struct Stroke {
    const char *class, *colour, *dashes;
    const char *marker; /* or NULL */
    bool hollow;
} Stroke;

typedef struct LegendItem {
    Stroke stroke;
    char *label;
} LegendItem;

/* A line that is theory, with a value or NAN at each size. */
typedef struct Guide {
    Stroke stroke;
    double *values;
} Guide;

typedef struct Plot {
    const Series *series;
    const IndexArray *sizes;
    size_t entrants;
    double x_low, x_high, y_low, y_high; /* logarithms */
    ARRAY(Guide) guides;
    ARRAY(LegendItem) legend;
    GString *svg;
} Plot;

static double x_of(const Plot *plot, size_t size) {
    return LEFT +
           (RIGHT - LEFT) * (log10(plot->sizes->items[size]) - plot->x_low) / (plot->x_high - plot->x_low);
}

/* No queries at all are drawn as one. */
static double y_of(const Plot *plot, double value) {
    return BOTTOM - (BOTTOM - TOP) * (log10(fmax(value, 1)) - plot->y_low) / (plot->y_high - plot->y_low);
}

static Stroke stroke_of(const Series *series) {
    size_t look = series->entrant->look;
    return (Stroke){"series", colours[look % G_N_ELEMENTS(colours)], "none",
                    markers[look % G_N_ELEMENTS(markers)], false};
}

static void add_legend(Plot *plot, Stroke stroke, const char *label) {
    for (size_t i = 0; i < plot->legend.count; i++)
        if (strcmp(plot->legend.items[i].label, label) == 0)
            return;
    array_push(&plot->legend, (LegendItem){stroke, g_strdup(label)});
}

/* Takes the values. The legend explains a kind of guide once, in grey. */
static void add_guide(Plot *plot, Stroke stroke, const char *label, double *values) {
    size_t known = 0;
    for (size_t size = 0; size < plot->sizes->count; size++)
        known += isnan(values[size]) ? 0 : 1;
    array_push(&plot->guides, (Guide){stroke, values});
    stroke.colour = GREY;
    if (known > 1)
        add_legend(plot, stroke, label);
}

/* C(n, m) / m^m, where n = m^2: the EQs that the proof of Theorem 18 forces on a learner that has no others.
 */
static double theorem18_floor(uint32_t n) {
    uint32_t m = (uint32_t)sqrt(n);
    double forced = 1;
    for (uint32_t i = 0; i < m; i++)
        forced *= (double)(n - i) / (i + 1) / m;
    return forced;
}

static void gather_guides(Plot *plot) {
    size_t count = plot->sizes->count;
    double *counting = g_new0(double, count), *forced = g_new0(double, count);
    for (size_t size = 0; size < count; size++) {
        counting[size] = NAN;
        bool applies = strcmp(plot->series->family->name, "theorem18") == 0;
        forced[size] = applies ? theorem18_floor(plot->sizes->items[size]) : NAN;
    }
    for (size_t entrant = 0; entrant < plot->entrants; entrant++) {
        const Series *series = &plot->series[entrant];
        double *bound = g_new0(double, count);
        for (size_t size = 0; size < count; size++) {
            bool whole = point_is_whole(series, size);
            bound[size] = whole ? point_mean(&series->points[size], MEASURE_BOUND) : NAN;
            if (whole && isnan(counting[size]))
                counting[size] = point_mean(&series->points[size], MEASURE_COUNTING_BOUND);
        }
        add_guide(plot, (Stroke){"bound", stroke_of(series).colour, "6 4", nullptr, false},
                  "proved upper bound", bound);
    }
    add_guide(plot, (Stroke){"counting", GREY, "1.5 3", nullptr, false}, "counting bound (yes/no answers)",
              counting);
    add_guide(plot, (Stroke){"floor", GREY, "8 3 1.5 3", nullptr, false}, "Theorem 18's floor for EQs alone",
              forced);
}

static void widen(Plot *plot, double value) {
    if (!isfinite(value))
        return;
    plot->y_low = fmin(plot->y_low, log10(fmax(value, 1)));
    plot->y_high = fmax(plot->y_high, log10(fmax(value, 1)));
}

/* False if no run has a count. */
static bool choose_ranges(Plot *plot) {
    plot->y_low = INFINITY;
    plot->y_high = -INFINITY;
    for (size_t entrant = 0; entrant < plot->entrants; entrant++)
        for (size_t size = 0; size < plot->sizes->count; size++) {
            const Point *point = &plot->series[entrant].points[size];
            widen(plot, point->known[MEASURE_QUERIES] ? point->least : NAN);
            widen(plot, point->known[MEASURE_QUERIES] ? point->most : NAN);
        }
    if (plot->y_low > plot->y_high)
        return false;
    for (size_t i = 0; i < plot->guides.count; i++)
        for (size_t size = 0; size < plot->sizes->count; size++)
            widen(plot, plot->guides.items[i].values[size]);
    plot->y_low = floor(plot->y_low);
    /* With room for the arrow above a point that was cut short. */
    plot->y_high = fmax(plot->y_high + (plot->y_high - plot->y_low) / 16, plot->y_low + 1);
    double low = log10(plot->sizes->items[0]), high = log10(array_last(plot->sizes));
    plot->x_low = low - (high - low) / 25;
    plot->x_high = high + (high - low) / 25;
    return true;
}

static void draw_axes(const Plot *plot) {
    GString *svg = plot->svg;
    int low = (int)plot->y_low, high = (int)plot->y_high, step = (high - low - 1) / MOST_DECADES + 1;
    for (int decade = low; decade <= high; decade += step) {
        double y = y_of(plot, pow(10, decade));
        markup_add(svg, "<path d=\"M%d %.1fH%d\" stroke=\"#e2e2e2\"/>", LEFT, y, RIGHT);
        markup_add(svg,
                   "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">10<tspan dy=\"-5\" "
                   "font-size=\"9\">%d</tspan></text>\n",
                   LEFT - 6, y + 4, decade);
        for (int digit = 2; step == 1 && digit < 10 && decade + log10(digit) < plot->y_high; digit++)
            markup_add(svg, "<path d=\"M%d %.1fh3\" stroke=\"#444\"/>", LEFT,
                       y_of(plot, digit * pow(10, decade)));
    }
    double last = -TICK_GAP;
    for (size_t size = 0; size < plot->sizes->count; size++) {
        double x = x_of(plot, size);
        if (x - last < TICK_GAP)
            continue;
        last = x;
        markup_add(svg, "<path d=\"M%.1f %dV%d\" stroke=\"#e2e2e2\"/>", x, TOP, BOTTOM);
        markup_add(svg, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%u</text>\n", x, BOTTOM + 16,
                   plot->sizes->items[size]);
    }
    markup_add(svg, "<path d=\"M%d %dH%dV%dH%dz\" fill=\"none\" stroke=\"#444\"/>\n", LEFT, TOP, RIGHT,
               BOTTOM, LEFT);
    markup_add(
        svg,
        "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">size <tspan font-style=\"italic\">n</tspan></text>\n",
        (LEFT + RIGHT) / 2, BOTTOM + 35);
    markup_add(svg,
               "<text transform=\"translate(18 %d) rotate(-90)\" text-anchor=\"middle\">queries</text>\n",
               (TOP + BOTTOM) / 2);
}

static void draw_path(const Plot *plot, Stroke stroke, const char *path) {
    markup_add(plot->svg,
               "<path class=\"%s\" d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" "
               "stroke-dasharray=\"%s\"/>\n",
               stroke.class, path, stroke.colour, stroke.marker ? "1.9" : "0.8", stroke.dashes);
}

/* A NAN breaks the line. */
static void draw_line(const Plot *plot, Stroke stroke, const double *values) {
    g_autoptr(GString) path = g_string_new(nullptr);
    for (size_t size = 0; size < plot->sizes->count; size++)
        if (isfinite(values[size]))
            g_string_append_printf(path, "%c%.1f %.1f", size > 0 && isfinite(values[size - 1]) ? 'L' : 'M',
                                   x_of(plot, size), y_of(plot, values[size]));
    if (path->len > 0)
        draw_path(plot, stroke, path->str);
}

static void draw_marker(const Plot *plot, Stroke stroke, double x, double y, const char *title) {
    markup_add(plot->svg,
               "<path class=\"%s\" d=\"M%.1f %.1f%s\" fill=\"%s\" stroke=\"%s\" "
               "stroke-width=\"1.3\"><title>%s</title></path>\n",
               stroke.class, x, y, stroke.marker, stroke.hollow ? "#ffffff" : stroke.colour, stroke.colour,
               title);
}

static void draw_point(Plot *plot, size_t entrant, size_t size) {
    const Series *series = &plot->series[entrant];
    const Point *point = &series->points[size];
    Stroke stroke = stroke_of(series);
    double x = x_of(plot, size), mean = point_mean(point, MEASURE_QUERIES);
    if (point->most > point->least)
        markup_add(
            plot->svg,
            "<path class=\"spread\" d=\"M%.1f %.1fh10m-5 0V%.1fm-5 0h10\" fill=\"none\" stroke=\"%s\"/>\n",
            x - 5, y_of(plot, point->least), y_of(plot, point->most), stroke.colour);
    stroke.hollow = !point_is_whole(series, size);
    stroke.class = stroke.hollow ? "cut" : "point";
    g_autofree char *title = g_strdup_printf("%s, n = %u: mean %.1f, from %.0f to %.0f%s",
                                             series->entrant->name, plot->sizes->items[size], mean,
                                             point->least, point->most, stroke.hollow ? ", cut short" : "");
    draw_marker(plot, stroke, x, y_of(plot, mean), title);
    if (!stroke.hollow)
        return;
    markup_add(plot->svg, "<path d=\"M%.1f %.1fv-9m-3 3 3-3 3 3\" fill=\"none\" stroke=\"%s\"/>\n", x,
               y_of(plot, mean) - 5, stroke.colour);
    add_legend(plot, (Stroke){"key", GREY, nullptr, markers[0], true}, "cut short, and not fitted");
}

static void draw_series(Plot *plot, size_t entrant) {
    const Series *series = &plot->series[entrant];
    g_autofree double *means = g_new(double, plot->sizes->count);
    for (size_t size = 0; size < plot->sizes->count; size++)
        means[size] = point_is_whole(series, size) ? point_mean(&series->points[size], MEASURE_QUERIES) : NAN;
    draw_line(plot, stroke_of(series), means);
    for (size_t size = 0; size < plot->sizes->count; size++)
        if (series->points[size].known[MEASURE_QUERIES])
            draw_point(plot, entrant, size);
}

typedef struct End {
    double mean;
    const char *colour;
} End;

static int compare_ends(const void *a, const void *b) {
    double left = ((const End *)a)->mean, right = ((const End *)b)->mean;
    return (left < right) - (left > right);
}

/* The means at the largest size, which also tell of lines that hide each other. They go where there is room.
 */
static void draw_ends(const Plot *plot) {
    size_t last = plot->sizes->count - 1, count = 0;
    g_autofree End *ends = g_new(End, plot->entrants);
    for (const Series *series = plot->series; series < plot->series + plot->entrants; series++)
        if (point_is_whole(series, last))
            ends[count++] =
                (End){point_mean(&series->points[last], MEASURE_QUERIES), stroke_of(series).colour};
    qsort(ends, count, sizeof *ends, compare_ends);
    double y = 0;
    for (size_t i = 0; i < count && (y = fmax(y + END_GAP, y_of(plot, ends[i].mean))) <= BOTTOM; i++) {
        g_autofree char *text =
            ends[i].mean < 1e7 ? number_text(ends[i].mean) : g_strdup_printf("%.1e", ends[i].mean);
        markup_add(plot->svg,
                   "<text class=\"end\" x=\"%d\" y=\"%.1f\" font-size=\"11\" fill=\"%s\">%s</text>\n",
                   RIGHT + 4, y + 4, ends[i].colour, text);
    }
}

static char *shortened(const char *text, long most) {
    if (g_utf8_strlen(text, -1) <= most)
        return g_strdup(text);
    g_autofree char *start = g_utf8_substring(text, 0, most - 1);
    return g_strconcat(start, "…", nullptr);
}

static void name_series(Plot *plot, size_t entrant) {
    const Series *series = &plot->series[entrant];
    double exponent = series_exponent(series, MEASURE_QUERIES);
    g_autofree char *name = shortened(series->entrant->name, MOST_LABEL - 14);
    char *label = isnan(exponent) ? g_strdup(name) : g_strdup_printf("%s, slope %.2f", name, exponent);
    array_push(&plot->legend, (LegendItem){stroke_of(series), label});
}

/* Returns the height of the whole picture. */
static int draw_legend(const Plot *plot) {
    size_t count = plot->legend.count, rows = (count + 1) / 2;
    for (size_t i = 0; i < count; i++)
        rows = g_utf8_strlen(plot->legend.items[i].label, -1) > NARROW_LABEL ? count : rows;
    for (size_t i = 0; i < count; i++) {
        Stroke stroke = plot->legend.items[i].stroke;
        int x = 24 + (int)(i / rows) * LEGEND_COLUMN, y = LEGEND_TOP + (int)(i % rows) * LEGEND_LINE;
        g_autofree char *sample = g_strdup_printf("M%d %dh26", x, y);
        stroke.class = "key";
        if (stroke.dashes)
            draw_path(plot, stroke, sample);
        if (stroke.marker)
            draw_marker(plot, stroke, x + 13, y, plot->legend.items[i].label);
        markup_add(plot->svg, "<text x=\"%d\" y=\"%d\">%s</text>\n", x + 32, y + 4,
                   plot->legend.items[i].label);
    }
    return LEGEND_TOP + (int)rows * LEGEND_LINE;
}

static void draw(Plot *plot, GString *svg) {
    draw_axes(plot);
    for (size_t i = 0; i < plot->guides.count; i++)
        draw_line(plot, plot->guides.items[i].stroke, plot->guides.items[i].values);
    for (size_t entrant = 0; entrant < plot->entrants; entrant++)
        draw_series(plot, entrant);
    draw_ends(plot);
    int height = draw_legend(plot);

    const Series *series = plot->series;
    g_autofree char *title = g_strdup_printf("%s, %s %s", series->family->name, series->adversary,
                                             series->family->adaptive ? "adversary" : "counterexamples");
    g_autofree char *heading = shortened(title, MOST_LABEL);
    markup_add(svg,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
               "role=\"img\" "
               "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#111\">\n"
               "<title>Queries against size: %s</title>\n<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n"
               "<text x=\"%d\" y=\"%d\" font-size=\"13\" font-weight=\"bold\">%s</text>\n",
               WIDTH, height, WIDTH, height, title, WIDTH, height, LEFT, TOP - 10, heading);
    g_string_append_printf(svg, "%s</svg>\n", plot->svg->str);
}

bool plot_write(const Series *series, GString *svg) {
    const Family *family = series->family;
    if (family->sizes.count < 2)
        return false;
    g_autoptr(GString) body = g_string_new(nullptr);
    Plot plot = {series, &family->sizes, family->grid->entrants.count, .svg = body};
    for (size_t entrant = 0; entrant < plot.entrants; entrant++)
        if (series_is_played(&series[entrant]))
            name_series(&plot, entrant);
    gather_guides(&plot);
    bool any = choose_ranges(&plot);
    if (any)
        draw(&plot, svg);
    for (size_t i = 0; i < plot.guides.count; i++)
        g_free(plot.guides.items[i].values);
    for (size_t i = 0; i < plot.legend.count; i++)
        g_free(plot.legend.items[i].label);
    array_free(&plot.guides);
    array_free(&plot.legend);
    return any;
}
