/* Finds the target files below the given paths, and holds their targets by name. */
#include "common/files.h"
#include "common/formats/format.h"
#include "common/target_json.h"
#include "server/lab/internal.h"

enum { NAMES_IN_A_HINT = 8 };

static int compare_names(gconstpointer a, gconstpointer b, gpointer) {
    return strcmp(a, b);
}

static bool add_file(Shelf *shelf, const char *path, const char *relative, Error *error) {
    g_autoptr(Target) target = target_load(path, error);
    if (!target)
        return false;
    g_autofree char *name = g_utf8_make_valid(relative, strrchr(relative, '.') - relative);
    /* A colon marks a spec. */
    g_strdelimit(name, ":", '_');
    if (g_tree_lookup(shelf->targets, name))
        return error_set(error, ERROR_BAD_INPUT,
                         "%s: another file is already hosted as \"%s\"; rename one of them", path, name);
    g_tree_insert(shelf->targets, g_steal_pointer(&name), g_steal_pointer(&target));
    return true;
}

static bool add_path(Shelf *shelf, char *path, Error *error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return file_error(path, error);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autofree char *name = g_path_get_basename(path);
        return add_file(shelf, path, name, error);
    }
    g_autoptr(GPtrArray) names = target_files_below(path, error);
    bool added = names != nullptr;
    for (guint i = 0; added && i < names->len; i++) {
        g_autofree char *file = g_build_filename(path, names->pdata[i], nullptr);
        added = add_file(shelf, file, names->pdata[i], error);
    }
    return added;
}

static gboolean list_target(gpointer name, gpointer value, gpointer listing) {
    const Target *target = value;
    GString *json = listing;
    json_write_raw(json, json->len > 1 ? ",{\"name\":" : "{\"name\":");
    json_write_string(json, name);
    json_write_text_member(json, "class", target->class->name);
    domain_write(&(Domain){.n = target->domain.n, .alphabet = target->domain.alphabet}, json);
    json_write_raw(json, ",\"queries\":");
    query_set_write(target->class->queries, json);
    g_string_append_c(json, '}');
    return false;
}

bool shelf_load(Shelf *shelf, char *const *paths, Error *error) {
    shelf->targets = g_tree_new_full(compare_names, nullptr, g_free, (GDestroyNotify)target_unref);
    shelf->listing = g_string_new("[");
    for (; paths && *paths; paths++)
        if (!add_path(shelf, *paths, error))
            return false;
    g_tree_foreach(shelf->targets, list_target, shelf->listing);
    g_string_append_c(shelf->listing, ']');
    return true;
}

Target *shelf_find(const Shelf *shelf, const char *name, Error *error) {
    Target *target = g_tree_lookup(shelf->targets, name);
    if (target)
        return target;
    g_autoptr(GString) hosted = g_string_new(nullptr);
    GTreeNode *node = g_tree_node_first(shelf->targets);
    for (int i = 0; node && i < NAMES_IN_A_HINT; i++, node = g_tree_node_next(node))
        g_string_append_printf(hosted, "%s%.40s", i ? ", " : "", (const char *)g_tree_node_key(node));
    error_set(
        error, ERROR_UNKNOWN_TARGET,
        "there is no target \"%.60s\"; this server hosts %s%s, and takes specs such as read-once/random:n=64",
        name, hosted->len ? hosted->str : "none", node ? " and more" : "");
    return nullptr;
}

void shelf_clear(Shelf *shelf) {
    g_tree_unref(shelf->targets);
    g_string_free(shelf->listing, true);
}
