/* The options that people give a learner, read from text. */
#include "client/learners/learner.h"

#include <string.h>

static bool parse_eq_cost(const char *text, LearnerOptions *options, Error *error) {
    char *end = NULL;
    double cost = g_ascii_strtod(text, &end);
    if (*end || !(cost >= 1e-9 && cost <= 1e9))
        return error_set(error, ERROR_BAD_INPUT,
                         "eq-cost must be a number above 0 and at most 1e9, not \"%.40s\"", text);
    options->eq_cost = cost;
    return true;
}

static bool parse_favour(const char *text, LearnerOptions *options, Error *error) {
    options->favour_round_trips = strcmp(text, "round-trips") == 0;
    return options->favour_round_trips || strcmp(text, "queries") == 0 ||
           error_set(error, ERROR_BAD_INPUT, "favour must be queries or round-trips, not \"%.40s\"", text);
}

const LearnerOption learner_options[] = {
    {"eq-cost", "N", "The price of an EQ in MQs (default 1)", parse_eq_cost},
    {"favour", "queries|round-trips", "What to spend least of (default queries)", parse_favour},
    {0},
};
