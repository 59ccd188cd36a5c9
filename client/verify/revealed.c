#include "client/verify/revealed.h"

#include "common/target_json.h"
#include "protocol/terms.h"

static const char *spec_of(const Transcript *transcript) {
    const cJSON *request = transcript->opening.request;
    const char *name = cJSON_GetStringValue(json_member(request, "target"));
    return name && strchr(name, ':') && !json_member(request, "definition") ? name : nullptr;
}

bool revealed_own_terms(const Transcript *transcript) {
    return spec_of(transcript) || json_member(transcript->opening.request, "definition");
}

static const cJSON *stated(const Exchange *exchange, const char *in_open, const char *in_verdict) {
    return strcmp(exchange->op, "open") == 0 ? json_member(exchange->request, in_open)
                                             : json_member(exchange->reply, in_verdict);
}

/* NULL without a generator and a seed, or from another version, whose generators may differ. */
static Target *drawn_again(const Transcript *transcript, const Exchange *exchange) {
    const char *version = cJSON_GetStringValue(json_member(transcript->header, "version"));
    const cJSON *seed = stated(exchange, "seed", "seed");
    Error ignored;
    Spec spec;
    if (!seed || !spec_of(transcript) || (version && strcmp(version, QUERENT_VERSION) != 0) ||
        !spec_parse(&spec, spec_of(transcript), &ignored))
        return nullptr;
    g_autofree char *text = label_read(seed, "seed", &ignored);
    return text ? target_generate(&spec, text, &ignored) : nullptr;
}

/* A broken line is a likelier cause than a hosted target, and would have hidden the verdict. */
static void explain_absence(const Transcript *transcript, Error *error) {
    Cursor cursor = transcript->body;
    g_auto(Exchange) exchange = {};
    do {
        if (!exchange_next(&cursor, &exchange, error)) {
            transcript_fail(transcript, cursor.line, error);
            return;
        }
    } while (exchange.json);
    if (json_member(transcript->opening.reply, "commitment")) {
        error_set(error, ERROR_BAD_INPUT,
                  "%s is a contest's run; after the end, give the organiser's reveal with --reveal FILE",
                  transcript->path);
        return;
    }
    error_set(error, ERROR_BAD_INPUT, "%s: %s; give the target with --target FILE", transcript->path,
              transcript->verdict.json ? "the run does not reveal its target"
                                       : "the run has no verdict, which might reveal its target");
}

Target *revealed_target(const Transcript *transcript, Error *error) {
    const Exchange *sources[] = {&transcript->opening, &transcript->verdict};
    for (size_t i = 0; i < G_N_ELEMENTS(sources) && sources[i]->json; i++) {
        const cJSON *definition = stated(sources[i], "definition", "target");
        Target *target = definition ? target_read(definition, error) : drawn_again(transcript, sources[i]);
        if (definition && !target)
            transcript_fail(transcript, sources[i]->line, error);
        if (definition || target)
            return target;
    }
    explain_absence(transcript, error);
    return nullptr;
}

static bool is_the_target(const Referee *referee, const Target *other) {
    const Domain *one = &referee->target->domain, *two = &other->domain;
    bool alike = one->n == two->n &&
                 (!one->alphabet || (two->alphabet && one->alphabet->count == two->alphabet->count));
    return alike && referee_equals(referee, &other->secret);
}

static bool keeps_the_seed(const Transcript *transcript, const Exchange *exchange) {
    Error ignored;
    g_autofree char *asked = label_read(json_member(transcript->opening.request, "seed"), "seed", &ignored);
    g_autofree char *told = label_read(stated(exchange, "seed", "seed"), "seed", &ignored);
    return !asked || !told || strcmp(asked, told) == 0;
}

bool revealed_agrees(const Transcript *transcript, const Exchange *exchange, const Referee *referee,
                     Error *error) {
    const cJSON *definition = stated(exchange, "definition", "target");
    g_autoptr(Target) defined = definition ? target_read(definition, error) : nullptr;
    if (definition && !defined)
        return error_recode(error, ERROR_NOT_LEARNED);
    if (defined && !is_the_target(referee, defined))
        return WRONG(error, "this line states another target than the one being checked");
    if (!keeps_the_seed(transcript, exchange))
        return WRONG(error, "the seed is not the one that was asked for");
    g_autoptr(Target) drawn = drawn_again(transcript, exchange);
    return !drawn || is_the_target(referee, drawn) ||
           WRONG(error, "the spec and this seed give another target than the one being checked");
}
