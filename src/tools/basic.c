// "lave basic": runs, lists and tokenises BBC BASIC programs.
#include "tools/tools.h"

#include "base/options.h"
#include "basic/detokenise.h"
#include "basic/tokenise.h"
#include "tools/basic_disc.h"
#include "tools/basic_run.h"

// FILE, or DISC PROGRAM.
static bool read_program(Job *job, Strings operands, Slice *program)
{
    const char *path = operands.items[0];
    if (operands.count == 1)
        return job_read(job, path, program) &&
               basic_read(path, *program, program, job->diagnostics);
    BasicDisc disc;
    const char *unused = NULL;
    if (!basic_disc_open(&disc, job, path, &unused))
        return false;
    const char *name = operands.items[1];
    unsigned drive = 2 * member_take_side(&name, 0);
    FileFinder finder = basic_disc_finder(&disc);
    FoundFile found;
    if (!finder.find(finder.context, drive, name, &found) &&
        !finder.find(finder.context, drive ^ 2, name, &found))
        return report_error(job->diagnostics, IN_FILE(path), "there is no program called '%s'",
                            name);
    return basic_read(found.label, found.member.contents, program, job->diagnostics);
}

static Status convert(Job *job, Strings arguments, bool to_text)
{
    const char *output = NULL;
    const Option table[] = {{"-o", .value = &output}, {0}};
    Strings operands = {0};
    if (!options_parse(job->diagnostics, arguments, table, &operands))
        return STATUS_USAGE;
    if (operands.count < 1 || operands.count > 2 || (!to_text && !output)) {
        report_error(job->diagnostics, NOWHERE, "expected FILE or DISC PROGRAM%s",
                     to_text ? "" : ", and -o OUT");
        return STATUS_USAGE;
    }
    Slice program = {0};
    if (!read_program(job, operands, &program))
        return STATUS_ERROR;
    Buffer converted = buffer_new(job->arena);
    if (to_text)
        basic_list(program, &converted, NULL);
    else
        buffer_add(&converted, program);
    if (output)
        job_write(job, output, buffer_slice(&converted));
    else
        job->output = converted;
    return job_spares_inputs(job, NULL) ? STATUS_OK : STATUS_ERROR;
}

static Status run(Job *job, Strings arguments)
{
    const char *action = arguments.count ? arguments.items[0] : "";
    if (text_equal(action, "run"))
        return basic_run(job, strings_from(arguments, 1));
    if (text_equal(action, "list") || text_equal(action, "tokenise"))
        return convert(job, strings_from(arguments, 1), text_equal(action, "list"));
    report_error(job->diagnostics, NOWHERE, "expected run, list or tokenise");
    return STATUS_USAGE;
}

const Tool basic_tool = {
    .name = "basic",
    .summary = "Run, list or tokenise a BBC BASIC program",
    .help =
        "usage: lave basic run DISC PROGRAM... -o DIR [OPTION...]\n"
        "       lave basic run FILE -o DIR [OPTION...]\n"
        "       lave basic list [DISC] FILE [-o OUT]\n"
        "       lave basic tokenise FILE -o OUT\n"
        "\n"
        "Runs BASIC programs with inline assembler, tokenised or as text. DISC is an image or a\n"
        "folder, and is never changed: saved files go to DIR, each with its .inf. Programs run in\n"
        "turn, and see each other's files and resident integers. Addresses are hexadecimal.\n"
        "\n"
        "  -o DIR           where saved files go\n"
        "  --input TEXT     answer the next INPUT or GET; repeatable; then RETURN is pressed\n"
        "  -D NAME=VALUE    set a variable as each program starts; repeatable\n"
        "  --file FILE=NAME supply a file, from the host or the disc (:2.$.NAME); repeatable\n"
        "  --rom FILE       memory that the program reads, at C000 or as FILE@ADDRESS\n"
        "  --drive N        the current drive (default 0)\n"
        "  --dir D          the current directory (default $, or else the program's)\n"
        "  --page ADDRESS   PAGE (default: the program's load address, or else 1900)\n"
        "  --himem ADDRESS  a HIMEM that MODE leaves alone\n"
        "  --basic 2|4      the version (default: 2, or 4 if the program needs it)\n"
        "  --limit N        stop after N steps (default 50000000)\n"
        "  --listing        list every pass that reports errors, whatever OPT says\n"
        "\n"
        "examples:\n"
        "  lave basic run game.bas -o out\n"
        "  lave basic run sources.dsd ELITEA S.BCFS ELITES -o out\n"
        "  lave basic list sources.dsd ELITEA\n",
    .run = run,
    .is_cached = true,
    .touches_outputs = true,
};
