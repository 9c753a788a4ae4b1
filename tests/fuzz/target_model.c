/* A model: loaded, searched for hands, linted, and judged in a fist and in its first clips. */
#include "base/memory.h"
#include "formats/formats.h"
#include "skin/checks/table.h"
#include "skin/pose/motion.h"
#include "skin/pose/pose.h"
#include "tests/fuzz/fuzz.h"

enum { CLIPS_PLAYED = 2 };

static void require_whole(const Body *body)
{
    for (const Edge *edge = body->edges; edge < body->edges + body->edge_count; edge++)
        fuzz_require(edge->a < edge->b && edge->b < body->vertex_count, "edges join vertices");
    for (size_t i = 0; i < body->vertex_count; i++)
        fuzz_require(vec3_is_finite(body->rest_cm[i]), "rest positions are finite");
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        fuzz_require(body->influences[i].binding < body->binding_count, "influences have joints");
}

static void judge_morphs(const Character *character, const Motion *motion)
{
    Playback playback = {motion, &(HandPose){0}};
    Inspection inspection = {inspector_new(character), IN_CLIP, .playback = &playback};
    Findings findings = skin_inspect(skin_check_of("skin.clip_morphs"), inspection);
    fuzz_require(!findings.failed || findings_worst(&findings), "a failure is explained");
    findings_free(&findings);
    inspector_free(inspection.inspector);
}

static bool play_clips(const Character *character, Transform *local, Error *error)
{
    ClipSource source;
    if (!clip_source_open(character, NULL, false, &source, error))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < character->body->model->clip_count && i < CLIPS_PLAYED; i++) {
        Motion motion;
        ok = motion_open(character, &source, i, &motion, error);
        if (!ok)
            break;
        if (!motion_misfit(&motion, character) && motion_drives_hand(&motion, character))
            motion_apply(&motion, character, lerp(motion.clip.start_s, motion.clip.end_s, 0.5),
                         local);
        judge_morphs(character, &motion);
        motion_free(&motion);
    }
    clip_source_free(&source);
    return ok;
}

static bool run(const void *bytes, size_t count, Error *error)
{
    /* The length chooses the options, so that an input stays a plain model file. */
    CharacterOptions options = {
        .body = {.engine = (Engine)(count / 4 % 2), .allow_broken_weights = count / 8 % 2}};
    Body *body = body_load_bytes("input", bytes, count, &options.body, error);
    if (!body)
        return false;
    require_whole(body);
    Character *character = character_of_body(body, &options, error);
    if (!character)
        return false;
    fuzz_inspect(character, NULL);
    Transform *local = memory_copy(character->skeleton.rest, body->node_count, sizeof *local);
    HandPose fist;
    fuzz_require(hand_pose_built_in(character, "fist", &fist), "there is a fist");
    hand_pose_apply(&fist, local);
    hand_pose_free(&fist);
    bool ok = play_clips(character, local, error);
    if (ok)
        fuzz_judge(character, local);
    free(local);
    character_free(character);
    return ok;
}

static void add_gltf_seeds(SeedList *seeds)
{
    for (int kind = 0; kind < HAND_SEED_COUNT; kind++)
        *APPEND(seeds->items, seeds->count) = hand_seed((HandSeed)kind);
}

/* What is read must also convert, to a file that loads. */
static bool run_and_convert(const void *bytes, size_t count, Error *error)
{
    if (!run(bytes, count, error))
        return false;
    Model *model = model_open_bytes("input", bytes, count, error);
    Text glb = {0};
    bool ok =
        model && model_write(&(ModelEdit){model, .carries_surface = count % 2}, NULL, &glb, error);
    Model *copy = ok ? model_open_bytes("copy", glb.data, glb.length, error) : NULL;
    fuzz_require(!ok || (copy && copy->node_count == model->node_count), "a copy has every node");
    model_free(copy);
    model_free(model);
    text_free(&glb);
    return ok;
}

const FuzzTarget fuzz_gltf = {"gltf", run, add_gltf_seeds};
const FuzzTarget fuzz_fbx = {"fbx", run_and_convert, fbx_seeds_add};
