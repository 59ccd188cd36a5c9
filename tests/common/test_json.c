#include "common/target_json.h"

#include <criterion/criterion.h>

static void expect_refusal(const char *text, size_t length, const char *cause) {
    Error error = {};
    g_autoptr(cJSON) value = json_parse(text, length, 8, &error);
    cr_expect(!value && strstr(error.message, cause), "%s: %s", text, error.message);
}

Test(json, what_cjson_would_misread_is_refused_with_its_place) {
    const char *const cases[][2] = {
        {"", "invalid JSON"},
        {"{} x", "text after the JSON value at column 4"},
        {"[\"é\",\n ?]", "line 2, column 2"},
        {"\"a\\u0000b\"", "a NUL character at column 3"},
        {"\"a\\uZZZZb\"", "a broken \\u escape"},
        {"\"\\u1\"", "at column"},
        {"\"\\ud800\"", "invalid JSON"},
        {"\"é\xff\"", "not UTF-8 at column 3"},
        {"[0,0,0,0,0,0,0,0]", "more than 8 JSON values"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_refusal(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    expect_refusal("\"a\0\"", 4, "a NUL character");
}

Test(json, escapes_and_commas_inside_strings_are_text) {
    const char *text = " [\"\\\\u0000\", \"\\\",,,,,,,,,[{\", \"\\u00e9\"] \r\n";
    g_autoptr(cJSON) value = json_parse(text, strlen(text), 4, &(Error){});
    cr_assert(value);
    g_autoptr(Names) names = json_read_names(value, "names", 3, &(Error){});
    g_autoptr(GString) json = g_string_new(nullptr);
    json_write_names(json, names);
    cr_assert_str_eq(json->str, "[\"\\\\u0000\",\"\\\",,,,,,,,,[{\",\"é\"]");
}

Test(json, whole_numbers_are_exact) {
    const char *const refused[] = {"1.5", "1e999", "-1e999", "1000000000000000", "\"1\"", "true", "null"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(cJSON) item = cJSON_Parse(refused[i]);
        cr_expect_not(
            json_read_integer(item, "n", -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &(int64_t){}, &(Error){}));
    }
    g_autoptr(GString) json = g_string_new(nullptr);
    json_write_integer(json, INT64_MIN);
    json_write_integer(json, 0);
    cr_assert_str_eq(json->str, "-92233720368547758080");
}

Test(names, they_know_their_places_and_whether_each_is_one_character) {
    g_autoptr(Names) letters = names_new((const char *[]){"é", "b"}, 2, &(Error){});
    g_autoptr(Names) longer = names_new((const char *[]){"a", "ab"}, 2, &(Error){});
    uint32_t index = 9;
    cr_assert(names_find(letters, "é", &index) && index == 0 && !names_find(letters, "e", &index));
    cr_assert(letters->single_characters && !longer->single_characters);
    g_autofree char *long_name = g_strnfill(LIMIT_NAME_BYTES + 1, 'a');
    const char *const refused[] = {"", "a", "\xff", long_name};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        cr_expect_null(names_new((const char *[]){"a", refused[i]}, 2, &(Error){}));
}

Test(target_json, a_target_is_written_as_it_is_read) {
    const char *const files[] = {
        "{\"version\":1,\"class\":\"read-once\",\"n\":2,\"variables\":[\"p\",\"q\"],\"formula\":\"x1 | "
        "!x2\"}",
        "{\"version\":1,\"class\":\"dfa\",\"alphabet\":[\"a\"],\"start\":0,\"accept\":[1],\"delta\":[[1],[0]]"
        "}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(cJSON) object = cJSON_Parse(files[i]);
        g_autoptr(Target) target = target_read(object, &(Error){});
        g_autoptr(GString) json = g_string_new(nullptr);
        target_write(target, json);
        cr_expect_str_eq(json->str, files[i]);
    }
}

Test(target_json, a_bad_target_is_refused_with_the_cause) {
    const char *const cases[][2] = {
        {"[]", "expected a JSON object"},
        {"{\"version\":2}", "upgrade it"},
        {"{\"class\":\"nfa\"}", "the classes are"},
        {"{\"class\":\"read-once\",\"N\":1}", "unknown field \"N\""},
        {"{\"class\":\"read-once\",\"n\":1,\"n\":2}", "given twice"},
        {"{\"class\":\"read-once\",\"n\":65537}", "from 1 to 65536"},
        {"{\"class\":\"read-once\",\"n\":1}", "formula is missing"},
        {"{\"class\":\"read-once\",\"n\":2,\"variables\":[\"p\"]}", "1 names, and n is 2"},
        {"{\"class\":\"monotone-read-once\",\"n\":1,\"formula\":\"!x1\"}", "not monotone"},
        {"{\"class\":\"dfa\",\"alphabet\":[]}", "alphabet is empty"},
        {"{\"class\":\"dfa\",\"alphabet\":[0]}", "array of strings"},
        {"{\"class\":\"dfa\",\"alphabet\":[\"a\",\"a\"]}", "listed twice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) object = cJSON_Parse(cases[i][0]);
        Error error = {};
        cr_expect(!target_read(object, &error) && strstr(error.message, cases[i][1]), "%s: %s", cases[i][0],
                  error.message);
    }
}

Test(json, long_strings_read_as_cjson_alone_reads_them) {
    g_autofree char *a = g_strnfill(700, 'a'), *b = g_strnfill(48, 'b'), *c = g_strnfill(47, '[');
    g_autofree char *text =
        g_strdup_printf("{\"%s\":[[\"%s\",{\"k\":\"é%s\"}],\"%s\",[],1],\"z\":\"%s\"}", b, a, b, c, a + 1);
    Error error;
    g_autoptr(cJSON) lifted = json_parse(text, strlen(text), 100, &error);
    g_autoptr(cJSON) plain = cJSON_Parse(text);
    cr_assert(cJSON_Compare(lifted, plain, true));

    text[strlen(text) - 1] = ']';
    g_autofree char *place = g_strdup_printf("column %ld", g_utf8_strlen(text, -1));
    cr_assert_null(json_parse(text, strlen(text), 100, &error));
    cr_assert_not_null(strstr(error.message, place), "%s", error.message);
}
