/* The report's tables. */
#pragma once

#include "client/arena/summary.h"
#include "client/arena/table.h"

/* Mean queries at each target's largest size, with the fitted exponent: learners down, adversaries across. */
Table adversary_table_of(const Summary *summary, const Grid *grid);
Table ranking_table_of(const Summary *summary, const Grid *grid);
/* These two take a family's series under one strategy, as summary_series() gives them. */
Table exponent_table_of(const Series *series);
Table point_table_of(const Series *series);
Table failure_table_of(const Summary *summary);
Table skipped_table_of(const Summary *summary);
