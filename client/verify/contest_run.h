/* Holds a contest's transcript against the reveal. */
#pragma once

#include "client/verify/reveal_file.h"
#include "client/verify/verify.h"

/* Where a run came from. It borrows from the transcript. */
typedef struct Origin {
    const char *task, *team, *commitment;
    int64_t number;
    bool added_later; /* the task is not in the rules that `noted` commits to */
} Origin;

/*
 * Like transcript_verify(), and requires too that a private querentd, given the committed task and the team's
 * seed, gives every answer again. `noted` is a commitment that was published earlier, or NULL.
 */
bool contest_run_verify(const Transcript *transcript, const Reveal *reveal, const char *noted, Origin *origin,
                        Verification *verification, Error *error);
