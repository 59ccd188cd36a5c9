#include "server/contest/referee.h"

#include "client/learners/wrappers/budgeted.h"
#include "protocol/reveal.h"

/* An adversary can keep a learner busy for ever. The cost at that point is then the reference. */
enum { MOST_REQUESTS = 100000, MOST_QUERIES = 20000000 };

typedef struct Trial {
    Oracle oracle;
    const Task *task;
    Teacher *teacher;
    Budget budget;
    Counts counts;
    const atomic_bool *stopping;
    bool fits;
    Concept hypothesis; /* unless the learner failed */
} Trial;

static void trial_clear(Trial *trial) {
    teacher_free(trial->teacher);
    concept_clear(&trial->hypothesis);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static bool ask(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Trial *trial = (Trial *)oracle;
    if (*trial->stopping || trial->counts.requests >= MOST_REQUESTS ||
        counts_total(&trial->counts) >= MOST_QUERIES)
        return error_set(error, ERROR_BUDGET_EXHAUSTED, "the referee gives up");
    if (!budget_covers(&trial->budget, &trial->counts, query, error))
        return false;
    teacher_answer(trial->teacher, query, answer);
    counts_add(&trial->counts, query, answer);
    return true;
}

/* A learner that does not fit, or does not finish, is no error. The trial has its task, budget and flag. */
static bool try_learner(Trial *trial, const char *name, const char *seed, Error *error) {
    const Task *task = trial->task;
    Teacher *teacher = trial->teacher = task_teacher(task, seed, error);
    if (!teacher)
        return error_set(error, ERROR_UNAVAILABLE, "an instance of the task \"%s\" cannot be made",
                         task->name);
    bool exact = task->scoring == SCORING_EXACT;
    trial->oracle = (Oracle){ask, teacher->class, teacher->domain, task->terms.queries, teacher->strategy};
    const LearnerOptions options = {};
    Concept learned = {};
    Error unfinished;
    const Learner *learner = learner_choose(name, &options, teacher->class,
                                            exact ? task->terms.queries : BUDGETED_QUERIES, &unfinished);
    trial->fits = learner;
    if (learner && (exact ? learner_run(learner, &options, &trial->oracle, &learned, &unfinished)
                          : learn_within_budget(learner, &options, &trial->oracle, &task->sample.distribution,
                                                &learned, &unfinished)))
        trial->hypothesis = learned;
    return !*trial->stopping || error_set(error, ERROR_UNAVAILABLE, "the server is stopping");
}

/* A team's name holds no tab, so a baseline's instances are its own. */
static char *seed_of(const Contest *contest, const Task *task, const char *team, const char *baseline,
                     int64_t number) {
    g_autofree char *player = team ? g_strdup(team) : g_strconcat("baseline\t", baseline, nullptr);
    return reveal_seed(contest->secret, task->name, player, number);
}

static bool rate(Contest *contest, int64_t run, const atomic_bool *stopping, Error *error) {
    g_auto(Trial) trial = {.budget = budget_unlimited(), .stopping = stopping};
    g_auto(Rows) rows = store_select(contest->store,
                                     "SELECT task, teams.name, baseline, number FROM runs"
                                     " LEFT JOIN teams ON teams.id = team WHERE runs.id = ?",
                                     INTEGER(run));
    if (!rows_next(&rows) || !contest_refresh(contest, error))
        return store_ok(contest->store, error);
    const Task *task = trial.task = rules_task(contest->rules, rows_text(&rows, 0));
    g_autofree char *seed =
        task ? seed_of(contest, task, rows_text(&rows, 1), rows_text(&rows, 2), rows_integer(&rows, 3))
             : nullptr;
    rows_clear(&rows);
    double cost = task ? task->reference_cost : 0;
    if (task && task->reference_learner) {
        if (!try_learner(&trial, task->reference_learner, seed, error))
            return false;
        cost = task_cost(task, &trial.counts);
    }
    store_begin(contest->store);
    store_run(contest->store, "UPDATE runs SET reference = ? WHERE id = ?", REAL(cost), INTEGER(run));
    return store_finish(contest->store, error);
}

static bool rate_all(Contest *contest, const atomic_bool *stopping, Error *error) {
    for (;;) {
        int64_t run = store_run(
            contest->store, "SELECT id FROM runs WHERE slot IS NOT NULL AND correct AND reference IS NULL");
        if (!run)
            return store_ok(contest->store, error);
        if (!rate(contest, run, stopping, error))
            return false;
    }
}

static bool play_baseline(Contest *contest, const char *name, const Task *task, int64_t number,
                          const atomic_bool *stopping, Error *error) {
    g_auto(Trial) trial = {.task = task,
                           .budget = task->terms.budgeted ? task->terms.budget : budget_unlimited(),
                           .stopping = stopping};
    g_autofree char *seed = seed_of(contest, task, nullptr, name, number);
    if (!try_learner(&trial, name, seed, error))
        return false;
    Teacher *teacher = trial.teacher;
    bool tried = trial.hypothesis.value,
         correct = tried && teacher->methods->judge(teacher, &trial.hypothesis);
    g_autoptr(Target) target =
        tried && task->scoring == SCORING_ACCURACY ? teacher->methods->witness(teacher) : nullptr;
    double accuracy = target ? sample_accuracy(&task->sample, target, seed, &trial.hypothesis) : 0;
    g_autoptr(GString) counts = g_string_new(nullptr);
    counts_write(&trial.counts, counts);
    store_begin(contest->store);
    store_run(
        contest->store,
        "INSERT OR IGNORE INTO runs (baseline, task, number, slot, opened, submitted, correct, "
        "accuracy, cost,"
        " counts) SELECT ?1, ?2, ?3, ?3 - 1, ?4, ?4 * ?10, ?5, ?6, ?7, ?8 WHERE ?9 = (SELECT max(id) FROM "
        "editions)",
        TEXT(name), TEXT(task->name), INTEGER(number), INTEGER(time_now()), INTEGER(correct), REAL(accuracy),
        REAL(task_cost(task, &trial.counts)), TEXT(counts->str), INTEGER(contest->edition),
        INTEGER(trial.fits));
    return store_finish(contest->store, error);
}

/* Plays one missing run at most, so that no team's score waits for all of them. */
static bool play_next_baseline(Contest *contest, const atomic_bool *stopping, bool *played, Error *error) {
    const Rules *rules = contest->rules;
    for (size_t i = 0; i < rules->tasks.count; i++) {
        const Task *task = &rules->tasks.items[i];
        for (size_t j = 0; !task->practice && j < rules->baselines.count; j++) {
            const char *name = rules->baselines.items[j];
            int64_t done =
                store_run(contest->store, "SELECT max(number) FROM runs WHERE baseline = ? AND task = ?",
                          TEXT(name), TEXT(task->name));
            *played = done < task->instances;
            if (*played)
                return play_baseline(contest, name, task, done + 1, stopping, error);
        }
    }
    return true;
}

bool referee_catch_up(Contest *contest, const atomic_bool *stopping, Error *error) {
    for (bool played = true; played;) {
        played = false;
        if (!rate_all(contest, stopping, error) || !contest_refresh(contest, error) ||
            !play_next_baseline(contest, stopping, &played, error))
            return false;
    }
    return true;
}
