/* A plan's `targets`: specs at several sizes, files, folders of files, and names on a server. */
#include "client/arena/plan_internal.h"

#include "common/formats/format.h"
#include "common/target_json.h"

#include <stdlib.h>

typedef struct Reader {
    Plan *plan;
    const Grid *grid;
    GHashTable *names; /* of the grid's families so far */
    char *place;
} Reader;

void family_clear(Family *family) {
    g_free(family->name);
    g_free(family->place);
    g_free(family->definition);
    array_free(&family->sizes);
}

static Family *add_family(Reader *reader, const char *name, Error *error) {
    Family family = {.grid = reader->grid,
                     .name = g_strdup(name),
                     .place = g_strdup(reader->place),
                     .strategies = reader->grid->strategies->len};
    array_push(&family.sizes, 0);
    array_push(&reader->plan->families, family);
    if (g_hash_table_add(reader->names, family.name))
        return &array_last(&reader->plan->families);
    error_set(error, ERROR_BAD_INPUT, "%s is listed twice", name);
    return nullptr;
}

static int compare_sizes(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static bool read_sizes(const Setting *setting, IndexArray *sizes, Error *error) {
    if (!setting_check_list(setting, error))
        return false;
    sizes->count = 0;
    for (const cJSON *item = setting->value->child; item; item = item->next) {
        int64_t size = 0;
        if (!json_read_integer(item, "a size", 1, INT32_MAX, &size, error))
            return error_at(error, "%s[%zu]", setting->place, sizes->count);
        array_push(sizes, (uint32_t)size);
    }
    if (sizes->count > 1)
        qsort(sizes->items, sizes->count, sizeof *sizes->items, compare_sizes);
    for (size_t i = 1; i < sizes->count; i++)
        if (sizes->items[i] == sizes->items[i - 1])
            return error_set(error, ERROR_BAD_INPUT, "%s: %u is listed twice", setting->place,
                             sizes->items[i]);
    return true;
}

static bool read_spec(Reader *reader, const char *text, const Setting *sizes, Error *error) {
    Spec spec;
    Family *family = spec_parse(&spec, text, error) ? add_family(reader, text, error) : nullptr;
    if (!family)
        return false;
    family->adaptive = !strchr(spec.name, '/');
    family->strategies = family->adaptive ? 1 : family->strategies;
    if (spec_text(&spec, "n"))
        return true;
    if (!sizes->value)
        return strchr(text, ':') || error_set(error, ERROR_BAD_INPUT,
                                              "%s is no file, and as a spec it needs n=N or \"sizes\"", text);
    return read_sizes(sizes, &family->sizes, error);
}

static bool read_file(Reader *reader, const char *name, Error *error) {
    g_autofree char *path = plan_resolve(reader->plan, name);
    g_autoptr(Target) target = plan_add_input(reader->plan, name, error) ? target_load(path, error) : nullptr;
    Family *family = target ? add_family(reader, name, error) : nullptr;
    if (!family)
        return false;
    GString *json = g_string_new(nullptr);
    target_write(target, json);
    family->definition = g_string_free(json, false);
    g_ptr_array_add(reader->plan->secrets, g_steal_pointer(&path));
    return true;
}

static bool is_target_file(const char *name) {
    Error unknown;
    return format_for_path(name, false, &unknown) != nullptr;
}

static bool read_folder(Reader *reader, const char *name, const char *path, Error *error) {
    g_autoptr(GPtrArray) files = target_files_below(path, error);
    if (!files)
        return false;
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *file = g_build_filename(name, files->pdata[i], nullptr);
        if (!plan_check_name(file, error) || !read_file(reader, file, error))
            return false;
    }
    return files->len > 0 || error_set(error, ERROR_BAD_INPUT, "the folder %s holds no target files", name);
}

static bool read_object(Reader *reader, const cJSON *item, Error *error) {
    if (json_member(item, "hosted")) {
        const char *name = json_read_string(json_member(item, "hosted"), "hosted", error);
        return name && json_check_members(item, (const char *const[]){"hosted", nullptr}, nullptr, error) &&
               add_family(reader, name, error);
    }
    if (!json_member(item, "spec"))
        return error_set(error, ERROR_BAD_INPUT, "a target is a string, or an object with spec or hosted");
    const char *spec = json_read_string(json_member(item, "spec"), "spec", error);
    const Setting sizes = {json_member(item, "sizes"), "sizes"};
    return spec &&
           json_check_members(item, (const char *const[]){"spec", "sizes", nullptr}, nullptr, error) &&
           setting_check_list(&sizes, error) && read_spec(reader, spec, &sizes, error) &&
           (array_last(&reader->plan->families).sizes.items[0] > 0 ||
            error_set(error, ERROR_BAD_INPUT, "%s has both n and sizes", spec));
}

static bool read_target(Reader *reader, const cJSON *item, const Setting *sizes, Error *error) {
    if (!cJSON_IsString(item) || !*item->valuestring)
        return read_object(reader, item, error);
    const char *name = item->valuestring;
    g_autofree char *path = plan_resolve(reader->plan, name);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folder(reader, name, path, error);
    if (is_target_file(name) || g_file_test(path, G_FILE_TEST_EXISTS))
        return read_file(reader, name, error);
    return read_spec(reader, name, sizes, error);
}

bool plan_read_families(Plan *plan, const Grid *grid, const Setting *targets, const Setting *sizes,
                        Error *error) {
    IndexArray checked = {};
    bool valid = setting_check_list(targets, error) && (!sizes->value || read_sizes(sizes, &checked, error));
    array_free(&checked);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t index = 0;
    for (const cJSON *item = valid ? targets->value->child : nullptr; valid && item; item = item->next) {
        g_autofree char *place = g_strdup_printf("%s[%zu]", targets->place, index++);
        Reader reader = {plan, grid, names, place};
        valid = read_target(&reader, item, sizes, error) || error_at(error, "%s", place);
    }
    return valid;
}
