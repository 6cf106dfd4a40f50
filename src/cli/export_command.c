#include "cli/commands.h"

#include "base/path.h"
#include "cli/console.h"
#include "cli/project_arguments.h"
#include "export/export.h"

// An export is made to be edited, so a second one must not wipe out the work.
static bool check_folder(Build *build, Products products)
{
    vec_each (product, &products)
        if (os_file_info(product->path).kind != FILE_MISSING &&
            !os_file_holds(product->path, product->contents))
            return report_error(&build->diagnostics, NOWHERE,
                                "'%s' is already there, and different; export to a new folder",
                                product->path);
    return true;
}

static Status write_export(Build *build, void *unused)
{
    (void)unused;
    const char *folder = build->request.output;
    Products products = {0};
    if (!export_build(build, &products))
        return STATUS_ERROR;
    vec_each (product, &products)
        product->path = path_join(build->arena, folder, product->path);
    if (!check_folder(build, products))
        return STATUS_ERROR;
    PublishFailure failure =
        publish(build->arena, products, (PublishOptions){.make_folders = true});
    if (failure.error) {
        report_publish_failure(&build->diagnostics, NOWHERE, failure);
        return STATUS_ERROR;
    }
    const char *message =
        text_format(build->arena, "Exported %zu files to %s; 'make' there builds them.\n",
                    products.count, folder);
    return console_print(slice_of(message)) ? STATUS_OK : STATUS_ERROR;
}

static Status run(Arena *arena, Strings words)
{
    Diagnostics diagnostics = {.arena = arena};
    ProjectArguments arguments = {0};
    if (!project_arguments_parse(&diagnostics, words, (const Option[]){{0}}, &arguments) ||
        !(arguments.output ||
          report_error(&diagnostics, NOWHERE, "name the new project's folder with -o")))
        return console_usage_error(&diagnostics, "export");
    return with_one_build(arena, &arguments, DETAIL_SYMBOLIC, write_export, NULL);
}

const ProjectCommand export_command = {
    .name = "export",
    .summary = "Write a project as ca65 source that builds without lave",
    .help =
        "usage: lave export [PATH] [NAME=VALUE...] -o DIR [OPTION...]\n"
        "\n"
        "Writes one variant as ca65 source, with its names, comments and symbolic operands, and\n"
        "a Makefile that gives the same bytes with cc65 alone.\n"
        "\n"
        "  -o DIR           the folder to write\n" PROJECT_OPTIONS_HELP "\n"
        "examples:\n"
        "  lave export elite-source-code-nes -o elite-ca65 && make -C elite-ca65\n",
    .run = run,
};
