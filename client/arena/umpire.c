#include "client/arena/umpire.h"

#include "client/arena/confine.h"

#include <math.h>

void umpire_clear(Umpire *umpire) {
    worker_stop(&umpire->worker);
    if (umpire->server)
        private_server_stop(umpire->server);
    else
        session_free(umpire->session);
    umpire->server = nullptr;
    umpire->session = nullptr;
}

static bool connect_somewhere(Umpire *umpire, Error *error) {
    const Venue *venue = umpire->venue;
    if (!umpire->session && !venue->addresses) {
        umpire->server = private_server_start(&(PrivateOptions){.for_tickets = umpire->plan->outside}, error);
        umpire->session = umpire->server ? umpire->server->session : nullptr;
    }
    size_t count = venue->addresses && !umpire->session ? g_strv_length(venue->addresses) : 0;
    for (size_t i = 0; i < count && !umpire->session; i++) {
        Endpoint endpoint = venue->credentials;
        endpoint.address = venue->addresses[(umpire->preferred + i) % count];
        umpire->session = session_connect(&endpoint, error);
        if (!umpire->session && error->code != ERROR_CONNECTION)
            break;
    }
    return umpire->session != nullptr;
}

static const char *ticket_of(const cJSON *issued) {
    return cJSON_GetStringValue(json_member(issued, "ticket"));
}

static cJSON *issue(Umpire *umpire, const Family *family, const Terms *terms, Error *error) {
    if (!connect_somewhere(umpire, error))
        return nullptr;
    g_autoptr(GString) members = g_string_new(nullptr);
    terms_write(terms, members);
    if (family->definition)
        json_write_raw(g_string_append(members, ",\"definition\":"), family->definition);
    g_autoptr(cJSON) issued = session_call(umpire->session, "issue", members->str, error);
    if (issued && !ticket_of(issued))
        error_set(error, ERROR_CONNECTION, "the server issued no ticket");
    return ticket_of(issued) ? g_steal_pointer(&issued) : nullptr;
}

static cJSON *redeem(Umpire *umpire, const cJSON *issued, Error *error) {
    g_autoptr(GString) members = g_string_new(nullptr);
    json_write_text_member(members, "ticket", ticket_of(issued));
    return session_call(umpire->session, "result", members->str, error);
}

/* Whether the server objected to the terms, and not to the arena or the moment. */
static bool is_objection(const Error *error) {
    return error->code != ERROR_CONNECTION && error->code != ERROR_UNAVAILABLE &&
           error->code != ERROR_UNAUTHORIZED && error->code != ERROR_BAD_INPUT;
}

/* Tries a family at one size under the grid's terms, or under those of them that `trial` has. */
static bool try_terms(Umpire *umpire, const Family *family, size_t size, Terms trial, Error *error) {
    g_auto(Terms) own = cell_terms(&(Cell){.family = family, .size = size}, "");
    trial.target = own.target;
    trial.seed = own.seed;
    g_autoptr(cJSON) issued = issue(umpire, family, &trial, error);
    g_autoptr(cJSON) ended = issued ? redeem(umpire, issued, error) : nullptr;
    return ended != nullptr;
}

static bool blame(const Umpire *umpire, const char *place, Error *error) {
    if (!is_objection(error))
        return false;
    error->code = ERROR_BAD_INPUT;
    return error_at(error, "%s: %s", umpire->plan->path, place);
}

/* Terms that suit only some targets make skipped rows. Those that suit none are a mistake. */
static bool check_suits_some(Umpire *umpire, const Grid *grid, Terms trial, const char *setting,
                             Error *error) {
    bool tried = false;
    for (size_t i = 0; i < umpire->plan->families.count; i++) {
        const Family *family = &umpire->plan->families.items[i];
        if (family->grid != grid || (family->adaptive && trial.strategy))
            continue;
        if (try_terms(umpire, family, 0, trial, error))
            return true;
        if (!is_objection(error))
            return false;
        tried = true;
    }
    g_autofree char *place = g_strdup_printf("%s of \"%s\"", setting, grid->name);
    return !tried || blame(umpire, json_member(umpire->plan->json, "grids") ? place : setting, error);
}

static bool check_grid(Umpire *umpire, const Grid *grid, Error *error) {
    for (guint i = 0; i < grid->strategies->len; i++) {
        g_autofree char *setting = g_strdup_printf("strategies[%u]", i);
        if (!check_suits_some(umpire, grid, (Terms){.strategy = grid->strategies->pdata[i]}, setting, error))
            return false;
    }
    Terms queries = {.queries = grid->terms.queries},
          distribution = {.distribution = grid->terms.distribution};
    if ((queries.queries && !check_suits_some(umpire, grid, queries, "queries", error)) ||
        (distribution.distribution && !check_suits_some(umpire, grid, distribution, "distribution", error)))
        return false;
    return !grid->outside || !grid->confine || confine_check(error);
}

/* A server that is down is passed over here, and in the sweep. */
static bool check_closed_to_strangers(const Venue *venue, Error *error) {
    for (char **address = venue->addresses; address && *address; address++) {
        Endpoint stranger = {*address, nullptr, venue->credentials.pin, venue->credentials.ca_file};
        g_autoptr(Session) session = session_connect(&stranger, error);
        g_autoptr(cJSON) reply = session ? session_call(session, "targets", nullptr, error) : nullptr;
        if (reply)
            return error_set(error, ERROR_BAD_INPUT,
                             "%s would answer outside learners without a ticket; start it with --tokens",
                             *address);
    }
    return true;
}

bool umpire_check_plan(Umpire *umpire, Error *error) {
    const Plan *plan = umpire->plan;
    for (size_t i = 0; i < plan->families.count; i++) {
        const Family *family = &plan->families.items[i];
        for (size_t size = 0; size < family->sizes.count; size++)
            if (!try_terms(umpire, family, size, (Terms){}, error))
                return blame(umpire, family->place, error);
    }
    for (size_t i = 0; i < plan->grids.count; i++)
        if (!check_grid(umpire, plan->grids.items[i], error))
            return false;
    return !plan->outside || check_closed_to_strangers(umpire->venue, error);
}

/* The verdict is the server's, however the learner ended. */
static void judge(Result *result, const cJSON *ended, const Grid *grid) {
    result_absorb(result, ended);
    if (g_strcmp0(cJSON_GetStringValue(json_member(ended, "state")), "submitted") == 0) {
        if (result->outcome != OUTCOME_APPROXIMATE) /* which only a worker can have found */
            result->outcome = cJSON_IsTrue(json_member(ended, "correct")) ? OUTCOME_CORRECT : OUTCOME_WRONG;
        error_set(&result->error, ERROR_NOT_LEARNED, "the hypothesis is not the target");
    } else if (result->outcome == OUTCOME_TIMEOUT) {
        error_set(&result->error, ERROR_NOT_LEARNED, "it reached the limit of %g seconds", grid->seconds);
    }
    if (cJSON_IsTrue(json_member(ended, "exhausted")) && !outcome_is_success(result->outcome) &&
        result->outcome != OUTCOME_BUDGET) {
        result->outcome = OUTCOME_BUDGET;
        error_at(&result->error, "the budget ran out");
    }
}

/* Notes what the ticket is for, and whether the entrant can play it. */
static bool fits(const Entrant *entrant, const cJSON *issued, Result *result) {
    Oracle described = {};
    if (!oracle_describe(&described, issued, &result->error))
        return false;
    result_describe(result, &described);
    domain_clear(&described.domain);
    if (entrant->command)
        return true;
    const Learner *learner = learner_choose(entrant->learner, &entrant->options, described.class,
                                            described.queries, &result->error);
    if (learner)
        g_strlcpy(result->algorithm, learner->name, sizeof result->algorithm);
    return learner != nullptr;
}

static bool play(Umpire *umpire, Match *match, Result *result, Error *error) {
    int64_t start = g_get_monotonic_time();
    match->deadline.time = start + (int64_t)(match->grid->seconds * G_USEC_PER_SEC);
    bool played = match->entrant->command ? outside_play(match, result, error)
                                          : worker_play(&umpire->worker, match, result, error);
    if (isnan(result->seconds))
        result->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return played;
}

/* A server that is lost in a run costs that run, and the next one starts afresh. */
static bool note_loss(Umpire *umpire, Result *result, const Error *error) {
    result_fail(result, error);
    umpire_clear(umpire);
    return true;
}

bool umpire_run(Umpire *umpire, const Folder *folder, const Cell *cell, const Terms *terms, int stop,
                Result *result, Error *error) {
    const Grid *grid = cell->family->grid;
    *result = result_new(terms);
    g_autoptr(cJSON) issued = issue(umpire, cell->family, terms, error);
    if (!issued && umpire->session && !is_objection(error)) {
        umpire_clear(umpire);
        issued = issue(umpire, cell->family, terms, error);
    }
    if (!issued) {
        result->outcome = OUTCOME_SKIPPED;
        result->error = *error;
        return is_objection(error);
    }

    const Entrant *entrant = &grid->entrants.items[cell->entrant];
    Endpoint endpoint = umpire->server ? umpire->server->endpoint : umpire->session->endpoint;
    if (umpire->server && entrant->command)
        endpoint.address = umpire->server->ticket_address;
    Match match = {umpire->plan, folder, grid, entrant, &endpoint, ticket_of(issued), {.stop = stop}};
    bool fitting = fits(entrant, issued, result);
    if (fitting && !play(umpire, &match, result, error))
        return false;
    g_autoptr(cJSON) ended = redeem(umpire, issued, error);
    if (!ended)
        return note_loss(umpire, result, error);
    if (fitting)
        judge(result, ended, grid);
    else
        result->outcome = OUTCOME_SKIPPED;
    return true;
}
