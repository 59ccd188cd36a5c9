/* Runs the built-in learners: for the reference cost of each solved instance, and as baselines. */
#pragma once

#include "server/contest/chores.h"

/* Stores whatever of either is still missing. It holds the write lock only to store each result. */
ChoreWork referee_catch_up;
