#include "client/learners/frugal_rp/view.h"

/* What the children of a node inherit while a view is built. */
typedef struct Context {
    uint32_t node, index;
    bool adjacent;   /* the older leaves below it */
    bool shows_aged; /* the older gates just below it may have gained the host */
} Context;

static uint32_t aged_parent(const Tree *tree, uint32_t node, uint32_t age) {
    do
        node = tree_at(tree, node)->parent;
    while (node != NO_NODE && node >= age);
    return node;
}

static bool has_new_child(const Tree *tree, uint32_t gate, uint32_t age) {
    /* New children go first. */
    return tree_at(tree, gate)->first_child >= age;
}

/* For each old node whether it is odd, and for each new one its flags. */
static uint8_t *marks_of(const Tree *tree, const Place *place) {
    uint8_t *marks = g_malloc0(tree_size(tree));
    for (size_t i = 0; i < place->odd.count; i++)
        marks[place->odd.items[i]] = true;
    for (size_t i = 0; i < place->facts.count; i++)
        marks[place->facts.items[i].leaf] = flag_for(place->facts.items[i].adjacent);
    return marks;
}

/*
 * The old host, its parent and its children are the only old gates that a newer literal can have made a
 * difference to. The place tells the flags of everything old.
 */
View view_around(const Tree *tree, const Place *place) {
    uint32_t age = place->age, host = age ? place->host : NO_NODE;
    uint32_t top = age ? aged_parent(tree, host, age) : NO_NODE;
    top = top == NO_NODE ? tree->root : top;
    g_autofree uint8_t *marks = marks_of(tree, place);

    View view = {.age = tree_size(tree)};
    ARRAY(Context) path = {};
    array_push(&path, (Context){tree_at(tree, top)->parent, NO_NODE, !tree_at(tree, top)->decider, false});
    for (uint32_t at = top; at != NO_NODE;) {
        const TreeNode *node = tree_at(tree, at);
        while (array_last(&path).node != node->parent)
            path.count--;
        Context above = array_last(&path);
        bool adjacent = at == host ? !node->decider : above.adjacent != (at < age && marks[at]);
        bool shown = node->fan_in > 0 && (at >= age || at == top || at == host ||
                                          (above.shows_aged && has_new_child(tree, at, age)));
        uint8_t flags = at >= age ? marks[at] : shown ? 0 : flag_for(adjacent);
        if (shown)
            array_push(&path, (Context){at, (uint32_t)view.nodes.count, adjacent,
                                        at == host || (at >= age && above.shows_aged)});
        array_push(&view.nodes,
                   (ViewNode){at, above.index, node->literal, 0, flags, prior_kind(tree, at), shown, true});
        at = shown ? node->first_child : tree_skip(tree, at, top);
    }
    array_free(&path);
    for (size_t i = view.nodes.count; i-- > 1;)
        view.nodes.items[view.nodes.items[i].parent].literal = view.nodes.items[i].literal;
    return view;
}

View view_copy(const View *view) {
    size_t count = view->nodes.count;
    return (View){view->age, {g_memdup2(view->nodes.items, count * sizeof(ViewNode)), count, count}};
}

void view_free(View *view) {
    array_free(&view->nodes);
}

typedef struct Tally {
    uint32_t odd;   /* children */
    uint32_t mixed; /* a child with both flags, or 0 */
    uint32_t index; /* in the narrowed view, or NO_NODE if its children are dropped */
} Tally;

bool view_narrow(View *view) {
    ViewNode *nodes = view->nodes.items;
    uint32_t count = (uint32_t)view->nodes.count;
    g_autofree Tally *tallies = g_new0(Tally, count);
    for (uint32_t i = count; i-- > 1;) {
        if (!nodes[i].flags)
            continue;
        uint32_t gate = nodes[i].parent;
        nodes[gate].flags |= nodes[i].flags;
        tallies[gate].odd += (nodes[i].flags & odd_flag(&nodes[gate])) != 0;
        if (nodes[i].flags == HAS_BOTH)
            tallies[gate].mixed = i;
    }
    /* The host lies inside any node that has both flags. */
    uint32_t top = 0;
    for (; tallies[top].mixed; top = tallies[top].mixed)
        if (tallies[top].odd > 1)
            return false;
    nodes[0] = nodes[top];
    nodes[0].parent = NO_NODE;
    uint32_t kept = 1;
    for (uint32_t i = top + 1; i < count && nodes[i].parent >= top; i++) {
        ViewNode node = nodes[i];
        const Tally *above = &tallies[node.parent];
        tallies[i].index = NO_NODE;
        if (above->index == NO_NODE)
            continue;
        node.parent = above->index;
        ViewNode *gate = &nodes[node.parent];
        bool has_odd_sibling = above->odd > ((node.flags & odd_flag(gate)) != 0);
        if (has_odd_sibling)
            node.is_site = node.is_gate = false;
        if (node.is_gate)
            tallies[i].index = kept;
        if (!node.is_gate && node.flags == even_flag(gate))
            gate->dropped++;
        else
            nodes[kept++] = node;
    }
    view->nodes.items = g_renew(ViewNode, nodes, kept);
    view->nodes.count = view->nodes.capacity = kept;
    return true;
}

void view_place(const View *view, const Tree *tree, Place *place) {
    const ViewNode *nodes = view->nodes.items;
    size_t children = nodes[0].dropped;
    place->age = view->age;
    place->host = nodes[0].node;
    place->odd.count = place->facts.count = 0;
    for (size_t i = 1; i < view->nodes.count; i++) {
        children += nodes[i].parent == 0;
        if (nodes[i].parent == 0 && nodes[i].flags == odd_flag(&nodes[0]))
            array_push(&place->odd, nodes[i].node);
    }
    /* To cover all of a gate is to be a child of it or of its parent, and view_around() needs that name. */
    uint32_t adopter = NO_NODE;
    if (place->odd.count == children)
        adopter = aged_parent(tree, place->host, place->age);
    else if (place->odd.count == 1 && tree_at(tree, place->odd.items[0])->fan_in > 0)
        adopter = place->odd.items[0];
    if (adopter != NO_NODE) {
        place->host = adopter;
        place->odd.count = 0;
    }
}
