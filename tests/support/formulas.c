#include "tests/support/formulas.h"

#include <string.h>

enum { MOST_ENUMERATED = 5 };

/* Adds each AND and OR of a function from either list, unless `seen` holds it. */
static void combine(GPtrArray *lefts, GPtrArray *rights, uint32_t n, GHashTable *seen, GPtrArray *texts) {
    for (guint i = 0; i < 2 * lefts->len * rights->len; i++) {
        g_autofree char *text = g_strdup_printf("(%s)%c(%s)", (char *)lefts->pdata[i / 2 % lefts->len],
                                                i % 2 ? '&' : '|', (char *)rights->pdata[i / 2 / lefts->len]);
        Error error;
        g_autoptr(Formula) formula = formula_parse(text, n, &error);
        g_autofree uint8_t *table = formulas_truth_table(formula);
        guint key = 0;
        for (guint x = 0; x < 1U << n; x++)
            key |= (guint)table[x] << x;
        if (g_hash_table_add(seen, GUINT_TO_POINTER(key)))
            g_ptr_array_add(texts, g_steal_pointer(&text));
    }
}

size_t formulas_each(uint32_t n, bool monotone, FormulaVisitor *visit, void *context) {
    g_assert(n <= MOST_ENUMERATED);
    GPtrArray *texts[1 << MOST_ENUMERATED]; /* by the set of variables that occur */
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    size_t count = 0;
    for (uint32_t set = 0; set < 1U << n; set++) {
        texts[set] = g_ptr_array_new_with_free_func(g_free);
        if (set == 0) {
            g_ptr_array_add(texts[set], g_strdup("0"));
            g_ptr_array_add(texts[set], g_strdup("1"));
        } else if ((set & (set - 1)) == 0) {
            g_ptr_array_add(texts[set], g_strdup_printf("x%d", __builtin_ctz(set) + 1));
            if (!monotone)
                g_ptr_array_add(texts[set], g_strdup_printf("!x%d", __builtin_ctz(set) + 1));
        }
        for (uint32_t left = (set - 1) & set; left > (set ^ left); left = (left - 1) & set)
            combine(texts[left], texts[set ^ left], n, seen, texts[set]);
        for (guint i = 0; i < texts[set]->len; i++, count++) {
            Error error;
            g_autoptr(Formula) formula = formula_parse(texts[set]->pdata[i], n, &error);
            visit(formula, context);
        }
    }
    for (uint32_t set = 0; set < 1U << n; set++)
        g_ptr_array_unref(texts[set]);
    return count;
}

Formula *formulas_random(uint32_t n, bool monotone, Random *random) {
    g_autofree uint32_t *variables = random_permutation(random, n);
    uint32_t unused = random_bit(random) ? n : 1 + random_below(random, n);
    uint32_t widest = 1U << random_below(random, 4), eagerness = 1 + random_below(random, 7), height = 0;
    FormulaBuilder builder = {.n = n};
    while (unused > 0 || height > 1) {
        if (unused > 0 && (height < 2 || random_below(random, 8) >= eagerness)) {
            formula_push_literal(&builder, literal_of(variables[--unused], monotone || random_bit(random)));
            height++;
        } else {
            uint32_t fan_in = 2 + random_below(random, MIN(widest, height - 1));
            formula_push_gate(&builder, random_bit(random) ? NODE_AND : NODE_OR, fan_in);
            height -= fan_in - 1;
        }
    }
    Error error;
    return formula_finish(&builder, &error);
}

bool formulas_brute_value(const Formula *formula, const uint64_t *vector) {
    g_autofree uint32_t *true_children = g_new0(uint32_t, formula->node_count + 1);
    bool value = formula->constant;
    for (uint32_t i = 0; i < formula->node_count; i++) {
        const FormulaNode *node = &formula->nodes[i];
        if (node->kind == NODE_LITERAL)
            value = bit_get(vector, literal_variable(node->literal)) == (node->literal > 0);
        else
            value = true_children[i] >= (node->kind == NODE_AND ? node->fan_in : 1);
        if (node->parent != NO_NODE)
            true_children[node->parent] += value;
    }
    return value;
}

uint8_t *formulas_truth_table(const Formula *formula) {
    g_assert(formula->n <= 20);
    uint8_t *table = g_malloc0((size_t)1 << formula->n);
    for (uint64_t vector = 0; vector < UINT64_C(1) << formula->n; vector++)
        table[vector] = formulas_brute_value(formula, &vector);
    return table;
}

Formula *formulas_generated(const char *class, const char *shape, uint32_t n, const char *seed) {
    g_autofree char *text = g_strdup_printf("%s/%s:n=%u", class, shape, n);
    Spec spec;
    Error error;
    g_autoptr(Target) target =
        spec_parse(&spec, text, &error) ? target_generate(&spec, seed, &error) : nullptr;
    g_assert(target);
    return formula_copy(target->secret.value);
}

void formulas_sensitive_vector(const Formula *formula, Random *random, uint64_t *vector) {
    enum { ANY = 2, ON_PATH };
    const FormulaNode *nodes = formula->nodes;
    g_autofree uint8_t *wanted = g_malloc(formula->node_count);
    memset(wanted, ANY, formula->node_count);
    for (uint32_t i = nodes[random_below(random, formula->node_count)].first; i != NO_NODE;
         i = nodes[i].parent)
        wanted[i] = ON_PATH;
    random_bits(random, vector, formula->n);
    for (uint32_t i = formula->node_count - 1; i-- > 0;) {
        uint8_t above = wanted[nodes[i].parent], idle = !formula_under_or(formula, i);
        if (wanted[i] == ON_PATH)
            continue;
        if (above == ON_PATH || above == idle)
            wanted[i] = idle;
        else if (nodes[i].parent == i + 1)
            wanted[i] = above;
        if (nodes[i].kind == NODE_LITERAL && wanted[i] != ANY)
            bit_put(vector, literal_variable(nodes[i].literal), wanted[i] == (nodes[i].literal > 0));
    }
}
