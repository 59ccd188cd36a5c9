/* The tables. Times are milliseconds since 1970, and 0 stands for "not yet". */
#pragma once

enum { SCHEMA_VERSION = 1, APPLICATION_ID = 0x51524E54 };

static const char schema[] =
    "CREATE TABLE contest (secret TEXT NOT NULL, salt TEXT NOT NULL,"
    "  closed INTEGER NOT NULL DEFAULT 0, revealed INTEGER NOT NULL DEFAULT 0);"

    /* Every form that the rules have had, with the target files inside. The last is in force. */
    "CREATE TABLE editions (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, commitment TEXT NOT NULL,"
    "  rules TEXT NOT NULL);"

    /* `token` is a SHA-256, or NULL once revoked. `members` is a JSON array of the roster's rows. */
    "CREATE TABLE teams (id INTEGER PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, token TEXT,"
    "  extension INTEGER NOT NULL DEFAULT 0, disqualified INTEGER NOT NULL DEFAULT 0, members TEXT);"

    /* What the organiser did. Each change to the three tables above, and each voided run, has a row. */
    "CREATE TABLE acts (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, act TEXT NOT NULL, subject TEXT,"
    "  reason TEXT);"

    /*
     * A team's or a baseline's. `number` counts a player's runs of a task from 1, and fixes the instance.
     * `slot` is its place among those that are scored, from 0. The columns from `submitted` to `bytes` repeat
     * what its last exchange says, and are written with it.
     */
    "CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, team INTEGER, baseline TEXT,"
    "  task TEXT NOT NULL, number INTEGER NOT NULL, slot INTEGER, opened INTEGER NOT NULL,"
    "  voided INTEGER NOT NULL DEFAULT 0, discarded INTEGER NOT NULL DEFAULT 0,"
    "  submitted INTEGER NOT NULL DEFAULT 0, correct INTEGER, accuracy REAL, cost REAL, counts TEXT,"
    "  bytes INTEGER, reference REAL);"
    "CREATE UNIQUE INDEX runs_of_team ON runs (team, task, number);"
    "CREATE UNIQUE INDEX runs_of_baseline ON runs (baseline, task, number) WHERE baseline IS NOT NULL;"
    "CREATE INDEX runs_to_rate ON runs (id) WHERE slot IS NOT NULL AND correct AND reference IS NULL;"
    "CREATE INDEX runs_to_delete ON runs (team, bytes) WHERE discarded;"

    /*
     * The journal. `seq` is the last that the run had answered, and `bytes` its size so far, so the two put a
     * run's exchanges in order. The `open` has 0 for both. A reply is its members after "ok", and
     * `echo` is the id that stood before that. The request and the reply are as squeeze() leaves them.
     */
    "CREATE TABLE exchanges (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, seq INTEGER NOT NULL,"
    "  bytes INTEGER NOT NULL, request BLOB NOT NULL, reply BLOB NOT NULL, echo BLOB);"
    "CREATE UNIQUE INDEX exchanges_in_order ON exchanges (run, seq, bytes);";
