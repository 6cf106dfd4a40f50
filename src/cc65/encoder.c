#include "cc65/encoder.h"

#include "base/os.h"
#include "base/table.h"

#include <string.h>

// Costs are in instructions.
enum {
    DATA_BYTES_PER_COST = 32,
    PIECE_COST = 256,
    SMALLEST_CACHED = 150,
    SMALLEST_SHARED = 3000, // below this, one module is quicker than two
    LARGEST_MODULE = 10000,
};

enum { FORMS_SIZE = 256 * 3 };

struct Encoding {
    Hash key;
    char *bytes;
    size_t size;
    size_t pieces_left;
    bool worth_caching;
    Failure failure;
    // A SAVE or COPYBLOCK can part an opcode from its operand. The offsets of such opcodes, and
    // their forms, which encoder_wait fills in.
    VEC(struct Stray {
        size_t offset;
        Form form;
    })
    strays;
};

typedef struct {
    Encoding *encoding;
    CellRun run;
    char *bytes;
    size_t cost;
} Piece;

typedef struct {
    Encoder *encoder;
    Thread thread;
    Piece *pieces;
    size_t count;
} Worker;

struct Encoder {
    const Toolchain *toolchain;
    const Cache *cache;
    unsigned processors;
    pthread_mutex_t lock; // guards all below, and every Encoding
    pthread_cond_t progress;
    Arena *arena;
    Table encodings; // by key
    VEC(Piece) queue;
    size_t taken;  // pieces at the front of the queue
    size_t wanted; // likewise: those that should not wait for the queue to grow
    size_t queued_cost;
    VEC(Worker *) workers;
    unsigned working;
};

Encoder *encoder_new(const Toolchain *toolchain, const Cache *cache)
{
    Arena *arena = arena_new();
    Encoder *encoder = NEW(arena, Encoder);
    *encoder = (Encoder){toolchain, cache, os_processor_count(), .arena = arena};
    pthread_mutex_init(&encoder->lock, NULL);
    pthread_cond_init(&encoder->progress, NULL);
    return encoder;
}

void encoder_free(Encoder *encoder)
{
    pthread_mutex_lock(&encoder->lock);
    encoder->taken = encoder->queue.count;
    pthread_mutex_unlock(&encoder->lock);
    vec_each (worker, &encoder->workers)
        os_thread_join(&(*worker)->thread);
    pthread_cond_destroy(&encoder->progress);
    pthread_mutex_destroy(&encoder->lock);
    arena_free(encoder->arena);
}

static bool is_whole_instruction(const Cell *cells, size_t count)
{
    size_t size = form_size(cell_form(cells[0]));
    return size <= count && (size < 2 || !(cells[1] & CELL_OPCODE)) &&
           (size < 3 || !(cells[2] & CELL_OPCODE));
}

// Queues the run in pieces that end between instructions. A run with no instruction needs no tools.
static void queue_pieces(Encoder *encoder, Encoding *encoding, CellRun run)
{
    size_t end = 0;
    while (end < run.count && !(run.cells[end] & CELL_OPCODE))
        end++;
    if (end == run.count) {
        cells_to_bytes(run.cells, run.count, encoding->bytes);
        return;
    }
    Cell *cells = arena_copy(encoder->arena, run.cells, run.count * sizeof(Cell));
    size_t total = 0;
    for (size_t start = 0; start < run.count; start = end) {
        size_t weight = 0;
        for (end = start; end < run.count && weight < (size_t)PIECE_COST * DATA_BYTES_PER_COST;) {
            if (cells[end] & CELL_OPCODE && !is_whole_instruction(cells + end, run.count - end)) {
                vec_push(encoder->arena, &encoding->strays,
                         (struct Stray){end, cell_form(cells[end])});
                cells[end] = 0;
            }
            bool is_opcode = cells[end] & CELL_OPCODE;
            weight += is_opcode ? DATA_BYTES_PER_COST : 1;
            end += is_opcode ? form_size(cell_form(cells[end])) : 1;
        }
        CellRun part = {cells + start, end - start, run.origin + (uint32_t)start};
        Piece piece = {encoding, part, encoding->bytes + start, weight / DATA_BYTES_PER_COST + 1};
        vec_push(encoder->arena, &encoder->queue, piece);
        encoding->pieces_left++;
        total += piece.cost;
    }
    encoder->queued_cost += total;
    encoding->worth_caching = total >= SMALLEST_CACHED && !encoding->strays.count;
}

Encoding *encoder_submit(Encoder *encoder, CellRun run)
{
    Hash key = hash_add(encoder->toolchain->identity,
                        (Slice){(const char *)run.cells, run.count * sizeof(Cell)});
    pthread_mutex_lock(&encoder->lock);
    Encoding *encoding = table_get(&encoder->encodings, hash_slice(&key));
    if (!encoding) {
        Arena *arena = encoder->arena;
        encoding = NEW(arena, Encoding);
        *encoding = (Encoding){key, arena_alloc(arena, run.count + 1), run.count, .pieces_left = 0};
        table_entry(arena, &encoder->encodings, hash_slice(&encoding->key))->value = encoding;
        Slice cached;
        if (run.count >= SMALLEST_CACHED && cache_get(arena, encoder->cache, key, &cached) &&
            cached.size == run.count)
            memcpy(encoding->bytes, cached.data, cached.size);
        else
            queue_pieces(encoder, encoding, run);
    }
    pthread_mutex_unlock(&encoder->lock);
    return encoding;
}

// Gives the worker an even share of the queue. Unless it is wanted, a small queue is left to grow.
static bool take_pieces(Encoder *encoder, Worker *worker, unsigned idle)
{
    size_t cost = encoder->queued_cost;
    if (encoder->taken == encoder->queue.count ||
        (encoder->taken >= encoder->wanted && cost < SMALLEST_SHARED))
        return false;
    size_t sharing = MIN((size_t)idle, cost * 2 / SMALLEST_SHARED);
    size_t modules = MAX(sharing, (cost + LARGEST_MODULE - 1) / LARGEST_MODULE);
    if (modules > encoder->processors)
        modules += (encoder->processors - modules % encoder->processors) % encoder->processors;
    size_t first = encoder->taken;
    while (encoder->queued_cost && cost - encoder->queued_cost < (cost + modules - 1) / modules)
        encoder->queued_cost -= encoder->queue.items[encoder->taken++].cost;
    // The queue may grow and move, but its old memory stays.
    worker->pieces = encoder->queue.items + first;
    worker->count = encoder->taken - first;
    return true;
}

static void build_module(Arena *arena, const Worker *worker)
{
    Encoder *encoder = worker->encoder;
    CellRun *runs = NEW_ARRAY(arena, CellRun, worker->count);
    for (size_t i = 0; i < worker->count; i++)
        runs[i] = worker->pieces[i].run;
    Reader bytes = {0};
    Failure failure = toolchain_build(arena, encoder->toolchain, runs, worker->count, &bytes.rest);

    VEC(const Encoding *) finished = {0};
    pthread_mutex_lock(&encoder->lock);
    if (failure.message) {
        failure.message = slice_string(encoder->arena, slice_of(failure.message));
        failure.output.data = slice_string(encoder->arena, failure.output);
    }
    for (const Piece *piece = worker->pieces; piece < worker->pieces + worker->count; piece++) {
        Encoding *encoding = piece->encoding;
        if (failure.message)
            encoding->failure = failure;
        else
            memcpy(piece->bytes, reader_take(&bytes, piece->run.count).data, piece->run.count);
        if (!--encoding->pieces_left && encoding->worth_caching && !encoding->failure.message)
            vec_push(arena, &finished, encoding);
    }
    pthread_cond_broadcast(&encoder->progress);
    pthread_mutex_unlock(&encoder->lock);
    vec_each (encoding, &finished)
        cache_put(arena, encoder->cache, (*encoding)->key,
                  (Slice){(*encoding)->bytes, (*encoding)->size});
}

static void *work(void *argument)
{
    Worker *worker = argument;
    Encoder *encoder = worker->encoder;
    for (bool more = true; more;) {
        Arena *arena = arena_new();
        build_module(arena, worker);
        arena_free(arena);
        pthread_mutex_lock(&encoder->lock);
        more = take_pieces(encoder, worker, 1);
        encoder->working -= !more;
        pthread_mutex_unlock(&encoder->lock);
    }
    return NULL;
}

void encoder_start(Encoder *encoder)
{
    for (;;) {
        Worker next = {.encoder = encoder};
        Worker *worker = NULL;
        pthread_mutex_lock(&encoder->lock);
        unsigned idle = encoder->processors - encoder->working;
        if (idle && take_pieces(encoder, &next, idle)) {
            worker = arena_copy(encoder->arena, &next, sizeof next);
            vec_push(encoder->arena, &encoder->workers, worker);
            encoder->working++;
        }
        pthread_mutex_unlock(&encoder->lock);
        if (!worker)
            return;
        os_thread_start(&worker->thread, work, worker);
    }
}

void encoder_flush(Encoder *encoder)
{
    pthread_mutex_lock(&encoder->lock);
    encoder->wanted = encoder->queue.count;
    pthread_mutex_unlock(&encoder->lock);
    encoder_start(encoder);
}

static bool wait_for_pieces(Encoder *encoder, const Encoding *encoding, Diagnostics *diagnostics)
{
    pthread_mutex_lock(&encoder->lock);
    bool finished = !encoding->pieces_left;
    pthread_mutex_unlock(&encoder->lock);
    if (!finished)
        encoder_flush(encoder);
    pthread_mutex_lock(&encoder->lock);
    while (encoding->pieces_left)
        pthread_cond_wait(&encoder->progress, &encoder->lock);
    pthread_mutex_unlock(&encoder->lock);
    if (!encoding->failure.message)
        return true;
    report_error(diagnostics, NOWHERE, "%s", encoding->failure.message);
    report_attachment(diagnostics, encoding->failure.output);
    return false;
}

bool encoder_wait(Encoder *encoder, Encoding *encoding, Slice *bytes, Diagnostics *diagnostics)
{
    if (!wait_for_pieces(encoder, encoding, diagnostics))
        return false;
    *bytes = (Slice){encoding->bytes, encoding->size};
    if (!encoding->strays.count)
        return true;
    const Opcodes *opcodes = encoder_opcodes(encoder, diagnostics);
    if (!opcodes)
        return false;
    char *filled = slice_string(diagnostics->arena, *bytes);
    vec_each (stray, &encoding->strays)
        filled[stray->offset] = (char)opcodes->of_form[stray->form];
    bytes->data = filled;
    return true;
}

// One of each instruction.
static size_t list_forms(Cell cells[static FORMS_SIZE])
{
    size_t count = 0;
    for (unsigned form = 0; form < FORM_COUNT; form++) {
        if (isa_exists((Form)form, CPU_65C02)) {
            cells[count] = (Cell)(CELL_OPCODE | form);
            count += form_size((Form)form);
        }
    }
    return count;
}

void encoder_expect_opcodes(Encoder *encoder)
{
    Cell cells[FORMS_SIZE] = {0};
    encoder_submit(encoder, (CellRun){cells, list_forms(cells), 0});
}

const Opcodes *encoder_opcodes(Encoder *encoder, Diagnostics *diagnostics)
{
    Cell cells[FORMS_SIZE] = {0};
    size_t count = list_forms(cells);
    Encoding *encoding = encoder_submit(encoder, (CellRun){cells, count, 0});
    if (!wait_for_pieces(encoder, encoding, diagnostics))
        return NULL;

    Opcodes *opcodes = NEW(diagnostics->arena, Opcodes);
    for (size_t i = 0; i < COUNT(opcodes->form_of); i++)
        opcodes->form_of[i] = FORM_NONE;
    for (size_t i = 0; i < count; i += form_size(cell_form(cells[i]))) {
        uint8_t opcode = (uint8_t)encoding->bytes[i];
        opcodes->of_form[cell_form(cells[i])] = opcode;
        opcodes->form_of[opcode] = cell_form(cells[i]);
    }
    return opcodes;
}
