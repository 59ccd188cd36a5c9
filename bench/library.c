/*
 * Repeats one call of libquerent. Usage: bench-library CALL TARGET SECONDS
 * Standard input is a formula, or rows of numbers: points, sets, or an automaton's states (each its label and
 * its next states). It prints the labels that the first call gave, and the seconds that a call takes.
 */
#include "client/library/querent.h"

#include "common/array.h"

#include <stdio.h>
#include <stdlib.h>

/* The same rows in each form that a call takes. */
typedef struct Workload {
    Querent *querent;
    const char *target;
    size_t count, length;
    ARRAY(int32_t) numbers;
    ARRAY(uint16_t) items;
    ARRAY(uint64_t) blocks;
    ARRAY(QuerentPoint) points;
    ARRAY(QuerentLiterals) sets;
    IndexArray delta;
    ByteArray accepts, labels;
    QuerentHypothesis hypothesis;
} Workload;

static void shape_row(Workload *work, size_t start) {
    const int32_t *row = work->numbers.items + start;
    array_push(&work->points, (QuerentPoint){work->items.items + start, work->length});
    array_push(&work->sets, (QuerentLiterals){row, work->length});
    array_push(&work->accepts, (uint8_t)row[0]);
    for (size_t i = 0; i < work->length; i++) {
        if (i % 64 == 0)
            array_push(&work->blocks, 0);
        array_last(&work->blocks) |= (uint64_t)(row[i] & 1) << i % 64;
        if (i > 0)
            array_push(&work->delta, (uint32_t)row[i]);
    }
}

static void read_workload(Workload *work, char *text) {
    for (char *at = text, *end = text; *at != 'x' && *at; at = end + 1) {
        array_push(&work->numbers, (int32_t)strtol(at, &end, 10));
        array_push(&work->items, (uint16_t)array_last(&work->numbers));
        work->count += *end == '\n';
    }
    work->length = work->count ? work->numbers.count / work->count : 0;
    for (size_t start = 0; start < work->numbers.count; start += work->length)
        shape_row(work, start);
    work->hypothesis = work->count ? (QuerentHypothesis){nullptr, (uint32_t)work->count, 0,
                                                         work->accepts.items, work->delta.items}
                                   : (QuerentHypothesis){.formula = text};
    array_resize(&work->labels, MAX(work->count, 1));
}

static QuerentStatus call_open(Workload *work) {
    return querent_open(work->querent, work->target, "{\"seed\":1}", &(QuerentRun){});
}

static QuerentStatus call_mq(Workload *work) {
    return querent_mq(work->querent, work->points.items, work->count, work->labels.items);
}

static QuerentStatus call_packed(Workload *work) {
    return querent_mq_packed(work->querent, work->blocks.items, work->count, work->labels.items);
}

static QuerentStatus call_rp(Workload *work) {
    return querent_rp(work->querent, work->sets.items, work->count, work->labels.items);
}

static QuerentStatus call_ci(Workload *work) {
    return querent_ci(work->querent, work->sets.items, work->count, true, work->labels.items);
}

static QuerentStatus call_ex(Workload *work) {
    return querent_ex(work->querent, work->count, work->points.items, work->labels.items);
}

typedef typeof(&querent_eq) Comparison;

static QuerentStatus compare(Workload *work, Comparison ask) {
    QuerentAnswer answer = {};
    QuerentStatus status = ask(work->querent, &work->hypothesis, &answer);
    work->labels.count = 1;
    work->labels.items[0] = answer.holds || answer.y;
    return status;
}

static QuerentStatus call_eq(Workload *work) {
    return compare(work, querent_eq);
}

static QuerentStatus call_subset(Workload *work) {
    return compare(work, querent_subset);
}

static QuerentStatus call_submit(Workload *work) {
    bool correct = false;
    QuerentStatus status = querent_submit(work->querent, &work->hypothesis, &correct);
    work->labels.count = 1;
    work->labels.items[0] = correct;
    return status ? status : call_open(work);
}

static const struct {
    const char *name;
    QuerentStatus (*make)(Workload *work);
} calls[] = {{"mq", call_mq}, {"packed", call_packed}, {"rp", call_rp},         {"ci", call_ci},
             {"ex", call_ex}, {"eq", call_eq},         {"subset", call_subset}, {"submit", call_submit}};

static bool measure(Workload *work, QuerentStatus (*make)(Workload *work), double seconds) {
    if (querent_connect(nullptr, &work->querent) || call_open(work) || make(work))
        return false;
    for (size_t i = 0; i < work->labels.count; i++)
        putchar('0' + work->labels.items[i]);
    g_autoptr(GTimer) timer = g_timer_new();
    size_t made = 0;
    for (; made == 0 || g_timer_elapsed(timer, nullptr) < seconds; made++)
        if (make(work))
            return false;
    printf(" %.9f\n", g_timer_elapsed(timer, nullptr) / (double)made);
    return true;
}

int main(int argc, char **argv) {
    static Workload work;
    g_autofree char *text = nullptr;
    size_t call = 0;
    while (argc == 4 && call < G_N_ELEMENTS(calls) && !g_str_equal(calls[call].name, argv[1]))
        call++;
    if (argc != 4 || call == G_N_ELEMENTS(calls) ||
        !g_file_get_contents("/dev/stdin", &text, nullptr, nullptr))
        return 2;
    work.target = argv[2];
    read_workload(&work, text);
    bool measured = measure(&work, calls[call].make, g_ascii_strtod(argv[3], nullptr));
    if (!measured)
        fprintf(stderr, "%s\n", querent_message(work.querent));
    querent_free(work.querent);
    return !measured;
}
