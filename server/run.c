#include "server/run.h"

#include "common/target_json.h"
#include "server/log.h"
#include "server/service.h"

#include <inttypes.h>

enum { ID_DIGITS = 16, BYTES_A_WEIGHT = 20 };

void exchange_clear(Exchange *exchange) {
    g_clear_pointer(&exchange->request, g_bytes_unref);
    g_clear_pointer(&exchange->reply, g_bytes_unref);
}

Run *run_new(Service *service, const Terms *terms, Target *target, const char *label) {
    Run *run = g_new(Run, 1);
    *run = (Run){.id = random_secret(),
                 .terms = terms_copy(terms),
                 .target = target ? target_ref(target) : nullptr,
                 .label = g_strdup(label),
                 .service = service,
                 .references = 1};
    run->id[ID_DIGITS] = '\0';
    if (!run->terms.seed)
        run->terms.seed = random_secret();
    if (!run->terms.budgeted)
        run->terms.budget = budget_unlimited();
    return run;
}

Run *run_ref(Run *run) {
    run->references++;
    return run;
}

static void log_once(Run *run) {
    if (run->state == RUN_OPEN || run->busy || run->logged || !run->progress.teacher)
        return;
    run->logged = true;
    if (!run->service->quiet)
        log_run(run);
}

void run_unload(Run *run) {
    g_assert(!run->busy);
    teacher_free(run->progress.teacher);
    run->progress = (Progress){};
    run->bytes = 0;
    run->stale = false;
}

void run_unref(Run *run) {
    if (!run || --run->references > 0)
        return;
    log_once(run);
    run_unload(run);
    terms_clear(&run->terms);
    target_unref(run->target);
    g_free(run->id);
    g_free(run->label);
    g_free(run->owner);
    g_free(run);
}

void run_end(Run *run, RunState state) {
    if (run->state == RUN_OPEN)
        run->state = state;
    log_once(run);
}

/* Generators take time in proportion to the product of their parameters, at most. */
static uint64_t spec_cost(const char *spec) {
    double cost = 1000;
    for (const char *equals = strchr(spec, '='); equals; equals = strchr(equals + 1, '='))
        cost *= MAX(g_ascii_strtod(equals + 1, nullptr), 1);
    return (uint64_t)MIN(cost, 1e12);
}

uint64_t run_building_cost(const Run *run) {
    if (run->restore)
        return UINT32_MAX;
    return run->target ? 0 : spec_cost(run->terms.target);
}

static bool choose_queries(Run *run, Error *error) {
    QuerySet offered = run->progress.teacher->queries;
    run->progress.queries = run->terms.queries ? run->terms.queries : offered;
    if ((run->progress.queries & ~offered) == 0)
        return true;
    g_autofree char *missing = query_set_text(run->progress.queries & ~offered),
                    *valid = query_set_text(offered);
    return error_set(error, ERROR_NOT_ALLOWED, "this target does not answer %s; it answers %s", missing,
                     valid);
}

bool run_build(Run *run, Error *error) {
    const Terms *terms = &run->terms;
    Teacher *teacher = run->target ? teacher_for_target(run->target, terms->strategy, terms->seed, error)
                                   : teacher_for_spec(terms->target, terms->strategy, terms->seed, error);
    run->progress.teacher = teacher;
    if (teacher && run->target && run->chosen)
        teacher->bytes +=
            run->target->secret.representation->weight(run->target->secret.value) * BYTES_A_WEIGHT;
    bool built = teacher && teacher_set_distribution(teacher, terms->distribution, error) &&
                 choose_queries(run, error) && (!run->restore || run->restore(run, error));
    if (!built) {
        teacher_free(teacher);
        run->progress = (Progress){};
    }
    return built;
}

bool run_allows(const Run *run, QueryKind kind, Error *error) {
    if (run->progress.queries & QUERY_BIT(kind))
        return true;
    g_autofree char *allowed = query_set_text(run->progress.queries);
    return error_set(error, ERROR_NOT_ALLOWED, "this run does not allow %s; it allows %s",
                     query_kinds[kind].name, allowed);
}

void run_answer(Run *run, const ReceivedQuery *received, Answer *answer, GString *json) {
    Teacher *teacher = run->progress.teacher;
    teacher_answer(teacher, &received->query, answer);
    counts_add(&run->progress.counts, &received->query, answer);
    answer_write(received, answer, &teacher->domain, json);
}

static void reveal(const Run *run, GString *json) {
    Teacher *teacher = run->progress.teacher;
    g_autoptr(Target) witness = teacher->methods->witness(teacher);
    json_write_raw(json, ",\"target\":");
    target_write(witness, json);
    json_write_text_member(json, "seed", run->terms.seed);
    run_write_fallbacks(run, json);
}

void run_submit(Run *run, const Concept *hypothesis, GString *json) {
    Progress *progress = &run->progress;
    progress->submitted = true;
    progress->correct = progress->teacher->methods->judge(progress->teacher, hypothesis);
    json_write_raw(json, progress->correct ? ",\"correct\":true" : ",\"correct\":false");
    if (run->measure) {
        progress->accuracy = run->measure(run, hypothesis);
        g_string_append_printf(json, ",\"accuracy\":%.6f", progress->accuracy);
    }
    Measurement measured = teacher_measure(progress->teacher, hypothesis);
    measurement_write(&measured, json);
    run_write_counts(run, json);
    if (run->chosen)
        reveal(run, json);
}

void run_describe(const Run *run, GString *json) {
    const Teacher *teacher = run->progress.teacher;
    json_write_text_member(json, "run", run->id);
    json_write_text_member(json, "class", teacher->class->name);
    domain_write(&teacher->domain, json);
    json_write_raw(json, ",\"queries\":");
    query_set_write(run->progress.queries, json);
    json_write_text_member(json, "strategy", teacher->strategy);
    run_write_counts(run, json);
    if (run->terms.budgeted) {
        json_write_raw(json, ",\"budget\":");
        budget_write(&run->terms.budget, json);
    }
    if (run->resumable)
        g_string_append_printf(json, ",\"resumable\":true,\"seq\":%" PRIu64, run->progress.seq);
}

void run_write_counts(const Run *run, GString *json) {
    json_write_raw(json, ",\"counts\":");
    counts_write(&run->progress.counts, json);
}

void run_write_fallbacks(const Run *run, GString *json) {
    const Teacher *teacher = run->progress.teacher;
    if (teacher->adaptive)
        g_string_append_printf(json, ",\"fallbacks\":%" PRIu64 ",\"first_fallback\":%" PRIu64,
                               teacher->fallbacks, teacher->first_fallback);
}
