#include "common/target_json.h"

static bool read_alphabet(const cJSON *object, Domain *domain, Error *error) {
    g_autoptr(Names) alphabet =
        json_read_names(json_member(object, "alphabet"), "alphabet", LIMIT_ALPHABET, error);
    if (!alphabet)
        return false;
    if (alphabet->count == 0)
        return error_set(error, ERROR_BAD_INPUT, "alphabet is empty");
    *domain = (Domain){.alphabet = g_steal_pointer(&alphabet)};
    return true;
}

static bool read_variables(const cJSON *object, Domain *domain, Error *error) {
    int64_t n = 0;
    if (!json_read_integer(json_member(object, "n"), "n", 1, LIMIT_VARIABLES, &n, error))
        return false;
    const cJSON *listed = json_member(object, "variables");
    g_autoptr(Names) variables =
        listed ? json_read_names(listed, "variables", LIMIT_VARIABLES, error) : nullptr;
    if (listed && !variables)
        return false;
    if (variables && variables->count != n)
        return error_set(error, ERROR_BAD_INPUT, "variables has %u names, and n is %d", variables->count,
                         (int)n);
    *domain = (Domain){.n = (uint32_t)n, .variables = g_steal_pointer(&variables)};
    return true;
}

bool domain_read(const cJSON *object, const ConceptClass *class, Domain *domain, Error *error) {
    return (class->representation->over_words ? read_alphabet : read_variables)(object, domain, error);
}

void domain_write(const Domain *domain, GString *json) {
    if (domain->alphabet) {
        json_write_raw(json, ",\"alphabet\":");
        json_write_names(json, domain->alphabet);
        return;
    }
    g_string_append_printf(json, ",\"n\":%u", domain->n);
    if (domain->variables) {
        json_write_raw(json, ",\"variables\":");
        json_write_names(json, domain->variables);
    }
}

static const ConceptClass *read_class(const cJSON *object, Error *error) {
    static const char *const vector_members[] = {"version", "class", "n", "variables", nullptr};
    static const char *const word_members[] = {"version", "class", "alphabet", nullptr};
    if (!cJSON_IsObject(object)) {
        error_set(error, ERROR_BAD_INPUT, "expected a JSON object that holds a target");
        return nullptr;
    }
    if (!json_check_version(object, "version", TARGET_FORMAT_VERSION, error))
        return nullptr;
    const char *name = json_read_string(json_member(object, "class"), "class", error);
    const ConceptClass *class = name ? class_named(name, error) : nullptr;
    if (!class)
        return nullptr;
    const Representation *representation = class->representation;
    const char *const *members = representation->over_words ? word_members : vector_members;
    return json_check_members(object, members, representation->members, error) ? class : nullptr;
}

Target *target_read(const cJSON *object, Error *error) {
    const ConceptClass *class = read_class(object, error);
    Domain domain;
    if (!class || !domain_read(object, class, &domain, error))
        return nullptr;
    void *value = class->representation->read_members(object, &domain, error);
    g_autoptr(Target) target = value ? target_new(class, &domain, value) : nullptr;
    domain_clear(&domain);
    if (target && class->admits && !class->admits(value, error))
        return nullptr;
    return g_steal_pointer(&target);
}

void target_write(const Target *target, GString *json) {
    g_string_append_printf(json, "{\"version\":%d,\"class\":\"%s\"", TARGET_FORMAT_VERSION,
                           target->class->name);
    domain_write(&target->domain, json);
    target->secret.representation->write_members(target->secret.value, json);
    g_string_append_c(json, '}');
}
