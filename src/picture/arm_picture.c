/* Frames a scene and draws it. */
#include "picture/arm_picture.h"

#include "arm/mount.h"
#include "base/memory.h"
#include "picture/arm_parts.h"

const char *const arm_viewpoint_names[ARM_VIEWPOINT_COUNT] = {
    "outside", "inside", "above", "first person", "palm", "thumb side", "back of the hand"};

static const Colour backdrop = {0.95F, 0.96F, 0.97F};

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

/* A target further than this many arms is left off the picture, or the arm would be a speck. */
#define FRAMED_ARMS 4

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

static void place(const Scene *scene, const ArmShot *shot, const ArmPose *pose,
                  ArmPlacement *placement)
{
    arm_place(scene->rig, pose, placement);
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

static void hold(Points *points, Vec3 point_cm, double room_cm)
{
    ArmPlacedBox box = {{point_cm, quat_identity()}, {room_cm, room_cm, room_cm}};
    for (int corner = 0; corner < SOLID_BOX_CORNERS; corner++)
        *APPEND(points->at, points->count) = solid_point(solid_box_corner(&box, corner));
}

static void hold_box(Points *points, const ArmPlacedBox *box)
{
    for (int corner = 0; corner < SOLID_BOX_CORNERS; corner++)
        *APPEND(points->at, points->count) = solid_point(solid_box_corner(box, corner));
}

static void hold_goal(Points *points, const ArmRig *rig, Vec3 goal_cm, double room_cm)
{
    double most_cm = FRAMED_ARMS * (arm_upper_cm(rig) + arm_lower_cm(rig));
    hold(points, vec3_scale(goal_cm, fmin(1, most_cm / vec3_length(goal_cm))), room_cm);
}

static Points points_to_hold(const Scene *scene, const ArmShot *shot)
{
    Points points = {0};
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
    if (scene->wall)
        hold_goal(&points, scene->rig, scene->wall->point_cm, 9 * arm_scene_scale(scene->rig));
    if (shows_figure(scene, shot)) {
        ArmPlacedBox figure[SCENE_FIGURE_BOXES];
        scene_figure(scene->eye->place_cm, up_of(scene), arm_scene_scale(scene->rig), figure);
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
                                : scene_facing(scene_level_forward(up), up);
    ArmSide side = scene->rig->side;
    framing.forward =
        solid_point(quat_rotate(frame, arm_mirror_point(side, sights[shot->viewpoint].forward)));
    framing.up =
        solid_point(quat_rotate(frame, arm_mirror_point(side, sights[shot->viewpoint].up)));
    Points points = points_to_hold(scene, shot);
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
    image_text(image, floor(14 + length_px), y - 3, TEXT_LINE_PX, colour_ink, label);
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
    if (scene->points_cm)
        scene_draw_bones(&view, scene->points_cm[0], scene->points_cm[1],
                         arm_upper_cm(scene->rig) / 14);
    else
        scene_draw_arm(&view, scene->rig, &placement);
    if (shows_figure(scene, shot))
        scene_draw_figure(&view, scene->eye->place_cm, up_of(scene), size);
    if (scene->wall && !is_close(shot))
        scene_draw_wall(&view, scene->wall, up_of(scene), size);
    if (scene->target && !is_close(shot))
        scene_draw_target(&view, scene->target,
                          scene->points_cm
                              ? scene->points_cm[1]
                              : arm_effector_cm(scene->rig, &scene->pose, scene->target->effector));
    Image image = view_finish(&view, backdrop);
    if (!camera.perspective)
        draw_ruler(&image, &camera);
    else if (!scene->wall || !scene->wall->has_socket)
        draw_crosshair(&image);
    return image;
}

Image arm_picture_sheet(const Scene *scene, int view_px, const char *caption)
{
    enum { CAPTION_PX = 2 * TEXT_LINE_PX, MARGIN_PX = 8 };
    int count = scene->eye ? ARM_FROM_THUMB + 1 : ARM_FROM_ABOVE + 1;
    int height_px = arm_screen_height_px(scene->rig, view_px);
    Image views[ARM_VIEWPOINT_COUNT];
    for (int i = 0; i < count; i++)
        views[i] = arm_picture(scene, &(ArmShot){(ArmViewpoint)i, view_px, height_px});
    Image sheet = image_sheet(
        &(Sheet){views, arm_viewpoint_names, count, 3, caption ? CAPTION_PX + MARGIN_PX : 0});
    if (caption) {
        double fit = (sheet.width - 2 * MARGIN_PX) / (1 + image_text_width_px(CAPTION_PX, caption));
        image_text(&sheet, MARGIN_PX, sheet.height - CAPTION_PX - MARGIN_PX / 2.0,
                   CAPTION_PX * fmin(1, fit), colour_ink, caption);
    }
    for (int i = 0; i < count; i++)
        image_free(&views[i]);
    return sheet;
}
