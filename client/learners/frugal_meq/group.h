/*
 * The phases that take a group into a sketch: find, cut, prune, locate, split and attach.
 *
 * Each largest subtree of the target that has no variable of the sketch leaves its parent undecided. A least
 * group lies in one such subtree, and turns it into one gate over the group's literals: the piece. So freeing
 * the group's variables adds just that piece to the sketch's tree, and the sketch stays exact.
 *
 * A phase works on an array of groups side by side, passes over empty ones, and changes no tree.
 */
#pragma once

#include "client/learners/frugal_meq/learning.h"

/* Variables outside a sketch that, flipped together, give the target a value that the sketch does not have.
 */
typedef struct Group {
    bool value;
    uint64_t *point;     /* where they do so; nothing else outside the sketch is flipped */
    uint64_t *flips;     /* until it is found: the candidates */
    IndexArray members;  /* each is flipped towards the value */
    bool last_is_needed; /* in the sketch as it was when the group was found */
    IndexArray turns;    /* of its cut */
    /* The nodes for which the piece's value stands in. The first is the anchor, which is on the cut. */
    IndexArray covered;
    uint32_t host; /* their parent, or NO_NODE */
} Group;

void group_clear(Group *group);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Group, group_clear)

/*
 * A group that is still to be found, from the point of a cut, which it takes. The candidates are the free
 * variables that `guide` flips or, with no guide, a random half.
 */
Group group_sought(Learning *run, bool value, uint64_t *point, const uint64_t *guide);
/*
 * Finds the members. When EXPLAINING or PROBING, flipping all candidates must give the value. Otherwise it
 * may not, and the group may stay empty, with every candidate flipped in its point. So does a group that runs
 * into another's member.
 */
void groups_find(Learning *run, Group *groups, size_t count, Occasion occasion);

/* Moves the group to the point of a cut. It is emptied, and false returned, if the sketch has the value. */
bool group_cut(Learning *run, const Sketch *sketch, Group *group);
/* Drops members until each is needed. Those dropped keep their known signs. */
void groups_prune(Learning *run, Group *groups, size_t count);
/* Sets the anchor and the host. `within` is NO_NODE, or a gate that is known to hold the piece. */
void groups_locate(Learning *run, const Tree *tree, Group *groups, size_t count, Occasion occasion,
                   uint32_t within);
/* Adds the anchor's siblings to `covered`, as suspects. */
void group_suspect_siblings(const Tree *tree, Group *group);
/* Keeps those suspects that are covered, for a query each. */
void groups_split(Learning *run, const Tree *tree, Group *groups, size_t count);

/* Makes the piece in a tree, where it hangs nowhere yet. Its variables are then no longer free. */
uint32_t group_make_piece(Learning *run, const Group *group, Tree *tree);
/* Attaches the piece to the core tree. */
void group_join_core(Learning *run, const Group *group);
/* Moves the node and its ancestors to the front, so that cuts try them first. */
void bring_forward(Tree *tree, uint32_t node);
