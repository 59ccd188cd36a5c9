/* The steps of `open`, which a host's own operations can share. */
#pragma once

#include "server/request.h"

/* Reads the terms, and has the host give the request a run. */
bool opening_begin(Request *request, Error *error);
/* Builds the run and describes it. */
bool opening_work(Request *request, Error *error);
/* Makes it the peer's run. */
bool opening_end(Request *request, Error *error);
