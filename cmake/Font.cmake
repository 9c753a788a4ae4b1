# The font of the pictures' labels. The program holds a copy, so its licence goes in each package.
find_file(RIGPROOF_FONT DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu truetype TTF
          NO_DEFAULT_PATH DOC "The TrueType font to embed")
find_file(RIGPROOF_FONT_LICENCE NAMES copyright LICENSE PATHS /usr/share
          PATH_SUFFIXES doc/fonts-dejavu-core licenses/dejavu-sans-fonts licenses/ttf-dejavu
          NO_DEFAULT_PATH DOC "The licence of RIGPROOF_FONT")
foreach(variable RIGPROOF_FONT RIGPROOF_FONT_LICENCE)
    if(NOT EXISTS "${${variable}}")
        message(FATAL_ERROR "The pictures need a font and its licence, and ${variable} names no "
                            "file. Install fonts-dejavu-core, or give -D${variable}=FILE.")
    endif()
endforeach()

# The assembler copies the bytes at once, where a C array of them takes seconds to write and
# compile. Its path is from the build folder, and so needs no escapes.
set(font_copy generated/font.ttf)
set(font_source ${PROJECT_BINARY_DIR}/generated/font.c)
configure_file(${RIGPROOF_FONT} ${font_copy} COPYONLY)
if(WIN32)
    set(read_only .rdata)
else()
    set(read_only .rodata)
endif()
file(CONFIGURE OUTPUT ${font_source} @ONLY CONTENT [[
__asm__(".section @read_only@\n"
        ".globl embedded_font\n"
        "embedded_font: .incbin \"@font_copy@\"\n"
        ".text");
]])
set_source_files_properties(${font_source} PROPERTIES
                            OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/${font_copy})
