#include "suites/arm/fixed_requests.h"

#include "arm/natural.h"
#include "base/memory.h"
#include "solver/answer_record.h"
#include "suites/arm/blend_case.h"
#include "suites/arm/cone.h"

/* Off the axes, where solvers are singular and rounding may choose the elbow. */
static const double yaws_deg[] = {-80, -54, -28, -2, 24, 50, 76};
static const double pitches_deg[] = {-68, -46, -24, -3, 19, 41, 63};
/* A folded elbow swings far for a small miss near its pole, so near targets spread less. */
static const struct {
    double share, spread;
    bool is_oriented;
} depths[] = {{0.4, 0.65}, {0.65, 0.85}, {0.9, 1}, {0.65, 0.85, true}};

static const double blend_shares[] = {0.25, 0.5, 0.75};

enum {
    DIRECTIONS = COUNT_OF(yaws_deg) * COUNT_OF(pitches_deg),
    REACHES = DIRECTIONS * COUNT_OF(depths),
    BLENDS = ARM_RECIPE_COUNT * COUNT_OF(blend_shares),
    BLEND_HZ = 60,
};

typedef struct Aim {
    double yaw_deg, pitch_deg, share;
    bool is_oriented;
} Aim;

static Aim aim_of(size_t request)
{
    double spread = depths[request / DIRECTIONS].spread;
    return (Aim){round(spread * yaws_deg[request % COUNT_OF(yaws_deg)]),
                 round(spread * pitches_deg[request % DIRECTIONS / COUNT_OF(yaws_deg)]),
                 depths[request / DIRECTIONS].share, depths[request / DIRECTIONS].is_oriented};
}

static char *describe_reach(int request)
{
    Aim aim = aim_of(request);
    return text_format("reaching %g deg %s and %g deg %s, at %g%% of its length%s",
                       fabs(aim.yaw_deg), aim.yaw_deg < 0 ? "left" : "right", fabs(aim.pitch_deg),
                       aim.pitch_deg < 0 ? "down" : "up", 100 * aim.share,
                       aim.is_oriented ? ", with an orientation" : "");
}

static void locate(Trial *trial, int number, Vec3 elbow_cm, Vec3 wrist_cm)
{
    Vec3 at_cm = number % ANSWER_POINTS == ANSWER_ELBOW ? elbow_cm : wrist_cm;
    trial_locate(trial, at_cm.x, at_cm.y, at_cm.z);
    trial_measure(trial, 0);
}

static void reach(Trial *trial, const ArmFixture *arm)
{
    int number = trial_fixed_case(trial, "point", NULL, ANSWER_POINTS * REACHES);
    Aim aim = aim_of(number / ANSWER_POINTS);
    if (aim.is_oriented && !(arm->abilities & SUBJECT_ORIENTATION)) {
        trial_discard(trial);
        return;
    }
    const ArmRig *rig = &arm->rig;
    double yaw = radians(aim.yaw_deg), pitch = radians(aim.pitch_deg);
    Vec3 pivot_cm = vec3_scale(vec3(cos(pitch) * cos(yaw), cos(pitch) * sin(yaw), sin(pitch)),
                               aim.share * arm_length_cm(rig));
    Posture goal = natural_posture(rig, pivot_cm, natural_bend(rig->side, pivot_cm));
    Reached reached = ask_reach_quietly(trial, arm, cone_request(arm, &goal, aim.is_oriented));
    locate(trial, number, reached.arm.elbow_cm, reached.arm.hand.origin);
}

typedef struct Fade {
    ArmPoseName from, to;
    double share;
} Fade;

static Fade fade_of(size_t request)
{
    ArmPoseName from = (ArmPoseName)(request / COUNT_OF(blend_shares));
    return (Fade){from, (from + 1) % ARM_RECIPE_COUNT,
                  blend_shares[request % COUNT_OF(blend_shares)]};
}

static char *describe_blend(int request)
{
    Fade fade = fade_of(request);
    return text_format("blending from %s to %s, %g%% through", arm_pose_names[fade.from],
                       arm_pose_names[fade.to], 100 * fade.share);
}

static void blend(Trial *trial, const ArmFixture *arm)
{
    int number = trial_fixed_case(trial, "point", NULL, ANSWER_POINTS * BLENDS);
    Fade fade = fade_of(number / ANSWER_POINTS);
    const ArmRig *rig = &arm->rig;
    Frames frames;
    steady_frames(&frames, fade.share * BLEND_USUAL_S, BLEND_HZ);
    BlendRequest request = {arm_named_pose(rig, fade.from), arm_named_pose(rig, fade.to),
                            BLEND_USUAL_S, frames.steps_s, frames.count};
    request.from.shoulder_shift_cm = request.to.shoulder_shift_cm = vec3(0, 0, 0);
    Posture answer = ask_blend_quietly(trial, arm, &request);
    answer = answer.is_by_rotations ? posture_of_rotations(rig, answer.rotations, &request.from)
                                    : posture_of_pose(rig, &answer.pose);
    locate(trial, number, answer.elbow_cm, answer.hand_cm);
}

const FixedRequests fixed_requests[] = {
    {{{"arm.reach.", "", ""},
      reach,
      .fixed_cases = ANSWER_POINTS * REACHES,
      .given_rig_only = true},
     describe_reach},
    {{{"arm.blend.", "", ""}, blend, .fixed_cases = ANSWER_POINTS * BLENDS, .given_rig_only = true},
     describe_blend},
    {.describe = NULL},
};
