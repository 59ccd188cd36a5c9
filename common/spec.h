/* Specs, `NAME` or `NAME:key=value,...`, which name generators, adversaries and strategies. */
#pragma once

#include "common/error.h"
#include "common/limits.h"

#include <stdint.h>

enum { SPEC_PARAMETERS = 8 };

/* It points into itself, so pass it by address. Failures are ERROR_BAD_INPUT or ERROR_TOO_LARGE. */
typedef struct Spec {
    char text[LIMIT_SPEC_BYTES + 1];
    const char *name;
    const char *keys[SPEC_PARAMETERS], *values[SPEC_PARAMETERS];
    size_t count;
} Spec;

bool spec_parse(Spec *spec, const char *text, Error *error);
/* Refuses a key that does not stand in `usage`, such as "n=N[,k=2]". */
bool spec_fits_usage(const Spec *spec, const char *usage, Error *error);

/* NULL if the key is absent. */
const char *spec_text(const Spec *spec, const char *key);
bool spec_required(const Spec *spec, const char *key, uint32_t least, uint32_t most, uint32_t *value,
                   Error *error);
/* These two leave `*value` as it is if the key is absent. */
bool spec_optional(const Spec *spec, const char *key, uint32_t least, uint32_t most, uint32_t *value,
                   Error *error);
bool spec_optional_real(const Spec *spec, const char *key, double least, double most, double *value,
                        Error *error);
