/* What two runs were made on: the solver, the files and the settings. */
#include "base/memory.h"
#include "config/config.h"
#include "gate/judge.h"
#include "os/file.h"
#include "skin/faults/reaching.h"

/* The hash of the input that `run` read at the place of `path` in the checkout of `named_by`. */
static const char *hash_at(const Run *run, const char *kind, const Run *named_by, const char *path)
{
    FOR_EACH (const RunInput, input, run->inputs, run->input_count)
        if (text_equal(input->kind, kind) && run_same_path(run, input->path, named_by, path))
            return input->hash;
    return NULL;
}

static bool has_changed(const Judge *judge, const RunInput *input)
{
    const char *hash = hash_at(judge->before, input->kind, judge->after, input->path);
    return hash && !text_equal(hash, input->hash);
}

bool judge_tested_file_changed(const Judge *judge, const Result *result)
{
    const Run *run = judge->after;
    FOR_EACH (const RunInput, input, run->inputs, run->input_count) {
        bool is_of_solver = text_equal(input->kind, "subject") ||
                            text_equal(input->kind, "program") || text_equal(input->kind, "rig");
        bool is_tested = text_equal(input->path, result->body) ||
                         (is_of_solver && (!result->body || property_is_of_reach(result->name)));
        if (is_tested && has_changed(judge, input))
            return true;
    }
    return false;
}

static bool reads_a_copy(const Run *run, const RunInput *input)
{
    for (size_t i = 0; i < run->input_count; i++)
        if (text_equal(run->inputs[i].kind, input->kind) &&
            text_equal(run->inputs[i].hash, input->hash))
            return true;
    return false;
}

static void judge_inputs(const Judge *judge)
{
    const Run *before = judge->before, *after = judge->after;
    FOR_EACH (const RunInput, input, after->inputs, after->input_count)
        if (has_changed(judge, input))
            JUDGE_ADD(judge, CHANGE_INPUT, NULL, input->path,
                      "this %s differs from the baseline's at the same path", input->kind);
    for (size_t i = 0; i < before->input_count; i++) {
        const RunInput *input = &before->inputs[i];
        /* A body that has gone is told with its results. */
        if (text_equal(input->kind, "body") || hash_at(after, input->kind, before, input->path))
            continue;
        if (text_equal(input->kind, "failure") && !reads_a_copy(after, input))
            JUDGE_ADD(judge, CHANGE_MISSING, NULL, NULL, "the failure in %s is no longer tried",
                      input->path);
        else
            JUDGE_ADD(judge, CHANGE_INPUT, NULL, input->path, "this %s is no longer read",
                      input->kind);
    }
}

static void judge_subject(const Judge *judge)
{
    const Run *before = judge->before, *after = judge->after;
    const char *verb = after->kind == RUN_BENCH ? "timed" : "checked";
    /* With no solver on a side, the arm's properties show as missing or added. */
    if (text_equal(before->subject_kind, "none") || text_equal(after->subject_kind, "none"))
        return;
    if (run_solver_is_built_in(after) && !run_solver_is_built_in(before))
        JUDGE_ADD(judge, CHANGE_SUBJECT, NULL, NULL,
                  "the built-in solver was %s in place of '%s'; name yours in the config", verb,
                  before->subject_name);
    else if (!text_equal(before->subject_name, after->subject_name))
        comparison_add(judge->comparison, CHANGE_SUBJECT, EFFECT_NONE, NULL, NULL,
                       "'%s' was %s in place of '%s'", after->subject_name, verb,
                       before->subject_name);
    if (json_get(before->config, "rig") && !json_get(after->config, "rig"))
        JUDGE_ADD(judge, CHANGE_SUBJECT, NULL, NULL,
                  "the built-in rig was %s in place of %s; name yours in the config", verb,
                  json_string_or(before->config, "rig", ""));
}

/* The sections of a run's settings, with those of `body` laid over them unless it is NULL. */
static Config read_settings(const Run *run, const char *body, unsigned sections)
{
    Config config = config_defaults();
    settings_read_stored(run->config, sections, &config);
    settings_read_stored(body ? config_stored_entry(run, body) : NULL, sections, &config);
    return config;
}

static void judge_number(const Judge *judge, const char *body, const Setting *setting,
                         double before, double after)
{
    const char *group = body ? NULL : setting->group;
    /* With none given, a body's is measured and not stored, so the change may go either way. */
    if (body && setting->type == SETTING_NUMBER && !before != !after)
        JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, body, "%s is %s, which may loosen its limits",
                  setting->key, after ? "now given" : "no longer given");
    else if (setting->looser == LOOSER_HIGHER ? after > before : after < before)
        change_set_numbers(JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, body,
                                     "%s%s%s went from %g to %g", group ? group : "",
                                     group ? "." : "", setting->key, before, after),
                           before, after, "");
}

/* `format` takes the key, and an item of `list` that `other` lacks. */
static void judge_items(const Judge *judge, const char *body, const Setting *setting,
                        const char *format, const Config *list, const Config *other)
{
    const cJSON *item, *match;
    cJSON_ArrayForEach (item, setting_json(setting, list)) {
        bool is_in_both = false;
        cJSON_ArrayForEach (match, setting_json(setting, other))
            is_in_both |= cJSON_Compare(item, match, true);
        if (!is_in_both && cJSON_IsString(item))
            JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, body, format, setting->key,
                      item->valuestring);
    }
}

static bool is_narrower(const JointRanges *before, const JointRanges *after)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            if (after->of[role][axis].low_deg > before->of[role][axis].low_deg ||
                after->of[role][axis].high_deg < before->of[role][axis].high_deg)
                return true;
    return false;
}

static bool differs(const Setting *setting, const Config *was, const Config *is)
{
    if (setting->type == SETTING_GROUP)
        return false;
    if (setting->type == SETTING_TEXT)
        return !text_equal(*(const char *const *)setting_field(setting, was),
                           *(const char *const *)setting_field(setting, is));
    if (setting->type != SETTING_JSON)
        return setting_number(setting, was) != setting_number(setting, is);
    const cJSON *before = setting_json(setting, was), *after = setting_json(setting, is);
    return (before || after) && !cJSON_Compare(before, after, true);
}

static void judge_setting(const Judge *judge, const char *body, const Setting *setting,
                          const Config *was, const Config *is)
{
    Looser looser = setting->looser;
    if (looser == LOOSER_HIGHER || looser == LOOSER_LOWER)
        judge_number(judge, body, setting, setting_number(setting, was),
                     setting_number(setting, is));
    else if (looser == LOOSER_MORE)
        judge_items(judge, body, setting, "%s now excuses the %s", is, was);
    else if (looser == LOOSER_FEWER)
        judge_items(judge, body, setting, "%s no longer has '%s'", was, is);
    else if (looser == LOOSER_NARROWER &&
             is_narrower(setting_field(setting, was), setting_field(setting, is)))
        JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, body,
                  "%s are narrower, so poses that were tried no longer are", setting->key);
    else if (looser == LOOSER_WIDER &&
             is_narrower(setting_field(setting, is), setting_field(setting, was)))
        JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, body,
                  "%s are wider, so poses that failed may pass", setting->key);
    /* Neither stricter nor laxer, but it changes what the measures mean. Files show as inputs. */
    else if (looser == LOOSER_UNKNOWN && body && !(setting->traits & IS_PATH) &&
             differs(setting, was, is))
        JUDGE_ADD(judge, CHANGE_INPUT, NULL, body, "the setting '%s' changed", setting->key);
}

/* What the project has gained since is merely new, but a filtered baseline hides drift. */
void judge_left_out(const Judge *judge, const char *filter, size_t count, size_t total)
{
    if (count && filter)
        JUDGE_ADD(judge, CHANGE_PARTIAL_BASELINE, NULL, NULL,
                  "%zu of %zu %s were compared with nothing, as the baseline was narrowed by %s; "
                  "store a whole one",
                  count, total, judge->after->kind == RUN_BENCH ? "benchmarks" : "properties",
                  filter);
}

void judge_setup(const Judge *judge)
{
    judge_subject(judge);
    if (judge->after->kind == RUN_BENCH)
        return;
    judge_inputs(judge);
    bool had_solver = !text_equal(judge->before->subject_kind, "none");
    unsigned sections = SECTION_SWEEP | (had_solver ? SECTION_SOLVER : 0);
    Config was = read_settings(judge->before, NULL, sections);
    Config is = read_settings(judge->after, NULL, sections);
    FOR_EACH_SETTING (setting, sections)
        judge_setting(judge, NULL, setting, &was, &is);
}

static bool is_pose_in(const Run *run, const RunInput *input, const char *folder)
{
    if (!folder || !text_equal(input->kind, "pose"))
        return false;
    char *path = path_join(folder, path_name(input->path));
    bool is_in = run_same_path(run, path, run, input->path);
    free(path);
    return is_in;
}

/* A pose that was edited keeps its name, and one that was renamed keeps its contents. */
static bool pose_still_ships(const Run *after, const RunInput *pose, const char *folder)
{
    FOR_EACH (const RunInput, input, after->inputs, after->input_count)
        if ((text_equal(path_name(input->path), path_name(pose->path)) ||
             text_equal(input->hash, pose->hash)) &&
            is_pose_in(after, input, folder))
            return true;
    return false;
}

static bool clips_still_play(const Judge *judge, const char *path, const cJSON *files)
{
    const char *hash = hash_at(judge->before, "clips", judge->before, path);
    const cJSON *file;
    cJSON_ArrayForEach (file, files)
        if (judge_same_path(judge, path, file->valuestring) ||
            (hash &&
             text_equal(hash, hash_at(judge->after, "clips", judge->after, file->valuestring))))
            return true;
    return false;
}

/* The number of cases does not show this when other poses or clips take their place. */
static void judge_motions(const Judge *judge, const char *body, const BodySettings *before,
                          const BodySettings *after)
{
    const Run *old = judge->before;
    FOR_EACH (const RunInput, input, old->inputs, old->input_count)
        if (is_pose_in(old, input, before->poses) &&
            !pose_still_ships(judge->after, input, after->poses))
            JUDGE_ADD(judge, CHANGE_MISSING, NULL, body, "%s is no longer among its poses",
                      input->path);
    const cJSON *file;
    cJSON_ArrayForEach (file, before->clip_from)
        if (!clips_still_play(judge, file->valuestring, after->clip_from))
            JUDGE_ADD(judge, CHANGE_MISSING, NULL, body, "the clips of %s are no longer played",
                      file->valuestring);
    if (before->layer && !judge_same_path(judge, before->layer, after->layer))
        JUDGE_ADD(judge, CHANGE_MISSING, NULL, body, "its clips are no longer played under '%s'",
                  before->layer);
    if (!before->layer && after->layer)
        JUDGE_ADD(judge, CHANGE_INPUT, NULL, body, "the setting 'layer' changed");
}

void judge_body_settings(const Judge *judge, const char *before, const char *after)
{
    Config was = read_settings(judge->before, before, SECTIONS_PER_BODY);
    Config is = read_settings(judge->after, after, SECTIONS_PER_BODY);
    FOR_EACH_SETTING (setting, SECTIONS_PER_BODY)
        judge_setting(judge, after, setting, &was, &is);
    judge_motions(judge, after, &was.body, &is.body);
}
