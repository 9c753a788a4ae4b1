/* One frame of a turntable's mesh as a square picture, for where the page cannot draw. */
#pragma once

#include "picture/turntable.h"

typedef struct Ball {
    Vec3 centre_cm;
    double radius_cm;
} Ball;

typedef enum Paint { PAINT_CLAY, PAINT_HARM, PAINT_WEIGHTS } Paint;

typedef struct Still {
    const TurntableMesh *mesh;
    size_t frame;
    Ball ball; /* what it holds */
    Vec3 forward, up;
    Paint paint;
    double darkest_weight;
    bool has_skeleton;
    const TurntableMark *marks;
    size_t mark_count;
    size_t frame_count; /* for their trails */
} Still;

/* About the middle of their box. Points that are not finite are left out. */
Ball ball_round(const Vec3 *points_cm, size_t count);

/* The first mesh in clay, with the table's view and marks. */
Still still_of(const Turntable *table, size_t frame);
/* Sets `forward` and `up`, so as to see its first mark and most of the vertices, each wanted from 0
 * to 1, and to look across the two directions, which may be zero. */
void still_aim(Still *still, const float *wanted, Vec3 gap, Vec3 limb);
Image still_draw(const Still *still, int side_px);
