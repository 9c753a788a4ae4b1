# The zip for Windows. The program holds its libraries and runtimes, so their licences go with it.
install(FILES LICENSE DESTINATION . RENAME LICENSE.txt)
pkg_get_variable(libraries sqlite3 prefix)
install(DIRECTORY ${libraries}/licences DESTINATION .)
install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION licences RENAME mingw-w64.txt)
install(FILES /usr/share/doc/gcc-mingw-w64-base/copyright DESTINATION licences RENAME gcc.txt)
# Debian's copyright files only point to this one.
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION licences RENAME Apache-2.0.txt)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME rigproof-${PROJECT_VERSION}-windows-x64)
