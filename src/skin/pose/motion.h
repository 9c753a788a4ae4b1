/* A clip fitted to a character. It may come from another file: then bones are matched by name, and
 * its tracks are played as they are, as an engine does. */
#pragma once

#include "formats/model/clip.h"
#include "skin/character/character.h"
#include "skin/pose/clip_units.h"
#include "skin/pose/morphing.h"

/* A file of clips, as one character sees it. */
typedef struct ClipSource {
    const Body *body; /* the character's own, or `loaded` */
    Body *loaded;
    int *driver; /* for each of the character's nodes, the node of `body` that moves it, or -1 */
    NodeUnits *units; /* for the nodes of `loaded`, or NULL */
    Morphs *morphs;   /* the character's, which its clips read as they open */
} ClipSource;

/* A NULL `path` means the character's own file. On failure there is nothing to free. */
bool clip_source_open(const Character *character, const char *path, bool allow_outside,
                      ClipSource *source, Error *error);
void clip_source_free(ClipSource *source);
/* What the user should hear of how it fits, as a new string; or NULL. */
char *clip_source_warning(const ClipSource *source, const Character *character);

/* How far the bones of the source's arms and hands rest from the character's, each in its parent's
 * space, over their total length. NaN if they have no such bone in common. */
typedef struct SkeletonGap {
    double places;
    double directions; /* the same, were each bone as long as the character's */
    double missing;    /* the share of the character's bones that the source lacks */
} SkeletonGap;

SkeletonGap clip_source_gap(const ClipSource *source, const Character *character);

typedef struct Motion {
    const ClipSource *source;
    Clip clip;
    Morphing morphing; /* for posed_morph */
    uint8_t *driven;   /* for each of the character's nodes, a bit for each TrackPath */
    double *frames_s;  /* the distinct times of its keys, rising; at least one */
    size_t frame_count;
    uint8_t *steps;      /* for each frame, the moments from it up to the next; see moments.h */
    size_t moment_count; /* their sum */
    size_t *moving;      /* the clip's tracks that are neither constant nor overridden */
    size_t moving_count;
    bool *changes; /* for each of the character's nodes, whether one of those drives it */
} Motion;

/* Clip `index` of the source, which must outlive it. On failure there is nothing to free. */
bool motion_open(const Character *character, const ClipSource *source, size_t index, Motion *motion,
                 Error *error);
/* The same for a clip that is in hand, which it takes. */
bool motion_of_clip(const Character *character, const ClipSource *source, Clip clip, Motion *motion,
                    Error *error);
void motion_free(Motion *motion);

/* Overwrites what the clip drives in `local`, which is in the character's skeleton. Linear in the
 * nodes and tracks. */
void motion_apply(const Motion *motion, const Character *character, double time_s,
                  Transform *local);

/* Its last step for one node, from the local transforms of the source's nodes. */
void motion_apply_node(const Motion *motion, const Character *character, const Transform *played,
                       size_t node, Transform *local);

static inline bool motion_turns(const Motion *motion, int node)
{
    return motion->driven[node] & 1 << TRACK_ROTATION;
}

/* Why the clip does not play on this character, to follow its name in a sentence; or NULL. */
const char *motion_misfit(const Motion *motion, const Character *character);
/* Whether the target moves a vertex that the joints also move. */
bool morph_moves_judged_skin(const Morph *morph, const Character *character);
/* Whether it drives a wrist, or a node below one. */
bool motion_drives_hand(const Motion *motion, const Character *character);
/* Whether it drives any of the character's joints, or a node below one, or morphs judged skin. */
bool motion_drives_joint(const Motion *motion, const Character *character);
