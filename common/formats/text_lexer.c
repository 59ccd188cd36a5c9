#include "common/formats/text_lexer.h"

#include <string.h>

typedef struct Spelling {
    const char *text;
    TokenKind kind;
    uint32_t value;
} Spelling;

/* A longer one comes before its prefix. */
static const Spelling signs[] = {
    {"(", TOKEN_OPEN, 0},     {")", TOKEN_CLOSE, 0},      {"[", TOKEN_OPEN, 0},
    {"]", TOKEN_CLOSE, 0},    {"{", TOKEN_OPEN, 0},       {"}", TOKEN_CLOSE, 0},
    {"&&", TOKEN_AND, 0},     {"&", TOKEN_AND, 0},        {"||", TOKEN_OR, 0},
    {"|", TOKEN_OR, 0},       {"!", TOKEN_NOT, 0},        {"~", TOKEN_NOT, 0},
    {"*", TOKEN_AND, 0},      {"+", TOKEN_OR, 0},         {"/\\", TOKEN_AND, 0},
    {"\\/", TOKEN_OR, 0},     {"∧", TOKEN_AND, 0},        {"⋀", TOKEN_AND, 0},
    {"·", TOKEN_AND, 0},      {"⋅", TOKEN_AND, 0},        {"∙", TOKEN_AND, 0},
    {"×", TOKEN_AND, 0},      {"∨", TOKEN_OR, 0},         {"⋁", TOKEN_OR, 0},
    {"¬", TOKEN_NOT, 0},      {"∼", TOKEN_NOT, 0},        {"⊤", TOKEN_CONSTANT, 1},
    {"⊥", TOKEN_CONSTANT, 0}, {"\\wedge", TOKEN_AND, 0},  {"\\land", TOKEN_AND, 0},
    {"\\vee", TOKEN_OR, 0},   {"\\lor", TOKEN_OR, 0},     {"\\neg", TOKEN_NOT, 0},
    {"\\lnot", TOKEN_NOT, 0}, {"\\left(", TOKEN_OPEN, 0}, {"\\right)", TOKEN_CLOSE, 0},
};

/* In any letter case. */
static const Spelling keywords[] = {
    {"and", TOKEN_AND, 0},       {"or", TOKEN_OR, 0},      {"not", TOKEN_NOT, 0},
    {"0", TOKEN_CONSTANT, 0},    {"1", TOKEN_CONSTANT, 1}, {"false", TOKEN_CONSTANT, 0},
    {"true", TOKEN_CONSTANT, 1},
};

static const char *const directive_names[DIRECTIVES] = {"version", "class", "n", "variables"};

/* An open bracket. In And(a, b) and Or(a, b) a comma stands for the operator. */
typedef struct Bracket {
    char closer;
    bool is_call;
    TokenKind gate;
} Bracket;

typedef struct Lexer {
    const char *text, *at;
    Lexed *lexed;
    ARRAY(Bracket) brackets;
} Lexer;

static bool is_space(const char *at) {
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isspace(character) || character == 0x200B || character == 0xFEFF ||
           (*at == '\\' && (at[1] == '\n' || at[1] == '\r'));
}

static bool is_letter(const char *at) {
    if ((uint8_t)*at < 0x80)
        return g_ascii_isalnum(*at) || *at == '_';
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isalnum(character) || g_unichar_ismark(character);
}

/* Letters and digits, with such joints as door-open, a.b, x[3] and x_{10}. */
static const char *word_end(const char *word) {
    const char *at = word;
    while (true) {
        size_t index = at > word && (*at == '[' || *at == '{') ? strspn(at + 1, "0123456789,") : 0;
        if (is_letter(at) || (at > word && (*at == '.' || *at == '-') && is_letter(at + 1)))
            at = g_utf8_next_char(at);
        else if (index > 0 && at[index + 1] == (*at == '[' ? ']' : '}'))
            at += index + 2;
        else
            return at;
    }
}

static const Spelling *keyword(const char *word, size_t length) {
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (strlen(keywords[i].text) == length && g_ascii_strncasecmp(keywords[i].text, word, length) == 0)
            return &keywords[i];
    return nullptr;
}

static bool is_number(const char *word, size_t length) {
    return strspn(word, "0123456789.") >= length;
}

static Token token_to(const Lexer *lexer, TokenKind kind, const char *end) {
    return (Token){
        .kind = kind, .offset = (uint32_t)(lexer->at - lexer->text), .length = (uint32_t)(end - lexer->at)};
}

static bool is_quote(char character) {
    return character == '"' || character == '\'' || character == '`';
}

/* Reads a word or a quoted name, without moving on. */
static bool read_name(const Lexer *lexer, Token *token, Error *error) {
    const char *start = lexer->at, *end = word_end(start);
    if (is_quote(*start)) {
        for (end = start + 1; *end != *start; end += *end == '\\' && end[1] ? 2 : 1)
            if (!*end || *end == '\n')
                return error_set(error, ERROR_BAD_INPUT, "this quote is never closed");
        end++;
    }
    *token = token_to(lexer, TOKEN_VARIABLE, end);
    if (end > start)
        return true;
    gunichar character = g_utf8_get_char(start);
    g_autofree char *shown = g_unichar_isgraph(character)
                                 ? g_strdup_printf("\"%.*s\"", (int)(g_utf8_next_char(start) - start), start)
                                 : g_strdup_printf("U+%04X", character);
    return error_set(error, ERROR_BAD_INPUT, "unexpected %s; the operators are ! (not), & (and) and | (or)",
                     shown);
}

static bool read_directive(Lexer *lexer, Error *error) {
    const char *name = lexer->at + 2, *end = word_end(name);
    Directive directive = 0;
    while (directive < DIRECTIVES &&
           !(strlen(directive_names[directive]) == (size_t)(end - name) &&
             g_ascii_strncasecmp(directive_names[directive], name, (size_t)(end - name)) == 0))
        directive++;
    if (directive == DIRECTIVES)
        return error_set(error, ERROR_BAD_INPUT, "\"#@\" must be followed by version, class, n or variables");
    Token *word = &lexer->lexed->directives[directive];
    for (lexer->at = end; *(lexer->at += strspn(lexer->at, " \t,:=")) && !strchr("\r\n#", *lexer->at);
         lexer->at += word->length) {
        if (directive != DIRECTIVE_VARIABLES && word->length > 0)
            return error_set(error, ERROR_BAD_INPUT, "#@%s takes one value", directive_names[directive]);
        if (lexer->lexed->listed.count == LIMIT_VARIABLES && directive == DIRECTIVE_VARIABLES)
            return error_set(error, ERROR_TOO_LARGE, "a formula has at most %d variables", LIMIT_VARIABLES);
        if (!read_name(lexer, word, error))
            return false;
        if (directive == DIRECTIVE_VARIABLES)
            array_push(&lexer->lexed->listed, *word);
    }
    return true;
}

static bool skip_blanks(Lexer *lexer, Error *error) {
    while (true) {
        const char *at = lexer->at;
        if (at[0] == '#' && at[1] == '@') {
            if (!read_directive(lexer, error))
                return false;
        } else if (at[0] == '#' || at[0] == '%' || (at[0] == '/' && at[1] == '/')) {
            lexer->at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                return error_set(error, ERROR_BAD_INPUT, "this comment is never closed");
            lexer->at = end + 2;
        } else if (is_space(at)) {
            lexer->at = g_utf8_next_char(at);
        } else {
            return true;
        }
    }
}

/* Passes over "f =", "f :=" or "f(a, b) =". */
static void skip_heading(Lexer *lexer) {
    const char *at = word_end(lexer->at);
    if (at == lexer->at || keyword(lexer->at, (size_t)(at - lexer->at)))
        return;
    if (*at == '(') {
        at += 1 + strcspn(at + 1, "()&|\n");
        if (*at++ != ')')
            return;
    }
    at += strspn(at, " \t");
    at += *at == ':';
    if (at[0] == '=' && at[1] != '=' && at[1] != '>')
        lexer->at = at + 1;
}

/* Tokens that the text only implies stand where the one that implies them does. */
static void emit(Lexer *lexer, Token token, TokenKind kind) {
    token.kind = kind;
    array_push(&lexer->lexed->tokens, token);
}

static bool wants_operand(const Lexer *lexer) {
    TokenKind last = lexer->lexed->tokens.count > 0 ? array_last(&lexer->lexed->tokens).kind : TOKEN_OPEN;
    return last != TOKEN_VARIABLE && last != TOKEN_CONSTANT && last != TOKEN_CLOSE;
}

static bool take_sign(Lexer *lexer, const Spelling *sign, Error *error) {
    Token token = token_to(lexer, sign->kind, lexer->at + strlen(sign->text));
    token.value = sign->value;
    char last = lexer->at[token.length - 1];
    if (sign->kind == TOKEN_OPEN)
        array_push(&lexer->brackets, (Bracket){.closer = last == '(' ? ')' : last == '[' ? ']' : '}'});
    if (sign->kind == TOKEN_CLOSE && lexer->brackets.count > 0) {
        Bracket bracket = array_pop(&lexer->brackets);
        if (bracket.closer != last)
            return error_set(error, ERROR_BAD_INPUT, "expected \"%c\", but found \"%c\"", bracket.closer,
                             last);
        if (bracket.is_call)
            emit(lexer, token, TOKEN_CLOSE);
    }
    emit(lexer, token, sign->kind);
    lexer->at += token.length;
    return true;
}

static bool take_word(Lexer *lexer, Error *error) {
    Token token = {};
    if (*lexer->at == '\'' && !wants_operand(lexer))
        return error_set(error, ERROR_BAD_INPUT,
                         "a prime could be a negation or part of a name; write !a, or \"a'\" in quotes");
    if (!read_name(lexer, &token, error))
        return false;
    const char *word = lexer->at;
    const Spelling *known = keyword(word, token.length);
    if (!known && is_number(word, token.length))
        return error_set(error, ERROR_BAD_INPUT, "%.*s is no constant or name; the constants are 0 and 1",
                         (int)MIN(token.length, 40), word);
    lexer->at += token.length;
    token.value = known ? known->value : 0;
    if (known && (known->kind == TOKEN_AND || known->kind == TOKEN_OR) && *lexer->at == '(' &&
        wants_operand(lexer)) {
        array_push(&lexer->brackets, (Bracket){')', true, known->kind});
        emit(lexer, token, TOKEN_OPEN);
        emit(lexer, token, TOKEN_OPEN);
        lexer->at++;
    } else if (token.length != strlen("Symbol") || !g_str_has_prefix(word, "Symbol('")) {
        emit(lexer, token, known ? known->kind : TOKEN_VARIABLE);
    }
    return true;
}

static bool take_token(Lexer *lexer, Error *error) {
    for (size_t i = 0; !g_ascii_isalnum(*lexer->at) && i < G_N_ELEMENTS(signs); i++)
        if (*lexer->at == *signs[i].text && g_str_has_prefix(lexer->at, signs[i].text))
            return take_sign(lexer, &signs[i], error);
    if (*lexer->at == ',' && lexer->brackets.count > 0 && array_last(&lexer->brackets).is_call) {
        Token comma = token_to(lexer, TOKEN_CLOSE, lexer->at + 1);
        emit(lexer, comma, TOKEN_CLOSE);
        emit(lexer, comma, array_last(&lexer->brackets).gate);
        emit(lexer, comma, TOKEN_OPEN);
        lexer->at++;
        return true;
    }
    if (*lexer->at != ';')
        return take_word(lexer, error);
    lexer->at++;
    return skip_blanks(lexer, error) &&
           (!*lexer->at ||
            error_set(error, ERROR_BAD_INPUT, "a file holds one formula, which ended at the \";\""));
}

static bool take_all(Lexer *lexer, Error *error) {
    if (!skip_blanks(lexer, error))
        return false;
    skip_heading(lexer);
    while (skip_blanks(lexer, error)) {
        if (!*lexer->at) {
            /* A formula that is cut short is blamed where it stops, and not at the end of the file. */
            Token last = lexer->lexed->tokens.count > 0 ? array_last(&lexer->lexed->tokens) : (Token){};
            emit(lexer, (Token){.offset = last.offset + last.length}, TOKEN_END);
            return true;
        }
        if (lexer->lexed->tokens.count >= LIMIT_FORMULA_TOKENS)
            return error_set(error, ERROR_TOO_LARGE, "a formula has at most %d tokens", LIMIT_FORMULA_TOKENS);
        if (!take_token(lexer, error))
            break;
    }
    return false;
}

bool text_lex(const char *text, Lexed *lexed, uint32_t *place, Error *error) {
    Lexer lexer = {.text = text, .at = text, .lexed = lexed};
    bool done = take_all(&lexer, error);
    *place = (uint32_t)(lexer.at - text);
    array_free(&lexer.brackets);
    return done;
}

void lexed_clear(Lexed *lexed) {
    array_free(&lexed->tokens);
    array_free(&lexed->listed);
}

char *text_name(const char *text, Token token) {
    const char *start = text + token.offset;
    if (!is_quote(*start))
        return g_strndup(start, token.length);
    g_autofree char *escaped = g_strndup(start + 1, token.length - 2);
    return g_strcompress(escaped);
}

char *text_spelling(const char *name) {
    size_t length = strlen(name);
    if (!*word_end(name) && !keyword(name, length) && !is_number(name, length))
        return g_strdup(name);
    GString *quoted = g_string_new("\"");
    for (const char *at = name; *at; at++)
        if ((uint8_t)*at < ' ' || *at == 0x7F)
            g_string_append_printf(quoted, "\\%03o", (unsigned)*at);
        else
            g_string_append_printf(quoted, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}
