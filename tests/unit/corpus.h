/* Third-party files for tests: the folder in RIGPROOF_CORPUS, by default ../shared/corpus. */
#pragma once

#include <criterion/criterion.h>
#include <stdlib.h>

#include "os/file.h"

typedef struct CorpusPath {
    char text[1024];
} CorpusPath;

/* Skips the test when there is no corpus. */
static inline CorpusPath corpus_path(const char *name)
{
    const char *folder = getenv("RIGPROOF_CORPUS");
    if (!folder)
        folder = RIGPROOF_SOURCE_DIR "/../shared/corpus";
    if (!folder_exists(folder))
        cr_skip_test("no corpus; set RIGPROOF_CORPUS");
    CorpusPath path;
    text_put(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}
