/* An input is all that one client sends. Each line must get exactly one line of JSON back. */
#include "server/lab/lab.h"
#include "server/service.h"
#include "tests/fuzz/fuzz.h"

static void check_reply(const GString *output) {
    Error error = {};
    g_assert(output->len > 0 && strchr(output->str, '\n') == output->str + output->len - 1);
    g_autoptr(cJSON) reply = json_parse(output->str, output->len, SIZE_MAX, &error);
    g_assert(reply && (reply_is_ok(reply, &error) || error.code < ERROR_BAD_INPUT));
}

/* Large targets are legal, but the time is better spent on many small ones. */
static bool names_large_target(const char *text, size_t size) {
    for (size_t i = 0, digits = 0, in_value = 0; i < size; i++) {
        digits = in_value && g_ascii_isdigit(text[i]) ? digits + 1 : 0;
        in_value = text[i] == '=' || digits > 0;
        if (digits > 2)
            return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (names_large_target((const char *)data, size))
        return 0;
    Service service;
    Peer peer;
    Host *host = lab_new(nullptr, nullptr, &(Error){});
    service_init(&service, nullptr, host, 2);
    service.quiet = service.may_stall = true;
    peer_init(&peer, &service, nullptr);

    LineBuffer input = {};
    char *space = memcpy(lines_space(&input, &(size_t){size + 1}), data, size);
    space[size] = '\n';
    lines_filled(&input, size + 1);
    for (Line line; lines_next(&input, &line);) {
        peer_take_line(&peer, line);
        check_reply(peer.output);
        g_string_truncate(peer.output, 0);
    }
    lines_free(&input);
    peer_clear(&peer);
    host->free(host);
    service_clear(&service);
    return 0;
}
