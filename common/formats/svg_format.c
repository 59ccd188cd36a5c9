/* A picture, drawn by Graphviz's `dot`. */
#include "common/formats/dot.h"
#include "common/formats/format.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LIMIT_DRAWING_SECONDS = 60 };

static bool has_graphviz(Error *error) {
    g_autofree char *program = g_find_program_in_path("dot");
    return program ||
           error_set(error, ERROR_BAD_INPUT,
                     "drawing needs Graphviz's dot program; install graphviz, or write a .dot file");
}

static void prepare_child(void *input) {
    dup2(*(const int *)input, STDIN_FILENO);
    setrlimit(RLIMIT_CPU, &(struct rlimit){LIMIT_DRAWING_SECONDS, LIMIT_DRAWING_SECONDS});
}

static bool run_dot(int input, GString *picture, Error *error) {
    g_autofree char *output = nullptr, *complaint = nullptr;
    g_autoptr(GError) failure = nullptr;
    int status = 0;
    if (!g_spawn_sync(nullptr, (char *[]){"dot", "-Tsvg", nullptr}, nullptr, G_SPAWN_SEARCH_PATH,
                      prepare_child, &input, &output, &complaint, &status, &failure))
        return error_set(error, ERROR_BAD_INPUT, "%s", failure->message);
    if (status != 0)
        return error_set(error, ERROR_BAD_INPUT, "dot failed, or needed more than %d seconds%s%.*s",
                         LIMIT_DRAWING_SECONDS, *complaint ? ": " : "", (int)strcspn(complaint, "\n"),
                         complaint);
    g_string_append(picture, output);
    return true;
}

/* The graph may be a secret, so it reaches dot through memory and not through a temporary file. */
static bool write_svg(const Target *target, GString *text, Error *error) {
    g_autoptr(GString) graph = g_string_new(nullptr);
    if (dot_write(target, DOT_FOR_PEOPLE, graph) > LIMIT_DRAWN_EDGES)
        return error_set(error, ERROR_TOO_LARGE, "a drawing has at most %d edges; write a .dot or .json file",
                         LIMIT_DRAWN_EDGES);
    int input = memfd_create("graph", MFD_CLOEXEC);
    bool drawn =
        input >= 0 && pwrite(input, graph->str, graph->len, 0) == (ssize_t)graph->len
            ? run_dot(input, text, error)
            : error_set(error, ERROR_BAD_INPUT, "cannot pass the graph to dot: %s", g_strerror(errno));
    if (input >= 0)
        close(input);
    return drawn;
}

const Format format_svg = {
    .summary = "A picture, where Graphviz is installed",
    .extensions = (const char *const[]){".svg", nullptr},
    .write = write_svg,
    .can_write = has_graphviz,
};
