#include "server/contest/contest.h"

#include "protocol/reveal.h"

static bool has_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

Contest *contest_open(const char *folder, StoreUse use, Error *error) {
    bool is_new = !has_file(folder, STORE_FILE);
    if (is_new && !has_file(folder, RULES_FILE)) {
        error_set(error, ERROR_BAD_INPUT, "%s holds no contest; `querentd contest init DIR` makes one",
                  folder);
        return nullptr;
    }
    g_autoptr(Contest) contest = g_new0(Contest, 1);
    contest->folder = g_strdup(folder);
    contest->last_act = -1;
    if ((is_new && !store_create(folder, error)) || !(contest->store = store_open(folder, use, error)) ||
        !contest_refresh(contest, error))
        return nullptr;
    return g_steal_pointer(&contest);
}

void contest_close(Contest *contest) {
    if (!contest)
        return;
    store_close(contest->store);
    rules_unref(contest->rules);
    g_free(contest->folder);
    g_free(contest->secret);
    g_free(contest->commitment);
    g_free(contest);
}

static bool read_edition(Contest *contest, Error *error) {
    g_auto(Rows) rows = store_select(
        contest->store, "SELECT id, commitment, rules FROM editions WHERE id > ? ORDER BY id DESC LIMIT 1",
        INTEGER(contest->edition));
    if (!rows_next(&rows))
        return true;
    Rules *rules = rules_read(rows_text(&rows, 2), error);
    if (!rules)
        return error_at(error, "the stored rules");
    rules_unref(contest->rules);
    g_free(contest->commitment);
    contest->rules = rules;
    contest->edition = rows_integer(&rows, 0);
    contest->commitment = g_strdup(rows_text(&rows, 1));
    return true;
}

bool contest_refresh(Contest *contest, Error *error) {
    int64_t last_act = store_run(contest->store, "SELECT max(id) FROM acts");
    if (last_act == contest->last_act)
        return store_ok(contest->store, error);
    g_auto(Rows) rows = store_select(
        contest->store, "SELECT secret, closed, revealed, (SELECT max(extension) FROM teams) FROM contest");
    if (rows_next(&rows)) {
        contest->secret = contest->secret ? contest->secret : g_strdup(rows_text(&rows, 0));
        contest->closed = rows_integer(&rows, 1);
        contest->revealed = rows_integer(&rows, 2);
        contest->longest_extension = rows_integer(&rows, 3);
    }
    if (!read_edition(contest, error) || !store_ok(contest->store, error))
        return false;
    contest->last_act = last_act;
    return true;
}

bool contest_begin(Contest *contest, Error *error) {
    store_begin(contest->store);
    return contest_refresh(contest, error);
}

void contest_record_act(Contest *contest, const char *act, const char *subject, const char *reason) {
    store_run(contest->store, "INSERT INTO acts (time, act, subject, reason) VALUES (?, ?, ?, ?)",
              INTEGER(time_now()), TEXT(act), TEXT(subject), TEXT(reason));
}

/* The first member that the two objects do not share, or NULL. */
static const char *first_difference(const cJSON *one, const cJSON *other) {
    for (const cJSON *member = one->child; member; member = member->next)
        if (!cJSON_Compare(member, json_member(other, member->string), true))
            return member->string;
    for (const cJSON *member = other->child; member; member = member->next)
        if (!json_member(one, member->string))
            return member->string;
    return nullptr;
}

/* `task` is NULL where the old one is to be removed. */
static bool replace_task(Contest *contest, const Task *old, const Task *task, Error *error) {
    const char *changed = task ? first_difference(old->json, task->json) : "";
    if (!changed)
        return true;
    if (store_run(contest->store, "SELECT 1 FROM runs WHERE task = ? AND team IS NOT NULL AND NOT voided",
                  TEXT(old->name)))
        return error_set(error, ERROR_BAD_INPUT,
                         "the task \"%s\" has been played, so %s%s cannot be %s; undo the edit (`querentd "
                         "contest rules` shows what is in force), and add a task under a new name",
                         old->name, task ? "its " : "it",
                         strcmp(changed, "definition") == 0 ? "target file" : changed,
                         task ? "changed" : "removed");
    store_run(contest->store, "DELETE FROM runs WHERE task = ? AND baseline IS NOT NULL", TEXT(old->name));
    contest_record_act(contest, task ? "edit-task" : "remove-task", old->name, nullptr);
    return true;
}

static bool replace_tasks(Contest *contest, const Rules *rules, Error *error) {
    const Rules *old = contest->rules;
    for (size_t i = 0; old && i < old->tasks.count; i++)
        if (!replace_task(contest, &old->tasks.items[i], rules_task(rules, old->tasks.items[i].name), error))
            return false;
    for (size_t i = 0; i < rules->tasks.count; i++)
        if (!old || !rules_task(old, rules->tasks.items[i].name))
            contest_record_act(contest, "add-task", rules->tasks.items[i].name, nullptr);
    return true;
}

static bool add_edition(Contest *contest, const char *text, const Rules *rules, Error *error) {
    if (contest->rules && cJSON_Compare(contest->rules->json, rules->json, true))
        return true;
    if (contest->revealed)
        return error_set(error, ERROR_BAD_INPUT,
                         "the secret has been revealed, so the rules can no longer change; undo the edit");
    if (!replace_tasks(contest, rules, error))
        return false;
    g_auto(Rows) rows = store_select(contest->store, "SELECT salt FROM contest");
    g_autofree char *commitment =
        rows_next(&rows) ? reveal_commitment(rows_text(&rows, 0), contest->secret, text) : nullptr;
    store_run(contest->store, "INSERT INTO editions (time, commitment, rules) VALUES (?, ?, ?)",
              INTEGER(time_now()), TEXT(commitment), TEXT(text));
    contest_record_act(contest, "publish-rules", commitment, nullptr);
    return true;
}

bool contest_adopt_rules(Contest *contest, Error *error) {
    g_autofree char *text = rules_draft(contest->folder, error);
    g_autoptr(Rules) rules = text ? rules_read(text, error) : nullptr;
    if (rules && contest_begin(contest, error) && add_edition(contest, text, rules, error))
        return store_finish(contest->store, error) && contest_refresh(contest, error);
    store_abandon(contest->store);
    return false;
}

int64_t contest_deadline(const Contest *contest, int64_t extension) {
    return MIN(contest->rules->end + extension, contest->closed ? contest->closed : NEVER);
}

bool contest_is_over(const Contest *contest, int64_t now) {
    return contest->closed || now >= contest_deadline(contest, contest->longest_extension);
}

bool contest_is_frozen(const Contest *contest, int64_t now) {
    return now >= contest->rules->freeze && !contest->revealed;
}

bool contest_shows(const Contest *contest, const Task *task, int64_t now) {
    return task->practice || now >= contest->rules->start;
}

bool contest_shows_baselines(const Contest *contest, const Task *task, int64_t now) {
    return !task->target || contest_is_over(contest, now);
}
