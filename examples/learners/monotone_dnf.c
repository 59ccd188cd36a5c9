/* Angluin's learner of monotone DNF formulas, on libquerent. Usage: monotone_dnf [TARGET]
 * The server's address, and a ticket in place of TARGET, come from the environment. */
#include <inttypes.h>
#include <querent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Querent *teacher;

static void check(QuerentStatus status) {
    if (status == QUERENT_OK)
        return;
    fprintf(stderr, "%s\n", querent_message(teacher));
    exit(1);
}

/* Clears every bit of a true point that can be spared. Those that remain are a term of the target. */
static void add_term(QuerentPoint counterexample, FILE *formula) {
    static uint16_t x[1 << 16];
    memcpy(x, counterexample.items, counterexample.length * sizeof *x);
    fputs(" | 1", formula);
    for (size_t i = 0; i < counterexample.length; i++) {
        if (!x[i])
            continue;
        uint8_t label = 0;
        x[i] = 0;
        check(querent_mq(teacher, &(QuerentPoint){x, counterexample.length}, 1, &label));
        x[i] = !label;
        if (x[i])
            fprintf(formula, " & x%zu", i + 1);
    }
}

int main(int argc, char **argv) {
    QuerentRun run;
    check(querent_connect(NULL, &teacher));
    check(querent_open(teacher, argc > 1 ? argv[1] : NULL, NULL, &run));

    char *text = NULL;
    size_t length = 0;
    FILE *formula = open_memstream(&text, &length);
    fputs("0", formula);
    for (QuerentAnswer answer; fflush(formula) == 0; add_term(answer.x, formula)) {
        check(querent_eq(teacher, &(QuerentHypothesis){.formula = text}, &answer));
        if (answer.holds || !answer.y) /* no monotone target gives a negative counterexample */
            break;
    }
    fclose(formula);

    bool correct = false;
    check(querent_submit(teacher, &(QuerentHypothesis){.formula = text}, &correct));
    printf("%s after %" PRIu64 " MQs and %" PRIu64 " EQs\n", correct ? "correct" : "wrong",
           querent_count(teacher, "mq"), querent_count(teacher, "eq"));
    free(text);
    querent_free(teacher);
    return !correct;
}
