/* Finite automata from JFLAP. Versions 6 and 7 share a schema, and version 8 has its own. */
#include "common/formats/format.h"
#include "common/formats/sketch.h"

#include <expat.h>
#include <string.h>

enum { LIMIT_XML_DEPTH = 32 };

/* What an element is to us. Any other is OTHER, and so is all that lies within one. */
typedef enum Role {
    OTHER,
    DOCUMENT,
    CONTAINER,
    TYPE,
    STATE,
    INITIAL,
    FINAL,
    TRANSITION,
    FROM,
    TO,
    READ,
    STATE_SET,
    START_STATE,
    FINAL_STATES,
    ID,
    NAME,
} Role;

static const struct {
    const char *element, *type; /* a NULL type matches any */
    Role parent, role;
} roles[] = {
    {"structure", "state_set", CONTAINER, STATE_SET},
    {"structure", "start_state", CONTAINER, START_STATE},
    {"structure", "final_states", CONTAINER, FINAL_STATES},
    {"structure", nullptr, DOCUMENT, CONTAINER},
    {"structure", nullptr, CONTAINER, CONTAINER},
    {"automaton", nullptr, CONTAINER, CONTAINER},
    {"type", nullptr, CONTAINER, TYPE},
    {"state", nullptr, CONTAINER, STATE},
    {"state", nullptr, STATE_SET, STATE},
    {"state", nullptr, START_STATE, STATE},
    {"state", nullptr, FINAL_STATES, STATE},
    {"initial", nullptr, STATE, INITIAL},
    {"final", nullptr, STATE, FINAL},
    {"id", nullptr, STATE, ID},
    {"name", nullptr, STATE, NAME},
    {"transition", nullptr, CONTAINER, TRANSITION},
    {"fsa_trans", nullptr, CONTAINER, TRANSITION},
    {"from", nullptr, TRANSITION, FROM},
    {"to", nullptr, TRANSITION, TO},
    {"id", nullptr, FROM, ID},
    {"id", nullptr, TO, ID},
    {"read", nullptr, TRANSITION, READ},
    {"input", nullptr, TRANSITION, READ},
};

/* A state or a transition, with the text of its parts. */
typedef struct Item {
    Role kind; /* TRANSITION, or what holds the state */
    uint32_t line;
    const char *id, *name, *from, *to, *read;
    bool initial, final;
} Item;

typedef struct Reading {
    XML_Parser parser;
    Role open[LIMIT_XML_DEPTH + 1];
    size_t depth;
    GString *text; /* since the last tag */
    GStringChunk *strings;
    ARRAY(Item) items;
    bool is_automaton, stopped;
    Error *error;
} Reading;

static uint32_t current_line(const Reading *reading) {
    return (uint32_t)XML_GetCurrentLineNumber(reading->parser);
}

/* Call it once the error is set. */
static void stop(Reading *reading) {
    error_at(reading->error, "line %u", current_line(reading));
    reading->stopped = true;
    XML_StopParser(reading->parser, XML_FALSE);
}

static const char *attribute(const char **attributes, const char *name) {
    while (*attributes && strcmp(*attributes, name) != 0)
        attributes += 2;
    return *attributes ? attributes[1] : nullptr;
}

static const char *keep(Reading *reading, const char *text) {
    return text ? g_strstrip(g_string_chunk_insert(reading->strings, text)) : nullptr;
}

static Role role_of(const char *element, const char *type, Role parent) {
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (roles[i].parent == parent && strcmp(roles[i].element, element) == 0 &&
            (!roles[i].type || g_strcmp0(roles[i].type, type) == 0))
            return roles[i].role;
    return OTHER;
}

static void check_type(Reading *reading, const char *type) {
    static const char *const kinds[][2] = {
        {"mealy", "a Mealy machine"},   {"moore", "a Moore machine"}, {"pda", "a pushdown automaton"},
        {"turing", "a Turing machine"}, {"grammar", "a grammar"},     {"re", "a regular expression"},
    };
    reading->is_automaton = g_ascii_strcasecmp(type, "fa") == 0 || g_ascii_strcasecmp(type, "fsa") == 0;
    if (reading->is_automaton)
        return;
    const char *kind = "something else";
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        kind = g_ascii_strcasecmp(type, kinds[i][0]) == 0 ? kinds[i][1] : kind;
    error_set(reading->error, ERROR_BAD_INPUT, "this is %s (type \"%.40s\"), not a DFA", kind, type);
    stop(reading);
}

static void open_element(void *context, const char *element, const char **attributes) {
    Reading *reading = context;
    if (reading->depth == LIMIT_XML_DEPTH) {
        error_set(reading->error, ERROR_TOO_LARGE, "elements nest at most %d deep", LIMIT_XML_DEPTH);
        stop(reading);
        return;
    }
    const char *type = attribute(attributes, "type");
    Role parent = reading->open[reading->depth], role = role_of(element, type, parent);
    reading->open[++reading->depth] = role;
    g_string_truncate(reading->text, 0);
    /* In version 8 the outermost structure that is not a wrapper has the type. */
    if (role == CONTAINER && type && !reading->is_automaton && strcmp(type, "editor_panel") != 0 &&
        strcmp(type, "transition_graph") != 0)
        check_type(reading, type);
    if (role == STATE || role == TRANSITION)
        array_push(&reading->items, (Item){.kind = role == STATE ? parent : TRANSITION,
                                           .line = current_line(reading),
                                           .id = keep(reading, attribute(attributes, "id")),
                                           .name = keep(reading, attribute(attributes, "name"))});
}

static void fill_item(Reading *reading, Role role, Role parent) {
    Item *item = &array_last(&reading->items);
    const char *text = keep(reading, reading->text->str);
    item->initial |= role == INITIAL;
    item->final |= role == FINAL;
    Role part = role == ID && parent != STATE ? parent : role;
    const char **slot = part == FROM   ? &item->from
                        : part == TO   ? &item->to
                        : part == READ ? &item->read
                        : part == ID   ? &item->id
                        : part == NAME ? &item->name
                                       : nullptr;
    if (slot && *text && *slot) {
        error_set(reading->error, ERROR_BAD_INPUT, "\"%.40s\" is a second value for one part of a %s", text,
                  item->kind == TRANSITION ? "transition" : "state");
        stop(reading);
    } else if (slot && *text) {
        *slot = text;
    }
}

static void close_element(void *context, const char *) {
    Reading *reading = context;
    if (reading->stopped)
        return;
    Role role = reading->open[reading->depth--], parent = reading->open[reading->depth];
    if (role == TYPE)
        check_type(reading, keep(reading, reading->text->str));
    else if (role != OTHER && (parent == STATE || parent == TRANSITION || role == ID))
        fill_item(reading, role, parent);
    g_string_truncate(reading->text, 0);
}

static void add_text(void *context, const char *text, int length) {
    g_string_append_len(((Reading *)context)->text, text, length);
}

/* JFLAP writes none, and its entities could expand without limit or name other files. */
static void refuse_doctype(void *context, const char *, const char *, const char *, int) {
    Reading *reading = context;
    error_set(reading->error, ERROR_BAD_INPUT, "a JFLAP file has no DOCTYPE");
    stop(reading);
}

static bool read_items(Reading *reading, const GString *text) {
    XML_SetUserData(reading->parser, reading);
    XML_SetElementHandler(reading->parser, open_element, close_element);
    XML_SetCharacterDataHandler(reading->parser, add_text);
    XML_SetStartDoctypeDeclHandler(reading->parser, refuse_doctype);
    if (XML_Parse(reading->parser, text->str, (int)text->len, XML_TRUE) != XML_STATUS_OK)
        return !reading->stopped &&
               error_set(reading->error, ERROR_BAD_INPUT, "line %u: this is not XML: %s",
                         current_line(reading), XML_ErrorString(XML_GetErrorCode(reading->parser)));
    return reading->is_automaton || error_set(reading->error, ERROR_BAD_INPUT,
                                              "this is not a JFLAP automaton: it has no <type>fa</type>");
}

static bool declares_state(const Item *item) {
    return item->kind == CONTAINER || item->kind == STATE_SET;
}

static bool add_state(Sketch *sketch, GHashTable *states, const Item *item, Error *error) {
    if (!item->id)
        return error_set(error, ERROR_BAD_INPUT, "line %u: this state has no id", item->line);
    if (!g_hash_table_insert(states, (char *)item->id, GSIZE_TO_POINTER(sketch->states.count + 1)))
        return error_set(error, ERROR_BAD_INPUT, "line %u: two states have the id %.40s", item->line,
                         item->id);
    array_push(&sketch->states,
               (SketchState){item->name ? item->name : item->id, item->initial, item->final});
    return true;
}

static bool find_state(GHashTable *states, const char *id, uint32_t line, uint32_t *state, Error *error) {
    uint32_t found = id ? GPOINTER_TO_UINT(g_hash_table_lookup(states, id)) : 0;
    *state = found - 1;
    return found > 0 || error_set(error, ERROR_BAD_INPUT, "line %u: there is no state with the id \"%.40s\"",
                                  line, id ? id : "");
}

/* JFLAP 7 reads [0-9] as any one character of the range. */
static bool add_label(Sketch *sketch, SketchArrow arrow, const char *label, Error *error) {
    if (strlen(label) != 5 || label[0] != '[' || label[2] != '-' || label[4] != ']' || label[1] > label[3])
        return sketch_add_label(sketch, arrow, label, error);
    for (int character = (uint8_t)label[1]; character <= (uint8_t)label[3]; character++)
        if (!sketch_add_symbol(sketch, arrow, (char[]){(char)character, '\0'}, error))
            return false;
    return true;
}

static bool add_reference(Sketch *sketch, GHashTable *states, const Item *item, Error *error) {
    SketchArrow arrow = {.line = item->line};
    if (item->kind == TRANSITION)
        return find_state(states, item->from, item->line, &arrow.from, error) &&
               find_state(states, item->to, item->line, &arrow.to, error) &&
               add_label(sketch, arrow, item->read ? item->read : "", error);
    uint32_t state = 0;
    if (!find_state(states, item->id, item->line, &state, error) || state >= sketch->states.count)
        return false;
    sketch->states.items[state].start |= item->kind == START_STATE;
    sketch->states.items[state].accepts |= item->kind == FINAL_STATES;
    return true;
}

/*
 * JFLAP reads "ab" as two steps, and people also write "coin" for one symbol. The readings agree on the words
 * that can be spelled, unless such a label stands beside single characters or begins with another.
 */
static bool refuse_strings(const Sketch *sketch, Error *error) {
    for (uint32_t longer = 0; longer < sketch->symbols.count; longer++) {
        const char *label = sketch->symbols.items[longer];
        for (uint32_t other = 0; *g_utf8_next_char(label) && other < sketch->symbols.count; other++) {
            const char *symbol = sketch->symbols.items[other];
            if (other != longer && (!*g_utf8_next_char(symbol) || g_str_has_prefix(label, symbol))) {
                error_set(error, ERROR_BAD_INPUT,
                          "beside \"%.40s\", \"%.40s\" could be one symbol or several steps; give each step "
                          "a transition, or write a choice as \"a,b\"",
                          symbol, label);
                return sketch_blame(sketch, sketch_first_use(sketch, longer), error);
            }
        }
    }
    return true;
}

static Target *target_of(const Item *items, size_t count, Error *error) {
    g_auto(Sketch) sketch = {};
    g_autoptr(GHashTable) states = g_hash_table_new(g_str_hash, g_str_equal); /* id to 1 + state */
    for (size_t i = 0; i < count; i++)
        if (declares_state(&items[i]) && !add_state(&sketch, states, &items[i], error))
            return nullptr;
    for (size_t i = 0; i < count; i++)
        if (!declares_state(&items[i]) && !add_reference(&sketch, states, &items[i], error))
            return nullptr;
    return refuse_strings(&sketch, error)
               ? sketch_target(&sketch, false, "make one state initial in JFLAP", error)
               : nullptr;
}

static Target *read_jflap(const GString *text, Error *error) {
    Reading reading = {.parser = XML_ParserCreate("UTF-8"),
                       .open = {DOCUMENT},
                       .text = g_string_new(nullptr),
                       .strings = g_string_chunk_new(4096),
                       .error = error};
    Target *target =
        read_items(&reading, text) ? target_of(reading.items.items, reading.items.count, error) : nullptr;
    XML_ParserFree(reading.parser);
    g_string_free(reading.text, TRUE);
    g_string_chunk_free(reading.strings);
    array_free(&reading.items);
    return target;
}

const Format format_jflap = {
    .summary = "A finite automaton from JFLAP 6, 7 or 8",
    .extensions = (const char *const[]){".jff", ".jflap", nullptr},
    .read = read_jflap,
};
