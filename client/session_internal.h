/* What the two halves of a session share: a window of requests that are sent and not yet answered. */
#pragma once

#include "client/session.h"

/* Starts the next request, for the caller to add members to. There must be room in the window. */
GString *session_begin(Session *session, const char *op);
/* Ends and sends it. A failure shows in session_take(). */
void session_post(Session *session);
/*
 * The reply to the oldest request, if it says ok. A request `of_run` is shown to the observer and, on a
 * resumable run, outlives a lost connection.
 */
cJSON *session_take(Session *session, bool of_run, Error *error);

/* For a reply that says ok and cannot be read: nothing more from this server is believed. */
bool session_distrust(Session *session, Error *error);

bool session_ask(Oracle *oracle, const Query *query, Answer *answer, Error *error);
