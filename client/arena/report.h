/* Everything that is made from the journals: the results, the report, the plots and the tables. */
#pragma once

#include "client/arena/summary.h"

/*
 * Writes them all, each whole or not at all, and sets `*summary`. With `only_complete` it writes nothing, and
 * leaves `*summary` NULL, while a cell is missing.
 */
bool results_merge(const Folder *folder, const Plan *plan, bool only_complete, Summary **summary,
                   Error *error);

/* report.html, tables.tex and plots/. */
bool report_write(const Folder *folder, const Summary *summary, Error *error);
/* Such as "120 runs: 118 correct, 2 timeout". The caller frees it. */
char *summary_headline(const Summary *summary);
