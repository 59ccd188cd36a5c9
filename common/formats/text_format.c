/* A formula as plain text, with any names for its variables. */
#include "common/dnf/dnf.h"
#include "common/formats/format.h"
#include "common/formats/text_lexer.h"

#include <stdlib.h>
#include <string.h>

#define TEXT_FORMAT_VERSION "1"
constexpr uint32_t NO_PLACE = UINT32_MAX;
#define DIGITS "0123456789"

typedef struct Reading {
    const char *text;
    Lexed lexed;
    const ConceptClass *class; /* NULL if the file does not say */
    Domain domain;
    size_t next_token;
    uint32_t place; /* of a fault */
} Reading;

static char *directive_value(Reading *reading, Directive directive) {
    Token word = reading->lexed.directives[directive];
    reading->place = word.length > 0 ? word.offset : NO_PLACE;
    return word.length > 0 ? text_name(reading->text, word) : nullptr;
}

static bool read_directives(Reading *reading, Error *error) {
    g_autofree char *version = directive_value(reading, DIRECTIVE_VERSION);
    if (version && strcmp(version, TEXT_FORMAT_VERSION) != 0)
        return error_set(error, ERROR_BAD_INPUT,
                         "the version is %.20s, and this Querent reads " TEXT_FORMAT_VERSION, version);
    g_autofree char *class = directive_value(reading, DIRECTIVE_CLASS);
    reading->class = class ? class_named(class, error) : nullptr;
    if (class && !reading->class)
        return false;
    if (class && reading->class->representation->over_words)
        return error_set(error, ERROR_BAD_INPUT, "%s is not a class of formulas", class);
    g_autofree char *n = directive_value(reading, DIRECTIVE_N);
    guint64 value = 0;
    if (n && !g_ascii_string_to_unsigned(n, 10, 1, LIMIT_VARIABLES, &value, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "n must be a whole number from 1 to %d", LIMIT_VARIABLES);
    reading->domain.n = (uint32_t)value;
    return true;
}

/* 7 for x7 or X7, and 0 for any other name. */
static uint32_t variable_number(const char *text, Token token) {
    const char *name = text + token.offset;
    if (g_ascii_tolower(name[0]) != 'x' || name[1] == '0' || strspn(name + 1, DIGITS) + 1 != token.length)
        return 0;
    unsigned long number = token.length > 1 ? strtoul(name + 1, nullptr, 10) : 0;
    return number <= LIMIT_VARIABLES ? (uint32_t)number : 0;
}

static Token *next_variable(const Lexed *lexed, Token *after) {
    Token *token = after ? after + 1 : lexed->tokens.items;
    while (token->kind != TOKEN_VARIABLE && token->kind != TOKEN_END)
        token++;
    return token->kind == TOKEN_END ? nullptr : token;
}

static bool all_numbered(const Reading *reading) {
    for (Token *token = nullptr; (token = next_variable(&reading->lexed, token));)
        if (variable_number(reading->text, *token) == 0)
            return false;
    return reading->lexed.listed.count == 0;
}

static bool take_names(Reading *reading, const GPtrArray *names, Error *error) {
    reading->domain.variables = names_new((const char *const *)names->pdata, names->len, error);
    return reading->domain.variables || error_at(error, "the variables");
}

/* x7 is the seventh variable, whether or not the first six occur. A capital X is kept for printing. */
static bool number_variables(Reading *reading, Error *error) {
    uint32_t n = 1;
    bool capitals = false;
    for (Token *token = nullptr; (token = next_variable(&reading->lexed, token));) {
        token->value = variable_number(reading->text, *token) - 1;
        n = MAX(n, token->value + 1);
        capitals |= reading->text[token->offset] == 'X';
        reading->place = token->offset;
        if (reading->domain.n > 0 && n > reading->domain.n)
            return error_set(error, ERROR_BAD_INPUT, "there is no variable x%u, since n is %u", n,
                             reading->domain.n);
    }
    reading->domain.n = MAX(reading->domain.n, n);
    if (!capitals)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < reading->domain.n; i++)
        g_ptr_array_add(names, g_strdup_printf("X%u", i + 1));
    for (Token *token = nullptr; (token = next_variable(&reading->lexed, token));)
        *(char *)names->pdata[token->value] = reading->text[token->offset];
    return take_names(reading, names, error);
}

/* a2 comes before a10. */
static int compare_names(const void *one, const void *other) {
    return strverscmp(*(const char *const *)one, *(const char *const *)other);
}

/* Learners see the list, so it is sorted: the order of the text would give the formula's shape away. */
static bool gather_names(Reading *reading, GPtrArray *names, Error *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (Token *token = nullptr; (token = next_variable(&reading->lexed, token));) {
        char *name = text_name(reading->text, *token);
        if (g_hash_table_add(seen, name))
            g_ptr_array_add(names, g_strdup(name));
        if (names->len > LIMIT_VARIABLES)
            return error_set(error, ERROR_TOO_LARGE, "a formula has at most %d variables", LIMIT_VARIABLES);
    }
    g_ptr_array_sort(names, compare_names);
    return true;
}

static bool name_variables(Reading *reading, Error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    reading->place = NO_PLACE;
    for (size_t i = 0; i < reading->lexed.listed.count; i++)
        g_ptr_array_add(names, text_name(reading->text, reading->lexed.listed.items[i]));
    if ((names->len == 0 && !gather_names(reading, names, error)) || !take_names(reading, names, error))
        return false;
    if (reading->domain.n > 0 && reading->domain.n != names->len)
        return error_set(error, ERROR_BAD_INPUT,
                         "n is %u, but there are %u names; list them all after #@variables",
                         reading->domain.n, names->len);
    reading->domain.n = names->len;
    for (Token *token = nullptr; (token = next_variable(&reading->lexed, token));) {
        g_autofree char *name = text_name(reading->text, *token);
        reading->place = token->offset;
        if (!names_find(reading->domain.variables, name, &token->value))
            return error_set(error, ERROR_BAD_INPUT, "%.60s is not listed after #@variables", name);
    }
    return true;
}

static bool next_token(void *context, const char *, Token *token, Error *) {
    Reading *reading = context;
    *token = reading->lexed.tokens.items[reading->next_token++];
    return true;
}

/* A class's own messages call the variables x1 to xn. */
static void restore_names(const Names *variables, Error *error) {
    g_autoptr(GString) message = g_string_new(nullptr);
    for (char *at = error->message; *at;) {
        unsigned long number = *at == 'x' && g_ascii_isdigit(at[1]) ? strtoul(at + 1, nullptr, 10) : 0;
        if (number >= 1 && number <= variables->count) {
            g_string_append(message, variables->items[number - 1]);
            at += 1 + strspn(at + 1, DIGITS);
        } else {
            g_string_append_c(message, *at++);
        }
    }
    error_set(error, error->code, "%s", message->str);
}

static Target *parse(Reading *reading, Error *error) {
    const ConceptClass *class = reading->class ? reading->class : &class_monotone_read_once;
    uint32_t n = reading->domain.n, *place = &reading->place;
    void *value = class->representation == &dnf_representation
                      ? (void *)dnf_parse_tokens(reading->text, n, next_token, reading, place, error)
                      : (void *)formula_parse_tokens(reading->text, n, next_token, reading, place, error);
    if (value && (!class->admits || class->admits(value, error)))
        return target_new(class, &reading->domain, value);
    if (value && !reading->class)
        return target_new(&class_read_once, &reading->domain, value);
    if (value) {
        class->representation->free(value);
        *place = NO_PLACE;
    }
    if (*place == NO_PLACE && reading->domain.variables)
        restore_names(reading->domain.variables, error);
    return nullptr;
}

static void name_place(const char *text, uint32_t place, Error *error) {
    size_t line = 1;
    const char *start = text;
    for (const char *at = text; at < text + place; at++)
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            line++;
            start = at + 1;
        }
    error_at(error, "line %zu, column %ld", line, g_utf8_pointer_to_offset(start, text + place) + 1);
}

static Target *read_text(const GString *text, Error *error) {
    Reading reading = {.text = text->str};
    bool ready = text_lex(text->str, &reading.lexed, &reading.place, error) &&
                 read_directives(&reading, error) &&
                 (all_numbered(&reading) ? number_variables : name_variables)(&reading, error);
    Target *target = ready ? parse(&reading, error) : nullptr;
    if (!target && reading.place != NO_PLACE)
        name_place(text->str, reading.place, error);
    lexed_clear(&reading.lexed);
    domain_clear(&reading.domain);
    return target;
}

static bool write_text(const Target *target, GString *text, Error *error) {
    if (target->secret.representation->over_words)
        return error_set(error, ERROR_BAD_INPUT,
                         "a text file holds a formula; write an automaton as .json or .dot");
    const Names *variables = target->domain.variables;
    g_auto(GStrv) spellings = g_new0(char *, variables ? variables->count + 1 : 1);
    g_string_append_printf(text, "#@version " TEXT_FORMAT_VERSION "\n#@class %s\n", target->class->name);
    if (variables) {
        g_string_append(text, "#@variables");
        for (uint32_t i = 0; i < variables->count; i++) {
            spellings[i] = text_spelling(variables->items[i]);
            g_string_append_printf(text, " %s", spellings[i]);
        }
    } else {
        g_string_append_printf(text, "#@n %u", target->domain.n);
    }
    g_string_append_c(text, '\n');
    Names spelled = {.count = target->domain.n, .items = spellings};
    Domain domain = {.n = target->domain.n, .variables = variables ? &spelled : nullptr};
    target->secret.representation->describe(target->secret.value, &domain, text);
    g_string_append_c(text, '\n');
    return true;
}

const Format format_text = {
    .summary = "A formula as people and sympy write it",
    .extensions = (const char *const[]){".txt", nullptr},
    .read = read_text,
    .write = write_text,
};
