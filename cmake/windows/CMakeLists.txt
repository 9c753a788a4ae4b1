# The libraries that rigproof.exe links, from Debian's source packages as scripts/windows.sh unpacks
# them in SOURCES. They are installed as Debian's are, so the program's build finds both alike.
cmake_minimum_required(VERSION 3.20)
project(rigproof_libraries LANGUAGES C CXX)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# add_package(SOURCE_PACKAGE MODULE FILES pattern... HEADERS file... [INTO folder])
function(add_package package module)
    cmake_parse_arguments(PARSE_ARGV 2 "" "" INTO "FILES;HEADERS")
    list(TRANSFORM _FILES PREPEND ${SOURCES}/${package}/)
    list(TRANSFORM _HEADERS PREPEND ${SOURCES}/${package}/)
    file(GLOB files ${_FILES})
    add_library(${package} STATIC ${files})
    install(TARGETS ${package} DESTINATION lib)
    install(FILES ${_HEADERS} DESTINATION include/${_INTO})
    file(WRITE ${PROJECT_BINARY_DIR}/${module}.pc
         "prefix=\${pcfiledir}/../..\nName: ${module}\nDescription: ${package}\nVersion: 0\n"
         "Cflags: -I\${prefix}/include -DCJSON_HIDE_SYMBOLS\nLibs: -L\${prefix}/lib -l${package}\n")
    install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION lib/pkgconfig)
    install(FILES ${SOURCES}/${package}/debian/copyright DESTINATION licences RENAME ${package}.txt)
endfunction()

add_package(cjson libcjson FILES cJSON.c HEADERS cJSON.h INTO cjson)
# Microsoft's own printf and strtod round otherwise than Linux's do.
target_compile_definitions(cjson PRIVATE CJSON_HIDE_SYMBOLS __USE_MINGW_ANSI_STDIO
                           __USE_MINGW_STRTOX)

add_package(sqlite3 sqlite3 FILES sqlite3.c HEADERS sqlite3.h)
target_compile_definitions(sqlite3 PRIVATE SQLITE_ENABLE_MATH_FUNCTIONS SQLITE_OMIT_LOAD_EXTENSION
                           SQLITE_LIKE_DOESNT_MATCH_BLOBS SQLITE_MAX_VARIABLE_NUMBER=250000
                           SQLITE_WIN32_MAX_PATH_CHARS=32767)

add_package(xxhash libxxhash FILES xxhash.c HEADERS xxhash.h)

set(stb stb_image_write.h stb_truetype.h)
add_package(libstb stb FILES ${stb} HEADERS ${stb} INTO stb)
list(TRANSFORM stb PREPEND ${SOURCES}/libstb/)
set_source_files_properties(${stb} PROPERTIES LANGUAGE C)
target_compile_definitions(libstb PRIVATE STB_IMAGE_WRITE_IMPLEMENTATION
                           STB_TRUETYPE_IMPLEMENTATION)
target_compile_options(libstb PRIVATE -fwrapv)

add_package(libdeflate libdeflate FILES lib/*.c lib/x86/*.c HEADERS libdeflate.h)
target_include_directories(libdeflate PRIVATE ${SOURCES}/libdeflate)

add_package(meshoptimizer meshoptimizer FILES src/*.cpp HEADERS src/meshoptimizer.h)

# mingw-w64's maths is x87 code, ten times as slow, and it and Microsoft's round otherwise on each
# make of processor. musl's headers for x32 are the ones with Windows' 32-bit long.
set(maths acos asin atan atan2 cbrt cos erf exp exp_data hypot log log_data log10 log1p pow pow_data
    sin sincos tan __cos __sin __tan __rem_pio2 __rem_pio2_large __math_divzero __math_invalid
    __math_oflow __math_uflow __math_xflow)
list(TRANSFORM maths REPLACE .+ "src/math/\\0.c")
add_package(musl musl FILES ${maths})
set(folders arch/x32 arch/generic src/include src/internal obj/include include)
list(TRANSFORM folders PREPEND ${SOURCES}/musl/)
target_include_directories(musl PRIVATE ${folders})
target_compile_definitions(musl PRIVATE _XOPEN_SOURCE=700)
target_compile_options(musl PRIVATE -std=c99 -nostdinc -ffreestanding -Wno-attributes)

if(EXISTS ${SOURCES}/draco)
    include(ExternalProject)
    ExternalProject_Add(draco SOURCE_DIR ${SOURCES}/draco
                        CMAKE_ARGS --toolchain ${CMAKE_TOOLCHAIN_FILE}
                                   -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}
                                   -DCMAKE_CXX_FLAGS_RELEASE=${CMAKE_CXX_FLAGS_RELEASE}
                                   -DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX})
    install(FILES ${SOURCES}/draco/debian/copyright DESTINATION licences RENAME draco.txt)
endif()
