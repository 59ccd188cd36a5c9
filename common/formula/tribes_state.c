#include "common/formula/tribes_state.h"

#include <string.h>

enum { BYTES_PER_BAN = 24, BYTES_PER_CONSTRAINT = 128, BYTES_PER_LISTED = 8, STEPS_PER_SWAP = 16 };

static void *ban_key(uint64_t fingerprint) {
    return (void *)(uintptr_t)fingerprint;
}

TribesSearch *tribes_search_new(uint32_t m, Random *random) {
    TribesSearch *search = g_new(TribesSearch, 1);
    uint32_t n = m * m;
    *search = (TribesSearch){
        .m = m,
        .n = n,
        .places = g_new(uint32_t, n),
        .keys = g_new(uint64_t, n),
        .fingerprints = g_new0(uint64_t, m),
        .banned = g_hash_table_new(nullptr, nullptr),
        .block_banned = g_new0(bool, m),
        .known = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr),
    };
    search->members = random_permutation(random, n);
    for (uint32_t place = 0; place < n; place++) {
        uint32_t variable = search->members[place];
        search->places[variable] = place;
        search->keys[variable] = random_next(random);
        search->fingerprints[place / m] += search->keys[variable];
    }
    return search;
}

void tribes_forget(TribesSearch *search) {
    g_hash_table_remove_all(search->banned);
    g_hash_table_remove_all(search->known);
    memset(search->block_banned, 0, search->m * sizeof *search->block_banned);
    for (uint32_t variable = 0; search->uses && variable < search->n; variable++)
        array_free(&search->uses[variable]);
    g_free(g_steal_pointer(&search->uses));
    array_free(&search->constraints);
    array_free(&search->distances);
    array_free(&search->violated);
    search->penalty = search->listed = search->banned_blocks = 0;
}

void tribes_search_free(TribesSearch *search) {
    if (!search)
        return;
    tribes_forget(search);
    g_hash_table_destroy(search->banned);
    g_hash_table_destroy(search->known);
    g_free(search->members);
    g_free(search->places);
    g_free(search->keys);
    g_free(search->fingerprints);
    g_free(search->block_banned);
    g_free(search);
}

size_t tribes_constraint_bytes(const TribesSearch *search) {
    return (size_t)g_hash_table_size(search->banned) * BYTES_PER_BAN + search->listed * BYTES_PER_LISTED +
           search->constraints.count * (BYTES_PER_CONSTRAINT + search->m * sizeof(uint16_t));
}

Formula *tribes_formula(const TribesSearch *search) {
    FormulaBuilder builder = {.n = search->n};
    for (uint32_t place = 0; place < search->n; place++) {
        formula_push_literal(&builder, literal_of(search->members[place], true));
        if ((place + 1) % search->m == 0)
            formula_push_gate(&builder, NODE_AND, search->m);
    }
    formula_push_gate(&builder, NODE_OR, search->m);
    return formula_finish(&builder, &(Error){});
}

bool tribes_value(const TribesSearch *search, const uint64_t *vector) {
    for (uint32_t start = 0; start < search->n; start += search->m) {
        uint32_t ones = 0;
        while (ones < search->m && bit_get(vector, search->members[start + ones]))
            ones++;
        if (ones == search->m)
            return true;
    }
    return false;
}

bool tribes_possible(const TribesSearch *search, LiteralSet set) {
    for (size_t i = 0; i < set.size; i++)
        if (set.literals[i] < 0 || tribes_block_of(search, literal_variable(set.literals[i])) !=
                                       tribes_block_of(search, literal_variable(set.literals[0])))
            return false;
    return true;
}

static void refresh_block(TribesSearch *search, uint32_t block) {
    bool banned = g_hash_table_contains(search->banned, ban_key(search->fingerprints[block]));
    search->banned_blocks = search->banned_blocks + banned - search->block_banned[block];
    search->penalty = search->penalty + banned - search->block_banned[block];
    search->block_banned[block] = banned;
}

void tribes_set_banned(TribesSearch *search, uint64_t fingerprint, bool banned) {
    if (banned)
        g_hash_table_add(search->banned, ban_key(fingerprint));
    else
        g_hash_table_remove(search->banned, ban_key(fingerprint));
    for (uint32_t block = 0; block < search->m; block++)
        refresh_block(search, block);
}

static void set_penalty(TribesSearch *search, uint32_t index, uint32_t penalty) {
    TribesConstraint *constraint = &search->constraints.items[index];
    if (penalty && !constraint->penalty) {
        constraint->place = (uint32_t)search->violated.count;
        array_push(&search->violated, index);
    } else if (!penalty && constraint->penalty) {
        uint32_t moved = array_pop(&search->violated);
        search->violated.items[constraint->place] = moved;
        search->constraints.items[moved].place = constraint->place;
    }
    search->penalty = search->penalty + penalty - constraint->penalty;
    constraint->penalty = penalty;
}

/* Where a block must fit, the penalty is the nearest one's distance, so that the search has a slope. */
static void refresh_constraint(TribesSearch *search, uint32_t index) {
    const uint16_t *distances = &search->distances.items[(size_t)index * search->m];
    uint32_t nearest = search->m;
    for (uint32_t block = 0; block < search->m; block++)
        nearest = MIN(nearest, distances[block]);
    set_penalty(search, index, search->constraints.items[index].rule->label ? nearest : nearest == 0);
}

static void move_variable(TribesSearch *search, uint32_t variable, uint32_t from, uint32_t to) {
    search->fingerprints[from] -= search->keys[variable];
    search->fingerprints[to] += search->keys[variable];
    if (!search->uses)
        return;
    const IndexArray *uses = &search->uses[variable];
    for (size_t i = 0; i < uses->count; i++) {
        uint32_t index = uses->items[i];
        uint16_t *distances = &search->distances.items[(size_t)index * search->m];
        bool wanted = !search->constraints.items[index].rule->lists_zeroes;
        distances[wanted ? from : to]++;
        distances[wanted ? to : from]--;
        refresh_constraint(search, index);
    }
    search->steps += uses->count * (2 + search->m / 8);
}

void tribes_swap(TribesSearch *search, uint32_t one, uint32_t other) {
    uint32_t from = tribes_block_of(search, one), to = tribes_block_of(search, other);
    uint32_t place = search->places[one];
    search->places[one] = search->places[other];
    search->places[other] = place;
    search->members[search->places[one]] = one;
    search->members[place] = other;
    search->steps += STEPS_PER_SWAP;
    if (from == to)
        return;
    /* Between the two moves a distance may wrap below 0; the second move puts it right. */
    move_variable(search, one, from, to);
    move_variable(search, other, to, from);
    refresh_block(search, from);
    refresh_block(search, to);
}

/* The first variable from `start` on whose bit is `bit`, or n. */
static uint32_t next_variable(const TribesSearch *search, const uint64_t *vector, bool bit, uint32_t start) {
    for (; start < search->n; start = (start | 63) + 1) {
        uint64_t rest = (bit ? vector[start / 64] : ~vector[start / 64]) >> (start % 64);
        if (rest)
            return MIN(search->n, start + (uint32_t)__builtin_ctzll(rest));
    }
    return search->n;
}

uint64_t tribes_fingerprint(const TribesSearch *search, const uint64_t *vector) {
    uint64_t sum = 0;
    for (uint32_t variable = next_variable(search, vector, true, 0); variable < search->n;
         variable = next_variable(search, vector, true, variable + 1))
        sum += search->keys[variable];
    return sum;
}

static void index_constraint(TribesSearch *search, TribesConstraint constraint) {
    const TribesRule *rule = constraint.rule;
    uint32_t index = (uint32_t)search->constraints.count;
    array_push(&search->constraints, constraint);
    array_resize(&search->distances, search->constraints.count * search->m);
    uint16_t *distances = &search->distances.items[(size_t)index * search->m];
    for (uint32_t block = 0; block < search->m; block++)
        distances[block] = rule->lists_zeroes ? 0 : rule->needed;
    if (!search->uses)
        search->uses = g_new0(IndexArray, search->n);
    for (uint32_t i = 0; i < constraint.size; i++) {
        g_assert(search->m > 0);
        uint16_t *distance = &distances[tribes_block_of(search, rule->variables[i])];
        *distance = (uint16_t)(rule->lists_zeroes ? *distance + 1 : *distance - 1);
        array_push(&search->uses[rule->variables[i]], index);
    }
    search->listed += constraint.size;
    refresh_constraint(search, index);
}

/* Some block must, or no block may, hold `needed` of the vector's ones. */
static void add_constraint(TribesSearch *search, const uint64_t *vector, uint32_t needed, bool label) {
    uint32_t ones = (uint32_t)bits_ones(vector, search->n);
    if (!label && ones == search->m) {
        tribes_set_banned(search, tribes_fingerprint(search, vector), true);
        return;
    }
    bool lists_zeroes = ones > search->n / 2;
    uint32_t size = lists_zeroes ? search->n - ones : ones;
    size_t length = sizeof(TribesRule) + size * sizeof(uint16_t);
    TribesRule *rule = g_malloc(length);
    *rule = (TribesRule){label, lists_zeroes, (uint16_t)needed};
    for (uint32_t i = 0, start = 0; i < size; start = rule->variables[i++] + 1U)
        rule->variables[i] = (uint16_t)next_variable(search, vector, !lists_zeroes, start);

    GBytes *bytes = g_bytes_new_take(rule, length);
    if (g_hash_table_contains(search->known, bytes)) {
        g_bytes_unref(bytes);
        return;
    }
    g_hash_table_add(search->known, bytes);
    index_constraint(search, (TribesConstraint){.bytes = bytes, .rule = rule, .size = size});
}

void tribes_drop_last_constraint(TribesSearch *search) {
    set_penalty(search, (uint32_t)search->constraints.count - 1, 0);
    TribesConstraint last = array_pop(&search->constraints);
    for (uint32_t i = 0; i < last.size; i++)
        search->uses[last.rule->variables[i]].count--;
    search->listed -= last.size;
    search->distances.count -= search->m;
    g_hash_table_remove(search->known, last.bytes);
}

bool tribes_require_value(TribesSearch *search, const uint64_t *vector, bool label) {
    size_t ones = bits_ones(vector, search->n);
    if (ones < search->m || search->n - ones < search->m)
        return label == (ones >= search->m);
    add_constraint(search, vector, search->m, label);
    return true;
}

bool tribes_require_possible(TribesSearch *search, LiteralSet set, bool label) {
    g_autofree uint64_t *vector = g_new0(uint64_t, bits_blocks(search->n));
    for (size_t i = 0; i < set.size; i++) {
        if (set.literals[i] < 0)
            return !label;
        bit_put(vector, literal_variable(set.literals[i]), true);
    }
    uint32_t size = (uint32_t)bits_ones(vector, search->n);
    if (size <= 1 || size > search->m)
        return label == (size <= 1);
    add_constraint(search, vector, size, label);
    return true;
}
