/* Takes groups that have been found into the core, or parks them. */
#pragma once

#include "client/learners/frugal_meq/group.h"

/* A group that others have overtaken is emptied. Returns how many had to be located a second time. */
size_t groups_adopt(Learning *run, Group *groups, size_t count, Occasion occasion);
