/*
 * Adds a group to a sketch. At the base point, each largest subtree of the target that has no variable of the
 * sketch leaves its parent undecided. A least group lies in one such subtree, and turns it into a single gate
 * over the group's literals: the piece. So freeing the group adds just that piece to the tree.
 */
#pragma once

#include "client/learners/frugal_meq/learning.h"

/* A group on its way into a sketch. */
typedef struct Placing {
    Learning *run;
    Sketch *sketch;
    Group group;     /* least, at the point of `run->cut` */
    uint32_t anchor; /* the topmost node on the cut that the piece is known to cover */
    uint32_t host;   /* its parent, or NO_NODE */
} Placing;

/*
 * Cuts for the group's point, prunes the members that are not core yet, and locates the piece. False, with
 * nothing to clear, if the sketch already has the value there or the run has failed. Otherwise the caller
 * clears or keeps `placing->group`.
 */
bool placing_begin(Placing *placing, Learning *run, Sketch *sketch, const Group *group);

/* The host's children apart from the anchor. */
IndexArray placing_siblings(const Placing *placing);

/* Asks which of these siblings the piece covers too, and attaches it. Frees the list. */
void placing_finish(Placing *placing, IndexArray *suspects);

/* Makes the piece in a tree, where it hangs nowhere yet. Its variables are then no longer free. */
uint32_t placing_make_piece(const Placing *placing, Tree *tree);
