/* Holds a rig against the model that it came from. The rig is placed by forward kinematics, and
 * compared by what neither straightening nor a change of axes can alter: distances between joints,
 * signed volumes, and distances from a bone's line. */
#include "arm/import/source.h"
#include "arm/kinematics.h"

/* Well above the micrometre to which the rig's numbers are rounded. */
#define TOLERANCE_CM 0.01
/* How far from the forearm's line, as a share of its length, a wrist may be moved onto it. */
#define WRIST_SHARE 0.02
/* Fingers at rest may lean back a little, but not this far. */
#define BENT_BACK_DEG 35.0

typedef struct Verifier {
    const SourceArm *arm;
    const int *donor;
    const ArmRig *rig;
    ArmPlacement rest;
    double worst_cm;
    Error *error;
} Verifier;

/* Where the rig has one of the model's joints. That of a shared finger is amid its strips. */
static Vec3 rig_joint_cm(const Verifier *verifier, const ArmPlacement *placement, int part)
{
    if (part < ARM_FIRST_PHALANX)
        return placement->parts[part].origin_cm;
    int number = part - ARM_FIRST_PHALANX, count = 0;
    Vec3 sum = {0};
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++) {
        if (verifier->donor[finger] == number / ARM_PHALANX_COUNT) {
            sum = vec3_add(
                sum, placement->parts[arm_phalanx(finger, number % ARM_PHALANX_COUNT)].origin_cm);
            count++;
        }
    }
    return vec3_scale(sum, 1.0 / count);
}

static bool check_distance(Verifier *verifier, int a, int b)
{
    const SourceArm *arm = verifier->arm;
    if (!source_has(arm, a) || !source_has(arm, b))
        return true;
    double model_cm = vec3_distance(source_joint_cm(arm, a), source_joint_cm(arm, b));
    double rig_cm = vec3_distance(rig_joint_cm(verifier, &verifier->rest, a),
                                  rig_joint_cm(verifier, &verifier->rest, b));
    verifier->worst_cm = worse(verifier->worst_cm, fabs(model_cm - rig_cm));
    return fabs(model_cm - rig_cm) <= TOLERANCE_CM ||
           error_set(verifier->error, "'%s' to '%s' is %.3f cm in the model and %.3f cm in the rig",
                     source_name(arm, a), source_name(arm, b), model_cm, rig_cm);
}

static bool check_distances(Verifier *verifier)
{
    bool ok = check_distance(verifier, ARM_UPPER_ARM, ARM_FOREARM) &&
              check_distance(verifier, ARM_FOREARM, ARM_HAND);
    for (int finger = 0; ok && finger < ARM_FINGER_COUNT; finger++) {
        int knuckle = arm_phalanx(finger, 0);
        ok = check_distance(verifier, ARM_HAND, knuckle) &&
             check_distance(verifier, knuckle, knuckle + 1) &&
             check_distance(verifier, knuckle + 1, knuckle + 2);
        for (int other = 0; ok && other < finger; other++)
            ok = check_distance(verifier, arm_phalanx(other, 0), knuckle) &&
                 (other != ARM_THUMB || check_distance(verifier, arm_phalanx(other, 1), knuckle));
    }
    return ok;
}

static double from_line_cm(Vec3 point, Vec3 start, Vec3 end)
{
    Vec3 line = vec3_sub(end, start);
    return vec3_length(vec3_cross(vec3_sub(point, start), line)) / vec3_length(line);
}

static bool check_wrist(const Verifier *verifier)
{
    const SourceArm *arm = verifier->arm;
    if (!source_has(arm, ARM_WRIST))
        return true;
    double off_cm = from_line_cm(source_joint_cm(arm, ARM_WRIST), source_joint_cm(arm, ARM_FOREARM),
                                 source_joint_cm(arm, ARM_HAND));
    return off_cm <= WRIST_SHARE * arm_lower_cm(verifier->rig) ||
           error_set(verifier->error,
                     "'%s' is %.2f cm off the line from the elbow to the hand, and a rig's wrist "
                     "only rolls; straighten it, or rename it if it is no joint",
                     source_name(arm, ARM_WRIST), off_cm);
}

static double volume(Vec3 origin, Vec3 a, Vec3 b, Vec3 c)
{
    return vec3_dot(vec3_sub(a, origin), vec3_cross(vec3_sub(b, origin), vec3_sub(c, origin)));
}

/* Distances cannot tell a hand from its mirror image. The signed volume of the pivot, two knuckles
 * and a joint of the thumb can: it changes sign between the model's axes and arm space. */
static bool check_not_mirrored(const Verifier *verifier)
{
    const SourceArm *arm = verifier->arm;
    int thumb = arm_phalanx(ARM_THUMB, 0), first = verifier->donor[ARM_INDEX];
    int last = verifier->donor[ARM_LITTLE];
    const int parts[] = {ARM_HAND, arm_phalanx(first, 0),
                         first == last ? thumb : (int)arm_phalanx(last, 0),
                         thumb + (arm->phalanx_count[ARM_THUMB] > 1)};
    if (!source_has(arm, thumb))
        return true;
    Vec3 model[4], rig[4];
    for (int i = 0; i < 4; i++) {
        model[i] = source_joint_cm(arm, parts[i]);
        rig[i] = rig_joint_cm(verifier, &verifier->rest, parts[i]);
    }
    double sum =
        volume(model[0], model[1], model[2], model[3]) + volume(rig[0], rig[1], rig[2], rig[3]);
    return fabs(sum) <= TOLERANCE_CM * pow(vec3_distance(model[0], model[1]), 2) ||
           error_set(verifier->error, "the rig is the mirror image of '%s'",
                     source_name(arm, ARM_HAND));
}

/* The model's thumb must be beside its index finger, and its fingers must not rest bent away from
 * the side that the rig closes them to. */
static bool check_anatomy(const Verifier *verifier)
{
    const SourceArm *arm = verifier->arm;
    const Vec3 *tips = verifier->rest.tip_cm;
    if (vec3_distance(tips[ARM_THUMB], verifier->rest.parts[arm_phalanx(ARM_INDEX, 0)].origin_cm) >
        vec3_distance(tips[ARM_THUMB], verifier->rest.parts[arm_phalanx(ARM_LITTLE, 0)].origin_cm))
        return error_set(verifier->error,
                         "the thumb of '%s' is nearer its little finger than its index; check the "
                         "fingers' names, or list them with --hands",
                         source_name(arm, ARM_HAND));
    int first = verifier->donor[ARM_INDEX], last = verifier->donor[ARM_LITTLE];
    if (first == last)
        return true;
    Vec3 pivot = source_joint_cm(arm, ARM_HAND);
    Vec3 normal = vec3_cross(vec3_sub(source_joint_cm(arm, arm_phalanx(first, 0)), pivot),
                             vec3_sub(source_joint_cm(arm, arm_phalanx(last, 0)), pivot));
    Vec3 palmward = vec3_scale(normal, verifier->rig->side == ARM_RIGHT ? 1 : -1);
    for (int finger = first; finger <= last; finger++) {
        if (!arm->phalanx_count[finger])
            continue;
        int knuckle = arm_phalanx(finger, 0);
        Vec3 reach = vec3_sub(arm->bones[knuckle + arm->phalanx_count[finger] - 1].end_cm,
                              source_joint_cm(arm, knuckle));
        double back_deg = degrees(vec3_angle_rad(reach, palmward)) - 90;
        if (back_deg > BENT_BACK_DEG)
            return error_set(verifier->error,
                             "'%s' is bent %.0f degrees away from what would be the palm of a %s "
                             "hand; export the hand flat or relaxed",
                             source_name(arm, knuckle), back_deg,
                             arm_side_names[verifier->rig->side]);
    }
    return true;
}

/* How far a box reaches from its part's X axis, to the side and to a corner. */
static ArmRange box_reach_cm(const ArmBox *box)
{
    double y = fabs(box->centre_cm.y) + box->half_cm.y, z = fabs(box->centre_cm.z) + box->half_cm.z;
    return (ArmRange){fmax(y, z), hypot(y, z)};
}

/* A tight box has a face on the geometry, so the furthest point from the bone's line is no nearer
 * than any face and no further than a corner. `parts` are those that the bone became. */
static bool check_box(const Verifier *verifier, int bone_part, int part_count)
{
    const SourceBone *bone = &verifier->arm->bones[bone_part];
    double model_cm = 0;
    for (size_t i = 0; i < bone->point_count; i++)
        model_cm =
            fmax(model_cm, from_line_cm(bone->points_cm[i], bone->frame.origin, bone->end_cm));
    ArmRange reach = {0};
    for (int part = bone_part; part < bone_part + part_count; part++) {
        ArmRange own = box_reach_cm(&verifier->rig->parts[part].box);
        reach = (ArmRange){fmax(reach.min, own.min), fmax(reach.max, own.max)};
    }
    /* A few points may be flat and get a stand-in, and a palm may be stretched to its knuckles. */
    bool may_be_loose =
        bone->point_count < 8 || (bone_part == ARM_HAND && verifier->arm->is_skinned);
    if (bone->point_count < 4 || (model_cm <= reach.max + TOLERANCE_CM &&
                                  (may_be_loose || model_cm >= reach.min - TOLERANCE_CM)))
        return true;
    return error_set(verifier->error,
                     "the geometry of '%s' reaches %.2f cm from the bone, and its box from %.2f to "
                     "%.2f cm; check that it is solid, and that it belongs to that bone",
                     source_name(verifier->arm, bone_part), model_cm, reach.min, reach.max);
}

static bool check_boxes(const Verifier *verifier)
{
    const SourceArm *arm = verifier->arm;
    bool ok = check_box(verifier, ARM_UPPER_ARM, 1) && check_box(verifier, ARM_HAND, 1) &&
              check_box(verifier, ARM_FOREARM, arm->bones[ARM_WRIST].point_count ? 1 : 2);
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++) {
        int strips = 0, count = arm->phalanx_count[finger];
        for (int other = 0; other < ARM_FINGER_COUNT; other++)
            strips += verifier->donor[other] == finger;
        for (int k = 0; ok && strips == 1 && k < count; k++)
            ok = check_box(verifier, arm_phalanx(finger, k),
                           k + 1 < count ? 1 : ARM_PHALANX_COUNT - k);
    }
    return ok;
}

bool import_verify(const SourceArm *arm, const int donor[ARM_FINGER_COUNT], const ArmRig *rig,
                   double *worst_cm, Error *error)
{
    Verifier verifier = {arm, donor, rig, .error = error};
    arm_place(rig, &(ArmPose){0}, &verifier.rest);
    bool ok = check_wrist(&verifier) && check_distances(&verifier) &&
              check_not_mirrored(&verifier) && check_anatomy(&verifier) && check_boxes(&verifier);
    *worst_cm = verifier.worst_cm;
    return ok;
}
