# Sources that the build writes: embedded files, the arm's property sets and the table of solver
# operations; and the check of the layers.

# Embeds the given files, found at run time by their path in the source tree (base/embedded.h).
function(rigproof_embed result)
    set(output ${PROJECT_BINARY_DIR}/generated/embedded_files.c)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE inputs)
    list(JOIN ARGN "," names)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DNAMES=${names} -DOUTPUT=${output}
                -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
        DEPENDS ${inputs} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
        VERBATIM)
    set(${result} ${output} PARENT_SCOPE)
endfunction()

# suites/arm/NAME_properties.c defines arm_NAME_properties, an array that ends in {0}. This
# gathers them as arm_property_sets, so that adding a property touches one file.
function(rigproof_gather_properties result)
    file(GLOB sets CONFIGURE_DEPENDS suites/arm/*_properties.c)
    list(TRANSFORM sets REPLACE "^.*/(.*)\\.c$" "arm_\\1")
    list(JOIN sets "[], " arrays)
    list(JOIN sets ", " entries)
    set(output ${PROJECT_BINARY_DIR}/generated/property_sets.c)
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "suites/arm/suite.h"
extern const ArmProperty @arrays@[];
const ArmProperty *const arm_property_sets[] = {@entries@, NULL};
]])
    set(${result} ${output} PARENT_SCOPE)
endfunction()

# src/solver/codec_NAME.c defines NAME_operation, for the function NAME of a RigproofSubject. This
# gathers them for solver/operations.h. A hello shows their order, so it is that of the public
# header, which only ever grows at its end, and not that of the files' names.
function(rigproof_gather_operations)
    set(header ${PROJECT_SOURCE_DIR}/src/include/rigproof/subject.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(READ ${header} text)
    string(REGEX MATCHALL "RigproofStatus \\(\\*[a-z0-9_]+" names "${text}")
    list(TRANSFORM names REPLACE "^.*\\*" "")
    list(LENGTH names count)
    foreach(name ${names})
        list(FIND names ${name} bit)
        string(TOUPPER SUBJECT_${name} ability)
        string(APPEND abilities "${ability} = 1 << ${bit}, ")
        string(APPEND codecs "extern const Operation ${name}_operation;\n")
        string(APPEND entries "&${name}_operation, ")
    endforeach()
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/operation_table.h @ONLY CONTENT [[
enum { @abilities@OPERATION_COUNT = @count@ };
@codecs@
static const Operation *const operations[] = {@entries@NULL};
]])
endfunction()

# Makes a target fail to build while an include breaks the order of Layers.cmake.
function(rigproof_check_layers target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.[ch] src/*.cpp suites/*.[ch] suites/*.cpp)
    set(script ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
    set(stamp ${PROJECT_BINARY_DIR}/generated/layers.checked)
    add_custom_command(
        OUTPUT ${stamp}
        COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${script}
        COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
        DEPENDS ${sources} ${script} ${PROJECT_SOURCE_DIR}/cmake/Layers.cmake
        VERBATIM)
    target_sources(${target} PRIVATE ${stamp})
endfunction()
