#include "cli/posing.h"

#include <string.h>

#include "base/memory.h"
#include "cli/output.h"
#include "cli/pose_files.h"
#include "skin/body/skinning.h"
#include "skin/checks/clip_scan.h"

const Option posing_options[] = {
    {"--pose", "POSE", "a pose file, or flat, relaxed, grip or fist"},
    {"--canonical", "FILE",
     "the rest of the pose file's skeleton (default: " CANONICAL_REST_NAME " beside it)"},
    {"--direct", NULL, "apply the pose file's rotations as they are"},
    {"--clip", "NAME", "a clip to play; a pose is layered over it"},
    {"--clip-from", "FILE", "the file that holds the clip (default: the body)"},
    {"--time", "S", "the moment of the clip (default: for a check its worst, else its first)"},
    {0},
};

static bool check_pose_options(const Args *args, PosingNeed need, Error *error)
{
    bool has_clip = args_has(args, "--clip"), is_posed = has_clip || args_has(args, "--pose");
    if (!has_clip && (args_has(args, "--clip-from") || args_has(args, "--time")))
        return error_set(error, "%s is about a clip; add --clip NAME, or drop it",
                         args_has(args, "--time") ? "--time" : "--clip-from");
    if (is_posed && args->operand_count == 2)
        return error_set(error, "give one body and %s, or a posed body and its original",
                         has_clip ? "--clip" : "--pose");
    if (!is_posed && args->operand_count == 1 && need == POSING_REQUIRED)
        return error_set(error, "no pose to check; add --pose fist, --pose FILE or --clip NAME");
    return check_pose_name(args, args_string(args, "--pose", NULL), error);
}

static bool open_pose(const Args *args, Posing *posing, Error *error)
{
    const char *name = args_string(args, "--pose", NULL);
    if (!name)
        return true;
    if (!fit_pose(args, name, posing->character, &posing->pose, error))
        return false;
    const char *why = hand_pose_cannot_tell(&posing->pose, posing->character);
    if (why)
        posing->pose_cannot_tell = text_format("the pose '%s' %s", name, why);
    return true;
}

static bool open_clip(const Args *args, Posing *posing, Error *error)
{
    const char *name = args_string(args, "--clip", NULL);
    if (!name)
        return true;
    const Character *character = posing->character;
    if (!clip_library_open(args, character, &posing->clips, error) ||
        !clip_library_play(&posing->clips, character, name, &posing->motion, error) ||
        !read_clip_time(args, &posing->motion, &posing->time_s, error))
        return false;
    const char *why = motion_misfit(&posing->motion, character);
    if (!why && !posing->pose.name && !motion_drives_joint(&posing->motion, character))
        why = character->has_chosen_bones
                  ? "drives no arm, hand or chosen joint"
                  : "drives no arm or hand; layer --pose over it, or choose joints with --bones";
    if (why && !posing->pose_cannot_tell)
        posing->pose_cannot_tell = text_format("the clip '%s' %s", name, why);
    return true;
}

static void pose_at(Posing *posing, double time_s)
{
    posing->time_s = time_s;
    if (posing->motion.source)
        motion_apply(&posing->motion, posing->character, time_s, posing->posed->local);
    posed_morph(posing->posed, &posing->motion.morphing, time_s);
    hand_pose_apply(&posing->pose, posing->posed->local);
    posed_update(posing->posed, posing->character);
}

static bool apply_pose(const Args *args, Posing *posing, Error *error)
{
    if (!open_pose(args, posing, error) || !open_clip(args, posing, error))
        return false;
    if (posing->pose.name || posing->motion.source)
        pose_at(posing, posing->time_s);
    return true;
}

/* Goes to the moment at which that command's checks measure most. */
static void seek_worst(Posing *posing, const char *command)
{
    const Motion *motion = &posing->motion;
    Inspector *inspector = inspector_new(posing->character);
    double worst = -INFINITY, worst_s = posing->time_s;
    Playhead *head = playhead_new(&(Playback){motion, &posing->pose}, posing->character);
    while (!isnan(worst) && playhead_next(head)) {
        progress_show(motion->clip.name, (double)head->moments / (double)motion->moment_count);
        posed_update(head->posed, posing->character);
        Findings findings = skin_inspect_all(
            command,
            (Inspection){inspector, IN_CLIP,
                         &(Posed){head->posed->local, .vertices_cm = head->posed->vertices_cm},
                         .measure_only = true});
        if (!(findings.measure <= worst)) {
            worst = findings.measure;
            worst_s = head->time_s;
        }
        findings_free(&findings);
    }
    progress_clear();
    inspector_free(inspector);
    playhead_free(head);
    pose_at(posing, worst_s);
}

/* The same for the checks of skin.clips, unless a time is given; the pose is as they judge it. */
static void seek_stretch(Posing *posing, bool has_time)
{
    Playback playback = {&posing->motion, &posing->pose};
    Inspector *inspector = inspector_new(posing->character);
    if (!has_time)
        posing->time_s =
            clip_scan(&(ScanRequest){inspector, playback, 0, posing->motion.frame_count,
                                     .ignores_warnings = true})
                .worst_s;
    clip_scan_pose(inspector, &playback, posing->time_s, posing->posed);
    inspector_free(inspector);
}

static bool same_mesh(const Body *a, const Body *b)
{
    return a->vertex_count == b->vertex_count && a->edge_count == b->edge_count &&
           (a->edge_count == 0 || memcmp(a->edges, b->edges, a->edge_count * sizeof(Edge)) == 0);
}

static bool rests_as_bound(const Body *body, double size)
{
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (!body_is_rigid(body, vertex) &&
            vec3_distance(body->rest_cm[vertex], body->bind_cm[vertex]) > 0.01 * size)
            return false;
    return true;
}

/* The wrong way round, a tear reads as an edge that shrinks, which is no fault. */
static const char *pair_cannot_tell(const Body *posed, const Character *original)
{
    if (posed->hash == original->body->hash)
        return "the two bodies are one and the same; give the posed body, then its original";
    if (rests_as_bound(posed, original->size) && !rests_as_bound(original->body, original->size))
        return "the first body is in its bind pose and the second is not; give the posed body "
               "first, then its original";
    return NULL;
}

/* Whether the first one's palette gives the second its shape too. */
static bool bound_alike(const Body *posed, const Character *original)
{
    const Body *body = original->body;
    if (posed->binding_count != body->binding_count)
        return false;
    Affine *palette = NEW(Affine, posed->binding_count);
    skin_palette(posed, posed->rest_world, palette);
    bool alike = true;
    for (size_t vertex = 0; alike && vertex < body->vertex_count; vertex++)
        alike = vec3_distance(skin_vertex(body, palette, vertex), posed->rest_cm[vertex]) <=
                0.01 * original->size;
    free(palette);
    return alike;
}

static bool take_posed_body(const Args *args, Posing *posing, Error *error)
{
    Character *other = open_character(args, args->operands[0], error);
    if (!other)
        return false;
    const Body *posed = other->body, *original = posing->character->body;
    bool ok = same_mesh(posed, original) ||
              error_set(error,
                        "%s: its mesh (%zu vertices, %zu edges) is not that of %s (%zu, %zu); "
                        "export both with the same vertex order",
                        posed->path, posed->vertex_count, posed->edge_count, original->path,
                        original->vertex_count, original->edge_count);
    if (ok) {
        memcpy(posing->posed->vertices_cm, posed->rest_cm, posed->vertex_count * sizeof(Vec3));
        posing->joints_unknown = !bound_alike(posed, posing->character);
        if (!posing->joints_unknown)
            skin_palette(posed, posed->rest_world, posing->posed->palette);
        posing->pose_cannot_tell = text_copy(pair_cannot_tell(posed, posing->character));
    }
    character_free(other);
    return ok;
}

bool posing_open(const Args *args, PosingNeed need, Posing *posing, Error *error)
{
    *posing = (Posing){0};
    if (!check_pose_options(args, need, error))
        return false;
    posing->character = (need == POSING_ANY_MESH ? open_scenery : open_character)(
        args, args->operands[args->operand_count - 1], error);
    if (!posing->character)
        return false;
    const Body *body = posing->character->body;
    if (body->unweighted_count > 0)
        warn("%s: %zu vertices have no weight; they stay put, and are not checked", body->path,
             body->unweighted_count);
    posing->posed = posed_new(posing->character);
    bool ok = (args->operand_count == 2 ? take_posed_body : apply_pose)(args, posing, error);
    if (!ok)
        posing_free(posing);
    return ok;
}

void posing_free(Posing *posing)
{
    motion_free(&posing->motion);
    clip_library_free(&posing->clips);
    character_free(posing->character);
    hand_pose_free(&posing->pose);
    posed_free(posing->posed);
    free(posing->pose_cannot_tell);
    *posing = (Posing){0};
}

static void add_situation(const Posing *posing, size_t moment_count, Audit *audit)
{
    Text *text = &audit->situation;
    if (posing->pose.name)
        text_addf(text, ", in %s (%zu bones posed, %zu skipped)", posing->pose.name,
                  posing->pose.bone_count, posing->pose.skipped_count);
    if (posing->motion.source)
        text_addf(text, ", clip %s", posing->motion.clip.name);
    if (posing->motion.source && !isnan(posing->time_s))
        text_addf(text, " at %.4g s", posing->time_s);
    if (moment_count > 1)
        text_addf(text, " (the worst of %zu moments)", moment_count);
    cJSON *json = audit->json;
    if (!json)
        return;
    json_add_string(json, "pose", posing->pose.name);
    cJSON_AddNumberToObject(json, "posed_bones", (double)posing->pose.bone_count);
    cJSON_AddNumberToObject(json, "skipped_bones", (double)posing->pose.skipped_count);
    json_add_string(json, "clip", posing->motion.clip.name);
    if (posing->motion.source) {
        cJSON_AddNumberToObject(json, "time_s", posing->time_s);
        if (moment_count > 0)
            cJSON_AddNumberToObject(json, "moments_judged", (double)moment_count);
    }
}

Audit posing_audit(const Args *args, const char *command, Posing *posing)
{
    const Character *character = posing->character;
    bool seeks = posing->motion.source && !args_has(args, "--time");
    if (posing->motion.source && text_equal(command, "stretch"))
        seek_stretch(posing, !seeks);
    else if (seeks)
        seek_worst(posing, command);
    Posed posed = *posing->posed;
    if (posing->joints_unknown)
        posed.palette = NULL;
    Audit audit = audit_make(args, command, character,
                             (Inspection){NULL, posing->motion.source ? IN_CLIP : IN_NAMED_POSE,
                                          &posed, posing->pose_cannot_tell, .pose = &posing->pose});
    /* Of two bodies with nothing to judge, any difference may be meant. */
    audit.findings.failed &= character->joint_count > 0;
    add_situation(posing, seeks ? posing->motion.moment_count : 1, &audit);
    return audit;
}

Audit posing_audit_whole(const Args *args, const char *command, Posing *posing)
{
    if (!posing->motion.source || args_has(args, "--time"))
        return posing_audit(args, command, posing);
    Playback playback = {&posing->motion, &posing->pose};
    Audit audit = audit_make(args, command, posing->character,
                             (Inspection){NULL, IN_CLIP, NULL, posing->pose_cannot_tell,
                                          .playback = &playback, &posing->pose});
    const Finding *worst = findings_worst(&audit.findings);
    posing->time_s = worst ? worst->worst_s : NAN;
    add_situation(posing, 0, &audit);
    return audit;
}

bool pose_took_hold(const Posing *posing)
{
    if (posing->pose.name && posing->pose.bone_count == 0) {
        const char *why = character_cannot_tell(posing->character);
        complain("%s: %s; nothing was written", posing->character->body->path,
                 why ? why : posing->pose_cannot_tell);
        return false;
    }
    if (posing->pose_cannot_tell)
        warn("%s", posing->pose_cannot_tell);
    return true;
}
