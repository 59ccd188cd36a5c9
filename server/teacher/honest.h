/* True answers about one target: all that a fixed teacher gives, and what an adversary falls back on. */
#pragma once

#include "server/teacher/teacher.h"

typedef struct Honest {
    Target *target; /* owned */
    const Strategy *strategy;
    Preference preference; /* without its stream, which comes from each query's position */
    void *evaluator;       /* NULL until an answer needs it */
} Honest;

/* Fills an answer that has been reset. The teacher gives the seed and the position. */
void honest_answer(Honest *honest, const Teacher *teacher, const Query *query, Answer *answer);
bool honest_judge(const Honest *honest, const Teacher *teacher, const Concept *hypothesis);
/* Like TeacherMethods.cost. */
uint64_t honest_cost(const Honest *honest, const Query *query);
/* Roughly the memory that it holds, apart from the target. */
size_t honest_bytes(const Honest *honest);
/* Drops the target and the evaluator, and keeps the strategy. */
void honest_clear(Honest *honest);

extern const Strategy strategy_first, strategy_random, strategy_theorem18;
