/* A log-log plot of queries against size, as an SVG that stands alone. */
#pragma once

#include "client/arena/summary.h"

/* Takes a family's series under one strategy. Writes nothing, and returns false, if there is nothing to plot.
 */
bool plot_write(const Series *series, GString *svg);
