/*
 * The state that the phases of frugal-meq share. A variable is free, core (in the core sketch, whose base
 * point never changes) or parked (in a guess). To flip a variable is to set it against the base point.
 */
#pragma once

#include "client/learners/frugal_meq/bisection.h"
#include "client/learners/frugal_meq/sketch.h"
#include "client/learners/scheduler.h"

/* Variables outside a sketch that, flipped together, give the target a value that the sketch does not have.
 */
typedef struct Group {
    bool value;
    uint64_t *point; /* where they do so; all else outside the sketch is at its base */
    IndexArray members;
    /* While the sketch has this many nodes, the last member is known to be needed. */
    uint32_t fresh_at;
} Group;

void group_clear(Group *group);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Group, group_clear)

/* A piece of the target that covers one child of a wide gate, and is guessed to cover few others. */
typedef struct Guess {
    uint32_t host, anchor; /* the gate, and that child */
    Tree piece;            /* exact, with the first group's point as its base */
    ARRAY(Group) groups;   /* that made the piece, in order */
} Guess;

typedef struct Learning {
    Scheduler scheduler;
    Error *error;
    bool failed; /* `error` is set; nothing more is asked, and all labels read 0 */
    Random random;
    uint32_t n;
    uint32_t trials; /* of one bisection in one round */

    uint64_t *base;
    uint64_t *free, *in_core;
    uint64_t *has_sign, *positive;
    uint32_t placed; /* core and parked variables */
    Tree tree;
    Sketch core;
    Habit finding[2], locating[2], looking; /* by value */

    ARRAY(Guess) guesses;
    IndexArray mates;     /* by node: rings of the children that are guessed to be covered together */
    IndexArray visits[2]; /* by value and node: how many probes have passed its least probed leaf */
    double probes_at_once;

    Cut cut;        /* scratch */
    uint64_t *work; /* scratch */
    ByteArray labels;
    int phase;
} Learning;

/* Fails the run, unless it has failed already. */
void learning_contradicted(Learning *run);

/* Sets the point of query `index`. Indices come in order. */
typedef void PointMaker(void *context, size_t index, uint64_t *point);
/* Any probes under way share the batch. The labels last until the next call. */
const uint8_t *learning_ask(Learning *run, size_t count, PointMaker *make, void *context);
bool learning_ask_one(Learning *run, const uint64_t *point);
/* One batch of whatever is under way. */
void learning_round(Learning *run);

/* Finishes a bisection whose tests hold where the target gives `wanted`. `make` gets positions as indices. */
uint32_t learning_bisect(Learning *run, Bisection bisection, bool wanted, PointMaker *make, void *context);

/* Makes `mates` and `visits` as long as the tree. */
void learning_cover_tree(Learning *run);
