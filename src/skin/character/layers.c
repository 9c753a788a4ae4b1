#include "skin/character/layers.h"

#include "base/memory.h"
#include "base/random.h"
#include "skin/body/skinning.h"
#include "skin/body/weld.h"
#include "skin/character/bone_map.h"

/* At size 1, in a hand; an arm's are `arm_times` these. How far apart the listed vertices lie, how
 * far over one its cover may be, and how far that must go on to each side. Nearer to a cuff or a
 * hole, skin slides out and does not come through. */
static const double spacing_cm = 0.5, widest_gap_cm = 1.5, hem_cm = 1.2, arm_times = 2.5;
/* Skin stays under a cover that shares all but this much of its weights. */
static const double least_disparity = 0.03;

static int home_joint(const Character *character, uint32_t vertex)
{
    int home = character->placements[vertex].home;
    return home == NO_NODE ? NO_JOINT : character->joint_of_node[home];
}

/* The thumb's base is part of the palm. */
static Digit finger_at(const Character *character, uint32_t vertex)
{
    int joint = home_joint(character, vertex);
    return joint != NO_JOINT && character->joints[joint].role == ROLE_PHALANX
               ? character->joints[joint].digit
               : DIGIT_NONE;
}

static bool share_primitive(const Body *body, uint32_t a, uint32_t b)
{
    return body_primitive_of(body, a) == body_primitive_of(body, b);
}

bool layer_holds(const Character *character, uint32_t own, uint32_t other, uint32_t vertex)
{
    return character->placements[vertex].piece == character->placements[own].piece ||
           (share_primitive(character->body, own, vertex) &&
            !share_primitive(character->body, own, other));
}

bool layer_may_cover(const Character *character, const Triangle *triangle, uint32_t vertex)
{
    uint32_t first = triangle->corners[0];
    if (character->placements[first].piece == character->placements[vertex].piece ||
        body_lod_of(character->body, first) != body_lod_of(character->body, vertex))
        return false;
    Digit own = finger_at(character, vertex);
    FOR_EACH (const uint32_t, corner, triangle->corners, 3) {
        Digit digit = finger_at(character, *corner);
        if (own == DIGIT_NONE || digit == DIGIT_NONE || digit == own)
            return true;
    }
    return false;
}

static bool is_on_arm(const Character *character, uint32_t vertex)
{
    const Placement *placement = &character->placements[vertex];
    return placement->is_sheath && !placement->is_prop;
}

/* A plate does not bend with what is under it; but nor need a glove, along one phalanx. */
static bool can_cover(const Character *character, uint32_t vertex)
{
    return is_on_arm(character, vertex) &&
           (!character->placements[vertex].is_rigid || finger_at(character, vertex) != DIGIT_NONE);
}

/* Up to two pieces that can cover, on one joint's bone. */
typedef struct Wraps {
    int count;
    uint32_t first;
} Wraps;

static Wraps *find_wraps(const Character *character)
{
    Wraps *wraps = NEW(Wraps, character->joint_count);
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        if (!can_cover(character, vertex))
            continue;
        Wraps *own = &wraps[home_joint(character, vertex)];
        uint32_t piece = character->placements[vertex].piece;
        *own = own->count == 0       ? (Wraps){1, piece}
               : piece != own->first ? (Wraps){2, own->first}
                                     : *own;
    }
    return wraps;
}

static double scale_at(const Character *character, int node)
{
    return character->size * (character_hand_moves_node(character, node) ? 1 : arm_times);
}

/* One vertex of each piece in each cell of a grid, where another piece lies on its bone. Cells that
 * hash alike share one, which bounds their number. */
static uint32_t *choose_vertices(const Character *character, size_t *count)
{
    enum { HASH_BITS = 16 };
    Wraps *wraps = find_wraps(character);
    bool *is_taken = NEW(bool, 1 << HASH_BITS);
    uint32_t *chosen = NULL;
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        if (!is_on_arm(character, vertex))
            continue;
        const Wraps *own = &wraps[home_joint(character, vertex)];
        uint64_t hash = character->placements[vertex].piece;
        if (own->count == 0 || (own->count == 1 && own->first == hash))
            continue;
        Vec3 cell =
            vec3_scale(character->bind.vertices_cm[vertex],
                       1 / (spacing_cm * scale_at(character, character->placements[vertex].home)));
        const double along[] = {cell.x, cell.y, cell.z};
        for (size_t axis = 0; axis < COUNT_OF(along); axis++)
            hash = random_next(&(Random){hash + (uint64_t)llrint(along[axis])});
        if (!is_taken[hash >> (64 - HASH_BITS)])
            *APPEND(chosen, *count) = vertex;
        is_taken[hash >> (64 - HASH_BITS)] = true;
    }
    free(is_taken);
    free(wraps);
    return chosen;
}

static FacetTree tree_of_arms(const Character *character)
{
    Triangle *triangles = NULL;
    size_t count = 0;
    FOR_EACH (const Triangle, one, character->body->triangles, character->body->triangle_count) {
        bool is_in_arm = false;
        FOR_EACH (const uint32_t, corner, one->corners, 3)
            is_in_arm |= character->placements[*corner].zone != ZONE_ELSEWHERE;
        if (is_in_arm)
            *APPEND(triangles, count) = *one;
    }
    return facet_tree_of(triangles, count, character->bind.vertices_cm);
}

typedef enum Wanted { NOTHING, ANY_SKIN, ANY_COVER, OTHER_PRIMITIVE, SAME_COVER } Wanted;

/* A search along a span for the first triangle, of the same character and level of detail as
 * `vertex`, that is what is wanted. */
typedef struct Probe {
    const BoneMap *bones;
    const FacetTree *tree;
    uint32_t vertex;
    Wanted wanted;
    uint32_t cover; /* a vertex of the same cover */
    Span span;
    const Triangle *found;
    Crossing crossing;
} Probe;

static bool is_wanted(const Probe *probe, const Triangle *triangle)
{
    const Character *character = probe->bones->character;
    uint32_t corner = triangle->corners[0];
    if (bone_map_rig(probe->bones, corner) != bone_map_rig(probe->bones, probe->vertex))
        return false;
    if (probe->wanted == ANY_SKIN)
        return is_on_arm(character, corner) &&
               body_lod_of(character->body, corner) == body_lod_of(character->body, probe->vertex);
    if (!layer_may_cover(character, triangle, probe->vertex))
        return false;
    if (probe->wanted == SAME_COVER)
        return layer_holds(character, probe->cover, probe->vertex, corner);
    return can_cover(character, corner) &&
           (probe->wanted == ANY_COVER || !share_primitive(character->body, corner, probe->vertex));
}

static void try_triangle(void *context, const Triangle *triangle, const Facet *facet)
{
    Probe *probe = context;
    Crossing crossing;
    if (facet_crossing(facet, probe->span, &crossing) &&
        (!probe->found || crossing.along < probe->crossing.along) && is_wanted(probe, triangle))
        probe->found = triangle, probe->crossing = crossing;
}

static bool probe_finds(Probe *probe, Vec3 from_cm, Vec3 way_cm)
{
    probe->span = (Span){from_cm, vec3_add(from_cm, way_cm)};
    probe->found = NULL;
    facet_tree_search(probe->tree, &(FacetSearch){probe->span, 0, try_triangle, probe});
    return probe->found;
}

static Vec3 found_normal(const Probe *probe)
{
    Facet facet = facet_of(probe->tree->vertices_cm, probe->found);
    return facet_normal(&facet);
}

/* Whether the first skin that way from a bone has a cover, which runs alongside it. */
static bool meets_two_layers(Probe probe, Vec3 core_cm, Vec3 outward, double scale)
{
    static const double thickest_cm = 6, parallel_cosine = 0.9;
    Probe skin = probe;
    skin.wanted = ANY_SKIN;
    if (!probe_finds(&skin, core_cm, vec3_scale(outward, thickest_cm * scale)))
        return false;
    Vec3 at_cm = vec3_lerp(skin.span.from_cm, skin.span.to_cm, skin.crossing.along);
    probe.vertex = skin.found->corners[0];
    return probe_finds(&probe, at_cm, vec3_scale(outward, widest_gap_cm * scale)) &&
           fabs(vec3_dot(found_normal(&skin), found_normal(&probe))) > parallel_cosine;
}

/* A mannequin's ball lies in its socket, and an arm's stump in the trunk, but only at a bone's end.
 * What is worn runs along most of it. */
static bool is_dressed(Probe probe, const Bone *bone)
{
    enum { RAYS = 48 };
    static const double dressed_share = 0.4, golden_angle_rad = 2.39996;
    Vec3 along = vec3_unit_or(vec3_sub(bone->to_cm, bone->from_cm), vec3(1, 0, 0));
    Vec3 across = vec3_any_square(along), aside = vec3_cross(along, across);
    int count = 0;
    for (int i = 0; i < RAYS; i++)
        count += meets_two_layers(probe, vec3_lerp(bone->from_cm, bone->to_cm, (i + 0.5) / RAYS),
                                  vec3_add_scaled(vec3_scale(across, cos(i * golden_angle_rad)),
                                                  aside, sin(i * golden_angle_rad)),
                                  scale_at(probe.bones->character, bone->node));
    return count > dressed_share * RAYS;
}

/* Whether the bone has the same cover behind it, and on each side of the vertex. */
static bool is_enclosed(Probe probe, const Bone *bone, Vec3 at_cm, double scale)
{
    Vec3 out_cm = bone_offset_cm(bone, at_cm), core_cm = vec3_sub(at_cm, out_cm);
    Vec3 outward = vec3_unit_or(out_cm, vec3(1, 0, 0));
    Vec3 along = orthonormal_to(vec3_sub(bone->to_cm, bone->from_cm), outward);
    const Vec3 sides[] = {along, vec3_cross(along, outward)};
    double reach_cm = 3 * (vec3_length(out_cm) + widest_gap_cm * scale);
    probe.wanted = SAME_COVER;
    probe.cover = probe.found->corners[0];
    for (int i = 0; i < 4; i++) {
        Vec3 way_cm = vec3_add_scaled(out_cm, sides[i / 2], (i % 2 ? 1 : -1) * hem_cm * scale);
        if (!probe_finds(&probe, core_cm, vec3_scale(way_cm, reach_cm / vec3_length(way_cm))))
            return false;
    }
    return probe_finds(&probe, core_cm, vec3_scale(outward, -reach_cm));
}

static double disparity_of(const Body *body, const Covered *covered)
{
    double shared = 0;
    for (int i = 0; i < 3; i++)
        shared += covered->shares[i] *
                  influences_shared(body_influences(body, covered->vertex),
                                    body_influences(body, covered->cover.corners[i]));
    return 1 - shared;
}

/* Round a bone, and along it. */
enum { SECTORS = 6, STRETCHES = 2, SCOUTS_OF_JOINT = SECTORS * STRETCHES };

typedef struct Scout {
    double disparity;
    size_t item;
} Scout;

static int post_of(const Bone *bone, Vec3 at_cm)
{
    Vec3 bone_cm = vec3_sub(bone->to_cm, bone->from_cm), step_cm = vec3_sub(at_cm, bone->from_cm);
    Vec3 along = vec3_unit_or(bone_cm, vec3(1, 0, 0)), across = vec3_any_square(along);
    double angle_rad =
        atan2(vec3_dot(step_cm, across), vec3_dot(step_cm, vec3_cross(along, across)));
    int sector = (int)(SECTORS * (1 + angle_rad / (2 * PI))) % SECTORS;
    return sector + (2 * vec3_dot(step_cm, along) > vec3_length(bone_cm) ? SECTORS : 0);
}

typedef struct Dress {
    bool is_known;
    Wanted cover;
} Dress;

typedef struct LayerSurvey {
    Affine *palette; /* of the bind pose */
    Dress *dress;    /* for each bone in each level of detail */
    Scout *scouts;
} LayerSurvey;

/* What covers the skin on a bone. Another primitive is the likelier: under a glove, a mannequin's
 * own pieces still overlap. */
static Wanted cover_on(const LayerSurvey *survey, Probe probe, const Bone *bone)
{
    static const Wanted covers[] = {OTHER_PRIMITIVE, ANY_COVER};
    size_t lod = body_lod_of(probe.bones->character->body, probe.vertex);
    Dress *dress = &survey->dress[lod * probe.bones->count + (size_t)(bone - probe.bones->bones)];
    for (size_t i = 0; i < COUNT_OF(covers) && !dress->is_known; i++) {
        probe.wanted = covers[i];
        if (is_dressed(probe, bone))
            *dress = (Dress){true, covers[i]};
    }
    dress->is_known = true;
    return dress->cover;
}

/* There sleeves, vests and the trunk run into each other on the soundest bodies. */
static bool is_at_shoulder(const Character *character, int joint, Vec3 at_cm)
{
    const Joint *joints = character->joints;
    const Affine *world = character->bind.world;
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count)
        if (joint == hand->arm.shoulder && hand->arm.elbow != NO_JOINT)
            return vec3_distance(at_cm, world[joints[joint].node].origin) <
                   1.5 * vec3_distance(at_cm, world[joints[hand->arm.elbow].node].origin);
    return joints[joint].role == ROLE_COLLARBONE;
}

static void add_if_covered(const LayerSurvey *survey, Probe probe, Layers *layers)
{
    const Character *character = probe.bones->character;
    Vec3 at_cm = character->bind.vertices_cm[probe.vertex];
    double scale = scale_at(character, character->placements[probe.vertex].home), cm;
    BoneFilter filter = {BONES_BUT_PROPS, .rig = bone_map_rig(probe.bones, probe.vertex)};
    const Bone *bone = bone_map_nearest(probe.bones, at_cm, filter, &cm);
    if (!bone || bone->joint == NO_JOINT || !(cm > 0) ||
        is_at_shoulder(character, bone->joint, at_cm))
        return;
    probe.wanted = cover_on(survey, probe, bone);
    Vec3 outward = vec3_scale(bone_offset_cm(bone, at_cm), 1 / cm);
    if (probe.wanted == NOTHING ||
        !probe_finds(&probe, at_cm, vec3_scale(outward, widest_gap_cm * scale)))
        return;
    Affine placing = skin_blended_matrix(character->body, survey->palette, probe.vertex);
    Affine to_own = affine_inverse(&placing);
    const double *shares = probe.crossing.shares;
    Covered covered = {probe.vertex,
                       bone->joint,
                       vec3_unit_or(affine_vector(&to_own, outward), outward),
                       *probe.found,
                       {shares[0], shares[1], shares[2]}};
    double disparity = disparity_of(character->body, &covered);
    if (disparity < least_disparity || !is_enclosed(probe, bone, at_cm, scale))
        return;
    Scout *scout = &survey->scouts[bone->joint * SCOUTS_OF_JOINT + post_of(bone, at_cm)];
    if (disparity > scout->disparity)
        *scout = (Scout){disparity, layers->count};
    *APPEND(layers->items, layers->count) = covered;
}

static void find_covered(const Character *character, IndexList vertices, Layers *layers)
{
    BoneMap bones = bone_map_of(character);
    const Body *body = character->body;
    size_t scout_count = character->joint_count * SCOUTS_OF_JOINT;
    LayerSurvey survey = {NEW(Affine, body->binding_count),
                          NEW(Dress, body->lod_count * bones.count), NEW(Scout, scout_count)};
    skin_palette(body, character->bind.world, survey.palette);
    FOR_EACH (const uint32_t, vertex, vertices.items, vertices.count)
        add_if_covered(&survey, (Probe){&bones, &layers->tree, *vertex}, layers);
    FOR_EACH (const Scout, scout, survey.scouts, scout_count)
        if (scout->disparity > 0 && scout->item < layers->count)
            layers->items[scout->item].is_scout = true;
    free(survey.palette);
    free(survey.dress);
    free(survey.scouts);
    bone_map_free(&bones);
}

Layers layers_of(const Character *character)
{
    Layers layers = {0};
    size_t count = 0;
    uint32_t *vertices = choose_vertices(character, &count);
    if (count > 0) {
        layers.tree = tree_of_arms(character);
        find_covered(character, (IndexList){vertices, count}, &layers);
    }
    if (layers.count == 0)
        facet_tree_free(&layers.tree);
    free(vertices);
    return layers;
}

void layers_free(Layers *layers)
{
    free(layers->items);
    facet_tree_free(&layers->tree);
}
