#include "client/learners/frugal_meq/audit.h"

#include <string.h>

static bool ask_and_keep(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Audit *audit = (Audit *)oracle;
    if (!oracle_ask(audit->teacher, query, answer, error))
        return false;
    const Points *points = query->kind == QUERY_MQ ? query->points : &answer->points;
    uint32_t spacing = 1 + (oracle->domain.n - 1) / FULLY_AUDITED_VARIABLES;
    for (size_t i = 0; i < points_count(points); i++) {
        if (audit->answers++ % spacing == 0) {
            points_add(&audit->points, points, i);
            array_push(&audit->labels, answer->labels.items[i]);
        }
    }
    return true;
}

Audit audit_over(Oracle *teacher) {
    Audit audit = {.oracle = *teacher, .teacher = teacher};
    audit.oracle.ask = ask_and_keep;
    points_reset(&audit.points, &teacher->domain);
    return audit;
}

void audit_discard(Audit *audit) {
    points_free(&audit->points);
    array_free(&audit->labels);
}

bool audit_agrees(const Audit *audit, const Concept *hypothesis) {
    g_autofree uint8_t *claims = g_malloc(audit->labels.count);
    concept_label(hypothesis, &audit->points, claims);
    return memcmp(claims, audit->labels.items, audit->labels.count) == 0;
}
