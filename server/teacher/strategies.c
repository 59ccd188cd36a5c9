/* The strategies that a representation serves by itself, given the order that is wanted. */
#include "server/teacher/strategy.h"

#include <string.h>

enum { DEFAULT_LONG_LENGTH = 100, MOST_LONG_LENGTH = 100000 };

static bool differ_in_order(const Target *target, const Concept *hypothesis, const Preference *preference,
                            Points *found) {
    return target->secret.representation->differ(target->secret.value, hypothesis->value, preference, found);
}

static bool configure_long(const Spec *spec, Preference *preference, Error *error) {
    preference->length = DEFAULT_LONG_LENGTH;
    return spec_optional(spec, "length", 0, MOST_LONG_LENGTH, &preference->length, error);
}

const Strategy strategy_first = {
    .name = "first",
    .usage = "",
    .summary = "the smallest counterexample (the default)",
    .for_vectors = true,
    .for_words = true,
    .order = ORDER_FIRST,
    .differ = differ_in_order,
};

const Strategy strategy_last = {
    .name = "last",
    .usage = "",
    .summary = "the largest vector",
    .for_vectors = true,
    .order = ORDER_LAST,
    .differ = differ_in_order,
};

const Strategy strategy_random = {
    .name = "random",
    .usage = "",
    .summary = "a random counterexample, drawn from the seed",
    .for_vectors = true,
    .for_words = true,
    .order = ORDER_RANDOM,
    .differ = differ_in_order,
};

const Strategy strategy_long = {
    .name = "long",
    .usage = "[length=100]",
    .summary = "a random word, padded to the length where the automata allow it",
    .for_words = true,
    .order = ORDER_LONG,
    .configure = configure_long,
    .differ = differ_in_order,
};

static bool serves(const Strategy *strategy, const ConceptClass *class) {
    return class->representation->over_words ? strategy->for_words : strategy->for_vectors;
}

static const Strategy *strategy_named(const char *name, const ConceptClass *class, Error *error) {
    for (const Strategy *const *row = strategy_table; *row; row++)
        if (serves(*row, class) && strcmp((*row)->name, name) == 0)
            return *row;
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (const Strategy *const *row = strategy_table; *row; row++)
        if (serves(*row, class))
            g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", (*row)->name);
    error_set(error, ERROR_BAD_INPUT,
              "there is no strategy \"%.60s\" for the class %s; its strategies are %s", name, class->name,
              valid->str);
    return nullptr;
}

static char *spec_without_spaces(const Spec *spec) {
    GString *text = g_string_new(spec->name);
    for (size_t i = 0; i < spec->count; i++)
        g_string_append_printf(text, "%c%s=%s", i ? ',' : ':', spec->keys[i], spec->values[i]);
    return g_string_free(text, false);
}

char *strategy_choose(const char *text, const ConceptClass *class, const Strategy **strategy,
                      Preference *preference, Error *error) {
    Spec spec;
    if (!spec_parse(&spec, text ? text : strategy_first.name, error))
        return nullptr;
    const Strategy *named = strategy_named(spec.name, class, error);
    if (!named || !spec_fits_usage(&spec, named->usage, error))
        return nullptr;
    *strategy = named;
    *preference = (Preference){.order = named->order};
    if (named->configure && !named->configure(&spec, preference, error))
        return nullptr;
    return spec_without_spaces(&spec);
}
