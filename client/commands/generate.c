/* querent generate: draws a target from a spec, just as a server would with the same seed. */
#include "client/commands/command.h"

#include "common/formats/format.h"
#include "common/target_json.h"

#include <stdio.h>

extern const Command command_generate;

static bool write_target(const Target *target, const char *path, Error *error) {
    if (path)
        return target_save(target, path, 0600, error); /* it may be meant as a secret */
    g_autoptr(GString) json = g_string_new(nullptr);
    target_write(target, json);
    puts(json->str);
    return true;
}

static int run(int argc, char **argv) {
    g_autofree char *seed = nullptr, *out = nullptr;
    const GOptionEntry flags[] = {
        FLAG_TEXT("seed", &seed, "N", "The same seed gives the same target (default: an unguessable one)"),
        FLAG_TEXT("out", &out, "FILE",
                  "Write this file, in the format of its extension (default: print JSON)"),
        {},
    };
    Error error;
    Spec spec;
    g_auto(GStrv) arguments = command_parse(&command_generate, flags, argc, argv, 1, 1, &error);
    if (!arguments || !spec_parse(&spec, arguments[0], &error) ||
        (out && !format_for_path(out, true, &error)))
        return command_fail(&error);
    seed = seed ? seed : random_secret();
    g_autoptr(Target) target = target_generate(&spec, seed, &error);
    return target && write_target(target, out, &error) ? EXIT_DONE : command_fail(&error);
}

const Command command_generate = {
    "generate",
    "SPEC",
    "Draw a target and write it as a file",
    "  querent generate read-once/random:n=16 --seed 7\n"
    "  querent generate dfa/random:n=100,k=2 --out secret.json\n"
    "  querent list generators\n",
    run,
};
