/* What the adaptive adversaries share. */
#pragma once

#include "server/teacher/honest.h"
#include "server/teacher/implementation.h"

/* Like teacher_init(). It allows those of MQ, EQ and RP that the class has. */
void adversary_init(Teacher *teacher, const TeacherMethods *methods, const ConceptClass *class,
                    const Domain *domain, const Spec *spec, const char *seed);
/* Counts a fallback for the query at this index of the batch in hand. */
void adversary_count_fallback(Teacher *teacher, size_t index);
/* Replaces the answer with a fixed teacher's, whose target is the witness as it stands. */
void adversary_answer_honestly(Teacher *teacher, const Strategy *strategy, const Query *query,
                               Answer *answer);
bool adversary_witness_is(Teacher *teacher, const Concept *hypothesis);
