/* Dropping one pair leaves two vertices free, so one augmenting path, by Edmonds' blossoms, mends the
 * matching. */
#include "server/teacher/perfect_matching.h"

constexpr uint32_t NOBODY = UINT32_MAX;

void matching_init(PerfectMatching *matching, uint32_t n, const Random *random) {
    *matching = (PerfectMatching){.n = n,
                                  .neighbours = {.n = n},
                                  .mates = g_new(uint32_t, n),
                                  .pinned = g_new0(uint64_t, bits_blocks(n)),
                                  .random = *random};
    g_autofree uint32_t *order = random_permutation(&matching->random, n);
    for (uint32_t i = 0; i < n; i++) {
        uint64_t *row = vectors_add(&matching->neighbours, nullptr);
        bits_fill(row, n, true);
        bit_flip(row, i);
        matching->mates[order[i]] = order[i ^ 1];
    }
}

void matching_clear(PerfectMatching *matching) {
    vectors_free(&matching->neighbours);
    g_free(matching->mates);
    g_free(matching->pinned);
}

void matching_separate(PerfectMatching *matching, const uint64_t *vertices) {
    size_t n = matching->n;
    for (size_t i = bits_next(vertices, n, 0); i < n; i = bits_next(vertices, n, i + 1)) {
        uint64_t *row = vectors_at(&matching->neighbours, i);
        for (size_t block = 0; block < bits_blocks(n); block++)
            row[block] &= ~vertices[block];
    }
}

void matching_pin(PerfectMatching *matching, uint32_t vertex) {
    bit_put(matching->pinned, vertex, true);
    bit_put(matching->pinned, matching->mates[vertex], true);
}

/* A vertex of the alternating tree. An outer one has an even path to the root, and is put in the queue. */
typedef struct TreeVertex {
    uint32_t before; /* the way to the root, by an edge outside the matching */
    uint32_t base;   /* leads to the base of its blossom */
    uint32_t visit;  /* the last search for a common base that came by */
    bool outer;
} TreeVertex;

typedef struct Tree {
    uint32_t *mates;
    TreeVertex *vertices;
    IndexArray queue;
    uint32_t visits;
} Tree;

static uint32_t base_of(Tree *tree, uint32_t vertex) {
    TreeVertex *vertices = tree->vertices;
    while (vertices[vertex].base != vertex)
        vertex = vertices[vertex].base = vertices[vertices[vertex].base].base;
    return vertex;
}

static void make_outer(Tree *tree, uint32_t vertex) {
    if (!tree->vertices[vertex].outer)
        array_push(&tree->queue, vertex);
    tree->vertices[vertex].outer = true;
}

/* Climbs from each in turn, so the time is that of the blossom and not of the tree. */
static uint32_t common_base(Tree *tree, uint32_t one, uint32_t other) {
    uint32_t climbers[] = {one, other};
    tree->visits++;
    for (uint32_t turn = 0;; turn ^= 1) {
        if (climbers[turn] == NOBODY)
            continue;
        uint32_t base = base_of(tree, climbers[turn]), mate = tree->mates[base];
        if (tree->vertices[base].visit == tree->visits)
            return base;
        tree->vertices[base].visit = tree->visits;
        climbers[turn] = mate == NOBODY ? NOBODY : tree->vertices[mate].before;
    }
}

/* Gives the path from `vertex` up to the base a way round by `across`, and notes its vertices. */
static void open_side(Tree *tree, uint32_t vertex, uint32_t across, uint32_t base, IndexArray *members) {
    while (base_of(tree, vertex) != base) {
        tree->vertices[vertex].before = across;
        across = tree->mates[vertex];
        array_push(members, vertex);
        array_push(members, across);
        vertex = tree->vertices[across].before;
    }
}

static void shrink_blossom(Tree *tree, uint32_t one, uint32_t other) {
    uint32_t base = common_base(tree, one, other);
    IndexArray members = {};
    open_side(tree, one, other, base, &members);
    open_side(tree, other, one, base, &members);
    for (size_t i = 0; i < members.count; i++) {
        tree->vertices[base_of(tree, members.items[i])].base = base;
        make_outer(tree, members.items[i]);
    }
    array_free(&members);
}

static void follow_edge(Tree *tree, uint32_t from, uint32_t to) {
    if (tree->vertices[to].outer) {
        if (base_of(tree, from) != base_of(tree, to))
            shrink_blossom(tree, from, to);
    } else if (tree->vertices[to].before == NOBODY) {
        tree->vertices[to].before = from;
        make_outer(tree, tree->mates[to]);
    }
}

static void augment(Tree *tree, uint32_t end) {
    while (end != NOBODY) {
        uint32_t partner = tree->vertices[end].before, next = tree->mates[partner];
        tree->mates[end] = partner;
        tree->mates[partner] = end;
        end = next;
    }
}

static bool grow_to(PerfectMatching *matching, Tree *tree, const uint64_t *apart, uint32_t goal) {
    size_t n = matching->n;
    g_autofree uint64_t *row = g_new0(uint64_t, bits_blocks(n));
    for (size_t head = 0; head < tree->queue.count; head++) {
        uint32_t from = tree->queue.items[head];
        const uint64_t *edges = vectors_at(&matching->neighbours, from);
        uint64_t barred = bit_get(apart, from) ? UINT64_MAX : 0;
        for (size_t block = 0; block < bits_blocks(n); block++)
            row[block] = edges[block] & ~matching->pinned[block] & ~(apart[block] & barred);
        if (bit_get(row, goal)) {
            tree->vertices[goal].before = from;
            return true;
        }
        /* A random start keeps the new mate from being the next that a scanning learner asks about. */
        size_t start = random_below(&matching->random, matching->n);
        for (size_t to = bits_next(row, n, start); to < n; to = bits_next(row, n, to + 1))
            follow_edge(tree, from, (uint32_t)to);
        for (size_t to = bits_next(row, n, 0); to < start; to = bits_next(row, n, to + 1))
            follow_edge(tree, from, (uint32_t)to);
    }
    return false;
}

bool matching_avoid(PerfectMatching *matching, const uint64_t *vertices, uint32_t vertex) {
    if (bit_get(matching->pinned, vertex))
        return false;
    uint32_t *mates = matching->mates, mate = mates[vertex];
    Tree tree = {.mates = mates, .vertices = g_new0(TreeVertex, matching->n)};
    for (uint32_t i = 0; i < matching->n; i++)
        tree.vertices[i] = (TreeVertex){.before = NOBODY, .base = i};
    mates[vertex] = mates[mate] = NOBODY;
    make_outer(&tree, vertex);
    bool found = grow_to(matching, &tree, vertices, mate);
    if (!found)
        tree.vertices[mate].before = vertex;
    augment(&tree, mate);
    array_free(&tree.queue);
    g_free(tree.vertices);
    return found;
}
