#include "tools/basic_disc.h"

#include "base/os.h"
#include "base/path.h"
#include "basic/tokenise.h"
#include "image/inf.h"
#include "tools/image_host.h"

bool basic_disc_open(BasicDisc *disc, Job *job, const char *path, const char **program)
{
    *disc = (BasicDisc){job, .listing_extension = ".bas"};
    if (os_file_info(workspace_tree_path(job->workspace, path)).kind == FILE_FOLDER) {
        disc->folder = path;
        return true;
    }
    Slice bytes;
    if (!job_read(job, path, &bytes))
        return false;
    if (container_kind(job->arena, path, bytes) != CONTAINER_NONE)
        return host_read_image(job, path, &disc->image);
    path = vec_last(&job->inputs)->found;
    disc->folder = path_folder(job->arena, path);
    if (path_has_extension(path, ".txt"))
        disc->listing_extension = ".txt";
    const char *name = path_name(path);
    *program = name[1] == '.' ? name : text_format(job->arena, "$.%s", name);
    return true;
}

static const Member *find_member(const BasicDisc *disc, const char *name, unsigned side)
{
    vec_each (member, &disc->image.members)
        if (member_is_named(member, name, side))
            return member;
    return NULL;
}

bool basic_disc_supply(BasicDisc *disc, const char *operand)
{
    Job *job = disc->job;
    FoundFile file = {0};
    Slice new_name = slice_of(operand);
    Slice source = SLICE("");
    slice_split(&new_name, '=', &source);
    file.label = slice_string(job->arena, source);
    bool stated = false;
    if (operand[0] == ':') {
        const char *name = file.label;
        unsigned side = member_take_side(&name, 0);
        const Member *member = find_member(disc, name, side);
        if (!member)
            return report_error(job->diagnostics, NOWHERE, "the disc has no file '%s'", file.label);
        file.member = *member;
        name = new_name.size ? new_name.data : name;
        member_take_side(&name, 0);
        file.member.name = name;
    } else if (!host_read_file(job, operand, 0, &file.member, &stated)) {
        return false;
    }
    vec_push(job->arena, &disc->supplied, file);
    return true;
}

static bool read_from_folder(const BasicDisc *disc, const char *name, FoundFile *found)
{
    Job *job = disc->job;
    const char *path = job_look_at(job, path_join(job->arena, disc->folder, name)).found;
    if (!path)
        return false;
    // So that a cached run is not used once a sidecar has been added.
    job_look_at(job, text_format(job->arena, "%s.inf", path));
    bool stated = false;
    found->label = path;
    return host_read_file(job, path, 0, &found->member, &stated);
}

// As "lave image get" would name it, or with the name as it stands.
static bool find_in_folder(const BasicDisc *disc, const char *name, const char *extension,
                           FoundFile *found)
{
    Arena *arena = disc->job->arena;
    Strings spellings = {0};
    strings_add(arena, &spellings, inf_host_name(arena, name));
    strings_add(arena, &spellings, name);
    if (text_starts(name, "$.") && path_is_inside(path_clean(arena, name + 2)))
        strings_add(arena, &spellings, name + 2);
    vec_each (spelling, &spellings)
        if (read_from_folder(disc, text_format(arena, "%s%s", *spelling, extension), found))
            return true;
    return false;
}

static bool find_on_host(const BasicDisc *disc, unsigned drive, const char *name, FoundFile *found)
{
    BasicDisc second_side = *disc;
    second_side.folder = path_join(disc->job->arena, disc->folder, "drive2");
    if ((drive == 2 && find_in_folder(&second_side, name, "", found)) ||
        find_in_folder(disc, name, "", found))
        return true;
    Slice *contents = &found->member.contents;
    return find_in_folder(disc, name, disc->listing_extension, found) &&
           basic_read(found->label, *contents, contents, disc->job->diagnostics);
}

static bool find(void *context, unsigned drive, const char *name, FoundFile *found)
{
    const BasicDisc *disc = context;
    vec_each (file, &disc->supplied) {
        if (member_is_named(&file->member, name, file->member.side)) {
            *found = *file;
            return true;
        }
    }
    if (disc->folder)
        return find_on_host(disc, drive, name, found);
    const Member *member = drive % 2 ? NULL : find_member(disc, name, drive / 2);
    if (member)
        *found = (FoundFile){*member, short_name(member_full_name(disc->job->arena, member))};
    return member;
}

FileFinder basic_disc_finder(BasicDisc *disc)
{
    return (FileFinder){find, disc};
}
