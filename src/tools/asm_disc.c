#include "tools/asm_disc.h"

enum { BOOT_BY_EXEC = 3, NO_EXEC_ADDRESS = 0xFFFFFF };

static bool add_file(Job *job, Buffer *image, const PutFile *put)
{
    DfsFile file = {.load = put->load, .exec = put->exec, .contents = put->contents};
    const char *problem = dfs_parse_name(job->arena, put->name, &file);
    if (!problem)
        problem = dfs_append(image, &file);
    return !problem || report_error(job->diagnostics, program_locate(job->program, put->position),
                                    "cannot put '%s' on the disc: %s", put->name, problem);
}

static bool start_disc(Job *job, const DiscOptions *options, Buffer *image)
{
    if (options->template) {
        Slice template;
        if (!job_read(job, options->template, &template))
            return false;
        const char *problem = dfs_start_from(image, template);
        return !problem || report_error(job->diagnostics, IN_FILE(options->template),
                                        "this is not a usable disc image: %s", problem);
    }
    dfs_format(image, options->title, options->boot_file ? BOOT_BY_EXEC : options->boot_option,
               options->cycle);
    if (!options->boot_file)
        return true;
    Slice commands = slice_of(text_format(job->arena, "*BASIC\r*RUN %s\r", options->boot_file));
    return add_file(job, image, &(PutFile){"!Boot", .exec = NO_EXEC_ADDRESS, .contents = commands});
}

// Adds the PUT files that come after `saves` saved ranges, starting from `*next`.
static bool add_put_files(Job *job, Buffer *image, size_t saves, size_t *next)
{
    const Program *program = job->program;
    for (; *next < program->puts.count && program->puts.items[*next].saves_before == saves; ++*next)
        if (!add_file(job, image, &program->puts.items[*next]))
            return false;
    return true;
}

bool write_disc(Job *job, const DiscOptions *options)
{
    Encoder *encoder = job->workspace->session->encoder;
    const SavedRange *ranges = job->program->saves.items;
    size_t count = job->program->saves.count;
    Encoding **encodings = NEW_ARRAY(job->arena, Encoding *, count);
    for (size_t i = 0; i < count; i++)
        encodings[i] = encoder_submit_range(encoder, &ranges[i]);

    Buffer image = buffer_new(job->arena);
    size_t puts = 0;
    if (!start_disc(job, options, &image) || !add_put_files(job, &image, 0, &puts))
        return false;
    for (size_t i = 0; i < count; i++) {
        PutFile file = {ranges[i].name, ranges[i].position, ranges[i].load, ranges[i].exec};
        if (!encoder_wait(encoder, encodings[i], &file.contents, job->diagnostics) ||
            !add_file(job, &image, &file) || !add_put_files(job, &image, i + 1, &puts))
            return false;
    }
    job_write(job, options->path, buffer_slice(&image))->is_disc = true;
    return true;
}
