/* Automata in the dialect that AALpy reads, a statement a line, and formulas as trees. */
#include "common/dfa/dfa.h"
#include "common/dnf/dnf.h"
#include "common/formats/dot.h"

#include <string.h>

enum { CONTROL_PICTURES = 0x2400, SYMBOLS_SHOWN = 24, MOST_LAYERED_EDGES = 100 };

/* Graphviz draws the result as the text itself. An SVG file cannot hold a control character. */
static void write_escaped(const char *name, DotAudience audience, GString *text) {
    for (const char *at = name; *at; at++) {
        uint8_t byte = (uint8_t)*at;
        if (byte < ' ')
            g_string_append_printf(text, "&#%d;", byte + (audience == DOT_FOR_PEOPLE ? CONTROL_PICTURES : 0));
        else if (byte == '"' || byte == '&' || (byte == '>' && strstr(name, "__start0 ->")) ||
                 (byte == '=' && strstr(name, "label=")))
            g_string_append_printf(text, "&#%d;", byte);
        else if (byte == '\\')
            g_string_append(text, "\\\\");
        else
            g_string_append_c(text, *at);
    }
}

/*
 * AALpy takes the first `label=` of a line as it stands, less its quotes and one pair of braces. Where that
 * would change the symbol, a space hides the attribute from AALpy and a comment gives it the plain form.
 */
static char *edge_attributes(const char *symbol) {
    g_autoptr(GString) escaped = g_string_new(nullptr);
    write_escaped(symbol, DOT_FOR_TOOLS, escaped);
    const char *quote = strchr(symbol, '"') ? "" : "\"";
    bool changed = strcmp(escaped->str, symbol) != 0 || *symbol == '{';
    if (!changed || strpbrk(symbol, *quote ? "\r\n" : "\r\n\t\v\f ,]") || strstr(symbol, "__start0 ->"))
        return g_strdup_printf("[label=\"%s\"];", escaped->str);
    return g_strdup_printf("[label =\"%s\"]; // label=%s{%s}%s", escaped->str, quote, symbol, quote);
}

static size_t write_each_transition(const Dfa *dfa, const Names *alphabet, GString *text) {
    g_auto(GStrv) attributes = g_new0(char *, dfa->k + 1);
    for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
        attributes[symbol] = edge_attributes(alphabet->items[symbol]);
    for (uint32_t state = 0; state < dfa->states; state++)
        for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
            g_string_append_printf(text, "s%u -> s%u %s\n", state, dfa_next(dfa, state, (Symbol)symbol),
                                   attributes[symbol]);
    return (size_t)dfa->states * dfa->k;
}

static void write_merged_edge(const Dfa *dfa, const Names *alphabet, uint32_t from, uint32_t to,
                              GString *text) {
    g_string_append_printf(text, "s%u -> s%u [label=\"", from, to);
    uint32_t count = 0;
    for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
        if (dfa_next(dfa, from, (Symbol)symbol) == to && count++ < SYMBOLS_SHOWN) {
            g_string_append(text, count == 1 ? "" : alphabet->single_characters ? ", " : "\\n");
            write_escaped(alphabet->items[symbol], DOT_FOR_PEOPLE, text);
        }
    if (count > SYMBOLS_SHOWN)
        g_string_append_printf(text, "\\nand %u more", count - SYMBOLS_SHOWN);
    g_string_append(text, "\"];\n");
}

static size_t write_merged_edges(const Dfa *dfa, const Names *alphabet, GString *text) {
    g_autofree uint32_t *entered_from = g_new0(uint32_t, dfa->states); /* 1 + the last state drawn to it */
    size_t edges = 0;
    for (uint32_t from = 0; from < dfa->states && edges <= LIMIT_DRAWN_EDGES; from++)
        for (uint32_t symbol = 0; symbol < dfa->k; symbol++) {
            uint32_t to = dfa_next(dfa, from, (Symbol)symbol);
            if (entered_from[to] != from + 1) {
                entered_from[to] = from + 1;
                write_merged_edge(dfa, alphabet, from, to, text);
                edges++;
            }
        }
    /* Layers take seconds for 200 edges of a tangled automaton, and minutes for 500. Springs do not. */
    if (edges > MOST_LAYERED_EDGES)
        g_string_append(text, "layout=neato;\noverlap=false;\nsep=\"+12\";\n");
    return edges;
}

static size_t write_automaton(const Target *target, DotAudience audience, GString *text) {
    const Dfa *dfa = target->secret.value;
    g_string_append(text, "symbols=verbatim;\nrankdir=LR;\n");
    for (uint32_t state = 0; state < dfa->states; state++)
        g_string_append_printf(text, "s%u [label=\"s%u\", shape=%s];\n", state, state,
                               dfa->accepts[state] ? "doublecircle" : "circle");
    size_t edges = (audience == DOT_FOR_TOOLS ? write_each_transition
                                              : write_merged_edges)(dfa, target->domain.alphabet, text);
    g_string_append_printf(text, "__start0 [label=\"\", shape=none];\n__start0 -> s%u [label=\"\"];\n",
                           dfa->start);
    return edges;
}

typedef struct Tree {
    const Names *variables;
    DotAudience audience;
    GString *text;
    size_t edges;
} Tree;

static void write_gate(Tree *tree, size_t node, const char *label) {
    g_string_append_printf(tree->text, "n%zu [label=\"%s\"];\n", node, label);
}

static void write_leaf(Tree *tree, size_t node, Literal literal) {
    g_string_append_printf(tree->text, "n%zu [shape=box, label=\"%s", node, literal < 0 ? "!" : "");
    if (tree->variables)
        write_escaped(tree->variables->items[literal_variable(literal)], tree->audience, tree->text);
    else
        g_string_append_printf(tree->text, "x%u", literal_variable(literal) + 1);
    g_string_append(tree->text, "\"];\n");
}

static void write_wire(Tree *tree, size_t parent, size_t child) {
    g_string_append_printf(tree->text, "n%zu -> n%zu;\n", parent, child);
    tree->edges++;
}

static void write_formula(Tree *tree, const Formula *formula) {
    if (formula->node_count == 0)
        write_gate(tree, 0, formula->constant ? "1" : "0");
    for (uint32_t i = 0; i < formula->node_count; i++) {
        const FormulaNode *node = &formula->nodes[i];
        if (node->kind == NODE_LITERAL)
            write_leaf(tree, i, node->literal);
        else
            write_gate(tree, i, node->kind == NODE_AND ? "AND" : "OR");
        if (node->parent != NO_NODE)
            write_wire(tree, node->parent, i);
    }
}

static void write_dnf(Tree *tree, const Dnf *dnf) {
    size_t terms = sets_count(&dnf->terms), nodes = 1;
    if (terms != 1)
        write_gate(tree, 0, terms ? "OR" : "0");
    for (size_t i = 0; i < terms; i++) {
        LiteralSet term = sets_at(&dnf->terms, i);
        size_t top = nodes;
        if (term.size != 1)
            write_gate(tree, nodes++, term.size ? "AND" : "1");
        for (size_t j = 0; j < term.size; j++, nodes++) {
            write_leaf(tree, nodes, term.literals[j]);
            if (nodes != top)
                write_wire(tree, top, nodes);
        }
        if (terms != 1)
            write_wire(tree, 0, top);
    }
}

static size_t write_tree(const Target *target, DotAudience audience, GString *text) {
    Tree tree = {target->domain.variables, audience, text, 0};
    g_string_append(text, "ordering=out;\nedge [arrowhead=none];\n");
    if (target->secret.representation == &dnf_representation)
        write_dnf(&tree, target->secret.value);
    else
        write_formula(&tree, target->secret.value);
    return tree.edges;
}

size_t dot_write(const Target *target, DotAudience audience, GString *text) {
    g_string_append_printf(
        text, "digraph target {\nquerent_version=" DOT_FORMAT_VERSION ";\nquerent_class=\"%s\";\n",
        target->class->name);
    size_t edges = (target->class == &class_dfa ? write_automaton : write_tree)(target, audience, text);
    g_string_append(text, "}\n");
    return edges;
}
