#include "client/arena/child.h"

#include "client/arena/confine.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void prepare(void *data) {
    const Launch *launch = data;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    setsid(); /* which also puts the user's terminal out of its reach */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (launch->ruleset >= 0 && !confine_enter(launch->ruleset))
        _exit(126);
}

bool child_start(const Launch *launch, GPid *pid, Error *error) {
    g_autoptr(GError) failure = nullptr;
    return g_spawn_async_with_fds(launch->folder, launch->command, launch->environment,
                                  G_SPAWN_DO_NOT_REAP_CHILD, prepare, (void *)launch, pid, launch->input,
                                  launch->output, launch->trusted ? -1 : launch->output, &failure) ||
           error_set(error, ERROR_BAD_INPUT, "%s%s", failure->message,
                     failure->code == G_SPAWN_ERROR_NOENT
                         ? "; its #! line may name a missing interpreter, or end as lines do on Windows"
                         : "");
}

Wake child_wait(int channel, int process, const Deadline *deadline) {
    struct pollfd watched[] = {{deadline->stop, POLLIN, 0}, {process, POLLIN, 0}, {channel, POLLIN, 0}};
    for (int64_t left; (left = deadline->time - g_get_monotonic_time()) > 0;)
        if (poll(watched, G_N_ELEMENTS(watched), (int)(left / 1000 + 1)) > 0)
            return watched[0].revents ? WAKE_STOP : watched[1].revents ? WAKE_EXITED : WAKE_READY;
    return WAKE_TIMEOUT;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

int child_end(GPid pid, double *cpu_seconds) {
    kill(-pid, SIGKILL);
    int status = 0;
    struct rusage usage = {};
    TEMP_FAILURE_RETRY(wait4(pid, &status, 0, &usage));
    *cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    return status;
}

void child_explain(int status, Error *error) {
    if (WIFSIGNALED(status))
        error_set(error, ERROR_NOT_LEARNED, "it died of signal %d (%s)", WTERMSIG(status),
                  g_strsignal(WTERMSIG(status)));
    else
        error_set(error, ERROR_NOT_LEARNED, "it exited with status %d without submitting",
                  WEXITSTATUS(status));
}
