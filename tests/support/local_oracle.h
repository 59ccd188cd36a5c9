/* Joins a learner to a teacher in one process, which makes exhaustive checks cheap. */
#pragma once

#include "client/learners/learner.h"
#include "server/teacher/teacher.h"

typedef struct LocalOracle {
    Oracle oracle;
    Teacher *teacher;
    Counts counts;
    Budget budget;
} LocalOracle;

/* Borrows the teacher. The budget is unlimited. */
LocalOracle local_oracle(Teacher *teacher);

/* Runs a learner, and fails the test unless it is judged correct within its own bound. `result` may be NULL.
 */
Counts learn_exactly(const Learner *learner, const LearnerOptions *options, Teacher *teacher,
                     Concept *result);
