/* querent play: a person is the learner, at a prompt. */
#include "client/commands/play.h"

#include "client/commands/connection.h"
#include "common/target_json.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

extern const Command command_play;

typedef struct Game {
    Session *session;
    Counts counts;
    GString *text; /* what is said in reply to the latest line */
    bool over, won;
} Game;

static void tell_points(const Game *game, const Query *query, const Answer *answer) {
    const Points *points = query->points ? query->points : &answer->points;
    for (size_t i = 0; i < points_count(points); i++) {
        typed_point_write(points, i, &game->session->oracle.domain, game->text);
        g_string_append(game->text, i >= answer->labels.count ? " -> ?\n"
                                    : answer->labels.items[i] ? " -> 1\n"
                                                              : " -> 0\n");
    }
}

static void tell_yes_or_no(const Game *game, const Query *, const Answer *answer) {
    g_string_append(game->text, answer->labels.items[0] ? "Yes.\n" : "No.\n");
}

static void tell_verdict(const Game *game, const Query *query, const Answer *answer) {
    if (answer->unknown) {
        g_string_append(game->text, "Unknown: the search reached its limit.\n");
    } else if (answer->holds) {
        g_string_append(game->text, query->kind == QUERY_EQ ? "Yes. Now guess it, to finish.\n" : "Yes.\n");
    } else {
        g_string_append(game->text, "No. The target has ");
        tell_points(game, query, answer);
    }
}

static void tell_outcome(const Game *game, const Query *query, const Answer *answer) {
    g_string_append(game->text, answer_is_mistake(query, answer) ? "A mistake.\n" : "Right.\n");
}

/* How each shape of query is typed and answered. */
static const struct {
    const char *usage[2]; /* for a formula, and for an automaton */
    TypedReader *read;
    void (*tell)(const Game *game, const Query *query, const Answer *answer);
} shapes[] = {
    [SHAPE_POINTS] = {{"BITS...", "WORD"}, typed_points, tell_points},
    [SHAPE_SETS] = {{"LITERAL..."}, typed_literals, tell_yes_or_no},
    [SHAPE_HYPOTHESIS] = {{"FORMULA", "AUTOMATON"}, typed_hypothesis, tell_verdict},
    [SHAPE_ASSIGNMENTS] = {{"0|1 LITERAL..."}, typed_assignment, tell_yes_or_no},
    [SHAPE_EXAMPLES] = {{"[COUNT]", "[COUNT]"}, typed_count, tell_points},
    [SHAPE_PREDICTIONS] = {{"0|1", "0|1"}, typed_prediction, tell_outcome},
};

static void tell_counts(const Game *game) {
    g_string_append(game->text, "(");
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (game->counts.queries[kind] > 0)
            g_string_append_printf(game->text, "%s %" PRIu64 ", ", query_kinds[kind].name,
                                   game->counts.queries[kind]);
    if (game->counts.mistakes > 0)
        g_string_append_printf(game->text, "mistakes %" PRIu64 ", ", game->counts.mistakes);
    g_string_append_printf(game->text, "%" PRIu64 " in all)\n", counts_total(&game->counts));
}

static void tell_vectors(const Domain *domain, GString *text) {
    g_string_append_printf(text, "The target has %u variables, and a vector gives x1 first.\n", domain->n);
    for (uint32_t i = 0; domain->variables && i < domain->n; i++)
        g_string_append_printf(text, "x%u is %s%s", i + 1, domain->variables->items[i],
                               i + 1 < domain->n ? ", " : ".\n");
    g_string_append(text, "Write a literal as x1 or !x1, and a formula as (x1 & !x3) | x4.\n");
}

static void tell_words(const Names *alphabet, GString *text) {
    g_string_append(text, "The alphabet is");
    for (uint32_t i = 0; i < alphabet->count; i++)
        typed_symbol_write(alphabet->items[i], g_string_append_c(text, ' '));
    g_string_append(text,
                    "\nWrite a word as its symbols, and the empty word as nothing.\n"
                    "An automaton is a file's name, or a row for each state with its next states in the\n"
                    "alphabet's order, where > marks the start and * accepts. With two symbols:\n"
                    "  eq >even: even odd; *odd: odd even\n");
}

static void tell_command(GString *text, const char *name, const char *usage, const char *summary) {
    g_string_append_printf(text, "  %s %-*s%s\n", name, 20 - (int)strlen(name), usage, summary);
}

static void tell_rules(const Game *game) {
    const Oracle *oracle = &game->session->oracle;
    bool words = oracle->domain.alphabet != nullptr;
    g_string_append_printf(game->text, "Find the secret %s target in as few queries as you can.\n",
                           oracle->class->name);
    if (words)
        tell_words(oracle->domain.alphabet, game->text);
    else
        tell_vectors(&oracle->domain, game->text);
    g_string_append_c(game->text, '\n');
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (oracle->queries & QUERY_BIT(kind))
            tell_command(game->text, query_kinds[kind].name, shapes[query_kinds[kind].shape].usage[words],
                         query_kinds[kind].summary);
    tell_command(game->text, "guess", shapes[SHAPE_HYPOTHESIS].usage[words],
                 "your answer, which ends the game");
    tell_command(game->text, "help", "", "these rules");
    tell_command(game->text, "quit", "", "leave without an answer");
}

static bool ask(Game *game, QueryKind kind, const char *text, Error *error) {
    Oracle *oracle = &game->session->oracle;
    QueryShape shape = query_kinds[kind].shape;
    g_auto(ReceivedQuery) typed = {.query.kind = kind};
    g_auto(Answer) answer = {};
    if (!shapes[shape].read(text, oracle, &typed, error) || !oracle_ask(oracle, &typed.query, &answer, error))
        return false;
    counts_add(&game->counts, &typed.query, &answer);
    shapes[shape].tell(game, &typed.query, &answer);
    tell_counts(game);
    return true;
}

static void tell_secret(const Game *game, const cJSON *revealed) {
    Error unreadable;
    g_autoptr(Target) target = revealed ? target_read(revealed, &unreadable) : nullptr;
    if (!target)
        return;
    g_string_append(game->text, "The target was: ");
    target->secret.representation->describe(target->secret.value, &target->domain, game->text);
    g_string_append_c(game->text, '\n');
}

static bool guess(Game *game, const char *text, Error *error) {
    g_auto(ReceivedQuery) typed = {};
    if (!typed_hypothesis(text, &game->session->oracle, &typed, error))
        return false;
    g_autoptr(cJSON) verdict = session_submit(game->session, typed.hypothesis, error);
    if (!verdict || !counts_read(json_member(verdict, "counts"), &game->counts, error))
        return false;
    game->over = true;
    game->won = cJSON_IsTrue(json_member(verdict, "correct"));
    g_string_append(game->text, game->won ? "Correct!\n" : "Wrong.\n");
    if (!game->won)
        tell_secret(game, json_member(verdict, "target"));
    tell_counts(game);
    return true;
}

static bool obey(Game *game, char *line, Error *error) {
    if (!g_utf8_validate(line, -1, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "that is not UTF-8 text");
    size_t length = strcspn(g_strstrip(line), " \t");
    g_autofree char *name = g_ascii_strdown(line, (gssize)length);
    const char *rest = g_strchug(line + length);
    QueryKind kind = QUERY_MQ;
    if (query_kind_named(name, &kind, error) && (game->session->oracle.queries & QUERY_BIT(kind)))
        return ask(game, kind, rest, error);
    if (g_strv_contains((const char *const[]){"guess", "submit", nullptr}, name))
        return guess(game, rest, error);
    game->over = g_strv_contains((const char *const[]){"quit", "exit", nullptr}, name);
    if (g_strv_contains((const char *const[]){"help", "?", nullptr}, name))
        tell_rules(game);
    else if (*name && !game->over) {
        g_autofree char *allowed = query_set_text(game->session->oracle.queries);
        return error_set(error, ERROR_BAD_INPUT, "\"%.60s\" is not one of %s, guess, help, quit", name,
                         allowed);
    }
    return true;
}

static void speak(const Game *game) {
    g_autofree char *printable = printable_text(game->text->str);
    fputs(printable, stdout);
    fputs(!game->over && isatty(STDIN_FILENO) ? "> " : "", stdout);
    fflush(stdout);
    g_string_truncate(game->text, 0);
}

static int play(Session *session) {
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autofree char *line = nullptr;
    size_t room = 0;
    Error error;
    Game game = {session, .text = text};
    if (!counts_read(json_member(session->opened, "counts"), &game.counts, &error))
        return command_fail(&error);
    session->seq = session->resumed_seq;
    tell_rules(&game);
    for (speak(&game); !game.over && getline(&line, &room, stdin) >= 0; speak(&game)) {
        if (obey(&game, line, &error))
            continue;
        if (error.code == ERROR_CONNECTION || error.code == ERROR_NO_RUN)
            return command_fail(&error);
        g_string_append_printf(text, "Not counted: %s\n", error.message);
    }
    return game.won ? EXIT_DONE : EXIT_NOT_LEARNED;
}

static int run(int argc, char **argv) {
    g_auto(Connection) connection = {};
    g_auto(Terms) terms = {};
    const GOptionEntry flags[] = {
        FLAG_TEXT("strategy", &terms.strategy, "NAME", "How counterexamples are picked (default first)"),
        FLAG_TEXT("seed", &terms.seed, "N", "Makes a drawn target and its answers repeatable"),
        CONNECTION_FLAGS(&connection),
        {},
    };
    Error error;
    g_auto(GStrv) arguments = command_parse(&command_play, flags, argc, argv, 1, 1, &error);
    terms.target = arguments ? connection_open_for(&connection, arguments[0], &error) : nullptr;
    if (!terms.target || !session_open(connection.session, &terms, nullptr, &error))
        return command_fail(&error);
    return play(connection.session);
}

const Command command_play = {
    "play",
    "TARGET",
    "Be the learner yourself: type queries at a prompt, then guess",
    "  querent play read-once/random:n=4\n"
    "  querent play dfa/random:n=3,k=2 --strategy random\n"
    "  querent play puzzle-1 --server 127.0.0.1:8950\n",
    run,
};
