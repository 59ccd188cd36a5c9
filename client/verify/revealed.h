/* What a transcript says of its own target. */
#pragma once

#include "client/verify/answers.h"
#include "client/verify/transcript_file.h"

/* The target that the verdict reveals, or that `open` defines or draws from a seed. The error has its place.
 */
Target *revealed_target(const Transcript *transcript, Error *error);
/* Fails with ERROR_NOT_LEARNED if this `open` or `submit` names a target that is not the referee's. */
bool revealed_agrees(const Transcript *transcript, const Exchange *exchange, const Referee *referee,
                     Error *error);
/* Whether the client chose the target, and so all of the run's terms. */
bool revealed_own_terms(const Transcript *transcript);
