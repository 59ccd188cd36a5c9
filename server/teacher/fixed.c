/* The teacher with a fixed target, and the choice between it and an adversary. */
#include "server/teacher/honest.h"
#include "server/teacher/implementation.h"
#include "server/teacher/strategy.h"

#include <string.h>

enum { GENERATED_BYTES_PER_WEIGHT = 20 };

typedef struct FixedTeacher {
    Teacher teacher;
    Honest honest;
} FixedTeacher;

static void fixed_answer(Teacher *teacher, const Query *query, Answer *answer) {
    Honest *honest = &((FixedTeacher *)teacher)->honest;
    bool had_evaluator = honest->evaluator;
    honest_answer(honest, teacher, query, answer);
    if (!had_evaluator)
        teacher->bytes += honest_bytes(honest);
}

static bool fixed_judge(Teacher *teacher, const Concept *hypothesis) {
    return honest_judge(&((FixedTeacher *)teacher)->honest, teacher, hypothesis);
}

static Target *fixed_witness(Teacher *teacher) {
    return target_ref(((FixedTeacher *)teacher)->honest.target);
}

static uint64_t fixed_cost(const Teacher *teacher, const Query *query) {
    return honest_cost(&((const FixedTeacher *)teacher)->honest, query);
}

static void fixed_clear(Teacher *teacher) {
    honest_clear(&((FixedTeacher *)teacher)->honest);
}

static const TeacherMethods fixed_methods = {fixed_answer, fixed_judge, fixed_witness, fixed_cost,
                                             fixed_clear};

Teacher *teacher_for_target(Target *target, const char *strategy, const char *seed, Error *error) {
    Honest honest = {};
    g_autofree char *reported =
        strategy_choose(strategy, target->class, &honest.strategy, &honest.preference, error);
    if (!reported)
        return nullptr;
    honest.target = target_ref(target);
    FixedTeacher *fixed = g_new(FixedTeacher, 1);
    fixed->honest = honest;
    teacher_init(&fixed->teacher, &fixed_methods, target->class, &target->domain, reported, seed);
    fixed->teacher.bytes = sizeof *fixed;
    return &fixed->teacher;
}

static Teacher *start_adversary(const Adversary *adversary, const Spec *spec, const char *strategy,
                                const char *seed, Error *error) {
    if (strategy && strcmp(strategy, adversary->name) != 0) {
        error_set(
            error, ERROR_BAD_INPUT,
            "the adversary %s picks its own counterexamples, so it cannot follow the strategy \"%.60s\"",
            adversary->name, strategy);
        return nullptr;
    }
    return spec_fits_usage(spec, adversary->usage, error) ? adversary->create(spec, seed, error) : nullptr;
}

static void list_adversaries(Error *error) {
    g_autoptr(GString) message = g_string_new(error->message);
    for (const Adversary *const *row = adversary_table; *row; row++)
        g_string_append_printf(message, "%s%s", row == adversary_table ? "; the adversaries are " : ", ",
                               (*row)->name);
    error_set(error, error->code, "%s", message->str);
}

Teacher *teacher_for_spec(const char *spec, const char *strategy, const char *seed, Error *error) {
    Spec parsed;
    if (!spec_parse(&parsed, spec, error))
        return nullptr;
    for (const Adversary *const *row = adversary_table; *row; row++)
        if (strcmp((*row)->name, parsed.name) == 0)
            return start_adversary(*row, &parsed, strategy, seed, error);

    g_autoptr(Target) target = target_generate(&parsed, seed, error);
    if (!target && error->code == ERROR_UNKNOWN_TARGET && !strchr(parsed.name, '/'))
        list_adversaries(error);
    Teacher *teacher = target ? teacher_for_target(target, strategy, seed, error) : nullptr;
    if (teacher)
        teacher->bytes +=
            target->secret.representation->weight(target->secret.value) * GENERATED_BYTES_PER_WEIGHT;
    return teacher;
}
