#include "skin/pose/motion.h"

#include "base/memory.h"
#include "skin/body/spelling.h"
#include "skin/pose/pose_file.h"

/* Key times are floats, which exporters round differently from track to track. */
static const double SAME_TIME_S = 1e-5;
/* Baked clips have 24 keys a second or more, and need nothing between them. */
static const double WIDEST_GAP_S = 0.05;
enum { MIN_STEPS_IN_GAP = 4, MAX_STEPS_IN_GAP = 32 };
/* Beyond these, two skeletons are not the same one. */
static const double SAME_REST_DEG = 1, SAME_LENGTH_SHARE = 0.05;

bool clip_source_open(const Character *character, const char *path, bool allow_outside,
                      ClipSource *source, Error *error)
{
    const Body *own = character->body;
    *source = (ClipSource){own, .morphs = morphs_new(own)};
    if (!path) {
        source->driver = NEW(int, own->node_count);
        for (size_t node = 0; node < own->node_count; node++)
            source->driver[node] = (int)node;
        return true;
    }
    BodyOptions options = {
        .allow_outside = allow_outside, .allow_no_skin = true, .allow_broken_weights = true};
    source->body = source->loaded = body_load(path, &options, error);
    if (!source->loaded) {
        clip_source_free(source);
        return false;
    }
    const char **names = NEW(const char *, source->body->node_count);
    for (size_t node = 0; node < source->body->node_count; node++)
        names[node] = source->body->nodes[node].name;
    source->driver = spelling_match(own, names, source->body->node_count);
    free(names);
    return true;
}

void clip_source_free(ClipSource *source)
{
    body_free(source->loaded);
    free(source->driver);
    morphs_free(source->morphs);
    *source = (ClipSource){0};
}

/* The source's node that stands for the parent of `node`, where the source stores the two apart, as
 * a flat rig does; else NO_NODE. */
static int parent_apart(const ClipSource *source, const Character *character, size_t node)
{
    int parent = character->skeleton.parent[node], own = source->driver[node];
    if (parent == NO_NODE || own < 0 || source->driver[parent] < 0)
        return NO_NODE;
    int above = source->driver[parent];
    const ModelNode *nodes = source->body->nodes;
    if (parent != character->body->nodes[node].parent)
        return nodes[own].parent == above ? NO_NODE : above;
    return character->node_in_hand[parent] && nodes[above].parent == nodes[own].parent ? above
                                                                                       : NO_NODE;
}

static Affine world_of(const Body *body, const Transform *played, int node)
{
    Affine world = affine_identity();
    for (; node != NO_NODE; node = body->nodes[node].parent) {
        Affine own = transform_to_affine(&played[node]);
        world = affine_mul(&own, &world);
    }
    return world;
}

/* From the source's local transforms to that of a node which has a driver. */
static Transform in_skeleton(const ClipSource *source, const Character *character, size_t node,
                             const Transform *played)
{
    const Body *body = source->body;
    int own = source->driver[node], above = parent_apart(source, character, node);
    if (above == NO_NODE)
        return played[own];
    if (body->nodes[own].parent == body->nodes[above].parent)
        return skeleton_under_sibling(&played[own], &played[above]);
    Affine own_world = world_of(body, played, own), above_world = world_of(body, played, above);
    return skeleton_local(&own_world, &above_world);
}

char *clip_source_warning(const ClipSource *source, const Character *character)
{
    size_t unlike = 0;
    for (size_t node = 0; source->loaded && node < character->skeleton.count; node++) {
        if (!character->node_in_hand[node] || source->driver[node] < 0)
            continue;
        Transform theirs = in_skeleton(source, character, node, source->body->rest_local);
        const Transform *ours = &character->skeleton.rest[node];
        unlike += degrees(quat_distance_rad(theirs.rotation, ours->rotation)) > SAME_REST_DEG ||
                  vec3_distance(theirs.translation, ours->translation) >
                      SAME_LENGTH_SHARE * vec3_length(ours->translation);
    }
    return unlike == 0 ? NULL
                       : text_format("%s: %zu hand bones rest otherwise than in %s; its clips are "
                                     "played as they are, with no retargeting",
                                     source->body->path, unlike, character->body->path);
}

static int by_time(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void find_frames(Motion *motion)
{
    const Clip *clip = &motion->clip;
    double *times_s = NULL;
    size_t count = 0, kept = 1;
    *APPEND(times_s, count) = clip->start_s;
    for (size_t i = 0; i < clip->track_count; i++)
        for (size_t key = 0; key < clip->tracks[i].key_count; key++)
            *APPEND(times_s, count) = clip->tracks[i].times_s[key];
    FOR_EACH (const PlayedMorph, it, motion->morphing.items, motion->morphing.count)
        if (it == motion->morphing.items || it[-1].track != it->track)
            for (size_t key = 0; key < it->track->key_count; key++)
                *APPEND(times_s, count) = it->track->times_s[key];
    qsort(times_s, count, sizeof(double), by_time);
    for (size_t i = 1; i < count; i++)
        if (times_s[i] - times_s[kept - 1] > SAME_TIME_S)
            times_s[kept++] = times_s[i];
        else /* by the later time, every step of the frame has been taken */
            times_s[kept - 1] = times_s[i];
    motion->frames_s = memory_resize(times_s, kept, sizeof(double));
    motion->frame_count = kept;
}

/* A clip with few keys may be at its worst between them. */
static void find_samples(Motion *motion)
{
    for (size_t frame = 0; frame < motion->frame_count; frame++) {
        double from_s = motion->frames_s[frame];
        double gap_s = frame + 1 < motion->frame_count ? motion->frames_s[frame + 1] - from_s : 0;
        int steps = gap_s <= WIDEST_GAP_S ? 1
                                          : (int)clamp(ceil(gap_s / WIDEST_GAP_S), MIN_STEPS_IN_GAP,
                                                       MAX_STEPS_IN_GAP);
        for (int step = 0; step < steps; step++)
            *APPEND(motion->samples_s, motion->sample_count) = from_s + gap_s * step / steps;
    }
}

static void find_driven(Motion *motion, const Character *character)
{
    enum { EVERY_PATH = 1 << TRACK_TRANSLATION | 1 << TRACK_ROTATION | 1 << TRACK_SCALE };
    const ClipSource *source = motion->source;
    uint8_t *paths = NEW(uint8_t, source->body->node_count);
    for (size_t i = 0; i < motion->clip.track_count; i++)
        paths[motion->clip.tracks[i].node] |= 1 << motion->clip.tracks[i].path;
    bool *is_moved = NEW(bool, source->body->node_count);
    FOR_EACH (const int, node, source->body->order, source->body->node_count) {
        int parent = source->body->nodes[*node].parent;
        is_moved[*node] = paths[*node] || (parent != NO_NODE && is_moved[parent]);
    }
    const Model *model = character->body->model;
    bool *is_constrained = NEW(bool, model->node_count);
    FOR_EACH (const NodeConstraint, constraint, model->constraints, model->constraint_count)
        is_constrained[constraint->node] = true;
    motion->driven = NEW(uint8_t, character->skeleton.count);
    for (size_t node = 0; node < character->skeleton.count; node++) {
        int own = source->driver[node], above = parent_apart(source, character, node);
        /* A helper that the clip leaves out, or that a constraint turns, follows its limb. */
        if (above != NO_NODE && !character_joint_at(character, (int)node))
            motion->driven[node] = paths[own] && !is_constrained[node] ? EVERY_PATH : 0;
        else if (above != NO_NODE)
            motion->driven[node] = is_moved[own] || is_moved[above] ? EVERY_PATH : 0;
        else if (own >= 0)
            motion->driven[node] = paths[own];
    }
    free(paths);
    free(is_moved);
    free(is_constrained);
}

bool motion_open(const Character *character, const ClipSource *source, size_t index, Motion *motion,
                 Error *error)
{
    *motion = (Motion){source};
    if (!clip_read(source->body->model, index, &motion->clip, error))
        return false;
    if (!morphing_open(character->body, source->morphs, source->body->model, source->driver,
                       &motion->clip, &motion->morphing, error)) {
        motion_free(motion);
        return false;
    }
    find_frames(motion);
    find_samples(motion);
    find_driven(motion, character);
    return true;
}

void motion_free(Motion *motion)
{
    clip_free(&motion->clip);
    morphing_free(&motion->morphing);
    free(motion->driven);
    free(motion->frames_s);
    free(motion->samples_s);
    *motion = (Motion){0};
}

void motion_apply(const Motion *motion, const Character *character, double time_s, Transform *local)
{
    const Body *from = motion->source->body;
    Transform *played = memory_copy(from->rest_local, from->node_count, sizeof(Transform));
    clip_apply(&motion->clip, time_s, played);
    for (size_t node = 0; node < character->skeleton.count; node++) {
        uint8_t driven = motion->driven[node];
        if (!driven)
            continue;
        Transform now = in_skeleton(motion->source, character, node, played);
        if (driven & 1 << TRACK_TRANSLATION)
            local[node].translation = now.translation;
        if (driven & 1 << TRACK_ROTATION)
            local[node].rotation = now.rotation;
        if (driven & 1 << TRACK_SCALE)
            local[node].scale = now.scale;
    }
    free(played);
}

const char *motion_misfit(const Motion *motion, const Character *character)
{
    if (!motion->source->loaded || motion->clip.track_count == 0)
        return NULL;
    bool drives_any = false;
    for (size_t node = 0; node < character->skeleton.count; node++)
        drives_any |= motion->driven[node] && character->body->nodes[node].is_joint;
    if (!drives_any)
        return "matches none of the body's bones; retarget it to this skeleton";
    for (size_t i = 0; i < motion->clip.track_count; i++)
        if (names_unmoved_finger(motion->source->body->nodes[motion->clip.tracks[i].node].name,
                                 &character->hands, motion->driven))
            return "drives a finger that this body has, but matches none of that finger's bones; "
                   "retarget it to this skeleton";
    return NULL;
}

static bool drives_any(const Motion *motion, const Character *character,
                       bool (*counts)(const Character *, int))
{
    for (size_t node = 0; node < character->skeleton.count; node++)
        if (motion->driven[node] && counts(character, (int)node))
            return true;
    return false;
}

bool motion_drives_hand(const Motion *motion, const Character *character)
{
    return drives_any(motion, character, character_hand_moves_node);
}

bool motion_drives_joint(const Motion *motion, const Character *character)
{
    FOR_EACH (const PlayedMorph, played, motion->morphing.items, motion->morphing.count)
        FOR_EACH (const MorphOffset, it, played->morph->offsets, played->morph->offset_count)
            if (character->vertex_is_judged[it->vertex])
                return true;
    return drives_any(motion, character, character_moves_node);
}
