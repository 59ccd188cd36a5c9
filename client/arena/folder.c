#include "client/arena/folder.h"

#include "common/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { MANIFEST_FORMAT_VERSION = 1 };
#define MANIFEST "arena.json"

char *folder_file(const Folder *folder, const char *name) {
    return g_build_filename(folder->path, name, nullptr);
}

static int take_lock(const Folder *folder, const char *name, int operation, Error *error) {
    g_autofree char *path = folder_file(folder, name);
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock >= 0 && TEMP_FAILURE_RETRY(flock(lock, operation)) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        error_set(error, ERROR_BAD_INPUT, "another arena is at work in %s", folder->path);
    else
        file_error(path, error);
    close(lock);
    return -1;
}

int folder_take_turn(const Folder *folder, Error *error) {
    return take_lock(folder, ".turn", LOCK_EX, error);
}

static cJSON *describe(const Plan *plan, const char *secret) {
    cJSON *manifest = cJSON_CreateObject();
    cJSON_AddNumberToObject(manifest, "format", MANIFEST_FORMAT_VERSION);
    cJSON_AddStringToObject(manifest, "version", QUERENT_VERSION);
    cJSON_AddStringToObject(manifest, "secret", secret);
    cJSON_AddItemToObject(manifest, "plan", cJSON_Duplicate(plan->json, true));
    cJSON *files = cJSON_AddObjectToObject(manifest, "files");
    GHashTableIter inputs;
    g_hash_table_iter_init(&inputs, plan->inputs);
    for (void *input; g_hash_table_iter_next(&inputs, nullptr, &input);)
        cJSON_AddStringToObject(files, ((Input *)input)->name, ((Input *)input)->digest);
    return manifest;
}

/* The name of a member of `a` that `b` does not have alike, or NULL. A plan may have very many files. */
static const char *first_unmatched(const cJSON *a, const cJSON *b) {
    g_autoptr(GHashTable) members = g_hash_table_new(g_str_hash, g_str_equal);
    const cJSON *item = nullptr;
    cJSON_ArrayForEach (item, b)
        if (item->string)
            g_hash_table_insert(members, item->string, (cJSON *)item);
    cJSON_ArrayForEach (item, a)
        if (item->string && !cJSON_Compare(item, g_hash_table_lookup(members, item->string), true))
            return item->string;
    return nullptr;
}

static const char *first_difference(const cJSON *a, const cJSON *b) {
    const char *name = first_unmatched(a, b);
    return name ? name : first_unmatched(b, a);
}

static bool check_unchanged(const Folder *folder, const cJSON *stored, const cJSON *current, Error *error) {
    const char *setting = first_difference(json_member(stored, "plan"), json_member(current, "plan"));
    const char *file = first_difference(json_member(stored, "files"), json_member(current, "files"));
    bool same_version = cJSON_Compare(json_member(stored, "version"), json_member(current, "version"), true);
    if (!setting && !file && same_version)
        return true;
    g_autofree char *what = setting ? g_strdup_printf("the plan's \"%s\"", setting)
                                    : g_strdup(file ? file : "the version of Querent");
    return error_set(
        error, ERROR_BAD_INPUT,
        "%s has changed since the results in %s were made; name another folder, or remove that one", what,
        folder->path);
}

static bool read_manifest(Folder *folder, const char *path, const Plan *plan, Error *error) {
    g_autoptr(cJSON) stored = file_read_json(path, error), current = describe(plan, "");
    if (!stored)
        return false;
    if (!json_check_version(stored, "format", MANIFEST_FORMAT_VERSION, error) ||
        !(folder->secret = g_strdup(json_read_string(json_member(stored, "secret"), "secret", error))))
        return error_at(error, "%s", path);
    return check_unchanged(folder, stored, current, error);
}

/* Nothing of anyone else's is overwritten, nor hidden from outside learners. */
static bool check_empty(const Folder *folder, Error *error) {
    g_autoptr(GDir) entries = g_dir_open(folder->path, 0, nullptr);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (*name != '.' && !g_str_has_prefix(name, MANIFEST "."))
            return error_set(error, ERROR_BAD_INPUT,
                             "%s holds %s and no " MANIFEST "; name a new or empty folder", folder->path,
                             name);
    return true;
}

static bool write_manifest(Folder *folder, const char *path, const Plan *plan, Error *error) {
    folder->secret = random_secret();
    g_autoptr(cJSON) manifest = describe(plan, folder->secret);
    g_autoptr(GString) text = g_string_new(nullptr);
    json_write_value(text, manifest);
    g_string_append_c(text, '\n');
    return file_write(path, text->str, text->len, 0600, error);
}

static bool claim(Folder *folder, const Plan *plan, Error *error) {
    g_autofree char *manifest = folder_file(folder, MANIFEST),
                    *journals = folder_file(folder, JOURNAL_FOLDER);
    /* In this order, since another shard may be filling the folder, and the manifest is its first file. */
    if (!check_empty(folder, error) && !g_file_test(manifest, G_FILE_TEST_EXISTS))
        return false;
    int turn = folder_take_turn(folder, error);
    if (turn < 0)
        return false;
    bool claimed = (g_file_test(manifest, G_FILE_TEST_EXISTS) ? read_manifest : write_manifest)(
        folder, manifest, plan, error);
    close(turn);
    return claimed && (g_mkdir_with_parents(journals, 0777) == 0 || file_error(journals, error));
}

Folder *folder_open(const char *path, const Plan *plan, bool shared, Error *error) {
    g_autoptr(Folder) folder = g_new0(Folder, 1);
    folder->path = g_canonicalize_filename(path, nullptr);
    folder->lock = -1;
    if (g_mkdir_with_parents(folder->path, 0777) != 0)
        file_error(path, error);
    else if (claim(folder, plan, error))
        folder->lock = take_lock(folder, ".lock", (shared ? LOCK_SH : LOCK_EX) | LOCK_NB, error);
    return folder->lock >= 0 ? g_steal_pointer(&folder) : nullptr;
}

void folder_close(Folder *folder) {
    if (folder->lock >= 0)
        close(folder->lock);
    g_free(folder->path);
    g_free(folder->secret);
    g_free(folder);
}
