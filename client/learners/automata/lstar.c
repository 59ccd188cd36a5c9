/*
 * L*, as the lecture gives it. Q is the access words and T the tests. The table has a row for the empty word
 * and one for each transition, which covers Q and its extensions by a symbol.
 */
#include "client/learners/automata/inquiry.h"

enum { ROWS_AHEAD = 8 };

/* Rows with the same labels on the first few tests. At the depth of |T| it is a class of T-equivalence. */
typedef struct RowClass {
    uint32_t refined[2]; /* by the label on the next test; 0 if no row has it */
    uint32_t state;      /* the member of Q in the class, or NO_STATE */
} RowClass;

typedef struct Row {
    uint32_t class, tests; /* its class under that many tests */
    uint32_t state;        /* if its word is in Q; otherwise NO_STATE */
    uint8_t label;
} Row;

typedef struct Table {
    Inquiry inquiry;
    ARRAY(Piece) tests;
    ARRAY(Row) rows;
    ARRAY(RowClass) classes;
    ARRAY(Receipt) cells;
} Table;

static Piece word_of(const Table *table, size_t row) {
    return row ? table->inquiry.through.items[row - 1] : EMPTY_PIECE;
}

static uint32_t refine(Table *table, uint32_t class, uint8_t label) {
    if (!table->classes.items[class].refined[label]) {
        table->classes.items[class].refined[label] = (uint32_t)table->classes.count;
        array_push(&table->classes, (RowClass){.state = NO_STATE});
    }
    return table->classes.items[class].refined[label];
}

/* Asks every empty cell of the rows from `first` on, in one batch. */
static bool fill(Table *table, size_t first, Error *error) {
    WordCache *cache = &table->inquiry.cache;
    table->cells.count = 0;
    for (size_t i = first; i < table->rows.count; i++) {
        Piece word = word_of(table, i), later = word_of(table, MIN(i + ROWS_AHEAD, table->rows.count - 1));
        for (size_t test = table->rows.items[i].tests; test < table->tests.count; test++) {
            cache_prefetch(cache, later, table->tests.items[test]);
            array_push(&table->cells, cache_request(cache, word, table->tests.items[test]));
        }
    }
    if (!cache_fetch(cache, error))
        return false;
    const Receipt *cell = table->cells.items;
    for (size_t i = first; i < table->rows.count; i++) {
        Row *row = &table->rows.items[i];
        if (row->tests == 0)
            row->label = cache_label(cache, *cell);
        for (; row->tests < table->tests.count; row->tests++)
            row->class = refine(table, row->class, cache_label(cache, *cell++));
        if (row->state != NO_STATE)
            table->classes.items[row->class].state = row->state;
    }
    return true;
}

static bool add_to_q(Table *table, size_t row, Error *error) {
    const Dfa *dfa = &table->inquiry.draft.dfa;
    table->rows.items[row].state = dfa->states;
    for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
        array_push(&table->rows, (Row){.state = NO_STATE});
    return inquiry_add_state(&table->inquiry, word_of(table, row), table->rows.items[row].label, error);
}

/* Lemma 3: a row that is equivalent to no member of Q joins Q. Lemma 2: the rows' classes are the
 * transitions. */
static bool close_table(Table *table, Error *error) {
    Dfa *dfa = &table->inquiry.draft.dfa;
    for (size_t row = 0; row < table->rows.count;) {
        if (!fill(table, row, error))
            return false;
        for (size_t filled = table->rows.count; row < filled; row++) {
            RowClass *class = &table->classes.items[table->rows.items[row].class];
            if (class->state == NO_STATE) {
                class->state = dfa->states;
                if (!add_to_q(table, row, error))
                    return false;
            }
            if (row > 0)
                dfa->delta[row - 1] = class->state;
        }
    }
    return true;
}

static bool run(Table *table, Concept *result, Error *error) {
    array_push(&table->tests, EMPTY_PIECE);
    array_push(&table->rows, (Row){.state = NO_STATE});
    array_push(&table->classes, (RowClass){.state = NO_STATE});
    for (;;) {
        Counterexample counterexample;
        if (!close_table(table, error) || !inquiry_propose(&table->inquiry, result, &counterexample, error))
            return false;
        if (table->inquiry.verdict.holds)
            return true;
        Breakpoint breakpoint;
        if (!inquiry_find_breakpoint(&table->inquiry, counterexample, &breakpoint, error) ||
            !add_to_q(table, breakpoint.transition + 1, error))
            return false;
        array_push(&table->tests, breakpoint.test);
    }
}

static bool learn(Oracle *oracle, const LearnerOptions *, Concept *result, Error *error) {
    Table table = {};
    inquiry_init(&table.inquiry, oracle);
    bool learned = run(&table, result, error);
    inquiry_clear(&table.inquiry);
    array_free(&table.tests);
    array_free(&table.rows);
    array_free(&table.classes);
    array_free(&table.cells);
    return learned;
}

const Learner learner_lstar = {
    .name = "lstar",
    .summary =
        "Angluin's L*, with one new test for each counterexample: few round trips and little computing",
    .classes = automaton_classes,
    .queries = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ),
    .merit = 10,
    .learn = learn,
    .bound = inquiry_bound,
    .bound_source = "Lemmas 1 to 4",
};
