# What only Linux installs, and its Debian package.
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

install(FILES ${man_page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME rigproof)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The rigproof authors" CACHE STRING "The package's maintainer")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Sweeps a kinematics core and glTF bodies for missed reaches and torn skin,
stores the runs in SQLite, and gates releases on them.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "blender, git, sqlite3")
