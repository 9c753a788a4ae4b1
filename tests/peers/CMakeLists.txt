# The comparison with peers, built into BUILD/peers. Comes after fixtures/subjects, which looks for
# a C++ compiler.
pkg_check_modules(KDL QUIET IMPORTED_TARGET orocos-kdl)
if(NOT KDL_FOUND OR NOT CMAKE_CXX_COMPILER)
    message(STATUS "Building without the comparison with peers, which needs liborocos-kdl-dev")
    return()
endif()
enable_language(CXX)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

add_executable(peers peers.c race.c race_reach.c race_skinning.c kdl_peer.cpp
               ${PROJECT_SOURCE_DIR}/src/cli/args.c ${PROJECT_SOURCE_DIR}/src/cli/output.c)
target_compile_definitions(peers PRIVATE _GNU_SOURCE
                           NUMPY_PEER="${CMAKE_CURRENT_SOURCE_DIR}/numpy_peer.py")
target_link_libraries(peers PRIVATE rigproof_core PkgConfig::KDL)
set_target_properties(peers PROPERTIES CXX_STANDARD 17
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Eigen aligns its blocks in another way under ASan, and KDL's own build must free them.
if(RIGPROOF_SANITIZE)
    set_source_files_properties(kdl_peer.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)
endif()
