#include "server/contest/teams.h"

#include "server/host.h"

enum { LONGEST_NAME = 64 };

char *team_name_clean(const char *name, Error *error) {
    g_autofree char *normal =
        g_utf8_validate(name, -1, nullptr) ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : nullptr;
    g_auto(GStrv) words =
        normal ? g_regex_split_simple("[\\s\\pZ\\x{200B}\\x{FEFF}]+", normal, 0, 0) : nullptr;
    g_autofree char *clean = words ? g_strstrip(g_strjoinv(" ", words)) : nullptr;
    if (!clean)
        error_set(error, ERROR_BAD_INPUT, "a team's name must be UTF-8 text");
    else if (!*clean || g_utf8_strlen(clean, -1) > LONGEST_NAME)
        error_set(error, ERROR_BAD_INPUT, "a team's name has from 1 to %d characters", LONGEST_NAME);
    else if (g_regex_match_simple("[\\p{Cc}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]", clean, 0, 0))
        error_set(error, ERROR_BAD_INPUT, "a team's name may hold no control characters");
    else
        return g_steal_pointer(&clean);
    return nullptr;
}

char *team_name_fold(const char *name) {
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
}

int64_t team_find(Contest *contest, const char *name) {
    g_autofree char *folded = team_name_fold(name);
    return store_run(contest->store, "SELECT id FROM teams WHERE folded = ?", TEXT(folded));
}

int64_t team_add(Contest *contest, const char *name, const char *reason) {
    g_autofree char *folded = team_name_fold(name);
    contest_record_act(contest, "add-team", name, reason);
    return store_run(contest->store, "INSERT INTO teams (name, folded) VALUES (?, ?) RETURNING id",
                     TEXT(name), TEXT(folded));
}

char *team_issue_token(Contest *contest, int64_t team) {
    char *token = random_secret();
    TokenDigest digest = token_digest(token);
    store_run(contest->store, "UPDATE teams SET token = ? WHERE id = ?",
              BLOB(digest.bytes, sizeof digest.bytes), INTEGER(team));
    return token;
}
