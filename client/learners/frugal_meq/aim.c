#include "client/learners/frugal_meq/aim.h"

/* A gate's stamp is at most its children's, so one that is level with it ends the search. */
static uint32_t stalest_child(const TreeNode *nodes, const uint32_t *stamps, uint32_t gate) {
    uint32_t best = nodes[gate].first_child;
    for (uint32_t child = best; child != NO_NODE && stamps[best] > stamps[gate]; child = nodes[child].next)
        best = stamps[child] < stamps[best] ? child : best;
    return best;
}

uint64_t *aim_at_stalest(Learning *run, bool value) {
    const TreeNode *nodes = run->tree.nodes.items;
    uint32_t *stamps = run->probed_at[value].items, now = ++run->clock;
    uint64_t *point = point_copy(run->core.poles[value], run->n);
    for (uint32_t at = run->tree.root; at != NO_NODE; at = nodes[at].next) {
        while (nodes[at].fan_in > 0)
            at = nodes[at].decider == value ? nodes[at].first_child : stalest_child(nodes, stamps, at);
        bit_flip(point, literal_variable(nodes[at].literal));
        stamps[at] = now;
        for (; nodes[at].parent != NO_NODE && !cut_goes_on(nodes, at, value); at = nodes[at].parent)
            stamps[nodes[at].parent] = stamps[stalest_child(nodes, stamps, nodes[at].parent)];
    }
    return point;
}

void shaft_clear(Shaft *shaft) {
    g_free(g_steal_pointer(&shaft->point));
    array_free(&shaft->forks);
}

/* Children are kept newest first. NO_NODE at a leaf or a fork. */
static uint32_t way_down(const TreeNode *nodes, uint32_t node, bool value) {
    uint32_t child = nodes[node].first_child;
    while (child != NO_NODE && nodes[node].decider != value && nodes[child].fan_in == 0)
        child = nodes[child].next;
    return child;
}

static void trace_shaft(const Learning *run, Shaft *shaft, bool value) {
    const TreeNode *nodes = run->tree.nodes.items;
    shaft_clear(shaft);
    shaft->age = tree_size(&run->tree);
    uint32_t turns = 0;
    uint64_t *point = shaft->point = point_copy(run->core.poles[value], run->n);
    for (uint32_t at = run->tree.root; at != NO_NODE; at = nodes[at].next) {
        for (uint32_t child; (child = way_down(nodes, at, value)) != NO_NODE; at = child)
            turns += nodes[at].decider != value;
        if (nodes[at].fan_in > 0)
            array_push(&shaft->forks, at);
        else
            bit_flip(point, literal_variable(nodes[at].literal));
        while (nodes[at].parent != NO_NODE && !cut_goes_on(nodes, at, value))
            at = nodes[at].parent;
    }
    shaft->turns = turns;
}

uint64_t *aim_down_shaft(Learning *run, Shaft *shaft, bool value) {
    if (shaft->age != tree_size(&run->tree))
        trace_shaft(run, shaft, value);
    const TreeNode *nodes = run->tree.nodes.items;
    uint64_t *point = point_copy(shaft->point, run->n);
    for (size_t i = 0; i < shaft->forks.count; i++) {
        const TreeNode *fork = &nodes[shaft->forks.items[i]], *leaf = &nodes[fork->first_child];
        for (uint32_t skips = random_below(&run->random, fork->fan_in); skips > 0; skips--)
            leaf = &nodes[leaf->next];
        bit_flip(point, literal_variable(leaf->literal));
    }
    return point;
}
