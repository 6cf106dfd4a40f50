cmake_minimum_required(VERSION 3.20)
project(lave VERSION 0.1.0 LANGUAGES C)

option(LAVE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LAVE_FUZZ "Build the fuzz targets for libFuzzer; needs clang" OFF)
option(LAVE_WERROR "Treat the compiler's warnings as errors" OFF)
option(LAVE_STATIC "Link statically, which halves the time that lave takes to start" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(LAVE_FUZZ)
    set(LAVE_SANITIZE ON)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(LAVE_SANITIZE)
    set(LAVE_STATIC OFF)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -g -O1 -fno-omit-frame-pointer)
    add_compile_definitions(LAVE_SANITIZE)
    add_link_options(${sanitizers})
endif()

# The hot path crosses many small files.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT LAVE_SANITIZE)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED libxxhash libpng zlib inih jansson nettle)

foreach(input asm/prelude.inc asm/link.cfg src/build/runner.py verify/published.tsv)
    set(output "${PROJECT_BINARY_DIR}/embedded/${input}.c")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND ${CMAKE_COMMAND} "-DINPUT=${PROJECT_SOURCE_DIR}/${input}" "-DOUTPUT=${output}"
                -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
        DEPENDS "${input}" cmake/embed.cmake
        VERBATIM)
    list(APPEND embedded "${output}")
endforeach()

# Everything but the command layer, so that the unit tests can link it.
file(GLOB_RECURSE core CONFIGURE_DEPENDS src/*.c)
file(GLOB cli CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM core ${cli})
add_library(lave_core STATIC ${core} ${embedded})
target_include_directories(lave_core PUBLIC src)
target_include_directories(lave_core SYSTEM PUBLIC ${LIBRARIES_INCLUDE_DIRS})
target_compile_definitions(lave_core PUBLIC _GNU_SOURCE LAVE_VERSION="${PROJECT_VERSION}")
target_link_directories(lave_core PUBLIC ${LIBRARIES_LIBRARY_DIRS})
target_link_libraries(lave_core PUBLIC ${LIBRARIES_LIBRARIES} m Threads::Threads)

add_executable(lave ${cli})
target_link_libraries(lave PRIVATE lave_core)
if(LAVE_STATIC)
    target_link_options(lave PRIVATE -static)
endif()

foreach(target lave_core lave)
    # Fused multiply-add would change the last bit of table values from one processor to another.
    target_compile_options(${target} PRIVATE -ffp-contract=off
        -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
        -Wmissing-prototypes -Wvla -Wundef -Wno-missing-field-initializers
        $<$<BOOL:${LAVE_WERROR}>:-Werror>)
endforeach()

include(cmake/packaging.cmake)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
