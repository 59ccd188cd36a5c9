/*
 * The paper reaches O(k^2) with a trie of rows. This does so with counts alone. Take any leaf of a subformula
 * as the pivot. Each gate above it has a *branch*: its leaves outside the child that holds the pivot. The
 * branches are peeled off from the top, and each is a subformula in its turn. Apart from one pass for each
 * pivot, a pair is looked at only when its two vertices are parted, which happens once.
 */
#include "client/learners/published/minterm_graph.h"

static size_t pair_index(VertexPair pair) {
    return pairs_among(pair.high) + pair.low;
}

void minterm_graph_join(MintermGraph *graph, VertexPair pair) {
    while (graph->edges.count <= pair_index(pair) / 64)
        array_push(&graph->edges, 0);
    bit_put(graph->edges.items, pair_index(pair), true);
}

void minterm_graph_clear(MintermGraph *graph) {
    array_free(&graph->vertices);
    array_free(&graph->edges);
}

static bool joined(const MintermGraph *graph, uint32_t one, uint32_t other) {
    size_t index = pair_index((VertexPair){MIN(one, other), MAX(one, other)});
    return index / 64 < graph->edges.count && bit_get(graph->edges.items, index);
}

/* Build the subformula over order[start..end) or, if that is empty, join the last two under `gate`. */
typedef struct Task {
    uint32_t start, end;
    NodeKind gate;
} Task;

typedef struct Construction {
    const MintermGraph *graph;
    uint32_t *order;
    IndexArray sides[2]; /* the unpeeled vertices that are not (0) and that are (1) joined to the pivot */
    uint32_t *below;     /* for each of them, how many of the other side branch off nearer the pivot */
    ARRAY(Task) tasks;
    FormulaBuilder builder;
} Construction;

static void divide_by_pivot(Construction *work, Task task) {
    IndexArray *sides = work->sides;
    for (uint32_t i = task.start + 1; i < task.end; i++) {
        uint32_t vertex = work->order[i];
        IndexArray *side = &sides[joined(work->graph, work->order[task.start], vertex)];
        array_push(side, vertex);
        work->below[vertex] = 0;
    }
    /* Two vertices of different sides meet at the gate of the higher one. */
    for (size_t i = 0; i < sides[0].count; i++)
        for (size_t j = 0; j < sides[1].count; j++) {
            uint32_t under_or = sides[0].items[i], under_and = sides[1].items[j];
            work->below[joined(work->graph, under_or, under_and) ? under_and : under_or]++;
        }
}

/* Moves the top branch, if it is on this side, to order[..end), and returns its start. */
static uint32_t peel_branch(Construction *work, bool side, uint32_t end) {
    IndexArray *vertices = &work->sides[side];
    size_t kept = 0;
    for (size_t i = 0; i < vertices->count; i++) {
        uint32_t vertex = vertices->items[i];
        if (work->below[vertex] == work->sides[!side].count)
            work->order[--end] = vertex;
        else
            vertices->items[kept++] = vertex;
    }
    vertices->count = kept;
    return end;
}

/* The counts have shown that the branch meets the other side at its gate. So it must its own side. */
static bool meets_rest_at_gate(const Construction *work, bool side, Task branch) {
    for (uint32_t i = branch.start; i < branch.end; i++)
        for (size_t j = 0; j < work->sides[side].count; j++)
            if (joined(work->graph, work->order[i], work->sides[side].items[j]) != side)
                return false;
    return true;
}

static bool build_subformula(Construction *work, Task task) {
    formula_push_literal(&work->builder, work->graph->vertices.items[work->order[task.start]]);
    divide_by_pivot(work, task);
    for (uint32_t end = task.end; end > task.start + 1;) {
        bool side = false;
        Task branch = {.start = peel_branch(work, side, end), .end = end};
        if (branch.start == end) {
            side = true;
            branch.start = peel_branch(work, side, end);
        }
        if (branch.start == end || !meets_rest_at_gate(work, side, branch))
            return false;
        array_push(&work->tasks, (Task){.gate = side ? NODE_AND : NODE_OR});
        array_push(&work->tasks, branch);
        end = branch.start;
    }
    return true;
}

static bool run_tasks(Construction *work) {
    while (work->tasks.count > 0) {
        Task task = array_pop(&work->tasks);
        if (task.start == task.end)
            formula_push_gate(&work->builder, task.gate, 2);
        else if (!build_subformula(work, task))
            return false;
    }
    return true;
}

bool minterm_graph_formula(const MintermGraph *graph, uint32_t n, Concept *result, Error *error) {
    uint32_t size = (uint32_t)graph->vertices.count;
    g_autofree uint32_t *order = g_new(uint32_t, size);
    g_autofree uint32_t *below = g_new(uint32_t, size);
    for (uint32_t vertex = 0; vertex < size; vertex++)
        order[vertex] = vertex;

    Construction work = {.graph = graph, .order = order, .below = below, .builder = {.n = n}};
    array_push(&work.tasks, (Task){.start = 0, .end = size});
    bool built = run_tasks(&work);
    array_free(&work.tasks);
    array_free(&work.sides[0]);
    array_free(&work.sides[1]);
    if (!built) {
        formula_builder_free(&work.builder);
        return error_set(error, ERROR_NOT_LEARNED,
                         "the answers give a minterm graph that no read-once formula has");
    }
    *result = formula_concept(formula_finish(&work.builder, error));
    return result->value != nullptr;
}
