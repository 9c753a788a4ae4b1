#include "picture/solids.h"

Vec3 solid_box_corner(const ArmPlacedBox *box, int corner)
{
    Vec3 half = box->half_cm;
    return arm_frame_point(&box->frame,
                           vec3(corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y,
                                corner & 4 ? half.z : -half.z));
}

void solid_box(View *view, const ArmPlacedBox *box, Colour colour, Colour underside,
               Shading shading)
{
    static const uint32_t faces[6][6] = {{0, 1, 3, 0, 3, 2}, {4, 5, 7, 4, 7, 6},
                                         {0, 1, 5, 0, 5, 4}, {2, 3, 7, 2, 7, 6},
                                         {0, 2, 6, 0, 6, 4}, {1, 3, 7, 1, 7, 5}};
    Vec3 corners[SOLID_BOX_CORNERS];
    for (int i = 0; i < SOLID_BOX_CORNERS; i++)
        corners[i] = solid_point(solid_box_corner(box, i));
    for (int face = 0; face < 6; face++)
        view_draw_mesh(view, &(RenderMesh){.positions = corners,
                                           .vertex_count = SOLID_BOX_CORNERS,
                                           .indices = faces[face],
                                           .triangle_count = 2,
                                           .colour = face == 0 ? underside : colour,
                                           .shading = shading});

    /* An edge is drawn only beside a face that is seen: lines are lifted toward the eye, and the
     * far edges of a thin box would show through it. */
    const Camera *camera = &view->camera;
    Pen pen = {colour_mix(colour, colour_ink, shading == SHADING_UNLIT ? 0.35F : 0.7F), 1};
    Vec3 centre = solid_point(box->frame.origin_cm);
    for (int face = 0; face < 6; face++) {
        const uint32_t *at = faces[face], round[4] = {at[0], at[1], at[2], at[5]};
        Vec3 middle = vec3_lerp(corners[round[0]], corners[round[2]], 0.5);
        Vec3 sight = camera->perspective ? vec3_sub(middle, camera->eye) : camera->forward;
        if (vec3_dot(vec3_sub(middle, centre), sight) >= 0)
            continue;
        for (int i = 0; i < 4; i++)
            view_draw_line(view, corners[round[i]], corners[round[(i + 1) % 4]], &pen);
    }
}

/* A point of an outline: how far along the axis and out from it, and likewise its normal. */
typedef struct Ring {
    double along, out, normal_along, normal_out;
} Ring;

enum { SIDES = 20, MAX_RINGS = 11 };

static void draw_lathe(View *view, Vec3 origin, Vec3 axis, const Ring *rings, int count,
                       Colour colour)
{
    Vec3 positions[MAX_RINGS * SIDES], normals[MAX_RINGS * SIDES];
    uint32_t indices[MAX_RINGS * SIDES * 6];
    size_t used = 0;
    Vec3 u = vec3_any_square(axis), v = vec3_cross(axis, u);
    for (int side = 0; side < SIDES; side++) {
        double angle_rad = 2 * PI * side / SIDES;
        Vec3 out = vec3_add_scaled(vec3_scale(u, cos(angle_rad)), v, sin(angle_rad));
        for (int i = 0; i < count; i++) {
            Ring ring = rings[i];
            uint32_t here = i * SIDES + side, next = i * SIDES + (side + 1) % SIDES;
            positions[here] = solid_point(
                vec3_add_scaled(vec3_add_scaled(origin, axis, ring.along), out, ring.out));
            normals[here] = solid_point(
                vec3_add_scaled(vec3_scale(axis, ring.normal_along), out, ring.normal_out));
            uint32_t quad[6] = {here, next, next + SIDES, here, next + SIDES, here + SIDES};
            for (int k = 0; k < 6 && i + 1 < count; k++)
                indices[used++] = quad[k];
        }
    }
    view_draw_mesh(view, &(RenderMesh){.positions = positions,
                                       .normals = normals,
                                       .vertex_count = (size_t)count * SIDES,
                                       .indices = indices,
                                       .triangle_count = used / 3,
                                       .colour = colour});
}

void solid_cylinder(View *view, Vec3 from, Vec3 to, double radius, Colour colour)
{
    double length = vec3_distance(from, to);
    Ring rings[] = {{0, 0, -1, 0},          {0, radius, -1, 0},     {0, radius, 0, 1},
                    {length, radius, 0, 1}, {length, radius, 1, 0}, {length, 0, 1, 0}};
    draw_lathe(view, from, vec3_unit_or(vec3_sub(to, from), vec3(0, 0, 1)), rings, 6, colour);
}

static void draw_ball(View *view, Vec3 centre, double radius, Colour colour)
{
    Ring rings[MAX_RINGS];
    for (int i = 0; i < MAX_RINGS; i++) {
        double angle_rad = PI * i / (MAX_RINGS - 1), along = cos(angle_rad), out = sin(angle_rad);
        rings[i] = (Ring){radius * along, radius * out, along, out};
    }
    draw_lathe(view, centre, vec3(0, 0, 1), rings, MAX_RINGS, colour);
}

void solid_line(View *view, Vec3 from, Vec3 to, const Pen *pen)
{
    view_draw_line(view, solid_point(from), solid_point(to), pen);
}

Quat solid_facing(Vec3 forward, Vec3 up)
{
    Vec3 side = vec3_cross(up, forward);
    side = vec3_length(side) > 1e-6 ? vec3_unit_or(side, side) : vec3_any_square(forward);
    return quat_from_axes(forward, side, vec3_cross(forward, side));
}

Solid solid_of_cylinder(Vec3 from, Vec3 to, double radius, Colour colour)
{
    Quat rotation = solid_facing(vec3_unit_or(vec3_sub(to, from), vec3(0, 0, 1)), vec3(0, 0, 1));
    Vec3 half = {vec3_distance(from, to) / 2, radius, radius};
    return (Solid){SOLID_CYLINDER, {{vec3_lerp(from, to, 0.5), rotation}, half}, colour};
}

Solid solid_of_ball(Vec3 centre, double radius, Colour colour)
{
    return (Solid){SOLID_BALL, {{centre, quat_identity()}, {radius, radius, radius}}, colour};
}

void solid_draw(View *view, const Solid *solid)
{
    const ArmFrame *frame = &solid->box.frame;
    Vec3 half = solid->box.half_cm;
    if (solid->kind == SOLID_BOX)
        solid_box(view, &solid->box, solid->colour, solid->underside, SHADING_FLAT);
    else if (solid->kind == SOLID_BALL)
        draw_ball(view, frame->origin_cm, half.x, solid->colour);
    else
        solid_cylinder(view, arm_frame_point(frame, vec3(-half.x, 0, 0)),
                       arm_frame_point(frame, vec3(half.x, 0, 0)), half.y, solid->colour);
}
