/* The parts of a body as an artist names them, such as the left elbow. */
#pragma once

#include "skin/character/bone_map.h"

/* The fingers come first, numbered as their Digit. */
typedef enum PartKind {
    PART_PALM = DIGIT_COUNT,
    PART_WRIST,
    PART_FOREARM,
    PART_ELBOW,
    PART_UPPER_ARM,
    PART_SHOULDER,
    PART_TRUNK,
    PART_HEAD,
    PART_LEG,
    PART_OTHER,
    PART_HAND, /* where a wrist's bone is; its skin is the palm */
    PART_KINDS,
} PartKind;

/* A kind on one side, and a set with a bit for each. Stored runs hold both. */
typedef uint8_t BodyPart;
typedef uint64_t PartSet;

enum { PART_COUNT = PART_KINDS * (HAND_RIGHT + 1) };

static inline PartSet part_set_of(BodyPart part)
{
    return (PartSet)1 << part;
}

BodyPart part_at(HandSide side, int kind);
HandSide part_side(BodyPart part);
/* Its palm and its fingers. */
PartSet part_set_of_hand(HandSide side);
/* All five fingers of each hand of which the set has one. */
PartSet part_set_all_fingers(PartSet parts);
/* Adds words such as "right index finger" for `main`, with the other fingers, or parts of the arm,
 * that `parts` has.
 */
void part_add_name(BodyPart main, PartSet parts, Text *text);
/* The parts that a name from part_add_name speaks of, or 0 for any other text. */
PartSet part_set_named(const char *name);

typedef struct BodyMap {
    const Character *character;
    BoneMap bones;
    BodyPart *of_node;
    struct ArmLine *arms; /* one for each hand */
    int *arm_of_joint;
    Vec3 sides_cm[HAND_RIGHT + 1]; /* the top of the first arm on each side */
} BodyMap;

/* Near linear in the nodes. */
void body_map_init(BodyMap *map, const Character *character);
void body_map_free(BodyMap *map);

/* The node whose bone the vertex lies on, or NO_NODE. */
int body_map_home(const BodyMap *map, uint32_t vertex);
/* Where the vertex lies, whatever it follows. */
BodyPart body_map_vertex(const BodyMap *map, uint32_t vertex);
/* Where the skin of the node's bone lies. */
PartSet body_map_skin_of(const BodyMap *map, int node);
