/* Hopcroft's partition refinement, in O(kn log n). */
#include "common/dfa/internal.h"

#include <string.h>

/* A range of `Partition.states`, with the marked ones first. */
typedef struct Block {
    uint32_t first, unmarked, end;
} Block;

typedef struct Partition {
    uint32_t *states, *positions, *block_of;
    ARRAY(Block) blocks;
    IndexArray touched;
} Partition;

/* The states that lead to q on a are sources[starts[q * k + a]] up to the next start. */
typedef struct Inverse {
    uint32_t *starts, *sources;
} Inverse;

static Inverse invert(const Dfa *dfa) {
    size_t k = dfa->k, count = dfa->states * k;
    Inverse inverse = {g_new0(uint32_t, count + 1), g_new(uint32_t, count)};
    for (size_t state = 0; state < dfa->states; state++)
        for (size_t symbol = 0; symbol < k; symbol++)
            inverse.starts[dfa->delta[state * k + symbol] * k + symbol]++;
    for (size_t i = 0; i < count; i++)
        inverse.starts[i + 1] += inverse.starts[i];
    for (size_t state = 0; state < dfa->states; state++)
        for (size_t symbol = 0; symbol < k; symbol++)
            inverse.sources[--inverse.starts[dfa->delta[state * k + symbol] * k + symbol]] = (uint32_t)state;
    return inverse;
}

/* A state is marked at most once between splits, since it has one successor on a symbol. */
static void mark(Partition *partition, uint32_t state) {
    Block *block = &partition->blocks.items[partition->block_of[state]];
    if (block->end - block->first == 1)
        return;
    if (block->unmarked == block->first)
        array_push(&partition->touched, partition->block_of[state]);
    uint32_t from = partition->positions[state], to = block->unmarked++, displaced = partition->states[to];
    partition->states[from] = displaced;
    partition->positions[displaced] = from;
    partition->states[to] = state;
    partition->positions[state] = to;
}

/* The smaller half becomes the new block, which is all that must still serve as a splitter. */
static void split_marked(Partition *partition) {
    while (partition->touched.count > 0) {
        Block *block = &partition->blocks.items[array_pop(&partition->touched)];
        uint32_t first = block->first, middle = block->unmarked, end = block->end;
        Block marked = {first, first, middle}, rest = {middle, middle, end};
        bool few_marked = middle - first < end - middle;
        Block smaller = few_marked ? marked : rest;
        *block = few_marked ? rest : marked;
        if (middle == end)
            continue;
        for (uint32_t i = smaller.first; i < smaller.end; i++)
            partition->block_of[partition->states[i]] = (uint32_t)partition->blocks.count;
        array_push(&partition->blocks, smaller);
    }
}

static void refine(Partition *partition, const Dfa *dfa) {
    Inverse inverse = invert(dfa);
    g_autofree uint32_t *splitter = g_new(uint32_t, dfa->states);
    for (size_t next = 1; next < partition->blocks.count && partition->blocks.count < dfa->states; next++) {
        Block block = partition->blocks.items[next];
        size_t size = block.end - block.first;
        memcpy(splitter, partition->states + block.first, size * sizeof *splitter);
        for (size_t symbol = 0; symbol < dfa->k; symbol++) {
            for (size_t i = 0; i < size; i++) {
                const uint32_t *range = inverse.starts + (size_t)splitter[i] * dfa->k + symbol;
                for (uint32_t source = range[0]; source < range[1]; source++)
                    mark(partition, inverse.sources[source]);
            }
            split_marked(partition);
        }
    }
    g_free(inverse.starts);
    g_free(inverse.sources);
}

uint32_t *dfa_classes(const Dfa *dfa) {
    uint32_t count = dfa->states;
    g_autofree uint32_t *states = g_new(uint32_t, count), *positions = g_new(uint32_t, count);
    Partition partition = {.states = states, .positions = positions, .block_of = g_new0(uint32_t, count)};
    array_push(&partition.blocks, (Block){0, 0, count});
    for (uint32_t state = 0; state < count; state++)
        states[state] = positions[state] = state;
    for (uint32_t state = 0; state < count; state++)
        if (dfa->accepts[state])
            mark(&partition, state);
    split_marked(&partition);
    refine(&partition, dfa);
    array_free(&partition.blocks);
    array_free(&partition.touched);
    return partition.block_of;
}

Dfa *dfa_reachable(const Dfa *dfa, const uint32_t *classes) {
    Dfa *part = dfa_new(dfa->states, dfa->k);
    g_autofree uint32_t *queue = g_new(uint32_t, dfa->states);
    g_autofree uint32_t *numbers_plus_one = g_new0(uint32_t, dfa->states);
    uint32_t count = 1;
    queue[0] = dfa->start;
    numbers_plus_one[classes ? classes[dfa->start] : dfa->start] = 1;
    for (size_t head = 0; head < count; head++) {
        part->accepts[head] = dfa->accepts[queue[head]];
        for (uint32_t symbol = 0; symbol < dfa->k; symbol++) {
            uint32_t next = dfa_next(dfa, queue[head], (Symbol)symbol);
            uint32_t *number = &numbers_plus_one[classes ? classes[next] : next];
            if (*number == 0) {
                queue[count++] = next;
                *number = count;
            }
            part->delta[head * dfa->k + symbol] = *number - 1;
        }
    }
    part->states = count;
    part->accepts = g_renew(uint8_t, part->accepts, count);
    part->delta = g_renew(uint32_t, part->delta, (size_t)count * dfa->k);
    return part;
}

Dfa *dfa_minimise(const Dfa *dfa) {
    g_autofree uint32_t *classes = dfa_classes(dfa);
    return dfa_reachable(dfa, classes);
}
