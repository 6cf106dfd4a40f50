#include "tools/image_host.h"

#include "base/options.h"
#include "base/os.h"
#include "base/path.h"
#include "image/inf.h"

#include <string.h>

#define CONTENTS_FILE "contents.txt"
#define SECOND_SIDE "drive2"

// So that a wrong folder is refused before it is all read.
enum { MOST_FILES = 4096, MOST_BYTES = 64 << 20 };

static FileKind kind_of(const Job *job, const char *path)
{
    const File *made =
        workspace_find(job->workspace, workspace_clean(job->workspace, path), job->step);
    if (made)
        return made->removed ? FILE_MISSING : FILE_REGULAR;
    return os_file_info(workspace_tree_path(job->workspace, path)).kind;
}

// Some hosts ignore case, so names that differ only by it count as one.
static Slice fold_case(Arena *arena, const char *name)
{
    char *folded = slice_string(arena, slice_of(name));
    for (char *c = folded; *c; c++)
        *c = upper_case(*c);
    return slice_of(folded);
}

bool host_read_image(Job *job, const char *path, Container *image)
{
    Slice bytes;
    if (!job_read(job, path, &bytes))
        return false;
    const char *problem = container_read(job->arena, path, bytes, image);
    if (problem)
        return report_error(job->diagnostics, IN_FILE(path), "this is not a usable image: %s",
                            problem);
    return true;
}

// Single files

static bool read_sidecar(Job *job, const char *path, Member *file, bool *found)
{
    const char *sidecar = text_format(job->arena, "%s.inf", path);
    if (kind_of(job, sidecar) == FILE_MISSING)
        sidecar = text_format(job->arena, "%s.INF", path);
    *found = kind_of(job, sidecar) != FILE_MISSING;
    if (!*found)
        return true;
    Slice text;
    if (!job_read(job, sidecar, &text))
        return false;
    const char *problem = inf_read(job->arena, text, file);
    return !problem || report_error(job->diagnostics, (Location){sidecar, 1},
                                    "this is not a usable .inf file: %s", problem);
}

static bool read_plain_file(Job *job, const char *path, unsigned side, Member *file, bool *stated)
{
    *file = (Member){.name = inf_unescape(job->arena, slice_of(path_name(path)))};
    if (!job_read(job, path, &file->contents))
        return false;
    // The path as it is spelt on disc, which is how the sidecar's will be.
    if (!read_sidecar(job, vec_last(&job->inputs)->found, file, stated))
        return false;
    file->side = member_take_side(&file->name, side);
    return true;
}

static bool apply_details(Job *job, const char *details, Member *file, bool *stated)
{
    Slice rest = slice_of(details);
    Slice name = {0};
    slice_split(&rest, ',', &name);
    if (name.size)
        file->name = inf_unescape(job->arena, name);
    file->side = member_take_side(&file->name, file->side);
    Slice load;
    if (!slice_split(&rest, ',', &load))
        return true;
    *stated = true;
    return (inf_parse_address(load, &file->load) &&
            inf_parse_address(rest.size ? rest : load, &file->exec)) ||
           report_error(job->diagnostics, NOWHERE,
                        "'%s' should be NAME,LOAD,EXEC with the addresses in hexadecimal", details);
}

bool host_read_file(Job *job, const char *operand, unsigned side, Member *file, bool *stated)
{
    const char *equals = strrchr(path_name(operand), '=');
    if (!equals || kind_of(job, operand) != FILE_MISSING)
        return read_plain_file(job, operand, side, file, stated);
    const char *path = slice_string(job->arena, (Slice){operand, (size_t)(equals - operand)});
    return read_plain_file(job, path, side, file, stated) &&
           apply_details(job, equals + 1, file, stated);
}

// Gathering what to pack

typedef struct {
    Job *job;
    Container *image;
    FileInfo output;
    unsigned side;
} Gatherer;

// A tape may repeat a name, so one that is being put back together keeps its repeats. A disc
// refuses them for itself.
static bool add_member(Gatherer *gatherer, const Member *file, bool may_repeat)
{
    Container *image = gatherer->image;
    Diagnostics *diagnostics = gatherer->job->diagnostics;
    size_t size = file->contents.size;
    may_repeat |= image->kind != CONTAINER_UEF;
    vec_each (other, &image->members) {
        size += other->contents.size;
        if (!may_repeat && member_is_named(other, file->name, file->side))
            return report_error(diagnostics, NOWHERE,
                                "cannot pack '%s': the tape already has a file of that name",
                                file->name);
    }
    if (image->members.count == MOST_FILES || size > MOST_BYTES)
        return report_error(diagnostics, NOWHERE,
                            "cannot pack '%s': no image holds more than %d files or %d MiB",
                            file->name, MOST_FILES, MOST_BYTES >> 20);
    vec_push(gatherer->job->arena, &image->members, *file);
    return true;
}

static bool gather_file(Gatherer *gatherer, const char *operand, bool may_repeat)
{
    Member file;
    bool stated;
    return host_read_file(gatherer->job, operand, gatherer->side, &file, &stated) &&
           add_member(gatherer, &file, may_repeat);
}

static bool is_disc(ContainerKind kind)
{
    return kind == CONTAINER_SSD || kind == CONTAINER_DSD;
}

static bool gather_image(Gatherer *gatherer, const char *path)
{
    Container source;
    if (!host_read_image(gatherer->job, path, &source))
        return false;
    if (source.unread)
        return report_error(gatherer->job->diagnostics, IN_FILE(path),
                            "%zu bytes of this tape are in no file, and would be lost",
                            source.unread);
    if (gatherer->side && source.kind == CONTAINER_DSD)
        return report_error(gatherer->job->diagnostics, IN_FILE(path),
                            "a double-sided disc cannot go on one side");
    Volume *volumes = gatherer->image->volumes;
    for (unsigned side = gatherer->side; side < DSD_SIDES; side++)
        if (!volumes[side].title && is_disc(source.kind) == is_disc(gatherer->image->kind))
            volumes[side] = source.volumes[side - gatherer->side];
    vec_each (file, &source.members) {
        file->side += gatherer->side;
        if (!add_member(gatherer, file, true))
            return false;
    }
    return true;
}

static bool read_setting(Arena *arena, Slice key, Slice value, ContainerKind kind, Volume *volume)
{
    const struct {
        const char *key;
        unsigned *number;
        unsigned most;
    } numbers[] = {
        {"opt", &volume->boot_option, 3},
        {"cycle", &volume->cycle, 255},
        {"sectors", &volume->sectors, 1023},
    };
    if (slice_equal(key, SLICE("title")) || slice_equal(key, SLICE("origin"))) {
        if (slice_equal(key, SLICE("title")) == is_disc(kind))
            volume->title = inf_unescape(arena, value);
        return true;
    }
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (slice_equal(key, slice_of(numbers[i].key)))
            return options_number(slice_string(arena, value), numbers[i].number) &&
                   *numbers[i].number <= numbers[i].most;
    return false;
}

static bool read_contents_file(Gatherer *gatherer, const char *path, Strings *names)
{
    Job *job = gatherer->job;
    Slice text;
    if (!job_read(job, path, &text))
        return false;
    text = text_normalise(job->arena, text);
    Location at = IN_FILE(path);
    while (slice_split(&text, '\n', &at.text)) {
        at.line++;
        Slice value = slice_trim(at.text);
        Slice key = slice_part(value, 0, strcspn(slice_string(job->arena, value), " \t"));
        value = slice_trim(slice_part(value, key.size, SIZE_MAX));
        if (!key.size || key.data[0] == '#')
            continue;
        if (slice_equal(key, SLICE("file")) && value.size && !slice_contains(value, SLICE("/")))
            vec_push(job->arena, names, slice_string(job->arena, value));
        else if (!read_setting(job->arena, key, value, gatherer->image->kind,
                               &gatherer->image->volumes[gatherer->side]))
            return report_error(job->diagnostics, at,
                                "expected file NAME, title TEXT, origin TEXT, opt 0-3, "
                                "cycle 0-255 or sectors 0-1023");
    }
    return true;
}

static bool is_payload(const Gatherer *gatherer, const char *path)
{
    const char *name = path_name(path);
    FileInfo info = os_file_info(workspace_tree_path(gatherer->job->workspace, path));
    return name[0] != '.' && !path_has_extension(name, ".inf") &&
           !text_equal(name, CONTENTS_FILE) && info.kind == FILE_REGULAR &&
           !os_same_file(info, gatherer->output);
}

// The files that contents.txt lists, and then any others by name.
static bool gather_folder(Gatherer *gatherer, const char *folder)
{
    Job *job = gatherer->job;
    Strings present;
    int error = os_list_folder(job->arena, workspace_tree_path(job->workspace, folder), &present);
    if (error)
        return report_error(job->diagnostics, NOWHERE, "cannot read '%s': %s", folder,
                            os_error_text(error));
    Strings listed = {0};
    if (strings_contain(present, CONTENTS_FILE) &&
        !read_contents_file(gatherer, path_join(job->arena, folder, CONTENTS_FILE), &listed))
        return false;
    Table taken = {0};
    vec_each (name, &listed) {
        table_entry(job->arena, &taken, slice_of(*name))->value = name;
        if (!gather_file(gatherer, path_join(job->arena, folder, *name), true))
            return false;
    }
    vec_each (name, &present) {
        const char *path = path_join(job->arena, folder, *name);
        if (!table_get(&taken, slice_of(*name)) && is_payload(gatherer, path) &&
            !gather_file(gatherer, path, false))
            return false;
    }
    const char *second = path_join(job->arena, folder, SECOND_SIDE);
    if (gatherer->side || kind_of(job, second) != FILE_FOLDER)
        return true;
    gatherer->side = 1;
    return gather_folder(gatherer, second);
}

// A sidecar stands for its file. Null if that is an operand too, as it is in `folder/*`.
static const char *resolve_sidecar(const Job *job, Strings operands, const char *path)
{
    if (!path_has_extension(path, ".inf"))
        return path;
    const char *described = slice_string(job->arena, (Slice){path, strlen(path) - strlen(".inf")});
    return strings_contain(operands, described) ? NULL : described;
}

static bool gather_operand(Gatherer gatherer, const char *operand)
{
    FileKind kind = kind_of(gatherer.job, operand);
    ContainerKind format = container_kind_by_name(operand);
    if (kind == FILE_FOLDER) {
        gatherer.side |=
            text_equal(path_name(operand), SECOND_SIDE) && gatherer.image->kind == CONTAINER_DSD;
        return gather_folder(&gatherer, operand);
    }
    if (kind == FILE_REGULAR && format != CONTAINER_NONE && format != CONTAINER_INES)
        return gather_image(&gatherer, operand);
    if (text_equal(path_name(operand), CONTENTS_FILE))
        return read_contents_file(&gatherer, operand, &(Strings){0});
    return gather_file(&gatherer, operand, false);
}

bool host_gather(Job *job, Strings operands, unsigned side, Container *image, const char *path)
{
    Gatherer gatherer = {job, image, os_file_info(workspace_tree_path(job->workspace, path)), side};
    vec_each (operand, &operands) {
        const char *resolved = kind_of(job, *operand) == FILE_REGULAR
                                   ? resolve_sidecar(job, operands, *operand)
                                   : *operand;
        if (resolved && !gather_operand(gatherer, resolved))
            return false;
    }
    return true;
}

// Unpacking

// A host name that nothing in `taken` has. Sidecars keep the true names.
static const char *claim_name(Arena *arena, Table *taken, const char *wanted)
{
    const char *name = wanted;
    for (;;) {
        TableEntry *entry = table_entry(arena, taken, fold_case(arena, name));
        size_t *uses = entry->value;
        if (!uses) {
            entry->value = NEW(arena, size_t);
            return name;
        }
        name = text_format(arena, "%s~%zu", name, ++*uses + 1);
    }
}

static void describe_volume(Arena *arena, ContainerKind kind, Volume volume, Buffer *contents)
{
    if (kind == CONTAINER_INES)
        return;
    // Spaces at its ends would be trimmed.
    Slice title = slice_of(volume.title);
    const char *reserved = slice_trim(title).size == title.size ? "" : " ";
    buffer_format(contents, "%s %s\n", is_disc(kind) ? "title" : "origin",
                  inf_escape(arena, volume.title, reserved));
    if (is_disc(kind))
        buffer_format(contents, "opt %u\ncycle %u\nsectors %u\n", volume.boot_option, volume.cycle,
                      volume.sectors);
}

static void unpack_side(Job *job, const Container *image, const Members *chosen, unsigned side,
                        const char *folder)
{
    Arena *arena = job->arena;
    Buffer contents = buffer_new(arena);
    describe_volume(arena, image->kind, image->volumes[side], &contents);
    Table taken = {0};
    if (image->kind == CONTAINER_DSD)
        claim_name(arena, &taken, SECOND_SIDE);
    vec_each (file, chosen ? chosen : &image->members) {
        if (file->side != side)
            continue;
        const char *name = claim_name(arena, &taken, inf_host_name(arena, file->name));
        const char *path = path_join(arena, folder, name);
        buffer_format(&contents, "file %s\n", name);
        job_write(job, path, (Slice){slice_string(arena, file->contents), file->contents.size});
        if (image->kind != CONTAINER_INES)
            job_write(job, text_format(arena, "%s.inf", path), inf_write(arena, file));
    }
    if (!chosen)
        job_write(job, path_join(arena, folder, CONTENTS_FILE), buffer_slice(&contents));
}

void host_unpack(Job *job, const Container *image, const Members *chosen, const char *folder)
{
    unpack_side(job, image, chosen, 0, folder);
    if (image->volumes[1].title)
        unpack_side(job, image, chosen, 1, path_join(job->arena, folder, SECOND_SIDE));
}
