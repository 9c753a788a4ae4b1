/* What a picture shows, before it is drawn. For the picture files alone. */
#pragma once

#include "picture/body_picture.h"
#include "render/study.h"

enum { NO_VERTEX = -1, MOST_CROPS = 4 };

/* Skin that has weight on a bone, and lies together at rest. */
typedef struct WeightPatch {
    Vec3 centre_cm;
    double radius_cm;
    size_t vertex_count;
    uint32_t heaviest;
    double most;   /* the size of that vertex's weight */
    bool is_apart; /* another patch is nearer to the bone */
} WeightPatch;

typedef struct WeightMap {
    double *weights;      /* one a vertex; 0 in other levels of detail */
    WeightPatch *patches; /* the bones' own, and then those apart, each from the heaviest */
    size_t patch_count;
} WeightMap;

/* Of the sum over the joints that fit the glob `bones`. */
WeightMap weight_map_make(const Character *character, const char *bones, size_t lod);
void weight_map_free(WeightMap *map);

/* What is drawn on and over the skin in one pose. */
typedef struct Overlay {
    Colour *colours; /* or NULL for clay */
    double *heat;    /* each vertex's largest share of a limit */
    StudyMark *marks;
    size_t mark_count;
    StudyNote *notes;
    size_t note_count;
    long worst_vertex; /* where FRAME_FAULT looks, or NO_VERTEX */
    size_t lod;        /* the one level of detail that is drawn: the fault's, or else the fullest */
    double worst_rank; /* of that vertex; larger is worse */
    bool has_fault;    /* it is past a limit */
    WeightMap weights; /* empty unless they are drawn */
} Overlay;

Overlay overlay_make(const Character *character, const Vec3 *vertices_cm, const PictureDef *def);
void overlay_free(Overlay *overlay);

/* A part of the body, chosen at rest so that a vertex which a pose flings away stays in it. */
typedef struct Crop {
    const Hand *hand; /* or NULL */
    Vec3 centre_cm;
    double radius_cm;
    size_t lod; /* it holds no other level of detail */
    Triangle *triangles;
    size_t triangle_count;
    uint32_t *framed; /* the vertices that a view should hold */
    size_t framed_count;
    const Vec3 *target_cm; /* a reach's, which it should hold too; or NULL */
    bool holds_flung;      /* a view holds its vertices however far they go */
} Crop;

Crop crop_of_level(const Body *body, size_t lod);
/* What `def` frames: up to MOST_CROPS, and at least one. Gives how many. */
int crops_choose(const Character *character, const PictureDef *def, const Overlay *overlay,
                 Crop *crops);

typedef struct CropSource {
    const Character *character;
    const Overlay *overlay;
} CropSource;

/* The same parts of two bodies, before and after. */
int crops_choose_pair(const CropSource sources[2], const PictureDef *def,
                      Crop crops[2][MOST_CROPS]);
void crop_free(Crop *crop);

/* The hand in whose space the vertex lies at rest, whatever it follows; or NULL. */
const Hand *hand_at_vertex(const Character *character, uint32_t vertex);
