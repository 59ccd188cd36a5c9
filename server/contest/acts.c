/* The organiser's acts. */
#include "server/contest/organiser.h"
#include "server/contest/teams.h"

enum { MOST_MINUTES = 366 * 24 * 60, MILLISECONDS_A_MINUTE = 60000 };

static void print_new_token(Contest *contest, int64_t team, GString *output) {
    g_autofree char *token = team_issue_token(contest, team);
    g_string_append_printf(output, "%s\n", token);
}

bool duty_add_team(Contest *contest, const Directive *directive, GString *output, Error *error) {
    g_autofree char *name = team_name_clean(directive->arguments[0], error);
    if (!name)
        return false;
    if (team_find(contest, name))
        return error_set(error, ERROR_BAD_INPUT,
                         "there is already a team \"%s\"; `querentd contest reissue` gives it a new token",
                         name);
    print_new_token(contest, team_add(contest, name, directive->reason), output);
    return true;
}

/* Finds the team that the directive names, and records the act. Gives 0 if there is none. */
static int64_t act_on_team(Contest *contest, const Directive *directive, const char *act, Error *error) {
    g_autofree char *name = team_name_clean(directive->arguments[0], error);
    int64_t team = name ? team_find(contest, name) : 0;
    if (team)
        contest_record_act(contest, act, name, directive->reason);
    else if (name && store_ok(contest->store, error))
        error_set(error, ERROR_BAD_INPUT, "there is no team \"%s\"; `querentd contest standings` lists them",
                  name);
    return team;
}

bool duty_reissue(Contest *contest, const Directive *directive, GString *output, Error *error) {
    int64_t team = act_on_team(contest, directive, "reissue", error);
    print_new_token(contest, team, output);
    return team;
}

bool duty_revoke(Contest *contest, const Directive *directive, GString *, Error *error) {
    int64_t team = act_on_team(contest, directive, "revoke", error);
    store_run(contest->store, "UPDATE teams SET token = NULL WHERE id = ?", INTEGER(team));
    return team;
}

static bool set_disqualified(Contest *contest, const Directive *directive, bool disqualified, Error *error) {
    int64_t team = act_on_team(contest, directive, disqualified ? "disqualify" : "reinstate", error);
    store_run(contest->store, "UPDATE teams SET disqualified = ? WHERE id = ?", INTEGER(disqualified),
              INTEGER(team));
    return team;
}

bool duty_disqualify(Contest *contest, const Directive *directive, GString *, Error *error) {
    return set_disqualified(contest, directive, true, error);
}

bool duty_reinstate(Contest *contest, const Directive *directive, GString *, Error *error) {
    return set_disqualified(contest, directive, false, error);
}

bool duty_extend(Contest *contest, const Directive *directive, GString *output, Error *error) {
    int64_t minutes = 0;
    if (!g_ascii_string_to_signed(directive->arguments[1], 10, 0, MOST_MINUTES, &minutes, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "MINUTES must be a whole number from 0 to %d", MOST_MINUTES);
    if (contest->closed || contest->rules->end == NEVER)
        return error_set(error, ERROR_BAD_INPUT, "the contest %s",
                         contest->closed ? "has been closed for good" : "has no end to extend");
    g_autofree char *act = g_strdup_printf("extend by %d minutes", (int)minutes);
    int64_t team = act_on_team(contest, directive, act, error), extension = minutes * MILLISECONDS_A_MINUTE;
    store_run(contest->store, "UPDATE teams SET extension = ? WHERE id = ?", INTEGER(extension),
              INTEGER(team));
    g_autofree char *deadline = time_text(contest_deadline(contest, extension));
    g_string_append_printf(output, "The team may play until %s.\n", deadline);
    return team;
}

bool duty_void(Contest *contest, const Directive *directive, GString *, Error *error) {
    for (char **run = directive->arguments; *run; run++) {
        if (!store_run(contest->store, "UPDATE runs SET voided = ? WHERE name = ? AND NOT voided RETURNING 1",
                       INTEGER(time_now()), TEXT(*run)))
            return store_ok(contest->store, error) &&
                   error_set(error, ERROR_BAD_INPUT,
                             "there is no run \"%.40s\" to void; `querentd contest runs` lists them", *run);
        contest_record_act(contest, "void", *run, directive->reason);
    }
    return true;
}

static void close_contest(Contest *contest) {
    store_run(contest->store, "UPDATE contest SET closed = ? WHERE NOT closed", INTEGER(time_now()));
}

bool duty_end(Contest *contest, const Directive *directive, GString *, Error *error) {
    if (contest->closed)
        return error_set(error, ERROR_BAD_INPUT, "the contest has already been closed");
    close_contest(contest);
    contest_record_act(contest, "end", nullptr, directive->reason);
    return true;
}

bool duty_reveal(Contest *contest, const Directive *directive, GString *output, Error *error) {
    if (!contest_is_over(contest, time_now()))
        return error_set(
            error, ERROR_BAD_INPUT,
            "some team may still play; wait for the end, or close the contest now with `querentd "
            "contest end`");
    if (!contest->revealed) {
        close_contest(contest); /* whatever the clock does from here on */
        store_run(contest->store, "UPDATE contest SET revealed = ?", INTEGER(time_now()));
        contest_record_act(contest, "reveal", nullptr, directive->reason);
    }
    return contest_write_reveal(contest, output, error);
}

bool duty_update(Contest *contest, const Directive *, GString *output, Error *error) {
    int64_t edition = contest->edition;
    if (!contest_adopt_rules(contest, error))
        return false;
    g_string_append_printf(output, "The rules %s. Their commitment is %s\n",
                           contest->edition == edition ? "are unchanged" : "have changed",
                           contest->commitment);
    return true;
}
