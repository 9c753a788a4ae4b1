/* Random commands, given to the controller and to a model of it. The model keeps whole
 * milliseconds, knows where the arm is heading, and leaves the way there to other properties. */
#include <string.h>

#include "base/memory.h"
#include "suites/arm/carrier.h"
#include "suites/arm/draw.h"

enum { MAX_COMMANDS = 10, PLUGGED_MS = 1000, JACK_MS = 4800, BLEND_MS = 350, HIDE_MS = 500 };

typedef struct Model {
    const ArmRig *rig;
    bool seated, custom, jacking;
    ArmPoseName named;
    ArmPose goal;
    double from_elbow_deg;
    int elapsed_ms, duration_ms; /* of the blend or the jack-in */
} Model;

typedef struct Play {
    Trial *trial;
    Driven it;
    ArmScene scene;
    Model model;
} Play;

/* Each gives one command to both, and says whether they answered alike. */
typedef bool Command(Play *play);

static bool is_free(const Model *model)
{
    return !model->seated && !model->jacking;
}

static void head_for(Model *model, const ArmPose *now, ArmPose goal, int duration_ms)
{
    model->goal = goal;
    model->from_elbow_deg = now->elbow_flex_deg;
    model->elapsed_ms = 0;
    model->duration_ms = duration_ms;
    model->jacking = false;
    model->custom = true;
}

static void head_for_named(Play *play, ArmPoseName name)
{
    Model *model = &play->model;
    head_for(model, &play->it.arm.pose, arm_named_pose(model->rig, name),
             name == ARM_POSE_HIDDEN ? HIDE_MS : BLEND_MS);
    model->named = name;
    model->custom = false;
}

static bool tick(Play *play, int step_ms)
{
    Model *model = &play->model;
    int before_ms = model->elapsed_ms, after_ms = model->elapsed_ms += step_ms;
    unsigned events = 0;
    if (model->jacking) {
        events = (before_ms < PLUGGED_MS && after_ms >= PLUGGED_MS ? ARM_EVENT_PLUGGED : 0) |
                 (after_ms >= JACK_MS ? ARM_EVENT_FINISHED : 0);
        model->jacking = after_ms < JACK_MS;
    }
    return play->it.calls->tick(&play->it.arm, step_ms / 1e3) == events;
}

static bool short_tick(Play *play)
{
    return tick(play, trial_draw_int(play->trial, "step_ms", 0, 400));
}

static bool long_tick(Play *play)
{
    return tick(play, trial_draw_int(play->trial, "step_ms", 0, 6000));
}

static bool set_pose(Play *play)
{
    ArmPoseName name = draw_pose_name(play->trial, "pose");
    bool takes = is_free(&play->model);
    if (takes && (play->model.custom || name != play->model.named))
        head_for_named(play, name);
    return play->it.calls->set_pose(&play->it.arm, name) == takes;
}

static bool set_curl(Play *play)
{
    ArmFinger finger = trial_choose(play->trial, "finger", arm_finger_names, ARM_FINGER_COUNT);
    double curl = trial_draw(play->trial, "curl", -0.5, 1.5);
    bool takes = is_free(&play->model);
    ArmPose goal = play->model.goal;
    goal.finger_curl[finger] = clamp(curl, 0, 1);
    if (takes)
        head_for(&play->model, &play->it.arm.pose, goal, BLEND_MS);
    return play->it.calls->set_curl(&play->it.arm, finger, curl) == takes;
}

/* The model takes the solver's choice of pose, once the judge has seen it touch the target. */
static bool reach(Play *play)
{
    Model *model = &play->model;
    ArmPose now = play->it.arm.pose, pose = draw_legal_arm(play->trial, model->rig);
    ReachRequest request = request_at(model->rig, &pose, ARM_FINGERTIP, true);
    ReachResult result;
    bool taken = play->it.calls->reach(&play->it.arm, &request, &result);
    if (!taken || !is_free(model))
        return taken == is_free(model);
    memcpy(result.pose.finger_curl, model->goal.finger_curl, sizeof pose.finger_curl);
    head_for(model, &now, result.pose, BLEND_MS);
    return vec3_distance(judge_reach_cm(model->rig, &result.pose, ARM_FINGERTIP),
                         request.target_cm) < ARM_EXACT_CM;
}

static bool set_mode(Play *play)
{
    ArmMode mode = trial_choose(play->trial, "mode", arm_mode_names, ARM_MODE_COUNT);
    if (play->model.seated != (mode == ARM_SEATED))
        head_for_named(play, mode == ARM_SEATED ? ARM_POSE_HIDDEN : ARM_POSE_IDLE);
    play->model.seated = mode == ARM_SEATED;
    play->it.calls->set_mode(&play->it.arm, mode);
    return true;
}

static bool start_jack(Play *play)
{
    bool takes = is_free(&play->model);
    if (takes) {
        head_for_named(play, play->model.named);
        play->model.duration_ms = JACK_MS;
        play->model.jacking = true;
    }
    return play->it.calls->jack_start(&play->it.arm, &play->scene.port) == takes;
}

static bool abort_jack(Play *play)
{
    bool takes = play->model.jacking;
    if (takes)
        head_for_named(play, play->model.named);
    return play->it.calls->jack_abort(&play->it.arm) == takes;
}

/* At the start of a jack-in or a blend, the elbow shows a jump; in a blend, the wrong clock. */
static double disagreement_deg(const Model *model, const ArmPose *pose)
{
    if (model->elapsed_ms >= model->duration_ms)
        return judge_pose_gap_deg(model->rig, pose, &model->goal);
    if (model->jacking && model->elapsed_ms > 0)
        return 0;
    double t = (double)model->elapsed_ms / model->duration_ms;
    return fabs(pose->elbow_flex_deg -
                lerp(model->from_elbow_deg, model->goal.elbow_flex_deg, t * t * (3 - 2 * t)));
}

static void agrees_with_model(Trial *trial, const ArmFixture *arm)
{
    static const char *const names[] = {"tick",  "long tick", "pose",       "curl",
                                        "reach", "mode",      "jack start", "jack abort"};
    static Command *const commands[] = {short_tick, long_tick, set_pose,   set_curl,
                                        reach,      set_mode,  start_jack, abort_jack};
    static const char *const scopes[MAX_COMMANDS] = {"1", "2", "3", "4", "5",
                                                     "6", "7", "8", "9", "10"};
    Play play = {trial, .scene = arm_reference_scene(&arm->rig),
                 .model = {&arm->rig, .named = ARM_POSE_IDLE,
                           .goal = arm_named_pose(&arm->rig, ARM_POSE_IDLE)}};
    play.it = drive_new(arm, &play.scene.mount);
    int count = trial_draw_int(trial, "commands", 1, MAX_COMMANDS);
    /* After the last command, time enough for everything to end. */
    for (int i = 0; i <= count && !trial_failed(trial); i++) {
        trial_scope(trial, i < count ? scopes[i] : NULL);
        int kind = i < count ? trial_choose(trial, "command", names, COUNT_OF(names)) : 0;
        if (!(i < count ? commands[kind](&play) : tick(&play, JACK_MS)) ||
            play.it.arm.jack.active != play.model.jacking)
            trial_fail(trial, "command %d (%s) was not answered as the model answers it", i + 1,
                       names[kind]);
        double gap_deg = disagreement_deg(&play.model, &play.it.arm.pose);
        trial_explain(trial, "after command %d (%s): %.9g deg from the model", i + 1, names[kind],
                      gap_deg);
        trial_measure(trial, gap_deg);
    }
}

const ArmProperty arm_controller_model_properties[] = {
    {{"arm.controller.model", "Any sequence of commands does what a simple model does.", "deg",
      1e-9},
     agrees_with_model},
    {{0}},
};
