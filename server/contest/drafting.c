/* From contest.json as the organiser wrote it to the text of an edition, which stands without the folder. */
#include "client/learners/learner.h"
#include "common/files.h"
#include "common/formats/format.h"
#include "common/target_json.h"
#include "server/contest/rules.h"

static const char *const contest_fields[] = {"version",       "name",  "address",   "start",
                                             "freeze",        "end",   "baselines", "connections",
                                             "run_megabytes", "tasks", nullptr};
static const char *const task_fields[] = {"name",      "description",  "target",    "queries",  "strategy",
                                          "budget",    "distribution", "scoring",   "weights",  "sample",
                                          "reference", "practice",     "instances", "attempts", nullptr};

static bool is_adversary(const char *target) {
    size_t length = strcspn(target, ":");
    for (const Adversary *const *row = adversary_table; *row; row++)
        if (strlen((*row)->name) == length && g_str_has_prefix(target, (*row)->name))
            return true;
    return false;
}

/* Takes the text, and adds it as a member unless there is one. */
static void fill_in(cJSON *object, const char *name, GString *json) {
    if (!json_member(object, name))
        cJSON_AddRawToObject(object, name, json->str);
    g_string_free(json, true);
}

static Target *load_file(const char *folder, const char *name, Error *error) {
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    if (!g_path_is_absolute(name) && !g_regex_match_simple("(^|/)\\.\\.(/|$)", name, 0, 0))
        return target_load(path, error);
    error_set(error, ERROR_BAD_INPUT, "copy %s into the contest's folder, so that a backup holds it", name);
    return nullptr;
}

static bool is_by_accuracy(const cJSON *task) {
    return g_strcmp0(cJSON_GetStringValue(json_member(task, "scoring")), "accuracy") == 0;
}

static bool choose_queries(cJSON *json, Task *task, const Teacher *teacher, Error *error) {
    bool by_accuracy = is_by_accuracy(json);
    if (by_accuracy && teacher->adaptive)
        return error_set(error, ERROR_BAD_INPUT, "an adversary has no fixed target to measure accuracy on");
    QuerySet usual = QUERY_BIT(QUERY_MQ) | (by_accuracy ? 0 : QUERY_BIT(QUERY_EQ));
    QuerySet queries = task->terms.queries =
        task->terms.queries ? task->terms.queries : usual & teacher->queries;
    g_autofree char *offered = query_set_text(teacher->queries);
    if (queries & ~teacher->queries)
        return error_set(error, ERROR_BAD_INPUT, "queries: this target answers only %s", offered);
    GString *names = g_string_new(nullptr);
    query_set_write(queries, names);
    cJSON_DeleteItemFromObjectCaseSensitive(json, "queries"); /* so that their order is no edit */
    fill_in(json, "queries", names);
    return true;
}

/* The defaults are spelled out, since the sample's distribution is published. */
static void describe_sample(cJSON *json, const Domain *domain) {
    cJSON *sample = json_member(json, "sample") ? cJSON_GetObjectItemCaseSensitive(json, "sample")
                                                : cJSON_AddObjectToObject(json, "sample");
    Distribution usual = distribution_default();
    g_autofree char *spec = domain->alphabet ? g_strdup_printf("uniform:min=%u,max=%u", usual.min, usual.max)
                                             : g_strdup("uniform");
    if (cJSON_IsObject(sample) && !json_member(sample, "size"))
        cJSON_AddNumberToObject(sample, "size", SAMPLE_SIZE);
    if (cJSON_IsObject(sample) && !json_member(sample, "distribution"))
        cJSON_AddStringToObject(sample, "distribution", spec);
}

static void describe(cJSON *json, const Task *task, const Teacher *teacher) {
    GString *domain = g_string_new(nullptr);
    domain_write(&teacher->domain, domain);
    domain->str[0] = '{';
    cJSON_AddStringToObject(json, "class", teacher->class->name);
    fill_in(json, "domain", g_string_append_c(domain, '}'));
    fill_in(json, "practice", g_string_new(task->target ? "true" : "false"));
    fill_in(json, "scoring", g_string_new("\"exact\""));
    if (is_by_accuracy(json))
        describe_sample(json, &teacher->domain);
    if (!teacher->adaptive)
        fill_in(json, "strategy", g_string_new("\"random\""));
    if (task->target) {
        GString *definition = g_string_new(nullptr);
        target_write(task->target, definition);
        fill_in(json, "definition", definition);
    }
}

static bool complete_task(const char *folder, cJSON *json, Error *error) {
    g_auto(Terms) terms = {};
    if (!json_check_members(json, task_fields, nullptr, error) || !terms_read(json, &terms, error))
        return false;
    bool is_file = !strchr(terms.target, ':') && !is_adversary(terms.target);
    g_autoptr(Target) target = is_file ? load_file(folder, terms.target, error) : nullptr;
    Task task = {.terms = terms, .target = target};
    g_autoptr(Teacher) teacher = !is_file || target ? task_teacher(&task, "trial", error) : nullptr;
    if (!teacher || !choose_queries(json, &task, teacher, error))
        return false;
    describe(json, &task, teacher);
    if (!is_by_accuracy(json) &&
        !learner_choose("auto", &(LearnerOptions){}, teacher->class, task.terms.queries, &(Error){}))
        fill_in(json, "reference", g_string_new("1000"));
    return true;
}

static bool complete(const char *folder, cJSON *json, Error *error) {
    if (!json_check_version(json, "version", RULES_FORMAT_VERSION, error) ||
        !json_check_members(json, contest_fields, nullptr, error))
        return false;
    fill_in(json, "version", g_string_new("1"));
    const cJSON *tasks = json_member(json, "tasks");
    int number = 1;
    for (cJSON *task = cJSON_IsArray(tasks) ? tasks->child : nullptr; task; task = task->next, number++) {
        const char *name = cJSON_GetStringValue(json_member(task, "name"));
        if (!complete_task(folder, task, error))
            return name ? error_at(error, "task \"%.40s\"", name) : error_at(error, "task %d", number);
    }
    return true;
}

static bool check_reference(const Task *task, Error *error) {
    if (task->practice || !task->reference_learner ||
        learner_choose(task->reference_learner, &(LearnerOptions){}, task->class, task->terms.queries, error))
        return true;
    error->code = ERROR_BAD_INPUT;
    return error_at(error, "reference must be a learner that fits, or a fixed cost such as 1000");
}

static bool check_not_rehearsed(const Rules *rules, const Task *task, Error *error) {
    for (size_t i = 0; task->target && !task->practice && i < rules->tasks.count; i++) {
        const Task *other = &rules->tasks.items[i];
        if (other->practice && cJSON_Compare(json_member(task->json, "definition"),
                                             json_member(other->json, "definition"), true))
            return error_set(error, ERROR_BAD_INPUT, "the practice task \"%s\" would give its target away",
                             other->name);
    }
    return true;
}

static bool check_playable(const Rules *rules, Error *error) {
    for (size_t i = 0; i < rules->baselines.count; i++)
        if (strcmp(rules->baselines.items[i], "auto") != 0 &&
            !learner_named(rules->baselines.items[i], error))
            return error_at(error, "baselines");
    for (size_t i = 0; i < rules->tasks.count; i++) {
        const Task *task = &rules->tasks.items[i];
        if (!check_reference(task, error) || !check_not_rehearsed(rules, task, error))
            return error_at(error, "task \"%s\"", task->name);
    }
    return true;
}

char *rules_draft(const char *folder, Error *error) {
    g_autofree char *path = g_build_filename(folder, RULES_FILE, nullptr);
    g_autoptr(cJSON) json = file_read_json(path, error);
    if (!json)
        return nullptr;
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(Rules) rules = nullptr;
    if (complete(folder, json, error)) {
        json_write_value(text, json);
        rules = rules_read(text->str, error);
    }
    if (rules && check_playable(rules, error))
        return g_string_free(g_steal_pointer(&text), false);
    error_at(error, "%s", path);
    return nullptr;
}
