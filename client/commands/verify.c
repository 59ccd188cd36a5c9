/* querent verify: rechecks a transcript, with no server. */
#include "client/verify/verify.h"

#include "client/commands/command.h"
#include "client/verify/contest_run.h"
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

static bool verify_by_target(const Transcript *transcript, const char *path, Error *error) {
    g_autoptr(Target) target = path ? target_load(path, error) : nullptr;
    Verification verification;
    if ((path && !target) || !transcript_verify(transcript, target, &verification, error))
        return false;
    report(&verification);
    return true;
}

static bool verify_by_reveal(const Transcript *transcript, const char *path, const char *noted,
                             Error *error) {
    g_autoptr(Reveal) reveal = reveal_read(path, error);
    Origin origin;
    Verification verification;
    if (!reveal || !contest_run_verify(transcript, reveal, noted, &origin, &verification, error))
        return false;
    report(&verification);
    g_autofree char *text =
        g_strdup_printf("contest: run %" PRId64 " of the task %s by the team %s, as committed in %s%s",
                        origin.number, origin.task, origin.team, origin.commitment,
                        origin.added_later ? "\nthe task was added after the commitment that you gave" : "");
    g_autofree char *printable = printable_text(text);
    puts(printable);
    return true;
}

static int run(int argc, char **argv) {
    g_autofree char *target = nullptr, *reveal = nullptr, *commitment = nullptr;
    const GOptionEntry flags[] = {
        FLAG_TEXT("target", &target, "FILE",
                  "Check against this target (default: the one that the run reveals)"),
        FLAG_TEXT("reveal", &reveal, "FILE", "Check a contest's run against what its organiser revealed"),
        FLAG_TEXT("commitment", &commitment, "HEX",
                  "And the reveal against the commitment that you noted at the start"),
        {},
    };
    Error error;
    g_auto(GStrv) arguments = command_parse(&command_verify, flags, argc, argv, 1, 1, &error);
    bool usable =
        arguments && ((reveal ? !target : !commitment) ||
                      error_set(&error, ERROR_BAD_INPUT,
                                "give either --target or --reveal, and --commitment only with the second"));
    g_autoptr(Transcript) transcript = usable ? transcript_read(arguments[0], &error) : nullptr;
    return transcript && (reveal ? verify_by_reveal(transcript, reveal, commitment, &error)
                                 : verify_by_target(transcript, target, &error))
               ? EXIT_DONE
               : command_fail(&error);
}

const Command command_verify = {
    "verify",
    "TRANSCRIPT",
    "Recheck every answer and the counts in a transcript",
    "  querent learn theorem18:n=16 --transcript run.jsonl\n"
    "  querent verify run.jsonl\n"
    "  querent verify hosted.jsonl --target secret.json\n"
    "  querent verify transcripts/formula-1.jsonl --reveal reveal.json\n",
    run,
};
