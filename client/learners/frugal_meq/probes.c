#include "client/learners/frugal_meq/probes.h"

#include "client/learners/frugal_meq/finder.h"
#include "client/learners/frugal_meq/guesses.h"

#define MOST_PROBES 32

static uint32_t least_visited_child(const Tree *tree, const uint32_t *visits, uint32_t gate) {
    uint32_t child = tree_at(tree, gate)->first_child;
    while (visits[child] > visits[gate] && tree_at(tree, child)->next != NO_NODE)
        child = tree_at(tree, child)->next;
    return child;
}

static uint32_t least_visits(const Tree *tree, const uint32_t *visits, uint32_t gate) {
    uint32_t least = UINT32_MAX;
    for (uint32_t child = tree_at(tree, gate)->first_child; child != NO_NODE && least > visits[gate];
         child = tree_at(tree, child)->next)
        least = MIN(least, visits[child]);
    return least;
}

/* Sets the leaves of `run->cut` to the least visited ones that a cut can reach, and counts the visit. */
static void cut_least_visited(Learning *run, bool value) {
    const Tree *tree = &run->tree;
    const TreeNode *nodes = tree->nodes.items;
    uint32_t *visits = run->visits[value].items;
    run->cut.value = value;
    run->cut.variables.count = 0;
    for (uint32_t at = tree->root; at != NO_NODE; at = nodes[at].next) {
        while (nodes[at].fan_in > 0)
            at = nodes[at].decider == value ? nodes[at].first_child : least_visited_child(tree, visits, at);
        array_push(&run->cut.variables, literal_variable(nodes[at].literal));
        visits[at]++;
        for (uint32_t gate; (gate = nodes[at].parent) != NO_NODE; at = gate) {
            if (nodes[gate].decider == value && nodes[at].next != NO_NODE)
                break;
            visits[gate] = least_visits(tree, visits, gate);
        }
    }
}

static Finder *launch(Learning *run) {
    uint32_t zeroes = run->visits[0].items[run->tree.root], ones = run->visits[1].items[run->tree.root];
    cut_least_visited(run, zeroes == ones ? random_bit(&run->random) : ones < zeroes);
    Finder *finder = g_new(Finder, 1);
    finder_start(finder, run, &run->core, NULL, DOUBTFUL);
    return finder;
}

static void finder_free(void *finder) {
    finder_clear(finder);
    g_free(finder);
}

/* The number of probes creeps up with each useful find and falls with each duplicate, which balance at
 * `waste`. */
static void adopt_find(Learning *run, const Group *group, double waste) {
    double change = adopt_group(run, group) ? waste : waste - 1;
    run->probes_at_once = CLAMP(run->probes_at_once + change, 1, MOST_PROBES);
}

void probe_around(Learning *run, double patience, uint32_t enough, double waste) {
    g_autoptr(GPtrArray) finders = g_ptr_array_new_with_free_func(finder_free);
    for (uint32_t misses = 0; !run->failed && run->placed < enough;) {
        while (misses < patience && finders->len + 1 <= run->probes_at_once)
            g_ptr_array_add(finders, launch(run));
        if (finders->len == 0)
            break;
        guint done = 0;
        while (done < finders->len && ((Finder *)finders->pdata[done])->stage != FINDER_DONE)
            done++;
        if (done == finders->len) {
            learning_round(run);
            continue;
        }
        const Group *group = &((Finder *)finders->pdata[done])->group;
        misses = group->members.count > 0 ? 0 : misses + 1;
        if (group->members.count > 0)
            adopt_find(run, group, waste);
        g_ptr_array_remove_index(finders, done);
    }
}
