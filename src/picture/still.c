#include "picture/still.h"

#include "base/memory.h"
#include "render/heat.h"
#include "render/study.h"

static const Colour black = {0, 0, 0}, white = {1, 1, 1}, blue = {0, 0.35F, 0.9F};

Ball ball_round(const Vec3 *points_cm, size_t count)
{
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    FOR_EACH (const Vec3, at, points_cm, count) {
        if (!vec3_is_finite(*at))
            continue;
        low = vec3(fmin(low.x, at->x), fmin(low.y, at->y), fmin(low.z, at->z));
        high = vec3(fmax(high.x, at->x), fmax(high.y, at->y), fmax(high.z, at->z));
    }
    Ball ball = {vec3_is_finite(low) ? vec3_lerp(low, high, 0.5) : vec3(0, 0, 0)};
    FOR_EACH (const Vec3, at, points_cm, count)
        if (vec3_is_finite(*at))
            ball.radius_cm = fmax(ball.radius_cm, vec3_distance(*at, ball.centre_cm));
    return ball;
}

Still still_of(const Turntable *table, size_t frame)
{
    return (Still){table->meshes,
                   frame,
                   {table->frames[frame].centre_cm, table->radius_cm},
                   table->forward,
                   table->up,
                   .marks = table->marks,
                   .mark_count = table->mark_count,
                   .frame_count = table->frame_count};
}

static View view_of(const Still *still, int side_px)
{
    static const double eye_radii = 20; /* so far that nothing of a body is behind it */
    const Ball *ball = &still->ball;
    Vec3 eye = vec3_add_scaled(ball->centre_cm, vec3_unit_or(still->forward, vec3(0, 0, -1)),
                               -eye_radii * ball->radius_cm);
    Camera camera = camera_at(eye, &(Framing){still->forward, still->up, 1}, ball->radius_cm, 0);
    return view_new(side_px, side_px, &camera);
}

static RenderMesh mesh_of(const Still *still, const Vec3 *places_cm, const Colour *colours)
{
    const TurntableMesh *mesh = still->mesh;
    return (RenderMesh){places_cm,
                        NULL,
                        colours,
                        mesh->vertex_count,
                        (const uint32_t *)mesh->triangles,
                        mesh->triangle_count,
                        colour_clay};
}

/* The mesh is red where it is wanted, and also green at the first mark. */
static double sight_of(const Still *still, const RenderMesh *mesh)
{
    enum { SIDE_PX = 64 };
    static const double hidden_share = 0.6;
    View view = view_of(still, SIDE_PX);
    view_draw_mesh(&view, mesh);
    Image image = view_finish(&view, black);
    double wanted_px = 0, marked_px = 0;
    for (int i = 0; i < SIDE_PX * SIDE_PX; i++) {
        wanted_px += image.pixels[i][0] / 255.0;
        marked_px += image.pixels[i][1] / 255.0;
    }
    image_free(&image);
    return pow(wanted_px, 0.7) * (hidden_share + fmin(marked_px, 1));
}

/* How well the eye sees a length that lies that way. */
static double across(Vec3 eye, Vec3 way)
{
    static const double least = 0.05;
    Vec3 seen = vec3_cross(eye, vec3_unit_or(way, vec3(0, 0, 0)));
    return least + vec3_dot(seen, seen);
}

enum { BEARINGS = 8, HEIGHTS = 4, EYES = BEARINGS * HEIGHTS };

static Vec3 eye_at(int number)
{
    static const double heights_deg[HEIGHTS] = {15, 60, -35, -75};
    double bearing = 2 * PI * (number % BEARINGS + 0.25) / BEARINGS;
    double height = radians(heights_deg[number / BEARINGS]);
    return vec3(sin(bearing) * cos(height), sin(height), cos(bearing) * cos(height));
}

/* A body is easiest to read from in front, and not from below. */
static double ease_of(Vec3 eye)
{
    return (1 + 0.15 * eye.z) * (1 + 0.25 * hypot(eye.x, eye.z) + 0.25 * eye.y);
}

void still_aim(Still *still, const float *wanted, Vec3 gap, Vec3 limb)
{
    static const double at_mark_share = 0.05;
    /* Each try draws the mesh, so eyes that see the two ways much worse than the best get none. */
    static const double tried_share = 0.55;
    Vec3 *places_cm = turntable_skin(still->mesh, still->frame);
    Colour *colours = NEW(Colour, still->mesh->vertex_count);
    for (size_t i = 0; i < still->mesh->vertex_count; i++) {
        double away_cm = vec3_distance(places_cm[i], still->marks->places_cm[still->frame]);
        colours[i] =
            (Colour){wanted[i], wanted[i] > 0 && away_cm < at_mark_share * still->ball.radius_cm};
    }
    RenderMesh mesh = mesh_of(still, places_cm, colours);
    mesh.shading = SHADING_UNLIT;
    double spans[EYES], widest = 0, best = -1;
    for (int i = 0; i < EYES; i++) {
        spans[i] = across(eye_at(i), gap) * across(eye_at(i), limb);
        widest = fmax(widest, spans[i]);
    }
    still->up = vec3(0, 1, 0);
    still->forward = vec3(0, 0, -1);
    Still tried = *still;
    for (int i = 0; i < EYES; i++) {
        if (spans[i] < tried_share * widest)
            continue;
        tried.forward = vec3_scale(eye_at(i), -1);
        double score = sight_of(&tried, &mesh) * spans[i] * ease_of(eye_at(i));
        if (score > best) {
            best = score;
            still->forward = tried.forward;
        }
    }
    free(colours);
    free(places_cm);
}

static void draw_skeleton(const Still *still, View *view)
{
    const TurntableMesh *mesh = still->mesh;
    FOR_EACH (const TurntableJoint, joint, mesh->joints, mesh->joint_count) {
        Vec3 at_cm = joint->places_cm[still->frame];
        Pen pen = {joint->is_blamed ? blue : colour_ink, joint->is_blamed ? 3 : 1, true};
        if (joint->parent >= 0)
            view_draw_line(view, mesh->joints[joint->parent].places_cm[still->frame], at_cm, &pen);
        view_draw_marker(view, at_cm, MARKER_DOT, 2 * pen.width_px, &pen);
    }
}

/* White under each stroke keeps it clear of dark skin. */
static void draw_marks(const Still *still, View *view)
{
    const Pen pens[] = {{white, 4, true}, {black, 2, true}};
    FOR_EACH (const TurntableMark, mark, still->marks, still->mark_count) {
        const Vec3 *places_cm = mark->places_cm;
        for (size_t frame = 1; mark->has_trail && frame < still->frame_count; frame++)
            view_draw_line(view, places_cm[frame - 1], places_cm[frame], &(Pen){blue, 1.5, true});
        FOR_EACH (const Pen, pen, pens, COUNT_OF(pens))
            view_draw_marker(view, places_cm[still->frame],
                             mark == still->marks ? MARKER_RING : MARKER_CROSS,
                             8 + pen->width_px / 2, pen);
    }
}

Image still_draw(const Still *still, int side_px)
{
    const TurntableMesh *own = still->mesh;
    Vec3 *places_cm = turntable_skin(own, still->frame);
    Colour *colours = still->paint == PAINT_CLAY ? NULL : NEW(Colour, own->vertex_count);
    for (size_t i = 0; colours && i < own->vertex_count; i++)
        colours[i] = still->paint == PAINT_HARM
                         ? heat_colour(own->harm[i])
                         : weight_colour(own->weights[i] / still->darkest_weight);
    View view = view_of(still, side_px);
    RenderMesh mesh = mesh_of(still, places_cm, colours);
    view_draw_mesh(&view, &mesh);
    if (still->has_skeleton)
        draw_skeleton(still, &view);
    draw_marks(still, &view);
    free(colours);
    free(places_cm);
    return view_finish(&view, colour_backdrop);
}
