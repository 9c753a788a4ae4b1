# `cmake --install`, and a Debian package through CPack.
include(GNUInstallDirs)

set(man_page ${PROJECT_BINARY_DIR}/generated/rigproof.1)
set(completion ${PROJECT_BINARY_DIR}/generated/rigproof.bash)
add_custom_command(
    OUTPUT ${man_page}.gz ${completion}
    COMMAND rigproof help --format man > ${man_page}
    COMMAND gzip -9 --no-name --force ${man_page}
    COMMAND rigproof help --format bash > ${completion}
    DEPENDS rigproof
    VERBATIM)
add_custom_target(reference ALL DEPENDS ${man_page}.gz ${completion})

# Blender's Install button takes a zip file with the add-on's folder in it.
set(add_on ${PROJECT_BINARY_DIR}/rigproof-blender.zip)
set(add_on_folder ${PROJECT_SOURCE_DIR}/adapters/blender)
file(GLOB add_on_files CONFIGURE_DEPENDS RELATIVE ${add_on_folder} ${add_on_folder}/rigproof/*.py)
list(TRANSFORM add_on_files PREPEND ${add_on_folder}/ OUTPUT_VARIABLE add_on_paths)
add_custom_command(
    OUTPUT ${add_on}
    COMMAND ${CMAKE_COMMAND} -E tar cf ${add_on} --format=zip ${add_on_files}
    WORKING_DIRECTORY ${add_on_folder}
    DEPENDS ${add_on_paths}
    VERBATIM)
add_custom_target(blender_add_on ALL DEPENDS ${add_on})

install(TARGETS rigproof)
install(FILES ${add_on} DESTINATION ${CMAKE_INSTALL_DATADIR}/rigproof)
install(FILES src/include/rigproof/subject.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rigproof)
install(FILES ${man_page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME rigproof)
# The manual keeps the source tree's layout, so that its links and paths hold.
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY src/include DESTINATION ${CMAKE_INSTALL_DOCDIR}/src)
install(DIRECTORY docs adapters DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY reports/example DESTINATION ${CMAKE_INSTALL_DOCDIR}/reports)
install(DIRECTORY fixtures/rigs fixtures/subjects DESTINATION ${CMAKE_INSTALL_DOCDIR}/fixtures
        PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The rigproof authors" CACHE STRING "The package's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Sweeps a kinematics core and glTF bodies for missed reaches and torn skin,
stores the runs in SQLite, and gates releases on them.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "blender, git, sqlite3")
include(CPack)
