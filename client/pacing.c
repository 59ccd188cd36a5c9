#include "client/pacing.h"

#include <glib.h>
#include <poll.h>

enum {
    SPIN_MICROSECONDS = 200,
    LONGEST_BACKOFF = 1023,
    WAITS_A_COUNT = 16,
    SHORT_TURN_MICROSECONDS = 2000,
    STAY_MICROSECONDS = 100000,
};

/* A miss means that the server is far away, is busy, or needs this very core. */
static void spin(Pacing *pacing, int socket) {
    if (pacing->sleeps_left > 0) {
        pacing->sleeps_left--;
        return;
    }
    struct pollfd input = {.fd = socket, .events = POLLIN};
    int64_t deadline = g_get_monotonic_time() + SPIN_MICROSECONDS;
    bool missed = false;
    while (!missed && poll(&input, 1, 0) == 0)
        missed = g_get_monotonic_time() > deadline;
    pacing->sleeps_left = pacing->backoff = missed ? MIN(2 * pacing->backoff + 1, LONGEST_BACKOFF) : 0;
}

static void confine(pid_t process, const cpu_set_t *cores) {
    sched_setaffinity(process, sizeof *cores, cores);
}

static void join(Pacing *pacing) {
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET((size_t)sched_getcpu(), &here);
    confine(0, &here);
    confine(pacing->partner, &here);
    pacing->joined_at = g_get_monotonic_time();
    pacing->roaming = false;
}

/* After each stay this thread is free for one wait, so that it wakes on an idle core if there is one. */
static void review(Pacing *pacing) {
    int64_t now = g_get_monotonic_time();
    bool turns_are_short = now - pacing->counted_at < WAITS_A_COUNT * SHORT_TURN_MICROSECONDS;
    pacing->counted_at = now;
    if (now - pacing->joined_at < STAY_MICROSECONDS)
        return;
    confine(0, &pacing->allowed);
    if (!turns_are_short)
        confine(pacing->partner, &pacing->allowed);
    pacing->joined_at = 0;
    pacing->roaming = turns_are_short;
}

void pacing_pair(Pacing *pacing, pid_t server) {
    if (sched_getaffinity(0, sizeof pacing->allowed, &pacing->allowed) == 0)
        pacing->partner = server;
    pacing->counted_at = g_get_monotonic_time();
}

void pacing_before_wait(Pacing *pacing, int socket) {
    if (!pacing->partner)
        spin(pacing, socket);
    else if (pacing->roaming)
        join(pacing);
    else if (++pacing->waits % WAITS_A_COUNT == 0)
        review(pacing);
}
