/* The files that a plan names, and whether they have changed. */
#include "client/arena/plan_internal.h"

#include "common/files.h"

#include <stdio.h>

char *plan_resolve(const Plan *plan, const char *name) {
    return g_canonicalize_filename(name, plan->folder);
}

static char *digest_file(const char *path, struct stat *status, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        file_error(path, error);
        return nullptr;
    }
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar piece[1 << 16];
    bool read = fstat(fileno(file), status) == 0;
    for (size_t got; read && (got = fread(piece, 1, sizeof piece, file)) > 0;)
        g_checksum_update(sum, piece, (gssize)got);
    read = (read && !ferror(file)) || file_error(path, error);
    fclose(file);
    return read ? g_strdup(g_checksum_get_string(sum)) : nullptr;
}

void input_free(void *input) {
    Input *owned = input;
    g_free(owned->path);
    g_free(owned->name);
    g_free(owned->digest);
    g_free(owned);
}

const Input *plan_add_input(Plan *plan, const char *name, Error *error) {
    g_autofree char *path = plan_resolve(plan, name);
    Input *input = g_hash_table_lookup(plan->inputs, path);
    if (input)
        return input;
    struct stat status;
    char *digest = digest_file(path, &status, error);
    if (!digest)
        return nullptr;
    input = g_new(Input, 1);
    *input = (Input){g_steal_pointer(&path), g_strdup(name), digest, status};
    g_hash_table_insert(plan->inputs, input->path, input);
    return input;
}

bool input_check(const Input *input, Error *error) {
    struct stat now;
    if (stat(input->path, &now) == 0 && now.st_ino == input->status.st_ino &&
        memcmp(&now.st_ctim, &input->status.st_ctim, sizeof now.st_ctim) == 0)
        return true;
    g_autofree char *digest = digest_file(input->path, &now, error);
    return digest && (strcmp(digest, input->digest) == 0 ||
                      error_set(error, ERROR_BAD_INPUT, "%s changed while the arena ran", input->name));
}

bool plan_check_name(const char *name, Error *error) {
    return g_utf8_validate(name, -1, nullptr) ||
           error_set(error, ERROR_BAD_INPUT, "the name %s is not UTF-8", name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *plan_list_folder(const Plan *plan, const char *name, const char *pattern, Error *error) {
    g_autofree char *path = plan_resolve(plan, name);
    g_autoptr(GError) failure = nullptr;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &failure);
    if (!folder) {
        error_set(error, ERROR_BAD_INPUT, "%s", failure->message);
        return nullptr;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *entry; (entry = g_dir_read_name(folder));) {
        if (*entry == '.' || g_str_has_suffix(entry, "~") || strcmp(entry, "__pycache__") == 0)
            continue;
        if (!plan_check_name(entry, error))
            return nullptr;
        if (g_pattern_match_simple(pattern, entry))
            g_ptr_array_add(names, g_build_filename(name, entry, nullptr));
    }
    g_ptr_array_sort(names, compare_names);
    return g_steal_pointer(&names);
}
