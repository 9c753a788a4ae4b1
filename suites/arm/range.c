#include "suites/arm/range.h"

enum { FLEX_STEPS = 120 /* over a whole turn */, HALVINGS = 40, MOST_STEPS = 200 };

#define ROUNDING_CM 1e-13
/* A pose this far inside every limit stays legal under a solver's rounding. */
#define ROOM_DEG 0.01

double range_longest_cm(const ArmRig *rig, ArmEffector effector)
{
    return arm_length_cm(rig) + vec3_length(rig->effector_cm[effector]);
}

Vec3 range_on_upper_arm(const ArmRig *rig, const ArmPose *pose, ArmEffector effector)
{
    Affine hand = judge_hand_on_upper_arm(rig, pose);
    return affine_point(&hand, rig->effector_cm[effector]);
}

Vec3 range_unfolded(const ArmRig *rig, const EffectorRange *range, ArmEffector effector,
                    double share)
{
    const ArmPose *a = &range->folded, *b = &range->stretched;
    ArmPose pose = {.elbow_flex_deg = lerp(a->elbow_flex_deg, b->elbow_flex_deg, share),
                    .wrist_roll_deg = lerp(a->wrist_roll_deg, b->wrist_roll_deg, share),
                    .wrist_flex_deg = lerp(a->wrist_flex_deg, b->wrist_flex_deg, share)};
    return range_on_upper_arm(rig, &pose, effector);
}

/* False position. An end that stays twice has its weight halved, so that both close in. */
Vec3 range_at_distance(const ArmRig *rig, const EffectorRange *range, ArmEffector effector,
                       double distance_cm)
{
    double shares[] = {0, 1};
    double over_cm[] = {range->near_cm - distance_cm, range->far_cm - distance_cm};
    if (over_cm[0] >= 0 || over_cm[1] <= 0)
        return range_unfolded(rig, range, effector, over_cm[0] < 0);
    for (int step = 0, last = -1;; step++) {
        double share = lerp(shares[0], shares[1], over_cm[0] / (over_cm[0] - over_cm[1]));
        Vec3 point = range_unfolded(rig, range, effector, share);
        double excess_cm = vec3_length(point) - distance_cm;
        if (fabs(excess_cm) < 100 * ROUNDING_CM || step == MOST_STEPS)
            return point;
        int moved = excess_cm > 0;
        over_cm[!moved] /= moved == last ? 2 : 1;
        shares[moved] = share;
        over_cm[moved] = excess_cm;
        last = moved;
    }
}

/* The angle within `range` that is nearest to `angle_deg` round the circle. */
static double nearest_within(double angle_deg, ArmRange range)
{
    double middle = (range.min + range.max) / 2;
    return clamp(middle + wrap_deg(angle_deg - middle), range.min, range.max);
}

/* The squared distance is A + B cos + C sin of any one hinge's angle, so three samples give the
 * angle that makes it greatest (`sign` 1) or least (-1). */
static void settle_hinge(const ArmRig *rig, ArmEffector effector, double sign, const ArmPose *pose,
                         double *hinge_deg, ArmRange range)
{
    double was_deg = *hinge_deg, samples[3];
    for (int i = 0; i < 3; i++) {
        *hinge_deg = 90 * i;
        Vec3 point = range_on_upper_arm(rig, pose, effector);
        samples[i] = sign * vec3_dot(point, point);
    }
    double b = (samples[0] - samples[2]) / 2, c = samples[1] - (samples[0] + samples[2]) / 2;
    bool matters = hypot(b, c) > 1e-12 * fabs(samples[0]);
    *hinge_deg = matters ? nearest_within(degrees(atan2(c, b)), range) : was_deg;
}

typedef struct Extreme {
    const ArmRig *rig;
    ArmEffector effector;
    double sign;
    ArmPose pose;
    double score_cm; /* the distance, times the sign */
} Extreme;

/* The best at one flex, exactly: the best roll is the same for every bent elbow. */
static Extreme at_flex(Extreme extreme, double flex_deg)
{
    const ArmLimits *limits = &extreme.rig->limits;
    ArmPose *pose = &extreme.pose;
    *pose = (ArmPose){.elbow_flex_deg = 90,
                      .wrist_roll_deg = nearest_within(0, limits->wrist_roll_deg),
                      .wrist_flex_deg = flex_deg};
    settle_hinge(extreme.rig, extreme.effector, extreme.sign, pose, &pose->wrist_roll_deg,
                 limits->wrist_roll_deg);
    pose->elbow_flex_deg = limits->elbow_flex_deg.min;
    settle_hinge(extreme.rig, extreme.effector, extreme.sign, pose, &pose->elbow_flex_deg,
                 limits->elbow_flex_deg);
    extreme.score_cm =
        extreme.sign * vec3_length(range_on_upper_arm(extreme.rig, pose, extreme.effector));
    return extreme;
}

/* Halves the step about a sample that beats its neighbours. Rounding alone is no gain. */
static Extreme refined(Extreme best, double step_deg)
{
    ArmRange flex = best.rig->limits.wrist_flex_deg;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle_deg = best.pose.wrist_flex_deg;
        step_deg /= 2;
        for (int side = -1; side <= 1; side += 2) {
            Extreme next = at_flex(best, clamp(middle_deg + side * step_deg, flex.min, flex.max));
            best = next.score_cm > best.score_cm + ROUNDING_CM ? next : best;
        }
    }
    /* The distance is flat at its best, so the flex has only half its digits until this. */
    ArmPose pose = best.pose;
    settle_hinge(best.rig, best.effector, best.sign, &pose, &pose.wrist_flex_deg, flex);
    return at_flex(best, pose.wrist_flex_deg);
}

/* A search along the flex. Turning one hinge at a time would stall in the narrow valley where the
 * effector passes close to the shoulder. */
static double extreme_cm(const ArmRig *rig, ArmEffector effector, double sign, ArmPose *pose)
{
    ArmRange flex = rig->limits.wrist_flex_deg;
    Extreme best = at_flex((Extreme){rig, effector, sign}, nearest_within(0, flex));
    Extreme samples[FLEX_STEPS + 1];
    int steps = effector == ARM_PIVOT ? 0 : (int)ceil(FLEX_STEPS * (flex.max - flex.min) / 360);
    for (int i = 0; steps && i <= steps; i++)
        samples[i] = at_flex(best, lerp(flex.min, flex.max, (double)i / steps));
    for (int i = 0; steps && i <= steps; i++) {
        if ((i > 0 && samples[i - 1].score_cm >= samples[i].score_cm) ||
            (i < steps && samples[i + 1].score_cm > samples[i].score_cm))
            continue;
        Extreme next = refined(samples[i], (flex.max - flex.min) / steps);
        best = next.score_cm > best.score_cm + ROUNDING_CM ? next : best;
    }
    *pose = best.pose;
    return sign * best.score_cm;
}

EffectorRange range_measure(const ArmRig *rig, ArmEffector effector)
{
    EffectorRange range = {0};
    range.near_cm = extreme_cm(rig, effector, -1, &range.folded);
    range.far_cm = extreme_cm(rig, effector, 1, &range.stretched);
    return range;
}

/* The angles that a legal upper arm can make with the line to the target. */
static ArmRange angles_to_target_rad(const ArmRig *rig, Vec3 target_cm)
{
    double bearing = vec3_angle_rad(target_cm, vec3(1, 0, 0));
    double cone = radians(rig->limits.shoulder_cone_deg);
    return (ArmRange){fmax(0, bearing - cone), fmin(PI, bearing + cone)};
}

/* Roll is free, so the point can be brought into the plane of the upper arm and the target. */
double range_miss_cm(const ArmRig *rig, Vec3 on_upper_arm_cm, Vec3 target_cm)
{
    double off_arm = vec3_angle_rad(on_upper_arm_cm, vec3(1, 0, 0));
    double gap = fmax(0, judge_outside(off_arm, angles_to_target_rad(rig, target_cm)));
    double radius = vec3_length(on_upper_arm_cm), distance = vec3_length(target_cm);
    return hypot(radius - distance, 2 * sqrt(radius * distance) * sin(gap / 2));
}

/* A planar arm of two links, each with a range. The best elbow closes the triangle, or is at a
 * limit, or points the forearm at the target from an upper arm that is at one of its own. */
double range_pivot_miss_cm(const ArmRig *rig, Vec3 target_cm)
{
    double upper = arm_upper_cm(rig), lower = arm_lower_cm(rig), distance = vec3_length(target_cm);
    double cosine = (distance * distance - upper * upper - lower * lower) / (2 * upper * lower);
    ArmRange elbow = rig->limits.elbow_flex_deg, aim = angles_to_target_rad(rig, target_cm);
    double candidates_deg[] = {
        degrees(acos(clamp(cosine, -1, 1))),
        elbow.min,
        elbow.max,
        degrees(atan2(distance * sin(aim.min), distance * cos(aim.min) - upper)),
        degrees(atan2(distance * sin(aim.max), distance * cos(aim.max) - upper)),
    };
    double best_cm = INFINITY;
    for (size_t i = 0; i < sizeof candidates_deg / sizeof *candidates_deg; i++) {
        double flex = radians(nearest_within(candidates_deg[i], elbow));
        Vec3 pivot = vec3(upper + lower * cos(flex), 0, lower * sin(flex));
        best_cm = fmin(best_cm, range_miss_cm(rig, pivot, target_cm));
    }
    return best_cm;
}

/* The elbow swings the effector in a circle, whose plane is `offset.y` from the upper arm. */
double range_free_miss_cm(const ArmRig *rig, ArmEffector effector, Vec3 target_cm)
{
    Vec3 offset = rig->effector_cm[effector];
    double upper = arm_upper_cm(rig), radius = hypot(arm_lower_cm(rig) + offset.x, offset.z);
    ArmRange distances = {hypot(upper - radius, offset.y), hypot(upper + radius, offset.y)};
    return fmax(0, judge_outside(vec3_length(target_cm), distances));
}

bool range_allows_any_elbow(const ArmRig *rig, Vec3 pivot_cm)
{
    double upper = arm_upper_cm(rig), lower = arm_lower_cm(rig), distance = vec3_length(pivot_cm);
    double cosine = (distance * distance + upper * upper - lower * lower) / (2 * distance * upper);
    double most_rad = vec3_angle_rad(pivot_cm, vec3(1, 0, 0)) + acos(clamp(cosine, -1, 1));
    return fmin(180, degrees(most_rad)) <= rig->limits.shoulder_cone_deg;
}

/* Whether the arm that ends in `hand` with the wrist flexed by `flex` has room at every limit. */
static bool has_room(const ArmRig *rig, const Affine *hand, double flex)
{
    const ArmLimits *limits = &rig->limits;
    Vec3 forearm = affine_vector(hand, vec3(cos(flex), 0, sin(flex)));
    Vec3 upper = vec3_add_scaled(hand->origin, forearm, -arm_lower_cm(rig));
    Vec3 hinge = vec3_cross(forearm, upper);
    double roll = atan2(vec3_dot(vec3_cross(hand->y, hinge), forearm), vec3_dot(hand->y, hinge));
    double excess = degrees(vec3_angle_rad(upper, vec3(1, 0, 0))) - limits->shoulder_cone_deg;
    excess = worse(excess,
                   judge_outside(degrees(vec3_angle_rad(upper, forearm)), limits->elbow_flex_deg));
    excess = worse(excess, judge_outside(degrees(roll), limits->wrist_roll_deg));
    excess = worse(excess, judge_outside(wrap_deg(degrees(flex)), limits->wrist_flex_deg));
    return excess < -ROOM_DEG;
}

/* The hand of a right arm that meets the request. */
static Affine hand_asked_for(const ArmRig *rig, const ReachRequest *request)
{
    Affine asked = judge_rotation(request->orientation);
    asked.origin = request->target_cm;
    Affine hand = judge_mirror(rig->side, &asked);
    hand.origin = affine_point(&hand, vec3_scale(rig->effector_cm[request->effector], -1));
    return hand;
}

/* How far the shoulder is behind a pivot, along the forearm. */
static double along_forearm_cm(const ArmRig *rig, Vec3 pivot_cm)
{
    double upper = arm_upper_cm(rig), lower = arm_lower_cm(rig);
    return (vec3_dot(pivot_cm, pivot_cm) + lower * lower - upper * upper) / (2 * lower);
}

bool range_needs_sideways_wrist(const ArmRig *rig, const ReachRequest *request)
{
    Affine hand = hand_asked_for(rig, request);
    double along = fabs(along_forearm_cm(rig, hand.origin));
    return along <= vec3_length(hand.origin) &&
           along > hypot(vec3_dot(hand.origin, hand.x), vec3_dot(hand.origin, hand.z));
}

/* In the hand's frame the forearm is (cos flex, 0, sin flex), and the triangle fixes its dot
 * product with the line from the shoulder to the pivot: two values of flex, or none. */
bool range_allows(const ArmRig *rig, const ReachRequest *request)
{
    Affine hand = hand_asked_for(rig, request);
    double along = along_forearm_cm(rig, hand.origin);
    double x = vec3_dot(hand.origin, hand.x), z = vec3_dot(hand.origin, hand.z);
    if (!(fabs(along) < hypot(x, z) * cos(radians(ROOM_DEG))))
        return false;
    double middle = atan2(z, x), spread = acos(along / hypot(x, z));
    return has_room(rig, &hand, middle - spread) || has_room(rig, &hand, middle + spread);
}
