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
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
add_compile_definitions(_GNU_SOURCE)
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
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET libcjson sqlite3 libxxhash stb)

include(cmake/Generate.cmake)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     fixtures/rigs/default.json src/*.sql src/*.gp src/*.css src/*.html src/*.roff src/*.bash)
rigproof_embed(embedded_source ${embedded})
rigproof_register_suites(registry_source arm skin)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c suites/arm/*.c suites/skin/*.c
     suites/tools/*.c suites/selftest/*.c suites/scenarios/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
file(GLOB suite_sources CONFIGURE_DEPENDS suites/*.c suites/bench/*_benchmarks.c
     suites/bench/suite.c suites/bench/session.c suites/bench/workload.c)
add_library(rigproof_core STATIC ${library_sources} ${suite_sources} ${embedded_source}
            ${registry_source})
target_include_directories(rigproof_core PUBLIC src src/include ${PROJECT_SOURCE_DIR})
target_compile_definitions(rigproof_core PUBLIC RIGPROOF_VERSION="${PROJECT_VERSION}")
target_link_libraries(rigproof_core PUBLIC PkgConfig::LIBS m ${CMAKE_DL_LIBS})

include(cmake/Compression.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(rigproof ${cli_sources})
target_link_libraries(rigproof PRIVATE rigproof_core)
include(cmake/Install.cmake)

if(RIGPROOF_TESTS)
    pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
    file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS suites/unit/*.c)
    add_executable(unit_tests ${unit_sources})
    target_compile_definitions(unit_tests PRIVATE RIGPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(unit_tests PRIVATE rigproof_core PkgConfig::CRITERION)
    add_subdirectory(fixtures/faulty)
    add_subdirectory(fixtures/subjects)
    add_subdirectory(suites/bench)
endif()
if(RIGPROOF_TESTS OR RIGPROOF_FUZZ)
    add_subdirectory(suites/fuzz)
endif()
