/* A hand's weights from its skeleton alone. Each point is drawn to the nearest digit that lies
 * under it, and that choice is diffused through the mesh, so it never jumps the gap between two
 * fingers (the bone heat of Baran and Popović, 2007). A digit's share is then handed from joint to
 * joint by the point's place along it. */
#include "base/memory.h"
#include "skin/repair/repair_guide.h"

/* At size 1. */
static const double seed_cm = 3, farthest_cm = 8, wrist_reach_cm = 2.6, behind_wrist_cm = 5;
/* A share below this is the far tail of the diffusion. */
static const double least_share = 0.02;

/* How weight passes to a bone: over this share of its length on either side, starting this share of
 * that early. They were fitted to the painting of eight public characters. */
typedef struct Ramp {
    double reach, lead;
} Ramp;

static const Ramp base_ramp = {0.45, 0.2}, knuckle_ramp = {0.7, 0.1}, outer_ramp = {0.33, 0};
/* The least reach, as a share of the skin's distance from the bone. */
static const double thickness_reach = 0.6;

/* From the wrist, or for a thumb from its base, to the tip. */
typedef struct Chain {
    Vec3 at_cm[FINGER_MAX_JOINTS + 2];
    double along_cm[FINGER_MAX_JOINTS + 2];
    int nodes[FINGER_MAX_JOINTS + 2];
    int bone_count;
    bool is_thumb;
} Chain;

typedef struct Chains {
    Chain items[DIGIT_COUNT];
    int count;
} Chains;

static void chain_extend(Chain *chain, int *count, int node, Vec3 at_cm, double least_cm)
{
    double step_cm = *count ? vec3_distance(at_cm, chain->at_cm[*count - 1]) : 0;
    if (*count && !(step_cm > least_cm)) { /* of two joints in one place, the outer one carries */
        chain->nodes[*count - 1] = node;
        return;
    }
    chain->along_cm[*count] = *count ? chain->along_cm[*count - 1] + step_cm : 0;
    chain->nodes[*count] = node;
    chain->at_cm[(*count)++] = at_cm;
}

static Chains chains_of(const Character *character, const Hand *hand)
{
    double least_cm = 0.01 * character->size;
    Chains chains = {0};
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        const HandFinger *finger = &hand->fingers[digit];
        if (finger->count == 0 || character->lacks[digit])
            continue;
        Chain chain = {.is_thumb = digit == DIGIT_THUMB};
        int count = 0, wrist = hand->joints[0].node;
        if (digit != DIGIT_THUMB && hand->joints[finger->first].role != ROLE_METACARPAL)
            chain_extend(&chain, &count, wrist, hand->joints[0].origin_cm, least_cm);
        for (int i = finger->first; i < finger->first + finger->count; i++)
            if (hand->joints[i].role != ROLE_TIP)
                chain_extend(&chain, &count, hand->joints[i].node, hand->joints[i].origin_cm,
                             least_cm);
        chain_extend(&chain, &count, wrist, finger->tip_cm, least_cm);
        chain.bone_count = count - 1;
        if (chain.bone_count > 0)
            chains.items[chains.count++] = chain;
    }
    return chains;
}

/* 0 at the bone's start and 1 at its end. */
static inline double place_on_bone(const Chain *chain, int bone, Vec3 point_cm)
{
    Vec3 axis = vec3_sub(chain->at_cm[bone + 1], chain->at_cm[bone]);
    return vec3_dot(vec3_sub(point_cm, chain->at_cm[bone]), axis) / vec3_dot(axis, axis);
}

static inline Vec3 offset_from_bone(const Chain *chain, int bone, Vec3 point_cm)
{
    return vec3_sub(point_cm, vec3_lerp(chain->at_cm[bone], chain->at_cm[bone + 1],
                                        clamp(place_on_bone(chain, bone, point_cm), 0, 1)));
}

typedef struct Closest {
    int chain;
    double distance_cm;
    double facing; /* the cosine between the normal and the way from the bone */
} Closest;

/* A bone that lies in front of the surface is in another finger, and counts as farther. */
static Closest closest_chain(const Chains *chains, Vec3 point_cm, Vec3 normal, double penalty)
{
    Closest closest = {0, INFINITY};
    double least = INFINITY;
    for (int c = 0; c < chains->count; c++)
        for (int bone = 0; bone < chains->items[c].bone_count; bone++) {
            Vec3 offset = offset_from_bone(&chains->items[c], bone, point_cm);
            if (vec3_length(offset) >= least) /* the penalty only adds */
                continue;
            double facing = vec3_dot(vec3_unit_or(offset, normal), normal);
            double cost = vec3_length(offset) * (1 + penalty * smoothstep(-2 * facing));
            if (cost < least) {
                least = cost;
                closest = (Closest){c, vec3_length(offset), facing};
            }
        }
    return closest;
}

static double past_wrist_cm(const Hand *hand, Vec3 point_cm)
{
    return vec3_dot(vec3_sub(point_cm, hand->joints[0].origin_cm), hand->forward);
}

/* 1 if the normals round the bones face out, and -1 if they face in. */
static double outward_sign(const Chains *chains, const Surface *surface, const uint32_t *points,
                           size_t count)
{
    double votes = 0;
    for (size_t i = 0; i < count; i++)
        votes +=
            closest_chain(chains, surface->at_cm[points[i]], surface->normals[points[i]], 0).facing;
    return votes < 0 ? -1 : 1;
}

/* A thigh beside the hand is near too, but only the hand's own pieces lie close to its bones. */
void guide_find_points(HandGuide *guide, const Surface *surface)
{
    const Hand *hand = &guide->hand;
    double size = surface->character->size;
    Chains chains = chains_of(surface->character, hand);
    bool *near = NEW(bool, surface->count);
    for (size_t point = 0; point < surface->count; point++) {
        Vec3 at_cm = surface->at_cm[point];
        near[point] = vec3_distance(at_cm, hand->joints[0].origin_cm) <
                          hand->length_cm + farthest_cm * size &&
                      past_wrist_cm(hand, at_cm) > -behind_wrist_cm * size &&
                      closest_chain(&chains, at_cm, surface->normals[point], 0).distance_cm <
                          farthest_cm * size;
    }
    guide->points = NEW(uint32_t, surface->count);
    for (uint32_t point = 0; point < surface->count; point++) {
        if (!near[point])
            continue;
        uint32_t *piece = guide->points + guide->count;
        size_t count = surface_take_piece(surface, point, near, piece), close = 0;
        for (size_t i = 0; i < count; i++)
            close += closest_chain(&chains, surface->at_cm[piece[i]], surface->normals[piece[i]], 0)
                         .distance_cm < seed_cm * size;
        guide->count += 4 * close >= count ? count : 0;
    }
    free(near);
}

/* Any two fingers are joined by a web, but it ends before they are half way out. */
static bool is_past_web(const Chain *chain, Vec3 point_cm)
{
    Vec3 knuckle_cm = chain->at_cm[1], axis = vec3_sub(chain->at_cm[chain->bone_count], knuckle_cm);
    return !chain->is_thumb &&
           vec3_dot(vec3_sub(point_cm, knuckle_cm), axis) > 0.5 * vec3_dot(axis, axis);
}

/* Gives one label to chains whose points an edge joins past the web. */
static void label_fused(const HandGuide *guide, const Chains *chains, const Surface *surface,
                        const int *drawn_to, int *labels)
{
    int *finger_at = NEW(int, surface->count); /* plus 1, or 0 */
    for (size_t i = 0; i < guide->count; i++)
        if (is_past_web(&chains->items[drawn_to[i]], surface->at_cm[guide->points[i]]))
            finger_at[guide->points[i]] = drawn_to[i] + 1;
    for (int c = 0; c < chains->count; c++)
        labels[c] = c;
    for (size_t i = 0; i < guide->count; i++) {
        IndexList around = weld_neighbours(&surface->graph, guide->points[i]);
        for (size_t n = 0; n < around.count && finger_at[guide->points[i]]; n++) {
            int other = finger_at[around.items[n]] - 1, old = other < 0 ? -1 : labels[other];
            for (int c = 0; c < chains->count; c++)
                labels[c] = labels[c] == old ? labels[drawn_to[i]] : labels[c];
        }
    }
    free(finger_at);
}

/* Draws the skin of fused fingers to the one that lies most in its middle. False if none are. */
static bool join_fused(const HandGuide *guide, const Chains *chains, const Surface *surface,
                       int *drawn_to)
{
    int labels[DIGIT_COUNT];
    label_fused(guide, chains, surface, drawn_to, labels);
    double spread_cm2[DIGIT_COUNT] = {0};
    for (int c = 0; c < chains->count; c++) {
        Chains alone = {{chains->items[c]}, 1};
        for (size_t i = 0; i < guide->count; i++) {
            Vec3 at_cm = surface->at_cm[guide->points[i]];
            if (labels[drawn_to[i]] == labels[c])
                spread_cm2[c] += pow(closest_chain(&alone, at_cm, vec3(0, 0, 0), 0).distance_cm, 2);
        }
    }
    bool joined = false;
    for (size_t i = 0; i < guide->count; i++)
        for (int c = 0; c < chains->count; c++)
            if (labels[c] == labels[drawn_to[i]] && spread_cm2[c] < spread_cm2[drawn_to[i]]) {
                drawn_to[i] = c;
                joined = true;
            }
    return joined;
}

/* `count` values for each chain in turn, as a new array. */
static double *diffuse_shares(HandGuide *guide, const Chains *chains, const Surface *surface,
                              bool may_join)
{
    size_t count = guide->count;
    double sign = outward_sign(chains, surface, guide->points, count);
    double *hold = NEW(double, count), *load = NEW(double, count);
    int *drawn_to = NEW(int, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t point = guide->points[i];
        Closest closest = closest_chain(chains, surface->at_cm[point],
                                        vec3_scale(surface->normals[point], sign), 2);
        drawn_to[i] = closest.chain;
        hold[i] = laplacian_hold(surface, point,
                                 clamp(closest.distance_cm, 0.5 * surface->character->size,
                                       2 * surface->character->size));
    }
    guide->is_joined = may_join && join_fused(guide, chains, surface, drawn_to);
    uint32_t *row_of = NEW(uint32_t, surface->count);
    Laplacian *laplacian = laplacian_new(surface, guide->points, count, hold, row_of);
    double *shares = NEW(double, count *(size_t)chains->count);
    for (int c = 0; c < chains->count; c++) {
        for (size_t i = 0; i < count; i++)
            load[i] = drawn_to[i] == c ? hold[i] : 0;
        laplacian_solve(laplacian, load, shares + (size_t)c * count);
    }
    laplacian_free(laplacian);
    free(row_of);
    free(drawn_to);
    free(hold);
    free(load);
    return shares;
}

/* The nearer bones decide, but smoothly, so that a finger bent at rest has no crease. A thick part
 * needs a longer ramp, since it stretches by its thickness over the ramp's length. */
static void weigh_chain(const Chain *chain, Vec3 point_cm, double share, int wrist, Blend *blend)
{
    double total = 0, along_cm = 0, away_cm = 0;
    double length_cm = chain->along_cm[chain->bone_count];
    for (int bone = 0; bone < chain->bone_count; bone++) {
        double distance_cm = vec3_length(offset_from_bone(chain, bone, point_cm));
        double weight = pow(1e-3 + distance_cm / length_cm, -8);
        total += weight;
        away_cm += weight * distance_cm;
        along_cm += weight * lerp(chain->along_cm[bone], chain->along_cm[bone + 1],
                                  place_on_bone(chain, bone, point_cm));
    }
    int node = wrist;
    for (int bone = 0; bone < chain->bone_count && share > 0; bone++) {
        double bone_cm = chain->along_cm[bone + 1] - chain->along_cm[bone];
        Ramp ramp = bone == 0                       ? base_ramp
                    : bone == 1 && !chain->is_thumb ? knuckle_ramp
                                                    : outer_ramp;
        double reach_cm = fmax(ramp.reach * bone_cm, thickness_reach * away_cm / total);
        double past_cm = along_cm / total - chain->along_cm[bone] + ramp.lead * reach_cm;
        double onward = share * joint_passed(past_cm, reach_cm);
        blend_add(blend, node, share - onward);
        node = chain->nodes[bone];
        share = onward;
    }
    blend_add(blend, node, share);
}

void guide_paint_hand(HandGuide *guide, const Surface *surface, bool may_join, Blend *blends)
{
    const Character *character = surface->character;
    const Hand *hand = &guide->hand;
    Chains chains = chains_of(character, hand);
    double *shares = diffuse_shares(guide, &chains, surface, may_join);
    int wrist = hand->joints[0].node;
    for (size_t i = 0; i < guide->count; i++) {
        Vec3 at_cm = surface->at_cm[guide->points[i]];
        double in_hand = joint_passed(past_wrist_cm(hand, at_cm), wrist_reach_cm * character->size);
        double kept[DIGIT_COUNT] = {0}, sum = 0;
        for (int c = 0; c < chains.count; c++)
            sum += kept[c] = fmax(shares[(size_t)c * guide->count + i] - least_share, 0);
        blend_add(&blends[i], guide->forearm, 1 - in_hand);
        blend_add(&blends[i], wrist, sum > 0 ? 0 : in_hand);
        for (int c = 0; c < chains.count; c++)
            if (kept[c] > 0)
                weigh_chain(&chains.items[c], at_cm, in_hand * kept[c] / sum, wrist, &blends[i]);
    }
    free(shares);
}
