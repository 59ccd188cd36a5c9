/* A probe does an EQ's work with an MQ: it takes a little-tried cut, and flips free variables at random. */
#pragma once

#include "client/learners/frugal_meq/learning.h"

/*
 * Probes, and adopts what it finds, until `patience` probes in a row have found nothing or `enough` variables
 * are placed. Several probes run at once while no more than the share `waste` of their finds are duplicates.
 */
void probe_around(Learning *run, double patience, uint32_t enough, double waste);
