#include "support.h"

#include "base/os.h"
#include "base/path.h"
#include "cc65/encoder.h"
#include "verify/align.h"

static Toolchain toolchain;
static Cache cache;

static Encoder *new_encoder(const char *cache_folder)
{
    toolchain = toolchain_find(arena);
    cache = (Cache){cache_folder, 1 << 20};
    return encoder_new(&toolchain, &cache);
}

static Form random_form(void)
{
    Form form = FORM_NONE;
    while (!isa_exists(form, CPU_65C02))
        form = (Form)random_below(FORM_COUNT);
    return form;
}

// Instructions, runs of data, labels, and opcodes that have lost their operands.
static Cell *random_cells(size_t count)
{
    Cell *cells = NEW_ARRAY(arena, Cell, count);
    for (size_t i = 0; i < count; i++)
        cells[i] = (Cell)(random_below(4) ? random_below(256) : 0);
    for (size_t i = 0; i < count;) {
        Form form = random_form();
        cells[i] = (Cell)(CELL_OPCODE | form | (random_below(8) ? 0 : CELL_LABELLED));
        i += random_below(200) ? form_size(form) : 1 + random_below(2) * random_below(400);
    }
    return cells;
}

static Slice bytes_of(const Cell *cells, size_t count, const Opcodes *opcodes)
{
    char *bytes = arena_alloc(arena, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] =
            (char)(cells[i] & CELL_OPCODE ? opcodes->of_form[cell_form(cells[i])] : cells[i]);
    return (Slice){bytes, count};
}

START_TEST(the_instruction_set_is_the_documented_one)
{
    Encoder *encoder = new_encoder(NULL);
    const Opcodes *opcodes = encoder_opcodes(encoder, &diagnostics);
    ck_assert_ptr_nonnull(opcodes);
    unsigned counts[2] = {0};
    for (unsigned byte = 0; byte < 256; byte++) {
        counts[CPU_6502] += isa_exists(opcodes->form_of[byte], CPU_6502);
        counts[CPU_65C02] += isa_exists(opcodes->form_of[byte], CPU_65C02);
    }
    ck_assert_uint_eq(counts[CPU_6502], 151);
    ck_assert_uint_eq(counts[CPU_65C02], 178);
    ck_assert_uint_eq(opcodes->form_of[0xB6],
                      isa_choose(isa_find("ldx", CPU_6502), SYNTAX_DIRECT_Y, true, CPU_6502));
    encoder_free(encoder);
}

// However files are split over modules and share them, and whether or not they come from the cache.
START_TEST(each_cell_becomes_its_own_byte)
{
    for (int round = 0; round < 2; round++) {
        Encoder *encoder = new_encoder(temporary_folder());
        random_start((uint64_t)_i);
        CellRun runs[6];
        Encoding *encodings[COUNT(runs)];
        for (size_t i = 0; i < COUNT(runs); i++) {
            size_t count = random_below(i % 2 ? 40 : 30000);
            runs[i] =
                (CellRun){random_cells(count), count, random_below(MEMORY_SIZE - (uint32_t)count)};
            encodings[i] = encoder_submit(encoder, runs[i]);
            encoder_start(encoder);
        }
        const Opcodes *opcodes = encoder_opcodes(encoder, &diagnostics);
        for (size_t i = 0; i < COUNT(runs); i++) {
            Slice bytes;
            ck_assert(encoder_wait(encoder, encodings[i], &bytes, &diagnostics));
            assert_slices_equal(bytes, bytes_of(runs[i].cells, runs[i].count, opcodes));
        }
        encoder_free(encoder);
    }
}

START_TEST(the_cache_stays_within_its_limit_and_spares_other_files)
{
    cache = (Cache){temporary_folder(), 1 << 20};
    const char *other = path_join(arena, cache.folder, "notes.txt");
    ck_assert_int_eq(os_write_file(other, SLICE("mine"), 0666), 0);
    for (uint64_t i = 0; i < 400; i++)
        cache_put(arena, &cache, (Hash){i, 0}, random_bytes(20000));
    Strings names;
    os_list_folder(arena, cache.folder, &names);
    ck_assert_uint_gt(names.count, 10);
    ck_assert_uint_le(names.count * 20000, cache.limit);
    ck_assert(os_file_holds(other, SLICE("mine")));
}

// Operands change all over, as they do when code moves, and one run of NOPs goes in.
START_TEST(an_insertion_is_found_among_changed_operands)
{
    random_start((uint64_t)_i);
    enum { INSTRUCTIONS = 2000, NOP = 0xEA };
    size_t size = 1 + random_below(300);
    size_t at = 3 * (size_t)random_below(INSTRUCTIONS);
    Buffer expected = buffer_new(arena);
    Buffer built = buffer_new(arena);
    Cell *cells = NEW_ARRAY(arena, Cell, 3 * INSTRUCTIONS + size);
    for (size_t i = 0; i < INSTRUCTIONS; i++) {
        for (size_t k = 0; expected.size == at && k < size; k++)
            buffer_byte(&built, NOP);
        unsigned opcode = random_below(NOP);
        cells[built.size] = CELL_OPCODE | isa_choose(M_JMP, SYNTAX_DIRECT, false, CPU_6502);
        buffer_number(&expected, opcode | random_below(MEMORY_SIZE) << 8, 3);
        buffer_number(&built, opcode | random_below(MEMORY_SIZE) << 8, 3);
    }
    Edits edits = align(arena, buffer_slice(&built), cells, buffer_slice(&expected));
    ck_assert_uint_eq(edits.count, 1);
    ck_assert_uint_eq(edits.items[0].built, at);
    ck_assert_uint_eq(edits.items[0].built_size, size);
    ck_assert_uint_eq(edits.items[0].expected_size, 0);
    ck_assert_uint_eq(align_follow(edits, at + 1), at + 1 + size);
    ck_assert_uint_eq(align_trace_back(edits, at + 1 + size), at + 1);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_instruction_set_is_the_documented_one);
    tcase_add_loop_test(tests, each_cell_becomes_its_own_byte, 0, 8);
    tcase_add_test(tests, the_cache_stays_within_its_limit_and_spares_other_files);
    tcase_add_loop_test(tests, an_insertion_is_found_among_changed_operands, 0, 40);
}
