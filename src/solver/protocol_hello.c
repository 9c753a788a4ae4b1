/* The hello, in which a solver says what it offers. */
#include <assert.h>

#include "solver/declare.h"
#include "solver/protocol.h"

static const SubjectWord effectors[] = {
    {"pivot", SUBJECT_PIVOT}, {"palm", SUBJECT_PALM}, {"fingertip", SUBJECT_FINGERTIP}, {0}};
static const SubjectWord keys[] = {{"name"},       {"version"},     {"ops"},
                                   {"effectors"},  {"orientation"}, {"shoulder_shift"},
                                   {"limits"},     {"reports"},     {"upper_cm"},
                                   {"lower_cm"},   {"hand_cm"},     {"any_rig"},
                                   {"strict"},     {"accuracy"},    {"soft_from"},
                                   {"curve"},      {"axes"},        {"takes"},
                                   {"parameters"}, {"id"},          {0}};

enum { MAX_WORDS = 24 };

/* The words of `ops` and of `reports`. Each list ends in {0}. */
typedef struct Words {
    SubjectWord ops[MAX_WORDS], reports[MAX_WORDS];
} Words;

static Words known_words(void)
{
    Words words = {0};
    SubjectWord *op = words.ops, *report = words.reports;
    for (int i = 0; operations[i]; i++) {
        *op++ = (SubjectWord){operations[i]->name, operations[i]->ability};
        if (operations[i]->option)
            *op++ = (SubjectWord){operations[i]->option, operations[i]->option_ability};
    }
    for (const Field *field = reach_operation.answer; field->key; field++)
        *report++ = (SubjectWord){field->key, field->ability};
    assert(op < words.ops + MAX_WORDS && report < words.reports + MAX_WORDS);
    return words;
}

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
static bool add_word(const char *text, const SubjectWord *words, unsigned *abilities, Error *error)
{
    Suggestion suggestion = {text};
    for (const SubjectWord *word = words; word->text; word++) {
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
static bool read_words(const cJSON *answer, const char *key, JsonNeed need,
                       const SubjectWord *words, unsigned *abilities, Error *error)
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

static bool read_own_arm(const cJSON *answer, Subject *subject, Error *error)
{
    const cJSON *limits = json_get(answer, "limits");
    DeclaredArm arm = {.has_limits = limits && !cJSON_IsBool(limits),
                       .limits = subject->rig.limits};
    if (arm.has_limits && !cJSON_IsObject(limits))
        return error_set(error, "limits: must be true, false, or an object like the rig's limits");
    if (arm.has_limits && !fields_read_strictly(limits, arm_limits_fields, &arm.limits, error))
        return error_at(error, "limits");
    return json_read_number(answer, "upper_cm", JSON_OPTIONAL, &arm.size.upper_cm, error) &&
           json_read_number(answer, "lower_cm", JSON_OPTIONAL, &arm.size.lower_cm, error) &&
           json_read_number(answer, "hand_cm", JSON_OPTIONAL, &arm.size.hand_cm, error) &&
           subject_declare_arm(subject, &arm, error);
}

bool protocol_read_hello(const cJSON *answer, Subject *subject, Hello *hello, Error *error)
{
    Words words = known_words();
    unsigned offered = 0, taken = 0, reached_with = SUBJECT_EFFECTORS;
    unsigned reported = SUBJECT_REPORTS & ~(unsigned)SUBJECT_ROTATIONS;
    bool oriented = true, strict = false, shifts = false, any_rig = false;
    const char *name = NULL;
    const cJSON *item;
    cJSON_ArrayForEach (item, answer)
        if (!add_word(item->string, keys, &offered, error))
            return false;
    if (!json_read_string(answer, "name", JSON_REQUIRED, &name, error) ||
        !read_words(answer, "ops", JSON_REQUIRED, words.ops, &offered, error) ||
        !read_words(answer, "effectors", JSON_OPTIONAL, effectors, &reached_with, error) ||
        !read_words(answer, "reports", JSON_OPTIONAL, words.reports, &reported, error) ||
        !read_words(answer, "takes", JSON_OPTIONAL, subject_takes, &taken, error) ||
        !terms_read(answer, &subject->terms, error) ||
        !json_read_bool(answer, "strict", JSON_OPTIONAL, &strict, error) ||
        !json_read_bool(answer, "any_rig", JSON_OPTIONAL, &any_rig, error) ||
        !json_read_bool(answer, "orientation", JSON_OPTIONAL, &oriented, error) ||
        !json_read_bool(answer, "shoulder_shift", JSON_OPTIONAL, &shifts, error))
        return false;
    *hello = (Hello){json_get(answer, "reports"),
                     (shifts ? SUBJECT_SHIFT : 0) | (any_rig ? SUBJECT_ANY_RIG : 0)};
    text_put(subject->name, sizeof subject->name, "%s", name);
    text_put(subject->version, sizeof subject->version, "%s",
             json_string_or(answer, "version", ""));
    subject->abilities = offered | reached_with | reported | taken | (strict ? SUBJECT_STRICT : 0) |
                         (oriented ? SUBJECT_ORIENTATION : 0) |
                         (cJSON_IsFalse(json_get(answer, "limits")) ? 0 : SUBJECT_LIMITS);
    return subject_check_abilities(subject->abilities, error) &&
           read_own_arm(answer, subject, error);
}

unsigned protocol_reports_in(const cJSON *answer)
{
    unsigned seen = 0;
    for (const Field *field = reach_operation.answer; field->key; field++)
        seen |= json_get(answer, field->key) ? field->ability : 0;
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
    if (!(seen & SUBJECT_POSES))
        return error_set(error, "the answer has no pose; give \"joints\", or \"elbow_cm\" and "
                                "\"hand_cm\", or \"rotations\"");
    if (seen & SUBJECT_JOINTS)
        seen &= ~(unsigned)SUBJECT_ROTATIONS;
    subject->abilities = (subject->abilities & ~(unsigned)SUBJECT_REPORTS) | seen;
    ((Remote *)subject->state)->unseen = ~(seen | SUBJECT_POSES);
    return subject_check_abilities(subject->abilities, error);
}
