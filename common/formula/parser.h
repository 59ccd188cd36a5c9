/* The grammar of formulas, apart from their spelling: a lexer feeds it tokens. */
#pragma once

#include "common/formula/formula.h"

enum { LIMIT_FORMULA_TOKENS = 1 << 22 };

typedef enum TokenKind {
    TOKEN_VARIABLE,
    TOKEN_CONSTANT,
    TOKEN_NOT,
    TOKEN_OPEN,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_CLOSE,
    TOKEN_END,
} TokenKind;

typedef struct Token {
    TokenKind kind;
    uint32_t value;  /* the variable, counted from 0, or the constant */
    uint32_t offset; /* its bytes in the text, which messages quote */
    uint32_t length;
} Token;

/* Reads the next token after `*token`, which starts zeroed. On failure `token->offset` is the place. */
typedef bool FormulaLexer(void *context, const char *text, Token *token, Error *error);
/* The wire's spelling. Its context points to n, a uint32_t. */
FormulaLexer formula_lex_wire;

/*
 * The lexer's variables must be below n. On failure `*place` is the offset of the fault, which the message
 * leaves for the caller to name.
 */
Formula *formula_parse_tokens(const char *text, uint32_t n, FormulaLexer *lexer, void *context,
                              uint32_t *place, Error *error);
