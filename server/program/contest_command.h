/* `querentd contest COMMAND DIR ...` */
#pragma once

#include "common/error.h"

/* argv[0] is "contest". */
bool contest_command(int argc, char **argv, Error *error);
