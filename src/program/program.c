#include "program/program.h"

const Placed *program_owner(const Program *program, const SavedRange *range, size_t offset)
{
    uint32_t owner = range->owners && offset < range->size ? range->owners[offset] : 0;
    return owner && owner <= program->statements.count ? &program->statements.items[owner - 1]
                                                       : NULL;
}

const Placed *program_outermost(const Program *program, const Placed *statement)
{
    const Placed *outermost = statement;
    size_t finished = 0;
    for (const Placed *before = statement; before-- != program->statements.items;) {
        if (before->kind == PLACED_MACRO_END)
            finished++;
        else if (before->kind == PLACED_MACRO && finished)
            finished--;
        else if (before->kind == PLACED_MACRO)
            outermost = before;
    }
    return outermost;
}

const Symbol *program_label_before(const Program *program, const Placed *statement)
{
    size_t finished = 0;
    for (const Placed *before = program_outermost(program, statement);
         before-- != program->statements.items && before->kind != PLACED_ORIGIN;) {
        finished += before->kind == PLACED_MACRO_END;
        finished -= before->kind == PLACED_MACRO && finished;
        if (before->kind == PLACED_LABEL && !finished && before->address <= statement->address)
            return before->symbol;
    }
    return NULL;
}
