/* Queries and answers across the wire: every form, its refusals and its limits. */
#include "common/dfa/dfa.h"
#include "common/distribution.h"
#include "common/formula/formula.h"
#include "protocol/queries.h"

#include <criterion/criterion.h>

static Domain numbered_alphabet(uint32_t k) {
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < k; i++)
        g_ptr_array_add(items, g_strdup_printf("%u", i));
    return (Domain){.alphabet = names_new((const char *const *)items->pdata, k, &(Error){})};
}

/* `members` starts with a comma, as writers leave it. */
static cJSON *message(const char *members) {
    g_autofree char *line = g_strdup_printf("{\"op\":\"\"%s}", members);
    Error error;
    cJSON *parsed = json_parse(line, strlen(line), LIMIT_FILE_NODES, &error);
    cr_assert(parsed, "%s in %.200s", error.message, line);
    return parsed;
}

static bool receive(const char *members, QueryKind kind, const Domain *domain, ReceivedQuery *received,
                    Error *error) {
    g_autoptr(cJSON) request = message(members);
    return query_read(request, kind, domain->alphabet ? &class_dfa : &class_read_once, domain, received,
                      error);
}

static void expect_same_points(const Points *one, const Points *other) {
    cr_assert_eq(points_count(one), points_count(other));
    for (size_t i = 0; i < one->vectors.count; i++)
        g_assert(memcmp(vectors_at(&one->vectors, i), vectors_at(&other->vectors, i),
                        8 * bits_blocks(one->vectors.n)) == 0);
    for (size_t i = 0; i < words_count(&one->words); i++) {
        Word left = words_at(&one->words, i), right = words_at(&other->words, i);
        g_assert(left.length == right.length &&
                 memcmp(left.symbols, right.symbols, left.length * sizeof(Symbol)) == 0);
    }
}

/* Sends the points in parts that each have `field`, and returns the number of parts. */
static size_t send_points(const Points *points, const Domain *domain, const char *field) {
    g_auto(Points) arrived = {};
    g_auto(ReceivedQuery) received = {};
    points_reset(&arrived, domain);
    size_t parts = 0;
    for (size_t start = 0; start < points_count(points); parts++) {
        g_autoptr(GString) json = g_string_new(nullptr);
        start += query_write(&(Query){QUERY_MQ, .points = points}, start, domain, json);
        cr_assert(strstr(json->str, field) && json->len < LIMIT_LINE_BYTES);
        Error error;
        cr_assert(receive(json->str, QUERY_MQ, domain, &received, &error), "%s", error.message);
        for (size_t i = 0; i < points_count(&received.points); i++)
            points_add(&arrived, &received.points, i);
    }
    expect_same_points(points, &arrived);
    return parts;
}

Test(queries, packed_vectors_of_every_width_arrive_whole) {
    Random random;
    random_init(&random, "packed", "test", 0);
    for (uint32_t n = 1; n <= 200; n++) {
        g_auto(Points) points = {.vectors.n = n};
        for (size_t i = 0; i < 1 + n % 7; i++)
            random_bits(&random, vectors_add(&points.vectors, nullptr), n);
        cr_assert_eq(send_points(&points, &(Domain){.n = n}, "packed"), 1);
    }
}

Test(queries, near_vectors_travel_as_flips) {
    Random random;
    random_init(&random, "flips", "test", 0);
    uint64_t base[64];
    random_bits(&random, base, 4090);
    g_auto(Points) points = {.vectors.n = 4090};
    for (size_t i = 0; i < 4090; i++)
        bit_flip(vectors_add(&points.vectors, base), i);
    send_points(&points, &(Domain){.n = 4090}, "flips");
}

Test(queries, words_arrive_whole_over_alphabets_of_every_width) {
    Random random;
    random_init(&random, "words", "test", 0);
    const uint32_t sizes[] = {1, 2, 64, 65, LIMIT_ALPHABET};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        Domain domain = numbered_alphabet(sizes[i]);
        g_auto(Points) points = {};
        distribution_draw(&(Distribution){.max = 9}, &domain, 500, &random, &points);
        send_points(&points, &domain, "packed");
        domain_clear(&domain);
    }
}

Test(queries, a_batch_past_the_limit_goes_in_parts) {
    Random random;
    random_init(&random, "parts", "test", 0);
    Domain domains[] = {{.n = 9}, numbered_alphabet(2)};
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++) {
        g_auto(Points) points = {.vectors.n = domains[i].n};
        distribution_draw(&(Distribution){.p = 0.5, .max = 3}, &domains[i], LIMIT_BATCH + 1, &random,
                          &points);
        cr_assert_eq(send_points(&points, &domains[i], "packed"), 2);
        domain_clear(&domains[i]);
    }
}

static void expect_one_meaning(const char *const *forms, const Domain *domain) {
    g_auto(ReceivedQuery) plain = {}, other = {};
    Error error;
    cr_assert(receive(forms[0], QUERY_MQ, domain, &plain, &error));
    while (*++forms) {
        cr_assert(receive(*forms, QUERY_MQ, domain, &other, &error), "%s: %s", *forms, error.message);
        expect_same_points(&plain.points, &other.points);
    }
}

Test(queries, the_forms_of_a_batch_agree) {
    expect_one_meaning((const char *[]){",\"xs\":[\"1000000001\",\"0101000001\"]", ",\"packed\":\"01020A02\"",
                                        ",\"base\":\"1000000001\",\"flips\":[[],[4,1,2,2]]", nullptr},
                       &(Domain){.n = 10});
    Domain domain = numbered_alphabet(2);
    expect_one_meaning((const char *[]){",\"xs\":[[],[\"0\"],[\"1\"],[\"1\",\"0\"]]",
                                        ",\"xs\":[\"\",\"0\",\"1\",\"10\"]", ",\"packed\":\".0.1.10.\"",
                                        ",\"prefixes\":[\"\",\"1\"],\"suffixes\":\".0.\"", nullptr},
                       &domain);
    domain_clear(&domain);
}

Test(queries, assignments_keep_their_literals_and_value) {
    g_auto(LiteralSets) sets = {};
    sets_add(&sets, (LiteralSet){});
    sets_add(&sets, (LiteralSet){(Literal[]){65536, -65536, 1}, 3});
    Domain domain = {.n = 65536};
    g_autoptr(GString) json = g_string_new(nullptr);
    cr_assert_eq(query_write(&(Query){QUERY_CI, .sets = &sets, .value = true}, 0, &domain, json), 2);
    cr_assert_str_eq(json->str, ",\"value\":1,\"sets\":[[],[65536,-65536,1]]");
    g_auto(ReceivedQuery) received = {};
    cr_assert(receive(json->str, QUERY_CI, &domain, &received, &(Error){}));
    cr_assert(received.query.value && sets_at(&received.sets, 0).size == 0);
    cr_assert_arr_eq(sets_at(&received.sets, 1).literals, sets.literals.items, 3 * sizeof(Literal));
}

Test(queries, packed_sets_of_every_width_arrive_whole) {
    const uint32_t sizes[] = {1, 32, 33, 2048, 2049, LIMIT_VARIABLES};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        Domain domain = {.n = sizes[i]};
        g_auto(LiteralSets) sets = {};
        for (uint32_t code = 0; code < 2 * domain.n + 40; code++) {
            sets_extend(&sets, literal_of(code / 2 % domain.n, code % 2));
            for (uint32_t ends = code % 7 == 0 ? 2 : 0; ends > 0; ends--)
                sets_end(&sets);
        }
        sets_end(&sets);
        g_autoptr(GString) json = g_string_new(nullptr);
        cr_assert_eq(query_write(&(Query){QUERY_RP, .sets = &sets}, 0, &domain, json), sets_count(&sets));
        g_auto(ReceivedQuery) received = {};
        cr_assert(!strchr(json->str, '[') && receive(json->str, QUERY_RP, &domain, &received, &(Error){}));
        cr_assert_eq(sets_count(&received.sets), sets_count(&sets));
        cr_assert_arr_eq(received.sets.ends.items, sets.ends.items, sets_count(&sets) * sizeof(size_t));
        cr_assert_arr_eq(received.sets.literals.items, sets.literals.items,
                         sets.literals.count * sizeof(Literal));
    }
}

typedef struct Refusal {
    QueryKind kind;
    ErrorCode code;
    const char *members, *cause;
} Refusal;

static void expect_refusal(Refusal refusal, const Domain *domain) {
    g_auto(ReceivedQuery) received = {};
    Error error = {};
    cr_assert_not(receive(refusal.members, refusal.kind, domain, &received, &error), "%.80s",
                  refusal.members);
    cr_expect(error.code == refusal.code && strstr(error.message, refusal.cause), "%.80s: %s",
              refusal.members, error.message);
}

Test(queries, bad_vectors_and_sets_are_refused_by_place) {
    const Refusal refusals[] = {
        {QUERY_MQ, ERROR_BAD_REQUEST, "", "needs x, or xs"},
        {QUERY_MQ, ERROR_BAD_REQUEST, ",\"x\":\"0000\",\"xs\":[]", "only one"},
        {QUERY_MQ, ERROR_BAD_REQUEST, ",\"base\":\"0000\"", "base with flips"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"x\":\"100\"", "x has 3 bits; this target has 4"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"x\":1000", "x must be a string"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"xs\":[\"0000\",\"0020\"]",
         "xs[1] has something other than 0 or 1 at position 3"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"xs\":\"0000\"", "xs must be an array"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"packed\":\"010\"", "3 digits"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"packed\":\"0g\"", "position 2"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"packed\":\"0f10\"", "vector 1 of packed"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"base\":\"0000\",\"flips\":[[1],[-1]]", "flips[1][0]"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"prefixes\":[],\"suffixes\":[]", "are for words"},
        {QUERY_RP, ERROR_BAD_QUERY, ",\"literals\":[0]", "literals[0]"},
        {QUERY_RP, ERROR_BAD_QUERY, ",\"literals\":[1,1.5]", "literals[1]"},
        {QUERY_RP, ERROR_BAD_QUERY, ",\"sets\":[[-5]]", "sets[0][0]"},
        {QUERY_RP, ERROR_BAD_QUERY, ",\"sets\":[1]", "sets[0] must be an array"},
        {QUERY_RP, ERROR_BAD_QUERY, ",\"sets\":\"07.8.\"", "position 4"},
        {QUERY_RP, ERROR_BAD_QUERY, ",\"sets\":\"0\"", "position 2"},
        {QUERY_EQ, ERROR_BAD_HYPOTHESIS, ",\"h\":\"x1 & x1\"", "h: "},
        {QUERY_SUBSET, ERROR_BAD_REQUEST, "", "needs h"},
        {QUERY_CI, ERROR_BAD_REQUEST, ",\"literals\":[1]", "literals with value"},
        {QUERY_CI, ERROR_BAD_QUERY, ",\"literals\":[1],\"value\":2", "value must be"},
        {QUERY_EX, ERROR_BAD_QUERY, ",\"count\":-1", "count must be"},
        {QUERY_EX, ERROR_TOO_LARGE, ",\"count\":65537", "at most 65536 examples"},
        {QUERY_PREDICT, ERROR_BAD_QUERY, ",\"ys\":\"012\"", "ys must be"},
        {QUERY_PREDICT, ERROR_BAD_QUERY, ",\"y\":\"1\"", "y must be"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        expect_refusal(refusals[i], &(Domain){.n = 4});
}

Test(queries, bad_words_are_refused_by_place) {
    const Refusal refusals[] = {
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"x\":\"10\"", "must be an array of symbols, since"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"xs\":[[],[\"11\"]]", "xs[1] has the symbol \"11\""},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"x\":[1]", "not a string"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"packed\":\"0a.b.\"", "position 4"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"packed\":\"01\"", "position 3"},
        {QUERY_MQ, ERROR_BAD_QUERY, ",\"base\":\"\",\"flips\":[]", "are for vectors"},
    };
    Domain domain = numbered_alphabet(11);
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        expect_refusal(refusals[i], &domain);
    domain_clear(&domain);
}

/* The format has up to two %s, each of which takes a run of one character. */
static void expect_too_large(const char *format, size_t first, char one, size_t second, char other,
                             const Domain *domain, const char *cause) {
    g_autofree char *left = g_strnfill(first, one), *right = g_strnfill(second, other);
    g_autofree char *members = g_strdup_printf(format, left, right);
    expect_refusal((Refusal){QUERY_MQ, ERROR_TOO_LARGE, members, cause}, domain);
}

Test(queries, what_a_line_expands_to_is_limited) {
    Domain domain = numbered_alphabet(2);
    expect_too_large(",\"packed\":\"%s%s\"", 2 * (LIMIT_BATCH + 1), '0', 0, 0, &(Domain){.n = 8},
                     "65536 queries");
    expect_too_large(",\"packed\":\"%s%s\"", LIMIT_BATCH + 1, '.', 0, 0, &domain, "65536 queries");
    expect_too_large(",\"packed\":\"%s%s\"", LIMIT_WORD_SYMBOLS + 1, '0', 1, '.', &domain,
                     "a word has at most");
    expect_too_large(",\"prefixes\":\"%s\",\"suffixes\":\"%s\"", 257, '.', 256, '.', &domain,
                     "65536 queries");
    expect_too_large(",\"prefixes\":\"%s.\",\"suffixes\":\"%s\"", 4097, '0', 4096, '.', &domain,
                     "16777216 symbols");
    domain_clear(&domain);

    g_autofree char *stops = g_strnfill(LIMIT_BATCH + 1, '.');
    g_autofree char *sets = g_strdup_printf(",\"sets\":\"%s\"", stops);
    expect_refusal((Refusal){QUERY_RP, ERROR_TOO_LARGE, sets, "65536 queries"}, &(Domain){.n = 1});

    g_autofree char *base = g_strnfill(LIMIT_VARIABLES, '0');
    g_autoptr(GString) members = g_string_new(nullptr);
    g_string_printf(members, ",\"base\":\"%s\",\"flips\":[[]", base);
    for (int i = 0; i < LIMIT_BATCH_BITS / LIMIT_VARIABLES; i++)
        g_string_append(members, ",[]");
    g_string_append_c(members, ']');
    expect_refusal((Refusal){QUERY_MQ, ERROR_TOO_LARGE, members->str, "4096 vectors"},
                   &(Domain){.n = LIMIT_VARIABLES});
}

Test(queries, a_reply_is_written_as_it_is_read) {
    const struct {
        QueryKind kind;
        const char *request, *reply;
    } exchanges[] = {
        {QUERY_MQ, ",\"x\":\"01\"", ",\"y\":1"},
        {QUERY_MQ, ",\"xs\":[]", ",\"ys\":\"\""},
        {QUERY_RP, ",\"sets\":[[1],[2]]", ",\"ys\":\"10\""},
        {QUERY_EQ, ",\"h\":\"x1\"", ",\"equal\":true"},
        {QUERY_EQ, ",\"h\":\"x1\"", ",\"equal\":false,\"x\":\"01\",\"y\":1"},
        {QUERY_SUBSET, ",\"h\":\"x1\"", ",\"subset\":false,\"x\":\"10\",\"y\":0"},
        {QUERY_SUPERSET, ",\"h\":\"x1\"", ",\"unknown\":true"},
        {QUERY_EX, "", ",\"x\":\"10\",\"y\":0"},
        {QUERY_EX, ",\"count\":2", ",\"xs\":[\"10\",\"11\"],\"ys\":\"01\""},
        {QUERY_SHOW, ",\"count\":1", ",\"xs\":[\"10\"]"},
        {QUERY_PREDICT, ",\"y\":1", ",\"y\":1,\"mistake\":false"},
        {QUERY_PREDICT, ",\"ys\":\"0000\"", ",\"ys\":\"01\",\"mistake\":true"},
    };
    Domain domain = {.n = 2};
    g_auto(ReceivedQuery) received = {};
    g_auto(Answer) answer = {};
    for (size_t i = 0; i < G_N_ELEMENTS(exchanges); i++) {
        Error error;
        cr_assert(receive(exchanges[i].request, exchanges[i].kind, &domain, &received, &error));
        g_autoptr(cJSON) reply = message(exchanges[i].reply);
        answer_reset(&answer, &domain);
        cr_assert(
            answer_read(reply, exchanges[i].kind, query_count(&received.query), &domain, &answer, &error),
            "%s", error.message);
        g_autoptr(GString) json = g_string_new(nullptr);
        answer_write(&received, &answer, &domain, json);
        cr_expect_str_eq(json->str, exchanges[i].reply);
    }
}

Test(queries, a_reply_of_another_form_is_refused) {
    const struct {
        QueryKind kind;
        const char *reply;
    } replies[] = {
        {QUERY_MQ, ",\"ys\":\"1\""},
        {QUERY_MQ, ",\"ys\":\"101\""},
        {QUERY_MQ, ",\"y\":1"},
        {QUERY_EQ, ",\"unknown\":true"},
        {QUERY_EQ, ",\"equal\":false"},
        {QUERY_EQ, ",\"equal\":false,\"x\":\"01\""},
        {QUERY_EX, ",\"xs\":[\"01\"],\"ys\":\"11\""},
        {QUERY_PREDICT, ",\"ys\":\"\""},
        {QUERY_PREDICT, ",\"ys\":\"000\""},
    };
    Domain domain = {.n = 2};
    for (size_t i = 0; i < G_N_ELEMENTS(replies); i++) {
        g_auto(Answer) answer = {};
        answer_reset(&answer, &domain);
        g_autoptr(cJSON) reply = message(replies[i].reply);
        cr_expect_not(answer_read(reply, replies[i].kind, 2, &domain, &answer, &(Error){}), "%s",
                      replies[i].reply);
    }
}

Test(queries, the_most_examples_fit_in_a_line) {
    g_autofree char *escaped = g_strnfill(LIMIT_NAME_BYTES, '\1');
    Domain domains[] = {{.n = LIMIT_VARIABLES},
                        {.alphabet = names_new((const char *[]){escaped}, 1, &(Error){})}};
    Random random;
    random_init(&random, "most", "test", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++) {
        g_auto(Answer) answer = {};
        answer_reset(&answer, &domains[i]);
        Distribution longest = {.min = LONGEST_EXAMPLE, .max = LONGEST_EXAMPLE};
        distribution_draw(&longest, &domains[i], examples_limit(&domains[i]), &random, &answer.points);
        g_autoptr(GString) json = g_string_new(nullptr);
        answer_write(&(ReceivedQuery){.query.kind = QUERY_SHOW}, &answer, &domains[i], json);
        cr_expect(json->len > LIMIT_LINE_BYTES / 2 && json->len < LIMIT_LINE_BYTES);
        domain_clear(&domains[i]);
    }
}
