/* Files that the build copies into the program, so that it runs away from its checkout. */
#pragma once

typedef struct EmbeddedFile {
    const char *path; /* in the source tree */
    const char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];
/* A TrueType file, which cmake/Font.cmake finds. */
extern const unsigned char embedded_font[];

/* The text of the file at `path` in the source tree, or NULL. */
const char *embedded_text(const char *path);
