/* The contest's folder as a whole: making it, its certificate, and backing it up. */
#include "common/files.h"
#include "server/contest/certificate.h"
#include "server/contest/organiser.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name, *text;
} example[] = {
    {"warm-up.json",
     "{\"class\": \"read-once\", \"n\": 6, \"formula\": \"(x1 & !x3) | (x4 & (x2 | x6))\"}\n"},
    {RULES_FILE,
     "{\n"
     "  \"name\": \"Querent cup\",\n"
     "  \"baselines\": [\"auto\"],\n"
     "  \"tasks\": [\n"
     "    {\"name\": \"warm-up\", \"target\": \"warm-up.json\", \"queries\": [\"mq\", \"eq\"]},\n"
     "    {\"name\": \"monotone\", \"target\": \"monotone-read-once/random:n=32\", \"queries\": [\"mq\"],\n"
     "     \"budget\": {\"mq\": 20000}, \"instances\": 3},\n"
     "    {\"name\": \"formula\", \"target\": \"read-once/random:n=32\", \"queries\": [\"mq\", \"eq\"],\n"
     "     \"budget\": {\"mq\": 100000, \"eq\": 200}, \"weights\": {\"eq\": 10}, \"instances\": 3},\n"
     "    {\"name\": \"automaton\", \"target\": \"dfa/random:n=30,k=2\", \"queries\": [\"mq\", \"eq\"],\n"
     "     \"budget\": {\"mq\": 100000, \"eq\": 200}, \"weights\": {\"eq\": 10}, \"instances\": 3},\n"
     "    {\"name\": \"zulu\", \"target\": \"dfa/random:n=60,k=2\", \"scoring\": \"accuracy\",\n"
     "     \"queries\": [\"mq\"], \"budget\": {\"mq\": 600}, \"instances\": 3}\n"
     "  ]\n"
     "}\n"},
};

/* A mounted volume has lost+found, and is empty all the same. */
static bool make_empty_folder(const char *folder, Error *error) {
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return file_error(folder, error);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, nullptr);
    for (const char *name = nullptr; entries && (name = g_dir_read_name(entries));)
        if (strcmp(name, "lost+found") != 0)
            return error_set(error, ERROR_BAD_INPUT, "%s is not empty; name a new folder", folder);
    return chmod(folder, 0700) == 0 || errno == EPERM || file_error(folder, error);
}

bool duty_certificate(Contest *contest, const Directive *directive, GString *output, Error *error) {
    g_autofree char *path = g_build_filename(contest->folder, CERTIFICATE_FILE, nullptr);
    g_autofree char *pin =
        certificate_make(contest->folder, directive->hosts, error) ? certificate_pin(path, error) : nullptr;
    if (pin)
        g_string_append_printf(output, "The certificate's pin is %s\n", pin);
    return pin;
}

bool contest_init(const char *folder, const Directive *directive, GString *output, Error *error) {
    /* The certificate comes first, so that a mistaken --host leaves the folder empty. */
    if (!make_empty_folder(folder, error) ||
        !duty_certificate(&(Contest){.folder = (char *)folder}, directive, output, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(example); i++) {
        g_autofree char *path = g_build_filename(folder, example[i].name, nullptr);
        if (!file_write(path, example[i].text, strlen(example[i].text), 0600, error))
            return false;
    }
    if (!store_create(folder, error))
        return false;
    g_autofree char *rules = g_build_filename(folder, RULES_FILE, nullptr);
    g_autofree char *quoted =
        g_regex_match_simple("^[\\w./-]+$", folder, 0, 0) ? g_strdup(folder) : g_shell_quote(folder);
    g_string_append_printf(output,
                           "The tasks and the times are set in %s. Next:\n"
                           "  querentd contest add-team %s NAME\n"
                           "  querentd contest import %s roster.csv > tokens.csv\n"
                           "  querentd --contest %s --listen tls:0.0.0.0:8950 --http 0.0.0.0:8080\n",
                           rules, quoted, quoted, quoted);
    return true;
}

/* It passes over a file that is not there. */
static bool copy_file(const char *from, const char *to, const char *name, Error *error) {
    g_autofree char *source = g_build_filename(from, name, nullptr),
                    *copy = g_build_filename(to, name, nullptr);
    g_autofree char *parent = g_path_get_dirname(copy), *bytes = nullptr;
    gsize length = 0;
    g_autoptr(GError) failure = nullptr;
    if (!g_file_get_contents(source, &bytes, &length, &failure))
        return failure->code == G_FILE_ERROR_NOENT ||
               error_set(error, ERROR_BAD_INPUT, "%s", failure->message);
    return (g_mkdir_with_parents(parent, 0700) == 0 || file_error(parent, error)) &&
           file_write(copy, bytes, length, 0600, error);
}

/* The rules may be NULL. */
static bool copy_targets(const char *from, const char *to, const Rules *rules, Error *error) {
    for (size_t i = 0; rules && i < rules->tasks.count; i++)
        if (rules->tasks.items[i].target && !copy_file(from, to, rules->tasks.items[i].terms.target, error))
            return false;
    return true;
}

static bool sync_folder(const char *folder, Error *error) {
    int file = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = (file >= 0 && syncfs(file) == 0) || file_error(folder, error);
    if (file >= 0)
        close(file);
    return synced;
}

/* The rules go last, so that a backup that was cut short cannot be served. */
bool duty_backup(Contest *contest, const Directive *directive, GString *output, Error *error) {
    const char *from = contest->folder, *to = directive->arguments[0];
    g_autofree char *text = rules_draft(from, &(Error){}); /* a half-made edit must not cost the backup */
    g_autoptr(Rules) draft = text ? rules_read(text, error) : nullptr;
    g_string_append_printf(output, "%s now holds the whole contest.\n", to);
    return make_empty_folder(to, error) && store_copy(contest->store, to, error) &&
           copy_file(from, to, CERTIFICATE_FILE, error) && copy_file(from, to, KEY_FILE, error) &&
           copy_targets(from, to, contest->rules, error) && copy_targets(from, to, draft, error) &&
           copy_file(from, to, RULES_FILE, error) && sync_folder(to, error);
}
