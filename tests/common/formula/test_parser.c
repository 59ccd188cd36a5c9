#include "common/formula/parser.h"
#include "tests/support/formulas.h"

#include <criterion/criterion.h>
#include <string.h>

static char *printed(const Formula *formula) {
    GString *text = g_string_new(nullptr);
    formula_print(formula, nullptr, text);
    return g_string_free(text, false);
}

Test(parser, canonical_forms) {
    static const char *const cases[][2] = {
        {"x4 | x1 & !x3", "(x1 & !x3) | x4"},
        {"!(x2 | !(x3 & x1))", "x1 & !x2 & x3"},
        {" ((x2))\t&\r\n(x4&(x1)) ", "x1 & x2 & x4"},
        {"!!!x1", "!x1"},
        {"x1 & (x2 | 0) & (1 | x3)", "x1 & x2"},
        {"x1 | (x2 & (0 | x4 | x3) & !0)", "x1 | (x2 & (x3 | x4))"},
        {"x1 & 0", "0"},
        {"!(0 & x1)", "1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Formula) formula = formula_parse(cases[i][0], 4, &(Error){});
        cr_assert(formula, "%s", cases[i][0]);
        g_autofree char *text = printed(formula);
        cr_assert_str_eq(text, cases[i][1]);
    }
}

Test(parser, a_fault_is_named_with_its_column) {
    static const char *const cases[][3] = {
        {"", "column 1:", "the formula ends"},
        {"x1 &", "column 5:", "the formula ends"},
        {"x1 x2", "column 4:", "found \"x2\""},
        {"x1 && x2", "column 5:", "found \"&\""},
        {"x1 & (x2 | x3", "column 6:", "never closed"},
        {"x1)", "column 3:", "no opening one"},
        {"()", "column 2:", "found \")\""},
        {"x1 | 0 & !x1", "column 11:", "x1 is repeated"},
        {"x5", "column 1:", "x1 to x4"},
        {"x0", "column 1:", "no variable \"x0\""},
        {"x01", "column 1:", "no variable \"x01\""},
        {"x4294967297", "column 1:", "no variable"},
        {"x1 | 2", "column 6:", "no variable \"2\""},
        {"x1 ^ x2", "column 4:", "unexpected \"^\""},
        {"x1 \xE2\x88\xA7 x2", "column 4:", "U+2227"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Error error;
        cr_assert_null(formula_parse(cases[i][0], 4, &error), "%s", cases[i][0]);
        cr_assert_eq(error.code, ERROR_BAD_INPUT);
        cr_assert(g_str_has_prefix(error.message, cases[i][1]) && strstr(error.message, cases[i][2]),
                  "%s gives: %s", cases[i][0], error.message);
    }
}

/* A text over at most six variables, its truth table, and the loosest operator outside its brackets. */
typedef struct Expression {
    GString *text;
    uint64_t table;
    char loosest;
} Expression;

static void bracket(Expression *expression) {
    g_string_append_c(g_string_prepend_c(expression->text, '('), ')');
    expression->loosest = 0;
}

static Expression atom(uint32_t variable, Random *random) {
    Expression made = {.text = g_string_new(nullptr)};
    bool constant = random_below(random, 6) == 0, value = random_bit(random);
    g_string_printf(made.text, constant ? "%u" : "x%u", constant ? value : variable + 1);
    for (uint32_t vector = 0; vector < 64; vector++)
        made.table |= (uint64_t)(constant ? value : vector >> variable & 1) << vector;
    return made;
}

static void join(Expression *left, Expression *right, char sign) {
    if (sign == '&' && left->loosest == '|')
        bracket(left);
    if (sign == '&' && right->loosest == '|')
        bracket(right);
    g_string_append_printf(left->text, "%c%s", sign, right->text->str);
    left->table = sign == '&' ? left->table & right->table : left->table | right->table;
    left->loosest = sign;
    g_string_free(right->text, true);
}

static Expression random_expression(Random *random) {
    g_autofree uint32_t *variables = random_permutation(random, 6);
    Expression stack[6];
    for (uint32_t unused = 6, height = 0; unused > 0 || height > 1;) {
        if (unused > 0 && (height < 2 || random_bit(random))) {
            stack[height++] = atom(variables[--unused], random);
        } else {
            height--;
            join(&stack[height - 1], &stack[height], random_bit(random) ? '&' : '|');
        }
        for (Expression *top = &stack[height - 1]; random_below(random, 4) == 0; top->table = ~top->table) {
            if (top->loosest || random_bit(random))
                bracket(top);
            g_string_prepend_c(top->text, '!');
        }
    }
    return stack[0];
}

Test(parser, texts_keep_their_meaning_and_one_meaning_has_one_form) {
    Random random;
    random_init(&random, "texts", "test", 0);
    g_autoptr(GHashTable) forms = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    for (uint32_t i = 0; i < 20000; i++) {
        Expression expression = random_expression(&random);
        g_autoptr(GString) text = expression.text;
        g_autoptr(Formula) formula = formula_parse(text->str, 6, &(Error){});
        g_autofree uint8_t *table = formulas_truth_table(formula);
        for (uint32_t vector = 0; vector < 64; vector++)
            g_assert(table[vector] == (expression.table >> vector & 1));
        char *form = printed(formula);
        const char *earlier = g_hash_table_lookup(forms, &expression.table);
        g_assert(!earlier || strcmp(earlier, form) == 0);
        g_hash_table_insert(forms, g_memdup2(&expression.table, sizeof expression.table), form);
    }
    cr_assert_gt(g_hash_table_size(forms), 5000);
}

Test(parser, the_largest_of_every_shape_is_read_back) {
    for (const Generator *generator = class_read_once.generators; generator->name; generator++) {
        g_autoptr(Formula) formula = formulas_generated("read-once", generator->name, LIMIT_VARIABLES, "1");
        g_autofree char *text = printed(formula);
        g_autoptr(Formula) again = formula_parse(text, LIMIT_VARIABLES, &(Error){});
        cr_assert(again && formula_equal(formula, again), "%s", generator->name);
    }
}

Test(parser, endless_brackets_are_refused) {
    g_autofree char *text = g_strnfill(LIMIT_FORMULA_TOKENS + 2, '(');
    Error error;
    cr_assert_null(formula_parse(text, 1, &error));
    cr_assert_eq(error.code, ERROR_TOO_LARGE);
}
