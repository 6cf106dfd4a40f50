#include "base/options.h"

#include <string.h>

static const Option *find_option(Diagnostics *diagnostics, const Option *options, const char *name)
{
    Suggestion suggestion = {.word = name};
    for (; options->name; options++) {
        if (text_equal(options->name, name))
            return options;
        suggestion_offer(&suggestion, options->name);
    }
    report_error(diagnostics, NOWHERE, "unknown option '%s'%s", name,
                 suggestion_text(diagnostics->arena, &suggestion));
    return NULL;
}

bool options_parse(Diagnostics *diagnostics, Strings arguments, const Option *options,
                   Strings *operands)
{
    Arena *arena = diagnostics->arena;
    bool only_operands = false;
    for (size_t i = 0; i < arguments.count; i++) {
        const char *word = arguments.items[i];
        if (only_operands || word[0] != '-' || !word[1]) {
            vec_push(arena, operands, word);
            continue;
        }
        if (text_equal(word, "--")) {
            only_operands = true;
            continue;
        }
        const char *equals = word[1] == '-' ? strchr(word, '=') : NULL;
        if (equals)
            word = slice_string(arena, (Slice){word, (size_t)(equals - word)});
        const Option *option = find_option(diagnostics, options, word);
        if (!option)
            return false;
        if (option->flag || option->choice) {
            if (equals)
                return report_error(diagnostics, NOWHERE, "'%s' takes no value", word);
            if (option->flag)
                *option->flag = true;
            else
                *option->choice = option->name;
            continue;
        }
        if (!equals && ++i == arguments.count)
            return report_error(diagnostics, NOWHERE, "'%s' needs a value", word);
        const char *value = equals ? equals + 1 : arguments.items[i];
        if (option->values)
            vec_push(arena, option->values, value);
        else
            *option->value = value;
    }
    return true;
}

bool options_number(const char *text, uint32_t *number)
{
    size_t prefix = text[0] == '&' || text[0] == '$';
    if (text[0] == '0' && upper_case(text[1]) == 'X')
        prefix = 2;
    int base = prefix ? 16 : 10;
    uint64_t value = 0;
    for (const char *c = text + prefix; *c; c++) {
        int digit = hex_digit(*c);
        if (digit < 0 || digit >= base)
            return false;
        value = value * (uint64_t)base + (uint64_t)digit;
        if (value > UINT32_MAX)
            return false;
    }
    *number = (uint32_t)value;
    return text[prefix] != '\0';
}
