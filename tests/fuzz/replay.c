/* Feeds every file of a folder to a fuzzer's checks, without libFuzzer. */
#include "tests/fuzz/fuzz.h"

#include <glib.h>
#include <stdio.h>

int main(int argc, char **argv) {
    g_autoptr(GDir) folder = argc == 2 ? g_dir_open(argv[1], 0, nullptr) : nullptr;
    int replayed = 0;
    for (const char *name = nullptr; folder && (name = g_dir_read_name(folder)); replayed++) {
        g_autofree char *path = g_build_filename(argv[1], name, nullptr), *bytes = nullptr;
        size_t size = 0;
        fprintf(stderr, "%s\n", name);
        if (!g_file_get_contents(path, &bytes, &size, nullptr))
            return 1;
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
    }
    return replayed == 0;
}
