#pragma once

#include "client/learners/learner.h"

extern const Learner learner_monotone_dnf;
