/* Reads a plan's grids, and numbers its cells. */
#include "client/arena/plan_internal.h"

#include "common/files.h"

#include <inttypes.h>
#include <stdio.h>

constexpr int DEFAULT_SECONDS = 60;
constexpr int MOST_SECONDS = 2000000;
constexpr int FRESH_SEED_DIGITS = 32;

static const char *const grid_members[] = {"name",    "learners",     "targets", "sizes",  "strategies",
                                           "seeds",   "fresh",        "queries", "budget", "seconds",
                                           "confine", "distribution", nullptr};

/* Where a grid's settings are looked up. `own` is NULL in a plan that is itself the one grid. */
typedef struct Scope {
    const cJSON *plan, *own;
    size_t index;
} Scope;

static Setting setting_named(const Scope *scope, const char *name) {
    Setting setting = {.value = json_member(scope->own, name)};
    const cJSON *inherited = json_member(scope->plan, name);
    if (scope->own && (setting.value || !inherited)) {
        snprintf(setting.place, sizeof setting.place, "grids[%zu].%s", scope->index, name);
        return setting;
    }
    setting.value = inherited;
    g_strlcpy(setting.place, name, sizeof setting.place);
    return setting;
}

bool setting_check_list(const Setting *setting, Error *error) {
    return (cJSON_IsArray(setting->value) && setting->value->child) ||
           error_set(error, ERROR_BAD_INPUT, "%s %s", setting->place,
                     setting->value ? "must be an array with at least one item" : "is missing");
}

static bool read_labels(const Setting *setting, GPtrArray *labels, Error *error) {
    if (!setting_check_list(setting, error))
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *item = setting->value->child; item; item = item->next) {
        guint index = labels->len;
        char *label = label_read(item, "it", error);
        if (label)
            g_ptr_array_add(labels, label);
        if (label && !g_hash_table_add(seen, label))
            error_set(error, ERROR_BAD_INPUT, "%s is listed twice", label);
        else if (label)
            continue;
        return error_at(error, "%s[%u]", setting->place, index);
    }
    return true;
}

static bool read_switch(const Scope *scope, const char *name, bool *value, Error *error) {
    Setting setting = setting_named(scope, name);
    *value = setting.value ? cJSON_IsTrue(setting.value) : *value;
    return !setting.value || cJSON_IsBool(setting.value) ||
           error_set(error, ERROR_BAD_INPUT, "%s must be true or false", setting.place);
}

static bool read_seeds(const Scope *scope, Grid *grid, Error *error) {
    Setting seeds = setting_named(scope, "seeds");
    bool listed = cJSON_IsArray(seeds.value);
    /* Whoever can guess a seed can draw the target. */
    grid->fresh = grid->outside && !listed;
    if (!read_switch(scope, "fresh", &grid->fresh, error))
        return false;
    if (listed && grid->fresh)
        return error_set(error, ERROR_BAD_INPUT, "%s must be a number, since the seeds are fresh",
                         seeds.place);
    if (listed) {
        grid->seeds = g_ptr_array_new_with_free_func(g_free);
        grid->seed_count = (uint64_t)cJSON_GetArraySize(seeds.value);
        return read_labels(&seeds, grid->seeds, error);
    }
    int64_t count = 1;
    if (seeds.value && !json_read_integer(seeds.value, seeds.place, 1, PLAN_CELLS, &count, error))
        return false;
    grid->seed_count = (uint64_t)count;
    return true;
}

/* Names the grid, where the setting's own reader has named the rest. */
static bool blame(const Scope *scope, const char *name, Error *error) {
    return json_member(scope->own, name) ? error_at(error, "grids[%zu]", scope->index) : false;
}

static bool read_limits(const Scope *scope, Grid *grid, Error *error) {
    const cJSON *queries = setting_named(scope, "queries").value,
                *budget = setting_named(scope, "budget").value;
    if (queries && !query_set_read(queries, &grid->terms.queries, error))
        return blame(scope, "queries", error);
    grid->terms.budgeted = budget != nullptr;
    if (budget && !budget_read(budget, &grid->terms.budget, error))
        return blame(scope, "budget", error);
    Setting distribution = setting_named(scope, "distribution");
    if (distribution.value && !(grid->terms.distribution = g_strdup(
                                    json_read_string(distribution.value, distribution.place, error))))
        return false;
    Setting seconds = setting_named(scope, "seconds");
    grid->seconds = seconds.value ? cJSON_GetNumberValue(seconds.value) : DEFAULT_SECONDS;
    return (grid->seconds > 0 && grid->seconds <= MOST_SECONDS) ||
           error_set(error, ERROR_BAD_INPUT, "%s must be a number above 0 and at most %d", seconds.place,
                     MOST_SECONDS);
}

static bool name_grid(const Plan *plan, const Scope *scope, Grid *grid, Error *error) {
    const cJSON *name = json_member(scope->own, "name");
    grid->name = name         ? g_strdup(json_read_string(name, "name", error))
                 : scope->own ? g_strdup_printf("Grid %zu", scope->index + 1)
                              : g_strdup(plan->name);
    for (size_t i = 0; grid->name && i < scope->index; i++)
        if (g_strcmp0(plan->grids.items[i]->name, grid->name) == 0)
            return error_set(error, ERROR_BAD_INPUT, "two grids are called \"%.100s\"", grid->name);
    return grid->name != nullptr;
}

static bool read_grid(Plan *plan, const Scope *scope, Error *error) {
    Grid *grid = g_new0(Grid, 1);
    array_push(&plan->grids, grid);
    grid->strategies = g_ptr_array_new_with_free_func(g_free);
    grid->confine = true;
    if ((scope->own && !json_check_members(scope->own, grid_members, nullptr, error)) ||
        !name_grid(plan, scope, grid, error))
        return error_at(error, "grids[%zu]", scope->index);

    Setting learners = setting_named(scope, "learners"), strategies = setting_named(scope, "strategies");
    Setting targets = setting_named(scope, "targets"), sizes = setting_named(scope, "sizes");
    if (!strategies.value)
        g_ptr_array_add(grid->strategies, g_strdup("first"));
    return plan_read_entrants(plan, grid, &learners, error) &&
           (!strategies.value || read_labels(&strategies, grid->strategies, error)) &&
           read_seeds(scope, grid, error) && read_limits(scope, grid, error) &&
           read_switch(scope, "confine", &grid->confine, error) &&
           plan_read_families(plan, grid, &targets, &sizes, error);
}

static bool read_grids(Plan *plan, Error *error) {
    const cJSON *name = json_member(plan->json, "name");
    if (!json_check_version(plan->json, "version", PLAN_FORMAT_VERSION, error) ||
        !json_check_members(plan->json, grid_members, (const char *const[]){"version", "grids", nullptr},
                            error) ||
        !(plan->name = name ? json_read_string(name, "name", error) : "Arena"))
        return false;
    Scope scope = {.plan = plan->json};
    Setting grids = setting_named(&scope, "grids");
    if (!grids.value)
        return read_grid(plan, &scope, error);
    bool valid = setting_check_list(&grids, error);
    for (scope.own = grids.value->child; valid && scope.own; scope.own = scope.own->next, scope.index++)
        valid = read_grid(plan, &scope, error);
    return valid;
}

static bool number_cells(Plan *plan, Error *error) {
    for (size_t i = 0; i < plan->families.count; i++) {
        Family *family = &plan->families.items[i];
        double cells = (double)family->sizes.count * (double)family->strategies *
                       (double)family->grid->seed_count * (double)family->grid->entrants.count;
        if ((double)plan->cells + cells > PLAN_CELLS)
            return error_set(error, ERROR_BAD_INPUT, "a plan has at most %d cells", PLAN_CELLS);
        family->first_cell = plan->cells;
        plan->cells += (uint64_t)cells;
    }
    return true;
}

static void choose_looks(const Plan *plan) {
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < plan->grids.count; i++)
        for (size_t j = 0; j < plan->grids.items[i]->entrants.count; j++) {
            Entrant *entrant = &plan->grids.items[i]->entrants.items[j];
            const Entrant *first = g_hash_table_lookup(firsts, entrant->name);
            entrant->look = first ? first->look : g_hash_table_size(firsts);
            g_hash_table_insert(firsts, entrant->name, entrant);
        }
}

Plan *plan_load(const char *path, Error *error) {
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->path = g_canonicalize_filename(path, nullptr);
    plan->folder = g_path_get_dirname(plan->path);
    plan->inputs = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, input_free);
    plan->secrets = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(plan->secrets, g_strdup(plan->path));
    if (!(plan->json = file_read_json(path, error)))
        return nullptr;
    if (!read_grids(plan, error) || !number_cells(plan, error)) {
        error_at(error, "%s", path);
        return nullptr;
    }
    choose_looks(plan);
    return g_steal_pointer(&plan);
}

static void grid_free(Grid *grid) {
    for (size_t i = 0; i < grid->entrants.count; i++)
        entrant_clear(&grid->entrants.items[i]);
    array_free(&grid->entrants);
    g_ptr_array_unref(grid->strategies);
    g_clear_pointer(&grid->seeds, g_ptr_array_unref);
    terms_clear(&grid->terms);
    g_free(grid->name);
    g_free(grid);
}

void plan_free(Plan *plan) {
    for (size_t i = 0; i < plan->grids.count; i++)
        grid_free(plan->grids.items[i]);
    for (size_t i = 0; i < plan->families.count; i++)
        family_clear(&plan->families.items[i]);
    array_free(&plan->grids);
    array_free(&plan->families);
    g_hash_table_unref(plan->inputs);
    g_ptr_array_unref(plan->secrets);
    cJSON_Delete(plan->json);
    g_free(plan->path);
    g_free(plan->folder);
    g_free(plan);
}

static size_t take_digit(uint64_t *rest, uint64_t base) {
    size_t digit = *rest % base;
    *rest /= base;
    return digit;
}

Cell plan_cell(const Plan *plan, uint64_t number) {
    size_t low = 0, high = plan->families.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(plan->families.items[middle].first_cell <= number ? &low : &high) = middle;
    }
    Cell cell = {.number = number, .family = &plan->families.items[low]};
    uint64_t rest = number - cell.family->first_cell;
    cell.entrant = take_digit(&rest, cell.family->grid->entrants.count);
    cell.seed = take_digit(&rest, cell.family->grid->seed_count);
    cell.strategy = take_digit(&rest, cell.family->strategies);
    cell.size = rest;
    return cell;
}

static char *seed_of(const Cell *cell, const char *target, const char *secret) {
    const Grid *grid = cell->family->grid;
    if (grid->seeds)
        return g_strdup(grid->seeds->pdata[cell->seed]);
    if (!grid->fresh)
        return g_strdup_printf("%zu", cell->seed + 1);
    g_autofree char *instance = g_strdup_printf("%zu %s", cell->seed, target);
    g_autofree char *digest =
        g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)secret, strlen(secret), instance, -1);
    return g_strndup(digest, FRESH_SEED_DIGITS);
}

Terms cell_terms(const Cell *cell, const char *secret) {
    const Family *family = cell->family;
    uint32_t n = family->sizes.items[cell->size];
    Terms terms = terms_copy(&family->grid->terms);
    terms.target = n ? g_strdup_printf("%s%cn=%u", family->name, strchr(family->name, ':') ? ',' : ':', n)
                     : g_strdup(family->name);
    terms.strategy = family->adaptive ? nullptr : g_strdup(family->grid->strategies->pdata[cell->strategy]);
    terms.seed = seed_of(cell, terms.target, secret);
    return terms;
}
