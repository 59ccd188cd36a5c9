#include "client/transcript.h"

#include "common/files.h"

#include <errno.h>
#include <unistd.h>

bool transcript_writer_open(TranscriptWriter *writer, const char *path, Error *error) {
    *writer = (TranscriptWriter){.path = path, .file = fopen(path, "ae")};
    return writer->file || file_error(path, error);
}

void transcript_writer_add(void *context, Line request, Line reply) {
    TranscriptWriter *writer = context;
    if (!writer->begun) {
        /* A pipe or a terminal cannot be emptied, and need not be. */
        [[maybe_unused]] int emptied = ftruncate(fileno(writer->file), 0);
        fprintf(writer->file, "{\"transcript\":%d,\"version\":\"%s\"}\n", TRANSCRIPT_FORMAT_VERSION,
                QUERENT_VERSION);
        writer->begun = true;
    }
    fprintf(writer->file, "{\"request\":%.*s,\"reply\":%.*s}\n", (int)request.length, request.text,
            (int)reply.length, reply.text);
}

bool transcript_writer_close(TranscriptWriter *writer, Error *error) {
    if (!writer->file)
        return true;
    errno = EIO;
    bool whole = !ferror(writer->file);
    return (fclose(g_steal_pointer(&writer->file)) == 0 && whole) || file_error(writer->path, error);
}
