#include "skin/character/character.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "sample/sample.h"
#include "skin/character/arm.h"
#include "skin/character/chosen.h"

/* What has size 1. */
static const double standard_hand_cm = 20, standard_body_cm = 180;

static double largest_extent_cm(const Body *body)
{
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (!body_is_weighted(body, vertex))
            continue;
        Vec3 at = body->rest_cm[vertex];
        low = vec3(fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z));
        high = vec3(fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z));
    }
    Vec3 extent = vec3_sub(high, low);
    return fmax(extent.x, fmax(extent.y, extent.z));
}

static double measure_size(const Character *character)
{
    if (character->hand_cm > 0)
        return character->hand_cm / standard_hand_cm;
    double extent_cm = largest_extent_cm(character->body);
    return extent_cm > 0 ? extent_cm / standard_body_cm : 1;
}

bool character_joint_moves(const Character *character, int joint_node, size_t vertex)
{
    InfluenceList list = body_influences(character->body, vertex);
    for (size_t i = 0; i < list.count; i++)
        for (int node = list.items[i].node; node != NO_NODE;
             node = character->skeleton.parent[node])
            if (node == joint_node)
                return true;
    return false;
}

bool *character_hand_vertices(const Character *character, HandSide side)
{
    const Body *body = character->body;
    bool *nodes = NEW(bool, body->node_count), *vertices = NEW(bool, body->vertex_count);
    for (size_t i = 0; i < character->hands.count; i++)
        nodes[character->hands.items[i].joints[0].node] = character->hands.items[i].side == side;
    skeleton_mark_below(&character->skeleton, nodes);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        for (size_t i = 0; i < list.count; i++)
            vertices[vertex] |= nodes[list.items[i].node];
    }
    free(nodes);
    return vertices;
}

/* For each node, whether it or one below it has weight, as a new array. */
static bool *nodes_carrying_skin(const Character *character)
{
    const Body *body = character->body;
    const Skeleton *skeleton = &character->skeleton;
    bool *carries = NEW(bool, skeleton->count);
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        carries[body->influences[i].node] = true;
    for (size_t i = skeleton->count; i-- > 0;) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (parent != NO_NODE)
            carries[parent] |= carries[node];
    }
    return carries;
}

/* Joints that lie at one point are still a rounding error apart, which must not set the size. */
static double hand_length_cm(const Hand *hand)
{
    return hand->length_cm < 1e-12 * vec3_length(hand->joints[0].origin_cm) ? 0 : hand->length_cm;
}

/* A spare skeleton, perhaps in another unit, must not set the limits of the one with the skin. */
static double longest_hand_cm(const Character *character)
{
    bool *carries = nodes_carrying_skin(character);
    double any_cm = 0, skinned_cm = 0;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        any_cm = worse(any_cm, hand_length_cm(hand));
        if (carries[hand->joints[0].node])
            skinned_cm = worse(skinned_cm, hand_length_cm(hand));
    }
    free(carries);
    return skinned_cm > 0 && isfinite(any_cm) ? skinned_cm : any_cm;
}

static void link_joints(Character *character)
{
    Joint *joints = character->joints;
    free(character->joint_of_node);
    character->joint_of_node =
        joints_of_nodes(&character->skeleton, joints, character->joint_count);
    for (size_t i = 0; i < character->joint_count; i++) {
        int above = character->skeleton.parent[joints[i].node];
        joints[i].parent = above == NO_NODE ? NO_JOINT : character->joint_of_node[above];
    }
}

/* Makes the list, and turns the hands into views of it. */
static void list_joints(Character *character)
{
    HandList *hands = &character->hands;
    size_t arm_count;
    Joint *arms = arms_find(character->body, &character->skeleton, hands, &arm_count);
    for (size_t i = 0; i < hands->count; i++)
        for (int j = 0; j < hands->items[i].joint_count; j++)
            *APPEND(character->joints, character->joint_count) = hands->items[i].joints[j];
    for (size_t i = 0; i < arm_count; i++)
        *APPEND(character->joints, character->joint_count) = arms[i];
    free(arms);
    chosen_add_joints(character->body, &character->skeleton, character->node_is_chosen,
                      &character->joints, &character->joint_count);
    for (size_t i = 0, first = 0; i < hands->count; i++) {
        free(hands->items[i].joints);
        hands->items[i].joints = &character->joints[first];
        first += (size_t)hands->items[i].joint_count;
    }
    link_joints(character);
}

/* Settles what hangs from what, and lists the joints. */
static bool read_rig(Character *character, const CharacterOptions *options, Error *error)
{
    const Body *body = character->body;
    Skeleton *skeleton = &character->skeleton;
    skeleton_init(skeleton, body);
    bool ok = hands_find(body, options->hand_map, skeleton, &character->hands, error) &&
              chosen_mark(body, options->bones, character->node_is_chosen, error);
    BoneSkins skins = bone_skins_of(body);
    BoneLinks *links = &character->wrong_parents;
    if (ok)
        links_mend_limbs(&skins, options->hand_map, skeleton, &character->hands, links);
    list_joints(character);
    links_mend_helpers(&skins, character, links);
    links_keep_faults(&skins, skeleton, links);
    bone_skins_free(&skins);
    link_joints(character);
    character->node_in_hand = NEW(bool, skeleton->count);
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count)
        FOR_EACH (const Joint, joint, hand->joints, hand->joint_count)
            character->node_in_hand[joint->node] = true;
    skeleton_mark_below(skeleton, character->node_in_hand);
    character->constraints = constraints_of(character);
    return ok;
}

const Joint *character_joint_at(const Character *character, int node)
{
    int joint = character->joint_of_node[node];
    return joint != NO_JOINT && character->joints[joint].node == node ? &character->joints[joint]
                                                                      : NULL;
}

void character_set_ranges(Character *character, const JointRanges *ranges)
{
    assert(!character->is_borrowed);
    character->ranges = *ranges;
    FOR_EACH (Joint, joint, character->joints, character->joint_count)
        joint_set_ranges(joint, ranges->of[character_range_role(character, joint)]);
    constraints_set_ranges(character);
}

static void mark_judged_vertices(Character *character)
{
    const Body *body = character->body;
    bool *is_judged = character->vertex_is_judged = NEW(bool, body->vertex_count);
    bool *in_hand = character->vertex_in_hand = NEW(bool, body->vertex_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        for (size_t i = 0; i < list.count; i++) {
            is_judged[vertex] |= character_moves_node(character, list.items[i].node);
            in_hand[vertex] |= character_hand_moves_node(character, list.items[i].node);
        }
    }
}

Character *character_of_body(Body *body, const CharacterOptions *options, Error *error)
{
    CharacterOptions chosen = options ? *options : (CharacterOptions){0};
    Character *character = NEW(Character, 1);
    character->body = body;
    character->node_is_chosen = NEW(bool, body->node_count);
    memcpy(character->lacks, chosen.lacks, sizeof chosen.lacks);
    bool found = read_rig(character, &chosen, error);
    character->has_chosen_bones = cJSON_GetArraySize(chosen.bones) > 0;
    mark_judged_vertices(character);
    character->hand_cm = longest_hand_cm(character);
    if (found && !isfinite(character->hand_cm))
        found = error_set(error, "a hand's joints have no finite place; check their transforms");
    if (!found) {
        error_prepend(error, "%s", body->path);
        character_free(character);
        return NULL;
    }
    character->limits = chosen.limits;
    character->size_was_given = chosen.size > 0;
    character->repair_flags = chosen.repair_flags;
    character->size = chosen.size > 0 ? chosen.size : measure_size(character);
    Thresholds usual = thresholds_default(), own = chosen.thresholds ? *chosen.thresholds : usual;
    character->thresholds = thresholds_at_size(own, character->size);
    character->holds_webs = own.tear_ratio < usual.tear_ratio ||
                            own.tear_floor_cm < usual.tear_floor_cm ||
                            own.shred_cm2 < usual.shred_cm2;
    JointRanges ranges = chosen.ranges ? *chosen.ranges : joint_ranges_default();
    character_set_ranges(character, &ranges);
    character->joint_limits = chosen.joint_limits ? *chosen.joint_limits : joint_limits_default();
    character_place_skin(character);
    return character;
}

Character *character_with_body(const Character *original, Body *body)
{
    assert(body->node_count == original->skeleton.count);
    Character *character = memory_copy(original, 1, sizeof *original);
    character->body = body;
    character->is_borrowed = true;
    mark_judged_vertices(character);
    character_place_skin(character);
    return character;
}

Character *character_of_glb(const char *name, const Text *glb, const CharacterOptions *options,
                            Error *error)
{
    Body *body =
        body_load_bytes(name, glb->data, glb->length, options ? &options->body : NULL, error);
    return body ? character_of_body(body, options, error) : NULL;
}

Character *character_open(const char *source, const CharacterOptions *options, Error *error)
{
    if (!sample_is_name(source)) {
        Body *body = body_load(source, options ? &options->body : NULL, error);
        return body ? character_of_body(body, options, error) : NULL;
    }
    Text glb = {0};
    Character *character =
        sample_glb(source, &glb, error) ? character_of_glb(source, &glb, options, error) : NULL;
    text_free(&glb);
    return character;
}

void character_free(Character *character)
{
    if (!character)
        return;
    bind_pose_free(&character->bind, character->body);
    free(character->placements);
    free(character->has_fingers);
    free(character->mesh_digits);
    body_free(character->body);
    free(character->vertex_is_judged);
    free(character->vertex_in_hand);
    if (!character->is_borrowed) {
        skeleton_free(&character->skeleton);
        free(character->joints);
        free(character->joint_of_node);
        free(character->hands.items);
        free(character->wrong_parents.items);
        free(character->constraints.items);
        free(character->node_in_hand);
        free(character->node_is_chosen);
    }
    free(character);
}

/* Such a hand is one point in every pose, so nothing on it can tear. */
static bool has_collapsed_hand(const Character *character)
{
    bool *carries = nodes_carrying_skin(character), collapsed = false;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        collapsed |= carries[hand->joints[0].node] && hand->finger_count > 0 &&
                     !(hand_length_cm(hand) > 1e-6 * character->hand_cm);
    }
    free(carries);
    return collapsed;
}

/* Whether skinned bones elsewhere branch just as the only hand does, and so are the other. */
static bool has_unrecognised_hand(const Character *character)
{
    typedef struct Shape {
        int children, descendants;
    } Shape;
    const Skeleton *skeleton = &character->skeleton;
    int wrist = NO_NODE, with_fingers = 0;
    for (size_t i = 0; i < character->hands.count; i++)
        if (character->hands.items[i].finger_count > 0 && with_fingers++ == 0)
            wrist = character->hands.items[i].joints[0].node;
    if (with_fingers != 1)
        return false;
    Shape *shapes = NEW(Shape, skeleton->count);
    for (size_t i = skeleton->count; i-- > 0;) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (parent != NO_NODE && character->body->nodes[node].is_joint) {
            shapes[parent].children++;
            shapes[parent].descendants += 1 + shapes[node].descendants;
        }
    }
    bool *carries = nodes_carrying_skin(character), found = false;
    for (size_t node = 0; node < skeleton->count && shapes[wrist].children > 1; node++)
        found |= (int)node != wrist && carries[node] &&
                 shapes[node].children == shapes[wrist].children &&
                 shapes[node].descendants == shapes[wrist].descendants;
    free(carries);
    free(shapes);
    return found;
}

/* Then where that bone lay when the mesh was modelled is not known, nor which skin is its own. */
static bool has_unbound_phalanx_in_pose(const Character *character, const Hand *hand)
{
    static const double least_turn_deg = 20;
    const Body *body = character->body;
    bool is_unbound = false, is_posed = false;
    FOR_EACH (const Joint, joint, hand->joints, hand->joint_count) {
        int parent = character->skeleton.parent[joint->node];
        if (parent == NO_NODE || (joint->role != ROLE_PHALANX && joint->role != ROLE_THUMB_BASE))
            continue;
        Affine own = bind_pose_carry(&character->bind, body, joint->node);
        Affine above = bind_pose_carry(&character->bind, body, parent);
        is_unbound |= body->nodes[joint->node].has_guessed_bind;
        is_posed |= quat_angle_rad(skeleton_local(&own, &above).rotation) > radians(least_turn_deg);
    }
    return is_unbound && is_posed;
}

const char *character_cannot_tell(const Character *character)
{
    const Body *body = character->body;
    if (body->engine_refusal)
        return body->engine_refusal;
    if (body->broken_count > 0)
        return "some weights are not finite, or are on joints that the skin lacks; 'rigproof skin "
               "lint' lists them, and 'rigproof skin repair' mends them";
    if (character->joint_count == 0)
        return "no hands were found; name the bones by a usual convention, give a hand map with "
               "--hands, or choose other joints with --bones";
    if (has_collapsed_hand(character))
        return "a hand's joints all lie at one point; look for a scale of 0 on or above its wrist";
    if (has_unrecognised_hand(character))
        return "one hand was found, but other bones branch like a second; name them by a usual "
               "convention, or give a hand map";
    bool has_fingers = false;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        has_fingers |= character->has_fingers[i] && hand->finger_count > 0;
        if (character_misses_finger(character, hand))
            return "a hand has bones like a finger's that are in none of its fingers; 'rigproof "
                   "skin info' lists them: give a hand map with --hands, or choose them with "
                   "--bones";
        if (has_unbound_phalanx_in_pose(character, hand))
            return "a hand is saved in a pose, and has finger bones that are not in its skin; "
                   "export it in the bind pose, or with its unused influences";
    }
    for (size_t i = 0; i < body->edge_count; i++)
        if (character_judges_edge(character, body->edges[i]) &&
            (character->has_chosen_bones || !has_fingers ||
             character_edge_in_hand(character, body->edges[i])))
            return NULL;
    return "no part of the skin follows a wrist or a finger; check the weights";
}

static int heaviest_first(const void *a, const void *b)
{
    const Influence *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return first->node - second->node;
}

void character_add_bones(const Character *character, size_t vertex, Text *text)
{
    InfluenceList list = body_influences(character->body, vertex);
    Influence *sorted = memory_copy(list.items, list.count, sizeof(Influence));
    qsort(sorted, list.count, sizeof(Influence), heaviest_first);
    for (size_t i = 0; i < list.count; i++)
        text_addf(text, "%s%s %.2g", i ? ", " : "", character->body->nodes[sorted[i].node].name,
                  sorted[i].weight);
    free(sorted);
}

size_t character_add_stray_bones(const Character *character, Text *text)
{
    const Body *body = character->body;
    bool *stray = NEW(bool, body->node_count);
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++) {
        int node = body->bone_of[body->influences[i].node];
        stray[node] = is_prop_bone(character, node);
    }
    size_t count = 0;
    for (size_t node = 0; node < body->node_count; node++)
        if (stray[node] && !bone_name_read(body->nodes[node].name).is_foreign)
            text_addf(text, "%s%s", count++ ? ", " : "", body->nodes[node].name);
    free(stray);
    return count;
}
