#include "server/scratch.h"

#include "common/limits.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 1 << 14, ALIGNMENT = 8 };

static thread_local Scratch *in_use;

static void add_block(Scratch *scratch, size_t size) {
    size = MAX(size, MAX(scratch->bytes, BLOCK_BYTES));
    scratch->next = g_malloc(size);
    scratch->end = scratch->next + size;
    scratch->bytes += size;
    array_push(&scratch->blocks, scratch->next);
}

static void *allocate(size_t size) {
    Scratch *scratch = in_use;
    if (!scratch)
        return g_malloc(size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > (size_t)(scratch->end - scratch->next))
        add_block(scratch, size);
    scratch->next += size;
    return scratch->next - size;
}

static void release(void *memory) {
    if (!in_use)
        g_free(memory);
}

void scratch_install() {
    cJSON_InitHooks(&(cJSON_Hooks){allocate, release});
}

cJSON *scratch_parse(Scratch *scratch, Line line, Error *error) {
    in_use = scratch;
    cJSON *value = json_parse(line.text, line.length, LIMIT_JSON_NODES, error);
    in_use = nullptr;
    return value;
}

/* The last block is the largest, and stays. */
void scratch_reset(Scratch *scratch) {
    if (scratch->blocks.count == 0)
        return;
    scratch->next = array_pop(&scratch->blocks);
    while (scratch->blocks.count > 0)
        g_free(array_pop(&scratch->blocks));
    array_push(&scratch->blocks, scratch->next);
    scratch->bytes = (size_t)(scratch->end - scratch->next);
}

void scratch_free(Scratch *scratch) {
    for (size_t i = 0; i < scratch->blocks.count; i++)
        g_free(scratch->blocks.items[i]);
    array_free(&scratch->blocks);
    *scratch = (Scratch){};
}
