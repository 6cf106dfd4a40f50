pkg_check_modules(CHECK REQUIRED check)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Each tests/unit/test_*.c is a program of its own.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}" unit/support.c)
    target_include_directories(${name} SYSTEM PRIVATE ${CHECK_INCLUDE_DIRS})
    target_link_libraries(${name} PRIVATE lave_core ${CHECK_LIBRARIES})
    add_test(NAME unit/${name} COMMAND ${name})
endforeach()

# Each test_*.py runs the finished program, which it finds in $LAVE.
file(GLOB end_to_end_tests CONFIGURE_DEPENDS e2e/test_*.py emulator/test_*.py)
foreach(source ${end_to_end_tests})
    get_filename_component(name "${source}" NAME_WE)
    get_filename_component(folder "${source}" DIRECTORY)
    get_filename_component(kind "${folder}" NAME)
    add_test(NAME ${kind}/${name} COMMAND Python3::Interpreter -B -m unittest ${name}
             WORKING_DIRECTORY "${folder}")
    set_tests_properties(${kind}/${name} PROPERTIES ENVIRONMENT "LAVE=$<TARGET_FILE:lave>")
endforeach()

add_subdirectory(fuzz)
