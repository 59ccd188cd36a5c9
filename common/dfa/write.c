/* Automata as JSON, and as a table for people. */
#include "common/dfa/internal.h"
#include "common/digits.h"
#include "common/json.h"

/* Values that a file or a request holds beside the automaton and its alphabet. */
enum { ENVELOPE_NODES = 64 };

/* Inlined for each width, so that the loop over digits unrolls. */
G_ALWAYS_INLINE static inline void pack(char *text, unsigned width, const uint32_t *delta, size_t count) {
    for (size_t i = 0; i < count; i++)
        digits_write(text + i * width, width, delta[i]);
}

static void write_packed(const Dfa *dfa, GString *json) {
    size_t states = dfa->states, count = states * dfa->k;
    const uint8_t *accepts = dfa->accepts;
    json_write_raw(json, ",\"accept\":\"");
    char *text = json_write_space(json, states);
    for (size_t state = 0; state < states; state++)
        text[state] = (char)('0' + accepts[state]);

    json_write_raw(json, "\",\"delta\":\"");
    unsigned width = digits_width(dfa->states);
    text = json_write_space(json, count * width);
    if (width == 2)
        pack(text, 2, dfa->delta, count);
    else if (width == 3)
        pack(text, 3, dfa->delta, count);
    else
        pack(text, width, dfa->delta, count);
    g_string_append_c(json, '"');
}

static void write_item(GString *json, uint32_t state) {
    if (json->str[json->len - 1] != '[')
        g_string_append_c(json, ',');
    json_write_integer(json, state);
}

static void write_plain(const Dfa *dfa, GString *json) {
    json_write_raw(json, ",\"accept\":[");
    for (uint32_t state = 0; state < dfa->states; state++)
        if (dfa->accepts[state])
            write_item(json, state);
    json_write_raw(json, "],\"delta\":[[");
    for (uint32_t state = 0; state < dfa->states; state++) {
        for (Symbol symbol = 0; symbol < (Symbol)dfa->k; symbol++)
            write_item(json, dfa_next(dfa, state, symbol));
        json_write_raw(json, state + 1 < dfa->states ? "],[" : "]]");
    }
}

static bool plain_form_fits(const Dfa *dfa) {
    size_t nodes = ENVELOPE_NODES + dfa->k + (size_t)dfa->states * (dfa->k + 1);
    for (uint32_t state = 0; state < dfa->states; state++)
        nodes += dfa->accepts[state];
    return nodes <= LIMIT_JSON_NODES;
}

/* A plain form that no reader would take is packed too. */
static void write_fields(const Dfa *dfa, bool packed, GString *json) {
    json_write_raw(json, "\"start\":");
    json_write_integer(json, dfa->start);
    if (packed || !plain_form_fits(dfa))
        write_packed(dfa, json);
    else
        write_plain(dfa, json);
}

void dfa_write(const void *value, bool packed, GString *json) {
    g_string_append_c(json, '{');
    write_fields(value, packed, json);
    g_string_append_c(json, '}');
}

void dfa_write_members(const void *value, GString *json) {
    g_string_append_c(json, ',');
    write_fields(value, false, json);
}

/* Appends a symbol's heading, and returns the column's width. Control characters would act on a terminal. */
static int write_heading(const char *name, int least, GString *text) {
    g_autoptr(GString) shown = g_string_new(nullptr);
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character))
            g_string_append_printf(shown, "\\u%04x", character);
        else
            g_string_append_unichar(shown, character);
    }
    int length = (int)g_utf8_strlen(shown->str, -1), width = MAX(length, least);
    g_string_append_printf(text, "  %*s%s", width - length, "", shown->str);
    return width;
}

void dfa_describe(const void *value, const Domain *domain, GString *text) {
    const Dfa *dfa = value;
    int digits = g_snprintf(nullptr, 0, "%u", dfa->states - 1);
    g_autofree int *widths = g_new(int, dfa->k);
    g_string_append_printf(text, "%u state%s (> start, * accepting)\n   %*s |", dfa->states,
                           dfa->states == 1 ? "" : "s", digits, "");
    for (Symbol symbol = 0; symbol < (Symbol)dfa->k; symbol++)
        widths[symbol] = write_heading(domain->alphabet->items[symbol], digits, text);
    for (uint32_t state = 0; state < dfa->states; state++) {
        g_string_append_printf(text, "\n%c%c %*u |", state == dfa->start ? '>' : ' ',
                               dfa->accepts[state] ? '*' : ' ', digits, state);
        for (Symbol symbol = 0; symbol < (Symbol)dfa->k; symbol++)
            g_string_append_printf(text, "  %*u", widths[symbol], dfa_next(dfa, state, symbol));
    }
}
