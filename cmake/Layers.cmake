# Each folder of src/formats but the model's is one format.
file(GLOB_RECURSE format_folders RELATIVE ${ROOT} ${ROOT}/src/formats/*.[ch])
list(TRANSFORM format_folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES format_folders)
list(REMOVE_ITEM format_folders src/formats src/formats/model)

# Each supplies what the headers of src/os declare, and a build takes one.
set(platform_folders src/os/posix src/os/windows)

# Every folder of product code. A folder includes only itself and the folders above it.
set(layers
    src/include/rigproof
    src/base
    src/os
    ${platform_folders}
    src/harness
    src/render
    src/formats/model
    ${format_folders}
    src/formats
    src/sample
    src/skin/body
    src/skin/character
    src/skin/pose
    src/skin/faults
    src/skin/kernels
    src/skin/proof
    src/skin/checks
    src/skin/repair
    src/skin/diff
    src/arm
    src/arm/import
    src/solver
    src/picture
    src/store
    src/config
    suites/arm
    suites/skin
    suites/scenarios
    suites/tools
    suites/selftest
    suites/bench
    src/run
    src/gate
    src/report
    src/cli)
