# Writes a C file that holds another file's bytes, as declared in src/base/embedded.h.
# Run as: cmake -DINPUT=file -DOUTPUT=file.c -P embed.cmake
get_filename_component(name "${INPUT}" NAME)
string(MAKE_C_IDENTIFIER "embedded_${name}" symbol)
file(READ "${INPUT}" hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE "${OUTPUT}"
     "#include \"base/embedded.h\"\n"
     "static const unsigned char bytes[] = {${bytes}0};\n"
     "const Slice ${symbol} = {(const char *)bytes, sizeof bytes - 1};\n")
