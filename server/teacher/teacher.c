#include "server/teacher/teacher.h"

void teacher_answer(Teacher *teacher, const Query *query, Answer *answer) {
    answer_reset(answer, &teacher->domain);
    teacher->methods->answer(teacher, query, answer);
    teacher->position += query_count(query);
}

void teacher_free(Teacher *teacher) {
    if (!teacher)
        return;
    teacher->methods->clear(teacher);
    domain_clear(&teacher->domain);
    g_free(teacher->strategy);
    g_free(teacher->seed);
    g_free(teacher);
}
