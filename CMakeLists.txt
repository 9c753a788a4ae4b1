cmake_minimum_required(VERSION 3.20)
project(rigproof VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Verification and benchmarks for game characters' arms and hands")

option(RIGPROOF_TESTS "Build the tests (needs Criterion)" OFF)
option(RIGPROOF_WERROR "Treat warnings as errors" OFF)
option(RIGPROOF_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(RIGPROOF_COVERAGE "Count the lines that run, for gcov" OFF)
option(RIGPROOF_FUZZ "Build the libFuzzer targets, sanitised (needs Clang)" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# No contraction: a fused multiply-add would make results differ between processors.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wformat=2 -Wvla
                    -Wno-format-nonliteral -Wno-missing-field-initializers
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                    "$<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration>")
if(RIGPROOF_WERROR)
    add_compile_options(-Werror)
endif()
if(RIGPROOF_COVERAGE)
    add_compile_options(--coverage)
    add_link_options(--coverage)
endif()
if(RIGPROOF_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()
if(RIGPROOF_SANITIZE OR RIGPROOF_FUZZ)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    # Line numbers are all that a report needs, and compile faster.
    add_compile_options(${sanitizers} -g1 -fno-omit-frame-pointer)
    add_link_options(${sanitizers})
endif()

find_package(PkgConfig REQUIRED)
set(modules libcjson sqlite3 libxxhash stb libdeflate)
if(WIN32)
    list(APPEND modules musl) # for its maths; see cmake/windows
endif()
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET ${modules})

include(cmake/Generate.cmake)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     fixtures/rigs/default.json src/*.sql src/*.gp src/*.css src/*.html src/*.js src/*.roff
     src/*.bash)
rigproof_embed(embedded_source ${embedded})
rigproof_gather_properties(registry_source)
rigproof_gather_operations()
include(cmake/Font.cmake)

add_library(rigproof_headers INTERFACE)
target_include_directories(rigproof_headers INTERFACE src src/include ${PROJECT_SOURCE_DIR}
                           ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(rigproof_headers INTERFACE RIGPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(rigproof_headers INTERFACE PkgConfig::LIBS m ${CMAKE_DL_LIBS})

# A library for each layer, such as rigproof_skin_body. rigproof_core is all of them but the last.
set(ROOT ${PROJECT_SOURCE_DIR})
include(cmake/Layers.cmake)
if(WIN32)
    set(platform windows)
else()
    set(platform posix)
endif()
list(REMOVE_ITEM platform_folders src/os/${platform})
list(REMOVE_ITEM layers ${platform_folders})
add_library(rigproof_core STATIC ${embedded_source} ${font_source} ${registry_source})
target_link_libraries(rigproof_core PUBLIC rigproof_headers)
foreach(layer ${layers})
    string(REGEX REPLACE "^src/" "" name ${layer})
    string(MAKE_C_IDENTIFIER rigproof_${name} library)
    file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.c)
    if(NOT sources)
        continue()
    endif()
    add_library(${library} OBJECT ${sources})
    target_link_libraries(${library} PUBLIC rigproof_headers)
    if(NOT layer STREQUAL src/cli)
        target_sources(rigproof_core PRIVATE $<TARGET_OBJECTS:${library}>)
    endif()
endforeach()
rigproof_check_layers(rigproof_core)
# Every other layer sees ISO C alone, so the compiler refuses POSIX there.
if(NOT WIN32)
    target_compile_definitions(rigproof_os_posix PRIVATE _GNU_SOURCE)
endif()

include(cmake/Compression.cmake)

add_executable(rigproof)
target_link_libraries(rigproof PRIVATE rigproof_cli rigproof_core)
if(WIN32)
    enable_language(RC)
    target_sources(rigproof PRIVATE src/os/windows/rigproof.rc)
    # The stack of a Linux process, which the limits on nesting count on.
    target_link_options(rigproof PRIVATE LINKER:--stack,0x800000)
    target_link_options(rigproof PRIVATE LINKER:--wrap=qsort) # see src/os/windows/sort.c
endif()
include(cmake/Install.cmake)

if(RIGPROOF_TESTS)
    pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
    file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS tests/unit/*.c)
    add_executable(unit_tests ${unit_sources})
    target_compile_definitions(unit_tests PRIVATE _GNU_SOURCE
                               RIGPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(unit_tests PRIVATE rigproof_core PkgConfig::CRITERION)
    add_executable(faulty_tools tests/cli/faulty_tools.c)
    target_link_libraries(faulty_tools PRIVATE rigproof_cli rigproof_core)
    foreach(tool pose_file_fit bake_pose skin_inspect repair_character span_bound_cm)
        target_link_options(faulty_tools PRIVATE LINKER:--wrap=${tool})
    endforeach()
    add_subdirectory(fixtures/faulty)
    add_subdirectory(fixtures/subjects)
    add_subdirectory(tests/peers)
endif()
if(RIGPROOF_TESTS OR RIGPROOF_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
