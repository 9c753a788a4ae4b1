/* The rig's parts from the shoulder to the hand. */
#include "arm/import/fit.h"

#include "arm/mount.h"

/* Rigid parts are modelled square to their own axes, which any roll is within this of. */
#define ANY_ROLL_DEG 45.0
#define ALONG_BONE_DEG 2.0

static Vec3 square_unit(Vec3 v, Vec3 axis)
{
    return vec3_unit_or(vec3_reject(v, axis), vec3_any_square(axis));
}

static double bone_cm(const SourceArm *arm, int part)
{
    return vec3_distance(arm->bones[part].frame.origin, arm->bones[part].end_cm);
}

Affine fit_frame(const Fit *fit, int part, Vec3 y, double snap_deg)
{
    const SourceBone *bone = &fit->arm->bones[part];
    Affine own = affine_mul(&fit->to_hand, &bone->frame);
    Vec3 x = vec3_unit_or(vec3_sub(affine_point(&fit->to_hand, bone->end_cm), own.origin),
                          vec3(1, 0, 0));
    y = square_unit(y, x);
    const Vec3 axes[] = {own.x, own.y, own.z};
    Vec3 nearest = y;
    bool runs_along = false;
    for (int i = 0; i < 6; i++) {
        Vec3 axis = vec3_scale(axes[i / 2], i % 2 ? -1 : 1);
        runs_along |= degrees(vec3_angle_rad(axis, x)) < ALONG_BONE_DEG;
        if (degrees(vec3_angle_rad(axis, y)) < snap_deg)
            nearest = axis;
    }
    y = runs_along ? square_unit(nearest, x) : y;
    return (Affine){x, y, vec3_cross(x, y), own.origin};
}

static void extend(Extent *extent, Vec3 v)
{
    extent->low =
        vec3(fmin(extent->low.x, v.x), fmin(extent->low.y, v.y), fmin(extent->low.z, v.z));
    extent->high =
        vec3(fmax(extent->high.x, v.x), fmax(extent->high.y, v.y), fmax(extent->high.z, v.z));
}

bool fit_extent(const Fit *fit, int part, const Affine *frame, double from_cm, double to_cm,
                Extent *extent)
{
    const SourceBone *bone = &fit->arm->bones[part];
    Affine inverse = affine_inverse(frame), to_bone = affine_mul(&inverse, &fit->to_hand);
    *extent = (Extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < bone->point_count; i++) {
        Vec3 point = affine_point(&to_bone, bone->points_cm[i]);
        if (point.x >= from_cm && point.x <= to_cm)
            extend(extent, point);
    }
    Vec3 size = vec3_sub(extent->high, extent->low);
    return fmin(size.y, size.z) > 0.01 * fmax(size.y, size.z) && size.y > 0;
}

ArmBox extent_box(Extent extent)
{
    return (ArmBox){vec3_lerp(extent.low, extent.high, 0.5),
                    vec3_scale(vec3_sub(extent.high, extent.low), 0.5)};
}

ArmBox fit_box(Fit *fit, int part, const Affine *frame, ArmRange stretch_cm, bool is_whole,
               ArmBox stand_in)
{
    double length_cm = stretch_cm.max - stretch_cm.min;
    bool is_first = stretch_cm.min == 0;
    /* What lies beyond the bone's ends goes to the stretches there. */
    double from_cm = is_first ? -INFINITY : stretch_cm.min;
    bool is_last = is_whole || stretch_cm.max > 0.999 * bone_cm(fit->arm, part);
    double to_cm = is_last ? INFINITY : stretch_cm.max;
    Extent extent;
    ArmBox box = stand_in;
    if (fit_extent(fit, part, frame, from_cm, to_cm, &extent) ||
        fit_extent(fit, part, frame, -INFINITY, INFINITY, &extent)) {
        box = extent_box(extent);
        if (is_whole && !fit->arm->is_skinned)
            return box;
    } else if (is_first) {
        text_addf(&fit->hollow, "%s'%s'", fit->hollow.length ? ", " : "",
                  source_name(fit->arm, part));
    }
    box.centre_cm.x = box.half_cm.x = length_cm / 2;
    return box;
}

static Affine hand_space(const SourceArm *arm)
{
    const SourceBone *hand = &arm->bones[ARM_HAND];
    Vec3 x = vec3_unit_or(vec3_sub(hand->end_cm, hand->frame.origin), arm->hand->forward);
    Vec3 y = square_unit(vec3_scale(arm->hand->thumbward, -1), x);
    /* The model's axes are right-handed, and a right arm's are not. */
    Vec3 z = vec3_scale(vec3_cross(x, y), arm->side == ARM_RIGHT ? -1 : 1);
    return affine_inverse(&(Affine){x, y, z, hand->frame.origin});
}

/* The Y of `frame`, swung the shortest way to lie across the bone. */
static Vec3 carried_y(const Fit *fit, const Affine *frame, int part)
{
    Affine plain = fit_frame(fit, part, frame->y, 0);
    return quat_rotate(quat_between(frame->x, plain.x), frame->y);
}

static void fit_rod(Fit *fit, const Affine *forearm)
{
    ArmPart *rod = &fit->rig.parts[ARM_ROD];
    Affine frame = *forearm, inverse = affine_inverse(forearm);
    frame.origin = affine_point(&fit->to_hand, source_joint_cm(fit->arm, ARM_ROD));
    Extent extent;
    if (fit_extent(fit, ARM_ROD, &frame, -INFINITY, INFINITY, &extent)) {
        rod->offset_cm = affine_point(&inverse, frame.origin);
        rod->box = extent_box(extent);
        return;
    }
    /* A thin one, just under the skin, where it can meet nothing that the forearm does not. */
    const ArmBox *box = &fit->rig.parts[ARM_FOREARM].box;
    rod->box.half_cm.y = rod->box.half_cm.z = 0.05 * fmin(box->half_cm.y, box->half_cm.z);
    rod->offset_cm.y = box->centre_cm.y;
    rod->offset_cm.z = box->centre_cm.z - box->half_cm.z + rod->box.half_cm.z;
    text_add(fit->notes, "it has no piston rod, so a thin one lies inside the forearm\n");
}

static void fit_arm(Fit *fit)
{
    const SourceArm *arm = fit->arm;
    ArmPart *parts = fit->rig.parts;
    double snap_deg = arm->is_skinned ? 0 : ANY_ROLL_DEG;
    Affine hand = affine_identity();
    Affine forearm = fit_frame(fit, ARM_FOREARM, carried_y(fit, &hand, ARM_FOREARM), snap_deg);
    Affine upper = fit_frame(fit, ARM_UPPER_ARM, carried_y(fit, &forearm, ARM_UPPER_ARM), snap_deg);
    parts[ARM_UPPER_ARM].box =
        fit_box(fit, ARM_UPPER_ARM, &upper, (ArmRange){0, bone_cm(arm, ARM_UPPER_ARM)}, true,
                parts[ARM_UPPER_ARM].box);

    double lower_cm = bone_cm(arm, ARM_FOREARM);
    bool has_wrist = source_has(arm, ARM_WRIST) && bone_cm(arm, ARM_WRIST) > 0.001 * lower_cm;
    if (has_wrist) {
        Affine wrist = fit_frame(fit, ARM_WRIST, forearm.y, snap_deg);
        parts[ARM_HAND].offset_cm.x = vec3_dot(vec3_scale(wrist.origin, -1), forearm.x);
        parts[ARM_WRIST].offset_cm.x = lower_cm - parts[ARM_HAND].offset_cm.x;
        parts[ARM_WRIST].box =
            fit_box(fit, ARM_WRIST, &wrist, (ArmRange){0, bone_cm(arm, ARM_WRIST)}, true,
                    parts[ARM_WRIST].box);
    }
    double wrist_cm = parts[ARM_WRIST].offset_cm.x;
    if (!has_wrist)
        parts[ARM_WRIST].box = fit_box(fit, ARM_FOREARM, &forearm, (ArmRange){wrist_cm, lower_cm},
                                       false, parts[ARM_WRIST].box);
    parts[ARM_FOREARM].box = fit_box(fit, ARM_FOREARM, &forearm, (ArmRange){0, wrist_cm}, has_wrist,
                                     parts[ARM_FOREARM].box);
    fit_rod(fit, &forearm);
}

/* The palm's centre keeps its place between the pivot and the knuckles. */
static void fit_palm(Fit *fit)
{
    ArmRig *rig = &fit->rig;
    double length_cm = bone_cm(fit->arm, ARM_HAND);
    Affine frame = affine_identity();
    ArmBox *box = &rig->parts[ARM_HAND].box;
    *box = fit_box(fit, ARM_HAND, &frame, (ArmRange){0, length_cm}, true, *box);
    rig->effector_cm[ARM_PALM].x *= length_cm / rig->parts[arm_phalanx(ARM_MIDDLE, 0)].offset_cm.x;
    rig->effector_cm[ARM_PALM].z = box->centre_cm.z - box->half_cm.z;
}

/* To a micrometre, which is as much as a model's floats hold. */
static Vec3 rounded(Vec3 v)
{
    return vec3(round(v.x * 1e4) / 1e4 + 0.0, round(v.y * 1e4) / 1e4 + 0.0,
                round(v.z * 1e4) / 1e4 + 0.0);
}

static void round_rig(ArmRig *rig)
{
    for (int id = 0; id < ARM_PART_COUNT; id++) {
        ArmPart *part = &rig->parts[id];
        part->offset_cm = rounded(part->offset_cm);
        part->box = (ArmBox){rounded(part->box.centre_cm), rounded(part->box.half_cm)};
        if (quat_angle_rad(part->rest) < 1e-5)
            part->rest = quat_identity();
    }
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        rig->tip_cm[finger] = rounded(vec3(rig->tip_cm[finger], 0, 0)).x;
    for (int effector = 0; effector < ARM_EFFECTOR_COUNT; effector++)
        rig->effector_cm[effector] = rounded(rig->effector_cm[effector]);
    rig->rod_stroke_cm = rounded(vec3(rig->rod_stroke_cm, 0, 0)).x;
}

ArmRig import_fit(const SourceArm *arm, int donor[ARM_FINGER_COUNT], Text *notes)
{
    ArmRig model = arm_rig_default();
    double hand_scale =
        bone_cm(arm, ARM_HAND) / model.parts[arm_phalanx(ARM_MIDDLE, 0)].offset_cm.x;
    ArmMeasurements size = {bone_cm(arm, ARM_UPPER_ARM), bone_cm(arm, ARM_FOREARM),
                            hand_scale * vec3_length(model.effector_cm[ARM_FINGERTIP])};
    Fit fit = {arm, hand_space(arm), arm_rig_resized(&model, size), notes};
    fit.rig.side = arm->side;
    fit.rig.soft = arm->is_skinned;
    fit.rig.palm_piece_count = 0; /* the built-in socket is not where this thumb is */
    fit_arm(&fit);
    fit_palm(&fit);
    fit_fingers(&fit, donor);
    round_rig(&fit.rig);
    /* It takes the fitted hand's length. */
    fit.rig.view = arm_view_scaled(model.view, arm_scene_scale(&fit.rig));
    if (fit.hollow.length)
        text_addf(notes, "boxes have the built-in thickness where a bone owns nothing solid: %s\n",
                  fit.hollow.data);
    text_free(&fit.hollow);
    return fit.rig;
}
