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
        .distribution = distribution_default(),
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
    teacher->measures |= query->count > 0;
    if (query->kind == QUERY_PREDICT)
        teacher->predicted += answer->labels.count;
}

bool teacher_set_distribution(Teacher *teacher, const char *spec, Error *error) {
    teacher->measures = spec != nullptr;
    return !spec || distribution_parse(spec, &teacher->domain, &teacher->distribution, error);
}

/* It depends on the domain and the distribution alone, so it tells nothing of the target. */
static size_t samples_to_measure(const Teacher *teacher) {
    enum { MOST_SAMPLES = 100000, MOST_SYMBOLS = 1 << 27 };
    return teacher->measures
               ? MIN(MOST_SAMPLES, MOST_SYMBOLS / distribution_size(&teacher->distribution, &teacher->domain))
               : 0;
}

Measurement teacher_measure(Teacher *teacher, const Concept *hypothesis) {
    enum { AT_ONCE = 4096 };
    Measurement measurement = {.samples = samples_to_measure(teacher)};
    if (measurement.samples == 0)
        return measurement;
    g_autoptr(Target) target = teacher->methods->witness(teacher);
    g_auto(Points) points = {};
    Random random;
    teacher_stream(teacher, "measurement", &random);
    for (size_t done = 0; done < measurement.samples; done += AT_ONCE) {
        size_t count = MIN(AT_ONCE, measurement.samples - done);
        uint8_t truth[AT_ONCE], claimed[AT_ONCE];
        points_reset(&points, &teacher->domain);
        distribution_draw(&teacher->distribution, &teacher->domain, count, &random, &points);
        concept_label(&target->secret, &points, truth);
        concept_label(hypothesis, &points, claimed);
        for (size_t i = 0; i < count; i++)
            measurement.wrong += truth[i] != claimed[i];
    }
    return measurement;
}

uint64_t teacher_measure_cost(const Teacher *teacher) {
    enum { NS_PER_SYMBOL = 10 };
    return samples_to_measure(teacher) * distribution_size(&teacher->distribution, &teacher->domain) *
           NS_PER_SYMBOL;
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
