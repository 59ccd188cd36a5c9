/* An input is a hypothesis. Whatever parses must print as something that parses and means the same. */
#include "common/json.h"
#include "common/target.h"
#include "tests/fuzz/fuzz.h"

static void check_class(const char *name, char *text) {
    Error error;
    const Domain domain = {.n = 200};
    const Representation *methods = class_named(name, &error)->representation;
    g_auto(Concept) first = {
        methods, methods->read(&(cJSON){.type = cJSON_String, .valuestring = text}, &domain, &error)};
    if (!first.value) {
        g_assert(g_utf8_validate(error.message, -1, nullptr));
        return;
    }
    g_autoptr(GString) printed = g_string_new(nullptr);
    methods->write(first.value, false, printed);
    g_autoptr(cJSON) json = cJSON_Parse(printed->str);
    g_auto(Concept) second = {methods, methods->read(json, &domain, &error)};
    g_assert(second.value);

    Random random;
    random_init(&random, "", "", 0);
    g_auto(Points) found = {};
    points_reset(&found, &domain);
    g_assert(!methods->differ(first.value, second.value, &(Preference){ORDER_FIRST, &random, 0}, &found));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    check_class("read-once", text);
    check_class("unate-dnf", text);
    return 0;
}
