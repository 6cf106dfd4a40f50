#include "dialect/functions.h"
#include "dialect/syntax.h"

#include <string.h>

enum { ANY_NUMBER = UINT8_MAX, MOST_PARAMETERS = 1000 };

typedef struct {
    const char *name;
    uint8_t fewest;
    uint8_t most;
} Directive;

// Directives match as prefixes, so SKIPTO comes before SKIP.
static const Directive directives[STATEMENT_KINDS] = {
    [S_ALIGN] = {"ALIGN", 1, 1},
    [S_ASM] = {"ASM", 1, 1},
    [S_ASSERT] = {"ASSERT", 1, ANY_NUMBER},
    [S_CLEAR] = {"CLEAR", 2, 2},
    [S_COPYBLOCK] = {"COPYBLOCK", 3, 3},
    [S_CPU] = {"CPU", 1, 1},
    [S_ELIF] = {"ELIF", 1, 1},
    [S_ELSE] = {"ELSE", 0, 0},
    [S_ENDIF] = {"ENDIF", 0, 0},
    [S_ENDMACRO] = {"ENDMACRO", 0, 0},
    [S_EQUB] = {"EQUB", 1, ANY_NUMBER},
    [S_EQUD] = {"EQUD", 1, ANY_NUMBER},
    [S_EQUS] = {"EQUS", 1, ANY_NUMBER},
    [S_EQUW] = {"EQUW", 1, ANY_NUMBER},
    [S_ERROR] = {"ERROR", 1, 1},
    [S_FOR] = {"FOR", 2, 3},
    [S_GUARD] = {"GUARD", 1, 1},
    [S_IF] = {"IF", 1, 1},
    [S_INCBIN] = {"INCBIN", 1, 1},
    [S_INCLUDE] = {"INCLUDE", 1, 1},
    [S_MACRO] = {"MACRO", 1, ANY_NUMBER},
    [S_MAPCHAR] = {"MAPCHAR", 2, 3},
    [S_NEXT] = {"NEXT", 0, 0},
    [S_ORG] = {"ORG", 1, 1},
    [S_PRINT] = {"PRINT", 0, ANY_NUMBER},
    [S_PUTBASIC] = {"PUTBASIC", 1, 2},
    [S_PUTFILE] = {"PUTFILE", 2, 4},
    [S_PUTTEXT] = {"PUTTEXT", 2, 4},
    [S_RANDOMIZE] = {"RANDOMIZE", 1, 1},
    [S_SAVE] = {"SAVE", 2, 5},
    [S_SKIPTO] = {"SKIPTO", 1, 1},
    [S_SKIP] = {"SKIP", 1, 1},
    [S_SOURCELINE] = {"SOURCELINE", 1, 2},
};

const char *statement_name(StatementKind kind)
{
    return directives[kind].name ? directives[kind].name : "an assignment";
}

static StatementKind find_directive(const char *text)
{
    char initial = upper_case(*text);
    for (int kind = S_ALIGN; kind < STATEMENT_KINDS && directives[kind].name[0] <= initial; kind++)
        if (directives[kind].name[0] == initial && scan_word(text, directives[kind].name))
            return (StatementKind)kind;
    return S_INVALID;
}

static bool starts_with_mnemonic(const Parser *parser, const char *text)
{
    return isa_find(text, parser->cpu) != M_NONE &&
           (!parser->spaced_mnemonics || scan_spaces(text + 3) > text + 3 ||
            scan_at_statement_end(text + 3));
}

static bool is_macro(const Parser *parser, Slice word)
{
    const Name *name = table_get(&parser->names, word);
    return name && name->macro;
}

StatementKind classify_statement(Parser *parser, const char *text)
{
    if (*text == '.')
        return text[1] == '*' ? S_GLOBAL_LABEL : text[1] == '^' ? S_OUTER_LABEL : S_LABEL;
    if (*text == '{' || *text == '}')
        return *text == '{' ? S_OPEN : S_CLOSE;
    Slice word = {text, scan_name(text)};
    if (!word.size)
        return S_INVALID;
    const char *after = scan_spaces(text + word.size);
    if (*after == '=')
        return after[1] == '?' ? S_DEFAULT : S_ASSIGN;
    if (word.size == 3 && starts_with_mnemonic(parser, text))
        return S_INSTRUCTION;

    StatementKind directive = find_directive(text);
    if (directive != S_INVALID)
        return word.size > strlen(directives[directive].name) && is_macro(parser, word) ? S_CALL
                                                                                        : directive;
    return starts_with_mnemonic(parser, text) ? S_INSTRUCTION : S_CALL;
}

static bool expect_end(Parser *parser)
{
    return scan_at_statement_end(parser->cursor) ||
           parser_expected(parser, "the end of the statement");
}

static Name *take_name(Parser *parser, const char *what)
{
    Slice name = {parser->cursor, scan_name(parser->cursor)};
    if (!name.size) {
        parser_fail(parser, "expected %s, which starts with a letter or '_'", what);
        return NULL;
    }
    parser->cursor += name.size;
    return parser_intern(parser, name);
}

static bool parse_print_item(Parser *parser)
{
    const char *at = scan_spaces(parser->cursor);
    if (scan_word(at, "FILELINE$") || scan_word(at, "CALLSTACK$")) {
        parser_add(parser, upper_case(*at) == 'F' ? OP_FILE_LINE : OP_CALL_STACK, at)->last = true;
        parser->cursor = at + scan_name(at);
        return true;
    }
    bool hexadecimal = parser_accept(parser, '~');
    if (!parse_expression(parser))
        return false;
    if (hexadecimal) {
        vec_last(&parser->ops)->last = false;
        Op *op = parser_add(parser, OP_CALL, at);
        op->function = function_find(SLICE("~"));
        op->last = true;
    }
    return true;
}

// print = [item] { "," [item] }
static bool parse_print(Parser *parser, Statement *statement)
{
    do {
        if (scan_at_statement_end(parser->cursor) || *scan_spaces(parser->cursor) == ',')
            continue;
        if (!parse_print_item(parser))
            return false;
        statement->count++;
    } while (parser_accept(parser, ','));
    return expect_end(parser);
}

// arguments = [expression { "," expression }]
static bool parse_arguments(Parser *parser, Statement *statement)
{
    if (scan_at_statement_end(parser->cursor))
        return true;
    do {
        if (!parse_expression(parser))
            return false;
        statement->count++;
    } while (parser_accept(parser, ','));
    return scan_at_statement_end(parser->cursor) ||
           parser_expected(parser, "an operator, ',' or the end of the statement");
}

static bool add_name(Parser *parser, const char *what)
{
    const char *at = parser->cursor = scan_spaces(parser->cursor);
    if (parser->ops.count > MOST_PARAMETERS)
        return parser_fail(parser, "a macro can have at most %d parameters", MOST_PARAMETERS);
    Name *name = take_name(parser, what);
    parser_add(parser, OP_NAME, at)->name = name;
    return name;
}

// macro = name [name { "," name }]
static bool parse_macro(Parser *parser, Statement *statement)
{
    const char *name = parser->cursor = scan_spaces(parser->cursor);
    if (!parser->spaced_mnemonics && isa_find(name, CPU_65C02) != M_NONE)
        return parser_fail(
            parser, "a macro's name cannot start with the mnemonic '%.3s', unless -w is given",
            name);
    if (!add_name(parser, "the macro's name"))
        return false;
    if (scan_at_statement_end(parser->cursor))
        return true;
    do {
        if (!add_name(parser, "a parameter's name"))
            return false;
        statement->count++;
    } while (parser_accept(parser, ','));
    return expect_end(parser);
}

static bool parse_directive(Parser *parser, Statement *statement)
{
    const Directive *directive = &directives[statement->kind];
    parser->cursor += strlen(directive->name);
    if (statement->kind == S_PRINT)
        return parse_print(parser, statement);
    if (statement->kind == S_MACRO)
        return parse_macro(parser, statement);
    if (!directive->most)
        return expect_end(parser);
    if (statement->kind == S_FOR) {
        parser->cursor = scan_spaces(parser->cursor);
        statement->name = take_name(parser, "the loop's variable");
        if (!statement->name)
            return false;
        if (!parser_accept(parser, ','))
            return parser_expected(parser, "',' as in FOR n, first, last");
    }
    if (!parse_arguments(parser, statement))
        return false;
    if (statement->count >= directive->fewest &&
        (statement->count <= directive->most || directive->most == ANY_NUMBER))
        return true;
    bool too_few = statement->count < directive->fewest;
    unsigned limit = too_few ? directive->fewest : directive->most;
    const char *bound = directive->fewest == directive->most ? ""
                        : too_few                            ? "at least "
                                                             : "at most ";
    return parser_fail(parser, "%s takes %s%u value%s, not %u", directive->name, bound, limit,
                       plural(limit), statement->count);
}

static bool expect_register(Parser *parser, char name)
{
    return parser_accept(parser, name) || parser_expected(parser, name == 'X' ? "X" : "Y");
}

// indirect = "(" expression ("," "X" ")" | ")" ["," "Y"])
static bool parse_indirect(Parser *parser, Syntax *syntax)
{
    if (!parse_expression(parser))
        return false;
    *syntax = parser_accept(parser, ',') ? SYNTAX_INDIRECT_X : SYNTAX_INDIRECT;
    if (*syntax == SYNTAX_INDIRECT_X && !expect_register(parser, 'X'))
        return false;
    if (!parser_accept(parser, ')'))
        return parser_expected(parser, "')'");
    if (*syntax == SYNTAX_INDIRECT && parser_accept(parser, ',')) {
        *syntax = SYNTAX_INDIRECT_Y;
        return expect_register(parser, 'Y');
    }
    parser->cursor = scan_spaces(parser->cursor);
    return scan_at_statement_end(parser->cursor) ||
           parser_fail(parser,
                       "an operand that starts with '(' is indirect; group with [ ] instead");
}

// operand = [ "A" | "#" expression | indirect | expression ["," ("X" | "Y")] ]
static bool parse_operand(Parser *parser, Mnemonic mnemonic, Syntax *syntax)
{
    const char *at = scan_spaces(parser->cursor);
    *syntax = SYNTAX_NONE;
    if (scan_at_statement_end(at))
        return true;
    if (upper_case(*at) == 'A' && scan_at_statement_end(at + 1) &&
        isa_choose(mnemonic, SYNTAX_ACCUMULATOR, true, parser->cpu) != FORM_NONE) {
        *syntax = SYNTAX_ACCUMULATOR;
        return parser_accept(parser, 'A');
    }
    if (parser_accept(parser, '('))
        return parse_indirect(parser, syntax);
    *syntax = parser_accept(parser, '#') ? SYNTAX_IMMEDIATE : SYNTAX_DIRECT;
    if (!parse_expression(parser))
        return false;
    if (*syntax == SYNTAX_IMMEDIATE || !parser_accept(parser, ','))
        return true;
    *syntax = parser_accept(parser, 'X') ? SYNTAX_DIRECT_X : SYNTAX_DIRECT_Y;
    return *syntax == SYNTAX_DIRECT_X || parser_accept(parser, 'Y') ||
           parser_expected(parser, "X or Y");
}

static bool fail_for_mode(Parser *parser, Mnemonic mnemonic, Syntax syntax)
{
    static const char *const modes[] = {
        [SYNTAX_ACCUMULATOR] = "A",          [SYNTAX_IMMEDIATE] = "#value",
        [SYNTAX_DIRECT] = "address",         [SYNTAX_DIRECT_X] = "address,X",
        [SYNTAX_DIRECT_Y] = "address,Y",     [SYNTAX_INDIRECT] = "(address)",
        [SYNTAX_INDIRECT_X] = "(address,X)", [SYNTAX_INDIRECT_Y] = "(address),Y",
    };
    const char *name = isa_name(mnemonic);
    if (isa_choose(mnemonic, SYNTAX_NONE, true, parser->cpu) != FORM_NONE)
        return parser_fail(parser, "%s takes no operand", name);
    if (syntax == SYNTAX_NONE) {
        bool shifts = isa_choose(mnemonic, SYNTAX_ACCUMULATOR, true, parser->cpu) != FORM_NONE;
        return parser_fail(parser, "%s needs an operand%s", name,
                           shifts ? "; write A for the accumulator" : "");
    }
    if (isa_choose(mnemonic, syntax, true, CPU_65C02) != FORM_NONE)
        return parser_fail(parser, "'%s %s' is a 65C02 instruction; it needs CPU 1", name,
                           modes[syntax]);
    return parser_fail(parser, "there is no instruction '%s %s'", name, modes[syntax]);
}

static bool fail_for_word(Parser *parser, Slice word)
{
    if (word.size == 3 && isa_find(word.data, CPU_65C02) != M_NONE)
        return parser_fail(parser, "%.3s is a 65C02 instruction; it needs CPU 1", word.data);
    Suggestion suggestion = {.word = slice_string(parser->arena, word)};
    for (size_t i = 0; i < parser->names.capacity; i++) {
        const Name *name = parser->names.entries[i].value;
        if (name && name->macro)
            suggestion_offer(&suggestion, name->text);
    }
    for (int kind = S_ALIGN; kind < STATEMENT_KINDS; kind++)
        suggestion_offer(&suggestion, directives[kind].name);
    for (int mnemonic = 0; mnemonic < M_NONE; mnemonic++)
        suggestion_offer(&suggestion, isa_name((Mnemonic)mnemonic));
    const char *hint =
        word.data[word.size] == ':' && !suggestion.best
            ? text_format(parser->arena, "; a label is written '.%s'", suggestion.word)
            : suggestion_text(parser->arena, &suggestion);
    parser->cursor = word.data;
    return parser_fail(parser, "'%s' is not an instruction, a directive or a macro%s",
                       suggestion.word, hint);
}

bool parse_instruction(Parser *parser, Statement *statement)
{
    const char *start = parser->cursor;
    if (!starts_with_mnemonic(parser, start))
        return parser_expected(parser, "an instruction");
    Mnemonic mnemonic = isa_find(start, parser->cpu);
    Syntax syntax;
    parser->cursor += 3;
    bool parsed = parse_operand(parser, mnemonic, &syntax) && expect_end(parser);
    if (parsed && isa_choose(mnemonic, syntax, true, parser->cpu) == FORM_NONE) {
        parser->cursor = syntax == SYNTAX_NONE ? start : scan_spaces(start + 3);
        parsed = fail_for_mode(parser, mnemonic, syntax);
    }
    // Something like "include_file x" is more likely a wrong word than INC with a bad operand.
    if (!parsed && is_letter(start[3]) && *scan_spaces(start + scan_name(start)) != ',')
        return fail_for_word(parser, (Slice){start, scan_name(start)});
    statement->mnemonic = (uint8_t)mnemonic;
    statement->syntax = (uint8_t)syntax;
    return parsed;
}

static bool parse_call(Parser *parser, Statement *statement)
{
    Slice word = {parser->cursor, scan_name(parser->cursor)};
    statement->name = parser_intern(parser, word);
    if (!statement->name->macro)
        return fail_for_word(parser, word);
    StatementKind directive = find_directive(word.data);
    if (directive != S_INVALID) {
        Slice rest = slice_part(word, strlen(directives[directive].name), SIZE_MAX);
        const Name *symbol = table_get(&parser->names, rest);
        if (is_digit(rest.data[0]) || (symbol && symbol->binding))
            parser->warning =
                text_format(parser->arena, "this calls the macro, but BeebAsm reads it as %s %.*s",
                            directives[directive].name, SLICE_ARGS(rest));
    }
    parser->cursor += word.size;
    return parse_arguments(parser, statement);
}

static bool parse_by_kind(Parser *parser, Statement *statement)
{
    switch (statement->kind) {
    case S_INVALID:
        return *parser->cursor ? parser_expected(parser, "a statement")
                               : parser_fail(parser, "found a zero byte; is this a text file?");
    case S_LABEL:
    case S_GLOBAL_LABEL:
    case S_OUTER_LABEL:
        parser->cursor += 1 + (statement->kind != S_LABEL);
        statement->name = take_name(parser, "a label's name");
        return statement->name;
    case S_ASSIGN:
    case S_DEFAULT:
        statement->name = take_name(parser, "a name");
        parser->cursor = scan_spaces(parser->cursor) + 1 + (statement->kind == S_DEFAULT);
        return parse_expression(parser) && expect_end(parser);
    case S_INSTRUCTION:
        return parse_instruction(parser, statement);
    case S_CALL:
        return parse_call(parser, statement);
    case S_OPEN:
    case S_CLOSE:
        return true;
    default:
        return parse_directive(parser, statement);
    }
}

bool parse_statement(Parser *parser, Statement *statement)
{
    statement->kind = (uint8_t)classify_statement(parser, parser->cursor);
    statement->cpu = (uint8_t)parser->cpu;
    statement->count = 0;
    bool parsed = parse_by_kind(parser, statement);
    statement->arguments = parser_finish(parser);
    statement->has_effects = parser->has_effects;
    return parsed;
}
