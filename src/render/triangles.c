/* Clips, fills and lights triangles. Cover and depth are found for each sample, and the colour
 * once for each pixel. */
#include "base/memory.h"
#include "render/raster.h"

/* In camera space. */
typedef struct Corner {
    Vec3 position, normal;
    Colour colour;
} Corner;

/* A key lamp above the left shoulder, a weak fill from the right and light from the sky. The
 * outline darkens, which parts shapes that lie in front of each other. */
static Colour light_clay(Colour colour, Vec3 normal)
{
    static const Vec3 key = {-0.45, 0.62, -0.64}, fill = {0.80, -0.15, -0.58};
    Vec3 n = vec3_unit_or(normal, vec3(0, 0, -1));
    double lit = clamp((vec3_dot(n, key) + 0.15) / 1.15, 0, 1);
    double light = 0.15 + 0.05 * n.y + 0.86 * lit * lit + 0.2 * clamp(vec3_dot(n, fill), 0, 1);
    double graze = 1 - fabs(n.z);
    float shade = sqrt(light * (1 - 0.5 * graze * graze));
    return (Colour){colour.r * shade, colour.g * shade, colour.b * shade};
}

static Colour shade(const Corner *const corners[3], const double weights[3], Shading shading)
{
    double per_sum = 1 / (weights[0] + weights[1] + weights[2]);
    Colour colour = {0};
    Vec3 normal = {0};
    for (int i = 0; i < 3; i++) {
        float weight = weights[i] * per_sum;
        colour.r += weight * corners[i]->colour.r;
        colour.g += weight * corners[i]->colour.g;
        colour.b += weight * corners[i]->colour.b;
        normal = vec3_add_scaled(normal, corners[i]->normal, weight);
    }
    return shading == SHADING_UNLIT ? colour : light_clay(colour, normal);
}

typedef struct Triangle {
    const Corner *corners[3];
    /* Dotted with (x, y, 1), each is positive on the inner side of the edge that faces a corner.
     * Two neighbours get exactly opposite values, so no sample falls between them. */
    Vec3 edges[3];
    double z[3], per_area;
    Shading shading;
} Triangle;

static void fill_pixel(View *view, const Triangle *triangle, int x, int y)
{
    ViewPixel *pixel = &view->pixels[(size_t)y * view->width + x];
    double weights[3] = {0};
    unsigned won = 0;
    for (int s = 0; s < VIEW_SAMPLES; s++) {
        Vec3 place = {x + sample_x[s], y + sample_y[s], 1};
        double e[3] = {vec3_dot(triangle->edges[0], place), vec3_dot(triangle->edges[1], place),
                       vec3_dot(triangle->edges[2], place)};
        if ((e[0] < 0) | (e[1] < 0) | (e[2] < 0))
            continue;
        double z = e[0] * triangle->z[0] + e[1] * triangle->z[1] + e[2] * triangle->z[2];
        float nearness = raster_nearness(view, z * triangle->per_area);
        if (!(nearness > pixel->nearness[s]))
            continue;
        pixel->nearness[s] = nearness;
        won |= 1U << s;
        for (int i = 0; i < 3; i++)
            weights[i] += view->camera.perspective ? e[i] * triangle->z[i] : e[i];
    }
    if (!won)
        return;
    Colour colour = shade(triangle->corners, weights, triangle->shading);
    for (int s = 0; s < VIEW_SAMPLES; s++)
        if (won >> s & 1)
            raster_set(pixel, s, colour);
}

/* The columns in which a row of pixels can meet the triangle. */
static Span row_span(const Triangle *triangle, int y, double low, double high, int width)
{
    for (int i = 0; i < 3; i++) {
        Vec3 edge = triangle->edges[i];
        if (edge.x == 0)
            continue;
        double x = -(edge.y * (edge.y > 0 ? y + 1 : y) + edge.z) / edge.x;
        low = edge.x > 0 && x > low ? x : low;
        high = edge.x < 0 && x < high ? x : high;
    }
    return raster_span(low, high, width);
}

static void fill_triangle(View *view, const Corner *a, const Corner *b, const Corner *c,
                          Shading shading)
{
    Triangle triangle = {{a, b, c}, .shading = shading};
    Vec3 p[3];
    for (int i = 0; i < 3; i++)
        p[i] = raster_project(view, triangle.corners[i]->position);
    double area = (p[1].x - p[0].x) * (p[2].y - p[0].y) - (p[2].x - p[0].x) * (p[1].y - p[0].y);
    if (!isnormal(area))
        return;
    Vec3 low = p[0], high = p[0];
    for (int i = 0; i < 3; i++) {
        Vec3 u = p[(i + 1) % 3], v = p[(i + 2) % 3];
        triangle.edges[i] =
            vec3_scale(vec3(u.y - v.y, v.x - u.x, u.x * v.y - v.x * u.y), area > 0 ? 1 : -1);
        triangle.z[i] = p[i].z;
        low = vec3(u.x < low.x ? u.x : low.x, u.y < low.y ? u.y : low.y, 0);
        high = vec3(worse(u.x, high.x), worse(u.y, high.y), 0);
    }
    triangle.per_area = 1 / fabs(area);
    Span rows = raster_span(low.y, high.y, view->height);
    for (int y = rows.first; y < rows.end; y++) {
        Span columns = row_span(&triangle, y, low.x, high.x, view->width);
        for (int x = columns.first; x < columns.end; x++)
            fill_pixel(view, &triangle, x, y);
    }
}

static Corner cut(const Corner *kept, const Corner *lost, double near)
{
    double t = (near - kept->position.z) / (lost->position.z - kept->position.z);
    Corner corner = {vec3_lerp(kept->position, lost->position, t),
                     vec3_lerp(kept->normal, lost->normal, t),
                     colour_mix(kept->colour, lost->colour, t)};
    corner.position.z = near;
    return corner;
}

static void clip_and_fill(View *view, const Corner corners[3], Shading shading)
{
    double near = view->camera.near;
    Corner kept[4];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const Corner *a = &corners[i], *b = &corners[(i + 1) % 3];
        bool a_ahead = a->position.z >= near, b_ahead = b->position.z >= near;
        if (a_ahead)
            kept[count++] = *a;
        if (a_ahead != b_ahead)
            kept[count++] = a_ahead ? cut(a, b, near) : cut(b, a, near);
    }
    for (int i = 2; i < count; i++)
        fill_triangle(view, &kept[0], &kept[i - 1], &kept[i], shading);
}

/* Turns the normals to the side that the camera sees, and tells whether that is the front. */
static bool face_camera(const View *view, Corner corners[3], Vec3 face, Shading shading)
{
    double away = view->camera.perspective ? vec3_dot(face, corners[0].position) : face.z;
    Vec3 seen = vec3_scale(face, away > 0 ? -1 : 1);
    Vec3 mean = vec3_add(vec3_add(corners[0].normal, corners[1].normal), corners[2].normal);
    double agreement = vec3_dot(mean, seen);
    for (int i = 0; i < 3; i++)
        corners[i].normal = shading == SHADING_SMOOTH && fabs(agreement) > 0
                                ? vec3_scale(corners[i].normal, agreement < 0 ? -1 : 1)
                                : seen;
    return away <= 0;
}

/* A bit for each side of the picture that it lies beyond; in perspective, none. A close view misses
 * most of a body. */
static unsigned sides_beyond(const View *view, Vec3 at)
{
    double half_height = view->camera.half_height;
    double half_width = half_height * view->width / view->height;
    return view->camera.perspective ? 0
                                    : (at.x < -half_width) | (at.x > half_width) << 1 |
                                          (at.y < -half_height) << 2 | (at.y > half_height) << 3;
}

/* Takes the triangles that face the camera, or the others. */
static void draw_side(View *view, const RenderMesh *mesh, const Corner *vertices,
                      const uint8_t *beyond, bool front)
{
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *index = &mesh->indices[3 * t];
        if (beyond[index[0]] & beyond[index[1]] & beyond[index[2]])
            continue;
        Corner corners[3] = {vertices[index[0]], vertices[index[1]], vertices[index[2]]};
        /* Camera space is left-handed, hence the order. */
        Vec3 face = vec3_cross(vec3_sub(corners[2].position, corners[0].position),
                               vec3_sub(corners[1].position, corners[0].position));
        if (vec3_is_finite(face) && face_camera(view, corners, face, mesh->shading) == front)
            clip_and_fill(view, corners, mesh->shading);
    }
}

void view_draw_mesh(View *view, const RenderMesh *mesh)
{
    Vec3 *found = mesh->shading == SHADING_SMOOTH && !mesh->normals ? render_normals(mesh) : NULL;
    const Vec3 *normals = found ? found : mesh->normals;
    Corner *vertices = NEW(Corner, mesh->vertex_count);
    for (size_t v = 0; v < mesh->vertex_count; v++)
        vertices[v] = (Corner){camera_point(&view->camera, mesh->positions[v]),
                               normals ? camera_vector(&view->camera, normals[v]) : vec3(0, 0, 0),
                               mesh->colours ? mesh->colours[v] : mesh->colour};
    uint8_t *beyond = NEW(uint8_t, mesh->vertex_count);
    for (size_t v = 0; v < mesh->vertex_count; v++)
        beyond[v] = (uint8_t)sides_beyond(view, vertices[v].position);
    /* Fronts first: they hide most backs, which then need no lighting. */
    draw_side(view, mesh, vertices, beyond, true);
    draw_side(view, mesh, vertices, beyond, false);
    free(beyond);
    free(vertices);
    free(found);
}
