/* A body with all that judging it takes: its hands, its size and its limits. It does not change
 * once opened. Opening is linear in the body. */
#pragma once

#include "skin/character/focus.h"
#include "skin/character/ranges.h"
#include "skin/character/thresholds.h"

/* {0} is the default. */
typedef struct CharacterOptions {
    BodyOptions body;
    double size;                  /* 0 measures it */
    const cJSON *hand_map;        /* see hands_find */
    const Thresholds *thresholds; /* at size 1 */
    const JointRanges *ranges;
    const cJSON *bones;      /* patterns of joints whose skin is judged as a hand's is */
    bool lacks[DIGIT_COUNT]; /* fingers that have no skin on purpose */
    const cJSON *limits;     /* the config's `limits`: by pattern of property */
} CharacterOptions;

typedef struct Character {
    Body *body;
    Skeleton skeleton;
    HandList hands;
    double hand_cm; /* the longest hand that has skin, or else of any, or 0 */
    double size;
    Thresholds thresholds; /* at this size */
    JointRanges ranges;
    bool *node_in_hand;   /* a wrist, or anything below one */
    bool *vertex_in_hand; /* has any weight on such a node, or on a chosen bone */
    bool *node_is_chosen; /* by CharacterOptions.bones */
    bool has_chosen_bones;
    bool lacks[DIGIT_COUNT];
    size_t hand_vertex_count;
    bool size_was_given;
    const Focus *focus; /* NULL, but in a copy that judges only a part; see region.h */
} Character;

/* `source` is a path, "sample" or "sample:VARIANT". `options` may be NULL. */
Character *character_open(const char *source, const CharacterOptions *options, Error *error);
/* Takes the body, even on failure. */
Character *character_of_body(Body *body, const CharacterOptions *options, Error *error);
void character_free(Character *character);

/* Whether the vertex has weight on that node or on one below it. */
bool character_joint_moves(const Character *character, int joint_node, size_t vertex);
/* Marks the vertices with any weight on that side's hands, as a new array. */
bool *character_hand_vertices(const Character *character, HandSide side);

/* Why no check of its hands can pass, or NULL. */
const char *character_cannot_tell(const Character *character);

/* Adds the vertex's bones, heaviest first, as "index_01_l 0.75, hand_l 0.25". */
void character_add_bones(const Character *character, size_t vertex, Text *text);
/* Adds the names of weighted bones below a wrist that belong to no finger, and counts them. */
size_t character_add_stray_bones(const Character *character, Text *text);
