/* The tokens file: a line is `TOKEN` or `NAME TOKEN`, and `#` starts a comment line. */
#include "common/files.h"
#include "server/lab/internal.h"

#include <openssl/crypto.h>

enum { SHORTEST_TOKEN = 16 };

const char *members_find(const GArray *members, const TokenDigest *token) {
    const char *name = nullptr;
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        name = CRYPTO_memcmp(&member->token, token, sizeof *token) == 0 ? member->name : name;
    }
    return name;
}

static bool add_member(GArray *members, char *line, guint number, Error *error) {
    g_strdelimit(line, "\t", ' ');
    char *space = strrchr(line, ' ');
    const char *token = space ? space + 1 : line;
    if (strlen(token) < SHORTEST_TOKEN)
        return error_set(error, ERROR_BAD_INPUT,
                         "a token needs at least %d characters; `openssl rand -hex 16` makes one",
                         SHORTEST_TOKEN);
    Member member = {.token = token_digest(token)};
    if (members_find(members, &member.token))
        return error_set(error, ERROR_BAD_INPUT, "this token stands on an earlier line too");
    if (space && space - line >= SHORTEST_TOKEN * 2 &&
        line + strspn(line, "0123456789abcdef") >= line + SHORTEST_TOKEN * 2)
        return error_set(error, ERROR_BAD_INPUT,
                         "the name looks like a token; write the name first and the token last");
    member.name =
        space ? g_strchomp(g_strndup(line, (gsize)(space - line))) : g_strdup_printf("line %u", number);
    g_array_append_val(members, member);
    return true;
}

static void member_clear(gpointer member) {
    g_free(((Member *)member)->name);
}

GArray *members_load(const char *path, Error *error) {
    g_autoptr(GString) text = file_read_text(path, error);
    if (!text)
        return nullptr;
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(Member));
    g_array_set_clear_func(members, member_clear);
    g_string_replace(text, "\r\n", "\n", 0);
    g_auto(GStrv) lines = g_strsplit_set(text->str, "\r\n", -1);
    for (guint i = 0; lines[i]; i++) {
        char *line = g_strstrip(lines[i]);
        if (*line && *line != '#' && !add_member(members, line, i + 1, error)) {
            error_at(error, "%s, line %u", path, i + 1);
            return nullptr;
        }
    }
    return g_steal_pointer(&members);
}
