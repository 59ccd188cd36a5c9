/* An automaton as a file draws it, which may be partial or no DFA at all. */
#pragma once

#include "common/target.h"

typedef struct SketchState {
    const char *name; /* borrowed */
    bool start, accepts;
} SketchState;

/* `line` is 0 where the reader does not know it. */
typedef struct SketchArrow {
    uint32_t from, to, line;
    uint32_t symbol; /* set by the sketch */
} SketchArrow;

/* A zeroed one is empty. The reader pushes the states. */
typedef struct Sketch {
    ARRAY(SketchState) states;
    ARRAY(SketchArrow) arrows;
    ARRAY(char *) symbols; /* in the order of their first use */
    GHashTable *symbol_indexes;
} Sketch;

void sketch_clear(Sketch *sketch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sketch, sketch_clear)

/* Puts the arrow's place before the message, and returns false. */
bool sketch_blame(const Sketch *sketch, SketchArrow arrow, Error *error);
/* The first arrow that has this symbol. */
SketchArrow sketch_first_use(const Sketch *sketch, uint32_t symbol);

bool sketch_add_symbol(Sketch *sketch, SketchArrow arrow, const char *symbol, Error *error);
/* Adds an arrow for each symbol of a label as people write it, such as "a, b". Refuses the empty word. */
bool sketch_add_label(Sketch *sketch, SketchArrow arrow, const char *label, Error *error);

/*
 * Completes the automaton with a rejecting sink. Unless `as_drawn`, the alphabet is sorted and the automaton
 * minimised, so that the order of a file's lines does not matter. `start_hint` says how to mark a start.
 */
Target *sketch_target(const Sketch *sketch, bool as_drawn, const char *start_hint, Error *error);
