/* A set is part of a minterm when its literals occur, and each meets the next, in leaf order, at an AND. */
#include "common/formula/minterms.h"

enum { SMALL_SET = 16 };

struct MintermIndex {
    uint32_t n, leaves;
    bool root_is_or;
    uint32_t *ranks;  /* at n + literal: its place among the leaves, or NO_NODE */
    uint16_t *depths; /* at k * leaves + i: the depth at which leaves i and i + 2^k meet */
    uint64_t *marks;  /* all clear between calls */
};

static unsigned floor_log2(uint32_t value) {
    return 31 - (unsigned)__builtin_clz(value);
}

MintermIndex *minterm_index_new(const Formula *formula) {
    uint32_t n = formula->n, leaves = formula_leaf_count(formula), root = formula->node_count - 1;
    MintermIndex *index = g_new(MintermIndex, 1);
    size_t depths = (size_t)leaves * (floor_log2(leaves) + 1);
    *index = (MintermIndex){.n = n,
                            .leaves = leaves,
                            .root_is_or = formula->nodes[root].kind == NODE_OR,
                            .ranks = g_new(uint32_t, 2 * (size_t)n + 1),
                            .depths = g_new0(uint16_t, depths),
                            .marks = g_new0(uint64_t, bits_blocks(leaves))};
    for (uint32_t i = 0; i <= 2 * n; i++)
        index->ranks[i] = NO_NODE;
    g_autofree uint16_t *node_depths = g_new0(uint16_t, formula->node_count);
    for (uint32_t i = root + 1, rank = leaves; i-- > 0;) {
        const FormulaNode *node = &formula->nodes[i];
        if (i != root) {
            node_depths[i] = (uint16_t)(node_depths[node->parent] + 1);
            if (node->parent != i + 1)
                index->depths[rank - 1] = node_depths[node->parent];
        }
        if (node->kind == NODE_LITERAL)
            index->ranks[(int64_t)n + node->literal] = --rank;
    }
    uint16_t *row = index->depths;
    for (uint32_t span = 1; 2 * span < leaves; span *= 2, row += leaves)
        for (uint32_t i = 0; i + 2 * span < leaves; i++)
            row[leaves + i] = MIN(row[i], row[i + span]);
    return index;
}

void minterm_index_free(MintermIndex *index) {
    if (!index)
        return;
    g_free(index->ranks);
    g_free(index->depths);
    g_free(index->marks);
    g_free(index);
}

static uint32_t rank_of(const MintermIndex *index, Literal literal) {
    uint64_t place = (uint64_t)((int64_t)index->n + literal);
    return place <= 2 * (uint64_t)index->n ? index->ranks[place] : NO_NODE;
}

/* Gates alternate, so the depth gives the kind. Needs left < right. */
static bool meet_at_and(const MintermIndex *index, uint32_t left, uint32_t right) {
    unsigned level = floor_log2(right - left);
    const uint16_t *row = index->depths + (size_t)level * index->leaves;
    return MIN(row[left], row[right - (1U << level)]) % 2 == index->root_is_or;
}

static bool small_set_possible(const MintermIndex *index, LiteralSet set) {
    uint32_t sorted[SMALL_SET];
    for (size_t i = 0; i < set.size; i++) {
        uint32_t rank = rank_of(index, set.literals[i]);
        if (rank == NO_NODE)
            return false;
        size_t at = i;
        for (; at > 0 && sorted[at - 1] > rank; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = rank;
    }
    for (size_t i = 1; i < set.size; i++)
        if (sorted[i - 1] != sorted[i] && !meet_at_and(index, sorted[i - 1], sorted[i]))
            return false;
    return true;
}

bool minterm_index_possible(MintermIndex *index, LiteralSet set) {
    if (set.size <= SMALL_SET)
        return small_set_possible(index, set);
    bool possible = true;
    for (size_t i = 0; possible && i < set.size; i++) {
        uint32_t rank = rank_of(index, set.literals[i]);
        possible = rank != NO_NODE;
        if (possible)
            bit_put(index->marks, rank, true);
    }
    uint32_t previous = NO_NODE;
    for (uint32_t block = 0; block < bits_blocks(index->leaves); block++) {
        for (uint64_t marks = index->marks[block]; possible && marks; marks &= marks - 1) {
            uint32_t rank = block * 64 + (uint32_t)__builtin_ctzll(marks);
            possible = previous == NO_NODE || meet_at_and(index, previous, rank);
            previous = rank;
        }
        index->marks[block] = 0;
    }
    return possible;
}
