/* The rig's fifteen phalanges, from as many as the model has. */
#include "arm/clearance.h"
#include "arm/import/fit.h"

/* How far a node's own axis may be from the hinge that the hand's shape suggests, and still be
 * taken as the hinge. The shape says less about a thumb. */
#define FINGER_SNAP_DEG 15.0
#define THUMB_SNAP_DEG 30.0
/* Room between the strips of a mitten, as a share of their width. */
#define STRIP_GAP 0.05

/* Of the built-in curl angles, the least that easing leaves. */
enum { LEAST_PERCENT = 60 };

static Affine knuckle_frame(const Fit *fit, int finger)
{
    int part = arm_phalanx(finger, 0);
    Vec3 along = fit_frame(fit, part, vec3(0, 1, 0), 0).x;
    Vec3 closing = affine_vector(&fit->to_hand, fit->arm->closing[finger]);
    return fit_frame(fit, part, vec3_cross(along, closing),
                     finger == ARM_THUMB ? THUMB_SNAP_DEG : FINGER_SNAP_DEG);
}

/* The frame turned about its hinge until the finger lies in the plane of the hand. */
static Quat unbent(const Affine *frame)
{
    Vec3 x = vec3_unit_or(vec3_cross(frame->y, vec3(0, 0, 1)), frame->x);
    return quat_from_axes(x, frame->y, vec3_cross(x, frame->y));
}

static double last_bone_cm(const Fit *fit, int part, const Affine *frame, double joints_cm)
{
    Extent extent;
    bool is_solid = fit_extent(fit, part, frame, -INFINITY, INFINITY, &extent);
    return is_solid && extent.high.x > 0.1 * joints_cm ? extent.high.x : joints_cm;
}

/* A finger short of bones has its last one cut into equal phalanges. */
static void fit_finger(Fit *fit, int finger)
{
    const SourceArm *arm = fit->arm;
    ArmPart *parts = fit->rig.parts;
    int count = arm->phalanx_count[finger], first = arm_phalanx(finger, 0);
    Affine frame = knuckle_frame(fit, finger);
    parts[first].offset_cm = frame.origin;
    parts[first].rest =
        finger == ARM_THUMB ? quat_from_axes(frame.x, frame.y, frame.z) : unbent(&frame);
    for (int bone = 0; bone < count; bone++) {
        int part = first + bone, pieces = bone + 1 < count ? 1 : ARM_PHALANX_COUNT - bone;
        frame = fit_frame(fit, part, frame.y, 0);
        double length_cm = vec3_distance(source_joint_cm(arm, part), arm->bones[part].end_cm);
        if (bone + 1 == count)
            length_cm = last_bone_cm(fit, part, &frame, length_cm);
        double piece_cm = length_cm / pieces;
        for (int piece = 0; piece < pieces; piece++) {
            ArmBox *box = &parts[part + piece].box;
            *box = fit_box(fit, part, &frame, (ArmRange){piece * piece_cm, (piece + 1) * piece_cm},
                           pieces == 1, *box);
            if (bone + piece + 1 < ARM_PHALANX_COUNT)
                parts[part + piece + 1].offset_cm = vec3(piece_cm, 0, 0);
        }
        fit->rig.tip_cm[finger] = piece_cm;
        if (pieces > 1)
            text_addf(fit->notes, "the %s has %d of 3 bones, so '%s' was cut into %d phalanges\n",
                      arm_finger_names[finger], count, source_name(arm, part), pieces);
    }
}

/* The model's finger that is nearest in the row, on the thumb's side if two are. */
static int nearest_finger(const SourceArm *arm, int finger)
{
    for (int step = 0;; step++) {
        if (finger - step >= ARM_INDEX && arm->phalanx_count[finger - step])
            return finger - step;
        if (finger + step < ARM_FINGER_COUNT && arm->phalanx_count[finger + step])
            return finger + step;
    }
}

/* Cuts a finger lengthwise into the `count` fingers from `first`, evenly about its bones. */
static void share_finger(Fit *fit, int donor, int first, int count)
{
    ArmRig whole = fit->rig;
    const ArmPart *from = &whole.parts[arm_phalanx(donor, 0)];
    double low_cm = INFINITY, high_cm = -INFINITY;
    for (int k = 0; k < ARM_PHALANX_COUNT; k++) {
        low_cm = fmin(low_cm, from[k].box.centre_cm.y - from[k].box.half_cm.y);
        high_cm = fmax(high_cm, from[k].box.centre_cm.y + from[k].box.half_cm.y);
    }
    double width_cm = (high_cm - low_cm) / count;
    for (int strip = 0; strip < count; strip++) {
        ArmPart *to = &fit->rig.parts[arm_phalanx(first + strip, 0)];
        for (int k = 0; k < ARM_PHALANX_COUNT; k++) {
            to[k].offset_cm = from[k].offset_cm;
            to[k].box = from[k].box;
            to[k].box.centre_cm.y = (low_cm + high_cm) / 2;
            to[k].box.half_cm.y = (1 - STRIP_GAP) * width_cm / 2;
        }
        to->rest = from->rest;
        to->offset_cm = vec3_add_scaled(to->offset_cm, quat_rotate(to->rest, vec3(0, 1, 0)),
                                        (strip - (count - 1) / 2.0) * width_cm);
        fit->rig.tip_cm[first + strip] = whole.tip_cm[donor];
    }
    text_addf(fit->notes, "'%s' stands for the fingers from %s to %s, as %d strips side by side\n",
              source_name(fit->arm, arm_phalanx(donor, 0)), arm_finger_names[first],
              arm_finger_names[first + count - 1], count);
}

/* Turns the fingers together, so that the middle one lies along X and they keep their spread. */
static void align_fingers(ArmRig *rig, int middle)
{
    Vec3 along = quat_rotate(rig->parts[arm_phalanx(middle, 0)].rest, vec3(1, 0, 0));
    Quat turn = quat_about(vec3(0, 0, 1), -atan2(along.y, along.x));
    for (int finger = ARM_INDEX; finger < ARM_FINGER_COUNT; finger++) {
        Quat *rest = &rig->parts[arm_phalanx(finger, 0)].rest;
        *rest = quat_normalise(quat_mul(turn, *rest));
    }
}

static void place_built_in_thumb(Fit *fit)
{
    const ArmBox *palm = &fit->rig.parts[ARM_HAND].box;
    Vec3 *base = &fit->rig.parts[arm_phalanx(ARM_THUMB, 0)].offset_cm;
    base->y = palm->centre_cm.y - palm->half_cm.y;
    base->z = palm->centre_cm.z - palm->half_cm.z / 2;
    text_add(fit->notes, "it has no thumb, so the built-in one was put on the edge of the palm\n");
}

/* Skin has no gaps, but the flesh round a knuckle may belong to its finger rather than the hand. */
static void stretch_palm_to_knuckles(ArmRig *rig)
{
    ArmBox *box = &rig->parts[ARM_HAND].box;
    Vec3 low = vec3_sub(box->centre_cm, box->half_cm),
         high = vec3_add(box->centre_cm, box->half_cm);
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++) {
        Vec3 v = rig->parts[arm_phalanx(finger, 0)].offset_cm;
        low = vec3(low.x, fmin(low.y, v.y), fmin(low.z, v.z));
        high = vec3(high.x, fmax(high.y, v.y), fmax(high.z, v.z));
    }
    *box = extent_box((Extent){low, high});
}

/* How far toward the palm's side the fingertip is from its knuckle, at that share of a full curl.
 */
static double tip_drop_cm(const ArmRig *rig, int finger, double share)
{
    const ArmPart *parts = &rig->parts[arm_phalanx(finger, 0)];
    double angle_deg = 0, drop_cm = 0;
    for (int k = 0; k < ARM_PHALANX_COUNT; k++) {
        angle_deg += share * parts[k].curl_deg;
        drop_cm += sin(radians(angle_deg)) *
                   (k + 1 < ARM_PHALANX_COUNT ? parts[k + 1].offset_cm.x : rig->tip_cm[finger]);
    }
    return drop_cm;
}

static void scale_curl(ArmRig *rig, int finger, int percent)
{
    ArmPart *parts = &rig->parts[arm_phalanx(finger, 0)];
    for (int k = 0; k < ARM_PHALANX_COUNT; k++)
        parts[k].curl_deg = parts[k].curl_deg * percent / 100;
}

/* The built-in angles would drive a long last phalanx through the hand, so they are eased until the
 * tip stops at the palm, or as deep as it can if the palm is very thick. */
static void ease_curl(ArmRig *rig, int finger)
{
    ArmPart *parts = &rig->parts[arm_phalanx(finger, 0)];
    double palm_cm = fmin(parts->offset_cm.z - rig->effector_cm[ARM_PALM].z,
                          tip_drop_cm(rig, finger, LEAST_PERCENT / 100.0));
    int percent = 100;
    while (percent > LEAST_PERCENT && tip_drop_cm(rig, finger, percent / 100.0) < palm_cm)
        percent--;
    scale_curl(rig, finger, percent);
}

static bool thumb_is_in_fist(const ArmRig *rig, double thumb_curl)
{
    /* Room for the rounding of the rig's numbers. */
    const double most_cm = 0.9 * ARM_CLEARANCE_CM;
    Affine boxes[ARM_PART_COUNT];
    arm_boxes(rig, &(ArmPose){.finger_curl = {thumb_curl, 1, 1, 1, 1}}, boxes);
    return arm_thumb_finger_overlap(rig, boxes).depth_cm > most_cm;
}

/* The same for a rigid thumb that the built-in angles would drive into the closed fingers. */
static void ease_thumb(ArmRig *rig)
{
    int percent = LEAST_PERCENT;
    while (percent < 100 && !thumb_is_in_fist(rig, ARM_THUMB_FREE_CURL * (percent + 1) / 100))
        percent++;
    scale_curl(rig, ARM_THUMB, percent);
}

void fit_fingers(Fit *fit, int donor[ARM_FINGER_COUNT])
{
    const SourceArm *arm = fit->arm;
    ArmRig *rig = &fit->rig;
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++) {
        if (arm->phalanx_count[finger])
            fit_finger(fit, finger);
        donor[finger] = finger == ARM_THUMB ? ARM_THUMB : nearest_finger(arm, finger);
    }
    if (!arm->phalanx_count[ARM_THUMB]) {
        donor[ARM_THUMB] = -1;
        place_built_in_thumb(fit);
    }
    align_fingers(rig, donor[ARM_MIDDLE]);
    for (int first = ARM_INDEX, count; first < ARM_FINGER_COUNT; first += count) {
        for (count = 1; first + count < ARM_FINGER_COUNT && donor[first + count] == donor[first];)
            count++;
        if (count > 1)
            share_finger(fit, donor[first], first, count);
    }
    if (arm->is_skinned)
        stretch_palm_to_knuckles(rig);
    for (int finger = ARM_INDEX; finger < ARM_FINGER_COUNT; finger++)
        ease_curl(rig, finger);
    const ArmPart *middle = &rig->parts[arm_phalanx(ARM_MIDDLE, 0)];
    double length_cm = middle[1].offset_cm.x + middle[2].offset_cm.x + rig->tip_cm[ARM_MIDDLE];
    rig->effector_cm[ARM_FINGERTIP] = vec3_add(middle->offset_cm, vec3(length_cm, 0, 0));
    if (!arm->is_skinned)
        ease_thumb(rig);
}
