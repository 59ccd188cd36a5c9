/* delay PORT MILLISECONDS: a proxy for one connection, which adds that much to every round trip. */
#include "bench/loopback.h"

#include <glib.h>
#include <stdio.h>

typedef struct Parcel {
    gint64 due;
    ssize_t length;
    char bytes[1 << 16];
} Parcel;

static int client, server;

static void *deliver_requests(void *parcels) {
    for (;;) {
        g_autofree Parcel *parcel = g_async_queue_pop(parcels);
        if (parcel->length <= 0)
            _exit(0);
        gint64 wait = parcel->due - g_get_monotonic_time();
        if (wait > 0)
            g_usleep((gulong)wait);
        write_all(server, parcel->bytes, (size_t)parcel->length);
    }
}

static void *pass_replies(void *unused) {
    static char bytes[1 << 16];
    for (ssize_t length = 0; (length = read(server, bytes, sizeof bytes)) > 0;)
        write_all(client, bytes, (size_t)length);
    return unused;
}

int main(int argc, char **argv) {
    struct sockaddr_in address = loopback("0");
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (argc != 3 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, 1) != 0)
        errx(2, "usage: delay PORT MILLISECONDS");
    getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    printf("listening on 127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);
    client = without_delay(accept(listener, nullptr, nullptr));
    server = dial_loopback(argv[1]);

    GAsyncQueue *parcels = g_async_queue_new();
    g_thread_new("requests", deliver_requests, parcels);
    g_thread_new("replies", pass_replies, nullptr);
    for (;;) {
        Parcel *parcel = g_new(Parcel, 1);
        parcel->length = read(client, parcel->bytes, sizeof parcel->bytes);
        parcel->due = g_get_monotonic_time() + strtol(argv[2], nullptr, 10) * 1000;
        g_async_queue_push(parcels, parcel);
    }
}
