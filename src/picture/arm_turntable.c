#include "picture/arm_turntable.h"

#include "arm/view.h"
#include "base/memory.h"
#include "picture/solid_mesh.h"
#include "picture/still.h"

enum { SHOULDER, ELBOW, WRIST, JOINTS };
enum { FIGURE_SOLIDS = 4 };

static void place_joints(const Scene *scene, Vec3 joints_cm[JOINTS])
{
    static const int parts[JOINTS] = {ARM_UPPER_ARM, ARM_FOREARM, ARM_HAND};
    ArmPlacement placement;
    scene_place(scene, &scene->pose, &placement);
    for (int i = 0; i < JOINTS; i++)
        joints_cm[i] = !scene->points_cm ? placement.parts[parts[i]].origin_cm
                       : i == SHOULDER   ? vec3(0, 0, 0)
                                         : scene->points_cm[i - ELBOW];
}

static Vec3 elbow_of(const Scene *scene)
{
    Vec3 joints_cm[JOINTS];
    place_joints(scene, joints_cm);
    return joints_cm[ELBOW];
}

static ArmSolids solids_of(const Scene *scene)
{
    ArmPlacement placement;
    scene_place(scene, &scene->pose, &placement);
    return scene_solids(scene, &placement);
}

/* A point given for a right arm of the usual size. */
static Vec3 fitted_cm(const ArmRig *rig, double x, double y, double z)
{
    return vec3_scale(arm_mirror_point(rig->side, vec3(x, y, z)), arm_scene_scale(rig));
}

/* Shoulders, a spine, a head and a nose; thin, so as to hide little of the arm. */
static void place_figure(const ArmRig *rig, Solid figure[FIGURE_SOLIDS])
{
    double size = arm_scene_scale(rig);
    Colour any = {0};
    figure[0] = solid_of_cylinder(vec3(0, 0, 0), fitted_cm(rig, 0, -30, 0), 0.7 * size, any);
    figure[1] =
        solid_of_cylinder(fitted_cm(rig, 0, -15, -24), fitted_cm(rig, 0, -15, 9), 0.7 * size, any);
    figure[2] = solid_of_ball(fitted_cm(rig, 0, -15, 12), 5 * size, any);
    figure[3] = solid_of_ball(fitted_cm(rig, 5, -15, 12), 1.3 * size, any);
}

static void add_joints(TurntableMesh *mesh, const Scene *scenes, size_t frame_count)
{
    static const char *const names[JOINTS] = {"shoulder", "elbow", "wrist"};
    for (int i = 0; i < JOINTS; i++)
        *APPEND(mesh->joints, mesh->joint_count) =
            (TurntableJoint){text_copy(names[i]), i - 1, false, NEW(Vec3, frame_count)};
    for (size_t frame = 0; frame < frame_count; frame++) {
        Vec3 joints_cm[JOINTS];
        place_joints(&scenes[frame], joints_cm);
        for (int i = 0; i < JOINTS; i++)
            mesh->joints[i].places_cm[frame] = solid_point(joints_cm[i]);
    }
}

void arm_turntable_add_arm(Turntable *table, const char *name, const Scene *scenes)
{
    size_t of_arm = solids_of(scenes).count, count = of_arm + FIGURE_SOLIDS;
    Solid *solids = NEW(Solid, count * table->frame_count);
    for (size_t frame = 0; frame < table->frame_count; frame++) {
        ArmSolids arm = solids_of(&scenes[frame]);
        for (size_t i = 0; i < of_arm; i++)
            solids[frame * count + i] = arm.items[i];
        place_figure(scenes[frame].rig, &solids[frame * count + of_arm]);
    }
    TurntableMesh *mesh = APPEND(table->meshes, table->mesh_count);
    *mesh = solid_mesh(solids, count, table->frame_count);
    mesh->name = text_copy(name);
    add_joints(mesh, scenes, table->frame_count);
    free(solids);
}

static Vec3 target_of(const Scene *scene)
{
    return scene->target->target_cm;
}

static Vec3 pole_of(const Scene *scene)
{
    return scene->target->pole_cm;
}

static Vec3 socket_of(const Scene *scene)
{
    return scene->wall->point_cm;
}

static void add_mark(Turntable *table, const char *name, bool has_trail, const Scene *scenes,
                     Vec3 (*place_of)(const Scene *))
{
    Vec3 *places_cm = turntable_add_mark(table, name, has_trail && table->frame_count > 2);
    for (size_t frame = 0; frame < table->frame_count; frame++)
        places_cm[frame] = solid_point(place_of(&scenes[frame]));
}

void arm_turntable_add_marks(Turntable *table, const Scene *scenes)
{
    if (scenes->target)
        add_mark(table, "target", true, scenes, target_of);
    if (scenes->target && vec3_length(pole_of(scenes)) > 0)
        add_mark(table, "pole", false, scenes, pole_of);
    if (scenes->wall)
        add_mark(table, "socket", false, scenes, socket_of);
    add_mark(table, "elbow", true, scenes, elbow_of);
}

/* Square to the plane in which the elbow moves; or if it stays, to the arm's own, in which the fins
 * stand out. It leans to the usual view, from the arm's side and a little above and ahead. */
static Vec3 sight_of(const Scene *a, const Scene *b)
{
    Vec3 usual = vec3_unit_or(fitted_cm(a->rig, -0.35, -1, -0.35), vec3(0, 0, 0)),
         joints_cm[JOINTS];
    place_joints(b, joints_cm);
    Vec3 move_cm = vec3_sub(joints_cm[ELBOW], elbow_of(a));
    bool moves = vec3_length(move_cm) > arm_upper_cm(a->rig) / 30;
    Vec3 across = vec3_cross(joints_cm[WRIST], moves ? move_cm : joints_cm[ELBOW]);
    /* A straight arm has no plane, and neither has one that is not finite. */
    if (!isfinite(vec3_length(across)) || vec3_length(across) < 1e-3 * arm_upper_cm(a->rig))
        return usual;
    Vec3 square = vec3_unit_or(across, usual);
    return vec3_unit_or(vec3_add_scaled(usual, square, copysign(2, vec3_dot(square, usual))),
                        usual);
}

void arm_turntable_aim(Turntable *table, const Scene *scenes, size_t count, const Scene *a,
                       const Scene *b)
{
    Vec3 *held_cm = NULL;
    size_t held = 0;
    FOR_EACH (const Scene, scene, scenes, count) {
        ArmSolids arm = solids_of(scene);
        Solid figure[FIGURE_SOLIDS];
        place_figure(scene->rig, figure);
        *APPEND(held_cm, held) = figure[FIGURE_SOLIDS - 1].box.frame.origin_cm;
        FOR_EACH (const Solid, solid, arm.items, arm.count)
            for (int corner = 0; corner < SOLID_BOX_CORNERS; corner++)
                *APPEND(held_cm, held) = solid_box_corner(&solid->box, corner);
        if (scene->target)
            *APPEND(held_cm, held) = target_of(scene);
        if (scene->wall)
            *APPEND(held_cm, held) = socket_of(scene);
    }
    FOR_EACH (Vec3, point_cm, held_cm, held)
        *point_cm = solid_point(arm_framed_point_cm(scenes->rig, *point_cm));
    Ball ball = ball_round(held_cm, held);
    FOR_EACH (TurntableFrame, frame, table->frames, table->frame_count)
        frame->centre_cm = ball.centre_cm;
    table->radius_cm = fmax(ball.radius_cm, arm_upper_cm(scenes->rig));
    table->forward = solid_point(sight_of(a, b));
    table->up = vec3(0, 0, 1);
    free(held_cm);
}
