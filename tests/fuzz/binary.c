// Targets for binary formats.
#include "fuzz.h"

#include "base/os.h"
#include "basic/detokenise.h"
#include "gfx/packing.h"
#include "image/edit.h"
#include "image/ines.h"
#include "image/inf.h"
#include "job/record.h"
#include "patch/bps.h"
#include "patch/ips.h"

#include <string.h>

static void require_packs_back(Arena *arena, Container image)
{
    const Member *culprit;
    Container again;
    if (image.kind == CONTAINER_INES || container_build(arena, &image, &culprit))
        return;
    REQUIRE(!container_read_as(arena, image.kind, image.bytes, &again));
    REQUIRE(again.members.count == image.members.count);
    for (size_t i = 0; i < image.members.count; i++)
        REQUIRE(slice_equal(again.members.items[i].contents, image.members.items[i].contents));
}

static void read_and_edit(Arena *arena, ContainerKind kind, Slice input)
{
    Container image;
    if (container_read_as(arena, kind, input, &image))
        return;
    vec_each (member, &image.members) {
        const char *name = inf_host_name(arena, member->name);
        REQUIRE(name[0] && name[0] != '.' && !strchr(name, '/'));
    }
    require_packs_back(arena, image);

    size_t count = image.members.count;
    Member file = {"NEW", .contents = slice_part(input, 0, 300), .side = input.size % 2};
    count += !container_put(arena, &image, NULL, &file);
    if (count && kind != CONTAINER_INES)
        count -= !container_remove(arena, &image, &image.members.items[input.size % count]);
    REQUIRE(image.members.count == count);
    if (count)
        container_put(arena, &image, image.members.items, image.members.items);
}

void fuzz_ssd(Arena *arena, Slice input)
{
    read_and_edit(arena, CONTAINER_SSD, input);
    Buffer image = buffer_new(arena);
    if (!dfs_start_from(&image, input))
        dfs_append(&image, &(DfsFile){'$', "NEW", .contents = input});
}

void fuzz_dsd(Arena *arena, Slice input)
{
    read_and_edit(arena, CONTAINER_DSD, input);
}

void fuzz_uef(Arena *arena, Slice input)
{
    read_and_edit(arena, CONTAINER_UEF, input);
}

void fuzz_ines(Arena *arena, Slice input)
{
    ines_check(arena, input);
    read_and_edit(arena, CONTAINER_INES, input);
}

// The input lacks the checksums, which a fuzzer could not guess.
void fuzz_bps(Arena *arena, Slice input)
{
    Slice source = SLICE("0123456789abcdef");
    Buffer patch = buffer_around(arena, input);
    buffer_number(&patch, hash_crc32(source), 4);
    buffer_number(&patch, 0, 4);
    buffer_number(&patch, hash_crc32(buffer_slice(&patch)), 4);
    Slice target;
    bps_apply(arena, buffer_slice(&patch), source, &target);
    bps_apply(arena, input, source, &target);
}

void fuzz_ips(Arena *arena, Slice input)
{
    Slice target;
    if (!ips_apply(arena, input, slice_part(input, 0, input.size % 32), &target))
        REQUIRE(target.data[target.size] == '\0');
}

void fuzz_make_patch(Arena *arena, Slice input)
{
    Slice source = take_first_file(arena, &input);
    Slice target;
    REQUIRE(!bps_apply(arena, bps_make(arena, source, input), source, &target));
    REQUIRE(slice_equal(target, input));
    REQUIRE(!ips_apply(arena, ips_make(arena, source, input), source, &target));
    REQUIRE(slice_equal(target, input));
}

// The cache seals the input, so that it reaches the parser of records.
void fuzz_record(Arena *arena, Slice input)
{
    Diagnostics diagnostics = {.arena = arena};
    static WorkFolder folder; // its keeper removes it when the process ends
    if (!folder.path)
        REQUIRE(os_work_folder_open(arena_new(), &folder) == 0);
    Session session = {.cache = {folder.path, 1 << 30}};
    Workspace workspace = {arena, &session, folder.path};
    Job job = job_new(&workspace, &diagnostics, 1);
    cache_put(arena, &session.cache, (Hash){0}, input);
    if (!record_replay(&job, (Hash){0}))
        REQUIRE(!job.inputs.count && !job.outputs.count && !job.output.size);
}

void fuzz_packing(Arena *arena, Slice input)
{
    Buffer unpacked = buffer_new(arena);
    unpack_stream(&unpacked, &(Reader){input});

    Buffer packed = buffer_new(arena);
    pack_stream(&packed, input, SLICE(""));
    unpacked = buffer_new(arena);
    REQUIRE(unpack_stream(&unpacked, &(Reader){buffer_slice(&packed)}));
    REQUIRE(slice_equal(buffer_slice(&unpacked), input));
}

void fuzz_detokenise(Arena *arena, Slice input)
{
    Slice program = slice_part(input, 0, basic_program_size(input));
    if (!basic_looks_tokenised(input) || !program.size)
        return;
    Buffer listing = buffer_new(arena);
    uint32_t *offsets = NEW_ARRAY(arena, uint32_t, program.size);
    basic_list(program, &listing, offsets);
    for (size_t i = 0; i < program.size; i++)
        REQUIRE(offsets[i] <= listing.size);
}
