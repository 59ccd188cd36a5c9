#include "client/verify/reveal_file.h"

#include "client/verify/answers.h"
#include "common/files.h"
#include "protocol/reveal.h"

static bool read_edition(Reveal *reveal, const char *salt, const cJSON *edition, Error *error) {
    const char *stated = json_read_string(json_member(edition, "commitment"), "commitment", error);
    const char *text = stated ? json_read_string(json_member(edition, "rules"), "rules", error) : nullptr;
    if (!text)
        return false;
    g_autofree char *commitment = reveal_commitment(salt, reveal->secret, text);
    if (strcmp(commitment, stated) != 0)
        return WRONG(error, "the salt, the secret and the rules do not give the commitment %.64s", stated);
    cJSON *rules = json_parse(text, strlen(text), LIMIT_FILE_NODES, error);
    if (rules)
        g_hash_table_insert(reveal->editions, g_steal_pointer(&commitment), rules);
    return rules;
}

static bool read_members(Reveal *reveal, Error *error) {
    const cJSON *json = reveal->json, *edition = nullptr;
    const char *salt = nullptr;
    if (!json_member(json, "reveal"))
        return error_set(error, ERROR_BAD_INPUT, "this is not what `querentd contest reveal` prints");
    if (!json_check_version(json, "reveal", REVEAL_FORMAT_VERSION, error) ||
        !(reveal->version = json_read_string(json_member(json, "version"), "version", error)) ||
        !(salt = json_read_string(json_member(json, "salt"), "salt", error)) ||
        !(reveal->secret = json_read_string(json_member(json, "secret"), "secret", error)))
        return false;
    /* Line ends part the three, so one within these would let a commitment be opened in two ways. */
    if (strchr(salt, '\n') || strchr(reveal->secret, '\n'))
        return WRONG(error, "the salt or the secret holds a line end");
    cJSON_ArrayForEach (edition, json_member(json, "editions"))
        if (!read_edition(reveal, salt, edition, error))
            return false;
    return true;
}

Reveal *reveal_read(const char *path, Error *error) {
    g_autoptr(Reveal) reveal = g_new0(Reveal, 1);
    reveal->editions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cJSON_Delete);
    reveal->json = file_read_json(path, error);
    return reveal->json && (read_members(reveal, error) || error_at(error, "%s", path))
               ? g_steal_pointer(&reveal)
               : nullptr;
}

void reveal_free(Reveal *reveal) {
    if (!reveal)
        return;
    cJSON_Delete(reveal->json);
    g_hash_table_unref(reveal->editions);
    g_free(reveal);
}

bool reveal_find_task(const Reveal *reveal, const char *commitment, const char *name, const cJSON **task,
                      Error *error) {
    g_autofree char *lower = g_strstrip(g_ascii_strdown(commitment, -1));
    const cJSON *rules = g_hash_table_lookup(reveal->editions, lower);
    if (!rules)
        return WRONG(error, "nothing in the reveal matches the commitment %.64s", lower);
    const cJSON *each = nullptr;
    cJSON_ArrayForEach (each, json_member(rules, "tasks"))
        if (g_strcmp0(cJSON_GetStringValue(json_member(each, "name")), name) == 0)
            break;
    *task = each;
    return true;
}
