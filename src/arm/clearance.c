#include "arm/clearance.h"

#include "arm/capsule.h"
#include "arm/mount.h"
#include "base/inline.h"

/* Edges nearer to parallel than this add no direction that the faces do not give. */
#define PARALLEL_SINE 1e-9

static double overlap_along(const Affine *a, const Affine *b, Vec3 direction)
{
    return box_extent(a, direction) + box_extent(b, direction) -
           fabs(vec3_dot(vec3_sub(a->origin, b->origin), direction));
}

static bool is_solid(const Affine *box)
{
    return box_is_finite(box) && isnormal(affine_determinant(box));
}

static Vec3 unit(Vec3 v)
{
    return vec3_scale(v, 1 / vec3_length(v));
}

/* The moves that leave the boxes overlapping form a convex solid, whose faces are square to a
 * face of either box or to an edge of each. The shortest way out is through one of those 15. */
INLINE_CALLEES static double solid_overlap_cm(const Affine *a, const Affine *b)
{
    Vec3 axes[] = {a->x, a->y, a->z, b->x, b->y, b->z};
    double depth_cm = INFINITY;
    for (int i = 0; i < 6 && depth_cm > 0; i++) {
        axes[i] = unit(axes[i]);
        depth_cm = fmin(depth_cm, overlap_along(a, b, axes[i]));
    }
    for (int i = 0; i < 9 && depth_cm > 0; i++) {
        Vec3 across = vec3_cross(axes[i / 3], axes[3 + i % 3]);
        if (vec3_length(across) > PARALLEL_SINE)
            depth_cm = fmin(depth_cm, overlap_along(a, b, unit(across)));
    }
    return fmax(depth_cm, 0);
}

double box_overlap_cm(const Affine *a, const Affine *b)
{
    return is_solid(a) && is_solid(b) ? solid_overlap_cm(a, b) : NAN;
}

static void keep_deeper(ArmOverlap *deepest, ArmOverlap found)
{
    if (found.depth_cm > deepest->depth_cm || isnan(found.depth_cm))
        *deepest = found;
}

static Affine palm_piece(const ArmRig *rig, const Affine *hand_box, int piece)
{
    const ArmPalmPiece *shares = &rig->palm_pieces[piece];
    Vec3 size = vec3_sub(shares->to, shares->from);
    Vec3 centre = vec3_sub(vec3_add(shares->from, shares->to), vec3(1, 1, 1));
    Affine within = {
        {size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}, arm_mirror_point(rig->side, centre)};
    return affine_mul(hand_box, &within);
}

ArmOverlap arm_thumb_overlap(const ArmRig *rig, const Affine boxes[ARM_PART_COUNT])
{
    bool shaped = rig->palm_piece_count > 0;
    ArmOverlap deepest = {0};
    for (int piece = 0; piece < (shaped ? rig->palm_piece_count : 1); piece++) {
        Affine palm = shaped ? palm_piece(rig, &boxes[ARM_HAND], piece) : boxes[ARM_HAND];
        for (int phalanx = shaped ? 0 : 1; phalanx < ARM_PHALANX_COUNT; phalanx++) {
            ArmPartId part = arm_phalanx(ARM_THUMB, phalanx);
            keep_deeper(&deepest,
                        (ArmOverlap){box_overlap_cm(&palm, &boxes[part]), ARM_HAND, part});
        }
    }
    return deepest;
}

static double rounded_overlap_cm(const Affine *a, const Affine *b)
{
    Capsule in_a = capsule_in_box(a), in_b = capsule_in_box(b);
    return is_solid(a) && is_solid(b) ? capsule_overlap_cm(&in_a, &in_b) : NAN;
}

ArmOverlap arm_thumb_finger_overlap(const ArmRig *rig, const Affine boxes[ARM_PART_COUNT])
{
    ArmPartId first = arm_phalanx(ARM_INDEX, 0), end = arm_phalanx(ARM_FINGER_COUNT, 0);
    ArmOverlap deepest = {0};
    for (ArmPartId thumb = arm_phalanx(ARM_THUMB, 0); thumb < first; thumb++)
        for (ArmPartId part = first; part < end; part++)
            keep_deeper(&deepest,
                        (ArmOverlap){rounded_overlap_cm(&boxes[part], &boxes[thumb]), part, thumb});
    deepest.depth_cm /= fmax(arm_hand_scale(rig), 1);
    return deepest;
}

/* A parent comes first. */
static bool is_tested_pair(const ArmRig *rig, ArmPartId first, ArmPartId second)
{
    bool thumb_on_palm = first == ARM_HAND && second < arm_phalanx(ARM_INDEX, 0);
    return rig->parts[second].parent != (int)first && !thumb_on_palm;
}

ArmOverlap arm_overlap(const ArmRig *rig, const Affine boxes[ARM_PART_COUNT])
{
    double radii_cm[ARM_PART_COUNT];
    for (ArmPartId part = ARM_UPPER_ARM; part < ARM_PART_COUNT; part++) {
        const Affine *box = &boxes[part];
        if (!is_solid(box))
            return (ArmOverlap){NAN, part, part};
        radii_cm[part] = vec3_length(vec3_add(box->x, vec3_add(box->y, box->z)));
    }
    ArmOverlap deepest = arm_thumb_overlap(rig, boxes);
    for (ArmPartId a = ARM_UPPER_ARM; a < ARM_PART_COUNT; a++)
        for (ArmPartId b = a + 1; b < ARM_PART_COUNT; b++)
            if (is_tested_pair(rig, a, b) &&
                vec3_distance(boxes[a].origin, boxes[b].origin) < radii_cm[a] + radii_cm[b])
                keep_deeper(&deepest, (ArmOverlap){solid_overlap_cm(&boxes[a], &boxes[b]), a, b});
    return deepest;
}
