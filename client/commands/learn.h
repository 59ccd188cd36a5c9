/* The parts of `querent learn`. */
#pragma once

#include "client/attempt.h"
#include "client/commands/connection.h"

/* What the command line asks for. */
typedef struct LearnRequest {
    Connection connection;
    Terms terms; /* its target is as it was typed */
    char *learner;
    LearnerOptions options;
    GString *options_text; /* such as "eq-cost=10" */
    gboolean json;
    char *out, *log, *transcript;
} LearnRequest;

extern const Command command_learn;

/* Checks all that can be checked before a query is spent. */
bool learn_request_parse(LearnRequest *request, int argc, char **argv, Error *error);
void learn_request_clear(LearnRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LearnRequest, learn_request_clear)

void learn_print_json(const LearnRequest *request, const Attempt *attempt);
void learn_print_text(const Attempt *attempt, const Domain *domain);
