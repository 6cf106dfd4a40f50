# `cmake --install build` installs lave, and `cmake --build build -t package` makes a .deb.
include(GNUInstallDirs)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(manuals "${PROJECT_BINARY_DIR}/manuals")
add_custom_command(
    OUTPUT "${manuals}/lave.1.gz" "${manuals}/lave.bash" "${manuals}/lave.zsh"
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_LIST_DIR}/manuals.py" $<TARGET_FILE:lave>
            "${manuals}"
    DEPENDS lave "${CMAKE_CURRENT_LIST_DIR}/manuals.py"
    VERBATIM)
add_custom_target(manuals ALL DEPENDS "${manuals}/lave.1.gz")

install(TARGETS lave)
install(FILES "${manuals}/lave.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${manuals}/lave.bash" RENAME lave
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
# Debian's zsh looks in site-functions under /usr/local, and in vendor-completions under /usr.
foreach(folder site-functions vendor-completions)
    install(FILES "${manuals}/lave.zsh" RENAME _lave
            DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/${folder}")
endforeach()
install(DIRECTORY sources DESTINATION "${CMAKE_INSTALL_DATADIR}/lave"
        PATTERN lave-out EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The lave authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "6502 cross-assembler and build tool for BeebAsm source")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Assembles BBC BASIC-style 6502 source through ca65 and ld65, verifies the
result against checksums, and packs disc, tape and cartridge images.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "cc65, make")
# Projects' own build steps are often Python scripts.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3)
if(NOT LAVE_STATIC)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
