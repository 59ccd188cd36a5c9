/* Rechecks a transcript offline. An error names the file and, where it has one, the line. */
#pragma once

#include "common/json.h"
#include "common/target.h"

typedef struct Transcript Transcript;

/* Reads the header, and finds the run's `open` and `submit`. Fails with ERROR_BAD_INPUT or ERROR_TOO_LARGE.
 */
Transcript *transcript_read(const char *path, Error *error);
void transcript_free(Transcript *transcript); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transcript, transcript_free)

/* These last as long as the transcript. The last two have the members "request" and "reply". */
const cJSON *transcript_header(const Transcript *transcript);
const cJSON *transcript_opening(const Transcript *transcript);
const cJSON *transcript_verdict(const Transcript *transcript); /* NULL if nothing was submitted */

typedef struct Verification {
    Counts counts;
    uint64_t earlier; /* queries of a resumed run that came before the transcript */
    uint64_t refusals, replays;
    uint64_t unchecked; /* answers that claim nothing, or that the transcript gives no means to check */
    bool submitted, correct;
    bool accounted; /* it ends with the server's counts, as all but a resumable run's must */
} Verification;

/*
 * Holds every line against the target or, if that is NULL, against the one that the transcript reveals. Fails
 * with ERROR_NOT_LEARNED at the first line that is wrong, and otherwise as transcript_read() does.
 */
bool transcript_verify(const Transcript *transcript, const Target *target, Verification *verification,
                       Error *error);
