/* Which files below a folder are targets. */
#include "common/files.h"
#include "common/formats/format.h"

#include <fts.h>

static int compare_entries(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Prose, though its extension may be that of a formula in plain text. */
static bool is_about_the_folder(const char *name) {
    static const char *const names[] = {"readme.txt", "license.txt", "licence.txt",   "copying.txt",
                                        "notes.txt",  "sources.txt", "changelog.txt", nullptr};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strv_contains(names, lower);
}

static bool add_entry(GPtrArray *names, FTS *walk, FTSENT *entry, const char *folder, Error *error) {
    if (entry->fts_level > 0 && entry->fts_name[0] == '.')
        return fts_set(walk, entry, FTS_SKIP) == 0;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return error_set(error, ERROR_BAD_INPUT, "%s: %s", entry->fts_path, g_strerror(entry->fts_errno));
    const char *relative = entry->fts_path + strlen(folder);
    if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) &&
        format_for_path(entry->fts_name, false, error) && !is_about_the_folder(entry->fts_name))
        g_ptr_array_add(names, g_strdup(relative + strspn(relative, "/")));
    return true;
}

GPtrArray *target_files_below(const char *folder, Error *error) {
    FTS *walk = fts_open((char *[]){(char *)folder, nullptr}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    if (!walk) {
        file_error(folder, error);
        return nullptr;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    bool listed = true;
    for (FTSENT *entry = nullptr; listed && (entry = fts_read(walk));)
        listed = add_entry(names, walk, entry, folder, error);
    fts_close(walk);
    return listed ? g_steal_pointer(&names) : nullptr;
}
