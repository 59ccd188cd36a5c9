/*
 * Asks the MQs on standard input (a line of 0s and 1s each) through libquerent, again and again.
 * Usage: bench-library TARGET BATCH SECONDS plain|packed. Prints the queries a second, then the labels.
 */
#include "client/library/querent.h"

#include "common/array.h"

#include <stdio.h>

typedef struct Workload {
    size_t count, length;
    ARRAY(uint16_t) items;
    ARRAY(uint64_t) blocks; /* one a point, so a packed vector has at most 64 bits */
    ARRAY(QuerentPoint) points;
    ByteArray labels;
} Workload;

static void read_workload(Workload *work) {
    for (char line[66]; scanf("%65s", line) == 1; work->count++) {
        array_push(&work->blocks, 0);
        for (work->length = 0; work->length < 64 && line[work->length]; work->length++) {
            array_push(&work->items, line[work->length] == '1');
            array_last(&work->blocks) |= (uint64_t)array_last(&work->items) << work->length;
        }
    }
    for (size_t i = 0; i < work->count; i++)
        array_push(&work->points, (QuerentPoint){work->items.items + i * work->length, work->length});
    array_resize(&work->labels, work->count);
}

static QuerentStatus ask_all(Querent *querent, Workload *work, size_t batch, bool packed) {
    QuerentStatus status = QUERENT_OK;
    for (size_t i = 0; i < work->count && !status; i += batch) {
        size_t count = MIN(batch, work->count - i);
        status = packed ? querent_mq_packed(querent, work->blocks.items + i, count, work->labels.items + i)
                        : querent_mq(querent, work->points.items + i, count, work->labels.items + i);
    }
    return status;
}

int main(int argc, char **argv) {
    static Workload work;
    Querent *querent = NULL;
    QuerentRun run;
    if (argc != 5)
        return 2;
    read_workload(&work);
    bool failed = querent_connect(NULL, &querent) || querent_open(querent, argv[1], "{\"seed\":1}", &run);
    g_autoptr(GTimer) timer = g_timer_new();
    size_t asked = 0;
    for (; !failed && g_timer_elapsed(timer, NULL) < g_ascii_strtod(argv[3], NULL); asked += work.count)
        failed = ask_all(querent, &work, g_ascii_strtoull(argv[2], NULL, 10), g_str_equal(argv[4], "packed"));
    printf("%f\n", (double)asked / g_timer_elapsed(timer, NULL));
    for (size_t i = 0; !failed && asked > 0 && i < work.count; i++)
        putchar('0' + work.labels.items[i]);
    if (failed)
        fprintf(stderr, "%s\n", querent_message(querent));
    querent_free(querent);
    return failed;
}
