/* Automata from JSON, plain or packed. */
#include "common/dfa/internal.h"
#include "common/digits.h"
#include "common/json.h"

const char *const dfa_members[] = {"start", "accept", "delta", nullptr};

static bool read_state(const cJSON *item, uint32_t states, uint32_t *state) {
    double number = item->valuedouble;
    if ((item->type & 0xFF) != cJSON_Number || !(number >= 0 && number < states))
        return false;
    *state = (uint32_t)number;
    return *state == number;
}

#define NOT_A_STATE " must be a state: a whole number from 0 to %u"

static bool read_accept_list(const cJSON *accept, Dfa *dfa, Error *error) {
    size_t index = 0;
    for (const cJSON *item = accept->child; item; item = item->next, index++) {
        uint32_t state = 0;
        if (!read_state(item, dfa->states, &state))
            return error_set(error, ERROR_BAD_INPUT, "accept[%zu]" NOT_A_STATE, index, dfa->states - 1);
        dfa->accepts[state] = 1;
    }
    return true;
}

static bool read_accept_string(const char *text, Dfa *dfa, Error *error) {
    size_t states = dfa->states, valid = strspn(text, "01");
    if (text[valid])
        return error_set(error, ERROR_BAD_INPUT, "accept[%zu] must be the character 0 or 1", valid);
    if (valid != states)
        return error_set(error, ERROR_BAD_INPUT, "accept has %zu characters, and delta has %zu rows", valid,
                         states);
    uint8_t *accepts = dfa->accepts;
    for (size_t state = 0; state < states; state++)
        accepts[state] = text[state] & 1;
    return true;
}

static bool read_rows(const cJSON *delta, Dfa *dfa, Error *error) {
    uint32_t state = 0, *next = dfa->delta;
    for (const cJSON *row = delta->child; row; row = row->next, state++) {
        if (!cJSON_IsArray(row) || (uint32_t)cJSON_GetArraySize(row) != dfa->k)
            return error_set(error, ERROR_BAD_INPUT,
                             "delta[%u] must be an array of %u states, one for each symbol", state, dfa->k);
        uint32_t symbol = 0;
        for (const cJSON *item = row->child; item; item = item->next, symbol++)
            if (!read_state(item, dfa->states, next++))
                return error_set(error, ERROR_BAD_INPUT, "delta[%u][%u]" NOT_A_STATE, state, symbol,
                                 dfa->states - 1);
    }
    return true;
}

/* Returns how many were states. It is inlined for each width, so that the loop over digits unrolls. */
G_ALWAYS_INLINE static inline size_t unpack(const char *text, unsigned width, const Dfa *dfa) {
    uint32_t states = dfa->states, *delta = dfa->delta;
    size_t count = (size_t)states * dfa->k;
    for (size_t i = 0; i < count; i++)
        if ((delta[i] = digits_read(text + i * width, width)) >= states)
            return i;
    return count;
}

static bool read_packed_rows(const char *text, Dfa *dfa, Error *error) {
    unsigned width = digits_width(dfa->states);
    size_t count = (size_t)dfa->states * dfa->k, length = strlen(text);
    if (length != count * width)
        return error_set(error, ERROR_BAD_INPUT,
                         "delta has %zu characters; %u states and %u symbols take %zu", length, dfa->states,
                         dfa->k, count * width);
    size_t valid = width == 2   ? unpack(text, 2, dfa)
                   : width == 3 ? unpack(text, 3, dfa)
                                : unpack(text, width, dfa);
    return valid == count || error_set(error, ERROR_BAD_INPUT,
                                       "delta[%zu][%zu] must be a state from 0 to %u, in base-64 digits",
                                       valid / dfa->k, valid % dfa->k, dfa->states - 1);
}

static bool check_form(const cJSON *item, const char *what, Error *error) {
    return cJSON_IsArray(item) || cJSON_IsString(item) ||
           error_set(error, ERROR_BAD_INPUT, "%s %s", what,
                     item ? "must be an array, or a packed string" : "is missing");
}

static bool count_states(const cJSON *accept, const cJSON *delta, size_t *states, Error *error) {
    if (!check_form(accept, "accept", error) || !check_form(delta, "delta", error))
        return false;
    if (cJSON_IsString(delta) && !cJSON_IsString(accept))
        return error_set(error, ERROR_BAD_INPUT,
                         "with a packed delta, accept must be a string of one 0 or 1 a state");
    *states = cJSON_IsString(delta) ? strlen(accept->valuestring) : (size_t)cJSON_GetArraySize(delta);
    return *states > 0 || error_set(error, ERROR_BAD_INPUT, "%s is empty, and an automaton needs a state",
                                    cJSON_IsString(delta) ? "accept" : "delta");
}

void *dfa_read_members(const cJSON *file, const Domain *domain, Error *error) {
    const cJSON *accept = json_member(file, "accept"), *delta = json_member(file, "delta");
    size_t states = 0;
    int64_t start = 0;
    if (!count_states(accept, delta, &states, error) ||
        !dfa_check_size(states, domain->alphabet->count, error) ||
        !json_read_integer(json_member(file, "start"), "start", 0, (int64_t)states - 1, &start, error))
        return nullptr;

    g_autoptr(Dfa) dfa = dfa_new((uint32_t)states, domain->alphabet->count);
    dfa->start = (uint32_t)start;
    if (!(cJSON_IsString(accept) ? read_accept_string(accept->valuestring, dfa, error)
                                 : read_accept_list(accept, dfa, error)))
        return nullptr;
    if (!(cJSON_IsString(delta) ? read_packed_rows(delta->valuestring, dfa, error)
                                : read_rows(delta, dfa, error)))
        return nullptr;
    return g_steal_pointer(&dfa);
}

void *dfa_read(const cJSON *hypothesis, const Domain *domain, Error *error) {
    if (!cJSON_IsObject(hypothesis)) {
        error_set(error, ERROR_BAD_INPUT, "an automaton is an object with start, accept and delta");
        return nullptr;
    }
    return json_check_members(hypothesis, dfa_members, nullptr, error)
               ? dfa_read_members(hypothesis, domain, error)
               : nullptr;
}
