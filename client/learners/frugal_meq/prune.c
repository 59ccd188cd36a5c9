/* Makes a group least. All its flips are towards the value, so a member that is needed stays needed. */
#include "client/learners/frugal_meq/group.h"

typedef struct Pruning {
    Group *group;
    uint32_t n;
    size_t doubtful; /* the first so many members are not known to be needed */
    size_t tested;   /* the last so many of those, in this round */
} Pruning;

/* Only the first round is a batch, or many spare members would cost the square of their number. */
static size_t plan(void *state) {
    Pruning *pruning = state;
    if (pruning->group->members.count < 2)
        return 0;
    return pruning->tested = pruning->tested == 0 ? pruning->doubtful : MIN(pruning->doubtful, 1);
}

static void without_member(void *state, size_t index, uint64_t *point) {
    const Pruning *pruning = state;
    point_set(point, pruning->group->point, pruning->n);
    bit_flip(point, pruning->group->members.items[pruning->doubtful - pruning->tested + index]);
}

/* One spare member is dropped. The others may be needed without it, so they stay in doubt. */
static void hear(void *state, const uint8_t *labels) {
    Pruning *pruning = state;
    Group *group = pruning->group;
    uint32_t *members = group->members.items;
    size_t first = pruning->doubtful - pruning->tested;
    pruning->doubtful = first;
    for (size_t i = 0; i < pruning->tested; i++) {
        if (labels[i] == group->value) {
            uint32_t spare = members[first + i];
            members[first + i] = members[pruning->doubtful];
            members[pruning->doubtful++] = spare;
        }
    }
    if (pruning->doubtful > first) {
        bit_flip(group->point, members[--pruning->doubtful]);
        members[pruning->doubtful] = array_pop(&group->members);
    }
}

void groups_prune(Learning *run, Group *groups, size_t count) {
    g_autofree Pruning *prunings = g_new(Pruning, count);
    for (size_t i = 0; i < count; i++) {
        prunings[i] = (Pruning){&groups[i], run->n, groups[i].members.count - groups[i].last_is_needed, 0};
        groups[i].last_is_needed = false;
    }
    learning_work(run, &(Phase){plan, without_member, hear}, prunings, count, sizeof *prunings);
}
