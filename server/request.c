/*
 * A request does each stage on the loop if it is cheap, and otherwise in the thread pool. For that it needs
 * one of the pool's slots, which it keeps to its end, so the slots also bound the memory of parsed lines.
 * It marks its run busy only while it holds a slot, and so nothing can wait in a circle.
 */
#include "server/request.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    INLINE_NANOSECONDS = 1000000,
    NANOSECONDS_A_REQUEST = 300,
    LARGE_REPLY_BYTES = 1 << 16,
    KEPT_BYTES = 1 << 23,
    POOL_NICENESS = 10,
};

static void advance(Request *request);

void request_free(Request *request) {
    if (!request)
        return;
    scratch_free(&request->scratch);
    received_query_free(&request->received);
    answer_free(&request->answer);
    g_string_free(request->reply, true);
    g_free(request);
}

static bool parse(Request *request, Error *error) {
    /* A very long line is not even scanned on the loop. */
    Line line = request->line;
    if (request->allowance != UINT64_MAX &&
        !request_affords(request, line.length > request->allowance
                                      ? line.length
                                      : json_parsing_cost(line.text, line.length)))
        return false;
    request->json = scratch_parse(&request->scratch, request->line, error);
    return request->json;
}

bool request_build_run(Request *request, Error *error) {
    Run *run = request->run;
    return run->progress.teacher ||
           (request_affords(request, run_building_cost(run)) && run_build(run, error));
}

static bool work(Request *request, Error *error) {
    Run *run = request->run;
    if (!request->operation->work)
        return true;
    uint64_t started = run && run->timed ? uv_hrtime() : 0;
    bool done = request->operation->work(request, error);
    if (started)
        run->progress.nanoseconds += uv_hrtime() - started;
    return done;
}

/* Does the present stage's costly part, and moves on unless it was deferred. */
static void attempt(Request *request, uint64_t allowance) {
    request->allowance = allowance;
    request->deferred = false;
    bool done = (request->stage == STAGE_PARSE ? parse : work)(request, &request->error);
    if (!request->deferred) {
        request->failed = !done;
        request->stage++;
    }
}

/* A short line can stand for many points. */
static size_t held_bytes(const Request *request) {
    const Points *points = &request->received.points;
    return request->scratch.bytes + points->vectors.blocks.capacity * sizeof(uint64_t) +
           points->words.symbols.capacity * sizeof(Symbol);
}

static void wait_in(GQueue *queue, Request *request) {
    request->link = (GList){.data = request};
    request->queue = queue;
    request->waiting_bytes = held_bytes(request);
    g_queue_push_tail_link(queue, &request->link);
}

static void stop_waiting(Request *request) {
    g_queue_unlink(g_steal_pointer(&request->queue), &request->link);
    request->waiting_bytes = 0;
}

/* One identity never holds every slot. */
static bool take_slot(Request *request) {
    Service *service = request->peer->service;
    Identity *identity = request->peer->identity;
    if (service->slots_taken == service->slots || (identity && identity->slots + 1 >= service->slots))
        return false;
    service->slots_taken++;
    if (identity)
        identity->slots++;
    return request->has_slot = true;
}

static void release_slot(Request *request) {
    request->peer->service->slots_taken--;
    if (request->peer->identity)
        request->peer->identity->slots--;
}

static void resume(Request *request) {
    Peer *peer = request->peer;
    advance(request);
    if (!peer->pending)
        peer->wake(peer);
}

static void hand_out_slots(Service *service) {
    GList *link = service->awaiting_slot.head;
    while (link && service->slots_taken < service->slots) {
        Request *request = link->data;
        link = link->next;
        if (take_slot(request)) {
            stop_waiting(request);
            resume(request);
            link = service->awaiting_slot.head;
        }
    }
}

static void hand_on_run(Run *run) {
    while (!run->busy && run->waiting.head) {
        Request *request = run->waiting.head->data;
        stop_waiting(request);
        resume(request);
    }
}

static void pool_work(uv_work_t *job) {
    static thread_local bool yielding;
    if (!yielding) /* so that the loop gets a core at once, however busy the pool is */
        yielding =
            setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + POOL_NICENESS) == 0;
    attempt(job->data, UINT64_MAX);
}

static void pool_done(uv_work_t *job, int) {
    Request *request = job->data;
    Service *service = request->peer->service;
    Run *run = request->run ? run_ref(request->run) : nullptr;
    request->in_pool = false;
    request->cost = 0;
    if (run)
        run->busy = false;
    resume(request);
    if (run)
        hand_on_run(run);
    run_unref(run);
    hand_out_slots(service);
}

static void defer(Request *request) {
    Service *service = request->peer->service;
    if (!request->has_slot && !take_slot(request)) {
        wait_in(&service->awaiting_slot, request);
        return;
    }
    if (request->run)
        request->run->busy = true;
    request->in_pool = true;
    request->job.data = request;
    uv_queue_work(service->loop, &request->job, pool_work, pool_done);
}

static bool take_step(Request *request, Step *step) {
    request->failed = request->failed || (step && !step(request, &request->error));
    return !request->failed;
}

static bool check_fresh(Request *request, Error *error) {
    Run *run = request->run;
    if (run && run->progress.teacher)
        run->bytes = run->progress.teacher->bytes;
    return !run || !run->stale ||
           error_set(error, ERROR_UNAVAILABLE,
                     "the server could not store this run's last requests: send them again");
}

static void send_reply(Request *request) {
    Peer *peer = request->peer;
    if (request->failed) {
        g_string_truncate(request->reply, request->outcome);
        refusal_write(&request->error, request->reply);
        peer->dismissed = request->error.code == ERROR_UNAUTHORIZED;
    }
    size_t start = peer->output->len;
    if (peer->service->host->journal && request->operation != &operation_hello && !peer->dismissed)
        array_push(&peer->uncommitted, (Span){start + request->outcome, start + request->reply->len});
    json_write_raw(request->reply, "}\n");
    if (start == 0 && request->reply->len >= LARGE_REPLY_BYTES) {
        GString *empty = peer->output;
        peer->output = request->reply;
        request->reply = empty;
    } else {
        json_write_bytes(peer->output, request->reply->str, request->reply->len);
    }
}

static void free_in_pool(uv_work_t *job) {
    Request *request = job->data;
    scratch_free(&request->scratch);
    received_query_free(&request->received);
}

static void free_on_loop(uv_work_t *job, int) {
    request_free(job->data);
}

/* Keeps one request's buffers for the next, unless they are so large that even freeing them is costly. */
static void retire(Request *request) {
    Service *service = request->peer->service;
    request->peer->pending = nullptr;
    request->peer->spent += NANOSECONDS_A_REQUEST + request->cost;
    if (request->has_slot)
        release_slot(request);
    run_unref(request->run);
    if (request->recalled.request)
        exchange_clear(&request->recalled);
    if (request->has_slot && held_bytes(request) + request->line.length > KEPT_BYTES) {
        request->job.data = request;
        uv_queue_work(service->loop, &request->job, free_in_pool, free_on_loop);
    } else if (service->spare) {
        request_free(request);
    } else {
        scratch_reset(&request->scratch);
        concept_clear(&request->received.hypothesis);
        service->spare = request;
    }
}

static void advance(Request *request) {
    Peer *peer = request->peer;
    const Service *service = peer->service;
    uint64_t allowance = service->may_stall && service->peers.length == 1 ? UINT64_MAX : INLINE_NANOSECONDS;
    if (peer->dismissed && request->stage != STAGE_END) {
        retire(request);
        return;
    }
    if (request->stage == STAGE_PARSE)
        attempt(request, allowance);
    if (request->stage == STAGE_BEGIN) {
        if (request->failed && line_names_open(request->line))
            peer_leave_run(peer);
        bool begun = take_step(request, request_admit) && take_step(request, request->operation->begin);
        request->stage = begun ? STAGE_WORK : STAGE_END;
    }
    if (request->stage == STAGE_WORK) {
        if (request->run && request->run->busy) {
            wait_in(&request->run->waiting, request);
            return;
        }
        if (request->run && request->run->stale)
            run_unload(request->run);
        if (take_step(request, request->operation->check))
            attempt(request, allowance);
        else
            request->stage = STAGE_END;
    }
    if (request->stage != STAGE_END) {
        defer(request);
        return;
    }
    if (take_step(request, check_fresh))
        take_step(request, request->operation->end);
    if (!peer->dismissed)
        send_reply(request);
    retire(request);
}

void peer_take_line(Peer *peer, Line line) {
    Request *request = g_steal_pointer(&peer->service->spare);
    if (!request) {
        request = g_new0(Request, 1);
        request->reply = g_string_new(nullptr);
    }
    request->peer = peer;
    request->line = line;
    request->operation = nullptr;
    request->run = nullptr;
    request->stage = STAGE_PARSE;
    request->failed = request->has_slot = request->query_is_read = false;
    request->seq = request->cost = 0;
    request->outcome = 1;
    request->reply->len = 0;
    json_write_raw(request->reply, "{");
    peer->pending = request;
    advance(request);
}

void peer_abandon(Peer *peer) {
    Request *request = peer->pending;
    if (!request || !request->queue)
        return;
    /* If it held a slot, it awaited a run that is in the pool, and the slots are handed out when that
     * returns. */
    stop_waiting(request);
    retire(request);
}
