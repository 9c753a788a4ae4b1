#include "skin/pose/motion.h"

#include "base/memory.h"
#include "skin/body/spelling.h"
#include "skin/pose/moments.h"
#include "skin/pose/pose_file.h"

/* Beyond these, two skeletons are not the same one. */
static const double SAME_REST_DEG = 1, SAME_LENGTH_SHARE = 0.05;

static int compensator_above(const Body *body, int node)
{
    int parent = node < 0 ? NO_NODE : body->nodes[node].parent;
    return parent != NO_NODE && body->nodes[parent].is_compensator ? parent : NO_NODE;
}

/* A new array. A compensator's name is only its number, so it goes by the node below it. */
static int *match_nodes(const Body *own, const Body *source)
{
    const char **names = NEW(const char *, source->node_count);
    for (size_t node = 0; node < source->node_count; node++)
        names[node] = source->nodes[node].is_compensator ? "" : source->nodes[node].name;
    int *driver = spelling_match(own, names, source->node_count);
    free(names);
    for (int node = 0; node < (int)own->node_count; node++)
        if (compensator_above(own, node) != NO_NODE)
            driver[own->nodes[node].parent] = compensator_above(source, driver[node]);
    return driver;
}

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
    source->driver = match_nodes(own, source->body);
    source->units = clip_units_adopt(own, source->loaded, source->driver);
    return true;
}

void clip_source_free(ClipSource *source)
{
    body_free(source->loaded);
    free(source->driver);
    free(source->units);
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
    if (parent != character->body->nodes[node].parent ||
        compensator_above(source->body, own) != NO_NODE)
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
    /* Nothing can be placed in the space of a bone that is hidden by a scale of 0. */
    const Transform *rest = &character->skeleton.rest[node];
    if (body->nodes[own].parent == body->nodes[above].parent) {
        Vec3 scale = played[above].scale;
        return scale.x * scale.y * scale.z == 0
                   ? *rest
                   : skeleton_under_sibling(&played[own], &played[above]);
    }
    Affine own_world = world_of(body, played, own), above_world = world_of(body, played, above);
    return affine_determinant(&above_world) == 0 ? *rest : skeleton_local(&own_world, &above_world);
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

SkeletonGap clip_source_gap(const ClipSource *source, const Character *character)
{
    SkeletonGap sum = {0};
    double total = 0, count = 0;
    FOR_EACH (const Joint, joint, character->joints, character->joint_count) {
        if (joint->parent == NO_JOINT || joint->role == ROLE_TIP)
            continue;
        count++;
        if (source->driver[joint->node] < 0) {
            sum.missing++;
            continue;
        }
        Vec3 ours = character->skeleton.rest[joint->node].translation;
        Vec3 theirs = in_skeleton(source, character, (size_t)joint->node, source->body->rest_local)
                          .translation;
        double length = vec3_length(ours), other = vec3_length(theirs);
        total += length;
        sum.places += vec3_distance(ours, theirs);
        sum.directions += vec3_distance(ours, vec3_scale(theirs, other > 0 ? length / other : 0));
    }
    return total > 0
               ? (SkeletonGap){sum.places / total, sum.directions / total, sum.missing / count}
               : (SkeletonGap){NAN, NAN, 1};
}

/* Of two tracks for one path the later counts. */
static void find_moving(Motion *motion)
{
    uint8_t *paths = NEW(uint8_t, motion->source->body->node_count);
    for (size_t i = motion->clip.track_count; i-- > 0;) {
        const Track *track = &motion->clip.tracks[i];
        if (!(paths[track->node] & 1 << track->path) && !track_is_constant(track))
            *APPEND(motion->moving, motion->moving_count) = i;
        paths[track->node] |= 1 << track->path;
    }
    free(paths);
}

static void mark_below(const Body *body, bool *marks)
{
    FOR_EACH (const int, node, body->order, body->node_count) {
        int parent = body->nodes[*node].parent;
        marks[*node] |= parent != NO_NODE && marks[parent];
    }
}

static void find_changes(Motion *motion, const Character *character)
{
    const ClipSource *source = motion->source;
    bool *has_track = NEW(bool, source->body->node_count);
    FOR_EACH (const size_t, index, motion->moving, motion->moving_count)
        has_track[motion->clip.tracks[*index].node] = true;
    bool *moves = memory_copy(has_track, source->body->node_count, sizeof(bool));
    mark_below(source->body, moves);
    motion->changes = NEW(bool, character->skeleton.count);
    for (size_t node = 0; node < character->skeleton.count; node++) {
        int own = source->driver[node], above = parent_apart(source, character, node);
        motion->changes[node] = motion->driven[node] &&
                                (above == NO_NODE ? has_track[own] : moves[own] || moves[above]);
    }
    free(has_track);
    free(moves);
}

static void find_driven(Motion *motion, const Character *character)
{
    enum { EVERY_PATH = 1 << TRACK_TRANSLATION | 1 << TRACK_ROTATION | 1 << TRACK_SCALE };
    const ClipSource *source = motion->source;
    uint8_t *paths = NEW(uint8_t, source->body->node_count);
    for (size_t i = 0; i < motion->clip.track_count; i++)
        paths[motion->clip.tracks[i].node] |= 1 << motion->clip.tracks[i].path;
    bool *is_moved = NEW(bool, source->body->node_count);
    for (size_t node = 0; node < source->body->node_count; node++)
        is_moved[node] = paths[node];
    mark_below(source->body, is_moved);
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
    Clip clip;
    if (!clip_read(source->body->model, index, &clip, error))
        return false;
    clip_units_apply(source->units, &clip);
    return motion_of_clip(character, source, clip, motion, error);
}

bool motion_of_clip(const Character *character, const ClipSource *source, Clip clip, Motion *motion,
                    Error *error)
{
    *motion = (Motion){source, clip};
    find_moving(motion);
    find_driven(motion, character);
    find_changes(motion, character);
    bool ok = morphing_open(character->body, source->morphs, source->body->model, source->driver,
                            &motion->clip, &motion->morphing, error) &&
              moments_find(motion, character, error);
    if (!ok)
        motion_free(motion);
    return ok;
}

void motion_free(Motion *motion)
{
    clip_free(&motion->clip);
    morphing_free(&motion->morphing);
    free(motion->driven);
    free(motion->frames_s);
    free(motion->steps);
    free(motion->moving);
    free(motion->changes);
    *motion = (Motion){0};
}

void motion_apply_node(const Motion *motion, const Character *character, const Transform *played,
                       size_t node, Transform *local)
{
    uint8_t driven = motion->driven[node];
    Transform now = in_skeleton(motion->source, character, node, played);
    if (driven & 1 << TRACK_TRANSLATION)
        local[node].translation = now.translation;
    if (driven & 1 << TRACK_ROTATION)
        local[node].rotation = now.rotation;
    if (driven & 1 << TRACK_SCALE)
        local[node].scale = now.scale;
}

void motion_apply(const Motion *motion, const Character *character, double time_s, Transform *local)
{
    const Body *from = motion->source->body;
    Transform *played = memory_copy(from->rest_local, from->node_count, sizeof(Transform));
    clip_apply(&motion->clip, time_s, played);
    for (size_t node = 0; node < character->skeleton.count; node++)
        if (motion->driven[node])
            motion_apply_node(motion, character, played, node, local);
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

bool morph_moves_judged_skin(const Morph *morph, const Character *character)
{
    FOR_EACH (const MorphOffset, it, morph->offsets, morph->offset_count)
        if (character->vertex_is_judged[it->vertex])
            return true;
    return false;
}

static bool morphs_judged_skin(const Motion *motion, const Character *character)
{
    FOR_EACH (const PlayedMorph, played, motion->morphing.items, motion->morphing.count)
        if (morph_moves_judged_skin(played->morph, character))
            return true;
    return false;
}

bool motion_drives_hand(const Motion *motion, const Character *character)
{
    return drives_any(motion, character, character_hand_moves_node);
}

bool motion_drives_joint(const Motion *motion, const Character *character)
{
    return drives_any(motion, character, character_moves_node) ||
           morphs_judged_skin(motion, character);
}
