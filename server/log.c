#include "server/log.h"

#include <stdio.h>
#include <time.h>

static GString *start_entry(const char *event) {
    char stamp[sizeof "2000-01-01T00:00:00Z"];
    time_t now = time(nullptr);
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){}));
    GString *entry = g_string_new(nullptr);
    g_string_printf(entry, "{\"time\":\"%s\",\"event\":\"%s\"", stamp, event);
    return entry;
}

static void write_entry(GString *entry) {
    json_write_raw(entry, "}\n");
    fputs(entry->str, stderr);
    g_string_free(entry, true);
}

void log_run(const Run *run) {
    const Progress *progress = &run->progress;
    GString *entry = start_entry("run");
    json_write_text_member(entry, "run", run->id);
    json_write_text_member(entry, "client", run->owner);
    json_write_text_member(entry, "target", run->label);
    json_write_text_member(entry, "class", progress->teacher->class->name);
    json_write_text_member(entry, "strategy", progress->teacher->strategy);
    json_write_text_member(entry, "outcome",
                           !progress->submitted ? "left"
                           : progress->correct  ? "correct"
                                                : "wrong");
    run_write_counts(run, entry);
    write_entry(entry);
}

void log_event(const char *event, const char *message) {
    GString *entry = start_entry(event);
    json_write_text_member(entry, "message", message);
    write_entry(entry);
}
