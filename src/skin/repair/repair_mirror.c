/* A hand's weights from the other hand. Places are compared in each hand's own frame, so the arms
 * need not rest alike. */
#include "base/memory.h"
#include "skin/repair/repair_stages.h"

/* At size 1. */
static const double joint_slack_cm = 0.3, point_slack_cm = 0.1;
/* The share of points that must have a twin. */
static const double least_matched = 0.9;

static Vec3 mirrored(const Hand *from, const Hand *to, Vec3 point_cm)
{
    Vec3 offset = vec3_sub(point_cm, from->joints[0].origin_cm);
    Affine frame = {to->forward, to->thumbward, to->palmward, to->joints[0].origin_cm};
    return affine_point(&frame,
                        vec3(vec3_dot(offset, from->forward), vec3_dot(offset, from->thumbward),
                             vec3_dot(offset, from->palmward)));
}

static bool joints_match(const Character *character, const Hand *from, const Hand *to)
{
    bool match = from->joint_count == to->joint_count;
    for (int i = 0; match && i < from->joint_count; i++) {
        Vec3 image_cm = mirrored(from, to, from->joints[i].origin_cm);
        match = from->joints[i].digit == to->joints[i].digit &&
                vec3_distance(image_cm, to->joints[i].origin_cm) < joint_slack_cm * character->size;
    }
    return match;
}

/* For each node, as a new array. Hands and arms pair by the hierarchy, and the others, such as
 * twist bones, by place. */
static int *twin_nodes(const Character *character, const Hand *from, const Hand *to)
{
    const Body *body = character->body;
    const int *parent = character->skeleton.parent;
    Vec3 *origins_cm = NEW(Vec3, body->node_count);
    bool *is_joint = NEW(bool, body->node_count);
    for (size_t node = 0; node < body->node_count; node++) {
        origins_cm[node] = body->rest_world[node].origin;
        is_joint[node] = body->nodes[node].is_joint && vec3_is_finite(origins_cm[node]);
    }
    Nearest joints;
    nearest_init(&joints, origins_cm, is_joint, body->node_count);
    int *twins = NEW(int, body->node_count);
    for (size_t node = 0; node < body->node_count; node++) {
        uint32_t twin = nearest_find(&joints, mirrored(from, to, origins_cm[node]));
        twins[node] = twin == NO_VERTEX ? (int)node : (int)twin;
    }
    for (int a = from->joints[0].node, b = to->joints[0].node; a != NO_NODE && b != NO_NODE;
         a = parent[a], b = parent[b])
        twins[a] = b;
    for (int i = 0; i < from->joint_count; i++)
        twins[from->joints[i].node] = to->joints[i].node;
    nearest_free(&joints);
    free(origins_cm);
    free(is_joint);
    return twins;
}

/* The nearest point of the other hand to each point's image, as a new array; or NULL. */
static uint32_t *twin_points(const HandGuide *guide, const HandGuide *other, const Surface *surface)
{
    bool *among = NEW(bool, surface->count);
    for (size_t i = 0; i < other->count; i++)
        among[other->points[i]] = true;
    Nearest nearest;
    nearest_init(&nearest, surface->at_cm, among, surface->count);
    uint32_t *twins = NEW(uint32_t, guide->count);
    size_t matched = 0, found = 0;
    for (size_t i = 0; i < guide->count; i++) {
        Vec3 image_cm = mirrored(guide->hand, other->hand, surface->at_cm[guide->points[i]]);
        twins[i] = nearest_find(&nearest, image_cm);
        found += twins[i] != NO_VERTEX;
        matched += twins[i] != NO_VERTEX && vec3_distance(image_cm, surface->at_cm[twins[i]]) <
                                                point_slack_cm * surface->character->size;
    }
    nearest_free(&nearest);
    free(among);
    if (found == guide->count && (double)matched >= least_matched * (double)guide->count)
        return twins;
    free(twins);
    return NULL;
}

bool guide_from_mirror(HandGuide *guide, const HandGuide *other, const Surface *surface)
{
    const Character *character = surface->character;
    if (guide->hand->side == other->hand->side ||
        !joints_match(character, other->hand, guide->hand))
        return false;
    uint32_t *points = twin_points(guide, other, surface);
    if (!points)
        return false;
    int *nodes = twin_nodes(character, other->hand, guide->hand);
    for (size_t i = 0; i < guide->count; i++) {
        InfluenceList list =
            body_influences(character->body, weld_members(&surface->weld, points[i]).items[0]);
        for (size_t k = 0; k < list.count; k++)
            blend_add(&guide->blends[i], nodes[list.items[k].node], list.items[k].weight);
    }
    free(points);
    free(nodes);
    return true;
}
