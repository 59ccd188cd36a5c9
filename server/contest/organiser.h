/* What an organiser can do to a contest, whether or not it is being served. */
#pragma once

#include "server/contest/contest.h"

typedef struct Directive {
    char **arguments; /* those after the folder, ending with NULL */
    char *reason, *column;
    char **hosts;
    gboolean reissue;
} Directive;

/* It adds to `output` what is to be printed. */
typedef bool Duty(Contest *contest, const Directive *directive, GString *output, Error *error);

/* Call these within a transaction. Each records its act. */
Duty duty_add_team, duty_reissue, duty_revoke, duty_extend, duty_disqualify, duty_reinstate, duty_void,
    duty_end, duty_reveal;
/* And these outside one. */
Duty duty_import, duty_update, duty_rules, duty_runs, duty_acts, duty_standings, duty_gradebook, duty_audit,
    duty_backup, duty_certificate;

/* Writes an example contest into a new or empty folder. */
bool contest_init(const char *folder, const Directive *directive, GString *output, Error *error);
/* What the teams need to check the commitments and their transcripts. */
bool contest_write_reveal(Contest *contest, GString *json, Error *error);
