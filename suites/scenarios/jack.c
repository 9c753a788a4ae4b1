/* The jack-in of the reference scene, played through the controller. */
#include "base/memory.h"
#include "suites/arm/judge.h"
#include "suites/scenarios/jack_take.h"

#define MOST_STEP_DEG 6

static void record(JackTake *take, const ArmRig *rig)
{
    take->scene = arm_reference_scene(rig);
    ArmController arm = arm_controller(rig, &take->scene.mount);
    arm_controller_jack_start(&arm, &take->scene.port);
    take->start = arm;
    for (int i = 0; i < TAKE_FRAMES; i++) {
        take->events[i] = i ? arm_controller_tick(&arm, 1.0 / TAKE_HZ) : 0;
        take->poses[i] = arm.pose;
        take->phases[i] = arm.jack.state.phase;
    }
}

/* The frames in which the phase or the events are not those of the timetable. */
static int count_off_time(const JackTake *take)
{
    static const int ends[JACK_DONE] = {36, 84, 120, 492, 534, 576};
    int phase = JACK_RAISE, wrong = 0;
    for (int i = 0; i < TAKE_FRAMES; i++) {
        phase += phase < JACK_DONE && i == ends[phase];
        unsigned events = i == ends[JACK_PLUG]    ? ARM_EVENT_PLUGGED
                          : i == ends[JACK_LOWER] ? ARM_EVENT_FINISHED
                                                  : 0;
        wrong += (int)take->phases[i] != phase || take->events[i] != events;
    }
    return wrong;
}

static void check_motion(Scenario *scenario, const ArmRig *rig, const JackTake *take)
{
    double most_step_deg = 0, excess_deg = 0;
    for (int i = 1; i < TAKE_FRAMES; i++) {
        most_step_deg =
            worse(most_step_deg, judge_step_deg(rig, &take->poses[i - 1], &take->poses[i]));
        excess_deg = worse(excess_deg, judge_excess_deg(rig, &take->poses[i]));
    }
    scenario_at_most(scenario, "timetable", "Each phase and event comes at its time",
                     count_off_time(take), 0, "frames");
    scenario_at_most(scenario, "joint_step", "No joint jumps in a 120 Hz step", most_step_deg,
                     MOST_STEP_DEG, "deg");
    scenario_at_most(scenario, "legal", "No joint passes a limit", excess_deg, SCENARIO_EXACT,
                     "deg");
    scenario_at_most(scenario, "returns", "The arm ends as it began",
                     judge_pose_gap_deg(rig, &take->poses[0], &take->poses[TAKE_FRAMES - 1]),
                     SCENARIO_EXACT, "deg");
}

/* The plugged hand's axes at the socket, in arm space. The wall faces the world's -X. */
static Affine socket_frame(const ArmScene *scene)
{
    const ArmMount *mount = &scene->mount;
    Affine camera = judge_rotation(mount->rotation), to_arm = affine_inverse(&camera);
    Affine twist = judge_turn(vec3(-1, 0, 0), JACK_TWIST_DEG);
    Affine socket = judge_mirror(mount->side, &twist);
    socket.origin = vec3_scale(vec3_sub(scene->port.socket_m, mount->eye_m), 100);
    to_arm.origin = vec3_scale(judge_mirror_point(mount->side, mount->shoulder_cm), -1);
    return affine_mul(&to_arm, &socket);
}

static void check_socket(Scenario *scenario, const ArmRig *rig, const JackTake *take)
{
    Affine socket = socket_frame(&take->scene);
    double miss_cm = 0, turn_deg = 0, aside_cm = 0, past_cm = -INFINITY;
    for (int i = 0; i < TAKE_FRAMES; i++) {
        JackPhase phase = take->phases[i];
        Vec3 tip_cm = judge_within(&socket, judge_reach_cm(rig, &take->poses[i], ARM_FINGERTIP));
        past_cm = worse(past_cm, tip_cm.x);
        if (phase == JACK_PLUG || phase == JACK_WITHDRAW)
            aside_cm = worse(aside_cm, hypot(tip_cm.y, tip_cm.z));
        if (phase == JACK_FEED) {
            Affine hand = judge_arm(rig, &take->poses[i]).hand;
            miss_cm = worse(miss_cm, vec3_length(tip_cm));
            turn_deg = worse(turn_deg, judge_turn_between_deg(&hand, &socket));
        }
    }
    scenario_at_most(scenario, "on_socket", "The fingertip is on the socket for the whole feed",
                     miss_cm, SCENARIO_EXACT, "cm");
    scenario_at_most(scenario, "along_axis", "The hand feeds along the axis, twisted 20 degrees",
                     turn_deg, 1e-6, "deg");
    scenario_at_most(scenario, "straight", "The fingertip goes in and out on the axis", aside_cm,
                     SCENARIO_EXACT, "cm");
    scenario_at_most(scenario, "never_past", "The fingertip never passes the socket", past_cm,
                     SCENARIO_EXACT, "cm");
}

void scenario_jack(Scenario *scenario, const ArmRig *rig)
{
    JackTake *take = NEW(JackTake, 1);
    record(take, rig);
    check_motion(scenario, rig, take);
    check_socket(scenario, rig, take);
    jack_take_draw(scenario, take);
    free(take);
}
