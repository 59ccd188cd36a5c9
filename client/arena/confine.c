#include "client/arena/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Newer than the oldest headers that this builds with. Each came with the version of Landlock beside it. */
enum { ACCESS_REFER = 1 << 13, REFER_VERSION = 2 };
enum { ACCESS_TRUNCATE = 1 << 14, TRUNCATE_VERSION = 3 };
enum { SCOPE_SIGNAL = 1 << 1, SCOPE_VERSION = 6 };

typedef struct Restrictions {
    uint64_t files, network, scopes;
} Restrictions;

static long landlock_version() {
    return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool confine_check(Error *error) {
    return landlock_version() > 0 ||
           error_set(
               error, ERROR_BAD_INPUT,
               "outside learners cannot be kept from the targets here, since Landlock is not available (%s); "
               "if you trust them, put \"confine\": false in the plan",
               g_strerror(errno));
}

/* A rule on a symbolic link grants nothing, and one that cannot be added only leaves its path closed. */
static void allow(int ruleset, const char *path, uint64_t access) {
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC)};
    if (rule.parent_fd < 0)
        return;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

/* Landlock can only allow. So it is given all that branches off the ways from the root to the secrets. */
static void allow_reading_round(int ruleset, const GPtrArray *secrets) {
    g_autoptr(GHashTable) hidden = g_hash_table_new_full(g_str_hash, g_str_equal, free, nullptr);
    g_autoptr(GHashTable) ways = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_hash_table_add(ways, g_strdup("/"));
    for (guint i = 0; i < secrets->len; i++) {
        char *real = realpath(secrets->pdata[i], nullptr);
        if (!real)
            continue;
        for (const char *slash = real; (slash = strchr(slash + 1, '/'));)
            g_hash_table_add(ways, g_strndup(real, (size_t)(slash - real)));
        g_hash_table_add(hidden, real);
    }
    GHashTableIter folders;
    g_hash_table_iter_init(&folders, ways);
    for (void *folder; g_hash_table_iter_next(&folders, &folder, nullptr);) {
        g_autoptr(GDir) names =
            g_hash_table_contains(hidden, folder) ? nullptr : g_dir_open(folder, 0, nullptr);
        for (const char *name; names && (name = g_dir_read_name(names));) {
            g_autofree char *path = g_build_filename(folder, name, nullptr);
            if (!g_hash_table_contains(hidden, path) && !g_hash_table_contains(ways, path))
                allow(ruleset, path, LANDLOCK_ACCESS_FS_READ_FILE);
        }
    }
}

int confine_prepare(const GPtrArray *secrets, const char *scratch, Error *error) {
    long version = landlock_version();
    uint64_t first_version = 2 * LANDLOCK_ACCESS_FS_MAKE_SYM - 1;
    Restrictions restricted = {
        .files = (first_version & ~(LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_DIR)) |
                 (version >= REFER_VERSION ? ACCESS_REFER : 0) |
                 (version >= TRUNCATE_VERSION ? ACCESS_TRUNCATE : 0),
        .scopes = version >= SCOPE_VERSION ? SCOPE_SIGNAL : 0,
    };
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &restricted, sizeof restricted, 0);
    if (ruleset < 0) {
        error_set(error, ERROR_BAD_INPUT, "cannot confine a learner: %s", g_strerror(errno));
        return -1;
    }
    allow_reading_round(ruleset, secrets);
    allow(ruleset, scratch, restricted.files);
    allow(ruleset, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE);
    /* Semaphores and shared memory, which process pools need. Reading is as above. */
    allow(ruleset, "/dev/shm", restricted.files & ~(LANDLOCK_ACCESS_FS_READ_FILE | ACCESS_REFER));
    return ruleset;
}

/* Root's other powers would lead round Landlock. This one lets it still run a program that a user owns. */
static bool drop_capabilities() {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[2] = {}, kept[2] = {};
    bool known = syscall(SYS_capget, &header, held) == 0;
    kept[0].permitted = kept[0].effective = held[0].permitted & (1U << CAP_DAC_OVERRIDE);
    return known && syscall(SYS_capset, &header, kept) == 0;
}

bool confine_enter(int ruleset) {
    return drop_capabilities() && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}
