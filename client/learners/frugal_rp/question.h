/* Picks the leaves to ask about next, so that yes and no are as near to equally likely as can be. */
#pragma once

#include "client/learners/frugal_rp/view.h"

/* A leaf of a view, and what it adds to the chance of the answer that is being looked for. */
typedef struct Prospect {
    uint32_t index;
    uint32_t share;
} Prospect;

typedef struct Question {
    /* The leaves are adjacent to each other, and are searched for a stranger. Otherwise each is asked alone.
     */
    bool is_clique;
    ARRAY(Prospect) leaves; /* none when all the hosts agree on every leaf */
} Question;

/* The view must be narrowed. `boldness` is the chance of a yes that a batch of lone leaves may add up to. */
Question question_for(const View *view, const Prior *prior, double boldness);

/* Where to halve a clique's leaves from `low` up to `high`, of which there are two or more. */
uint32_t question_middle(const Question *question, uint32_t low, uint32_t high);
