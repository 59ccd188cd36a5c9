/*
 * Runs a command, and adds to standard output a line with its seconds on the clock and its peak megabytes.
 * A child of Python would start with Python's own peak. Usage: bench-usage PROGRAM [ARGUMENT...]
 */
#include <glib.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    int64_t start = g_get_monotonic_time();
    if (argc < 2 || posix_spawn(&child, argv[1], nullptr, nullptr, argv + 1, environ) != 0 ||
        wait4(child, &status, 0, &usage) != child)
        return 2;
    printf("\n%f %f\n", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC,
           (double)usage.ru_maxrss / 1024);
    return status != 0;
}
