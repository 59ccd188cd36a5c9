/* What the parts of the plan's reader share. */
#pragma once

#include "client/arena/plan.h"

/* A member of a grid, or the plan's own where the grid has none. */
typedef struct Setting {
    const cJSON *value; /* NULL if neither has it */
    char place[64];     /* such as grids[1].learners */
} Setting;

/* Checks that it is an array with something in it. */
bool setting_check_list(const Setting *setting, Error *error);

bool plan_read_entrants(Plan *plan, Grid *grid, const Setting *learners, Error *error);
void entrant_clear(Entrant *entrant);
bool plan_read_families(Plan *plan, const Grid *grid, const Setting *targets, const Setting *sizes,
                        Error *error);
void family_clear(Family *family);

/* A name in the plan is relative to the plan's folder. The caller frees the path. */
char *plan_resolve(const Plan *plan, const char *name);
/* Notes that the results depend on a file. The plan owns the input. */
const Input *plan_add_input(Plan *plan, const char *name, Error *error);
void input_free(void *input);
/* A file's name goes into the rows, which are UTF-8. */
bool plan_check_name(const char *name, Error *error);
/* The names, each with the folder's before it, that match a pattern and are not hidden, in order. */
GPtrArray *plan_list_folder(const Plan *plan, const char *name, const char *pattern, Error *error);
