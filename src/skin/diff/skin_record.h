/* How a body deforms, in few enough bytes to keep with every run: its bones, their turns in a fixed
 * set of poses, and the skin in its bind pose with its weights. A dense skin is thinned, so that
 * each vertex stands for neighbours that move as it does. It holds no names. These structs are
 * stored as they are, so a change needs a new RECORD_VERSION. */
#pragma once

#include "skin/character/body_part.h"

enum {
    RECORD_VERSION = 1,
    RECORD_POSES = 13,
    RECORD_SLOTS = 8,
    RECORD_WHOLE_WEIGHT = 1024,
    RECORD_MOST_BONES = 1024, /* any more move with their parents */
    RECORD_MOST_BYTES = 150000,
};

/* Each follows a verb, as "in the fist". */
const char *record_pose_name(int pose);

typedef enum BoneKind {
    BONE_PLAIN,  /* follows its parent. Number 0 is the world */
    BONE_JOINT,  /* turned by the poses */
    BONE_DRIVEN, /* by a constraint */
    BONE_MARK,   /* a point off a wrist, which shows how its hand lies; it has no skin */
} BoneKind;

/* The same in each export of one skeleton. */
typedef struct BoneKey {
    uint8_t kind, side, hand; /* `hand` counts those of its side, from 1; 0 is none */
    uint8_t role, digit, number;
} BoneKey;

typedef struct RecordBone {
    float origin_cm[3];
    float skin_cm[3]; /* the middle of what it moves */
    uint16_t parent;  /* an earlier one, as in a Skeleton */
    uint16_t file_parent, node;
    BoneKey key;
    int16_t turns[RECORD_POSES][4]; /* from the bind pose, on its parent, about the world's axes */
} RecordBone;

typedef struct RecordWeights {
    uint16_t bones[RECORD_SLOTS];
    int16_t weights[RECORD_SLOTS]; /* any that are 0 come last */
} RecordWeights;

typedef struct RecordVertex {
    int32_t place[3]; /* this and `reach` are in steps */
    uint32_t reach;   /* to the farthest vertex that it stands for */
    RecordWeights skin;
    BodyPart part;
    uint8_t lod, is_prop, is_still;
} RecordVertex;

typedef struct RecordHead {
    uint32_t version, bone_count, vertex_count, triangle_count;
    double size, step_cm;
    double error_cm; /* how far a pose may part a vertex from where this record puts it */
} RecordHead;

typedef struct SkinRecord {
    RecordHead head;
    RecordBone *bones;
    RecordVertex *vertices;
    Triangle *triangles; /* every vertex is in one, if only as all three corners */
} SkinRecord;

/* Fills an empty `bytes` with at most RECORD_MOST_BYTES. Near linear in the body. */
void skin_record_make(const Character *character, Text *bytes);
/* Reorders the record, so that it packs well, and appends it. */
void skin_record_write(SkinRecord *record, Text *bytes);
/* False if it is damaged, or of a later version. Free the record even then. */
bool skin_record_read(const Text *bytes, SkinRecord *record);
void skin_record_free(SkinRecord *record);

/* Fills in the record's bones, and gives the one that each node moves with, as a new array. */
uint16_t *record_add_bones(SkinRecord *record, const Character *character);

static inline Vec3 record_point_cm(const float xyz[3])
{
    return vec3(xyz[0], xyz[1], xyz[2]);
}

static inline Vec3 record_origin_cm(const RecordBone *bone)
{
    return record_point_cm(bone->origin_cm);
}

static inline Vec3 record_place_cm(const SkinRecord *record, const RecordVertex *vertex)
{
    return vec3_scale(vec3(vertex->place[0], vertex->place[1], vertex->place[2]),
                      record->head.step_cm);
}
