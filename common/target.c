#include "common/target.h"

#include <string.h>

const ConceptClass *class_named(const char *name, Error *error) {
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (const ConceptClass *const *row = class_table; *row; row++) {
        if (strcmp((*row)->name, name) == 0)
            return *row;
        g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", (*row)->name);
    }
    error_set(error, ERROR_BAD_INPUT, "there is no class \"%.60s\"; the classes are %s", name, valid->str);
    return nullptr;
}

Target *target_new(const ConceptClass *class, const Domain *domain, void *value) {
    Target *target = g_atomic_rc_box_new(Target);
    *target = (Target){class, domain_copy(domain), {class->representation, value}};
    return target;
}

Target *target_ref(Target *target) {
    return g_atomic_rc_box_acquire(target);
}

static void clear_target(void *data) {
    Target *target = data;
    concept_clear(&target->secret);
    domain_clear(&target->domain);
}

void target_unref(Target *target) {
    if (target)
        g_atomic_rc_box_release_full(target, clear_target);
}

static const Generator *generator_named(const ConceptClass *class, const char *name, Error *error) {
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (const Generator *generator = class->generators; generator->name; generator++) {
        if (strcmp(generator->name, name) == 0)
            return generator;
        g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", generator->name);
    }
    error_set(error, ERROR_BAD_INPUT, "there is no generator \"%s/%.60s\"; those of %s are %s", class->name,
              name, class->name, valid->str);
    return nullptr;
}

Target *target_generate(const Spec *spec, const char *seed, Error *error) {
    g_auto(GStrv) parts = g_strsplit(spec->name, "/", 2);
    const ConceptClass *class = class_named(parts[0] ? parts[0] : "", error);
    const Generator *generator = class ? generator_named(class, parts[1] ? parts[1] : "", error) : nullptr;
    if (!generator) {
        error_recode(error, ERROR_UNKNOWN_TARGET);
        return nullptr;
    }
    if (!spec_fits_usage(spec, generator->usage, error))
        return nullptr;

    Random random;
    random_init(&random, seed, "target", 0);
    Domain domain = {};
    void *value = generator->generate(spec, class, &random, &domain, error);
    Target *target = value ? target_new(class, &domain, value) : nullptr;
    domain_clear(&domain);
    return target;
}
