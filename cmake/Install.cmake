# `cmake --install`, and a package through CPack.
if(WIN32)
    # The zip is one folder, with the program at its top.
    set(CMAKE_INSTALL_BINDIR .)
    set(CMAKE_INSTALL_DOCDIR .)
endif()
include(GNUInstallDirs)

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
install(FILES ${RIGPROOF_FONT_LICENCE} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME font.txt)
# The manual keeps the source tree's layout, so that its links and paths hold.
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY src/include DESTINATION ${CMAKE_INSTALL_DOCDIR}/src)
install(DIRECTORY docs adapters DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY reports/example DESTINATION ${CMAKE_INSTALL_DOCDIR}/reports)
install(DIRECTORY fixtures/rigs fixtures/subjects DESTINATION ${CMAKE_INSTALL_DOCDIR}/fixtures
        PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)

if(WIN32)
    include(cmake/PackageWindows.cmake)
else()
    include(cmake/PackageLinux.cmake)
endif()
set(CPACK_STRIP_FILES ON)
include(CPack)
