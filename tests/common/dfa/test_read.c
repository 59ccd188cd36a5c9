#include "common/json.h"
#include "tests/support/automata.h"

#include <criterion/criterion.h>
#include <string.h>

static Dfa *read_text(const char *text, uint32_t k, Error *error) {
    g_autoptr(cJSON) json = json_parse(text, strlen(text), LIMIT_JSON_NODES, error);
    cr_assert_not_null(json, "%s", error->message);
    Domain domain = letters_domain(k);
    Dfa *dfa = dfa_representation.read(json, &domain, error);
    domain_clear(&domain);
    return dfa;
}

static Dfa *sent_over_the_wire(const Dfa *dfa, bool packed) {
    g_autoptr(GString) json = g_string_new(nullptr);
    dfa_representation.write(dfa, packed, json);
    cr_assert_lt(json->len, LIMIT_LINE_BYTES);
    Error error = {};
    Dfa *read = read_text(json->str, dfa->k, &error);
    cr_assert(read && same_table(dfa, read), "%u states: %s", dfa->states, error.message);
    return read;
}

Test(read, a_table_means_what_it_says) {
    g_autoptr(Dfa) expected = dfa_new(2, 2);
    expected->start = expected->accepts[1] = 1;
    expected->delta[1] = expected->delta[2] = expected->delta[3] = 1;
    const char *forms[] = {
        "{\"start\":1,\"accept\":[1],\"delta\":[[0,1],[1,1]]}",
        "{\"delta\":[[0,1.0],[1e0,1]],\"accept\":[1,1],\"start\":1}",
        "{\"start\":1,\"accept\":\"01\",\"delta\":[[0,1],[1,1]]}",
        "{\"start\":1,\"accept\":\"01\",\"delta\":\"0111\"}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(Dfa) dfa = read_text(forms[i], 2, &(Error){});
        cr_assert(dfa && same_table(dfa, expected), "%s", forms[i]);
    }
}

Test(read, both_forms_survive_at_each_width_of_digits) {
    Random random;
    random_init(&random, "widths", "test", 0);
    const uint32_t sizes[] = {1, 2, 64, 65, 4096, 4097, 262144, 262145};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(Dfa) dfa = random_dfa(&random, sizes[i], 1 + i % 3);
        dfa->delta[0] = dfa->states - 1;
        dfa_free(sent_over_the_wire(dfa, false));
        dfa_free(sent_over_the_wire(dfa, true));
    }
}

Test(read, an_eq_is_exact_at_the_largest_sizes) {
    Random random;
    random_init(&random, "largest", "test", 0);
    for (int packed = 0; packed <= 1; packed++) {
        g_autoptr(Dfa) target = random_dfa(&random, packed ? LIMIT_STATES : 200000, 3);
        g_autoptr(Dfa) hypothesis = sent_over_the_wire(target, packed);
        g_auto(Points) found = {};
        cr_assert(!dfa_least_difference(target, hypothesis, &found.words));
        uint32_t flipped = dfa_run(target, target->start, (Word){(Symbol[40]){1, 2, [20] = 2, 1}, 40});
        hypothesis->accepts[flipped] ^= 1;
        cr_assert(dfa_least_difference(target, hypothesis, &found.words));
        cr_assert_eq(dfa_run(target, target->start, words_at(&found.words, 0)), flipped);
    }
}

Test(read, a_fault_is_named_with_its_place) {
    const char *cases[][2] = {
        {"[]", "an automaton is an object"},
        {"{'start':0,'accept':[]}", "delta is missing"},
        {"{'start':0,'delta':[[0,0]]}", "accept is missing"},
        {"{'accept':[],'delta':[[0,0]]}", "start"},
        {"{'start':1,'accept':[],'delta':[[0,0]]}", "start"},
        {"{'start':0,'accept':[],'delta':[[0,0]],'final':[]}", "final"},
        {"{'start':0,'accept':0,'delta':[[0,0]]}", "accept must be an array"},
        {"{'start':0,'accept':[],'delta':[]}", "delta is empty"},
        {"{'start':0,'accept':[0,1],'delta':[[0,0]]}", "accept[1] must be a state"},
        {"{'start':0,'accept':[true],'delta':[[0,0]]}", "accept[0] must be a state"},
        {"{'start':0,'accept':[],'delta':[[0,0],[0]]}", "delta[1] must be an array of 2 states"},
        {"{'start':0,'accept':[],'delta':[[0,0],[0,2]]}", "delta[1][1] must be a state"},
        {"{'start':0,'accept':[],'delta':[[0,0.5],[0,0]]}", "delta[0][1] must be a state"},
        {"{'start':0,'accept':[],'delta':[[-1,0]]}", "delta[0][0] must be a state"},
        {"{'start':0,'accept':[],'delta':[['0',0]]}", "delta[0][0] must be a state"},
        {"{'start':0,'accept':[0],'delta':'00'}", "accept must be a string"},
        {"{'start':0,'accept':'','delta':''}", "accept is empty"},
        {"{'start':0,'accept':'02','delta':'0000'}", "accept[1] must be the character 0 or 1"},
        {"{'start':0,'accept':'01','delta':[[0,0]]}", "accept has 2 characters"},
        {"{'start':0,'accept':'01','delta':'000'}", "delta has 3 characters"},
        {"{'start':0,'accept':'01','delta':'0020'}", "delta[1][0] must be a state"},
        {"{'start':0,'accept':'01','delta':'0!00'}", "delta[0][1] must be a state"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdelimit(g_strdup(cases[i][0]), "'", '"');
        Error error = {};
        cr_assert_null(read_text(text, 2, &error), "%s", text);
        cr_assert_eq(error.code, ERROR_BAD_INPUT);
        cr_assert_not_null(strstr(error.message, cases[i][1]), "%s: %s", text, error.message);
    }
}

Test(read, a_size_past_the_limits_is_refused_before_the_table_is_read) {
    const uint32_t sizes[][2] = {{LIMIT_STATES + 1, 1}, {LIMIT_TRANSITIONS / 4 + 1, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *labels = g_strnfill(sizes[i][0], '0');
        g_autofree char *text = g_strdup_printf("{\"start\":0,\"accept\":\"%s\",\"delta\":\"\"}", labels);
        Error error = {};
        cr_assert_null(read_text(text, sizes[i][1], &error));
        cr_assert_eq(error.code, ERROR_TOO_LARGE);
    }
}
