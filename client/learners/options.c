/* The options that people give a learner, read from text. */
#include "client/learners/learner.h"

#include <string.h>

static bool parse_eq_cost(const char *text, LearnerOptions *options, Error *error) {
    char *end = nullptr;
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

static bool parse_via(const char *text, LearnerOptions *options, Error *error) {
    options->via_subsets = strcmp(text, "subsets") == 0;
    return options->via_subsets ||
           error_set(error, ERROR_BAD_INPUT, "via must be subsets, not \"%.40s\"", text);
}

static bool check_one_stand_in(const LearnerOptions *options, Error *error) {
    return options->epsilon == 0 || options->online_rounds == 0 ||
           error_set(error, ERROR_BAD_INPUT, "pac and online both stand in for EQs, so choose one");
}

static bool read_share(char *text, double least, double *share) {
    char *end = nullptr;
    *share = g_ascii_strtod(g_strstrip(text), &end);
    return !*end && *share >= least && *share < 1;
}

static bool parse_pac(const char *text, LearnerOptions *options, Error *error) {
    g_auto(GStrv) parts = g_strsplit(text, ",", 0);
    if (g_strv_length(parts) != 2 || !read_share(parts[0], 1e-6, &options->epsilon) ||
        !read_share(parts[1], 1e-100, &options->delta))
        return error_set(error, ERROR_BAD_INPUT,
                         "pac must be EPSILON,DELTA, such as 0.05,0.01, each below 1 and at least 1e-6 and "
                         "1e-100, not \"%.40s\"",
                         text);
    return check_one_stand_in(options, error);
}

static bool parse_online(const char *text, LearnerOptions *options, Error *error) {
    guint64 rounds = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, 1000000000, &rounds, nullptr))
        return error_set(error, ERROR_BAD_INPUT,
                         "online must be a number of rounds from 1 to 1000000000, not \"%.40s\"", text);
    options->online_rounds = rounds;
    return check_one_stand_in(options, error);
}

const LearnerOption learner_options[] = {
    {"eq-cost", "N", "The price of an EQ in MQs (default 1)", parse_eq_cost},
    {"favour", "queries|round-trips", "What to spend least of (default queries)", parse_favour},
    {"via", "subsets", "Ask subset and superset queries in place of MQs and EQs", parse_via},
    {"pac", "EPSILON,DELTA", "Use random examples in place of EQs: error EPSILON, risk DELTA", parse_pac},
    {"online", "ROUNDS", "Predict so many examples in place of EQs, and count mistakes", parse_online},
    {},
};
