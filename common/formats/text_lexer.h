/* Formulas as people and sympy spell them, turned into the tokens of the one grammar. */
#pragma once

#include "common/formula/parser.h"

/* The lines that start with "#@". */
typedef enum Directive {
    DIRECTIVE_VERSION,
    DIRECTIVE_CLASS,
    DIRECTIVE_N,
    DIRECTIVE_VARIABLES,
    DIRECTIVES
} Directive;

/* A zeroed one is empty. A variable's token has no value yet. */
typedef struct Lexed {
    ARRAY(Token) tokens;          /* ends with TOKEN_END */
    ARRAY(Token) listed;          /* the names after #@variables */
    Token directives[DIRECTIVES]; /* the last word after each, of length 0 if there is none */
} Lexed;

/* On failure `*place` is the offset of the fault. */
bool text_lex(const char *text, Lexed *lexed, uint32_t *place, Error *error);
void lexed_clear(Lexed *lexed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lexed, lexed_clear)

/* A variable's name, without its quotes. The caller frees it. */
char *text_name(const char *text, Token token);
/* The name as a file must spell it, in quotes if need be. The caller frees it. */
char *text_spelling(const char *name);
