/*
 * The form in which the journal holds a line: its strings of bits and of hexadecimal digits become bytes.
 * Writing a batch to the disk costs more than answering it, and general compressors cost more than they save.
 */
#pragma once

#include "protocol/lines.h"

#include <glib.h>

/* Appends the short form of a line that holds no NUL. */
void squeeze(Line line, GString *squeezed);
/* Appends the line again. Damaged bytes give some other text. */
void unsqueeze(GBytes *squeezed, GString *line);
