/* Targets and domains as JSON, the same in files and on the wire. */
#pragma once

#include "common/json.h"
#include "common/target.h"

enum { TARGET_FORMAT_VERSION = 1 };

/* Reads "n" and "variables", or "alphabet", whichever the class has. */
bool domain_read(const cJSON *object, const ConceptClass *class, Domain *domain, Error *error);
/* Writes the same members, each after a comma. */
void domain_write(const Domain *domain, GString *json);

/* Checks the class's promise too. Fails with ERROR_BAD_INPUT or ERROR_TOO_LARGE. */
Target *target_read(const cJSON *object, Error *error);
void target_write(const Target *target, GString *json);
