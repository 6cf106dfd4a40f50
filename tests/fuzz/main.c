// Runs the target that $FUZZ_TARGET names: under libFuzzer, or else once on each file named.
#include "fuzz.h"

#include "base/os.h"

static const struct {
    const char *name;
    Target *run;
} targets[] = {
    {"bps", fuzz_bps},
    {"detokenise", fuzz_detokenise},
    {"dialect", fuzz_dialect},
    {"dsd", fuzz_dsd},
    {"equb", fuzz_equb},
    {"ines", fuzz_ines},
    {"inf", fuzz_inf},
    {"ini", fuzz_ini},
    {"interpreter", fuzz_interpreter},
    {"ips", fuzz_ips},
    {"make_output", fuzz_make_output},
    {"make_patch", fuzz_make_patch},
    {"numeral", fuzz_numeral},
    {"packing", fuzz_packing},
    {"record", fuzz_record},
    {"ssd", fuzz_ssd},
    {"tokenise", fuzz_tokenise},
    {"uef", fuzz_uef},
    {"unified", fuzz_unified},
};

Slice take_first_file(Arena *arena, Slice *input)
{
    Slice first = SLICE("");
    slice_split(input, '\f', &first);
    return (Slice){slice_string(arena, first), first.size};
}

static Target *chosen_target(void)
{
    const char *name = os_variable("FUZZ_TARGET");
    for (size_t i = 0; name && i < COUNT(targets); i++)
        if (text_equal(targets[i].name, name))
            return targets[i].run;
    fputs("FUZZ_TARGET must name a folder of tests/fuzz/seeds\n", stderr);
    exit(STATUS_USAGE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_new();
    Slice input = {slice_string(arena, (Slice){(const char *)data, size}), size};
    chosen_target()(arena, input);
    arena_free(arena);
    return 0;
}

#ifndef LAVE_FUZZ
int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    Arena *arena = arena_new();
    for (int i = 1; i < argc; i++) {
        Slice input;
        REQUIRE(os_read_file(arena, argv[i], &input) == 0);
        LLVMFuzzerTestOneInput(slice_bytes(input), input.size);
    }
    arena_free(arena);
    return 0;
}
#endif
