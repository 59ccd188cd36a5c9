/* The three phases of frugal-mq, in their order. Each fails with the oracle's error. */
#pragma once

#include "client/learners/frugal_mq/term_tree.h"

/* How many queries to risk for the sake of fewer requests. */
typedef struct Pace {
    uint32_t risk;        /* queries for each variable that a phase may lose by working side by side */
    uint32_t first_crew;  /* members of one term that scan at a time, at first */
    uint32_t patience;    /* one more may, whenever this many have finished */
    uint32_t batch_width; /* scans widen their steps to fill a batch of this size */
} Pace;

/* How many times a phase may lose log2(n) queries. */
static inline uint64_t pace_allowance(const Pace *pace, const TermTree *tree) {
    return 2 + (uint64_t)pace->risk * tree->found_count / g_bit_storage(tree->n);
}

/* Seven queries do three steps of a bisection. Wider steps cost much and save little. */
static inline uint32_t pace_scan_width(const Pace *pace, size_t scans) {
    return (uint32_t)CLAMP(pace->batch_width / scans, 1, 7);
}

/*
 * A running search holds a vector or two of n bits. More searches than fill a batch would save no request,
 * and would take memory that grows as n squared.
 */
static inline bool has_room_for_search(const Scheduler *scheduler, size_t running) {
    return running < scheduler->most_points;
}

static inline bool start_in_turn(Scheduler *scheduler, Search *search, Error *error) {
    while (!has_room_for_search(scheduler, scheduler->waiting.count))
        if (!scheduler_round(scheduler, error))
            return false;
    scheduler_start(scheduler, search);
    return true;
}

/* Finds every term of a target that is not 0. Also fails, with ERROR_NOT_LEARNED, if two terms overlap. */
bool discover_terms(TermTree *tree, Scheduler *scheduler, const Pace *pace, Error *error);
/* Makes each variable a head of its finder, or a branch of an earlier member of the same term. */
bool attach_members(TermTree *tree, Scheduler *scheduler, const Pace *pace, Error *error);
/* Merges each node's heads and branches into its chain. */
bool order_chains(TermTree *tree, Scheduler *scheduler, const Pace *pace, Error *error);
