/* A plan's `learners`: built-in ones, commands, and folders of programs. */
#include "client/arena/plan_internal.h"

#include <unistd.h>

void entrant_clear(Entrant *entrant) {
    g_free(entrant->name);
    g_strfreev(entrant->command);
    array_free(&entrant->inputs);
}

static char *option_text(const cJSON *value) {
    GString *text = g_string_new(cJSON_GetStringValue(value));
    if (!cJSON_IsString(value))
        json_write_value(text, value);
    return g_string_free(text, false);
}

static bool read_options(const cJSON *setting, LearnerOptions *options, Error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const LearnerOption *option = learner_options; option->name; option++)
        g_ptr_array_add(names, (char *)option->name);
    g_ptr_array_add(names, nullptr);
    bool valid = json_check_members(setting, (const char *const[]){"learner", "name", nullptr},
                                    (const char *const *)names->pdata, error);
    for (const LearnerOption *option = learner_options; valid && option->name; option++) {
        const cJSON *value = json_member(setting, option->name);
        g_autofree char *text = value ? option_text(value) : nullptr;
        valid = !text || option->parse(text, options, error);
    }
    return valid;
}

const char *entrant_options(const cJSON *setting, LearnerOptions *options, Error *error) {
    *options = (LearnerOptions){};
    bool plain = cJSON_IsString(setting);
    if (!plain && !json_member(setting, "learner")) {
        error_set(error, ERROR_BAD_INPUT,
                  "a learner is a name, or an object with learner, command or folder");
        return nullptr;
    }
    const char *name = json_read_string(plain ? setting : json_member(setting, "learner"), "learner", error);
    bool known = name && (strcmp(name, "auto") == 0 || learner_named(name, error));
    return known && (plain || read_options(setting, options, error)) ? name : nullptr;
}

/* The grid owns the entrant from here on. It takes `fallback`, the name where the setting has none. */
static Entrant *add_entrant(Grid *grid, const cJSON *setting, char *fallback, Error *error) {
    array_push(&grid->entrants, (Entrant){.name = fallback});
    Entrant *entrant = &array_last(&grid->entrants);
    const cJSON *given = json_member(setting, "name");
    if (given) {
        g_free(entrant->name);
        if (!(entrant->name = g_strdup(json_read_string(given, "name", error))))
            return nullptr;
    }
    for (const Entrant *other = grid->entrants.items; other < entrant; other++)
        if (strcmp(other->name, entrant->name) == 0) {
            error_set(error, ERROR_BAD_INPUT, "two learners are called \"%.100s\"", entrant->name);
            return nullptr;
        }
    return *entrant->name || error_set(error, ERROR_BAD_INPUT, "name is empty") ? entrant : nullptr;
}

static bool read_built_in(Grid *grid, const cJSON *setting, Error *error) {
    LearnerOptions options;
    const char *learner = entrant_options(setting, &options, error);
    if (!learner)
        return false;
    GString *name = g_string_new(learner);
    for (const LearnerOption *option = learner_options; option->name; option++) {
        const cJSON *value = json_member(setting, option->name);
        g_autofree char *text = value ? option_text(value) : nullptr;
        if (text)
            g_string_append_printf(name, " %s=%s", option->name, text);
    }
    Entrant *entrant = add_entrant(grid, setting, g_string_free(name, false), error);
    if (!entrant)
        return false;
    entrant->setting = setting;
    entrant->learner = learner;
    entrant->options = options;
    return true;
}

/* An array of strings or, with `splitting`, one string that is split as a shell would. Absent is empty. */
static char **read_words(const cJSON *setting, const char *member, bool splitting, Error *error) {
    const cJSON *value = json_member(setting, member);
    char **split = nullptr;
    if (splitting && cJSON_IsString(value) &&
        g_shell_parse_argv(value->valuestring, nullptr, &split, nullptr))
        return split;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const cJSON *item = cJSON_IsArray(value) ? value->child : nullptr;
    for (; item && cJSON_IsString(item); item = item->next)
        g_strv_builder_add(words, item->valuestring);
    if (!value || (cJSON_IsArray(value) && value->child && !item))
        return g_strv_builder_end(words);
    error_set(error, ERROR_BAD_INPUT, "%s must be an array of one or more strings", member);
    return nullptr;
}

static bool depend_on(Plan *plan, Entrant *entrant, const char *name, Error *error) {
    const Input *input = plan_add_input(plan, name, error);
    if (input)
        array_push(&entrant->inputs, input);
    return input != nullptr;
}

/* Makes the program's path absolute. */
static bool find_program(const Plan *plan, char **program, Error *error) {
    g_autofree char *beside = plan_resolve(plan, *program);
    bool local = strchr(*program, '/') || g_file_test(beside, G_FILE_TEST_IS_REGULAR);
    g_autofree char *path = local ? g_strdup(beside) : g_find_program_in_path(*program);
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set(error, ERROR_BAD_INPUT, "there is no program %s", *program);
    if (access(path, X_OK) != 0)
        return error_set(error, ERROR_BAD_INPUT,
                         "%s is not executable; make it so, or put its interpreter in \"command\"", *program);
    g_free(*program);
    *program = g_steal_pointer(&path);
    return true;
}

/* The results depend on the program, on each word that names a file, and on the setting's `files`. */
static bool settle_command(Plan *plan, Entrant *entrant, const cJSON *setting, Error *error) {
    g_auto(GStrv) files = read_words(setting, "files", false, error);
    bool valid = files != nullptr;
    for (char **word = entrant->command; valid && *word; word++) {
        g_autofree char *path = plan_resolve(plan, *word);
        valid = !g_file_test(path, G_FILE_TEST_IS_REGULAR) || depend_on(plan, entrant, *word, error);
    }
    for (char **file = files; valid && *file; file++)
        valid = depend_on(plan, entrant, *file, error);
    return valid && entrant->command[0] && find_program(plan, &entrant->command[0], error) &&
           depend_on(plan, entrant, entrant->command[0], error);
}

static bool read_command(Plan *plan, Grid *grid, const cJSON *setting, Error *error) {
    if (!json_check_members(setting, (const char *const[]){"command", "name", "files", nullptr}, nullptr,
                            error))
        return false;
    g_auto(GStrv) command = read_words(setting, "command", true, error);
    Entrant *entrant = command ? add_entrant(grid, setting, g_strjoinv(" ", command), error) : nullptr;
    if (!entrant)
        return false;
    entrant->command = g_steal_pointer(&command);
    return settle_command(plan, entrant, setting, error);
}

static bool add_program(Plan *plan, Grid *grid, const cJSON *setting, const char *program, Error *error) {
    g_autofree char *path = plan_resolve(plan, program);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set(error, ERROR_BAD_INPUT, "%s is not a file; leave it out with \"match\"", program);
    g_auto(GStrv) interpreter = read_words(setting, "command", true, error);
    Entrant *entrant =
        interpreter ? add_entrant(grid, nullptr, g_path_get_basename(program), error) : nullptr;
    if (!entrant)
        return false;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)interpreter);
    g_strv_builder_add(words, program);
    entrant->command = g_strv_builder_end(words);
    return settle_command(plan, entrant, setting, error);
}

static bool read_folder(Plan *plan, Grid *grid, const cJSON *setting, Error *error) {
    static const char *const members[] = {"folder", "match", "command", "files", nullptr};
    if (!json_check_members(setting, members, nullptr, error))
        return false;
    const cJSON *match = json_member(setting, "match");
    const char *pattern = match ? json_read_string(match, "match", error) : "*";
    const char *folder =
        pattern ? json_read_string(json_member(setting, "folder"), "folder", error) : nullptr;
    g_autoptr(GPtrArray) programs = folder ? plan_list_folder(plan, folder, pattern, error) : nullptr;
    if (!programs)
        return false;
    for (guint i = 0; i < programs->len; i++)
        if (!add_program(plan, grid, setting, programs->pdata[i], error))
            return false;
    return programs->len > 0 ||
           error_set(error, ERROR_BAD_INPUT, "nothing in %s matches %s", folder, pattern);
}

bool plan_read_entrants(Plan *plan, Grid *grid, const Setting *learners, Error *error) {
    if (!setting_check_list(learners, error))
        return false;
    size_t index = 0;
    for (const cJSON *item = learners->value->child; item; item = item->next, index++) {
        bool folder = json_member(item, "folder"), command = json_member(item, "command");
        grid->outside |= folder || command;
        plan->outside |= grid->outside;
        if (!(folder    ? read_folder(plan, grid, item, error)
              : command ? read_command(plan, grid, item, error)
                        : read_built_in(grid, item, error)))
            return error_at(error, "%s[%zu]", learners->place, index);
    }
    return true;
}
