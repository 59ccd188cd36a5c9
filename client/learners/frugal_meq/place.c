#include "client/learners/frugal_meq/place.h"

typedef struct Pruning {
    const Placing *placing;
    const uint32_t *variables;
} Pruning;

static void without_member(void *context, size_t index, uint64_t *point) {
    const Pruning *pruning = context;
    point_set(point, pruning->placing->group.point, pruning->placing->run->n);
    bit_flip(point, pruning->variables[index]);
}

/*
 * All flips are towards the value, so a member that is needed stays needed. One that is not is dropped, and
 * any others that seemed spare are asked again. It stays free, with its sign known.
 */
static void prune(Placing *placing, bool last_is_needed) {
    Group *group = &placing->group;
    uint32_t *members = group->members.items;
    for (size_t doubtful = group->members.count - last_is_needed; doubtful > 0 && group->members.count > 1;) {
        /* Only the first round is a batch, or many spare members would cost the square of their number. */
        size_t count = doubtful + last_is_needed == group->members.count && doubtful > 2 ? doubtful : 1;
        size_t first = doubtful - count;
        const uint8_t *labels =
            learning_ask(placing->run, count, without_member, &(Pruning){placing, members + first});
        doubtful = first;
        for (size_t i = 0; i < count; i++) {
            if (labels[i] == group->value) {
                uint32_t spare = members[first + i];
                members[first + i] = members[doubtful];
                members[doubtful++] = spare;
            }
        }
        if (doubtful > first) {
            bit_flip(group->point, members[--doubtful]);
            members[doubtful] = array_pop(&group->members);
        }
    }
}

/* The group's point, with every literal below the first `hidden` gates of the cut set against the value. */
typedef struct Hiding {
    const Placing *placing;
    uint64_t *point;
    size_t hidden;
} Hiding;

static void hide_gates(void *context, size_t count, uint64_t *point) {
    Hiding *hiding = context;
    const Tree *tree = hiding->placing->sketch->tree;
    const Learning *run = hiding->placing->run;
    bool value = count < hiding->hidden ? run->cut.value : !run->cut.value;
    for (size_t i = MIN(count, hiding->hidden); i < MAX(count, hiding->hidden); i++) {
        uint32_t turn = run->cut.turns.items[i], gate = tree_at(tree, turn)->parent;
        for (uint32_t child = tree_at(tree, gate)->first_child; child != NO_NODE;
             child = tree_at(tree, child)->next)
            if (child != turn)
                tree_fill(tree, child, value, hiding->point);
    }
    hiding->hidden = count;
    point_set(point, hiding->point, run->n);
}

/* Hiding a gate hides the piece just when it lies strictly inside, so the first that does is the deepest. */
static void locate(Placing *placing) {
    Learning *run = placing->run;
    uint32_t gates = (uint32_t)run->cut.turns.count;
    bool value = placing->group.value;
    point_set(run->work, placing->group.point, run->n);
    uint32_t first = learning_bisect(run, bisection_of(0, gates + 1, &run->locating[value]), !value,
                                     hide_gates, &(Hiding){placing, run->work, 0});
    const Tree *tree = placing->sketch->tree;
    placing->anchor = first > gates ? tree->root : run->cut.turns.items[first - 1];
    placing->host = first > gates ? NO_NODE : tree_at(tree, placing->anchor)->parent;
}

bool placing_begin(Placing *placing, Learning *run, Sketch *sketch, const Group *group) {
    if (run->failed || !cut_find(&run->cut, sketch->tree, group->point, group->value))
        return false;
    *placing = (Placing){run, sketch, {.value = group->value, .fresh_at = NO_NODE}, NO_NODE, NO_NODE};
    Group *own = &placing->group;
    for (size_t i = 0; i < group->members.count; i++)
        if (!bit_get(run->in_core, group->members.items[i]))
            array_push(&own->members, group->members.items[i]);
    if (own->members.count == 0) {
        learning_contradicted(run);
        return false;
    }
    own->point = g_new(uint64_t, bits_blocks(run->n));
    cut_point(&run->cut, sketch, own->point);
    point_flip_all(own->point, &own->members);
    prune(placing, group->fresh_at == tree_size(sketch->tree));
    locate(placing);
    return true;
}

IndexArray placing_siblings(const Placing *placing) {
    const Tree *tree = placing->sketch->tree;
    IndexArray siblings = {0};
    for (uint32_t child = placing->host == NO_NODE ? NO_NODE : tree_at(tree, placing->host)->first_child;
         child != NO_NODE; child = tree_at(tree, child)->next)
        if (child != placing->anchor)
            array_push(&siblings, child);
    return siblings;
}

uint32_t placing_make_piece(const Placing *placing, Tree *tree) {
    Learning *run = placing->run;
    const Group *group = &placing->group;
    g_autofree Literal *literals = g_new(Literal, group->members.count);
    for (size_t i = 0; i < group->members.count; i++) {
        uint32_t variable = group->members.items[i];
        literals[i] = literal_of(variable, bit_get(group->point, variable) == group->value);
        run->placed += bit_get(run->free, variable);
        bit_put(run->free, variable, false);
    }
    return tree_add_literals(tree, literals, group->members.count, !group->value);
}

typedef struct Splitting {
    const Placing *placing;
    const uint32_t *suspects;
} Splitting;

static void without_sibling(void *context, size_t index, uint64_t *point) {
    const Splitting *splitting = context;
    const Placing *placing = splitting->placing;
    point_set(point, placing->group.point, placing->run->n);
    tree_fill(placing->sketch->tree, splitting->suspects[index], !placing->group.value, point);
}

/* Keeps the suspects that the piece stands in for. It never covers all children, or the host would be higher.
 */
static void split(const Placing *placing, IndexArray *suspects) {
    size_t siblings = tree_at(placing->sketch->tree, placing->host)->fan_in - 1;
    size_t count = siblings > 1 ? suspects->count : 0;
    const uint8_t *labels =
        learning_ask(placing->run, count, without_sibling, &(Splitting){placing, suspects->items});
    suspects->count = 0;
    for (size_t i = 0; i < count; i++)
        if (labels[i] == placing->group.value)
            suspects->items[suspects->count++] = suspects->items[i];
    if (suspects->count == siblings)
        learning_contradicted(placing->run);
}

/* Cuts try the newest part of the tree first, where the next piece is likeliest to hang, and so do probes. */
static void note_in_core(Learning *run, const Group *group, uint32_t piece) {
    for (size_t i = 0; i < group->members.count; i++)
        bit_put(run->in_core, group->members.items[i], true);
    learning_cover_tree(run);
    for (uint32_t node = piece; node != NO_NODE; node = tree_at(&run->tree, node)->parent) {
        tree_move_first(&run->tree, node);
        run->visits[0].items[node] = run->visits[1].items[node] = 0;
    }
}

void placing_finish(Placing *placing, IndexArray *suspects) {
    Sketch *sketch = placing->sketch;
    if (placing->host != NO_NODE)
        split(placing, suspects);
    array_push(suspects, placing->anchor);
    uint32_t piece = placing_make_piece(placing, sketch->tree);
    tree_fill(sketch->tree, piece, false, sketch->poles[0]);
    tree_fill(sketch->tree, piece, true, sketch->poles[1]);
    if (sketch->tree->root == NO_NODE)
        sketch->tree->root = piece;
    else
        tree_attach(sketch->tree, suspects->items, suspects->count, piece, placing->group.value);
    if (sketch == &placing->run->core)
        note_in_core(placing->run, &placing->group, piece);
    array_free(suspects);
}
