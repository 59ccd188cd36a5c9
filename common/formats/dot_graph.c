/*
 * cgraph runs in a child process. It is not thread-safe, one bad file spoils its reading of later ones, and a
 * short file can make it build billions of edges. The child sends back a list of strings, each ended by a
 * NUL, and a last byte that tells how it went.
 */
#include "common/formats/dot_graph.h"

#include <cgraph.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

const char *const dot_attribute_names[DOT_ATTRIBUTES] = {
    [DOT_LABEL] = "label",
    [DOT_XLABEL] = "xlabel",
    [DOT_STYLE] = "style",
    [DOT_DIR] = "dir",
    [DOT_SHAPE] = "shape",
    [DOT_PERIPHERIES] = "peripheries",
    [DOT_COLOR] = "color",
    [DOT_FILLCOLOR] = "fillcolor",
    [DOT_FONTCOLOR] = "fontcolor",
    [DOT_PENWIDTH] = "penwidth",
    [DOT_IS_START] = "is_start",
    [DOT_INITIAL] = "initial",
    [DOT_ROOT] = "root",
    [DOT_IS_FINAL] = "is_final",
    [DOT_FINAL] = "final",
    [DOT_ACCEPTING] = "accepting",
    [DOT_VERSION] = "querent_version",
    [DOT_CLASS] = "querent_class",
    [DOT_SYMBOLS] = "symbols",
};

/* They are no part of any UTF-8 text. */
typedef enum Outcome { OUTCOME_GRAPH = 0xF8, OUTCOME_MESSAGE, OUTCOME_TOO_LARGE } Outcome;

/* Only the child uses these. cgraph's callbacks have no context. */
static FILE *to_parent;
static size_t bytes_used;
static bool complained;

G_NORETURN static void finish(Outcome outcome, const char *message) {
    fputs(message, to_parent);
    fputc((int)outcome, to_parent);
    fflush(to_parent);
    _exit(0);
}

static void charge(size_t bytes) {
    bytes_used += bytes;
    if (bytes_used > (size_t)LIMIT_DOT_MEBIBYTES << 20)
        finish(OUTCOME_TOO_LARGE, "");
}

static void *resize(void *, void *old, size_t old_size, size_t size) {
    charge(size > old_size ? size - old_size : 0);
    char *block = realloc(old, MAX(size, 1));
    if (!block)
        finish(OUTCOME_TOO_LARGE, "");
    if (size > old_size)
        memset(block + old_size, 0, size - old_size);
    return block;
}

static void *allocate(void *state, size_t size) {
    return resize(state, nullptr, 0, size);
}

static int read_piece(void *channel, char *buffer, int size) {
    const char **rest = channel;
    size_t length = strnlen(*rest, (size_t)size);
    memcpy(buffer, *rest, length);
    *rest += length;
    return (int)length;
}

/* A warning is a fault too: `1a -> b` only warns, and makes the wrong nodes. */
static int complain(char *piece) {
    complained = true;
    return fputs(piece, to_parent);
}

static Agraph_t *parse(const char *text) {
    static Agmemdisc_t memory;
    static Agiodisc_t input = {.afread = read_piece};
    static Agdisc_t discipline = {.mem = &memory, .id = &AgIdDisc, .io = &input};
    memory = AgMemDisc;
    memory.alloc = allocate;
    memory.resize = resize;
    agseterrf(complain);

    const char *rest = text;
    Agraph_t *graph = agread(&rest, &discipline);
    bool has_another = graph && !complained && agread(&rest, &discipline);
    if (complained)
        finish(OUTCOME_MESSAGE, "");
    if (!graph || has_another)
        finish(OUTCOME_MESSAGE, graph ? "the file has more than one graph" : "the file has no graph");
    if (!agisdirected(graph))
        finish(OUTCOME_MESSAGE, "the graph is undirected; an automaton is a digraph");
    if (!agisstrict(graph))
        return graph;
    /* A strict graph has merged its parallel edges, so it is read again into one that is not. */
    rest = text;
    graph = agconcat(agopen("", Agdirected, &discipline), &rest, &discipline);
    if (!graph || complained)
        finish(OUTCOME_MESSAGE, complained ? "" : "there is an unfinished comment or string after the graph");
    return graph;
}

static void send_string(const char *text) {
    size_t size = strlen(text) + 1;
    charge(size + sizeof text);
    fwrite_unlocked(text, 1, size, to_parent);
}

static void send_number(size_t number) {
    char text[24];
    snprintf(text, sizeof text, "%zu", number);
    send_string(text);
}

static void find_attributes(Agraph_t *graph, int kind, Agsym_t *attributes[DOT_ATTRIBUTES]) {
    for (size_t i = 0; i < DOT_ATTRIBUTES; i++)
        attributes[i] =
            dot_attribute_names[i] ? agattr(graph, kind, (char *)dot_attribute_names[i], nullptr) : nullptr;
}

static void send_object(void *object, Agsym_t *const *attributes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *value = attributes[i] ? agxget(object, attributes[i]) : nullptr;
        if (i == DOT_NAME && agobjkind(object) == AGNODE)
            value = agnameof(object);
        if (i == DOT_HTML && attributes[DOT_LABEL] && aghtmlstr(agxget(object, attributes[DOT_LABEL])))
            value = "1";
        send_string(value ? value : "");
    }
}

static int compare_edges(const void *one, const void *other) {
    return (int)AGSEQ(*(Agedge_t *const *)one) - (int)AGSEQ(*(Agedge_t *const *)other);
}

/* Nodes are numbered from 1 as they are made, and none is ever deleted. */
static void send_graph(Agraph_t *graph) {
    Agsym_t *attributes[DOT_ATTRIBUTES];
    find_attributes(graph, AGRAPH, attributes);
    send_object(graph, attributes, DOT_ATTRIBUTES);

    find_attributes(graph, AGNODE, attributes);
    send_number((size_t)agnnodes(graph));
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node))
        send_object(node, attributes, DOT_NODE_ATTRIBUTES);

    find_attributes(graph, AGEDGE, attributes);
    send_number((size_t)agnedges(graph));
    Agedge_t **edges = allocate(nullptr, ((size_t)agnedges(graph) + 1) * sizeof *edges);
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        size_t count = 0;
        for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
            edges[count++] = edge;
        qsort(edges, count, sizeof *edges, compare_edges);
        for (size_t i = 0; i < count; i++) {
            send_number(AGSEQ(node) - 1U);
            send_number(AGSEQ(aghead(edges[i])) - 1U);
            send_object(edges[i], attributes, DOT_EDGE_ATTRIBUTES);
        }
    }
}

G_NORETURN static void run_child(const char *text, int pipe_end) {
    setrlimit(RLIMIT_CPU, &(struct rlimit){LIMIT_DOT_SECONDS, LIMIT_DOT_SECONDS});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    to_parent = fdopen(pipe_end, "w");
    if (!to_parent)
        _exit(1);
    send_graph(parse(text));
    finish(OUTCOME_GRAPH, "");
}

static void receive(int pipe_end, DotGraph *graph) {
    enum { PIECE = 1 << 16 };
    for (ssize_t got = 1; got > 0; graph->strings.count += (size_t)MAX(got, 0)) {
        array_reserve(&graph->strings, graph->strings.count + PIECE);
        got = TEMP_FAILURE_RETRY(read(pipe_end, graph->strings.items + graph->strings.count, PIECE));
    }
}

static bool ask_child(const char *text, DotGraph *graph, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, ERROR_BAD_INPUT, "cannot start Graphviz's reader: %s", g_strerror(errno));
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        run_child(text, ends[1]);
    }
    if (child < 0)
        error_set(error, ERROR_BAD_INPUT, "cannot start Graphviz's reader: %s", g_strerror(errno));
    close(ends[1]);
    receive(ends[0], graph);
    close(ends[0]);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
    return child > 0;
}

static void take_strings(const char **rest, const char **strings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        strings[i] = *rest;
        *rest += strlen(*rest) + 1;
    }
}

static uint32_t take_number(const char **rest) {
    const char *text = nullptr;
    take_strings(rest, &text, 1);
    return (uint32_t)strtoul(text, nullptr, 10);
}

static void take_graph(DotGraph *graph) {
    const char *rest = graph->strings.items;
    take_strings(&rest, graph->has, DOT_ATTRIBUTES);
    array_resize(&graph->nodes, take_number(&rest));
    for (size_t i = 0; i < graph->nodes.count; i++)
        take_strings(&rest, graph->nodes.items[i].has, DOT_NODE_ATTRIBUTES);
    array_resize(&graph->edges, take_number(&rest));
    for (size_t i = 0; i < graph->edges.count; i++) {
        graph->edges.items[i].tail = take_number(&rest);
        graph->edges.items[i].head = take_number(&rest);
        take_strings(&rest, graph->edges.items[i].has, DOT_EDGE_ATTRIBUTES);
    }
}

bool dot_graph_read(const char *text, DotGraph *graph, Error *error) {
    if (!ask_child(text, graph, error))
        return false;
    int outcome = graph->strings.count > 0 ? (uint8_t)array_last(&graph->strings) : 0;
    if (outcome == OUTCOME_GRAPH) {
        take_graph(graph);
        return true;
    }
    if (outcome == OUTCOME_TOO_LARGE)
        return error_set(error, ERROR_TOO_LARGE,
                         "a DOT graph may take at most %d MiB; use JSON for one this large",
                         LIMIT_DOT_MEBIBYTES);
    if (outcome != OUTCOME_MESSAGE)
        return error_set(error, ERROR_BAD_INPUT, "Graphviz's reader failed, or needed more than %d seconds",
                         LIMIT_DOT_SECONDS);
    array_last(&graph->strings) = '\0';
    const char *message = graph->strings.items;
    if (g_str_has_prefix(message, "Error: ") || g_str_has_prefix(message, "Warning: "))
        message = strchr(message, ' ') + 1;
    return error_set(error, ERROR_BAD_INPUT, "%.*s", (int)MIN(strcspn(message, "\n"), 300), message);
}

void dot_graph_clear(DotGraph *graph) {
    array_free(&graph->nodes);
    array_free(&graph->edges);
    array_free(&graph->strings);
}
