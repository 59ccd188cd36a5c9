/* What a person who waits for the arena sees, and how they interrupt it. */
#include "client/arena/sweep.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { LOG_INTERVAL_US = 30 * G_USEC_PER_SEC };

/* One that is ignored, as SIGHUP is under nohup, stays so. */
static sigset_t interrupting_signals() {
    static const int candidates[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        struct sigaction action;
        if (sigaction(candidates[i], nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, candidates[i]);
    }
    return signals;
}

int interrupts_catch() {
    sigset_t signals = interrupting_signals();
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

bool interrupts_pending() {
    sigset_t signals = interrupting_signals(), pending;
    sigpending(&pending);
    sigandset(&pending, &pending, &signals);
    return !sigisemptyset(&pending);
}

int interrupts_release(int descriptor) {
    struct signalfd_siginfo caught;
    int number = read(descriptor, &caught, sizeof caught) == sizeof caught ? (int)caught.ssi_signo : 0;
    close(descriptor);
    sigset_t signals = interrupting_signals();
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    return number;
}

Progress progress_start(uint64_t total) {
    int64_t now = g_get_monotonic_time();
    return (Progress){total, now, now};
}

void progress_show(Progress *progress, uint64_t done) {
    int64_t now = g_get_monotonic_time();
    bool terminal = isatty(STDERR_FILENO);
    if (!terminal && now - progress->last_shown < LOG_INTERVAL_US)
        return;
    progress->last_shown = now;
    g_autoptr(GString) line = g_string_new(nullptr);
    g_string_printf(line, "%" PRIu64 " of %" PRIu64 " runs", done, progress->total);
    if (done > 0 && done <= progress->total) {
        double each = (double)(now - progress->start) / G_USEC_PER_SEC / (double)done;
        uint64_t left = (uint64_t)(each * (double)(progress->total - done)) + 1;
        g_string_append_printf(line, ", about %" PRIu64 ":%02u:%02u left", left / 3600,
                               (unsigned)(left / 60 % 60), (unsigned)(left % 60));
    }
    fprintf(stderr, terminal ? "\r%s\033[K" : "%s\n", line->str);
}

void progress_end(const Progress *progress) {
    if (progress->last_shown != progress->start && isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
