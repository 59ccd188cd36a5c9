#include "common/formula/parser.h"

enum { QUOTED_BYTES = 40 };

typedef struct Parser {
    const char *text;
    FormulaBuilder builder;
    ByteArray operators;
    IndexArray brackets; /* the offsets of those still open */
    uint64_t *seen;
    bool after_operand;
} Parser;

static int quoted_length(const Token *token) {
    return (int)MIN(token->length, QUOTED_BYTES);
}

static bool unexpected(const Parser *parser, const Token *token, const char *wanted, Error *error) {
    if (token->kind == TOKEN_END)
        return error_set(error, ERROR_BAD_INPUT, "expected %s, but the formula ends", wanted);
    return error_set(error, ERROR_BAD_INPUT, "expected %s, but found \"%.*s\"", wanted, quoted_length(token),
                     parser->text + token->offset);
}

static bool pop_operator(Parser *parser, TokenKind kind) {
    bool on_top = parser->operators.count > 0 && array_last(&parser->operators) == kind;
    parser->operators.count -= on_top;
    return on_top;
}

static void end_operand(Parser *parser) {
    while (pop_operator(parser, TOKEN_NOT))
        formula_push_not(&parser->builder);
    parser->after_operand = true;
}

/* Makes one gate of the run of like operators on top. */
static void end_gate(Parser *parser, TokenKind kind) {
    uint32_t fan_in = 1;
    while (pop_operator(parser, kind))
        fan_in++;
    if (fan_in > 1)
        formula_push_gate(&parser->builder, kind == TOKEN_AND ? NODE_AND : NODE_OR, fan_in);
}

static bool take_operand(Parser *parser, const Token *token, Error *error) {
    if (token->kind == TOKEN_VARIABLE) {
        if (bit_get(parser->seen, token->value))
            return error_set(error, ERROR_BAD_INPUT, "%.*s is repeated, so the formula is not read-once",
                             quoted_length(token), parser->text + token->offset);
        bit_flip(parser->seen, token->value);
        formula_push_literal(&parser->builder, literal_of(token->value, true));
        end_operand(parser);
    } else if (token->kind == TOKEN_CONSTANT) {
        formula_push_constant(&parser->builder, token->value);
        end_operand(parser);
    } else if (token->kind == TOKEN_NOT || token->kind == TOKEN_OPEN) {
        array_push(&parser->operators, (uint8_t)token->kind);
        if (token->kind == TOKEN_OPEN)
            array_push(&parser->brackets, token->offset);
    } else {
        return unexpected(parser, token, "a variable, a constant, \"!\" or \"(\"", error);
    }
    return true;
}

static bool take_operator(Parser *parser, Token *token, Error *error) {
    if (token->kind < TOKEN_AND)
        return unexpected(parser, token, parser->brackets.count ? "\"&\", \"|\" or \")\"" : "\"&\" or \"|\"",
                          error);
    if (token->kind != TOKEN_AND)
        end_gate(parser, TOKEN_AND);
    if (token->kind == TOKEN_AND || token->kind == TOKEN_OR) {
        array_push(&parser->operators, (uint8_t)token->kind);
        parser->after_operand = false;
        return true;
    }
    end_gate(parser, TOKEN_OR);
    if (token->kind == TOKEN_CLOSE) {
        if (!pop_operator(parser, TOKEN_OPEN))
            return error_set(error, ERROR_BAD_INPUT, "this closing bracket has no opening one");
        parser->brackets.count--;
        end_operand(parser);
    } else if (parser->brackets.count > 0) {
        token->offset = array_last(&parser->brackets);
        return error_set(error, ERROR_BAD_INPUT, "this bracket is never closed");
    }
    return true;
}

Formula *formula_parse_tokens(const char *text, uint32_t n, FormulaLexer *lexer, void *context,
                              uint32_t *place, Error *error) {
    Parser parser = {.text = text, .builder = {.n = n}, .seen = g_new0(uint64_t, bits_blocks(n) + 1)};
    Token token = {};
    bool ok = true;
    for (uint32_t count = 0; ok && token.kind != TOKEN_END; count++) {
        if (count > LIMIT_FORMULA_TOKENS)
            ok = error_set(error, ERROR_TOO_LARGE, "a formula has at most %d tokens", LIMIT_FORMULA_TOKENS);
        else
            ok = lexer(context, text, &token, error) &&
                 (parser.after_operand ? take_operator(&parser, &token, error)
                                       : take_operand(&parser, &token, error));
    }
    *place = token.offset;
    Formula *formula = ok ? formula_finish(&parser.builder, error) : nullptr;
    formula_builder_free(&parser.builder);
    array_free(&parser.operators);
    array_free(&parser.brackets);
    g_free(parser.seen);
    return formula;
}

/* A constant or one of x1 to xn. */
static bool lex_word(const char *word, uint32_t n, Token *token, Error *error) {
    uint32_t length = 1, number = 0;
    for (; word[length] >= '0' && word[length] <= '9'; length++)
        number = number > n ? number : number * 10 + (uint32_t)(word[length] - '0');
    bool numbered = word[0] == 'x' && length > 1 && word[1] != '0';
    for (; g_ascii_isalnum(word[length]) || word[length] == '_'; length++)
        numbered = false;
    bool constant = length == 1 && (word[0] == '0' || word[0] == '1');
    token->kind = constant ? TOKEN_CONSTANT : TOKEN_VARIABLE;
    token->value = constant ? word[0] == '1' : number - 1;
    token->length = length;
    return constant || (numbered && number <= n) ||
           error_set(error, ERROR_BAD_INPUT, "there is no variable \"%.*s\"; the variables are x1 to x%u",
                     quoted_length(token), word, n);
}

bool formula_lex_wire(void *context, const char *text, Token *token, Error *error) {
    /* TOKEN_VARIABLE, being 0, marks the bytes that are no token by themselves. */
    static const uint8_t kinds[256] = {['!'] = TOKEN_NOT, ['('] = TOKEN_OPEN,  ['&'] = TOKEN_AND,
                                       ['|'] = TOKEN_OR,  [')'] = TOKEN_CLOSE, ['\0'] = TOKEN_END};
    const char *at = text + token->offset + token->length;
    while (g_ascii_isspace(*at))
        at++;
    *token = (Token){.kind = kinds[(uint8_t)*at], .offset = (uint32_t)(at - text), .length = 1};
    if (token->kind != TOKEN_VARIABLE)
        return true;
    if (g_ascii_isalnum(*at))
        return lex_word(at, *(const uint32_t *)context, token, error);
    if (g_ascii_isgraph(*at))
        return error_set(error, ERROR_BAD_INPUT, "unexpected \"%c\"; the operators are !, & and |", *at);
    return error_set(error, ERROR_BAD_INPUT, "unexpected character U+%04X; the operators are !, & and |",
                     MIN(g_utf8_get_char_validated(at, -1), 0x10FFFFU));
}

Formula *formula_parse(const char *text, uint32_t n, Error *error) {
    uint32_t place = 0;
    Formula *formula = formula_parse_tokens(text, n, formula_lex_wire, &n, &place, error);
    /* Everything before a fault is ASCII, so bytes are columns. */
    if (!formula)
        error_at(error, "column %u", place + 1);
    return formula;
}
