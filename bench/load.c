/*
 * load PORT FILE REPLY_LINES SECONDS PAUSE_MICROSECONDS
 * FILE holds pieces that each end with a NUL: an opening, which gets one line back, and then rounds, which
 * get REPLY_LINES each. It plays the rounds again and again, and prints how many it played and how long they
 * took.
 */
#include "bench/loopback.h"
#include "common/array.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

static void exchange(int server, const char *request, size_t length, size_t reply_lines) {
    static char reply[1 << 18];
    write_all(server, request, length);
    while (reply_lines > 0) {
        ssize_t count = read(server, reply, sizeof reply);
        if (count <= 0 || memmem(reply, (size_t)count, "\"ok\":false", strlen("\"ok\":false")))
            errx(1, "the server refused: %.200s", reply);
        for (ssize_t i = 0; i < count; i++)
            reply_lines -= reply[i] == '\n';
    }
}

static int compare(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

int main(int argc, char **argv) {
    g_autofree char *script = nullptr;
    size_t size = 0;
    if (argc != 6 || !g_file_get_contents(argv[2], &script, &size, nullptr))
        errx(2, "usage: load PORT FILE REPLY_LINES SECONDS PAUSE_MICROSECONDS");
    size_t reply_lines = strtoul(argv[3], nullptr, 10), pause = strtoul(argv[5], nullptr, 10);
    int server = dial_loopback(argv[1]);
    size_t first = strlen(script) + 1, at = first;
    exchange(server, script, first - 1, 1);

    ARRAY(uint64_t) times = {};
    uint64_t end = uv_hrtime() + (uint64_t)(strtod(argv[4], nullptr) * 1e9), now = 0;
    do {
        size_t length = strlen(script + at);
        uint64_t start = uv_hrtime();
        exchange(server, script + at, length, reply_lines);
        now = uv_hrtime();
        array_push(&times, now - start);
        at = at + length + 1 < size ? at + length + 1 : first;
        if (pause)
            g_usleep(pause);
    } while (now < end);
    qsort(times.items, times.count, sizeof *times.items, compare);
    size_t median = times.count / 2, tail = times.count * 99 / 100;
    printf("{\"rounds\":%zu,\"median\":%.9f,\"p99\":%.9f,\"worst\":%.9f}\n", times.count,
           (double)times.items[median] / 1e9, (double)times.items[tail] / 1e9,
           (double)array_last(&times) / 1e9);
    array_free(&times);
    return 0;
}
