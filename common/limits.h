/* Every limit on input. docs/protocol.md lists them, and `hello` reports them. */
#pragma once

enum {
    LIMIT_LINE_BYTES = 1 << 24,
    LIMIT_JSON_NODES = 1 << 21,    /* values in one line: a parsed one takes 80 bytes */
    LIMIT_BATCH = 1 << 16,         /* queries in one request */
    LIMIT_BATCH_BITS = 1 << 28,    /* vectors x variables that a batch expands to */
    LIMIT_BATCH_SYMBOLS = 1 << 24, /* symbols that a batch expands to */
    LIMIT_VARIABLES = 1 << 16,
    LIMIT_STATES = 1000000,
    LIMIT_TRANSITIONS = 3000000, /* states x symbols, so that a packed delta fits in a line */
    LIMIT_ALPHABET = 4096,
    LIMIT_NAME_BYTES = 256, /* a symbol, a variable's name, a seed, an id */
    LIMIT_WORD_SYMBOLS = 1 << 22,
    LIMIT_SPEC_BYTES = 256,
    LIMIT_FILE_BYTES = 1 << 26,
    LIMIT_FILE_NODES = 1 << 23, /* JSON values in a file or a reply */
};
