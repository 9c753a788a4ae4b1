/* Skinned meshes in a series of frames, for the report's 3D view. The poses are worked out here, so
 * the page only sums weighted matrices. It owns all that it points to, and starts as {0}. */
#pragma once

#include "render/image.h"
#include "skin/body/body.h"

/* Under this name a case's explanation holds one, packed. */
#define TURNTABLE_FILE "turntable"

typedef struct TurntableMorph {
    uint32_t *vertices;
    Vec3 *offsets_cm;
    size_t count;
    double *weights; /* for each frame */
} TurntableMorph;

typedef struct TurntableJoint {
    char *name;
    int parent; /* among the mesh's joints, or -1 */
    bool is_blamed;
    Vec3 *places_cm; /* for each frame */
} TurntableJoint;

typedef struct TurntableMesh {
    char *name; /* such as "repaired" */
    Vec3 *bind_cm;
    size_t vertex_count;
    Triangle *triangles;
    size_t triangle_count;
    /* As in a Body, but each vertex has at least one, and their `node` is not read. */
    uint32_t *influence_start;
    Influence *influences;
    size_t binding_count;
    Affine *palettes; /* binding_count for each frame */
    float *harm;      /* for each vertex, from 0 to 1; or NULL */
    float *weights;   /* likewise, of the bone to blame */
    TurntableMorph *morphs;
    size_t morph_count;
    TurntableJoint *joints;
    size_t joint_count;
} TurntableMesh;

/* A point that is ringed in each frame, and seen through the meshes. */
typedef struct TurntableMark {
    char *name;      /* such as "target" */
    bool has_trail;  /* a line joins its places */
    Vec3 *places_cm; /* for each frame */
} TurntableMark;

typedef struct TurntableFrame {
    char *label;    /* such as "at rest" or "1.63 s" */
    double time_s;  /* when playing shows it; rising */
    Vec3 centre_cm; /* of the view */
} TurntableFrame;

typedef struct Turntable {
    TurntableFrame *frames; /* at least one */
    size_t frame_count;
    size_t shown;   /* the frame with the fault */
    size_t beside;  /* the frame against which it shows */
    bool is_smooth; /* what lies between frames may be guessed; a spike or a flip must not be */
    Vec3 forward, up;
    double radius_cm;      /* of the ball that the view holds */
    char *harm_title;      /* what `harm` is, from 0 to 1; or NULL */
    char *bone;            /* the one to blame, or NULL */
    TurntableMesh *meshes; /* the first is shown, and each other may be compared with it */
    size_t mesh_count;
    TurntableMark *marks;
    size_t mark_count;
} Turntable;

/* The table has its frames. Gives the mark's places, to be filled in. */
Vec3 *turntable_add_mark(Turntable *table, const char *name, bool has_trail);
/* Appends the form that src/report/viewer reads, which turntable_pack.c describes. */
void turntable_pack(const Turntable *table, Text *bytes);
/* The mesh's vertices in that frame, as a new array. */
Vec3 *turntable_skin(const TurntableMesh *mesh, size_t frame);
void turntable_free(Turntable *table);
