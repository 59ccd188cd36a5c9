#include "protocol/reveal.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

char *reveal_commitment(const char *salt, const char *secret, const char *rules) {
    g_autofree char *text = g_strjoin("\n", salt, secret, rules, nullptr);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

char *reveal_seed(const char *secret, const char *task, const char *player, int64_t number) {
    g_autofree char *text = g_strdup_printf("%s\n%s\n%" PRId64, task, player, number);
    return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)secret, strlen(secret), text, -1);
}
