#include "server/teacher/adversary.h"

void adversary_init(Teacher *teacher, const TeacherMethods *methods, const ConceptClass *class,
                    const Domain *domain, const Spec *spec, const char *seed) {
    teacher_init(teacher, methods, class, domain, spec->name, seed);
    teacher->adaptive = true;
    teacher->queries &= QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ) | QUERY_BIT(QUERY_RP);
}

void adversary_count_fallback(Teacher *teacher, size_t index) {
    teacher_count_fallback(teacher);
    if (teacher->fallbacks == 1)
        teacher->first_fallback += index;
}

void adversary_answer_honestly(Teacher *teacher, const Strategy *strategy, const Query *query,
                               Answer *answer) {
    Honest honest = {.target = teacher->methods->witness(teacher),
                     .strategy = strategy,
                     .preference = {.order = strategy->order}};
    answer_reset(answer, &teacher->domain);
    honest_answer(&honest, teacher, query, answer);
    honest_clear(&honest);
}

bool adversary_witness_is(Teacher *teacher, const Concept *hypothesis) {
    Honest honest = {.target = teacher->methods->witness(teacher)};
    bool same = honest_judge(&honest, teacher, hypothesis);
    honest_clear(&honest);
    return same;
}
