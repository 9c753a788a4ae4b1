#include "config/settings.h"

#include <stdlib.h>
#include <string.h>

#include "config/config.h"
#include "config/waiver.h"
#include "os/json_file.h"

static bool read_bodies(const cJSON *json, Config *config, Error *error)
{
    if (!json_read_array(json, "bodies", JSON_OPTIONAL, &config->bodies, error))
        return false;
    int index = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, config->bodies) {
        const char *path;
        if (!cJSON_IsString(entry) &&
            !(settings_check_keys(entry, SECTIONS_PER_BODY, NULL, "path", error) &&
              json_read_string(entry, "path", JSON_REQUIRED, &path, error) &&
              settings_read(entry, SECTIONS_PER_BODY, &(Config){0}, error)))
            return error_at(error, "bodies[%d]", index);
        index++;
    }
    return true;
}

static bool read_waivers(const cJSON *json, Config *config, Error *error)
{
    if (!json_read_array(json, "waivers", JSON_OPTIONAL, &config->waivers, error))
        return false;
    int index = 0;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, config->waivers) {
        if (!waiver_read(entry, &(Waiver){0}, error))
            return error_at(error, "waivers[%d]", index);
        index++;
    }
    return true;
}

static bool read_limits(const cJSON *json, Config *config, Error *error)
{
    if (!json_read_object(json, "limits", JSON_OPTIONAL, &config->limits, error))
        return false;
    const cJSON *item;
    cJSON_ArrayForEach (item, config->limits)
        if (!isfinite(cJSON_GetNumberValue(item)))
            return error_set(error, "limits: %s: must be a finite number", item->string);
    return true;
}

/* A key that is no list is left for the reader to refuse. */
static bool add_skip(cJSON *json, const char *pattern, Error *error)
{
    (void)error;
    cJSON *skip = json_get(json, "skip");
    if (!skip || cJSON_IsArray(skip))
        cJSON_AddItemToArray(skip ? skip : cJSON_AddArrayToObject(json, "skip"),
                             cJSON_CreateString(pattern));
    return true;
}

static bool read_hands(const cJSON *json, Config *config, Error *error)
{
    return json_read_object(json, "hands", JSON_OPTIONAL, &config->body.character.hand_map, error);
}

static bool set_hands(cJSON *json, const char *path, Error *error)
{
    cJSON *map = json_read_file(path, NULL, error);
    if (map)
        config_json_set(json, "hands", map);
    return map != NULL;
}

static bool read_lacks(const cJSON *json, Config *config, Error *error)
{
    BodySettings *body = &config->body;
    const char *digits[DIGIT_COUNT + 1] = {0};
    if (!json_read_strings(json, "lacks", &body->lacks, error))
        return false;
    for (int digit = 0; digit < DIGIT_COUNT; digit++) {
        digits[digit] = digit_name((Digit)digit);
        body->character.lacks[digit] = false;
    }
    const cJSON *finger;
    cJSON_ArrayForEach (finger, body->lacks) {
        int digit;
        if (!setting_choose("lacks", finger->valuestring, digits, &digit, error))
            return false;
        body->character.lacks[digit] = true;
    }
    return true;
}

static bool read_role(const cJSON *json, AngleRange ranges[AXIS_COUNT], Error *error)
{
    if (!json_check_keys(json, joint_axis_keys, error))
        return false;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double ends[] = {ranges[axis].low_deg, ranges[axis].high_deg};
        if (!json_read_numbers(json, joint_axis_keys[axis], JSON_OPTIONAL, ends, 2, error))
            return false;
        if (ends[0] < -180 || ends[0] > 0 || ends[1] < 0 || ends[1] > 180)
            return error_set(error, "%s: must be [low, high] around 0, within 180",
                             joint_axis_keys[axis]);
        ranges[axis] = (AngleRange){ends[0], ends[1]};
    }
    return true;
}

static bool read_roles(const cJSON *json, const char *key, JointRanges *into, Error *error)
{
    const cJSON *ranges = json_get(json, key);
    const char *roles[ROLE_COUNT + 1] = {0};
    for (int role = 0; role < ROLE_COUNT; role++)
        roles[role] = joint_roles[role].name;
    if (ranges && !json_check_keys(ranges, roles, error))
        return error_at(error, "%s", key);
    for (int role = 0; role < ROLE_COUNT; role++)
        if (json_get(ranges, roles[role]) &&
            !read_role(json_get(ranges, roles[role]), into->of[role], error))
            return error_at(error, "%s: %s", key, roles[role]);
    return true;
}

static bool read_ranges(const cJSON *json, Config *config, Error *error)
{
    return read_roles(json, "ranges", &config->body.ranges, error);
}

static bool read_joint_limits(const cJSON *json, Config *config, Error *error)
{
    return read_roles(json, "joint_limits", &config->body.joint_limits, error);
}

static cJSON *object_at(cJSON *json, const char *key)
{
    return json_get(json, key) ? json_get(json, key) : cJSON_AddObjectToObject(json, key);
}

static void put_range(cJSON *json, const char *role, const char *key, const double ends_deg[2])
{
    cJSON *axes = object_at(object_at(json, "ranges"), role);
    cJSON_DeleteItemFromObjectCaseSensitive(axes, key);
    json_add_numbers(axes, key, ends_deg, 2);
}

static bool read_ends(const char *text, double ends_deg[2])
{
    for (int i = 0; i < 2; i++) {
        char *end;
        ends_deg[i] = strtod(text, &end);
        if (end == text || !isfinite(ends_deg[i]) || *end != (i == 0 ? ':' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

/* For every body, and the other ranges stay. */
static bool set_range(cJSON *json, const char *text, Error *error)
{
    const char *dot = strchr(text, '.'), *equals = strchr(text, '=');
    double ends_deg[2];
    if (!dot || !equals || dot > equals || !read_ends(equals + 1, ends_deg))
        return error_set(error, "--range: cannot read '%s'; write it as wrist.flex=-80:80", text);
    char *role = text_format("%.*s", (int)(dot - text), text);
    char *key = text_format("%.*s_deg", (int)(equals - dot - 1), dot + 1);
    put_range(json, role, key, ends_deg);
    cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(json, "bodies"))
        if (json_get(entry, "ranges"))
            put_range(entry, role, key, ends_deg);
    free(role);
    free(key);
    return read_ranges(json, &(Config){0}, error) || error_at(error, "--range");
}

/* The type and the place of a field of Config, so that the two cannot disagree. */
#define INTO(field)                                                                                \
    _Generic(((Config *)0)->field,                                                                 \
        double: SETTING_NUMBER,                                                                    \
        int64_t: SETTING_INTEGER,                                                                  \
        bool: SETTING_SWITCH,                                                                      \
        const char *: SETTING_TEXT,                                                                \
        unsigned: SETTING_CHOICE,                                                                  \
        const cJSON *: SETTING_JSON,                                                               \
        JointRanges: SETTING_OTHER),                                                               \
        offsetof(Config, field)
/* A flag whose help ends in its default. */
#define FLAG_AND_DEFAULT(name, value, help, number)                                                \
    .flag = {name, value, help " (default " #number ")"}, .fallback = (number)
#define THRESHOLD_ROW(name, number, power, ...)                                                    \
    {#name,                                                                                        \
     SECTION_BODY,                                                                                 \
     INTO(body.thresholds.name),                                                                   \
     __VA_ARGS__,                                                                                  \
     .group = "thresholds",                                                                        \
     .fallback = (number),                                                                         \
     .unit = (power) == 2 ? "cm²"                                                                 \
             : (power)    ? "cm"                                                                   \
                          : NULL},

/* clang-format off */
const Setting setting_table[] = {
    {"version", SECTION_SWEEP, .meaning = "Of the file's format", .fallback = CONFIG_VERSION},
    {"suites", SECTION_SWEEP, INTO(suites),
     "Patterns of properties. Without it, `bodies` brings `skin.*`, and a rig or subject `arm.*`. "
     "A config that names none of these checks nothing, and the run exits 3",
     {"--suite", "GLOB", "Properties to check, such as 'arm.reach.*'", true}},
    {"skip", SECTION_SWEEP, INTO(skip),
     "Patterns of properties to leave out. The flag adds to the config's",
     {"--skip", "GLOB", "Properties to leave out, besides those that the config does", true},
     .set = add_skip},
    {"bodies", SECTION_SWEEP, INTO(bodies),
     "Models, folders of them, or sample names; each a string, or an object with a `path` and "
     "settings of its own. Operands replace it", .traits = IS_PATH, .read = read_bodies},
    {"cases", SECTION_SWEEP, INTO(cases), .least = 1, .most = 1e12,
     .flag = {"--cases", "N", "Cases for each generated property (default: its own number)"}},
    {"seed", SECTION_SWEEP, INTO(seed), .most = 0x1p53 - 1,
     FLAG_AND_DEFAULT("--seed", "N", "Chooses the cases", 1)},
    {"failures", SECTION_SWEEP, INTO(failures), .traits = IS_PATH,
     .flag = {"--failures", "PATH", "A failure file, or a folder of them, to try first", true}},
    {"limits", SECTION_SWEEP, INTO(limits),
     "A limit for each pattern, such as `{\"arm.reach.elbow_flips\": 0.02}`. Of several that "
     "match, the longest without its `*` counts, then the lowest limit", .read = read_limits},
    {"tolerance", SECTION_SWEEP, SETTING_GROUP, .meaning = "For a strict solver in float32"},
    {"cm", SECTION_SWEEP, INTO(tolerance_cm), "Raises every arm limit in cm to at least this",
     .group = "tolerance", .unit = "cm", .looser = LOOSER_HIGHER},
    {"deg", SECTION_SWEEP, INTO(tolerance_deg), "Raises every arm limit in deg to at least this",
     .group = "tolerance", .unit = "deg", .looser = LOOSER_HIGHER},
    {"waivers", SECTION_SWEEP, INTO(waivers), "Known failures that may ship until a date",
     .traits = IS_PATH, .read = read_waivers},

    {"subject", SECTION_SOLVER, INTO(subject), .traits = IS_PATH | NAMES_SOLVER,
     .flag = {"--subject", "LIB.so", "Test the solver in this shared library"}},
    {"subject_cmd", SECTION_SOLVER, INTO(subject_cmd), .traits = NAMES_SOLVER,
     .flag = {"--subject-cmd", "CMD", "Test the solver that this shell command starts"}},
    {"subject_folder", SECTION_SOLVER, INTO(subject_folder),
     "Where `subject_cmd` runs, if not beside the config", .traits = IS_PATH},
    {"answers", SECTION_SOLVER, INTO(answers), .traits = IS_PATH | NAMES_SOLVER,
     .flag = {"--answers", "FILE", "Judge a solver's answers to the requests of 'arm cases'"}},
    {"rig", SECTION_SOLVER, INTO(rig), .traits = IS_PATH,
     .flag = {"--rig", "FILE", "The arm's rig (default: the built-in one)"}},
    {"strict", SECTION_SOLVER, INTO(strict), .looser = LOOSER_OFF,
     .flag = {"--strict", NULL, "Hold the solver to the built-in core's limits and habits"}},
    /* It is the limit between a slow answer and a hang. */
    {"timeout_s", SECTION_SOLVER, INTO(timeout_s), .unit = "s", .looser = LOOSER_HIGHER,
     FLAG_AND_DEFAULT("--timeout", "SECONDS", "How long a solver may take over one case", 5),
     .flag_least = 0.01, .flag_most = 86400},

    {"size", SECTION_BODY, INTO(body.character.size),
     "The factor on the thresholds, in place of the longest hand's length over 20 cm",
     {"--size", "S", "Scale the limits by S, not by the hand's length over 20 cm"},
     .looser = LOOSER_HIGHER, .traits = ADDED_FOR_REPAIR, .flag_least = 1e-9, .flag_most = 1e9},
    {"hands", SECTION_BODY, INTO(body.character.hand_map), .read = read_hands, .set = set_hands,
     .flag = {"--hands", "FILE", "A JSON map of wrist and finger bones, for unusual names"}},
    /* With this flag, repair would give those bones' skin new weights. */
    {"bones", SECTION_BODY, INTO(body.character.bones),
     "Patterns of further joints to turn and judge",
     {"--bones", "GLOBS", "Further joints to turn and judge, between commas", true},
     .looser = LOOSER_FEWER, .traits = SPLIT_AT_COMMAS | NOT_FOR_REPAIR},
    {"lacks", SECTION_BODY, INTO(body.lacks),
     "Fingers that own no skin on purpose: `thumb`, `index`, `middle`, `ring`, `little`",
     .looser = LOOSER_MORE, .read = read_lacks},
    {"ranges", SECTION_BODY, INTO(body.ranges),
     "For each role of joint: `flex_deg`, `spread_deg` and `twist_deg` as `[low, high]`, around 0. "
     "The flag changes one and keeps the rest: `--range wrist.flex=-80:80`",
     {"--range", "JOINT.AXIS=LOW:HIGH", "Degrees that a joint turns, as in wrist.flex=-80:80",
      true}, .unit = "deg", .looser = LOOSER_NARROWER, .traits = ADDED_FOR_REPAIR,
     .read = read_ranges, .set = set_range},
    {"joint_limits", SECTION_BODY, INTO(body.joint_limits),
     "In the same form, how far poses and clips may turn a joint; 180 is no limit",
     .unit = "deg", .looser = LOOSER_WIDER, .read = read_joint_limits},
    {"engine", SECTION_BODY, INTO(body.character.body.engine),
     .choices = (const char *const[]){"gltf", "godot", NULL},
     .flag = {"--engine", "gltf|godot", "Whose rule turns the file's weights into influences"}},
    {"allow_outside", SECTION_BODY, INTO(body.character.body.allow_outside), .looser = LOOSER_NEVER,
     .flag = {"--allow-outside", NULL, "Let a model read buffers outside its own folder"}},
    {"thresholds", SECTION_BODY, SETTING_GROUP,
     .meaning = "Where a fault begins at size 1. Lengths scale with `size`, areas with its square"},
    THRESHOLDS(THRESHOLD_ROW)

    {"poses", SECTION_MOTION, INTO(body.poses),
     "A folder of the pose files that ship, in place of the built-in poses",
     {"--poses", "DIR", "Pose files to use in place of the built-in poses"}, .traits = IS_PATH},
    {"staged_poses", SECTION_MOTION, INTO(body.staged_poses),
     "A folder of poses that are checked but do not gate", .traits = IS_PATH},
    {"clip_from", SECTION_MOTION, INTO(body.clip_from), .traits = IS_PATH,
     .flag = {"--clip-from", "FILE", "A further file of clips to sweep the bodies through", true}},
    {"layer", SECTION_MOTION, INTO(body.layer), .traits = IS_PATH | MAY_NAME_A_POSE,
     .flag = {"--layer", "POSE", "A pose name or file to hold over every clip"}},

    {"policy", SECTION_POLICY, SETTING_GROUP, .meaning = "What stops a release"},
    {"baseline", SECTION_POLICY, INTO(policy.baseline),
     "The baseline when `--baseline` is not given (default: `main`; with `--baseline-db`, the "
     "newest run there)", .group = "policy"},
    {"slower_percent", SECTION_POLICY, INTO(policy.slower_percent),
     "The least slowdown that counts, for `bench` too", .group = "policy",
     .fallback = DEFAULT_SLOWER_PERCENT, .unit = "%", .looser = LOOSER_HIGHER},
    {"drift_factor", SECTION_POLICY, INTO(policy.drift_factor),
     "Growth by more than this factor is drift; unless it is raised, so is a solver's "
     "threefold growth by over a hundredth of the limit", .group = "policy",
     .fallback = DEFAULT_DRIFT_FACTOR, .least = 1, .looser = LOOSER_HIGHER},
    {"drift_floor", SECTION_POLICY, INTO(policy.drift_floor),
     "Growth by less than this, in the property's unit, is never drift; nor is single-precision "
     "rounding, unless this is lowered", .group = "policy",
     .fallback = DEFAULT_DRIFT_FLOOR, .looser = LOOSER_HIGHER},
    {"drift_room_percent", SECTION_POLICY, INTO(policy.drift_room_percent),
     "Growth that takes more than this share of the room left under the limit is drift",
     .group = "policy", .fallback = 50, .most = 100, .unit = "%", .looser = LOOSER_HIGHER},
    {"moved_cm", SECTION_POLICY, INTO(policy.moved_cm),
     "How far skin or an elbow may move from the baseline's, at size 1", .group = "policy",
     .fallback = 2, .unit = "cm", .looser = LOOSER_HIGHER},
    {"block", SECTION_POLICY, .group = "policy", .read = policy_read_blocks,
     .meaning = "`true` or `false` for each kind of change that may be allowed"},
    {0},
};
/* clang-format on */
