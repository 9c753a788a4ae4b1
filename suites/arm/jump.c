#include "suites/arm/jump.h"

#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"

/* The whole arm's turn from one target to the other is left out. */
static double elbow_move_cm(const Stop *a, const Stop *b)
{
    Vec3 carried_cm = quat_rotate(quat_between(a->pivot_cm, b->pivot_cm), a->reached.arm.elbow_cm);
    return vec3_distance(carried_cm, b->reached.arm.elbow_cm);
}

static const char *elbow_moves(const Stop *a, const Stop *b)
{
    (void)a;
    (void)b;
    return "the elbow moves";
}

static double bone_roll_deg(const Stop *a, const Stop *b, int bone)
{
    return fabs(judge_twist_between_deg(&a->bones[bone], &b->bones[bone]));
}

/* A bone carries those below it, so one of them is named only if it turns clearly further. */
static int rolled_bone(const Stop *a, const Stop *b)
{
    int most = 0;
    for (int bone = 1; bone < ARM_BONE_COUNT; bone++)
        most = bone_roll_deg(a, b, bone) > 1.01 * bone_roll_deg(a, b, most) ? bone : most;
    return most;
}

static double roll_deg(const Stop *a, const Stop *b)
{
    return bone_roll_deg(a, b, rolled_bone(a, b));
}

static const char *bone_rolls(const Stop *a, const Stop *b)
{
    static const char *const phrases[ARM_BONE_COUNT] = {"the upper arm rolls", "the forearm rolls",
                                                        "the hand rolls"};
    return phrases[rolled_bone(a, b)];
}

const JumpKind elbow_jump = {"cm", elbow_move_cm, elbow_moves};
const JumpKind roll_jump = {"deg", roll_deg, bone_rolls};

void jump_explain(Trial *trial, const ArmFixture *arm, const JumpKind *kind, const Stop *a,
                  const Stop *b)
{
    Vec3 at_cm = a->request.target_cm;
    trial_locate(trial, XYZ(at_cm));
    trial_explain(
        trial, "%s %.3g %s as the target moves %.2g mm at (%.1f, %.1f, %.1f) cm, %.0f deg from +X",
        kind->what(a, b), kind->between(a, b), kind->unit,
        10 * vec3_distance(at_cm, b->request.target_cm), XYZ(at_cm),
        degrees(vec3_angle_rad(at_cm, vec3(1, 0, 0))));
    jump_show(trial, arm, kind, a, b, "an instant later");
}

void jump_show(Trial *trial, const ArmFixture *arm, const JumpKind *kind, const Stop *a,
               const Stop *b, const char *later)
{
    stop_explain(trial, arm, a);
    evidence_caption(trial, "target at (%.1f, %.1f, %.1f)", XYZ(a->request.target_cm));
    stop_explain(trial, arm, b);
    evidence_caption(trial, "%s: %s %.3g %s", later, kind->what(a, b), kind->between(a, b),
                     kind->unit);
}

/* The second largest of two steps on each side, since a jump out may be followed by one back.
 * Near an end it is the largest: smooth motion that turns round makes one step of the few small. */
static double usual_step(const double *steps, int count, int at)
{
    double largest = 0, second = 0;
    for (int i = at < 2 ? 0 : at - 2; i <= at + 2 && i < count; i++)
        if (i != at) {
            second = fmax(second, fmin(largest, steps[i]));
            largest = fmax(largest, steps[i]);
        }
    return at < 2 || at + 2 >= count ? largest : second;
}

int jump_among(const double *steps, int count)
{
    /* Smooth motion peaks this sharply only within half a step of a singular place. */
    const double sharpness = 4;
    int found = -1;
    for (int i = 0; i < count; i++)
        if (steps[i] > sharpness * usual_step(steps, count, i) &&
            (found < 0 || steps[i] > steps[found]))
            found = i;
    return found;
}
