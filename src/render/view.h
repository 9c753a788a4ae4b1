/* The rasteriser: one camera's view of triangles, lines and markers, with a depth buffer and four
 * samples a pixel. It costs 32 bytes a pixel. Anything with a coordinate that is not finite is
 * left out. */
#pragma once

#include "render/camera.h"
#include "render/image.h"

enum { VIEW_SAMPLES = 4 };

typedef struct ViewPixel {
    float nearness[VIEW_SAMPLES]; /* larger is nearer, and 0 is empty */
    uint8_t colour[VIEW_SAMPLES][4];
} ViewPixel;

typedef struct View {
    int width, height;
    Camera camera;
    ViewPixel *pixels;
} View;

/* Both sides must be positive. */
View view_new(int width, int height, const Camera *camera);
/* Gives the picture, and frees the view. */
Image view_finish(View *view, Colour background);

typedef enum Shading { SHADING_SMOOTH, SHADING_FLAT, SHADING_UNLIT } Shading;

/* Triangles are drawn from both sides, and lit by lamps that move with the camera. */
typedef struct RenderMesh {
    const Vec3 *positions;
    const Vec3 *normals;   /* NULL to take them from the triangles */
    const Colour *colours; /* one a vertex, or NULL to use `colour` */
    size_t vertex_count;
    const uint32_t *indices; /* three a triangle, each under `vertex_count` */
    size_t triangle_count;
    Colour colour;
    Shading shading;
} RenderMesh;

void view_draw_mesh(View *view, const RenderMesh *mesh);
/* Unit normals, as a new array. Vertices at one position share theirs, so seams do not show. */
Vec3 *render_normals(const RenderMesh *mesh);

typedef struct Pen {
    Colour colour;
    double width_px;
    bool on_top; /* shows through whatever is in front */
} Pen;

typedef enum Marker { MARKER_DOT, MARKER_RING, MARKER_CROSS } Marker;

void view_draw_line(View *view, Vec3 from, Vec3 to, const Pen *pen);
void view_draw_marker(View *view, Vec3 point, Marker marker, double radius_px, const Pen *pen);
