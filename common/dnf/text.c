/* A DNF is read as a read-once formula in which every occurrence is a variable of its own. */
#include "common/dnf/dnf.h"
#include "common/json.h"

typedef struct Occurrences {
    FormulaLexer *lexer;
    void *context;
    IndexArray variables;
} Occurrences;

static bool lex_occurrence(void *context, const char *text, Token *token, Error *error) {
    Occurrences *occurrences = context;
    if (!occurrences->lexer(occurrences->context, text, token, error))
        return false;
    if (token->kind != TOKEN_VARIABLE)
        return true;
    if (occurrences->variables.count == LIMIT_DNF_LITERALS)
        return error_set(error, ERROR_TOO_LARGE, "a DNF has at most %d literals", LIMIT_DNF_LITERALS);
    array_push(&occurrences->variables, token->value);
    token->value = (uint32_t)occurrences->variables.count - 1;
    return true;
}

static bool collect_terms(const Formula *formula, const uint32_t *variables, LiteralSets *terms,
                          Error *error) {
    if (formula->node_count == 0 && formula->constant)
        sets_end(terms);
    for (uint32_t i = 0; i < formula->node_count; i++) {
        const FormulaNode *node = &formula->nodes[i];
        if (node->kind == NODE_OR && node->parent != NO_NODE)
            return error_set(error, ERROR_BAD_INPUT,
                             "x%u is in an OR within an AND, so the formula is not a DNF",
                             variables[literal_variable(formula->nodes[node->first].literal)] + 1);
        if (node->kind == NODE_LITERAL)
            sets_extend(terms, literal_of(variables[literal_variable(node->literal)], node->literal > 0));
        if (node->kind != NODE_OR && (node->parent == NO_NODE || formula_under_or(formula, i)))
            sets_end(terms);
    }
    return true;
}

Dnf *dnf_parse_tokens(const char *text, uint32_t n, FormulaLexer *lexer, void *context, uint32_t *place,
                      Error *error) {
    Occurrences occurrences = {lexer, context, {}};
    array_reserve(&occurrences.variables, 1);
    g_autoptr(Formula) formula = formula_parse_tokens(text, (uint32_t)strnlen(text, LIMIT_DNF_LITERALS),
                                                      lex_occurrence, &occurrences, place, error);
    g_auto(LiteralSets) terms = {};
    *place = formula ? UINT32_MAX : *place;
    bool flat = formula && collect_terms(formula, occurrences.variables.items, &terms, error);
    array_free(&occurrences.variables);
    return flat ? dnf_new(n, &terms, error) : nullptr;
}

Dnf *dnf_parse(const char *text, uint32_t n, Error *error) {
    uint32_t place = 0;
    Dnf *dnf = dnf_parse_tokens(text, n, formula_lex_wire, &n, &place, error);
    if (!dnf && place != UINT32_MAX)
        error_at(error, "column %u", place + 1);
    return dnf;
}

static void print_term(LiteralSet term, const Names *variables, GString *text) {
    if (term.size == 0)
        g_string_append_c(text, '1');
    for (size_t i = 0; i < term.size; i++) {
        json_write_raw(text, i > 0 ? " & " : "");
        formula_print(&(Formula){.node_count = 1,
                                 .nodes = &(FormulaNode){NODE_LITERAL, term.literals[i], .parent = NO_NODE}},
                      variables, text);
    }
}

void dnf_print(const Dnf *dnf, const Names *variables, GString *text) {
    size_t count = sets_count(&dnf->terms);
    if (count == 0)
        g_string_append_c(text, '0');
    for (size_t i = 0; i < count; i++) {
        LiteralSet term = sets_at(&dnf->terms, i);
        bool bracketed = count > 1 && term.size > 1;
        json_write_raw(text, i > 0 ? " | " : "");
        json_write_raw(text, bracketed ? "(" : "");
        print_term(term, variables, text);
        json_write_raw(text, bracketed ? ")" : "");
    }
}
