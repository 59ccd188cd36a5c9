#include "server/teacher/implementation.h"

void teacher_init(Teacher *teacher, const TeacherMethods *methods, const ConceptClass *class,
                  const Domain *domain, const char *strategy, const char *seed) {
    *teacher = (Teacher){
        .methods = methods,
        .class = class,
        .domain = domain_copy(domain),
        .queries = class->queries,
        .strategy = g_strdup(strategy),
        .seed = g_strdup(seed),
    };
}

void teacher_stream(const Teacher *teacher, const char *purpose, Random *random) {
    random_init(random, teacher->seed, purpose, teacher->position);
}

void teacher_count_fallback(Teacher *teacher) {
    if (teacher->fallbacks++ == 0)
        teacher->first_fallback = teacher->position + 1;
}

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
