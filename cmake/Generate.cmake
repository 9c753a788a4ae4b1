# Sources that the build writes: embedded files and the lists of property sets; and the check of
# the layers.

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

# suites/KIND/NAME_properties.c defines KIND_NAME_properties, an array that ends in {0}. This
# gathers them as KIND_property_sets, so that adding a property touches one file.
function(rigproof_register_suites result)
    set(text "#include <stddef.h>\n")
    foreach(kind ${ARGN})
        file(GLOB files CONFIGURE_DEPENDS suites/${kind}/*_properties.c)
        if(NOT files)
            continue()
        endif()
        string(SUBSTRING ${kind} 0 1 initial)
        string(SUBSTRING ${kind} 1 -1 rest)
        string(TOUPPER ${initial} initial)
        set(type ${initial}${rest}Property)
        set(entries "")
        string(APPEND text "#include \"suites/${kind}/suite.h\"\n")
        foreach(path ${files})
            get_filename_component(name ${path} NAME_WE)
            string(APPEND text "extern const ${type} ${kind}_${name}[];\n")
            string(APPEND entries "${kind}_${name}, ")
        endforeach()
        string(APPEND text "const ${type} *const ${kind}_property_sets[] = {${entries}NULL};\n")
    endforeach()
    set(output ${PROJECT_BINARY_DIR}/generated/property_sets.c)
    file(CONFIGURE OUTPUT ${output} CONTENT "${text}" @ONLY)
    set(${result} ${output} PARENT_SCOPE)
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
