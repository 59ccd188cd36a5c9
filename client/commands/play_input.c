#include "client/commands/play.h"

#include "common/dfa/dfa.h"
#include "common/formats/format.h"
#include "protocol/batches.h"

#define EMPTY_WORD "ε"

enum { MOST_EXAMPLES = 100 };

/* The pieces between any of the separators, without empty ones. */
static char **split(const char *text, const char *separators) {
    char **pieces = g_strsplit_set(text, separators, 0), **kept = pieces;
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            *kept++ = *piece;
        else
            g_free(*piece);
    *kept = nullptr;
    return pieces;
}

static bool read_vectors(const char *text, Vectors *vectors, Error *error) {
    g_auto(GStrv) pieces = split(text, " \t,");
    for (char **piece = pieces; *piece; piece++) {
        g_autoptr(cJSON) bits = cJSON_CreateStringReference(*piece);
        if (!vector_read(bits, PLACE_OF("the vector"), vectors, error))
            return false;
    }
    return *pieces || error_set(error, ERROR_BAD_INPUT, "give a vector of %u bits", vectors->n);
}

/* A piece is a symbol or, where every symbol is one character, any number of them. */
static bool read_word(const char *text, const Names *alphabet, Words *words, Error *error) {
    g_auto(GStrv) pieces = nullptr;
    /* The shell's rules would take a symbol # for a comment. */
    if (!strpbrk(text, "'\""))
        pieces = split(text, " \t");
    else if (!g_shell_parse_argv(text, nullptr, &pieces, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "a quotation mark is not closed");
    uint32_t symbol = 0;
    g_autoptr(cJSON) word = cJSON_CreateArray();
    for (char **piece = pieces; *piece; piece++)
        if (**piece && (strcmp(*piece, EMPTY_WORD) != 0 || names_find(alphabet, *piece, &symbol)))
            cJSON_AddItemToArray(word, cJSON_CreateString(*piece));
    g_autofree char *joined = g_strjoinv("", pieces);
    g_autoptr(cJSON) characters = cJSON_CreateStringReference(joined);
    return word_read(alphabet->single_characters && word->child ? characters : word, PLACE_OF("the word"),
                     alphabet, words, error);
}

bool typed_points(const char *text, const Oracle *oracle, ReceivedQuery *typed, Error *error) {
    const Domain *domain = &oracle->domain;
    points_reset(&typed->points, domain);
    typed->query.points = &typed->points;
    return domain->alphabet ? read_word(text, domain->alphabet, &typed->points.words, error)
                            : read_vectors(text, &typed->points.vectors, error);
}

static bool read_variable(const char *name, const Domain *domain, uint32_t *variable) {
    guint64 number = 0;
    if (domain->variables && names_find(domain->variables, name, variable))
        return true;
    if (!g_ascii_string_to_unsigned(name + (g_ascii_tolower(*name) == 'x'), 10, 1, domain->n, &number,
                                    nullptr))
        return false;
    *variable = (uint32_t)number - 1;
    return true;
}

bool typed_literals(const char *text, const Oracle *oracle, ReceivedQuery *typed, Error *error) {
    g_auto(GStrv) pieces = split(text, " \t,&");
    for (char **piece = pieces; *piece; piece++) {
        bool negated = strchr("!~-", **piece) != nullptr;
        uint32_t variable = 0;
        if (!read_variable(*piece + negated, &oracle->domain, &variable))
            return error_set(error, ERROR_BAD_INPUT, "\"%.60s\" is no literal; write x1 to x%u, or !x1",
                             *piece, oracle->domain.n);
        sets_extend(&typed->sets, literal_of(variable, !negated));
    }
    sets_end(&typed->sets);
    typed->query.sets = &typed->sets;
    return true;
}

static bool starts_with_label(const char *text) {
    return (*text == '0' || *text == '1') && (!text[1] || g_ascii_isspace(text[1]));
}

bool typed_assignment(const char *text, const Oracle *oracle, ReceivedQuery *typed, Error *error) {
    if (!starts_with_label(text))
        return error_set(error, ERROR_BAD_INPUT, "give the value first, as in: 1 x1 !x3");
    typed->query.value = *text == '1';
    return typed_literals(text + 1, oracle, typed, error);
}

bool typed_count(const char *text, const Oracle *, ReceivedQuery *typed, Error *error) {
    guint64 count = 1;
    if (*text && !g_ascii_string_to_unsigned(text, 10, 1, MOST_EXAMPLES, &count, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "ask for 1 to %d examples", MOST_EXAMPLES);
    typed->query.count = count;
    return true;
}

bool typed_prediction(const char *text, const Oracle *, ReceivedQuery *typed, Error *error) {
    if (!starts_with_label(text) || text[1])
        return error_set(error, ERROR_BAD_INPUT, "predict 0 or 1");
    array_push(&typed->predictions, *text == '1');
    typed->query.predictions = typed->predictions.items;
    typed->query.count = 1;
    return true;
}

/* Takes the marks and the name from the front of a row, and leaves the row's successors. */
static bool read_heading(char *row, uint32_t state, Dfa *dfa, GPtrArray *names, Error *error) {
    size_t marks = strspn(row, ">* \t"), end = strcspn(row, ":|");
    if (!row[end] || end == marks)
        return error_set(error, ERROR_BAD_INPUT,
                         "write \"%.60s\" as a state's name, a colon, and its next states", row);
    if (memchr(row, '>', marks) && dfa->start < dfa->states)
        return error_set(error, ERROR_BAD_INPUT, "two states are marked > as the start");
    dfa->start = memchr(row, '>', marks) ? state : dfa->start;
    dfa->accepts[state] = memchr(row, '*', marks) != nullptr;
    g_ptr_array_add(names, g_strstrip(g_strndup(row + marks, end - marks)));
    memset(row, ' ', end + 1);
    return true;
}

static bool read_successors(const char *row, uint32_t state, Dfa *dfa, const Names *states, Error *error) {
    g_auto(GStrv) next = split(row, " \t,");
    if (g_strv_length(next) != dfa->k)
        return error_set(error, ERROR_BAD_INPUT, "state %.60s needs %u next states, one for each symbol",
                         states->items[state], dfa->k);
    for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
        if (!names_find(states, next[symbol], &dfa->delta[state * dfa->k + symbol]))
            return error_set(error, ERROR_BAD_INPUT, "state %.60s has no row", next[symbol]);
    return true;
}

/* Such as `>even: even odd; *odd: odd even`. With no > the first state is the start. */
static Dfa *read_rows(const char *text, uint32_t k, Error *error) {
    g_auto(GStrv) rows = split(text, ";");
    uint32_t count = g_strv_length(rows);
    if (count == 0 || count > LIMIT_TRANSITIONS / k) {
        error_set(error, ERROR_BAD_INPUT, "give from 1 to %u rows; help has an example",
                  LIMIT_TRANSITIONS / k);
        return nullptr;
    }
    g_autoptr(Dfa) dfa = dfa_new(count, k);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    dfa->start = count;
    for (uint32_t state = 0; state < count; state++)
        if (!read_heading(rows[state], state, dfa, names, error))
            return nullptr;
    dfa->start %= count;
    g_autoptr(Names) states = names_new((const char *const *)names->pdata, count, error);
    for (uint32_t state = 0; states && state < count; state++)
        if (!read_successors(rows[state], state, dfa, states, error))
            return nullptr;
    return states ? g_steal_pointer(&dfa) : nullptr;
}

/* A drawing may list its symbols in any order, and leave out those that lead to rejection. */
static Dfa *read_drawing(const char *path, const Names *alphabet, Error *error) {
    g_autoptr(Target) drawing = target_load(path, error);
    if (!drawing)
        return nullptr;
    const Names *symbols = drawing->domain.alphabet;
    const Dfa *drawn = drawing->secret.value;
    if (!symbols || drawn->states >= LIMIT_TRANSITIONS / alphabet->count) {
        error_set(error, ERROR_BAD_INPUT, "%s: %s", path, symbols ? "too many states" : "not an automaton");
        return nullptr;
    }
    g_autoptr(Dfa) dfa = dfa_new(drawn->states + 1, alphabet->count);
    dfa->start = drawn->start;
    memcpy(dfa->accepts, drawn->accepts, drawn->states);
    for (size_t i = 0; i < (size_t)dfa->states * dfa->k; i++)
        dfa->delta[i] = drawn->states;
    for (uint32_t own = 0, symbol = 0; own < symbols->count; own++) {
        if (!names_find(alphabet, symbols->items[own], &symbol)) {
            error_set(error, ERROR_BAD_INPUT, "%s: \"%.60s\" is not in the alphabet", path,
                      symbols->items[own]);
            return nullptr;
        }
        for (uint32_t state = 0; state < drawn->states; state++)
            dfa->delta[state * dfa->k + symbol] = dfa_next(drawn, state, (Symbol)own);
    }
    return dfa_minimise(dfa);
}

bool typed_hypothesis(const char *text, const Oracle *oracle, ReceivedQuery *typed, Error *error) {
    const Names *alphabet = oracle->domain.alphabet;
    Concept *hypothesis = &typed->hypothesis;
    hypothesis->representation = oracle->class->representation;
    if (!alphabet) {
        g_autoptr(cJSON) formula = cJSON_CreateStringReference(text);
        hypothesis->value = hypothesis->representation->read(formula, &oracle->domain, error);
    } else if (*text && !strpbrk(text, ":|")) {
        hypothesis->value = read_drawing(text, alphabet, error);
    } else {
        hypothesis->value = read_rows(text, alphabet->count, error);
    }
    typed->query.hypothesis = hypothesis;
    return hypothesis->value != nullptr;
}

void typed_symbol_write(const char *symbol, GString *text) {
    g_autofree char *quoted = strpbrk(symbol, " \t'\"") ? g_shell_quote(symbol) : nullptr;
    g_string_append(text, quoted ? quoted : symbol);
}

void typed_point_write(const Points *points, size_t index, const Domain *domain, GString *text) {
    if (!domain->alphabet) {
        for (uint32_t variable = 0; variable < domain->n; variable++)
            g_string_append_c(text, bit_get(vectors_at(&points->vectors, index), variable) ? '1' : '0');
        return;
    }
    Word word = words_at(&points->words, index);
    uint32_t clash = 0;
    if (word.length == 0)
        g_string_append(text, names_find(domain->alphabet, EMPTY_WORD, &clash) ? "''" : EMPTY_WORD);
    for (size_t i = 0; i < word.length; i++) {
        g_string_append(text, i > 0 && !domain->alphabet->single_characters ? " " : "");
        typed_symbol_write(domain->alphabet->items[word.symbols[i]], text);
    }
}
