/*
 * The tree is cut into heavy paths, each ending in a leaf. A gate is settled when a child off its path has
 * the deciding value, and a leaf always is. A path has the value of its topmost settled node, which a bit set
 * finds at once, and the way from a leaf to the root meets at most log2 n paths.
 */
#include "common/formula/tracker.h"

#include "common/wide.h"

/* Slots hold the nodes path by path, each from its top. The root is slot 0. */
typedef struct Slot {
    uint32_t top;    /* of its path */
    uint32_t parent; /* of that top */
    uint16_t deciders;
    bool value;      /* while it is settled */
    bool path_value; /* kept at the top */
} Slot;

struct Tracker {
    size_t blocks;
    uint64_t *vector, *occurs;
    uint32_t *leaves; /* each variable's slot */
    Slot *slots;
    uint64_t *settled;
    uint64_t *summary; /* a bit for each block of `settled` that is not 0 */
};

static inline void put_settled(Tracker *tracker, uint32_t slot, bool settled) {
    bit_put(tracker->settled, slot, settled);
    bit_put(tracker->summary, slot / 64, tracker->settled[slot / 64] != 0);
}

static inline bool path_value(const Tracker *tracker, uint32_t top) {
    uint64_t near = tracker->settled[top / 64] >> top % 64;
    if (G_LIKELY(near))
        return tracker->slots[top + (uint32_t)__builtin_ctzll(near)].value;
    size_t block = top / 64 + 1;
    uint64_t far;
    while (!(far = tracker->summary[block / 64] >> block % 64))
        block = (block / 64 + 1) * 64;
    block += (size_t)__builtin_ctzll(far);
    return tracker->slots[block * 64 + (size_t)__builtin_ctzll(tracker->settled[block])].value;
}

static inline void flip_leaf(Tracker *tracker, uint32_t leaf) {
    Slot *slots = tracker->slots, *slot = &slots[leaf];
    slot->value = !slot->value;
    for (;;) {
        bool value = path_value(tracker, slot->top);
        if (value == slots[slot->top].path_value)
            return;
        slots[slot->top].path_value = value;
        if (slot->top == 0)
            return;
        uint32_t gate = slot->parent;
        slot = &slots[gate];
        slot->deciders = (uint16_t)(slot->deciders + (value == slot->value ? 1 : -1));
        put_settled(tracker, gate, slot->deciders > 0);
    }
}

static void lay_paths(Tracker *tracker, const Formula *formula) {
    g_autofree uint32_t *heavy = formula_heavy_children(formula);
    g_autofree uint32_t *slot_of = g_new(uint32_t, formula->node_count);
    for (uint32_t i = formula->node_count, count = 0; i-- > 0;) {
        uint32_t parent = formula->nodes[i].parent, top = count;
        if (parent != NO_NODE && heavy[parent] == i)
            continue;
        for (uint32_t at = i; at != NO_NODE; at = heavy[at]) {
            const FormulaNode *node = &formula->nodes[at];
            if (node->kind == NODE_LITERAL) {
                tracker->leaves[literal_variable(node->literal)] = count;
                bit_flip(tracker->occurs, literal_variable(node->literal));
                put_settled(tracker, count, true);
            }
            slot_of[at] = count;
            tracker->slots[count++] = (Slot){.top = top,
                                             .parent = parent == NO_NODE ? NO_NODE : slot_of[parent],
                                             .value = node->kind == NODE_OR || node->literal < 0};
        }
    }
}

Tracker *tracker_new(const Formula *formula) {
    size_t blocks = bits_blocks(formula->n), slot_blocks = bits_blocks(formula->node_count);
    Tracker *tracker = g_new(Tracker, 1);
    *tracker = (Tracker){.blocks = blocks,
                         .vector = g_new0(uint64_t, blocks),
                         .occurs = g_new0(uint64_t, blocks),
                         .leaves = g_new(uint32_t, formula->n),
                         .slots = g_new0(Slot, formula->node_count),
                         .settled = g_new0(uint64_t, slot_blocks),
                         .summary = g_new0(uint64_t, bits_blocks(slot_blocks))};
    lay_paths(tracker, formula);
    /* A path lies after the one that it hangs from. */
    for (uint32_t i = formula->node_count; i-- > 0;) {
        Slot *slot = &tracker->slots[i];
        if (slot->top != i)
            continue;
        slot->path_value = path_value(tracker, i);
        if (i > 0 && slot->path_value == tracker->slots[slot->parent].value) {
            tracker->slots[slot->parent].deciders++;
            put_settled(tracker, slot->parent, true);
        }
    }
    return tracker;
}

void tracker_free(Tracker *tracker) {
    if (!tracker)
        return;
    g_free(tracker->vector);
    g_free(tracker->occurs);
    g_free(tracker->leaves);
    g_free(tracker->slots);
    g_free(tracker->settled);
    g_free(tracker->summary);
    g_free(tracker);
}

/* The first block from `block` on in which the vector is not the tracker's. */
static inline size_t next_change(const Tracker *tracker, const uint64_t *vector, size_t block) {
    enum { STRIDE = 8 };
    for (; block + STRIDE <= tracker->blocks; block += STRIDE) {
        uint64_t changes = 0;
        for (size_t i = 0; i < STRIDE; i++)
            changes |= vector[block + i] ^ tracker->vector[block + i];
        if (changes)
            break;
    }
    while (block < tracker->blocks && vector[block] == tracker->vector[block])
        block++;
    return block;
}

WIDE size_t tracker_distance(const Tracker *tracker, const uint64_t *vector, size_t most) {
    size_t flips = 0;
    for (size_t i = 0; flips <= most && (i = next_change(tracker, vector, i)) < tracker->blocks; i++)
        flips += (size_t)__builtin_popcountll((vector[i] ^ tracker->vector[i]) & tracker->occurs[i]);
    return flips;
}

WIDE bool tracker_move(Tracker *tracker, const uint64_t *vector) {
    for (size_t i = 0; (i = next_change(tracker, vector, i)) < tracker->blocks; i++) {
        for (uint64_t flips = (vector[i] ^ tracker->vector[i]) & tracker->occurs[i]; flips;
             flips &= flips - 1)
            flip_leaf(tracker, tracker->leaves[i * 64 + (size_t)__builtin_ctzll(flips)]);
        tracker->vector[i] = vector[i];
    }
    return tracker->slots[0].path_value;
}
