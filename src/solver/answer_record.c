#include "solver/answer_record.h"

#include "base/format_version.h"
#include "base/memory.h"

enum { VERSION = 1, NUMBERS = 3 * ANSWER_POINTS, STEPS_IN_CM = 1000 };

cJSON *answer_record_new(const ArmRig *rig)
{
    cJSON *record = cJSON_CreateObject();
    cJSON_AddNumberToObject(record, "version", VERSION);
    json_add_string(record, "side", arm_side_names[rig->side]);
    cJSON_AddNumberToObject(record, "upper_cm", arm_upper_cm(rig));
    cJSON_AddNumberToObject(record, "lower_cm", arm_lower_cm(rig));
    cJSON_AddObjectToObject(record, "answers");
    return record;
}

void answer_record_add(cJSON *record, const char *request, const Vec3 points_cm[ANSWER_POINTS])
{
    cJSON *answers = cJSON_GetObjectItemCaseSensitive(record, "answers");
    Vec3 elbow_cm = points_cm[ANSWER_ELBOW], wrist_cm = points_cm[ANSWER_WRIST];
    double numbers[NUMBERS] = {elbow_cm.x, elbow_cm.y, elbow_cm.z,
                               wrist_cm.x, wrist_cm.y, wrist_cm.z};
    FOR_EACH (double, number, numbers, NUMBERS)
        *number = round(*number * STEPS_IN_CM) / STEPS_IN_CM;
    if (json_get(answers, request))
        return;
    if (vec3_is_finite(elbow_cm) && vec3_is_finite(wrist_cm))
        json_add_numbers(answers, request, numbers, NUMBERS);
    else
        cJSON_AddNullToObject(answers, request);
}

size_t answer_record_count(const cJSON *record)
{
    return (size_t)cJSON_GetArraySize(json_get(record, "answers"));
}

static bool read_rig(const cJSON *record, ArmRig *rig)
{
    ArmRig usual = arm_rig_default();
    ArmMeasurements size = {cJSON_GetNumberValue(json_get(record, "upper_cm")),
                            cJSON_GetNumberValue(json_get(record, "lower_cm"))};
    if (!record || !format_version_check(record, VERSION, &(Error){0}) ||
        !(size.upper_cm > 0 && size.lower_cm > 0))
        return false;
    size.hand_cm =
        vec3_length(usual.effector_cm[ARM_FINGERTIP]) * size.lower_cm / arm_lower_cm(&usual);
    *rig = arm_rig_resized(&usual, size);
    bool is_left = text_equal(json_string_or(record, "side", ""), arm_side_names[ARM_LEFT]);
    rig->side = is_left ? ARM_LEFT : ARM_RIGHT;
    return true;
}

static bool read_points(const cJSON *answer, double scale, Vec3 points_cm[ANSWER_POINTS])
{
    double numbers[NUMBERS];
    bool ok = json_to_numbers(answer, numbers, NUMBERS, &(Error){0});
    for (size_t i = 0; i < ANSWER_POINTS; i++)
        points_cm[i] = ok ? vec3_scale(vec3_from(numbers + 3 * i), scale) : vec3(NAN, NAN, NAN);
    return ok;
}

static void describe(AnswerDiff *diff, const char *request, int point)
{
    if (isnan(diff->most_cm))
        text_put(diff->message, sizeof diff->message, "the solver no longer answers when %s",
                 request);
    else
        text_put(diff->message, sizeof diff->message,
                 "the solver's %s ends %.3g cm from where it did (limit %.3g) when %s; %zu of %zu "
                 "answers moved",
                 point == ANSWER_ELBOW ? "elbow" : "wrist", diff->most_cm, diff->limit_cm, request,
                 diff->moved_count, diff->shared_count);
}

/* `scale` brings the later arm to the earlier one's length. */
static void compare_answers(const cJSON *before, const cJSON *after, double scale, AnswerDiff *diff)
{
    const cJSON *was, *worst = NULL;
    int worst_point = 0;
    cJSON_ArrayForEach (was, before) {
        const cJSON *is = cJSON_GetObjectItemCaseSensitive(after, was->string);
        Vec3 was_cm[ANSWER_POINTS], is_cm[ANSWER_POINTS];
        if (!is || !read_points(was, 1, was_cm))
            continue;
        read_points(is, scale, is_cm);
        double elbow_cm = vec3_distance(was_cm[ANSWER_ELBOW], is_cm[ANSWER_ELBOW]);
        double cm = worse(elbow_cm, vec3_distance(was_cm[ANSWER_WRIST], is_cm[ANSWER_WRIST]));
        diff->shared_count++;
        diff->moved_count += !(cm <= diff->limit_cm);
        if (cm <= diff->most_cm || isnan(diff->most_cm))
            continue;
        worst = was;
        worst_point = cm == elbow_cm ? ANSWER_ELBOW : ANSWER_WRIST;
        diff->most_cm = cm;
        for (int i = 0; i < ANSWER_POINTS; i++) {
            diff->before_cm[i] = was_cm[i];
            diff->after_cm[i] = is_cm[i];
        }
    }
    if (worst && diff->moved_count)
        describe(diff, worst->string, worst_point);
}

bool answer_records_compare(const Text *before, const Text *after, double limit_cm,
                            AnswerDiff *diff)
{
    *diff = (AnswerDiff){0};
    cJSON *was = json_parse(text_string(before), before->length, &(Error){0});
    cJSON *is = json_parse(text_string(after), after->length, &(Error){0});
    ArmRig later, usual = arm_rig_default();
    bool ok = read_rig(was, &diff->rig) && read_rig(is, &later);
    if (ok) {
        double length_cm = arm_length_cm(&diff->rig);
        diff->limit_cm = fmax(limit_cm * length_cm / arm_length_cm(&usual), 2.0 / STEPS_IN_CM);
        compare_answers(json_get(was, "answers"), json_get(is, "answers"),
                        length_cm / arm_length_cm(&later), diff);
    }
    cJSON_Delete(was);
    cJSON_Delete(is);
    return ok;
}
