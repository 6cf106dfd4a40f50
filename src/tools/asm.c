// "lave asm": BeebAsm's command line.
#include "tools/tools.h"

#include "base/options.h"
#include "base/os.h"
#include "dialect/dialect.h"
#include "program/listing.h"
#include "program/names.h"
#include "tools/asm_disc.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    DialectOptions dialect;
    DiscOptions disc;
    const char *disc_for_puts;
    bool global_labels;
    bool all_labels;
    const char *labels_file;
    const char *dependency_file;
} AsmOptions;

static bool parse_small_number(Job *job, const char *flag, const char *text, unsigned *number)
{
    uint32_t value = 0;
    if (text && !options_number(text, &value))
        return report_error(job->diagnostics, NOWHERE, "%s takes a number, not '%s'", flag, text);
    *number = value;
    return true;
}

static bool check_options(Job *job, const AsmOptions *options)
{
    const DiscOptions *disc = &options->disc;
    if (!options->dialect.source)
        return report_error(job->diagnostics, NOWHERE, "no source file; name one with -i");
    if (disc->template && !disc->path)
        return report_error(job->diagnostics, NOWHERE, "-di needs -do, to name the disc to write");
    if (strlen(disc->title) > DFS_LONGEST_TITLE)
        return report_error(job->diagnostics, NOWHERE, "a disc's title has at most %d characters",
                            DFS_LONGEST_TITLE);
    return true;
}

static bool parse_options(Job *job, Strings arguments, AsmOptions *options)
{
    DialectOptions *dialect = &options->dialect;
    DiscOptions *disc = &options->disc;
    const char *boot_option = NULL;
    const char *cycle = NULL;
    const char *listing = NULL;
    const Option table[] = {
        {"-i", .value = &dialect->source},
        {"-o", .value = &dialect->default_output},
        {"-do", .value = &disc->path},
        {"-dp", .value = &options->disc_for_puts},
        {"-di", .value = &disc->template},
        {"-boot", .value = &disc->boot_file},
        {"-opt", .value = &boot_option},
        {"-title", .value = &disc->title},
        {"-cycle", .value = &cycle},
        {"-D", .values = &dialect->numbers},
        {"-S", .values = &dialect->strings},
        {"-v", .choice = &listing},
        {"-q", .choice = &listing},
        {"-d", .flag = &options->global_labels},
        {"-dd", .flag = &options->all_labels},
        {"-labels", .value = &options->labels_file},
        {"-deps", .value = &options->dependency_file},
        {"-w", .flag = &dialect->spaced_mnemonics},
        {"-vc", .flag = &dialect->visual_studio},
        {0},
    };
    Strings operands = {0};
    if (!options_parse(job->diagnostics, arguments, table, &operands))
        return false;
    if (operands.count)
        return report_error(job->diagnostics, NOWHERE,
                            "unexpected '%s'; the source file is named with -i", operands.items[0]);
    if (listing)
        dialect->listing = text_equal(listing, "-v") ? LISTING_ON : LISTING_OFF;
    return parse_small_number(job, "-opt", boot_option, &disc->boot_option) &&
           parse_small_number(job, "-cycle", cycle, &disc->cycle) && check_options(job, options);
}

static bool choose_time(Job *job, DialectOptions *dialect)
{
    const char *epoch = os_variable("SOURCE_DATE_EPOCH");
    char *end = NULL;
    dialect->time = epoch ? strtoll(epoch, &end, 10) : os_time();
    dialect->time_is_utc = epoch;
    return !epoch || !*end ||
           report_error(job->diagnostics, NOWHERE, "SOURCE_DATE_EPOCH must be a whole number");
}

static bool write_listing(Job *job, const Program *program)
{
    const Opcodes *opcodes = NULL;
    if (listing_shows_instructions(program)) {
        opcodes = encoder_opcodes(job->workspace->session->encoder, job->diagnostics);
        if (!opcodes)
            return false;
    }
    listing_write(program, opcodes, &job->output);
    return true;
}

static void write_labels(Job *job, const AsmOptions *options, const Program *program)
{
    if (!options->global_labels && !options->all_labels)
        return;
    Buffer labels = buffer_new(job->arena);
    listing_write_labels(program, options->global_labels, options->all_labels, &labels);
    if (options->labels_file)
        job_write(job, options->labels_file, buffer_slice(&labels));
    else
        buffer_add(&job->output, buffer_slice(&labels));
}

static void add_make_word(Buffer *out, const char *path)
{
    for (; *path; path++) {
        if (*path == '$')
            buffer_byte(out, '$');
        else if (strchr(" #:", *path))
            buffer_byte(out, '\\');
        buffer_byte(out, (uint8_t)*path);
    }
}

// Each input also gets an empty rule, so that make survives its removal.
static void write_dependencies(Job *job, const char *path)
{
    Buffer rule = buffer_new(job->arena);
    vec_each (file, &job->outputs) {
        add_make_word(&rule, (*file)->path);
        buffer_byte(&rule, ' ');
    }
    add_make_word(&rule, path);
    buffer_byte(&rule, ':');
    Buffer empty_rules = buffer_new(job->arena);
    vec_each (input, &job->inputs) {
        buffer_text(&rule, " \\\n ");
        add_make_word(&rule, input->found);
        add_make_word(&empty_rules, input->found);
        buffer_text(&empty_rules, ":\n");
    }
    buffer_text(&rule, "\n\n");
    buffer_add(&rule, buffer_slice(&empty_rules));
    job_write(job, path, buffer_slice(&rule));
}

// A binary may be read and saved again, but a source or a template would be lost.
static bool check_overwrites(Job *job, const AsmOptions *options, const Program *program)
{
    Table precious = {0};
    vec_each (file, &program->sources.files)
        names_claim(job->arena, &precious, (*file)->name);
    if (options->disc.template)
        names_claim(job->arena, &precious, options->disc.template);
    return job_spares_inputs(job, &precious);
}

static bool write_outputs(Job *job, const AsmOptions *options, const Program *program)
{
    bool written = !options->disc.path || write_disc(job, &options->disc);
    vec_each (range, &program->saves)
        if (!options->disc.path)
            job_write_range(job, range);
    if (!write_listing(job, program) || !written)
        return false;
    write_labels(job, options, program);
    if (options->dependency_file)
        write_dependencies(job, options->dependency_file);
    if (program->has_bytes && !program->saves.count)
        buffer_text(&job->log, "warning: no SAVE command in source file.\n");
    return check_overwrites(job, options, program);
}

static Status run(Job *job, Strings arguments)
{
    AsmOptions options = {.disc.title = ""};
    DialectOptions *dialect = &options.dialect;
    if (!parse_options(job, arguments, &options) || !choose_time(job, dialect))
        return STATUS_USAGE;
    job->style.visual_studio = dialect->visual_studio;
    job->abridged = job->abridge && dialect->listing == LISTING_ON;
    if (job->abridged)
        dialect->listing = LISTING_OFF;
    dialect->detail = MAX(job->detail, options.all_labels ? DETAIL_STATEMENTS : DETAIL_BYTES);
    dialect->has_disc = options.disc.path || options.disc_for_puts;
    dialect->files = job_reader(job);
    dialect->log = &job->log;

    Program *program = NEW(job->arena, Program);
    bool assembled = dialect_assemble(dialect, program, job->diagnostics);
    job->program = program;
    job->uncacheable = program->is_volatile;
    if (!options.disc.path && program->puts.count)
        options.disc.path = options.disc_for_puts;
    if (assembled)
        return write_outputs(job, &options, program) ? STATUS_OK : STATUS_ERROR;
    write_listing(job, program);
    return STATUS_ERROR;
}

const Tool asm_tool = {
    .name = "asm",
    .summary = "Assemble one source, with BeebAsm's command line",
    .help =
        "usage: lave asm -i SOURCE [OPTION...]\n"
        "\n"
        "Takes BeebAsm's options and writes where BeebAsm writes. 'lave -i ...' does the same,\n"
        "as does lave when it is run under the name beebasm.\n"
        "\n"
        "  -i FILE          the source\n"
        "  -o FILE          the name for a SAVE that has none\n"
        "  -do FILE         save to this DFS disc image\n"
        "  -dp FILE         the same, if the source has a PUT directive\n"
        "  -di FILE         start the image from this one\n"
        "  -boot NAME       add a !Boot that runs NAME\n"
        "  -opt N           the disc's boot option, 0 to 3\n"
        "  -title TEXT      the disc's title\n"
        "  -cycle N         the disc's cycle number\n"
        "  -D NAME[=N]      define a number (-1 if none is given)\n"
        "  -S NAME=TEXT     define a string\n"
        "  -v, -q           turn the listing on or off\n"
        "  -d, -dd          print top-level labels, or all labels\n"
        "  -labels FILE     write those labels to FILE\n"
        "  -deps FILE       write a dependency file for make\n"
        "  -w               require a space after each mnemonic\n"
        "  -vc              write places as FILE(LINE)\n"
        "\n"
        "examples:\n"
        "  lave asm -i game.asm -do game.ssd -boot Game\n"
        "  make BEEBASM=lave\n",
    .run = run,
    .is_cached = true,
    .needs_existing_folders = true,
    .touches_outputs = true,
};
