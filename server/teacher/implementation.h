/* What the implementations of Teacher share. */
#pragma once

#include "server/teacher/teacher.h"

/* Allows the class's queries. Copies the domain, the strategy and the seed. */
void teacher_init(Teacher *teacher, const TeacherMethods *methods, const ConceptClass *class,
                  const Domain *domain, const char *strategy, const char *seed);
/* The stream for the query at the teacher's position. */
void teacher_stream(const Teacher *teacher, const char *purpose, Random *random);
/* Records that an adversary answered the query at its position honestly, for want of a better answer. */
void teacher_count_fallback(Teacher *teacher);
