/*
 * Groups are located side by side in the core as it stands, and then attached in turn. Two pieces' places in
 * the old tree fix the new tree unless the pieces meet at a node. Then the later one is located again.
 */
#include "client/learners/frugal_meq/adopt.h"

#include "client/learners/frugal_meq/guesses.h"

/* What the pieces attached so far have done at a node of the old tree. */
enum { HOSTS = 1, COVERED_WITH_OTHERS = 2, COVERED_BY_GATE = 4, COVERED_BY_0 = 8, COVERED_BY_1 = 16 };

static unsigned mark_of(const Group *group) {
    return (group->value ? COVERED_BY_1 : COVERED_BY_0) |
           (group->covered.count > 1 ? COVERED_WITH_OTHERS : 0) |
           (group->members.count > 1 ? COVERED_BY_GATE : 0);
}

/*
 * Pieces that cover the same single node with the same value are siblings. Two gates may yet be interwoven,
 * as a & b and c & d are in (a | c) & (b | d).
 */
static bool meets_earlier_piece(const Group *group, const uint8_t *marks) {
    unsigned own = mark_of(group);
    unsigned harmless = own & COVERED_WITH_OTHERS ? 0 : own ^ COVERED_BY_GATE;
    for (size_t i = 0; i < group->covered.count; i++)
        if (marks[group->covered.items[i]] & ~harmless)
            return true;
    return group->host != NO_NODE && marks[group->host] > HOSTS;
}

static void mark_piece(const Group *group, uint8_t *marks) {
    for (size_t i = 0; i < group->covered.count; i++)
        marks[group->covered.items[i]] |= (uint8_t)mark_of(group);
    if (group->host != NO_NODE)
        marks[group->host] |= HOSTS;
}

/* Finds what each group covers, apart from those that it parks. False if the run fails. */
static bool survey(Learning *run, Group *groups, size_t count, Occasion occasion) {
    for (size_t i = 0; i < count; i++)
        group_cut(run, &run->core, &groups[i]);
    groups_prune(run, groups, count);
    groups_locate(run, &run->tree, groups, count, occasion, NO_NODE);
    for (Group *group = groups; group < groups + count && !run->failed; group++) {
        if (group->members.count > 0 && host_is_wide(&run->tree, group))
            guess_park(run, group);
        else if (group->members.count > 0)
            group_suspect_siblings(&run->tree, group);
    }
    groups_split(run, &run->tree, groups, count);
    return !run->failed;
}

static bool is_waiting(const Learning *run, const Group *group) {
    return group->members.count > 0 && bit_get(run->free, group->members.items[0]);
}

static void adopt_alone(Learning *run, Group *group, Occasion occasion) {
    if (survey(run, group, 1, occasion) && is_waiting(run, group))
        group_join_core(run, group);
}

size_t groups_adopt(Learning *run, Group *groups, size_t count, Occasion occasion) {
    if (count == 1)
        adopt_alone(run, groups, occasion);
    if (count == 1 || !survey(run, groups, count, occasion))
        return 0;
    g_autofree uint8_t *marks = g_malloc0(tree_size(&run->tree));
    for (Group *group = groups; group < groups + count; group++) {
        if (is_waiting(run, group) && !meets_earlier_piece(group, marks)) {
            mark_piece(group, marks);
            group_join_core(run, group);
        }
    }
    size_t repeats = 0;
    for (Group *group = groups; group < groups + count; group++) {
        if (is_waiting(run, group)) {
            adopt_alone(run, group, occasion);
            repeats++;
        }
    }
    return repeats;
}
