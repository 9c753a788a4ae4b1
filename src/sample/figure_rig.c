/* A figure's spine, leg and collarbone, and the smooth weights of all above its forearm. */
#include "sample/sample_stages.h"

enum { ROOT, PELVIS, WAIST, RIBS, CHEST, NECK, HEAD, THIGH, CALF, FOOT, COLLARBONE, UPPER_ARM };

static const struct {
    const char *name;
    int parent;
    Vec3 scene_cm;
    double reach_cm; /* of its blend with its parent, above and below it */
} joints[UPPER_ARM] = {
    [ROOT] = {"root", -1},
    [PELVIS] = {"pelvis", ROOT, {0, 95, 0}},
    [WAIST] = {"spine_01", PELVIS, {0, 105, 0}, 8},
    [RIBS] = {"spine_02", WAIST, {0, 117, 0}, 8},
    [CHEST] = {"spine_03", RIBS, {0, 129, 0}, 8},
    [NECK] = {"neck_01", CHEST, {0, 152, 0}, 3},
    [HEAD] = {"head", NECK, {0, 159, 0.5}, 3},
    [THIGH] = {"thigh_l", PELVIS, {9.5, 90, 0}},
    [CALF] = {"calf_l", THIGH, {10, 50, 0}, 7},
    [FOOT] = {"foot_l", CALF, {10, 9, 0}, 4},
    [COLLARBONE] = {"clavicle_l", CHEST, {2.5, 144, 2}},
};

int figure_add_joints(double scale, SampleRig *rig, SampleBody *body)
{
    for (int j = 0; j < UPPER_ARM; j++) {
        double roll = j == COLLARBONE ? -PI / 2 : j >= THIGH ? PI : 0; /* Y runs along the bone */
        sample_add_joint(body, joints[j].name, joints[j].parent,
                         vec3_scale(joints[j].scene_cm, 0.01 * scale),
                         quat_about(vec3(0, 0, 1), roll));
    }
    rig->first_left = THIGH;
    return COLLARBONE;
}

static void hand_on(double *weights, int from, int to, double part)
{
    double moved = weights[from] * part;
    weights[from] -= moved;
    weights[to] += moved;
}

/* Along a chain that runs up (+1) or down (-1). */
static void share_by_height(double *weights, int first, int last, double y_cm, int direction)
{
    for (int j = first + 1; j <= last; j++)
        hand_on(weights, j - 1, j,
                sample_passed(direction * (y_cm - joints[j].scene_cm.y), joints[j].reach_cm));
}

void figure_weigh(const SampleRig *rig, const SamplePoint *point, double *weights)
{
    Vec3 p = vec3_add(point->position_cm, vec3(SAMPLE_WRIST_X_CM, SAMPLE_WRIST_Y_CM, 0));
    hand_on(weights, rig->forearm, UPPER_ARM,
            sample_passed(SAMPLE_ELBOW_CM - point->position_cm.x, 5));
    /* The two halves meet at the midline, so no bone of one side has weight there. */
    hand_on(weights, UPPER_ARM, PELVIS, 1 - (1 - point->trunk) * smoothstep(p.x / 3));
    if (p.y < joints[WAIST].scene_cm.y)
        hand_on(weights, UPPER_ARM, THIGH, 1);
    share_by_height(weights, THIGH, FOOT, p.y, -1);
    share_by_height(weights, PELVIS, HEAD, p.y, 1);
    hand_on(weights, CHEST, COLLARBONE, sample_passed(p.x - 9, 8) * sample_passed(p.y - 138, 9));
}
