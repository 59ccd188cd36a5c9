/* Records a run's exchanges in a file, as they happen. Failures are ERROR_BAD_INPUT. */
#pragma once

#include "client/session.h"

#include <stdio.h>

enum { TRANSCRIPT_FORMAT_VERSION = 1 };

typedef struct TranscriptWriter {
    const char *path; /* borrowed */
    FILE *file;
    bool begun;
} TranscriptWriter;

/* An older file keeps its contents until a run has been opened. */
bool transcript_writer_open(TranscriptWriter *writer, const char *path, Error *error);
/* An Observer's `exchanged`, with the writer as its context. */
void transcript_writer_add(void *context, Line request, Line reply);
/* Reports any failure to write. It accepts a zeroed writer. */
bool transcript_writer_close(TranscriptWriter *writer, Error *error);
