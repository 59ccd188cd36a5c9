#include "protocol/terms.h"

#include <criterion/criterion.h>

static cJSON *parsed(const char *text) {
    return json_parse(text, strlen(text), 1000, &(Error){});
}

Test(terms, they_are_written_as_they_are_read) {
    g_autoptr(cJSON) object =
        parsed("{\"budget\":{\"rp\":0,\"mq\":999999999999999},\"queries\":[\"ci\",\"mq\"],"
               "\"seed\":-7,\"strategy\":\"last\",\"target\":\"a\\\"b\",\"distribution\":\"mixed\"}");
    g_auto(Terms) terms = {};
    cr_assert(terms_read(object, &terms, &(Error){}));
    g_auto(Terms) copy = terms_copy(&terms);
    g_autoptr(GString) json = g_string_new(nullptr);
    terms_write(&copy, json);
    cr_assert_str_eq(
        json->str, ",\"target\":\"a\\\"b\",\"strategy\":\"last\",\"seed\":\"-7\",\"distribution\":\"mixed\","
                   "\"queries\":[\"mq\",\"ci\"],\"budget\":{\"mq\":999999999999999,\"rp\":0}");
}

Test(terms, bad_ones_are_refused_by_name) {
    const char *const cases[][2] = {
        {"{}", "target is missing"},
        {"{\"target\":\"f\",\"strategy\":1}", "strategy must be a string"},
        {"{\"target\":\"f\",\"seed\":1.5}", "seed must be"},
        {"{\"target\":\"f\",\"seed\":1000000000000000}", "15 digits"},
        {"{\"target\":\"f\",\"queries\":[]}", "at least one"},
        {"{\"target\":\"f\",\"queries\":[\"MQ\"]}", "the kinds are mq, eq, rp"},
        {"{\"target\":\"f\",\"budget\":{\"mqs\":1}}", "budget: unknown field \"mqs\""},
        {"{\"target\":\"f\",\"budget\":{\"mq\":-1}}", "budget: mq must be"},
        {"{\"target\":\"f\",\"budget\":5}", "budget: expected"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) object = parsed(cases[i][0]);
        g_auto(Terms) terms = {};
        Error error = {};
        cr_expect(!terms_read(object, &terms, &error) && strstr(error.message, cases[i][1]), "%s: %s",
                  cases[i][0], error.message);
    }
}

Test(terms, fixed_ones_leave_only_the_target_to_name) {
    const Terms touched[] = {
        {.strategy = ""}, {.seed = ""}, {.queries = 1}, {.budgeted = true}, {.distribution = ""}};
    Error error;
    cr_assert(terms_check_untouched(&(Terms){.target = "t"}, &error));
    for (size_t i = 0; i < G_N_ELEMENTS(touched); i++)
        cr_expect(!terms_check_untouched(&touched[i], &error) && error.code == ERROR_NOT_ALLOWED);
}

Test(terms, counts_survive_the_wire_and_always_hold_the_fixed_keys) {
    Counts counts = {.queries = {[QUERY_EQ] = 2, [QUERY_PREDICT] = 9},
                     .requests = 3,
                     .symbols = 4,
                     .longest_counterexample = 5,
                     .mistakes = 1},
           back;
    g_autoptr(GString) json = g_string_new(nullptr);
    counts_write(&counts, json);
    cr_assert(g_str_has_prefix(json->str,
                               "{\"mq\":0,\"eq\":2,\"rp\":0,\"predict\":9,\"mistakes\":1,\"requests\":3"));
    g_autoptr(cJSON) object = parsed(json->str);
    cr_assert(counts_read(object, &back, &(Error){}));
    cr_assert_arr_eq(&back, &counts, sizeof counts);
}

Test(terms, a_refusal_keeps_its_code_and_message) {
    for (ErrorCode code = ERROR_BAD_JSON; code < ERROR_CODES; code++) {
        g_autoptr(GString) json = g_string_new("{");
        refusal_write(&(Error){code, "\"é\"\n"}, json);
        g_autoptr(cJSON) reply = parsed(g_string_append_c(json, '}')->str);
        Error error;
        cr_assert_not(reply_is_ok(reply, &error));
        cr_assert_eq(error.code, code < ERROR_BAD_INPUT ? code : ERROR_BAD_REQUEST);
        cr_assert_str_eq(error.message, "\"é\"\n");
    }
}
