/* The sample's skeleton, and the smooth weights that bind a point to it. */
#include <string.h>

#include "sample/sample_stages.h"

typedef struct DigitShape {
    const char *name;
    Vec3 base_cm;
    Vec3 heading, tip_heading; /* of the first phalanx, and of the other two */
    Vec3 flex_axis;
    double length_cm[SAMPLE_PHALANGES];
    double tip_roll_deg; /* turns the last two phalanges, so that a thumb closes over a fist */
} DigitShape;

/* clang-format off */
static const DigitShape shapes[SAMPLE_DIGITS] = {
    {"thumb",  {2.2, -0.6,  2.0}, {0.72, -0.36, 0.62}, {0.80, -0.38, 0.46}, {0.5, 0.86, 0}, {4.6, 3.2, 2.7}, -24},
    {"index",  {9.4,  0.1,  2.9}, {1, 0,  0.10}, {1, 0,  0.10}, {0,  0.07, -1}, {4.0, 2.5, 2.3}},
    {"middle", {9.7,  0.3,  0.8}, {1, 0,  0.01}, {1, 0,  0.01}, {0,  0.00, -1}, {4.3, 2.8, 2.4}},
    {"ring",   {9.3,  0.1, -1.2}, {1, 0, -0.07}, {1, 0, -0.07}, {0, -0.01, -1}, {4.1, 2.7, 2.3}},
    {"pinky",  {8.5, -0.2, -3.0}, {1, 0, -0.18}, {1, 0, -0.18}, {0, -0.07, -1}, {3.3, 2.1, 2.1}},
};
static const DigitShape mitten =
    {"index",  {9.3,  0.1,  0.0}, {1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {4.0, 2.7, 2.4}};
/* clang-format on */

/* Rotation vectors in degrees, inside the default ranges of the joints. */
static const Vec3 thumb_grab_deg[SAMPLE_PHALANGES] = {{10, 0, 28}, {50, 0, 0}, {45, 0, 0}};
static const Vec3 finger_grab_deg[SAMPLE_PHALANGES] = {{72, 0, 0}, {86, 0, 0}, {55, 0, 0}};
static const Vec3 wrist_wave_deg = {18, 0, 0};

static const Vec3 wrist_m = {SAMPLE_WRIST_X_CM / 100.0, SAMPLE_WRIST_Y_CM / 100.0, 0};

Vec3 sample_to_scene(Vec3 point_cm, double scale)
{
    return vec3_scale(vec3_add_scaled(wrist_m, point_cm, 0.01), scale);
}

static SampleDigit make_digit(const DigitShape *shape)
{
    SampleDigit digit = {0};
    Vec3 origin = shape->base_cm;
    for (int k = 0; k <= SAMPLE_PHALANGES; k++) {
        Vec3 y = vec3_unit_or(k ? shape->tip_heading : shape->heading, vec3(1, 0, 0));
        Vec3 x = vec3_unit_or(vec3_reject(shape->flex_axis, y), vec3(0, 0, -1));
        x = quat_rotate(quat_about(y, radians(k ? shape->tip_roll_deg : 0)), x);
        digit.frames[k] = (Affine){x, y, vec3_cross(x, y), origin};
        if (k < SAMPLE_PHALANGES) {
            origin = vec3_add_scaled(origin, y, shape->length_cm[k]);
            digit.along_cm[k + 1] = digit.along_cm[k] + shape->length_cm[k];
        }
    }
    return digit;
}

static Quat turn_from(Vec3 turn_deg)
{
    return quat_from_rotation_vector(vec3_scale(turn_deg, radians(1)));
}

int sample_add_joint(SampleBody *body, const char *name, int parent, Vec3 position, Quat rotation)
{
    SampleJoint *joint = &body->joints[body->joint_count];
    *joint = (SampleJoint){"", parent, position, rotation, quat_identity(), quat_identity()};
    text_put(joint->name, sizeof joint->name, "%s", name);
    return body->joint_count++;
}

static void add_digit(SampleRig *rig, int d, double scale, SampleBody *body)
{
    const DigitShape *shape = rig->fused && d != SAMPLE_THUMB ? &mitten : &shapes[d];
    const Vec3 *grab_deg = d == SAMPLE_THUMB ? thumb_grab_deg : finger_grab_deg;
    rig->digits[d] = make_digit(shape);
    rig->digits[d].first_joint = body->joint_count;
    int joint = rig->wrist;
    for (int k = 0; k <= SAMPLE_PHALANGES; k++) {
        const Affine *frame = &rig->digits[d].frames[k];
        char name[sizeof body->joints[0].name];
        text_put(name, sizeof name, "%s_%02d%s_l", shape->name, k + 1,
                 k == SAMPLE_PHALANGES ? "_leaf" : "");
        joint = sample_add_joint(body, name, joint, sample_to_scene(frame->origin, scale),
                                 quat_from_axes(frame->x, frame->y, frame->z));
        if (k < SAMPLE_PHALANGES)
            body->joints[joint].grab = turn_from(grab_deg[k]);
    }
}

/* Reflects the scene in X and the joint in its own X, so that +X flexes on both sides. */
static Quat mirrored(Quat q)
{
    return (Quat){q.x, -q.y, -q.z, q.w};
}

static void add_right_side(int first, int count, SampleBody *body)
{
    for (int j = first; j < first + count; j++) {
        SampleJoint joint = body->joints[j];
        joint.name[strlen(joint.name) - 1] = 'r';
        joint.parent += joint.parent >= first ? count : 0;
        joint.position.x = -joint.position.x;
        joint.rotation = mirrored(joint.rotation);
        joint.grab = mirrored(joint.grab);
        joint.wave = mirrored(joint.wave);
        body->joints[body->joint_count++] = joint;
    }
}

static int add_bare_spine(double scale, SampleRig *rig, SampleBody *body)
{
    int root = sample_add_joint(body, "root", -1, vec3(0, 0, 0), quat_identity());
    int spine = sample_add_joint(body, "spine_01", root, vec3(0, 1.1 * scale, 0), quat_identity());
    rig->first_left = body->joint_count;
    return spine;
}

void sample_rig_make(SampleVariant variant, double scale, SampleRig *rig, SampleBody *body)
{
    *rig = (SampleRig){sample_is_fused(variant), variant == SAMPLE_PAW, variant >= SAMPLE_FIGURE};
    rig->digit_count = rig->fused ? 2 : SAMPLE_DIGITS;
    Quat outward = quat_about(vec3(0, 0, 1), -PI / 2);
    int above =
        rig->figure ? figure_add_joints(scale, rig, body) : add_bare_spine(scale, rig, body);
    int shoulder = sample_add_joint(
        body, "upperarm_l", above, sample_to_scene(vec3(SAMPLE_SHOULDER_CM, 0, 0), scale), outward);
    rig->forearm = sample_add_joint(body, "lowerarm_l", shoulder,
                                    sample_to_scene(vec3(SAMPLE_ELBOW_CM, 0, 0), scale), outward);
    rig->wrist =
        sample_add_joint(body, "hand_l", rig->forearm, vec3_scale(wrist_m, scale), outward);
    body->joints[rig->wrist].wave = turn_from(wrist_wave_deg);
    for (int d = 0; d < rig->digit_count; d++)
        add_digit(rig, d, scale, body);
    rig->arm_joints = body->joint_count - rig->first_left;
    add_right_side(rig->first_left, rig->arm_joints, body);
}

static double past_joint_cm(const SampleDigit *digit, int k, Vec3 point_cm)
{
    return vec3_dot(vec3_sub(point_cm, digit->frames[k].origin), digit->frames[k].y);
}

double sample_along_cm(const SampleDigit *digit, Vec3 point_cm)
{
    return digit->along_cm[1] + past_joint_cm(digit, 1, point_cm);
}

/* Lowering the kept weights by the first one dropped keeps them continuous over the surface. */
void sample_keep_strongest(double *weights, double least, SampleBody *body, size_t vertex)
{
    int bones[SAMPLE_INFLUENCES + 1];
    double kept[SAMPLE_INFLUENCES + 1], sum = 0;
    for (int i = 0; i <= SAMPLE_INFLUENCES; i++) {
        bones[i] = 0;
        for (int j = 1; j < body->joint_count; j++)
            bones[i] = weights[j] > weights[bones[i]] ? j : bones[i];
        kept[i] = weights[bones[i]];
        weights[bones[i]] = 0;
    }
    double cut = fmax(kept[SAMPLE_INFLUENCES], least);
    for (int i = 0; i < SAMPLE_INFLUENCES; i++) {
        kept[i] = kept[i] > cut ? kept[i] - cut : 0;
        sum += kept[i];
    }
    for (int i = 0; i < SAMPLE_INFLUENCES; i++) {
        body->weights[vertex][i] = kept[i] / sum;
        body->bones[vertex][i] = kept[i] > 0 ? bones[i] : 0;
    }
}

void sample_weigh(const SampleRig *rig, const SamplePoint *point, double slip_cm, bool right,
                  SampleBody *body, size_t vertex)
{
    static const double thumb_reach_cm[SAMPLE_PHALANGES] = {2.0, 1.3, 0.9};
    static const double finger_reach_cm[SAMPLE_PHALANGES] = {1.4, 0.9, 0.75};
    double weights[SAMPLE_MAX_JOINTS] = {0};
    double hand = sample_passed(point->position_cm.x, 2.6);
    weights[rig->forearm] = 1 - hand;
    for (int d = 0; d < rig->digit_count; d++) {
        const SampleDigit *digit = &rig->digits[d];
        const double *reach_cm = d == SAMPLE_THUMB ? thumb_reach_cm : finger_reach_cm;
        double left = hand * point->share[d];
        int joint = rig->wrist;
        for (int k = 0; k < SAMPLE_PHALANGES && left > 0; k++) {
            double past_cm = past_joint_cm(digit, k, point->position_cm) + slip_cm;
            double onward = left * sample_passed(past_cm, reach_cm[k]);
            if (k == 1) /* webbing follows a digit's first joint only */
                onward *= smoothstep(2 * point->share[d] - 0.9);
            weights[joint] += left - onward;
            left = onward;
            joint = digit->first_joint + k;
        }
        weights[joint] += left;
    }
    if (rig->figure)
        figure_weigh(rig, point, weights);
    sample_keep_strongest(weights, 1e-4, body, vertex);
    for (int i = 0; right && i < SAMPLE_INFLUENCES; i++)
        if (body->bones[vertex][i] >= rig->first_left)
            body->bones[vertex][i] += rig->arm_joints;
}
