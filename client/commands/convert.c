/* querent convert: rewrites a target file in another format. */
#include "client/commands/command.h"

#include "common/formats/format.h"

#include <sys/stat.h>

extern const Command command_convert;

static int run(int argc, char **argv) {
    Error error;
    g_auto(GStrv) paths = command_parse(&command_convert, nullptr, argc, argv, 2, 2, &error);
    if (!paths || !format_for_path(paths[1], true, &error))
        return command_fail(&error);
    g_autoptr(Target) target = target_load(paths[0], &error);
    /* The copy is no more public than the original, which may be a secret. */
    struct stat original;
    int mode = 0600 | (stat(paths[0], &original) == 0 ? (int)original.st_mode & 0066 : 0);
    return target && target_save(target, paths[1], mode, &error) ? EXIT_DONE : command_fail(&error);
}

const Command command_convert = {
    "convert",
    "IN OUT",
    "Convert a target file; the extensions choose the formats",
    "  querent convert homework.jff homework.json\n"
    "  querent convert formula.txt formula.svg\n"
    "  querent list formats\n",
    run,
};
