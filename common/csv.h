/* A flat JSON object as a line of CSV. */
#pragma once

#include "common/json.h"

void csv_write_header(const cJSON *row, GString *csv);
/* Null is an empty field. Text stays on one line, and no spreadsheet will take it for a formula. */
void csv_write_row(const cJSON *row, GString *csv);
