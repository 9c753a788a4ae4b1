/* The hello, in which a solver says what it offers. What it leaves unsaid, it is held to. */
#include "base/memory.h"
#include "solver/declare.h"
#include "solver/protocol.h"

typedef struct Word {
    const char *text;
    unsigned ability;
} Word;

static const Word ops[] = {{"reach", SUBJECT_REACH},   {"forward", SUBJECT_FORWARD},
                           {"blend", SUBJECT_BLEND},   {"retarget", SUBJECT_RETARGET},
                           {"recipe", SUBJECT_RECIPE}, {"named_pose", SUBJECT_NAMED_POSE},
                           {"jack", SUBJECT_JACK},     {0}};
static const Word effectors[] = {
    {"pivot", SUBJECT_PIVOT}, {"palm", SUBJECT_PALM}, {"fingertip", SUBJECT_FINGERTIP}, {0}};
static const Word reports[] = {{"joints", SUBJECT_JOINTS},
                               {"elbow_cm", SUBJECT_POINTS},
                               {"hand_cm", SUBJECT_POINTS},
                               {"reachable", SUBJECT_REACHABLE},
                               {"limited", SUBJECT_LIMITED},
                               {"error_cm", SUBJECT_ERROR},
                               {"hand_dir_error_deg", SUBJECT_ANGLE_ERRORS},
                               {"twist_error_deg", SUBJECT_ANGLE_ERRORS},
                               {0}};
static const Word keys[] = {
    {"name"},   {"version"}, {"ops"},      {"effectors"}, {"orientation"}, {"shoulder_shift"},
    {"limits"}, {"reports"}, {"upper_cm"}, {"lower_cm"},  {"hand_cm"},     {"any_rig"},
    {"id"},     {0}};

void protocol_write_hello(Text *line, const ArmRig *rig)
{
    cJSON *json = arm_rig_to_json(rig);
    line->length = 0;
    text_addf(line, "{\"op\":\"hello\",\"version\":%d,\"rig\":", PROTOCOL_VERSION);
    json_add_text(line, json, JSON_COMPACT);
    text_add(line, "}\n");
    cJSON_Delete(json);
}

/* A strange word may be from a later version, and is passed over. One that is nearly right is a
 * slip, which would leave something unchecked. */
static bool add_word(const char *text, const Word *words, unsigned *abilities, Error *error)
{
    Suggestion suggestion = {text};
    for (const Word *word = words; word->text; word++) {
        if (text_equal(text, word->text)) {
            *abilities |= word->ability;
            return true;
        }
        suggestion_offer(&suggestion, word->text);
    }
    error_write(error, "unknown word '%s'", text);
    return !suggestion.best || suggestion_explain(&suggestion, error);
}

/* Leaves `abilities` as it was when an optional list is absent. */
static bool read_words(const cJSON *answer, const char *key, JsonNeed need, const Word *words,
                       unsigned *abilities, Error *error)
{
    const cJSON *list = NULL, *item;
    if (!json_read_array(answer, key, need, &list, error))
        return false;
    if (list)
        *abilities = 0;
    cJSON_ArrayForEach (item, list) {
        if (!cJSON_IsString(item))
            return error_set(error, "%s: must be an array of names", key);
        if (!add_word(item->valuestring, words, abilities, error))
            return error_at(error, "%s", key);
    }
    return true;
}

static bool read_range(const cJSON *limits, const char *key, ArmRange *range, Error *error)
{
    double ends[2] = {range->min, range->max};
    bool ok = json_read_numbers(limits, key, JSON_OPTIONAL, ends, 2, error);
    *range = (ArmRange){ends[0], ends[1]};
    return ok;
}

static bool read_limits(const cJSON *json, ArmLimits *limits, Error *error)
{
    static const char *const known[] = {"shoulder_cone_deg", "elbow_flex_deg", "wrist_roll_deg",
                                        "wrist_flex_deg", NULL};
    if (!cJSON_IsObject(json))
        return error_set(error, "must be true, false, or an object like the rig's limits");
    return json_check_keys(json, known, error) &&
           json_read_number(json, known[0], JSON_OPTIONAL, &limits->shoulder_cone_deg, error) &&
           read_range(json, known[1], &limits->elbow_flex_deg, error) &&
           read_range(json, known[2], &limits->wrist_roll_deg, error) &&
           read_range(json, known[3], &limits->wrist_flex_deg, error);
}

static bool read_own_arm(const cJSON *answer, Subject *subject, Error *error)
{
    const cJSON *limits = json_get(answer, "limits");
    DeclaredArm arm = {.has_limits = limits && !cJSON_IsBool(limits),
                       .limits = subject->rig.limits};
    if (arm.has_limits && !read_limits(limits, &arm.limits, error))
        return error_at(error, "limits");
    return json_read_number(answer, "upper_cm", JSON_OPTIONAL, &arm.size.upper_cm, error) &&
           json_read_number(answer, "lower_cm", JSON_OPTIONAL, &arm.size.lower_cm, error) &&
           json_read_number(answer, "hand_cm", JSON_OPTIONAL, &arm.size.hand_cm, error) &&
           subject_declare_arm(subject, &arm, error);
}

bool protocol_read_hello(const cJSON *answer, Subject *subject, Hello *hello, Error *error)
{
    unsigned offered = 0, reported = PROTOCOL_REPORTS;
    unsigned reached_with = SUBJECT_PIVOT | SUBJECT_PALM | SUBJECT_FINGERTIP;
    bool oriented = true;
    const char *name = NULL;
    const cJSON *item;
    *hello = (Hello){.lists_reports = json_get(answer, "reports")};
    cJSON_ArrayForEach (item, answer)
        if (!add_word(item->string, keys, &offered, error))
            return false;
    if (!json_read_string(answer, "name", JSON_REQUIRED, &name, error) ||
        !read_words(answer, "ops", JSON_REQUIRED, ops, &offered, error) ||
        !read_words(answer, "effectors", JSON_OPTIONAL, effectors, &reached_with, error) ||
        !read_words(answer, "reports", JSON_OPTIONAL, reports, &reported, error) ||
        !json_read_bool(answer, "any_rig", JSON_OPTIONAL, &hello->any_rig, error) ||
        !json_read_bool(answer, "orientation", JSON_OPTIONAL, &oriented, error) ||
        !json_read_bool(answer, "shoulder_shift", JSON_OPTIONAL, &hello->blends_shift, error))
        return false;
    text_put(subject->name, sizeof subject->name, "%s", name);
    text_put(subject->version, sizeof subject->version, "%s",
             json_string_or(answer, "version", ""));
    subject->abilities = offered | reached_with | reported | (oriented ? SUBJECT_ORIENTATION : 0) |
                         (cJSON_IsFalse(json_get(answer, "limits")) ? 0 : SUBJECT_LIMITS);
    return subject_check_abilities(subject->abilities, error) &&
           read_own_arm(answer, subject, error);
}

unsigned protocol_reports_in(const cJSON *answer)
{
    unsigned seen = 0;
    for (const Word *word = reports; word->text; word++)
        seen |= json_get(answer, word->text) ? word->ability : 0;
    return seen;
}

ReachRequest protocol_sample_reach(const Subject *subject, double u, double v, bool oriented)
{
    const ArmRig *rig = &subject->rig;
    const ArmLimits *limits = &rig->limits;
    ArmPose pose = {.shoulder_yaw_deg = 70 * u,
                    .shoulder_pitch_deg = 50 * v - 20,
                    .elbow_flex_deg =
                        lerp(limits->elbow_flex_deg.min, limits->elbow_flex_deg.max, 0.4)};
    pose = arm_pose_clamped(rig, &pose);
    ArmEffector effector = ARM_PIVOT;
    while (effector < ARM_FINGERTIP && !(subject->abilities & subject_effector_ability(effector)))
        effector++;
    return (ReachRequest){effector, arm_effector_cm(rig, &pose, effector), oriented,
                          arm_hand_frame(rig, &pose).rotation};
}

bool protocol_settle_reports(Subject *subject, unsigned seen, Error *error)
{
    if (!(seen & (SUBJECT_JOINTS | SUBJECT_POINTS)))
        return error_set(error, "the answer has no pose; give \"joints\", or \"elbow_cm\" and "
                                "\"hand_cm\"");
    subject->abilities = (subject->abilities & ~(unsigned)PROTOCOL_REPORTS) | seen;
    ((Remote *)subject->state)->unseen = ~seen;
    return subject_check_abilities(subject->abilities, error);
}
