#include "common/spec.h"

#include <string.h>

static bool add_parameter(Spec *spec, char *pair, Error *error) {
    char *key = g_strstrip(strsep(&pair, "="));
    if (!pair || !*key)
        return error_set(error, ERROR_BAD_INPUT, "%s: \"%s\" is not of the form key=value", spec->name, key);
    if (spec_text(spec, key))
        return error_set(error, ERROR_BAD_INPUT, "%s: %s is given twice", spec->name, key);
    if (spec->count == SPEC_PARAMETERS)
        return error_set(error, ERROR_BAD_INPUT, "%s: too many parameters", spec->name);
    spec->keys[spec->count] = key;
    spec->values[spec->count++] = g_strstrip(pair);
    return true;
}

bool spec_parse(Spec *spec, const char *text, Error *error) {
    if (g_strlcpy(spec->text, text, sizeof spec->text) >= sizeof spec->text)
        return error_set(error, ERROR_TOO_LARGE, "a spec has at most %d bytes", LIMIT_SPEC_BYTES);
    char *rest = spec->text;
    spec->name = g_strstrip(strsep(&rest, ":"));
    spec->count = 0;
    while (rest && *g_strchug(rest))
        if (!add_parameter(spec, strsep(&rest, ","), error))
            return false;
    return true;
}

static bool usage_has_key(const char *usage, const char *key) {
    size_t length = strlen(key);
    for (const char *at = strstr(usage, key); at; at = strstr(at + 1, key))
        if ((at == usage || strchr(":,[", at[-1])) && at[length] == '=')
            return true;
    return false;
}

bool spec_fits_usage(const Spec *spec, const char *usage, Error *error) {
    for (size_t i = 0; i < spec->count; i++)
        if (!usage_has_key(usage, spec->keys[i]))
            return error_set(error, ERROR_BAD_INPUT, "%s has no parameter \"%s\"; it takes %s", spec->name,
                             spec->keys[i], *usage ? usage : "none");
    return true;
}

const char *spec_text(const Spec *spec, const char *key) {
    for (size_t i = 0; i < spec->count; i++)
        if (strcmp(spec->keys[i], key) == 0)
            return spec->values[i];
    return nullptr;
}

bool spec_required(const Spec *spec, const char *key, uint32_t least, uint32_t most, uint32_t *value,
                   Error *error) {
    if (!spec_text(spec, key))
        return error_set(error, ERROR_BAD_INPUT, "%s needs %s=, a whole number from %u to %u", spec->name,
                         key, least, most);
    return spec_optional(spec, key, least, most, value, error);
}

bool spec_optional(const Spec *spec, const char *key, uint32_t least, uint32_t most, uint32_t *value,
                   Error *error) {
    const char *text = spec_text(spec, key);
    if (!text)
        return true;
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &number, nullptr))
        return error_set(error, g_ascii_strtod(text, nullptr) > most ? ERROR_TOO_LARGE : ERROR_BAD_INPUT,
                         "%s: %s=%s is not a whole number from %u to %u", spec->name, key, text, least, most);
    *value = (uint32_t)number;
    return true;
}

bool spec_optional_real(const Spec *spec, const char *key, double least, double most, double *value,
                        Error *error) {
    const char *text = spec_text(spec, key);
    if (!text)
        return true;
    char *end = nullptr;
    double number = g_ascii_strtod(text, &end);
    if (end == text || *end || !(number >= least && number <= most))
        return error_set(error, ERROR_BAD_INPUT, "%s: %s=%s is not a number from %g to %g", spec->name, key,
                         text, least, most);
    *value = number;
    return true;
}
