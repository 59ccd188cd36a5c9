/* querent verify: rechecks a transcript, with no server. */
#include "client/verify/verify.h"

#include "client/commands/command.h"
#include "common/formats/format.h"

#include <inttypes.h>
#include <stdio.h>

extern const Command command_verify;

static void print_if_any(uint64_t count, const char *label) {
    if (count > 0)
        printf("%s: %" PRIu64 "\n", label, count);
}

static void report(const Verification *verification) {
    const Counts *counts = &verification->counts;
    printf("verified: %s\ncounts: ",
           !verification->accounted   ? "the run is unfinished, so the counts are those of these lines"
           : !verification->submitted ? "the run was closed without a hypothesis"
           : verification->correct    ? "the submitted hypothesis is correct"
                                      : "the submitted hypothesis is wrong, as the server said");
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (counts->queries[kind] > 0)
            printf("%s %" PRIu64 ", ", query_kinds[kind].name, counts->queries[kind]);
    if (counts->queries[QUERY_PREDICT] > 0)
        printf("mistakes %" PRIu64 ", ", counts->mistakes);
    printf("requests %" PRIu64 "\n", counts->requests);
    print_if_any(verification->refusals, "refused requests");
    print_if_any(verification->replays, "replayed requests");
    print_if_any(verification->earlier, "queries from before the run was resumed, not checked");
    print_if_any(verification->unchecked, "answers that cannot be checked");
}

static int run(int argc, char **argv) {
    g_autofree char *target_path = NULL;
    const GOptionEntry flags[] = {
        FLAG_TEXT("target", &target_path, "FILE",
                  "Check against this target (default: the one that the run reveals)"),
        {0},
    };
    Error error;
    g_auto(GStrv) arguments = command_parse(&command_verify, flags, argc, argv, 1, 1, &error);
    g_autoptr(Transcript) transcript = arguments ? transcript_read(arguments[0], &error) : NULL;
    g_autoptr(Target) target = transcript && target_path ? target_load(target_path, &error) : NULL;
    Verification verification;
    if (!transcript || (target_path && !target) ||
        !transcript_verify(transcript, target, &verification, &error))
        return command_fail(&error);
    report(&verification);
    return EXIT_DONE;
}

const Command command_verify = {
    "verify",
    "TRANSCRIPT",
    "Recheck every answer and the counts in a transcript",
    "  querent learn theorem18:n=16 --transcript run.jsonl\n"
    "  querent verify run.jsonl\n"
    "  querent verify hosted.jsonl --target secret.json\n",
    run,
};
