/* The shared library, through its public header, against a real querentd. */
#include "client/library/querent.h"
#include "client/private_server.h"

#include <criterion/criterion.h>

#define FORMULA "{\"definition\":{\"class\":\"read-once\",\"n\":4,\"formula\":\"x1 & !x3 | x4\"}}"
#define ODD_B                                                                                                \
    "{\"definition\":{\"class\":\"dfa\",\"alphabet\":[\"a\",\"b\"],\"start\":0,\"accept\":[1],"              \
    "\"delta\":[[0,1],[1,0]]}}"

#define ok(call) cr_assert_eq(call, QUERENT_OK, "%s", querent_message(teacher))
#define refused(call, status, cause)                                                                         \
    do {                                                                                                     \
        cr_assert_eq(call, status, "%s", querent_message(teacher));                                          \
        cr_assert(strstr(querent_message(teacher), cause), "%s", querent_message(teacher));                  \
    } while (0)
#define POINT(...) {(const uint16_t[]){__VA_ARGS__}, sizeof((const uint16_t[]){__VA_ARGS__}) / 2}

static PrivateServer *server;
static Querent *teacher;
static QuerentRun run;

static void start() {
    Error error;
    server = private_server_start(&(PrivateOptions){QUERENTD, .for_tickets = true}, &error);
    cr_assert(server, "%s", error.message);
    ok(querent_connect(&(QuerentSettings){server->endpoint.address, .token = server->endpoint.token},
                       &teacher));
}

static void stop() {
    querent_free(teacher);
    private_server_stop(server);
}

TestSuite(library, .init = start, .fini = stop);

static uint8_t formula_at(const uint16_t *x) {
    return (x[0] && !x[2]) || x[3];
}

Test(library, asks_about_a_formula) {
    ok(querent_open(teacher, "f", FORMULA, &run));
    cr_assert(run.n == 4 && run.alphabet_size == 0 && strcmp(run.target_class, "read-once") == 0);
    cr_assert(querent_allows(teacher, "rp") && !querent_allows(teacher, "nonsense"));

    uint8_t labels[3];
    ok(querent_mq(teacher, (QuerentPoint[]){POINT(1, 0, 0, 0), POINT(1, 0, 1, 0), POINT(0, 0, 1, 1)}, 3,
                  labels));
    cr_assert_arr_eq(labels, ((uint8_t[]){1, 0, 1}), 3);
    ok(querent_mq(teacher, nullptr, 0, nullptr));
    const QuerentLiterals sets[] = {{(int32_t[]){1, -3}, 2}, {(int32_t[]){1, 4}, 2}, {nullptr, 0}};
    ok(querent_rp(teacher, sets, 3, labels));
    cr_assert_arr_eq(labels, ((uint8_t[]){1, 0, 1}), 3);
    ok(querent_ci(teacher, sets, 3, false, labels));
    cr_assert_arr_eq(labels, ((uint8_t[]){0, 0, 1}), 3);

    QuerentAnswer answer;
    const QuerentHypothesis part = {.formula = "x4"}, whole = {.formula = "x4 | x1 & !x3"};
    ok(querent_eq(teacher, &part, &answer));
    ok(querent_mq(teacher, &answer.x, 1, labels));
    cr_assert(!answer.holds && answer.y == 1 && labels[0] == 1 && answer.x.length == 4);
    cr_assert_arr_eq(answer.x.items, ((uint16_t[]){1, 0, 0, 0}), 8);
    ok(querent_subset(teacher, &part, &answer));
    cr_assert(answer.holds);
    ok(querent_superset(teacher, &part, &answer));
    cr_assert(!answer.holds && !answer.unknown && formula_at(answer.x.items) && !answer.x.items[3]);

    bool correct = false;
    ok(querent_submit(teacher, &whole, &correct));
    cr_assert(correct && querent_count(teacher, "mq") == 4 && querent_count(teacher, "requests") == 7);
    refused(querent_eq(teacher, &whole, &answer), QUERENT_NO_RUN, "no run");
}

Test(library, draws_and_predicts_examples) {
    enum { COUNT = 20, WRONG = 7 };
    QuerentPoint points[COUNT];
    uint8_t labels[COUNT];
    ok(querent_open(teacher, "f", FORMULA, &run));
    ok(querent_ex(teacher, COUNT, points, labels));
    for (size_t i = 0; i < COUNT; i++)
        cr_assert_eq(labels[i], formula_at(points[i].items));

    ok(querent_show(teacher, COUNT, points));
    for (size_t i = 0; i < COUNT; i++)
        labels[i] = formula_at(points[i].items) ^ (i == WRONG);
    size_t right = 0;
    ok(querent_predict(teacher, labels, COUNT, &right));
    ok(querent_close(teacher));
    cr_assert(right == WRONG && querent_count(teacher, "mistakes") == 1);
}

Test(library, packed_and_plain_vectors_agree_past_the_batch_limit) {
    enum { N = 70, COUNT = LIMIT_BATCH + 10 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t total = COUNT * N;
    g_autofree uint16_t *items = g_new(uint16_t, total);
    g_autofree uint64_t *blocks = g_new0(uint64_t, COUNT * 2);
    g_autofree QuerentPoint *points = g_new(QuerentPoint, COUNT);
    g_autofree uint8_t *plain = g_malloc(COUNT), *packed = g_malloc(COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        points[i] = (QuerentPoint){items + i * N, N};
        for (size_t j = 0; j < N; j++)
            blocks[2 * i + j / 64] |= (uint64_t)(items[i * N + j] = g_rand_boolean(random)) << j % 64;
    }
    ok(querent_open(teacher, "f",
                    "{\"definition\":{\"class\":\"read-once\",\"n\":70,\n\"formula\":\"x64 & !x65 | x70\"}}",
                    &run));
    ok(querent_mq(teacher, points, COUNT, plain));
    ok(querent_mq_packed(teacher, blocks, COUNT, packed));
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const uint16_t *x = points[i].items;
        wrong += plain[i] != ((x[63] && !x[64]) || x[69]) || packed[i] != plain[i];
    }
    cr_assert_eq(wrong, 0);
}

Test(library, asks_about_an_automaton) {
    ok(querent_open(teacher, "odd-b", ODD_B, &run));
    cr_assert(run.n == 0 && run.alphabet_size == 2 && strcmp(run.alphabet[1], "b") == 0);
    uint8_t labels[3];
    ok(querent_mq(teacher, (QuerentPoint[]){{nullptr, 0}, POINT(0, 1), POINT(1, 0, 1)}, 3, labels));
    cr_assert_arr_eq(labels, ((uint8_t[]){0, 1, 0}), 3);

    QuerentAnswer answer;
    QuerentHypothesis swapped = {nullptr, 2, 0, (uint8_t[]){7, 0}, (uint32_t[]){0, 1, 1, 0}};
    ok(querent_eq(teacher, &swapped, &answer));
    cr_assert(!answer.holds && answer.x.length == 0 && answer.y == 0);
    swapped.start = 1;
    bool correct = false;
    ok(querent_submit(teacher, &swapped, &correct));
    cr_assert(correct);
}

Test(library, names_a_mistake_and_charges_nothing) {
    uint8_t labels[2];
    QuerentAnswer answer;
    refused(querent_open(teacher, "nothing", nullptr, &run), QUERENT_UNKNOWN_TARGET, "nothing");
    refused(querent_open(teacher, "f", "{\"sede\":1}", &run), QUERENT_BAD_INPUT, "sede");
    refused(querent_mq(teacher, nullptr, 0, labels), QUERENT_NO_RUN, "no run");

    ok(querent_open(teacher, "odd-b", ODD_B, &run));
    refused(querent_mq(teacher, &(QuerentPoint)POINT(0, 2), 1, labels), QUERENT_BAD_QUERY, "item 1 is 2");
    refused(querent_mq_packed(teacher, (uint64_t[]){}, 1, labels), QUERENT_BAD_QUERY, "no variables");
    refused(querent_eq(teacher, &(QuerentHypothesis){.formula = "x1"}, &answer), QUERENT_BAD_HYPOTHESIS,
            "delta");
    refused(
        querent_eq(teacher, &(QuerentHypothesis){nullptr, 1, 0, (uint8_t[]){}, (uint32_t[]){0, 64}}, &answer),
        QUERENT_BAD_HYPOTHESIS, "delta[1] is 64");

    ok(querent_open(teacher, "read-once/random:n=2", "{\"budget\":{\"mq\":1}}", &run));
    refused(querent_mq(teacher, (QuerentPoint[]){POINT(0, 1), POINT(1)}, 2, labels), QUERENT_BAD_QUERY,
            "points[1]");
    refused(querent_mq(teacher, &(QuerentPoint)POINT('0', '1'), 1, labels), QUERENT_BAD_QUERY,
            "other than 0");
    refused(querent_mq_packed(teacher, (uint64_t[]){4}, 1, labels), QUERENT_BAD_QUERY, "past its 2 bits");
    refused(querent_mq_packed(teacher, (uint64_t[]){1, 2}, 2, labels), QUERENT_BUDGET_EXHAUSTED, "mq");
    refused(querent_rp(teacher, &(QuerentLiterals){(int32_t[]){INT32_MIN}, 1}, 1, labels), QUERENT_BAD_QUERY,
            "set 0");
    refused(querent_eq(teacher, &(QuerentHypothesis){.formula = "x1 & x1"}, &answer), QUERENT_BAD_HYPOTHESIS,
            "x1");
    ok(querent_close(teacher));
    cr_assert_eq(querent_count(teacher, "requests"), 0);
}

Test(library, makes_other_requests) {
    const char *reply = nullptr;
    ok(querent_request(teacher, "issue", "{\"target\":\n\"dfa/random:n=3,k=2\"}", &reply));
    cr_assert(strstr(reply, "\"ticket\":"), "%s", reply);
    refused(querent_request(teacher, "open", nullptr, &reply), QUERENT_BAD_INPUT, "querent_open");
    refused(querent_request(teacher, "targets", "[]", &reply), QUERENT_BAD_INPUT, "not a JSON object");
}

Test(library, a_handle_that_never_connected_keeps_saying_why) {
    querent_free(teacher);
    refused(querent_connect(&(QuerentSettings){.address = "nowhere"}, &teacher), QUERENT_BAD_INPUT,
            "no address");
    refused(querent_open(teacher, "f", nullptr, &run), QUERENT_BAD_INPUT, "no address");
    refused(querent_close(teacher), QUERENT_BAD_INPUT, "no address");
}
