#include "config/body_settings.h"

#include <string.h>

#include "base/memory.h"

static bool find_word(const char *word, const char *const *words, int *index, Error *error)
{
    error_write(error, "'%s' is not one of", word);
    for (*index = 0; words[*index]; ++*index) {
        if (text_equal(word, words[*index]))
            return true;
        error_write(error, "%s%s %s", error->message, *index ? "," : "", words[*index]);
    }
    return false;
}

static bool read_thresholds(const cJSON *json, Thresholds *t, Error *error)
{
    static const char *const keys[] = {
        "tear_floor_cm", "tear_ratio", "tear_growth_cm", "flung_cm",   "shred_cm2", "weld_cm",
        "seam_cm",       "lever_cm",   "collapse_share", "dead_share", NULL};
    double *values[] = {&t->tear_floor_cm,  &t->tear_ratio, &t->tear_growth_cm, &t->flung_cm,
                        &t->shred_cm2,      &t->weld_cm,    &t->seam_cm,        &t->lever_cm,
                        &t->collapse_share, &t->dead_share};
    bool ok = json_check_keys(json, keys, error);
    for (size_t i = 0; ok && i < COUNT_OF(values); i++)
        ok = json_read_positive(json, keys[i], values[i], error);
    return ok && (json_number_or(json, "tear_ratio", 2) > 1 ||
                  error_set(error, "tear_ratio: must be above 1"));
}

static bool read_role(const cJSON *json, AngleRange ranges[AXIS_COUNT], Error *error)
{
    static const char *const keys[] = {"flex_deg", "spread_deg", "twist_deg", NULL};
    if (!json_check_keys(json, keys, error))
        return false;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double ends[] = {ranges[axis].low_deg, ranges[axis].high_deg};
        if (!json_read_numbers(json, keys[axis], JSON_OPTIONAL, ends, 2, error))
            return false;
        if (ends[0] < -180 || ends[0] > 0 || ends[1] < 0 || ends[1] > 180)
            return error_set(error, "%s: must be [low, high] around 0, within 180", keys[axis]);
        ranges[axis] = (AngleRange){ends[0], ends[1]};
    }
    return true;
}

static bool read_ranges(const cJSON *json, JointRanges *ranges, Error *error)
{
    /* In the order of JointRole. */
    static const char *const keys[] = {"wrist", "metacarpal", "thumb_base", "phalanx", "tip", NULL};
    if (!json_check_keys(json, keys, error))
        return false;
    for (int role = 0; role < ROLE_COUNT; role++)
        if (json_get(json, keys[role]) &&
            !read_role(json_get(json, keys[role]), ranges->of[role], error))
            return error_at(error, "%s", keys[role]);
    return true;
}

static bool read_choices(const cJSON *json, CharacterOptions *options, Error *error)
{
    static const char *const engines[] = {"gltf", "godot", NULL};
    const char *digits[DIGIT_COUNT + 1] = {0}, *engine = NULL;
    const cJSON *lacks = NULL, *finger;
    int index;
    if (!json_read_string(json, "engine", JSON_OPTIONAL, &engine, error) ||
        !json_read_strings(json, "lacks", &lacks, error))
        return false;
    if (engine && !find_word(engine, engines, &index, error))
        return error_at(error, "engine");
    if (engine)
        options->body.engine = (Engine)index;
    for (int digit = 0; digit < DIGIT_COUNT; digit++) {
        digits[digit] = digit_name((Digit)digit);
        options->lacks[digit] &= !lacks;
    }
    cJSON_ArrayForEach (finger, lacks) {
        if (!find_word(finger->valuestring, digits, &index, error))
            return error_at(error, "lacks");
        options->lacks[index] = true;
    }
    return true;
}

bool body_settings_read(const cJSON *json, BodySettings *settings, Error *error)
{
    CharacterOptions *options = &settings->character;
    const cJSON *thresholds = json_get(json, "thresholds"), *ranges = json_get(json, "ranges");
    return json_read_string(json, "poses", JSON_OPTIONAL, &settings->poses, error) &&
           json_read_string(json, "staged_poses", JSON_OPTIONAL, &settings->staged_poses, error) &&
           json_read_strings(json, "clip_from", &settings->clip_from, error) &&
           json_read_string(json, "layer", JSON_OPTIONAL, &settings->layer, error) &&
           json_read_positive(json, "size", &options->size, error) &&
           json_read_object(json, "hands", JSON_OPTIONAL, &options->hand_map, error) &&
           json_read_strings(json, "bones", &options->bones, error) &&
           json_read_bool(json, "allow_outside", JSON_OPTIONAL, &options->body.allow_outside,
                          error) &&
           read_choices(json, options, error) &&
           (!thresholds || read_thresholds(thresholds, &settings->thresholds, error) ||
            error_at(error, "thresholds")) &&
           (!ranges || read_ranges(ranges, &settings->ranges, error) || error_at(error, "ranges"));
}
