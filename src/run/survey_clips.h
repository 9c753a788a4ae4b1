/* Which bodies a file of clips was made for. Its skeleton decides, and never whether its clips
 * pass, so that a faulty clip is still played. */
#pragma once

#include "skin/character/character.h"

/* The best last. */
typedef enum ClipFit {
    FIT_NONE,       /* it moves none of the body's arms */
    FIT_NAMES_ONLY, /* its bones have the body's names, but other lengths or axes */
    FIT_PLAYS,      /* another skeleton, so alike that the clips need no retargeting */
    FIT_OWN,
} ClipFit;

/* Starts as {path}. */
typedef struct ClipFile {
    const char *path;
    ClipFit fit;     /* the best of any body */
    int nearness;    /* of the nearest body that fits so well */
    cJSON **entries; /* in the config, of those bodies */
    size_t entry_count;
    char *problem; /* why a clip cannot be read, or NULL */
} ClipFile;

/* `nearness` is higher for a body that lies nearer the file. */
void clip_file_offer(ClipFile *file, const Character *character, int nearness, cJSON *entry);
/* Adds it to the "clip_from" of its bodies; or gives why it has none. */
const char *clip_file_assign(const ClipFile *file);
void clip_file_free(ClipFile *file);
