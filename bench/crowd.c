/*
 * crowd PORT tls|plain HELLOS REQUESTS ROUNDS
 * Connects once for each line of HELLOS. Each connection sends that, the first line of REQUESTS, and ROUNDS
 * of the others, with one under way at all times. It prints a line before the rounds, and then the seconds
 * that they took.
 */
#include "bench/loopback.h"

#include <glib.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <string.h>

static GStrv read_lines(const char *path) {
    g_autofree char *text = nullptr;
    if (!g_file_get_contents(path, &text, nullptr, nullptr))
        errx(2, "cannot read %s", path);
    GStrv lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *bare = *line;
        *line = g_strconcat(bare, "\n", nullptr);
    }
    return lines;
}

static void send_line(BIO *team, const char *line) {
    for (int sent = 0, left = (int)strlen(line); left > 0; line += sent, left -= sent)
        if ((sent = BIO_write(team, line, left)) <= 0)
            errx(1, "the server hung up");
}

static void await_reply(BIO *team) {
    static const char good[] = "{\"ok\":true";
    static char reply[1 << 17];
    int length = 0;
    for (int count = 0; length == 0 || reply[length - 1] != '\n'; length += count)
        if ((count = BIO_read(team, reply + length, (int)sizeof reply - length)) <= 0)
            errx(1, "the server hung up");
    if (strncmp(reply, good, strlen(good)) != 0)
        errx(1, "the server refused: %.*s", length, reply);
}

static BIO *enter(const char *port, SSL_CTX *tls, const char *hello) {
    BIO *team = BIO_new_socket(dial_loopback(port), BIO_CLOSE);
    team = tls ? BIO_push(BIO_new_ssl(tls, true), team) : team;
    send_line(team, hello);
    return team;
}

int main(int argc, char **argv) {
    if (argc != 6)
        errx(2, "usage: crowd PORT tls|plain HELLOS REQUESTS ROUNDS");
    SSL_CTX *tls = strcmp(argv[2], "tls") == 0 ? SSL_CTX_new(TLS_client_method()) : nullptr;
    g_auto(GStrv) hellos = read_lines(argv[3]), requests = read_lines(argv[4]);
    g_autoptr(GPtrArray) teams = g_ptr_array_new_with_free_func((GDestroyNotify)BIO_free_all);
    for (char **hello = hellos; *hello; hello++)
        g_ptr_array_add(teams, enter(argv[1], tls, *hello));
    for (guint i = 0; i < teams->len; i++) {
        await_reply(teams->pdata[i]);
        send_line(teams->pdata[i], requests[0]);
    }
    for (guint i = 0; i < teams->len; i++)
        await_reply(teams->pdata[i]);

    size_t rounds = strtoul(argv[5], nullptr, 10), choices = g_strv_length(requests) - 1;
    puts("ready");
    fflush(stdout);
    int64_t start = g_get_monotonic_time();
    for (size_t round = 0; round <= rounds; round++)
        for (guint i = 0; i < teams->len; i++) {
            if (round > 0)
                await_reply(teams->pdata[i]);
            if (round < rounds)
                send_line(teams->pdata[i], requests[1 + (round + i) % choices]);
        }
    printf("%.6f\n", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    SSL_CTX_free(tls);
    return 0;
}
