/* The two uses of a stored exchange: rebuilding a teacher, and repeating a lost reply. */
#pragma once

#include "server/run.h"

/* Asks the teacher again, and fails with ERROR_UNAVAILABLE unless it answers as it did then. */
bool replay_exchange(Run *run, const Exchange *exchange, Error *error);
/* Adds the stored reply's members, if the request is the stored one but for its id. */
bool replay_reply(const Exchange *exchange, const cJSON *request, GString *json, Error *error);
