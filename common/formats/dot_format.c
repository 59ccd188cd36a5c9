/* Reads an automaton from DOT, in the dialects of AALpy, LearnLib and people. */
#include "common/formats/dot.h"
#include "common/formats/dot_graph.h"
#include "common/formats/format.h"
#include "common/formats/sketch.h"

#include <stdlib.h>
#include <string.h>

#define VERBATIM_HINT "if each label is one symbol, give the graph the attribute symbols=verbatim"
constexpr uint32_t MARKER = UINT32_MAX;

typedef struct Reading {
    DotGraph graph;
    Sketch sketch;
    uint32_t *states; /* for each node, its state or MARKER */
    bool verbatim;
} Reading;

static bool is_one_of(const char *text, const char *const *words) {
    while (*words && g_ascii_strcasecmp(*words, text) != 0)
        words++;
    return *words != nullptr;
}

#define IS_ONE_OF(text, ...) is_one_of(text, (const char *const[]){__VA_ARGS__, nullptr})

static bool is_true(const char *value) {
    return IS_ONE_OF(value, "true", "yes", "1");
}

static bool is_blank(const char *text) {
    return !text[strspn(text, " \t\r\n")];
}

static bool is_invisible(const char *style) {
    return strstr(style, "invis") != nullptr;
}

static bool names_a_start(const char *text) {
    return g_str_has_prefix(text, "__start") || IS_ONE_OF(text, "start", "init", "initial");
}

static const char *label_of(const DotEdge *edge) {
    return *edge->has[DOT_LABEL] ? edge->has[DOT_LABEL] : edge->has[DOT_XLABEL];
}

/* The length of the entity at `text`, or 0. */
static size_t read_entity(const char *text, gunichar *character) {
    static const struct {
        const char *name;
        gunichar character;
    } named[] = {{"&amp;", '&'},       {"&quot;", '"'},     {"&apos;", '\''},
                 {"&lt;", '<'},        {"&gt;", '>'},       {"&nbsp;", 0xA0},
                 {"&epsilon;", 0x3B5}, {"&lambda;", 0x3BB}, {"&Sigma;", 0x3A3}};
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (g_str_has_prefix(text, named[i].name)) {
            *character = named[i].character;
            return strlen(named[i].name);
        }
    if (text[1] != '#')
        return 0;
    bool hexadecimal = g_ascii_tolower(text[2]) == 'x';
    char *end = nullptr;
    unsigned long code = strtoul(text + 2 + hexadecimal, &end, hexadecimal ? 16 : 10);
    *character = (gunichar)MIN(code, UINT32_MAX);
    return *end == ';' && code > 0 && g_unichar_validate(*character) ? (size_t)(end + 1 - text) : 0;
}

/* What Graphviz would draw, with "\n" for each break. */
static void decode_label(const char *label, GString *text) {
    g_string_truncate(text, 0);
    for (const char *at = label; *at;) {
        gunichar character = 0;
        size_t length = *at == '&' ? read_entity(at, &character) : 0;
        if (length > 0) {
            g_string_append_unichar(text, character);
        } else if (*at == '\\' && at[1] && strchr("\\nlr", at[1]) && !g_str_has_prefix(at, "\\lambda")) {
            g_string_append_c(text, at[1] == '\\' ? '\\' : '\n');
            length = 2;
        } else {
            g_string_append_c(text, *at);
            length = 1;
        }
        at += length;
    }
}

/* Drops the edges that only guide the layout, and turns those that are drawn backwards. */
static void tidy_edges(DotGraph *graph) {
    size_t kept = 0;
    for (size_t i = 0; i < graph->edges.count; i++) {
        DotEdge edge = graph->edges.items[i];
        if (IS_ONE_OF(edge.has[DOT_DIR], "back")) {
            edge.tail = graph->edges.items[i].head;
            edge.head = graph->edges.items[i].tail;
        }
        if (!is_invisible(edge.has[DOT_STYLE]))
            graph->edges.items[kept++] = edge;
    }
    graph->edges.count = kept;
}

static bool is_outlined(const DotNode *node) {
    return !IS_ONE_OF(node->has[DOT_SHAPE], "none", "plain", "plaintext", "point") &&
           !is_invisible(node->has[DOT_STYLE]) && !IS_ONE_OF(node->has[DOT_PERIPHERIES], "0") &&
           !IS_ONE_OF(node->has[DOT_COLOR], "white", "transparent", "none") && !is_blank(node->has[DOT_NAME]);
}

static bool is_drawn_accepting(const DotNode *node) {
    return IS_ONE_OF(node->has[DOT_SHAPE], "doublecircle", "doubleoctagon") ||
           strtol(node->has[DOT_PERIPHERIES], nullptr, 10) >= 2 || is_true(node->has[DOT_IS_FINAL]) ||
           is_true(node->has[DOT_FINAL]) || is_true(node->has[DOT_ACCEPTING]);
}

/* A marker is the loose end of an arrow that leads into a start state, or out of an accepting one. */
static void find_states(Reading *reading) {
    enum { ENTERED = 1, LEFT = 2, LABELLED = 4, SAYS_START = 8 };
    const DotGraph *graph = &reading->graph;
    g_autofree uint8_t *uses = g_new0(uint8_t, graph->nodes.count);
    for (size_t i = 0; i < graph->edges.count; i++) {
        const DotEdge *edge = &graph->edges.items[i];
        const char *label = label_of(edge);
        uses[edge->tail] |= LEFT | (is_blank(label) ? 0 : names_a_start(label) ? SAYS_START : LABELLED);
        uses[edge->head] |= ENTERED | (is_blank(label) ? 0 : LABELLED);
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const DotNode *node = &graph->nodes.items[i];
        bool hidden = !is_outlined(node) || g_str_has_prefix(node->has[DOT_NAME], "__start");
        bool named = names_a_start(node->has[DOT_NAME]) || names_a_start(node->has[DOT_LABEL]);
        bool is_marker =
            hidden ? (uses[i] & ~SAYS_START) == LEFT || uses[i] == ENTERED : named && uses[i] == LEFT;
        reading->states[i] = is_marker ? MARKER : (uint32_t)reading->sketch.states.count;
        bool start = is_true(node->has[DOT_IS_START]) || is_true(node->has[DOT_INITIAL]) ||
                     is_true(node->has[DOT_ROOT]);
        if (!is_marker)
            array_push(&reading->sketch.states,
                       (SketchState){node->has[DOT_NAME], start, is_drawn_accepting(node)});
    }
}

static bool add_transitions(Reading *reading, const DotEdge *edge, GString *label, Error *error) {
    Sketch *sketch = &reading->sketch;
    SketchArrow arrow = {.from = reading->states[edge->tail], .to = reading->states[edge->head]};
    if (*edge->has[DOT_HTML] && strchr(edge->has[DOT_LABEL], '<')) {
        error_set(error, ERROR_BAD_INPUT,
                  "the label has HTML markup, as a Mealy machine's may; write a DFA's symbols as plain text");
        return sketch_blame(sketch, arrow, error);
    }
    if (IS_ONE_OF(edge->has[DOT_DIR], "none", "both") && arrow.from != arrow.to) {
        error_set(error, ERROR_BAD_INPUT, "dir=%s leaves the direction open; draw an arrow for each way",
                  edge->has[DOT_DIR]);
        return sketch_blame(sketch, arrow, error);
    }
    decode_label(label_of(edge), label);
    return (reading->verbatim ? sketch_add_symbol : sketch_add_label)(sketch, arrow, label->str, error);
}

static bool read_edges(Reading *reading, Error *error) {
    g_autoptr(GString) label = g_string_new(nullptr);
    for (size_t i = 0; i < reading->graph.edges.count; i++) {
        const DotEdge *edge = &reading->graph.edges.items[i];
        uint32_t from = reading->states[edge->tail], to = reading->states[edge->head];
        if (from == MARKER && to != MARKER)
            reading->sketch.states.items[to].start = true;
        else if (to == MARKER && from != MARKER)
            reading->sketch.states.items[from].accepts = true;
        else if (from != MARKER && !add_transitions(reading, edge, label, error))
            return false;
    }
    return true;
}

static bool has_accepting_state(const Sketch *sketch) {
    for (size_t i = 0; i < sketch->states.count; i++)
        if (sketch->states.items[i].accepts)
            return true;
    return false;
}

static bool has_output(const char *label) {
    return *label && strchr(label + 1, '/') != nullptr;
}

/* As in "( / push", and not in the list "* , / , +". */
static bool has_spaced_output(const char *label) {
    const char *slash = strstr(label, " / ");
    return slash && slash > label && !strchr(",|", slash[-1]) && !strchr(",|", slash[3]);
}

/* A slash may be part of a DFA's symbol, but not of most of them, and not where no state accepts. */
static bool refuse_mealy(const Reading *reading, Error *error) {
    size_t labels = 0, with_output = 0;
    const DotEdge *first = nullptr;
    bool certain = false;
    for (size_t i = 0; i < reading->graph.edges.count && !certain; i++) {
        const DotEdge *edge = &reading->graph.edges.items[i];
        labels += !is_blank(label_of(edge));
        certain = has_spaced_output(label_of(edge));
        if (certain || (has_output(label_of(edge)) && !*edge->has[DOT_HTML] && with_output++ == 0))
            first = edge;
    }
    if (!first || (!certain && 2 * with_output <= labels && has_accepting_state(&reading->sketch)))
        return true;
    const DotNode *nodes = reading->graph.nodes.items;
    return error_set(error, ERROR_BAD_INPUT,
                     "%.60s -> %.60s: \"%.60s\" is an input with an output, so this is a Mealy machine, not "
                     "a DFA; " VERBATIM_HINT,
                     nodes[first->tail].has[DOT_NAME], nodes[first->head].has[DOT_NAME], label_of(first));
}

/* Whether the text is a range such as a-z, [0-9] or 0..9, with this character in it. */
static bool range_holds(const char *text, char character) {
    const char *low = text + (*text == '[');
    size_t dashes = *low ? strspn(low + 1, "-.") : 0;
    const char *high = low + 1 + dashes;
    return dashes > 0 && g_ascii_isalnum(*low) && g_ascii_isalnum(*high) &&
           strcmp(high + 1, low > text ? "]" : "") == 0 && *low <= character && character <= *high;
}

/* A range can pass for one symbol, until one of its members is a symbol too. */
static bool refuse_ranges(const Sketch *sketch, Error *error) {
    for (size_t member = 0; member < sketch->symbols.count; member++) {
        const char *character = sketch->symbols.items[member];
        for (uint32_t range = 0; !character[1] && range < sketch->symbols.count; range++)
            if (range_holds(sketch->symbols.items[range], *character)) {
                error_set(error, ERROR_BAD_INPUT,
                          "\"%s\" looks like a range that holds the symbol \"%s\"; list its symbols "
                          "or, " VERBATIM_HINT,
                          sketch->symbols.items[range], character);
                return sketch_blame(sketch, sketch_first_use(sketch, range), error);
            }
    }
    return true;
}

/* Where some state accepts, only a record's fields are taken for a name and an output. */
static bool refuse_moore(const Reading *reading, Error *error) {
    bool accepts = has_accepting_state(&reading->sketch);
    for (size_t i = 0; i < reading->graph.nodes.count; i++) {
        const char *const *has = reading->graph.nodes.items[i].has;
        if (reading->states[i] != MARKER && strpbrk(has[DOT_LABEL], "|/") &&
            (!accepts || IS_ONE_OF(has[DOT_SHAPE], "record", "Mrecord")))
            return error_set(
                error, ERROR_BAD_INPUT,
                "%.60s: \"%.60s\" is a state with an output, so this is a Moore machine, not a DFA",
                has[DOT_NAME], has[DOT_LABEL]);
    }
    return true;
}

/* Where no state accepts, the empty language is believed only of a drawing that hints at nothing else. */
static bool refuse_unmarked_acceptance(const Reading *reading, const char *text, Error *error) {
    static const DotAttribute looks[] = {DOT_COLOR, DOT_FILLCOLOR, DOT_FONTCOLOR,
                                         DOT_STYLE, DOT_PENWIDTH,  DOT_SHAPE};
    if (has_accepting_state(&reading->sketch))
        return true;
    for (size_t i = 0; i < reading->graph.nodes.count; i++) {
        const char *const *has = reading->graph.nodes.items[i].has;
        if (reading->states[i] == MARKER)
            continue;
        /* LearnLib labels s3 as 3. */
        bool named = g_str_has_suffix(has[DOT_NAME], has[DOT_LABEL]) || IS_ONE_OF(has[DOT_LABEL], "\\N");
        if (!named && reading->sketch.states.count > 1)
            return error_set(error, ERROR_BAD_INPUT,
                             "no accepting state is marked, and %.60s is labelled \"%.60s\", as by a Moore "
                             "machine's output; mark a DFA's with shape=doublecircle",
                             has[DOT_NAME], has[DOT_LABEL]);
        for (size_t j = 0; j < G_N_ELEMENTS(looks); j++)
            if (!IS_ONE_OF(has[looks[j]], "", "circle", "ellipse", "oval", "black", "solid"))
                return error_set(error, ERROR_BAD_INPUT,
                                 "no accepting state is marked, and %.60s has only %s=%.60s; mark them with "
                                 "shape=doublecircle",
                                 has[DOT_NAME], dot_attribute_names[looks[j]], has[looks[j]]);
    }
    return !strstr(text, "doublecircle") ||
           error_set(error, ERROR_BAD_INPUT,
                     "no accepting state is marked: \"node [shape=doublecircle]\" reaches only the states "
                     "that are first named after it");
}

static bool check_header(const DotGraph *graph, Error *error) {
    if (!IS_ONE_OF(graph->has[DOT_VERSION], "", DOT_FORMAT_VERSION))
        return error_set(error, ERROR_BAD_INPUT,
                         "querent_version is %.20s, and this Querent reads " DOT_FORMAT_VERSION,
                         graph->has[DOT_VERSION]);
    return IS_ONE_OF(graph->has[DOT_CLASS], "", "dfa") ||
           error_set(error, ERROR_BAD_INPUT,
                     "this is a drawing of a formula; only automata are read from DOT");
}

static Target *read_automaton(Reading *reading, const char *text, Error *error) {
    if (!dot_graph_read(text, &reading->graph, error) || !check_header(&reading->graph, error))
        return nullptr;
    bool ours = *reading->graph.has[DOT_VERSION];
    reading->verbatim = IS_ONE_OF(reading->graph.has[DOT_SYMBOLS], "verbatim");
    reading->states = g_new(uint32_t, reading->graph.nodes.count);
    tidy_edges(&reading->graph);
    find_states(reading);
    if (!read_edges(reading, error) ||
        (!reading->verbatim && !(refuse_mealy(reading, error) && refuse_ranges(&reading->sketch, error))))
        return nullptr;
    g_autoptr(Target) target =
        sketch_target(&reading->sketch, ours, "add \"__start0 [shape=none]; __start0 -> STATE\"", error);
    bool believed =
        target &&
        (ours || (refuse_moore(reading, error) && refuse_unmarked_acceptance(reading, text, error)));
    return believed ? g_steal_pointer(&target) : nullptr;
}

static Target *read_dot(const GString *text, Error *error) {
    Reading reading = {};
    Target *target = read_automaton(&reading, text->str, error);
    dot_graph_clear(&reading.graph);
    sketch_clear(&reading.sketch);
    g_free(reading.states);
    return target;
}

static bool write_dot(const Target *target, GString *text, Error *) {
    dot_write(target, DOT_FOR_TOOLS, text);
    return true;
}

const Format format_dot = {
    .summary = "Graphviz: an automaton, or a formula drawn as a tree",
    .extensions = (const char *const[]){".dot", ".gv", nullptr},
    .read = read_dot,
    .write = write_dot,
};
