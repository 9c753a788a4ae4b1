#include "picture/arm_picture.h"

#include "arm/view.h"
#include "base/memory.h"

const char *const arm_viewpoint_names[ARM_VIEWPOINT_COUNT] = {
    "outside", "inside", "above", "first person", "palm", "thumb side", "back of the hand"};

static const Colour limb = {0.66F, 0.80F, 1}, finger = {0.86F, 0.93F, 1}, thumb = {1, 0.68F, 0.28F},
                    palm = {1, 0.80F, 0.72F}, steel = {0.42F, 0.46F, 0.54F},
                    brass = {0.93F, 0.82F, 0.40F}, plaster = {0.89F, 0.86F, 0.79F},
                    glow = {0.20F, 0.95F, 0.80F}, pale = {0.87F, 0.88F, 0.90F},
                    hit = {0, 0.45F, 0.70F}, miss = {0.84F, 0.15F, 0.10F},
                    backdrop = {0.95F, 0.96F, 0.97F};

/* +X, brought level. */
static Vec3 level_forward(Vec3 up)
{
    return vec3_unit_or(vec3_reject(vec3(1, 0, 0), up), vec3_any_square(up));
}

static void add_solid(ArmSolids *solids, Solid solid)
{
    solids->items[solids->count++] = solid;
}

/* A pin fills the wedge that opens between two boxes as their joint bends. */
static void add_pin(ArmSolids *solids, const ArmRig *rig, const ArmPlacement *placement, int part)
{
    const ArmFrame *frame = &placement->parts[part];
    Vec3 half = placement->boxes[part].half_cm;
    if (part == ARM_UPPER_ARM) {
        add_solid(solids, solid_of_ball(frame->origin_cm, 1.45 * fmin(half.y, half.z), steel));
    } else if (part != ARM_WRIST && part != ARM_ROD) {
        if (part == ARM_HAND)
            half.y = fmin(half.y, placement->boxes[ARM_WRIST].half_cm.y);
        Vec3 end = vec3_scale(arm_mirror_point(rig->side, rig->parts[part].axis), 1.12 * half.y);
        add_solid(solids, solid_of_cylinder(arm_frame_point(frame, vec3_scale(end, -1)),
                                            arm_frame_point(frame, end),
                                            0.95 * fmin(half.y, half.z), steel));
    }
}

static void add_parts(ArmSolids *solids, const ArmRig *rig, const ArmPlacement *placement)
{
    for (int part = ARM_UPPER_ARM; part < ARM_PART_COUNT; part++) {
        Colour colour = part == ARM_ROD                         ? brass
                        : part == ARM_WRIST                     ? steel
                        : part <= ARM_HAND                      ? limb
                        : part < (int)arm_phalanx(ARM_INDEX, 0) ? thumb
                                                                : finger;
        bool has_palm = part >= ARM_HAND && part != ARM_ROD;
        add_solid(solids,
                  (Solid){SOLID_BOX, placement->boxes[part], colour, has_palm ? palm : colour});
        add_pin(solids, rig, placement, part);
    }
}

static void add_fins(ArmSolids *solids, const ArmPlacement *placement)
{
    static const Colour green = {0.1F, 0.65F, 0.35F};
    for (int part = ARM_UPPER_ARM; part <= ARM_FOREARM; part++) {
        ArmPlacedBox fin = placement->boxes[part];
        Vec3 half = fin.half_cm;
        fin.frame.origin_cm = arm_frame_point(&fin.frame, vec3(0, 0, 1.6 * half.z));
        fin.half_cm = vec3(0.4 * half.x, 0.2 * half.y, 0.7 * half.z);
        add_solid(solids, (Solid){SOLID_BOX, fin, green, green});
    }
}

/* An arm that is known by two points alone. */
static void add_bones(ArmSolids *solids, Vec3 elbow_cm, Vec3 hand_cm, double radius_cm)
{
    add_solid(solids, solid_of_ball(vec3(0, 0, 0), 1.7 * radius_cm, steel));
    add_solid(solids, solid_of_cylinder(vec3(0, 0, 0), elbow_cm, radius_cm, limb));
    add_solid(solids, solid_of_ball(elbow_cm, 1.2 * radius_cm, steel));
    add_solid(solids, solid_of_cylinder(elbow_cm, hand_cm, 0.8 * radius_cm, limb));
    add_solid(solids, solid_of_ball(hand_cm, radius_cm, palm));
}

ArmSolids scene_solids(const Scene *scene, const ArmPlacement *placement)
{
    ArmSolids solids = {0};
    if (scene->points_cm)
        add_bones(&solids, scene->points_cm[0], scene->points_cm[1], arm_upper_cm(scene->rig) / 14);
    else
        add_parts(&solids, scene->rig, placement);
    if (scene->shows_roll && !scene->points_cm)
        add_fins(&solids, placement);
    return solids;
}

static void draw_target(View *view, const Scene *scene, const ArmPlacement *placement)
{
    const ReachRequest *target = scene->target;
    const ArmRig *rig = scene->rig;
    Vec3 effector_cm =
        scene->points_cm
            ? scene->points_cm[1]
            : arm_frame_point(&placement->parts[ARM_HAND],
                              arm_mirror_point(rig->side, rig->effector_cm[target->effector]));
    if (vec3_length(target->pole_cm) > 0) {
        Pen pole_pen = {thumb, 2, true};
        solid_line(view, vec3_scale(target->target_cm, 0.5), target->pole_cm, &pole_pen);
        view_draw_marker(view, solid_point(target->pole_cm), MARKER_DOT, 5, &pole_pen);
    }
    bool missed = !(vec3_distance(effector_cm, target->target_cm) <=
                    fmax(scene->accuracy_cm, REACH_TOLERANCE_CM));
    Pen pen = {missed ? miss : hit, 2, true};
    if (target->has_orientation && quat_is_usable(target->orientation)) {
        /* An arrow along the fingers, and a stub toward the back of the hand. */
        ArmFrame frame = {target->target_cm, quat_normalise(target->orientation)};
        static const Vec3 strokes[][2] = {{{0, 0, 0}, {9, 0, 0}},  {{9, 0, 0}, {7, 0, 1}},
                                          {{9, 0, 0}, {7, 0, -1}}, {{9, 0, 0}, {7, 1, 0}},
                                          {{9, 0, 0}, {7, -1, 0}}, {{0, 0, 0}, {0, 0, 4}}};
        for (size_t i = 0; i < COUNT_OF(strokes); i++)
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
    solid_box(view, &plate, steel, steel, SHADING_FLAT);
    for (int i = 0; i < 2; i++)
        solid_cylinder(view, face->origin_cm,
                       arm_frame_point(face, vec3(size * discs[i].height_cm, 0, 0)),
                       size * discs[i].radius_cm, *discs[i].colour);
}

/* Here and below, `size` is the rig's arm_scene_scale. */
static void draw_wall(View *view, const SceneWall *wall, Vec3 up, double size)
{
    double thickness_cm = 4 * size, tile_cm = 20 * size;
    double half_cm = (view->camera.perspective ? 200 : 40) * size;
    Vec3 normal = vec3_unit_or(wall->normal, vec3(-1, 0, 0));
    ArmFrame face = {wall->point_cm, solid_facing(normal, up)};
    const Camera *camera = &view->camera;
    Vec3 sight =
        camera->perspective ? vec3_sub(solid_point(wall->point_cm), camera->eye) : camera->forward;
    /* Seen from behind it would hide the arm, and only its joints are drawn. */
    if (vec3_dot(sight, solid_point(normal)) < 1e-6) {
        ArmPlacedBox slab = {{arm_frame_point(&face, vec3(-thickness_cm / 2, 0, 0)), face.rotation},
                             {thickness_cm / 2, half_cm, half_cm}};
        solid_box(view, &slab, plaster, plaster, SHADING_UNLIT);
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

enum { FIGURE_BOXES = 3 };

/* A head and neck that turn with the eye, and an upright trunk at the shoulders. */
static void place_figure(Vec3 eye_cm, Vec3 up, double size, ArmPlacedBox boxes[FIGURE_BOXES])
{
    ArmFrame head = {eye_cm, quat_identity()};
    ArmFrame trunk = {vec3_add_scaled(eye_cm, vec3(-7, 0, -24), size),
                      solid_facing(level_forward(up), up)};
    const struct {
        const ArmFrame *frame;
        ArmBox box;
    } shapes[FIGURE_BOXES] = {{&head, {{-9, 0, 0}, {9, 7.5, 10.5}}},
                              {&head, {{-9, 0, -15}, {4.5, 4.5, 6}}},
                              {&trunk, {{0, 0, -14}, {9, 14.5, 21.5}}}};
    for (int i = 0; i < FIGURE_BOXES; i++) {
        const ArmFrame *frame = shapes[i].frame;
        Vec3 centre_cm = arm_frame_point(frame, vec3_scale(shapes[i].box.centre_cm, size));
        boxes[i] =
            (ArmPlacedBox){{centre_cm, frame->rotation}, vec3_scale(shapes[i].box.half_cm, size)};
    }
}

/* For an orthographic view. It is only a backdrop, and never hides the arm. */
static void draw_figure(View *view, Vec3 eye_cm, Vec3 up, double size)
{
    eye_cm = vec3_add_scaled(eye_cm, solid_point(view->camera.forward), 150 * size);
    ArmPlacedBox boxes[FIGURE_BOXES];
    place_figure(eye_cm, up, size, boxes);
    for (int i = 0; i < FIGURE_BOXES; i++)
        solid_box(view, &boxes[i], pale, pale, SHADING_UNLIT);
    ArmPlacedBox visor = {{eye_cm, boxes[0].frame.rotation}, vec3_scale(vec3(2, 8, 1.5), size)};
    Colour tint = colour_mix(pale, steel, 0.6F);
    solid_box(view, &visor, tint, tint, SHADING_UNLIT);
}

/* For a right arm: in the level frame, or for close views in the hand's. None is square on, so
 * that every box shows more than one face. */
static const struct {
    Vec3 forward, up;
} sights[ARM_VIEWPOINT_COUNT] = {
    [ARM_FROM_OUTSIDE] = {{0.25, -1, -0.2}, {0, 0, 1}},
    [ARM_FROM_INSIDE] = {{0.25, 1, -0.2}, {0, 0, 1}},
    [ARM_FROM_ABOVE] = {{0.2, 0, -1}, {0, -1, 0}},
    [ARM_FROM_PALM] = {{-0.15, 0.25, 1}, {1, 0, 0}},
    [ARM_FROM_THUMB] = {{-0.25, 1, 0.25}, {0, 0, 1}},
    [ARM_FROM_BACK] = {{-0.15, 0.25, -1}, {1, 0, 0}},
};

static bool is_close(const ArmShot *shot)
{
    return shot->viewpoint >= ARM_FROM_PALM;
}

static Vec3 up_of(const Scene *scene)
{
    return vec3_unit_or(scene->up, vec3(0, 0, 1));
}

static bool shows_figure(const Scene *scene, const ArmShot *shot)
{
    return scene->eye && shot->viewpoint == ARM_FROM_OUTSIDE;
}

static Vec3 as_drawn(const Scene *scene, const ArmShot *shot, Vec3 point_cm)
{
    bool shrunk = scene->eye && (scene->as_drawn || shot->viewpoint == ARM_FROM_EYE);
    return shrunk ? vec3_lerp(scene->eye->place_cm, point_cm, scene->eye->depth_scale) : point_cm;
}

void scene_place(const Scene *scene, const ArmPose *pose, ArmPlacement *placement)
{
    if (scene->turned)
        arm_place_rotations(scene->rig, scene->turned, placement);
    else
        arm_place(scene->rig, pose, placement);
}

static void place(const Scene *scene, const ArmShot *shot, const ArmPose *pose,
                  ArmPlacement *placement)
{
    scene_place(scene, pose, placement);
    double scale = as_drawn(scene, shot, vec3(1, 0, 0)).x - as_drawn(scene, shot, vec3(0, 0, 0)).x;
    for (int i = 0; i < ARM_PART_COUNT; i++) {
        ArmPlacedBox *box = &placement->boxes[i];
        placement->parts[i].origin_cm = as_drawn(scene, shot, placement->parts[i].origin_cm);
        box->frame.origin_cm = as_drawn(scene, shot, box->frame.origin_cm);
        box->half_cm = vec3_scale(box->half_cm, scale);
    }
}

typedef struct Points {
    Vec3 *at;
    size_t count;
} Points;

static void hold_box(Points *points, const ArmPlacedBox *box)
{
    for (int corner = 0; corner < SOLID_BOX_CORNERS; corner++)
        *APPEND(points->at, points->count) = solid_point(solid_box_corner(box, corner));
}

static void hold(Points *points, Vec3 point_cm, double room_cm)
{
    hold_box(points, &(ArmPlacedBox){{point_cm, quat_identity()}, {room_cm, room_cm, room_cm}});
}

Vec3 arm_framed_point_cm(const ArmRig *rig, Vec3 point_cm)
{
    const double most_arms = 4;
    return vec3_scale(point_cm, fmin(1, most_arms * arm_length_cm(rig) / vec3_length(point_cm)));
}

static void hold_goal(Points *points, const ArmRig *rig, Vec3 goal_cm, double room_cm)
{
    hold(points, arm_framed_point_cm(rig, goal_cm), room_cm);
}

/* Adds to `points`. */
static Points points_to_hold(const Scene *scene, const ArmShot *shot, Points points)
{
    const ArmPose *poses = shot->framed_count ? shot->framed : &scene->pose;
    for (int i = 0; scene->points_cm && i < 3; i++)
        hold(&points, i < 2 ? scene->points_cm[i] : vec3(0, 0, 0), arm_upper_cm(scene->rig) / 8);
    for (int i = 0; !scene->points_cm && (i < shot->framed_count || i == 0); i++) {
        ArmPlacement placement;
        place(scene, shot, &poses[i], &placement);
        for (int part = ARM_UPPER_ARM; part < ARM_PART_COUNT; part++)
            if (!is_close(shot) || (part >= ARM_WRIST && part != ARM_ROD))
                hold_box(&points, &placement.boxes[part]);
        if (!is_close(shot))
            hold(&points, placement.parts[ARM_UPPER_ARM].origin_cm,
                 placement.boxes[ARM_UPPER_ARM].half_cm.y);
    }
    if (is_close(shot))
        return points;
    if (scene->target)
        hold_goal(&points, scene->rig, scene->target->target_cm,
                  scene->target->has_orientation ? 7 : 2);
    if (scene->target)
        hold_goal(&points, scene->rig, scene->target->pole_cm, 0);
    if (scene->wall)
        hold_goal(&points, scene->rig, scene->wall->point_cm, 9 * arm_scene_scale(scene->rig));
    if (shows_figure(scene, shot)) {
        ArmPlacedBox figure[FIGURE_BOXES];
        place_figure(scene->eye->place_cm, up_of(scene), arm_scene_scale(scene->rig), figure);
        hold_box(&points, &figure[0]);
    }
    return points;
}

static Camera camera_for(const Scene *scene, const ArmShot *shot)
{
    Framing framing = {.aspect = (double)shot->width / shot->height, .margin = 0.1};
    if (shot->viewpoint == ARM_FROM_EYE) {
        framing.forward = vec3(1, 0, 0);
        framing.up = vec3(0, 0, 1);
        framing.fov_deg = 2 * degrees(atan(tan(radians(scene->eye->fov_deg) / 2) / framing.aspect));
        return camera_at(solid_point(scene->eye->place_cm), &framing, 0, scene->eye->near_cm);
    }
    Vec3 up = up_of(scene);
    Quat frame = is_close(shot) ? arm_hand_frame(scene->rig, &scene->pose).rotation
                                : solid_facing(level_forward(up), up);
    ArmSide side = scene->rig->side;
    framing.forward =
        solid_point(quat_rotate(frame, arm_mirror_point(side, sights[shot->viewpoint].forward)));
    framing.up =
        solid_point(quat_rotate(frame, arm_mirror_point(side, sights[shot->viewpoint].up)));
    Points points = points_to_hold(scene, shot, (Points){0});
    if (scene->beside && !is_close(shot))
        points = points_to_hold(scene->beside, shot, points);
    Camera camera = camera_frame(points.at, points.count, &framing);
    free(points.at);
    return camera;
}

/* The largest power of ten that takes less than a third of the width. */
static void draw_ruler(Image *image, const Camera *camera)
{
    double px_per_cm = image->height / (2 * camera->half_height);
    double length_cm = pow(10, floor(log10(image->width / 3.0 / px_per_cm)));
    char label[32];
    text_put(label, sizeof label, "%g cm", length_cm);
    double length_px = length_cm * px_per_cm, y = image->height - 10;
    image_fill(image, 8, y, length_px, 2, colour_ink);
    image_text(image, floor(14 + length_px), y - 8, TEXT_LINE_PX, colour_ink, label);
}

static void draw_crosshair(Image *image)
{
    double x = floor(image->width / 2.0), y = floor(image->height / 2.0);
    image_fill(image, x - 6, y, 13, 1, colour_ink);
    image_fill(image, x, y - 6, 1, 13, colour_ink);
}

int arm_screen_height_px(const ArmRig *rig, int width_px)
{
    return (int)ceil(width_px * clamp(rig->view.aspect[1] / rig->view.aspect[0], 0.1, 3));
}

Image arm_picture(const Scene *scene, const ArmShot *shot)
{
    Camera camera = camera_for(scene, shot);
    View view = view_new(shot->width, shot->height, &camera);
    ArmPlacement placement;
    place(scene, shot, &scene->pose, &placement);
    double size = arm_scene_scale(scene->rig);
    ArmSolids solids = scene_solids(scene, &placement);
    FOR_EACH (const Solid, solid, solids.items, solids.count)
        solid_draw(&view, solid);
    if (shows_figure(scene, shot))
        draw_figure(&view, scene->eye->place_cm, up_of(scene), size);
    if (scene->wall && !is_close(shot))
        draw_wall(&view, scene->wall, up_of(scene), size);
    if (scene->target && !is_close(shot))
        draw_target(&view, scene, &placement);
    Image image = view_finish(&view, backdrop);
    if (!camera.perspective)
        draw_ruler(&image, &camera);
    else if (!scene->wall || !scene->wall->has_socket)
        draw_crosshair(&image);
    return image;
}

Image arm_picture_sheet(const Scene *scene, int view_px, const char *caption)
{
    enum { MARGIN_PX = 8 };
    int count = scene->eye ? ARM_FROM_THUMB + 1 : ARM_FROM_ABOVE + 1;
    int height_px = arm_screen_height_px(scene->rig, view_px);
    Image views[ARM_VIEWPOINT_COUNT];
    for (int i = 0; i < count; i++)
        views[i] = arm_picture(scene, &(ArmShot){(ArmViewpoint)i, view_px, height_px});
    Image sheet = image_sheet(
        &(Sheet){views, arm_viewpoint_names, count, 3, caption ? LABEL_PX + MARGIN_PX : 0});
    if (caption)
        image_caption(&sheet, MARGIN_PX, sheet.height - LABEL_PX - MARGIN_PX / 2.0,
                      sheet.width - 2 * MARGIN_PX, colour_ink, caption);
    return sheet;
}

void stage_arm(Staging *staging, const ArmController *arm, const ArmPort *port)
{
    const ArmMount *mount = &arm->mount;
    const ArmView *view = &arm->rig.view;
    staging->eye = (SceneEye){arm_mount_eye_cm(mount), view->fov_deg, view->near_cm,
                              arm_view_scale(&arm->rig, arm->jack.active)};
    staging->scene = (Scene){.rig = &arm->rig,
                             .pose = arm->pose,
                             .up = arm_direction_from_world(mount, vec3(0, 0, 1)),
                             .eye = &staging->eye};
    if (!port)
        return;
    staging->wall =
        (SceneWall){arm_point_from_world_cm(mount, port->socket_m),
                    arm_direction_from_world(mount, vec3_scale(port->inward, -1)), true};
    staging->scene.wall = &staging->wall;
}
