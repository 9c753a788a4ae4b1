#include "skin/character/character.h"

#include <fnmatch.h>
#include <string.h>

#include "base/memory.h"
#include "sample/sample.h"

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

/* Of one side's hands, or with HAND_SIDE_UNKNOWN of all. */
static bool *hand_nodes(const Character *character, HandSide side)
{
    bool *nodes = NEW(bool, character->skeleton.count);
    for (size_t i = 0; i < character->hands.count; i++)
        if (!side || character->hands.items[i].side == side)
            nodes[character->hands.items[i].joints[0].node] = true;
    skeleton_mark_below(&character->skeleton, nodes);
    return nodes;
}

static void mark_vertices(const Body *body, const bool *nodes, bool *vertices)
{
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        for (size_t i = 0; i < list.count; i++)
            vertices[vertex] |= nodes[list.items[i].node];
    }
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
    bool *nodes = hand_nodes(character, side), *vertices = NEW(bool, character->body->vertex_count);
    mark_vertices(character->body, nodes, vertices);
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

/* A spare skeleton, perhaps in another unit, must not set the limits of the one with the skin. */
static double longest_hand_cm(const Character *character)
{
    bool *carries = nodes_carrying_skin(character);
    double any_cm = 0, skinned_cm = 0;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        any_cm = worse(any_cm, hand->length_cm);
        if (carries[hand->joints[0].node])
            skinned_cm = worse(skinned_cm, hand->length_cm);
    }
    free(carries);
    return skinned_cm > 0 && isfinite(any_cm) ? skinned_cm : any_cm;
}

static void mark_hands(Character *character)
{
    character->hand_cm = longest_hand_cm(character);
    character->node_in_hand = hand_nodes(character, HAND_SIDE_UNKNOWN);
    character->vertex_in_hand = character_hand_vertices(character, HAND_SIDE_UNKNOWN);
    if (character->has_chosen_bones)
        mark_vertices(character->body, character->node_is_chosen, character->vertex_in_hand);
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        character->hand_vertex_count += character->vertex_in_hand[vertex];
}

static bool choose_bones(Character *character, const cJSON *patterns, Error *error)
{
    const Body *body = character->body;
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, patterns) {
        Suggestion suggestion = {pattern->valuestring};
        bool matched = false;
        for (size_t node = 0; node < body->node_count; node++) {
            const char *name = body->nodes[node].name;
            if (!body->nodes[node].is_joint)
                continue;
            if (text_equal(suggestion.word, name) || fnmatch(suggestion.word, name, 0) == 0)
                matched = character->node_is_chosen[node] = true;
            suggestion_offer(&suggestion, name);
        }
        if (!matched) {
            error_write(error, "bones: no joint matches '%s'", suggestion.word);
            return suggestion_explain(&suggestion, error);
        }
        character->has_chosen_bones = true;
    }
    return true;
}

static bool check_hand_length(const Character *character, Error *error)
{
    return isfinite(character->hand_cm) ||
           error_set(error, "a hand's joints have no finite place; check their transforms");
}

Character *character_of_body(Body *body, const CharacterOptions *options, Error *error)
{
    CharacterOptions chosen = options ? *options : (CharacterOptions){0};
    Character *character = NEW(Character, 1);
    character->body = body;
    skeleton_init(&character->skeleton, body);
    character->node_is_chosen = NEW(bool, body->node_count);
    memcpy(character->lacks, chosen.lacks, sizeof chosen.lacks);
    bool found =
        hands_find(body, chosen.hand_map, &character->skeleton, &character->hands, error) &&
        choose_bones(character, chosen.bones, error);
    mark_hands(character);
    if (!found || !check_hand_length(character, error)) {
        error_prepend(error, "%s", body->path);
        character_free(character);
        return NULL;
    }
    character->size_was_given = chosen.size > 0;
    character->size = chosen.size > 0 ? chosen.size : measure_size(character);
    character->thresholds = thresholds_at_size(
        chosen.thresholds ? *chosen.thresholds : thresholds_default(), character->size);
    character->ranges = chosen.ranges ? *chosen.ranges : default_joint_ranges;
    return character;
}

static Body *load_sample(const char *name, const BodyOptions *options, Error *error)
{
    Text glb = {0};
    Body *body = NULL;
    if (sample_glb(name, &glb, error))
        body = body_load_bytes(name, glb.data, glb.length, options, error);
    text_free(&glb);
    return body;
}

Character *character_open(const char *source, const CharacterOptions *options, Error *error)
{
    const BodyOptions *loading = options ? &options->body : NULL;
    Body *body = sample_is_name(source) ? load_sample(source, loading, error)
                                        : body_load(source, loading, error);
    return body ? character_of_body(body, options, error) : NULL;
}

void character_free(Character *character)
{
    if (!character)
        return;
    body_free(character->body);
    skeleton_free(&character->skeleton);
    free(character->hands.items);
    free(character->node_in_hand);
    free(character->node_is_chosen);
    free(character->vertex_in_hand);
    free(character);
}

/* Such a hand is one point in every pose, so nothing on it can tear. */
static bool has_collapsed_hand(const Character *character)
{
    bool *carries = nodes_carrying_skin(character), collapsed = false;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        collapsed |= carries[hand->joints[0].node] && hand->finger_count > 0 &&
                     !(hand->length_cm > 1e-6 * character->hand_cm);
    }
    free(carries);
    return collapsed;
}

/* The wrist of the only hand with fingers, or NO_NODE. */
static int lone_wrist(const HandList *hands)
{
    int wrist = NO_NODE, count = 0;
    for (size_t i = 0; i < hands->count; i++) {
        if (hands->items[i].finger_count > 0) {
            wrist = hands->items[i].joints[0].node;
            count++;
        }
    }
    return count == 1 ? wrist : NO_NODE;
}

/* Whether skinned bones elsewhere branch just as the only hand does, and so are the opposite hand.
 */
static bool has_unrecognised_hand(const Character *character)
{
    typedef struct Shape {
        int children, descendants;
    } Shape;
    const Skeleton *skeleton = &character->skeleton;
    int wrist = lone_wrist(&character->hands);
    if (wrist == NO_NODE)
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

const char *character_cannot_tell(const Character *character)
{
    const Body *body = character->body;
    if (body->engine_refusal)
        return body->engine_refusal;
    if (body->broken_count > 0)
        return "some weights are not finite, or are on joints that the skin lacks; 'rigproof skin "
               "lint' lists them, and 'rigproof skin repair' mends them";
    if (character->hands.count == 0 && !character->has_chosen_bones)
        return "no hands were found; name the bones by a usual convention, give a hand map with "
               "--hands, or choose other joints with --bones";
    if (has_collapsed_hand(character))
        return "a hand's joints all lie at one point; look for a scale of 0 on or above its wrist";
    if (has_unrecognised_hand(character))
        return "one hand was found, but other bones branch like a second; name them by a usual "
               "convention, or give a hand map";
    for (size_t i = 0; i < body->edge_count; i++) {
        Edge edge = body->edges[i];
        if ((character->vertex_in_hand[edge.a] || character->vertex_in_hand[edge.b]) &&
            body_is_weighted(body, edge.a) && body_is_weighted(body, edge.b))
            return NULL;
    }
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
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        stray[body->influences[i].node] = character->node_in_hand[body->influences[i].node];
    for (size_t i = 0; i < character->hands.count; i++)
        for (int joint = 0; joint < character->hands.items[i].joint_count; joint++)
            stray[character->hands.items[i].joints[joint].node] = false;
    size_t count = 0;
    for (size_t node = 0; node < body->node_count; node++)
        if (stray[node])
            text_addf(text, "%s%s", count++ ? ", " : "", body->nodes[node].name);
    free(stray);
    return count;
}
