/* Keeps a teacher's answers, so that a hypothesis that it accepts can be checked against them. */
#pragma once

#include "client/oracle.h"

/* Up to this many variables every answer is kept. Past it an even sample is, which takes no more memory. */
enum { FULLY_AUDITED_VARIABLES = 1024 };

typedef struct Audit {
    Oracle oracle;
    Oracle *teacher;
    Points points;
    ByteArray labels;
    uint64_t answers;
} Audit;

/* Borrows the teacher, which takes MQs and EQs over vectors. */
Audit audit_over(Oracle *teacher);
void audit_discard(Audit *audit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audit, audit_discard)

bool audit_agrees(const Audit *audit, const Concept *hypothesis);
