#include "protocol/queries.h"

#include "protocol/batches.h"

void received_query_free(ReceivedQuery *received) {
    points_free(&received->points);
    sets_free(&received->sets);
    concept_clear(&received->hypothesis);
    array_free(&received->predictions);
}

static bool read_vectors(const cJSON *request, const Domain *domain, ReceivedQuery *received, Error *error) {
    Vectors *vectors = &received->points.vectors;
    const cJSON *xs = json_member(request, "xs"), *packed = json_member(request, "packed");
    if (xs)
        return vectors_read_list(xs, vectors, error);
    if (packed)
        return vectors_read_packed(packed, vectors, error);
    if (json_member(request, "prefixes"))
        return error_set(error, ERROR_BAD_INPUT,
                         "prefixes and suffixes are for words; this target has %u variables", domain->n);
    return vectors_read_flips(json_member(request, "base"), json_member(request, "flips"), vectors, error);
}

static bool read_words(const cJSON *request, const Domain *domain, ReceivedQuery *received, Error *error) {
    Words *words = &received->points.words;
    const cJSON *xs = json_member(request, "xs"), *packed = json_member(request, "packed");
    if (xs)
        return words_read_list(xs, "xs", domain->alphabet, words, error);
    if (packed)
        return words_read_packed(packed, "packed", domain->alphabet, words, error);
    if (json_member(request, "base"))
        return error_set(error, ERROR_BAD_INPUT,
                         "base and flips are for vectors; this target has an alphabet");
    return words_read_product(json_member(request, "prefixes"), json_member(request, "suffixes"),
                              domain->alphabet, words, error);
}

static bool read_point(const cJSON *x, const Domain *domain, Points *points, Error *error) {
    return domain->alphabet ? word_read(x, PLACE_OF("x"), domain->alphabet, &points->words, error)
                            : vector_read(x, PLACE_OF("x"), &points->vectors, error);
}

static bool read_point_list(const cJSON *xs, const Domain *domain, Points *points, Error *error) {
    return domain->alphabet ? words_read_list(xs, "xs", domain->alphabet, &points->words, error)
                            : vectors_read_list(xs, &points->vectors, error);
}

static bool read_points(const cJSON *request, const ConceptClass *, const Domain *domain,
                        ReceivedQuery *received, Error *error) {
    received->query.points = &received->points;
    points_reset(&received->points, domain);
    const cJSON *x = json_member(request, "x");
    received->single = x != nullptr;
    if (x)
        return read_point(x, domain, &received->points, error);
    return (domain->alphabet ? read_words : read_vectors)(request, domain, received, error);
}

static bool read_sets(const cJSON *request, const ConceptClass *, const Domain *domain,
                      ReceivedQuery *received, Error *error) {
    received->query.sets = &received->sets;
    sets_reset(&received->sets);
    const cJSON *literals = json_member(request, "literals");
    received->single = literals != nullptr;
    if (literals)
        return literals_read(literals, PLACE_OF("literals"), domain->n, true, &received->sets, error);
    const cJSON *sets = json_member(request, "sets");
    if (cJSON_IsString(sets))
        return sets_read_packed(sets->valuestring, domain->n, &received->sets, error);
    return sets_read_list(sets, "sets", domain->n, true, &received->sets, error);
}

static bool read_hypothesis(const cJSON *request, const ConceptClass *class, const Domain *domain,
                            ReceivedQuery *received, Error *error) {
    concept_clear(&received->hypothesis);
    received->hypothesis = (Concept){class->representation,
                                     class->representation->read(json_member(request, "h"), domain, error)};
    received->query.hypothesis = &received->hypothesis;
    return received->hypothesis.value || error_at(error, "h");
}

static bool read_assignments(const cJSON *request, const ConceptClass *class, const Domain *domain,
                             ReceivedQuery *received, Error *error) {
    int64_t value = 0;
    if (!json_read_integer(json_member(request, "value"), "value", 0, 1, &value, error))
        return false;
    received->query.value = value;
    return read_sets(request, class, domain, received, error);
}

static bool check_examples(size_t count, const Domain *domain, Error *error) {
    return count <= examples_limit(domain) ||
           error_set(error, ERROR_TOO_LARGE, "a request has at most %zu examples of this target",
                     examples_limit(domain));
}

static bool read_count(const cJSON *request, const ConceptClass *, const Domain *domain,
                       ReceivedQuery *received, Error *error) {
    const cJSON *item = json_member(request, "count");
    int64_t count = 1;
    if (item && !json_read_integer(item, "count", 0, JSON_INTEGER_MAX, &count, error))
        return false;
    received->single = !item;
    received->query.count = (size_t)count;
    return check_examples(received->query.count, domain, error);
}

static bool read_predictions(const cJSON *request, const ConceptClass *, const Domain *domain,
                             ReceivedQuery *received, Error *error) {
    received->single = json_member(request, "y") != nullptr;
    received->predictions.count = 0;
    if (!labels_read(request, 0, SIZE_MAX, &received->predictions, error))
        return false;
    received->query.predictions = received->predictions.items;
    received->query.count = received->predictions.count;
    return check_examples(received->query.count, domain, error);
}

static size_t write_points(const Query *query, size_t start, const Domain *domain, GString *json) {
    return domain->alphabet ? words_write(&query->points->words, start, domain->alphabet, json)
                            : vectors_write(&query->points->vectors, start, json);
}

static size_t write_sets(const Query *query, size_t start, const Domain *domain, GString *json) {
    return sets_write(query->sets, start, domain->n, json);
}

static size_t write_hypothesis(const Query *query, size_t, const Domain *, GString *json) {
    json_write_raw(json, ",\"h\":");
    query->hypothesis->representation->write(query->hypothesis->value, true, json);
    return 1;
}

static size_t write_assignments(const Query *query, size_t start, const Domain *domain, GString *json) {
    json_write_raw(json, query->value ? ",\"value\":1" : ",\"value\":0");
    return write_sets(query, start, domain, json);
}

static size_t write_count(const Query *query, size_t start, const Domain *domain, GString *json) {
    size_t count = MIN(query->count - start, examples_limit(domain));
    g_string_append_printf(json, ",\"count\":%zu", count);
    return count;
}

/* Never in parts, since a later part would go on past a mistake in an earlier one. */
static size_t write_predictions(const Query *query, size_t start, const Domain *, GString *json) {
    labels_write(query->predictions + start, query->count - start, false, json);
    return query->count - start;
}

static void write_labels(const ReceivedQuery *received, const Answer *answer, const Domain *, GString *json) {
    labels_write(answer->labels.items, answer->labels.count, received->single, json);
}

static void write_point(const Points *points, size_t index, const Domain *domain, GString *json) {
    if (domain->alphabet)
        word_write(words_at(&points->words, index), domain->alphabet, json);
    else
        vector_write(vectors_at(&points->vectors, index), domain->n, json);
}

static void write_verdict(const ReceivedQuery *received, const Answer *answer, const Domain *domain,
                          GString *json) {
    if (answer->unknown) {
        json_write_raw(json, ",\"unknown\":true");
        return;
    }
    g_string_append_printf(json, ",\"%s\":%s", query_kinds[received->query.kind].verdict,
                           answer->holds ? "true" : "false");
    if (answer->holds)
        return;
    json_write_raw(json, ",\"x\":");
    write_point(&answer->points, 0, domain, json);
    labels_write(answer->labels.items, 1, true, json);
}

static void write_drawn(const ReceivedQuery *received, const Answer *answer, const Domain *domain,
                        GString *json) {
    json_write_raw(json, received->single ? ",\"x\":" : ",\"xs\":[");
    for (size_t i = 0; i < points_count(&answer->points); i++) {
        if (i > 0)
            g_string_append_c(json, ',');
        write_point(&answer->points, i, domain, json);
    }
    if (!received->single)
        g_string_append_c(json, ']');
    if (received->query.kind != QUERY_SHOW)
        write_labels(received, answer, domain, json);
}

static void write_outcome(const ReceivedQuery *received, const Answer *answer, const Domain *domain,
                          GString *json) {
    write_labels(received, answer, domain, json);
    json_write_raw(json,
                   answer_is_mistake(&received->query, answer) ? ",\"mistake\":true" : ",\"mistake\":false");
}

static bool read_labels(const cJSON *reply, QueryKind, size_t count, const Domain *, Answer *answer,
                        Error *error) {
    return labels_read(reply, count, count, &answer->labels, error);
}

static bool read_outcome(const cJSON *reply, QueryKind, size_t count, const Domain *, Answer *answer,
                         Error *error) {
    return labels_read(reply, MIN(count, 1), count, &answer->labels, error);
}

static bool read_drawn(const cJSON *reply, QueryKind kind, size_t count, const Domain *domain, Answer *answer,
                       Error *error) {
    const cJSON *xs = json_member(reply, "xs");
    size_t before = points_count(&answer->points);
    if (!(xs ? read_point_list(xs, domain, &answer->points, error)
             : read_point(json_member(reply, "x"), domain, &answer->points, error)))
        return false;
    if (points_count(&answer->points) - before != count)
        return error_set(error, ERROR_BAD_INPUT, "xs must hold %zu examples", count);
    return kind == QUERY_SHOW || labels_read(reply, count, count, &answer->labels, error);
}

static bool read_verdict(const cJSON *reply, QueryKind kind, size_t, const Domain *domain, Answer *answer,
                         Error *error) {
    const cJSON *verdict = json_member(reply, query_kinds[kind].verdict);
    answer->unknown = kind != QUERY_EQ && cJSON_IsTrue(json_member(reply, "unknown"));
    if (answer->unknown)
        return true;
    if (!cJSON_IsBool(verdict))
        return error_set(error, ERROR_BAD_INPUT, "%s must be true or false", query_kinds[kind].verdict);
    answer->holds = cJSON_IsTrue(verdict);
    return answer->holds || (read_point(json_member(reply, "x"), domain, &answer->points, error) &&
                             labels_read(reply, 1, 1, &answer->labels, error));
}

typedef struct ShapeCodec {
    const char *const *fields;
    /* The ways to state the query; a request takes exactly one. Each lists its fields, ending with NULL. */
    const char *forms[6][3];
    ErrorCode refusal;
    bool may_be_bare; /* a request may also have none of the fields */
    bool (*read_query)(const cJSON *, const ConceptClass *, const Domain *, ReceivedQuery *, Error *);
    size_t (*write_query)(const Query *, size_t, const Domain *, GString *);
    void (*write_answer)(const ReceivedQuery *, const Answer *, const Domain *, GString *);
    bool (*read_answer)(const cJSON *, QueryKind, size_t, const Domain *, Answer *, Error *);
} ShapeCodec;

static const ShapeCodec codecs[] = {
    [SHAPE_POINTS] = {.fields = (const char *const[]){"x", "xs", "packed", "base", "flips", "prefixes",
                                                      "suffixes", nullptr},
                      .forms = {{"x"}, {"xs"}, {"packed"}, {"base", "flips"}, {"prefixes", "suffixes"}},
                      .refusal = ERROR_BAD_QUERY,
                      .read_query = read_points,
                      .write_query = write_points,
                      .write_answer = write_labels,
                      .read_answer = read_labels},
    [SHAPE_SETS] = {.fields = (const char *const[]){"literals", "sets", nullptr},
                    .forms = {{"literals"}, {"sets"}},
                    .refusal = ERROR_BAD_QUERY,
                    .read_query = read_sets,
                    .write_query = write_sets,
                    .write_answer = write_labels,
                    .read_answer = read_labels},
    [SHAPE_HYPOTHESIS] = {.fields = (const char *const[]){"h", nullptr},
                          .forms = {{"h"}},
                          .refusal = ERROR_BAD_HYPOTHESIS,
                          .read_query = read_hypothesis,
                          .write_query = write_hypothesis,
                          .write_answer = write_verdict,
                          .read_answer = read_verdict},
    [SHAPE_ASSIGNMENTS] = {.fields = (const char *const[]){"literals", "sets", "value", nullptr},
                           .forms = {{"literals", "value"}, {"sets", "value"}},
                           .refusal = ERROR_BAD_QUERY,
                           .read_query = read_assignments,
                           .write_query = write_assignments,
                           .write_answer = write_labels,
                           .read_answer = read_labels},
    [SHAPE_EXAMPLES] = {.fields = (const char *const[]){"count", nullptr},
                        .forms = {{"count"}},
                        .refusal = ERROR_BAD_QUERY,
                        .may_be_bare = true,
                        .read_query = read_count,
                        .write_query = write_count,
                        .write_answer = write_drawn,
                        .read_answer = read_drawn},
    [SHAPE_PREDICTIONS] = {.fields = (const char *const[]){"y", "ys", nullptr},
                           .forms = {{"y"}, {"ys"}},
                           .refusal = ERROR_BAD_QUERY,
                           .read_query = read_predictions,
                           .write_query = write_predictions,
                           .write_answer = write_outcome,
                           .read_answer = read_outcome},
};

static const ShapeCodec *codec_of(QueryKind kind) {
    return &codecs[query_kinds[kind].shape];
}

const char *const *query_fields(QueryKind kind) {
    return codec_of(kind)->fields;
}

/* The request's fields are known to be valid and distinct, so counting them finds any of another form. */
static bool check_form(const cJSON *request, const ShapeCodec *codec, Error *error) {
    int stated =
        cJSON_GetArraySize(request) - 1 - !!json_member(request, "id") - !!json_member(request, "seq");
    if (stated == 0 && codec->may_be_bare)
        return true;
    for (size_t i = 0; codec->forms[i][0]; i++) {
        const char *const *form = codec->forms[i];
        if (stated == (form[1] ? 2 : 1) && json_member(request, form[0]) &&
            (!form[1] || json_member(request, form[1])))
            return true;
    }
    g_autoptr(GString) forms = g_string_new(nullptr);
    for (size_t i = 0; codec->forms[i][0]; i++)
        g_string_append_printf(forms, "%s%s%s%s", i ? ", or " : "", codec->forms[i][0],
                               codec->forms[i][1] ? " with " : "",
                               codec->forms[i][1] ? codec->forms[i][1] : "");
    return error_set(error, ERROR_BAD_REQUEST, "this request needs %s%s", forms->str,
                     stated > 0 && codec->forms[1][0] ? ", and only one of these" : "");
}

uint64_t query_reading_cost(const cJSON *request, size_t line_length, const Domain *domain) {
    enum { FORMULA_BYTE = 30, PACKED_BYTE = 1, SYMBOL_BYTE = 15 };
    if (json_member(request, "prefixes"))
        return line_length * line_length;
    if (json_member(request, "flips"))
        return line_length * (1 + bits_blocks(domain->n) / 4);
    const cJSON *hypothesis = json_member(request, "h");
    if (hypothesis)
        return cJSON_IsString(hypothesis) ? line_length * FORMULA_BYTE + domain->n
                                          : line_length * PACKED_BYTE;
    return line_length * (domain->alphabet && !json_member(request, "packed") ? SYMBOL_BYTE : PACKED_BYTE);
}

bool query_read(const cJSON *request, QueryKind kind, const ConceptClass *class, const Domain *domain,
                ReceivedQuery *received, Error *error) {
    const ShapeCodec *codec = codec_of(kind);
    received->query = (Query){.kind = kind};
    return check_form(request, codec, error) && (codec->read_query(request, class, domain, received, error) ||
                                                 error_recode(error, codec->refusal));
}

size_t query_write(const Query *query, size_t start, const Domain *domain, GString *json) {
    return codec_of(query->kind)->write_query(query, start, domain, json);
}

void answer_write(const ReceivedQuery *received, const Answer *answer, const Domain *domain, GString *json) {
    codec_of(received->query.kind)->write_answer(received, answer, domain, json);
}

bool answer_read(const cJSON *reply, QueryKind kind, size_t count, const Domain *domain, Answer *answer,
                 Error *error) {
    return codec_of(kind)->read_answer(reply, kind, count, domain, answer, error);
}
