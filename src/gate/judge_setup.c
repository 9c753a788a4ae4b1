/* What two runs were made on: the solver, the files and the settings. */
#include <stddef.h>
#include <string.h>

#include "base/memory.h"
#include "config/config.h"
#include "gate/parts.h"
#include "os/file.h"
#include "run/origin.h"

bool judge_same_path(const Judge *judge, const char *before, const char *after)
{
    if (!before || !after)
        return before == after;
    return text_equal(run_relative_path(judge->before, before),
                      run_relative_path(judge->after, after));
}

static bool is_same_input(const Judge *judge, const RunInput *before, const RunInput *after)
{
    return text_equal(before->kind, after->kind) &&
           judge_same_path(judge, before->path, after->path);
}

static bool has_changed(const Judge *judge, const RunInput *input)
{
    for (size_t i = 0; i < judge->before->input_count; i++)
        if (is_same_input(judge, &judge->before->inputs[i], input))
            return !text_equal(judge->before->inputs[i].hash, input->hash);
    return false;
}

bool judge_tested_file_changed(const Judge *judge, const Result *result)
{
    const Run *run = judge->after;
    for (const RunInput *input = run->inputs; input < run->inputs + run->input_count; input++) {
        bool is_tested = result->body ? text_equal(input->path, result->body)
                                      : text_equal(input->kind, "subject") ||
                                            text_equal(input->kind, "program") ||
                                            text_equal(input->kind, "rig");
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
    for (const RunInput *input = after->inputs; input < after->inputs + after->input_count; input++)
        if (has_changed(judge, input))
            JUDGE_ADD(judge, CHANGE_INPUT, NULL, input->path,
                      "this %s differs from the baseline's at the same path", input->kind);
    for (size_t i = 0; i < before->input_count; i++) {
        const RunInput *input = &before->inputs[i];
        /* A body that has gone is told with its results. */
        bool is_told = text_equal(input->kind, "body");
        for (size_t j = 0; j < after->input_count; j++)
            is_told |= is_same_input(judge, input, &after->inputs[j]);
        if (!is_told && text_equal(input->kind, "failure") && !reads_a_copy(after, input))
            JUDGE_ADD(judge, CHANGE_MISSING, NULL, NULL, "the failure in %s is no longer tried",
                      input->path);
        else if (!is_told)
            JUDGE_ADD(judge, CHANGE_INPUT, NULL, input->path, "this %s is no longer read",
                      input->kind);
    }
}

/* `rigproof arm serve` is the built-in solver too, behind a pipe. */
static bool is_built_in(const Run *run)
{
    return text_equal(run->subject_kind, "builtin") || text_equal(run->subject_name, "rigproof");
}

static void judge_subject(const Judge *judge)
{
    const Run *before = judge->before, *after = judge->after;
    const char *verb = after->kind == RUN_BENCH ? "timed" : "checked";
    /* With no solver on a side, the arm's properties show as missing or added. */
    if (text_equal(before->subject_kind, "none") || text_equal(after->subject_kind, "none"))
        return;
    if (is_built_in(after) && !is_built_in(before))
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

static void add_looser(const Judge *judge, const char *body, const char *setting, double before,
                       double after)
{
    change_set_numbers(JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, body, "%s went from %g to %g",
                                 setting, before, after),
                       before, after, "");
}

/* It is the limit between a slow answer and a hang. */
static void judge_timeout(const Judge *judge)
{
    double before = json_number_or(judge->before->config, "timeout_s", DEFAULT_TIMEOUT_S);
    double after = json_number_or(judge->after->config, "timeout_s", DEFAULT_TIMEOUT_S);
    if (after > before && !text_equal(judge->before->subject_kind, "none"))
        add_looser(judge, NULL, "timeout_s", before, after);
}

/* What the project has gained since is merely new, but a filtered baseline hides drift. */
void judge_left_out(const Judge *judge, size_t count, size_t total)
{
    const char *filter = origin_filter(judge->before, judge->after);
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
    judge_timeout(judge);
    static const char *const units[][2] = {{"cm", "tolerance.cm"}, {"deg", "tolerance.deg"}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double before =
            json_number_or(json_get(judge->before->config, "tolerance"), units[i][0], 0);
        double after = json_number_or(json_get(judge->after->config, "tolerance"), units[i][0], 0);
        if (after > before)
            add_looser(judge, NULL, units[i][1], before, after);
    }
}

/* As config_body_settings, but by the text of the paths, since the files may be long gone. */
static void read_settings(const Run *run, const char *body, BodySettings *settings)
{
    body = run_relative_path(run, body);
    char *folder = path_folder(body), *slashed = text_format("%s/", folder);
    const cJSON *entry, *of_file = NULL, *of_folder = NULL;
    cJSON_ArrayForEach (entry, json_get(run->config, "bodies")) {
        const char *listed = run_relative_path(run, json_string_or(entry, "path", ""));
        if (text_equal(listed, body))
            of_file = entry;
        else if (text_equal(listed, folder) || text_equal(listed, slashed))
            of_folder = entry;
    }
    free(folder);
    free(slashed);
    Error checked_before;
    *settings =
        (BodySettings){.thresholds = thresholds_default(), .ranges = joint_ranges_default()};
    body_settings_read(run->config, settings, &checked_before);
    body_settings_read(of_file ? of_file : of_folder, settings, &checked_before);
}

static void judge_thresholds(const Judge *judge, const char *body, const Thresholds *before,
                             const Thresholds *after)
{
#define LOOSER_IF(field, sense)                                                                    \
    {                                                                                              \
#field, before->field, after->field, after->field sense before->field                      \
    }
    const struct {
        const char *name;
        double before, after;
        bool is_looser;
    } rows[] = {
        LOOSER_IF(tear_floor_cm, >), LOOSER_IF(tear_ratio, >), LOOSER_IF(tear_growth_cm, >),
        LOOSER_IF(flung_cm, >),      LOOSER_IF(shred_cm2, >),  LOOSER_IF(weld_cm, <),
        LOOSER_IF(seam_cm, >),       LOOSER_IF(lever_cm, >),   LOOSER_IF(collapse_share, <),
        LOOSER_IF(dead_share, <),
    };
#undef LOOSER_IF
    _Static_assert(COUNT_OF(rows) * sizeof(double) == sizeof(Thresholds), "a row for each");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].is_looser)
            add_looser(judge, body, rows[i].name, rows[i].before, rows[i].after);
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

static void judge_scope(const Judge *judge, const char *body, const CharacterOptions *before,
                        const CharacterOptions *after)
{
    for (int digit = 0; digit < DIGIT_COUNT; digit++)
        if (after->lacks[digit] && !before->lacks[digit])
            JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, body, "lacks now excuses the %s",
                      digit_name((Digit)digit));
    const cJSON *pattern, *other;
    cJSON_ArrayForEach (pattern, before->bones) {
        bool is_kept = false;
        cJSON_ArrayForEach (other, after->bones)
            is_kept |= cJSON_Compare(pattern, other, true);
        if (!is_kept)
            JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, body, "bones no longer has '%s'",
                      pattern->valuestring);
    }
    /* 0 is the measured size, which is not stored, so a change to or from it may go either way. */
    if (before->size != after->size && (!before->size || !after->size))
        JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, body, "size is %s, which may loosen its limits",
                  after->size ? "now given" : "no longer given");
    else if (after->size > before->size)
        add_looser(judge, body, "size", before->size, after->size);
}

static bool is_pose_in(const Run *run, const RunInput *input, const char *folder)
{
    if (!folder || !text_equal(input->kind, "pose"))
        return false;
    char *path = path_join(folder, path_name(input->path));
    bool is_in = text_equal(run_relative_path(run, path), run_relative_path(run, input->path));
    free(path);
    return is_in;
}

/* A pose that was edited keeps its name, and one that was renamed keeps its contents. */
static bool pose_still_ships(const Run *after, const RunInput *pose, const char *folder)
{
    for (const RunInput *input = after->inputs; input < after->inputs + after->input_count; input++)
        if ((text_equal(path_name(input->path), path_name(pose->path)) ||
             text_equal(input->hash, pose->hash)) &&
            is_pose_in(after, input, folder))
            return true;
    return false;
}

static const char *hash_of_clips(const Run *run, const char *path)
{
    for (const RunInput *input = run->inputs; input < run->inputs + run->input_count; input++)
        if (text_equal(input->kind, "clips") && text_equal(input->path, path))
            return input->hash;
    return NULL;
}

static bool clips_still_play(const Judge *judge, const char *path, const cJSON *files)
{
    const char *hash = hash_of_clips(judge->before, path);
    const cJSON *file;
    cJSON_ArrayForEach (file, files)
        if (judge_same_path(judge, path, file->valuestring) ||
            (hash && text_equal(hash, hash_of_clips(judge->after, file->valuestring))))
            return true;
    return false;
}

/* The number of cases does not show this when other poses or clips take their place. */
static void judge_motions(const Judge *judge, const char *body, const BodySettings *before,
                          const BodySettings *after)
{
    const Run *old = judge->before;
    for (const RunInput *input = old->inputs; input < old->inputs + old->input_count; input++)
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
}

/* Neither stricter nor laxer, but they change what the measures mean. */
static void tell_other_settings(const Judge *judge, const char *body, const BodySettings *before,
                                const BodySettings *after)
{
    const CharacterOptions *was = &before->character, *is = &after->character;
    const char *const changed[] = {
        was->body.engine != is->body.engine ? "engine" : NULL,
        was->hand_map != is->hand_map && !cJSON_Compare(was->hand_map, is->hand_map, true) ? "hands"
                                                                                           : NULL,
        !before->layer && after->layer ? "layer" : NULL};
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        if (changed[i])
            JUDGE_ADD(judge, CHANGE_INPUT, NULL, body, "the setting '%s' changed", changed[i]);
}

void judge_body_settings(const Judge *judge, const char *before, const char *after)
{
    BodySettings was, is;
    read_settings(judge->before, before, &was);
    read_settings(judge->after, after, &is);
    judge_thresholds(judge, after, &was.thresholds, &is.thresholds);
    judge_scope(judge, after, &was.character, &is.character);
    judge_motions(judge, after, &was, &is);
    tell_other_settings(judge, after, &was, &is);
    if (is_narrower(&was.ranges, &is.ranges))
        JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, NULL, after,
                  "ranges are narrower, so poses that were tried no longer are");
}
