#include "server/contest/rules.h"

#include "common/target_json.h"

#include <inttypes.h>

enum { MOST_TASKS = 100, MOST_RUNS = 100, MOST_NAME_BYTES = 40, RUN_MEGABYTES = 64, CONNECTIONS = 16 };

static const double heaviest_weight = 1e9;

int64_t time_now() {
    return g_get_real_time() / 1000;
}

char *time_text(int64_t time) {
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time / 1000);
    return g_date_time_format(moment, "%FT%TZ");
}

void time_write_member(GString *json, const char *name, int64_t time) {
    g_autofree char *text = time > 0 && time < NEVER ? time_text(time) : nullptr;
    json_write_text_member(json, name, text);
}

/* Each of these readers leaves the value as it is if the member is absent. */
static bool read_time(const cJSON *object, const char *name, int64_t *time, Error *error) {
    const cJSON *item = json_member(object, name);
    if (!item)
        return true;
    /* People leave the seconds out, and put a space before the zone. */
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\s*(\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d)(:[\\d.]+)? ?(\\S+)\\s*$",
                             cJSON_IsString(item) ? item->valuestring : "", 0, 0);
    g_autofree char *text = g_strv_length(parts) > 3
                                ? g_strconcat(parts[1], *parts[2] ? parts[2] : ":00", parts[3], nullptr)
                                : nullptr;
    g_autoptr(GDateTime) moment = text ? g_date_time_new_from_iso8601(text, nullptr) : nullptr;
    if (!moment || g_date_time_to_unix(moment) <= 0)
        return error_set(error, ERROR_BAD_INPUT,
                         "%s must be a time with its zone, such as \"2027-03-01T09:00+01:00\" or "
                         "\"2027-03-01T08:00Z\"",
                         name);
    *time = g_date_time_to_unix(moment) * 1000 + g_date_time_get_microsecond(moment) / 1000;
    return true;
}

static bool read_text(const cJSON *object, const char *name, const char **text, Error *error) {
    const cJSON *item = json_member(object, name);
    return !item || (*text = json_read_string(item, name, error));
}

static bool read_count(const cJSON *object, const char *name, int64_t most, int64_t *count, Error *error) {
    const cJSON *item = json_member(object, name);
    return !item || json_read_integer(item, name, 1, most, count, error);
}

static bool read_amount(const cJSON *item, double *amount, Error *error) {
    if (item && !(cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble <= heaviest_weight))
        return error_set(error, ERROR_BAD_INPUT, "%s must be a number from 0 to %.0f", item->string,
                         heaviest_weight);
    *amount = item ? item->valuedouble : *amount;
    return true;
}

static bool read_weights(const cJSON *weights, Task *task, Error *error) {
    const char *allowed[QUERY_KINDS + 1] = {};
    size_t count = 0;
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++) {
        task->weights[kind] = 1;
        if (task->terms.queries & QUERY_BIT(kind))
            allowed[count++] = query_kinds[kind].name;
        if (!read_amount(json_member(weights, query_kinds[kind].name), &task->weights[kind], error))
            return error_at(error, "weights");
    }
    return !weights || json_check_members(weights, allowed, nullptr, error) || error_at(error, "weights");
}

static bool refuse_member(const Task *task, const char *name, const char *reason, Error *error) {
    return !json_member(task->json, name) ||
           error_set(error, ERROR_BAD_INPUT, "leave out %s, %s", name, reason);
}

static bool read_exact_scoring(Task *task, Error *error) {
    const cJSON *reference = json_member(task->json, "reference");
    task->reference_learner = reference ? cJSON_GetStringValue(reference) : "auto";
    return refuse_member(task, "sample", "which goes with \"scoring\": \"accuracy\"", error) &&
           read_weights(json_member(task->json, "weights"), task, error) &&
           (task->reference_learner || read_amount(reference, &task->reference_cost, error));
}

static bool read_accuracy_scoring(Task *task, Error *error) {
    const Terms *terms = &task->terms;
    task->scoring = SCORING_ACCURACY;
    if (terms->queries != QUERY_BIT(QUERY_MQ) || !terms->budgeted ||
        terms->budget.queries[QUERY_MQ] == BUDGET_UNLIMITED)
        return error_set(
            error, ERROR_BAD_INPUT,
            "scoring by accuracy needs \"queries\": [\"mq\"] and a budget such as {\"mq\": 1000}");
    const char *reason = "since only accuracy counts here";
    return refuse_member(task, "weights", reason, error) && refuse_member(task, "reference", reason, error) &&
           read_weights(nullptr, task, error) &&
           sample_read(json_member(task->json, "sample"), &task->domain, &task->sample, error);
}

static bool read_scoring(Task *task, Error *error) {
    const char *scoring = json_read_string(json_member(task->json, "scoring"), "scoring", error);
    if (!scoring)
        return false;
    if (strcmp(scoring, "accuracy") == 0)
        return read_accuracy_scoring(task, error);
    return strcmp(scoring, "exact") == 0
               ? read_exact_scoring(task, error)
               : error_set(error, ERROR_BAD_INPUT, "scoring must be \"exact\" or \"accuracy\"");
}

static bool read_repeats(Task *task, Error *error) {
    const cJSON *practice = json_member(task->json, "practice");
    if (!cJSON_IsBool(practice))
        return error_set(error, ERROR_BAD_INPUT, "practice must be true or false");
    task->practice = cJSON_IsTrue(practice);
    task->instances = task->attempts = 1;
    if (!read_count(task->json, "instances", MOST_RUNS, &task->instances, error) ||
        !read_count(task->json, "attempts", MOST_RUNS / task->instances, &task->attempts, error))
        return false;
    return task->instances * task->attempts == 1 || !(task->practice || task->target) ||
           error_set(error, ERROR_BAD_INPUT, "leave out instances and attempts, since %s",
                     task->practice ? "a practice task can be repeated at will"
                                    : "a file has no fresh instances to offer");
}

static bool check_name(const Rules *rules, const Task *task, Error *error) {
    if (strlen(task->name) > MOST_NAME_BYTES ||
        !g_regex_match_simple("^[\\pL\\pN][\\pL\\pN._ -]*(?<! )\\z", task->name, 0, 0))
        return error_set(error, ERROR_BAD_INPUT,
                         "a task's name has up to %d bytes: a letter or digit, then those, spaces and . _ -",
                         MOST_NAME_BYTES);
    return rules_task(rules, task->name) == task ||
           error_set(error, ERROR_BAD_INPUT, "an earlier task has this name too");
}

static bool read_task(const Rules *rules, Task *task, Error *error) {
    const cJSON *json = task->json, *definition = json_member(json, "definition");
    const cJSON *domain = json_member(json, "domain");
    const char *class = json_read_string(json_member(json, "class"), "class", error);
    return class && (task->class = class_named(class, error)) &&
           domain_read(domain, task->class, &task->domain, error) && check_name(rules, task, error) &&
           read_text(json, "description", &task->description, error) &&
           terms_read(json, &task->terms, error) &&
           (!definition || (task->target = target_read(definition, error))) && read_repeats(task, error) &&
           read_scoring(task, error);
}

static bool read_tasks(Rules *rules, Error *error) {
    const cJSON *tasks = json_member(rules->json, "tasks");
    if (!cJSON_IsArray(tasks) || cJSON_GetArraySize(tasks) > MOST_TASKS)
        return error_set(error, ERROR_BAD_INPUT, "tasks must be an array of at most %d tasks", MOST_TASKS);
    for (const cJSON *json = tasks->child; json; json = json->next) {
        const char *name = json_read_string(json_member(json, "name"), "name", error);
        if (!name)
            return error_at(error, "task %zu", rules->tasks.count + 1);
        array_push(&rules->tasks, (Task){.json = json, .name = name});
        if (!read_task(rules, &array_last(&rules->tasks), error))
            return error_at(error, "task \"%.40s\"", name);
    }
    return true;
}

static bool read_baselines(Rules *rules, Error *error) {
    const cJSON *baselines = json_member(rules->json, "baselines");
    Names *names = baselines ? json_read_names(baselines, "baselines", MOST_TASKS, error) : nullptr;
    for (const cJSON *item = names ? baselines->child : nullptr; item; item = item->next)
        array_push(&rules->baselines, item->valuestring);
    names_unref(names);
    return !baselines || names;
}

static bool read_times(Rules *rules, Error *error) {
    rules->freeze = rules->end = NEVER;
    if (!read_time(rules->json, "start", &rules->start, error) ||
        !read_time(rules->json, "freeze", &rules->freeze, error) ||
        !read_time(rules->json, "end", &rules->end, error))
        return false;
    if (rules->end <= rules->start)
        return error_set(error, ERROR_BAD_INPUT, "the end must come after the start");
    return rules->freeze == NEVER || (rules->start <= rules->freeze && rules->freeze <= rules->end) ||
           error_set(error, ERROR_BAD_INPUT, "the freeze must lie between the start and the end");
}

Rules *rules_read(const char *text, Error *error) {
    g_autoptr(Rules) rules = g_atomic_rc_box_new0(Rules);
    const cJSON *json = rules->json = json_parse(text, strlen(text), SIZE_MAX, error);
    int64_t megabytes = RUN_MEGABYTES;
    rules->connections = CONNECTIONS;
    bool valid = json && json_check_version(json, "version", RULES_FORMAT_VERSION, error) &&
                 (rules->name = json_read_string(json_member(json, "name"), "name", error)) &&
                 read_text(json, "address", &rules->address, error) && read_times(rules, error) &&
                 read_count(json, "run_megabytes", 1 << 20, &megabytes, error) &&
                 read_count(json, "connections", 1 << 20, &rules->connections, error) &&
                 read_baselines(rules, error) && read_tasks(rules, error);
    rules->run_bytes = megabytes << 20;
    return valid ? g_steal_pointer(&rules) : nullptr;
}

Rules *rules_ref(Rules *rules) {
    return g_atomic_rc_box_acquire(rules);
}

static void rules_clear(gpointer data) {
    Rules *rules = data;
    for (size_t i = 0; i < rules->tasks.count; i++) {
        Task *task = &rules->tasks.items[i];
        terms_clear(&task->terms);
        target_unref(task->target);
        domain_clear(&task->domain);
    }
    array_free(&rules->tasks);
    array_free(&rules->baselines);
    cJSON_Delete(rules->json);
}

void rules_unref(Rules *rules) {
    if (rules)
        g_atomic_rc_box_release_full(rules, rules_clear);
}

const Task *rules_task(const Rules *rules, const char *name) {
    for (size_t i = 0; i < rules->tasks.count; i++)
        if (strcmp(rules->tasks.items[i].name, name) == 0)
            return &rules->tasks.items[i];
    return nullptr;
}

Teacher *task_teacher(const Task *task, const char *seed, Error *error) {
    const Terms *terms = &task->terms;
    g_autoptr(Teacher) teacher = task->target ? teacher_for_target(task->target, terms->strategy, seed, error)
                                              : teacher_for_spec(terms->target, terms->strategy, seed, error);
    return teacher && teacher_set_distribution(teacher, terms->distribution, error)
               ? g_steal_pointer(&teacher)
               : nullptr;
}

double task_cost(const Task *task, const Counts *counts) {
    double cost = 0;
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        cost += task->weights[kind] * (double)counts->queries[kind];
    return cost;
}

static void write_members(const cJSON *object, const char *const *names, GString *json) {
    for (; *names; names++) {
        const cJSON *item = json_member(object, *names);
        if (item) {
            g_string_append_printf(json, ",\"%s\":", *names);
            json_write_value(json, item);
        }
    }
}

void task_write_scoring(const Task *task, GString *json) {
    write_members(task->json,
                  (const char *const[]){"practice", "scoring", "weights", "sample", "distribution", nullptr},
                  json);
}

void task_write_public(const Task *task, GString *json) {
    write_members(task->json,
                  (const char *const[]){"description", "class", "queries", "strategy", "budget", nullptr},
                  json);
    domain_write(&(Domain){.n = task->domain.n, .alphabet = task->domain.alphabet}, json);
    task_write_scoring(task, json);
    if (task->practice)
        return;
    write_members(task->json, (const char *const[]){"reference", nullptr}, json);
    g_string_append_printf(json, ",\"instances\":%" PRId64 ",\"attempts\":%" PRId64, task->instances,
                           task->attempts);
}
