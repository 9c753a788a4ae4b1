#include "picture/arm_parts.h"

static const Colour limb = {0.66F, 0.80F, 1}, finger = {0.86F, 0.93F, 1}, thumb = {1, 0.68F, 0.28F},
                    palm = {1, 0.80F, 0.72F}, steel = {0.42F, 0.46F, 0.54F},
                    brass = {0.93F, 0.82F, 0.40F}, plaster = {0.89F, 0.86F, 0.79F},
                    glow = {0.20F, 0.95F, 0.80F}, pale = {0.87F, 0.88F, 0.90F},
                    hit = {0, 0.45F, 0.70F}, miss = {0.84F, 0.15F, 0.10F};

Quat scene_facing(Vec3 forward, Vec3 up)
{
    Vec3 side = vec3_cross(up, forward);
    side = vec3_length(side) > 1e-6 ? vec3_unit_or(side, side) : vec3_any_square(forward);
    return quat_from_axes(forward, side, vec3_cross(forward, side));
}

Vec3 scene_level_forward(Vec3 up)
{
    return vec3_unit_or(vec3_reject(vec3(1, 0, 0), up), vec3_any_square(up));
}

/* A pin fills the wedge that opens between two boxes as their joint bends. */
static void draw_pin(View *view, const ArmRig *rig, const ArmPlacement *placement, int part)
{
    const ArmFrame *frame = &placement->parts[part];
    Vec3 half = placement->boxes[part].half_cm;
    if (part == ARM_UPPER_ARM) {
        solid_ball(view, frame->origin_cm, 1.45 * fmin(half.y, half.z), steel);
    } else if (part != ARM_WRIST && part != ARM_ROD) {
        if (part == ARM_HAND)
            half.y = fmin(half.y, placement->boxes[ARM_WRIST].half_cm.y);
        Vec3 end = vec3_scale(arm_mirror_point(rig->side, rig->parts[part].axis), 1.12 * half.y);
        solid_cylinder(view, arm_frame_point(frame, vec3_scale(end, -1)),
                       arm_frame_point(frame, end), 0.95 * fmin(half.y, half.z), steel);
    }
}

void scene_draw_arm(View *view, const ArmRig *rig, const ArmPlacement *placement)
{
    for (int part = ARM_UPPER_ARM; part < ARM_PART_COUNT; part++) {
        Colour colour = part == ARM_ROD                         ? brass
                        : part == ARM_WRIST                     ? steel
                        : part <= ARM_HAND                      ? limb
                        : part < (int)arm_phalanx(ARM_INDEX, 0) ? thumb
                                                                : finger;
        bool has_palm = part >= ARM_HAND && part != ARM_ROD;
        solid_box(view, &placement->boxes[part], colour, has_palm ? palm : colour);
        draw_pin(view, rig, placement, part);
    }
}

void scene_draw_bones(View *view, Vec3 elbow_cm, Vec3 hand_cm, double radius_cm)
{
    solid_ball(view, vec3(0, 0, 0), 1.7 * radius_cm, steel);
    solid_cylinder(view, vec3(0, 0, 0), elbow_cm, radius_cm, limb);
    solid_ball(view, elbow_cm, 1.2 * radius_cm, steel);
    solid_cylinder(view, elbow_cm, hand_cm, 0.8 * radius_cm, limb);
    solid_ball(view, hand_cm, radius_cm, palm);
}

void scene_draw_target(View *view, const ReachRequest *target, Vec3 effector_cm)
{
    bool missed = !(vec3_distance(effector_cm, target->target_cm) <= REACH_TOLERANCE_CM);
    Pen pen = {missed ? miss : hit, 2, true};
    if (target->has_orientation && quat_is_usable(target->orientation)) {
        /* An arrow along the fingers, and a stub toward the back of the hand. */
        ArmFrame frame = {target->target_cm, quat_normalise(target->orientation)};
        static const Vec3 strokes[][2] = {{{0, 0, 0}, {9, 0, 0}},  {{9, 0, 0}, {7, 0, 1}},
                                          {{9, 0, 0}, {7, 0, -1}}, {{9, 0, 0}, {7, 1, 0}},
                                          {{9, 0, 0}, {7, -1, 0}}, {{0, 0, 0}, {0, 0, 4}}};
        for (size_t i = 0; i < sizeof strokes / sizeof *strokes; i++)
            solid_line(view, arm_frame_point(&frame, strokes[i][0]),
                       arm_frame_point(&frame, strokes[i][1]), &(Pen){hit, 1.5, true});
    }
    view_draw_marker(view, solid_point(target->target_cm), MARKER_RING, 8, &pen);
    if (missed) {
        solid_line(view, effector_cm, target->target_cm, &pen);
        view_draw_marker(view, solid_point(effector_cm), MARKER_DOT, 3.5, &pen);
    }
}

static void draw_socket(View *view, const ArmFrame *face, double size)
{
    static const struct {
        double radius_cm, height_cm;
        const Colour *colour;
    } discs[] = {{4.6, 0.25, &glow}, {3.5, 0.3, &colour_ink}};
    ArmPlacedBox plate = {*face, vec3_scale(vec3(0.2, 6.5, 6.5), size)};
    solid_box(view, &plate, steel, steel);
    for (int i = 0; i < 2; i++)
        solid_cylinder(view, face->origin_cm,
                       arm_frame_point(face, vec3(size * discs[i].height_cm, 0, 0)),
                       size * discs[i].radius_cm, *discs[i].colour);
}

void scene_draw_wall(View *view, const SceneWall *wall, Vec3 up, double size)
{
    double thickness_cm = 4 * size, tile_cm = 20 * size;
    double half_cm = (view->camera.perspective ? 200 : 40) * size;
    Vec3 normal = vec3_unit_or(wall->normal, vec3(-1, 0, 0));
    ArmFrame face = {wall->point_cm, scene_facing(normal, up)};
    const Camera *camera = &view->camera;
    Vec3 sight =
        camera->perspective ? vec3_sub(solid_point(wall->point_cm), camera->eye) : camera->forward;
    /* Seen from behind it would hide the arm, and only its joints are drawn. */
    if (vec3_dot(sight, solid_point(normal)) < 1e-6) {
        ArmPlacedBox slab = {{arm_frame_point(&face, vec3(-thickness_cm / 2, 0, 0)), face.rotation},
                             {thickness_cm / 2, half_cm, half_cm}};
        solid_pale_box(view, &slab, plaster);
    }
    Pen pen = {colour_mix(plaster, colour_ink, 0.2F), 1};
    for (int i = 0; (i + 0.5) * tile_cm < half_cm; i++)
        for (int sign = -1; sign <= 1; sign += 2) {
            double at = sign * (i + 0.5) * tile_cm;
            solid_line(view, arm_frame_point(&face, vec3(0, at, -half_cm)),
                       arm_frame_point(&face, vec3(0, at, half_cm)), &pen);
            solid_line(view, arm_frame_point(&face, vec3(0, -half_cm, at)),
                       arm_frame_point(&face, vec3(0, half_cm, at)), &pen);
        }
    if (wall->has_socket)
        draw_socket(view, &face, size);
}

void scene_figure(Vec3 eye_cm, Vec3 up, double size, ArmPlacedBox boxes[SCENE_FIGURE_BOXES])
{
    ArmFrame head = {eye_cm, quat_identity()};
    ArmFrame trunk = {vec3_add_scaled(eye_cm, vec3(-7, 0, -24), size),
                      scene_facing(scene_level_forward(up), up)};
    const struct {
        const ArmFrame *frame;
        ArmBox box;
    } shapes[SCENE_FIGURE_BOXES] = {{&head, {{-9, 0, 0}, {9, 7.5, 10.5}}},
                                    {&head, {{-9, 0, -15}, {4.5, 4.5, 6}}},
                                    {&trunk, {{0, 0, -14}, {9, 14.5, 21.5}}}};
    for (int i = 0; i < SCENE_FIGURE_BOXES; i++) {
        const ArmFrame *frame = shapes[i].frame;
        Vec3 centre_cm = arm_frame_point(frame, vec3_scale(shapes[i].box.centre_cm, size));
        boxes[i] =
            (ArmPlacedBox){{centre_cm, frame->rotation}, vec3_scale(shapes[i].box.half_cm, size)};
    }
}

void scene_draw_figure(View *view, Vec3 eye_cm, Vec3 up, double size)
{
    eye_cm = vec3_add_scaled(eye_cm, solid_point(view->camera.forward), 150 * size);
    ArmPlacedBox boxes[SCENE_FIGURE_BOXES];
    scene_figure(eye_cm, up, size, boxes);
    for (int i = 0; i < SCENE_FIGURE_BOXES; i++)
        solid_pale_box(view, &boxes[i], pale);
    ArmPlacedBox visor = {{eye_cm, boxes[0].frame.rotation}, vec3_scale(vec3(2, 8, 1.5), size)};
    solid_pale_box(view, &visor, colour_mix(pale, steel, 0.6F));
}
