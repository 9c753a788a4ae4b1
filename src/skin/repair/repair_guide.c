/* Chooses where each faulty hand's right weights come from: its mirror image if that is sound, and
 * otherwise its skeleton. */
#include "base/memory.h"
#include "skin/repair/repair_stages.h"

/* As a new array. */
static Vec3 *normals_of(const Surface *surface)
{
    const Body *body = surface->character->body;
    const Vec3 *at_cm = surface->at_cm;
    Vec3 *normals = NEW(Vec3, surface->count);
    for (size_t t = 0; t < body->triangle_count; t++) {
        uint32_t points[3];
        for (int c = 0; c < 3; c++)
            points[c] = surface->weld.group_of[body->triangles[t].corners[c]];
        Vec3 normal = vec3_cross(vec3_sub(at_cm[points[1]], at_cm[points[0]]),
                                 vec3_sub(at_cm[points[2]], at_cm[points[0]]));
        for (int c = 0; c < 3; c++)
            normals[points[c]] = vec3_add(normals[points[c]], normal);
    }
    for (size_t point = 0; point < surface->count; point++)
        normals[point] = vec3_unit_or(normals[point], vec3(0, 0, 0));
    return normals;
}

static bool has_fault(const HandGuide *hand, const Surface *surface, const uint16_t *blame)
{
    for (size_t i = 0; i < hand->count; i++) {
        IndexList members = weld_members(&surface->weld, hand->points[i]);
        for (size_t m = 0; m < members.count; m++)
            if (blame[members.items[m]] & ~BLAME_BIT(BLAME_SUM))
                return true;
    }
    return false;
}

static void fill(Guide *guide, HandGuide *hand, const Surface *surface, const Vec3 *normals)
{
    hand->blends = NEW(Blend, hand->count);
    hand->joint_of_node =
        joints_of_nodes(&surface->character->skeleton, hand->hand->joints, hand->hand->joint_count);
    for (size_t i = 0; i < guide->count && !hand->is_mirrored && !hand->may_join; i++)
        hand->is_mirrored =
            !guide->hands[i].is_faulty && guide_from_mirror(hand, &guide->hands[i], surface);
    if (!hand->is_mirrored)
        guide_from_skeleton(hand, surface, normals);
    /* Where two hands are near each other, a point belongs to the nearer. */
    for (size_t i = 0; i < hand->count; i++) {
        uint32_t point = hand->points[i];
        const HandGuide *rival = guide->hand_of[point];
        Vec3 at_cm = surface->at_cm[point];
        if (rival && vec3_distance(at_cm, rival->hand->joints[0].origin_cm) <=
                         vec3_distance(at_cm, hand->hand->joints[0].origin_cm))
            continue;
        guide->hand_of[point] = hand;
        guide->blend_of[point] = &hand->blends[i];
    }
}

void guide_init(Guide *guide, const Surface *surface, const uint16_t *blame, bool may_join)
{
    const HandList *hands = &surface->character->hands;
    *guide = (Guide){NEW(HandGuide, hands->count), hands->count,
                     NEW(const HandGuide *, surface->count), NEW(const Blend *, surface->count)};
    Vec3 *normals = normals_of(surface);
    for (size_t i = 0; i < guide->count; i++) {
        HandGuide *hand = &guide->hands[i];
        hand->hand = &hands->items[i];
        hand->may_join = may_join;
        guide_find_points(hand, surface, normals);
        hand->is_faulty = has_fault(hand, surface, blame);
    }
    for (size_t i = 0; i < guide->count; i++)
        if (guide->hands[i].is_faulty)
            fill(guide, &guide->hands[i], surface, normals);
    free(normals);
}

void guide_free(Guide *guide)
{
    for (size_t i = 0; i < guide->count; i++) {
        free(guide->hands[i].points);
        free(guide->hands[i].blends);
        free(guide->hands[i].joint_of_node);
    }
    free(guide->hands);
    free((void *)guide->hand_of);
    free((void *)guide->blend_of);
}
