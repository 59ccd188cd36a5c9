/*
 * What is known of where a new literal belongs. Two literals are adjacent, or neighbours, when they share a
 * minterm, which is when they meet at an AND; otherwise they are strangers. A new literal has a host: a gate
 * each of whose children is wholly adjacent to it or wholly not. A child is odd when it holds a neighbour
 * under an OR or a stranger under an AND, and even when it is known to hold only the other kind. So a host is
 * never inside a sibling of an odd node.
 */
#pragma once

#include "client/learners/frugal_rp/prior.h"

typedef struct Fact {
    uint32_t leaf;
    bool adjacent;
} Fact;

/* Where a literal belongs among the first `age` nodes of the tree. A zeroed one knows nothing. */
typedef struct Place {
    uint32_t age;
    uint32_t host;
    IndexArray odd;    /* the children of the host that it covers; with none it is a child itself */
    ARRAY(Fact) facts; /* about newer leaves */
} Place;

/* The leaf that the literal covers alone, or else its host. */
static inline uint32_t place_site(const Place *place) {
    return place->odd.count == 1 ? place->odd.items[0] : place->host;
}

enum { HAS_NEIGHBOUR = 1, HAS_STRANGER = 2, HAS_BOTH = 3 };

typedef struct ViewNode {
    uint32_t node;    /* in the tree */
    uint32_t parent;  /* in the view */
    Literal literal;  /* its own, or one below it */
    uint32_t dropped; /* even children that the view leaves out */
    uint8_t flags;
    uint8_t kind; /* see prior_kind() */
    bool is_gate;
    bool is_site; /* the literal may be a child of this gate, or cover this leaf alone */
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

static inline bool is_or(const ViewNode *gate) {
    return gate->kind & KIND_OR;
}

static inline uint8_t flag_for(bool adjacent) {
    return adjacent ? HAS_NEIGHBOUR : HAS_STRANGER;
}

static inline uint8_t odd_flag(const ViewNode *gate) {
    return flag_for(is_or(gate));
}

static inline uint8_t even_flag(const ViewNode *gate) {
    return flag_for(!is_or(gate));
}
