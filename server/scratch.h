/* Memory for a request's JSON, which is taken in order and given back all at once. */
#pragma once

#include "common/json.h"
#include "protocol/lines.h"

/* A zeroed one is empty. */
typedef struct Scratch {
    ARRAY(char *) blocks;
    char *next, *end;
    size_t bytes;
} Scratch;

/* Routes cJSON's allocations through this module. Call it before any thread starts. */
void scratch_install();
/* Like json_parse(), but the value lasts until the next reset and is never passed to cJSON_Delete(). */
cJSON *scratch_parse(Scratch *scratch, Line line, Error *error);
void scratch_reset(Scratch *scratch);
void scratch_free(Scratch *scratch);
