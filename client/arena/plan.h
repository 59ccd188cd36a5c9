/* A plan: grids of learners x targets x sizes x strategies x seeds. Cells are numbered, and never listed. */
#pragma once

#include "client/learners/learner.h"
#include "protocol/terms.h"

#include <sys/stat.h>

constexpr int PLAN_FORMAT_VERSION = 1;
constexpr int PLAN_CELLS = 100000000;

/* A file that the results depend on. */
typedef struct Input {
    char *path; /* absolute */
    char *name; /* as the plan has it, so that plan and results can move together */
    char *digest;
    struct stat status;
} Input;

/* A competitor: a built-in learner with its options, or a command. */
typedef struct Entrant {
    char *name;
    size_t look;          /* its colour and marker, which are the same in every grid */
    const cJSON *setting; /* of a built-in one, for entrant_options(); otherwise NULL */
    const char *learner;
    LearnerOptions options;
    char **command;
    ARRAY(const Input *) inputs;
} Entrant;

/* One item of `targets`, at each of its sizes. */
typedef struct Family {
    const struct Grid *grid;
    char *name;
    char *place;       /* in the plan, for messages */
    char *definition;  /* the JSON of a target file, or NULL */
    bool adaptive;     /* an adversary, which takes no strategy */
    IndexArray sizes;  /* ascending; a single 0 where the name alone says all */
    size_t strategies; /* how many of the grid's it meets */
    uint64_t first_cell;
} Family;

typedef struct Grid {
    char *name;
    ARRAY(Entrant) entrants;
    GPtrArray *strategies;
    GPtrArray *seeds; /* NULL where they are 1 to seed_count, or fresh */
    uint64_t seed_count;
    bool fresh;   /* the seeds come from a secret that is drawn for each folder of results */
    bool outside; /* some entrant is a command */
    bool confine;
    Terms terms; /* the allowed queries, the budget and the distribution */
    double seconds;
} Grid;

typedef struct Plan {
    cJSON *json;
    char *path, *folder; /* absolute */
    const char *name;
    ARRAY(Grid *) grids;
    ARRAY(Family) families;
    GHashTable *inputs; /* by path */
    GPtrArray *secrets; /* paths that an outside learner must not read */
    bool outside;       /* as some grid is */
    uint64_t cells;
} Plan;

/* Fails with ERROR_BAD_INPUT and the place of the mistake. */
Plan *plan_load(const char *path, Error *error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Each member but the first two is a position in its list. */
typedef struct Cell {
    uint64_t number;
    const Family *family;
    size_t size, strategy, seed, entrant;
} Cell;

Cell plan_cell(const Plan *plan, uint64_t number);
/* They do not depend on the entrant, so all meet the same instances. The caller clears them. */
Terms cell_terms(const Cell *cell, const char *secret);

/* Reads a built-in learner's setting: a name, or an object with `learner` and options. */
const char *entrant_options(const cJSON *setting, LearnerOptions *options, Error *error);
/* Fails if the file is not what it was when the plan was read. */
bool input_check(const Input *input, Error *error);
