/* The server's log: one JSON object a line, on stderr. It never holds a target, a seed, a ticket or a token.
 */
#pragma once

#include "server/run.h"

void log_run(const Run *run);
void log_event(const char *event, const char *message);
