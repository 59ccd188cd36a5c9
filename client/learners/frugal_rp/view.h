/*
 * What is known of where a new literal belongs. Two literals are adjacent when they share a minterm, which is
 * when they meet at an AND. A new literal has a host: a gate each of whose children is wholly adjacent to it
 * or wholly not. A child is odd when it holds a neighbour under an OR or a stranger under an AND, and even
 * when it is known to hold only the other kind. So a host is never inside a sibling of an odd node.
 */
#pragma once

#include "client/learners/signed/tree.h"

/* Where a literal belongs among the first `age` nodes of the tree. A zeroed one knows nothing. */
typedef struct Place {
    uint32_t age;
    uint32_t host;
    IndexArray odd; /* the children of the host that it covers; with none it is a child itself */
} Place;

enum { HAS_NEIGHBOUR = 1, HAS_STRANGER = 2, HAS_BOTH = 3 };

typedef struct ViewNode {
    uint32_t node;   /* in the tree */
    uint32_t parent; /* in the view */
    Literal literal; /* its own, or one below it */
    uint8_t flags;
    bool is_gate, is_or;
    bool is_host; /* a gate always may be; a leaf, if the literal may cover it alone */
} ViewNode;

/*
 * The part of the tree that may still hold the host, in preorder. A subtree that cannot is one leaf of the
 * view, since all its leaves would give the same answer.
 */
typedef struct View {
    uint32_t age; /* of the tree that it shows */
    ARRAY(ViewNode) nodes;
} View;

/* Shows what has grown round the place since it was found. The tree's root must be a gate. */
View view_around(const Tree *tree, const Place *place);
View view_copy(const View *view);
void view_free(View *view);

/* Drops whatever the leaves' flags rule out. False if that is every host. */
bool view_narrow(View *view);

/* Sets the place, given a narrowed view in which the hosts agree on every leaf. */
void view_place(const View *view, const Tree *tree, Place *place);

static inline uint8_t odd_flag(const ViewNode *gate) {
    return gate->is_or ? HAS_NEIGHBOUR : HAS_STRANGER;
}
