/* `querentd --contest DIR`: the contest's host, and its pages beside it. */
#pragma once

#include "server/net/server.h"

/* Like server_run(). `http` is the pages' address, or NULL. */
bool contest_serve(const ServerOptions *options, const char *folder, const char *http, Error *error);
