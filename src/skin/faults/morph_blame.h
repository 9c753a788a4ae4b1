/* Which morph targets part two vertices. */
#pragma once

#include "skin/pose/posed.h"

enum { MOST_MORPHS_NAMED = 3 };

/* Starts as {0}. */
typedef struct MorphBlame {
    const Morph *named[MOST_MORPHS_NAMED];
    size_t count;
    bool has_more;
} MorphBlame;

/* Adds those of its targets that do much of it. */
void morph_blame_add(MorphBlame *blame, const Posed *posed, Edge ends);
/* As "morph targets 'Flex' of Body and 2 of Glove". */
void morph_blame_tell(const MorphBlame *blame, const Body *body, Text *text);
