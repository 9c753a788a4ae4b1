# Script mode: fails if an include under ROOT points down Layers.cmake, headers form a circle, a
# format's header leaks, or anything outside a platform's folder includes a header of that platform.
cmake_minimum_required(VERSION 3.20)
include(${CMAKE_CURRENT_LIST_DIR}/Layers.cmake)

set(platform_headers "(sys|arpa|net|netinet|linux)/.*" alloca direct dirent dlfcn fcntl fnmatch ftw
    getopt glob iconv io libgen netdb poll process pthread pwd regex sched semaphore spawn strings
    termios unistd "win[a-z0-9]*")
list(JOIN platform_headers | platform_headers)

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/src/*.[ch] ${ROOT}/src/*.cpp ${ROOT}/suites/*.[ch]
     ${ROOT}/suites/*.cpp)
foreach(file ${files})
    get_filename_component(folder ${file} DIRECTORY)
    set(folder_${file} ${folder})
    list(FIND layers ${folder} rank_${file})
    if(rank_${file} EQUAL -1)
        message(SEND_ERROR "${file} is in no layer: add its folder to cmake/Layers.cmake")
    endif()
endforeach()

foreach(file ${files})
    file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include")
    foreach(line IN LISTS lines)
        string(REGEX MATCH "([\"<])([^\">]*)" matched "${line}")
        set(header "")
        foreach(root src/ src/include/ "")
            if(DEFINED rank_${root}${CMAKE_MATCH_2})
                set(header ${root}${CMAKE_MATCH_2})
            endif()
        endforeach()
        if(NOT header)
            # A relative path, or one into tests/, would escape the check.
            if(CMAKE_MATCH_1 STREQUAL "\"" OR EXISTS ${ROOT}/${CMAKE_MATCH_2})
                message(SEND_ERROR "${file} includes ${CMAKE_MATCH_2}, which is in no layer")
            elseif(line MATCHES "<(${platform_headers})\\.h>"
                   AND NOT folder_${file} IN_LIST platform_folders)
                message(SEND_ERROR "${file} includes a header of the platform (${line}), "
                                   "which only its folder in src/os may")
            endif()
        elseif(folder_${header} IN_LIST platform_folders
               AND NOT folder_${file} STREQUAL folder_${header})
            message(SEND_ERROR "${file} includes ${header}, which is private to its platform")
        elseif(folder_${header} IN_LIST format_folders
               AND NOT folder_${file} MATCHES "^(src/formats|${folder_${header}})$")
            message(SEND_ERROR "${file} includes ${header}, which is private to src/formats "
                               "and its own format")
        elseif(rank_${header} GREATER rank_${file})
            message(SEND_ERROR "${file} includes ${header}, which is in a later layer")
        elseif(rank_${header} EQUAL rank_${file})
            list(APPEND includes_${file} ${header})
        endif()
    endforeach()
endforeach()

function(refuse_circles file)
    if(file IN_LIST ARGN)
        list(JOIN ARGN " -> " path)
        message(FATAL_ERROR "includes form a circle: ${path} -> ${file}")
    endif()
    get_property(is_clear GLOBAL PROPERTY clear_${file})
    if(NOT is_clear)
        foreach(header ${includes_${file}})
            refuse_circles(${header} ${ARGN} ${file})
        endforeach()
        set_property(GLOBAL PROPERTY clear_${file} ON)
    endif()
endfunction()
foreach(file ${files})
    refuse_circles(${file})
endforeach()
