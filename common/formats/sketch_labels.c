/* The symbols that people mean by a transition's label. */
#include "common/formats/sketch.h"

#include <string.h>

static const char *const empty_words[] = {"ε",        "ϵ",       "ɛ",      "𝜀",         "𝜖",
                                          "λ",        "Λ",       "eps",    "<eps>",     "epsilon",
                                          "Epsilon",  "EPSILON", "lambda", "\\epsilon", "\\varepsilon",
                                          "\\lambda", nullptr};
static const char *const whole_alphabets[] = {"Σ", "∑", "\\Sigma", nullptr};

static char *trim(char *text) {
    while (g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    char *end = text + strlen(text);
    while (end > text && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return text;
}

/* Such as "a|b" or "(, )": single characters, with this one between them. */
static bool lists_characters(const char *line, char separator) {
    size_t count = 0;
    for (const char *at = line; *at; at = g_utf8_next_char(at))
        if (*at != ' ' && (*at == separator) != count++ % 2)
            return false;
    return count % 2;
}

static int bracket_step(char character) {
    return (strchr("([{", character) != nullptr) - (strchr(")]}", character) != nullptr);
}

static bool has_balanced_brackets(const char *line) {
    int depth = 0;
    for (const char *at = line; *at && depth >= 0; at++)
        depth += bracket_step(*at);
    return depth == 0;
}

static bool add_part(Sketch *sketch, SketchArrow arrow, const char *symbol, Error *error) {
    if (g_strv_contains(empty_words, symbol))
        error_set(error, ERROR_BAD_INPUT, "\"%s\" is a move on the empty word, so this is an NFA, not a DFA",
                  symbol);
    else if (g_strv_contains(whole_alphabets, symbol))
        error_set(error, ERROR_BAD_INPUT, "list the symbols that \"%s\" stands for, as in \"a, b\"", symbol);
    else
        return sketch_add_symbol(sketch, arrow, symbol, error);
    return sketch_blame(sketch, arrow, error);
}

/* A comma or a spaced bar separates symbols, except within brackets, as in SYN(V,V,0). */
static bool add_line(Sketch *sketch, SketchArrow arrow, char *line, Error *error) {
    if (!*line || !*g_utf8_next_char(line))
        return add_part(sketch, arrow, line, error);
    bool bars = lists_characters(line, '|');
    bool nests = !bars && !lists_characters(line, ',') && has_balanced_brackets(line);
    int depth = 0;
    for (char *at = line, *part = line;; at++) {
        bool last = !*at;
        depth += nests && !last ? bracket_step(*at) : 0;
        bool bar = *at == '|' && (bars || (at > line && at[-1] == ' ' && at[1] == ' '));
        if (!last && (depth > 0 || !(bar || (*at == ',' && !bars))))
            continue;
        *at = '\0';
        part = trim(part);
        if (!*part) {
            error_set(
                error, ERROR_BAD_INPUT,
                "this list of symbols has an empty item; a comma as a symbol needs a transition of its own");
            return sketch_blame(sketch, arrow, error);
        }
        if (!add_part(sketch, arrow, part, error))
            return false;
        if (last)
            return true;
        part = at + 1;
    }
}

bool sketch_add_label(Sketch *sketch, SketchArrow arrow, const char *label, Error *error) {
    g_autofree char *copy = g_strdup(label);
    for (char *rest = trim(copy); rest;) {
        char *line = trim(strsep(&rest, "\n"));
        size_t length = strlen(line);
        if (rest && length > 1 && line[length - 1] == ',') /* a list that goes on in the next line */
            line[length - 1] = '\0';
        if ((*line || !rest) && !add_line(sketch, arrow, trim(line), error))
            return false;
    }
    return true;
}
