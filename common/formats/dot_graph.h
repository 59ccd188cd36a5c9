/* A DOT file's nodes and edges, with the attributes that can say something about an automaton. */
#pragma once

#include "common/array.h"
#include "common/error.h"

enum { LIMIT_DOT_MEBIBYTES = 512, LIMIT_DOT_SECONDS = 30 };

/* Of the graph, a node or an edge. */
typedef enum DotAttribute {
    DOT_NAME,
    DOT_LABEL,
    DOT_HTML, /* "1" if the label is written in angle brackets */
    DOT_XLABEL,
    DOT_STYLE,
    DOT_DIR,
    DOT_EDGE_ATTRIBUTES,
    DOT_SHAPE = DOT_EDGE_ATTRIBUTES,
    DOT_PERIPHERIES,
    DOT_COLOR,
    DOT_FILLCOLOR,
    DOT_FONTCOLOR,
    DOT_PENWIDTH,
    DOT_IS_START,
    DOT_INITIAL,
    DOT_ROOT,
    DOT_IS_FINAL,
    DOT_FINAL,
    DOT_ACCEPTING,
    DOT_NODE_ATTRIBUTES,
    DOT_VERSION = DOT_NODE_ATTRIBUTES,
    DOT_CLASS,
    DOT_SYMBOLS,
    DOT_ATTRIBUTES
} DotAttribute;

extern const char *const dot_attribute_names[DOT_ATTRIBUTES];

/* An attribute that is not set is "". */
typedef struct DotNode {
    const char *has[DOT_NODE_ATTRIBUTES];
} DotNode;

typedef struct DotEdge {
    uint32_t tail, head;
    const char *has[DOT_EDGE_ATTRIBUTES];
} DotEdge;

/* A zeroed one is empty. Edges are grouped by their tails, and otherwise in the file's order. */
typedef struct DotGraph {
    const char *has[DOT_ATTRIBUTES];
    ARRAY(DotNode) nodes;
    ARRAY(DotEdge) edges;
    ARRAY(char) strings;
} DotGraph;

/* Needs exactly one directed graph. Parallel edges are kept, even in a strict one. */
bool dot_graph_read(const char *text, DotGraph *graph, Error *error);
void dot_graph_clear(DotGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DotGraph, dot_graph_clear)
