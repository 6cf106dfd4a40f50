#include "plan/settings.h"

#include <string.h>

bool is_setting(const char *word)
{
    size_t size = 0;
    while (is_word_character(word[size]) || (size && word[size] == '-'))
        size++;
    return size && word[size] == '=';
}

const char *setting_name(Arena *arena, const char *setting)
{
    return slice_string(arena, (Slice){setting, strcspn(setting, "=")});
}

const char *setting_value(const char *setting)
{
    return setting + strcspn(setting, "=") + 1;
}

static bool sets(const char *setting, const char *name)
{
    return text_starts(setting, name) && setting[strlen(name)] == '=';
}

const char *settings_get(Strings settings, const char *name)
{
    const char *value = NULL;
    vec_each (setting, &settings)
        if (sets(*setting, name))
            value = setting_value(*setting);
    return value;
}

Strings settings_without(Arena *arena, Strings settings, const char *name)
{
    Strings kept = {0};
    vec_each (setting, &settings)
        if (!sets(*setting, name))
            vec_push(arena, &kept, *setting);
    return kept;
}

Strings settings_with(Arena *arena, Strings settings, const char *name, const char *value)
{
    Strings changed = settings_without(arena, settings, name);
    vec_push(arena, &changed, text_format(arena, "%s=%s", name, value));
    return changed;
}
