/* Lays one skeleton on another, whatever their units, axes, poses and proportions. The trunk and
 * each palm move as wholes; the bones of an arm or a finger swing and stretch from joint to joint.
 */
#include "base/memory.h"
#include "skin/repair/transfer_stages.h"

/* At size 1: joints that lie farther than this from their pairs, in the mean, are not in place. */
static const double in_place_cm = 4;
/* Of the target's size: a bone that is shorter has no direction. */
static const double shortest_cm = 0.3;

static const Affine nowhere = {.origin = {NAN, NAN, NAN}};

typedef struct Poser {
    const Character *target, *source;
    const int *pairs;
    bool is_mirrored;
    PointPair *points; /* for the next fit */
    size_t count;
} Poser;

static PointPair origins_of(const Poser *poser, int node)
{
    return (PointPair){poser->source->bind.world[node].origin,
                       poser->target->bind.world[poser->pairs[node]].origin};
}

static void add_origins(Poser *poser, int node)
{
    if (poser->pairs[node] != NO_NODE)
        *APPEND(poser->points, poser->count) = origins_of(poser, node);
}

/* Uses up the points. */
static bool fit_points(Poser *poser, Affine *similarity)
{
    bool fits = similarity_fit(poser->points, poser->count, poser->is_mirrored, similarity);
    free(poser->points);
    poser->points = NULL;
    poser->count = 0;
    return fits;
}

static bool is_paired_joint(const Poser *poser, int joint)
{
    return joint != NO_JOINT && poser->pairs[poser->source->joints[joint].node] != NO_NODE;
}

/* The arms' joints; or in a body without arms, all. */
static void add_all_origins(Poser *poser)
{
    const Character *source = poser->source;
    for (int node = 0; node < (int)source->body->node_count; node++)
        if (source->hands.count == 0 || character_joint_at(source, node))
            add_origins(poser, node);
}

static bool is_in_place(Poser *poser)
{
    add_all_origins(poser);
    double sum_cm = 0;
    FOR_EACH (const PointPair, pair, poser->points, poser->count)
        sum_cm += vec3_distance(pair->from_cm, pair->to_cm);
    free(poser->points);
    return sum_cm < in_place_cm * poser->target->size * (double)poser->count;
}

/* An upper arm's length above the shoulder. */
static Vec3 above_shoulder_cm(const Character *character, const Hand *hand)
{
    const Joint *shoulder = &character->joints[hand->arm.shoulder];
    double length_cm =
        vec3_distance(shoulder->origin_cm, character->joints[hand->arm.elbow].origin_cm);
    int parent = character->skeleton.parent[shoulder->node];
    return bind_pose_point(&character->bind, character->body,
                           parent == NO_NODE ? shoulder->node : parent,
                           vec3_add_scaled(shoulder->origin_cm, hand->arm.chest.up, length_cm));
}

/* By the shoulders and the way up: rigs agree on little else in a trunk. */
static bool fit_trunk(Poser *poser, Affine *trunk)
{
    const Character *source = poser->source;
    FOR_EACH (const Hand, hand, source->hands.items, source->hands.count) {
        const Hand *own = transfer_paired_hand(poser->target, poser->pairs, hand);
        if (!own || !is_paired_joint(poser, hand->arm.shoulder) || hand->arm.elbow == NO_JOINT ||
            own->arm.shoulder == NO_JOINT || own->arm.elbow == NO_JOINT)
            continue;
        add_origins(poser, source->joints[hand->arm.shoulder].node);
        if (hand->arm.collarbone != NO_JOINT)
            add_origins(poser, source->joints[hand->arm.collarbone].node);
        *APPEND(poser->points, poser->count) =
            (PointPair){above_shoulder_cm(source, hand), above_shoulder_cm(poser->target, own)};
    }
    return fit_points(poser, trunk);
}

static Vec3 in_palm_cm(const Character *character, const Hand *hand, Vec3 way)
{
    return bind_pose_point(&character->bind, character->body, hand->joints[0].node,
                           vec3_add_scaled(hand->joints[0].origin_cm, way, hand->length_cm));
}

/* By the wrist and the knuckles; or with too few of those, by the hand's own frame. */
static bool fit_palm(Poser *poser, const Hand *hand, const Hand *own, Affine *palm)
{
    FOR_EACH (const Joint, joint, hand->joints, hand->joint_count)
        if (joint->role == ROLE_WRIST || joint->role == ROLE_THUMB_BASE ||
            (joint->role == ROLE_PHALANX && joint->phalanx == 0))
            add_origins(poser, joint->node);
    if (fit_points(poser, palm))
        return true;
    const Vec3 ways[][2] = {
        {{0}, {0}}, {hand->forward, own->forward}, {hand->thumbward, own->thumbward}};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        *APPEND(poser->points, poser->count) =
            (PointPair){in_palm_cm(poser->source, hand, ways[i][0]),
                        in_palm_cm(poser->target, own, ways[i][1])};
    return fit_points(poser, palm);
}

/* For each node, the next paired joint out along its limb, or NO_NODE. A new array. */
static int *find_ends(const Poser *poser)
{
    const Character *source = poser->source;
    int *ends = NEW(int, source->body->node_count);
    for (size_t node = 0; node < source->body->node_count; node++)
        ends[node] = NO_NODE;
    FOR_EACH (const Joint, joint, source->joints, source->joint_count) {
        if (poser->pairs[joint->node] == NO_NODE || joint->role == ROLE_FOREARM)
            continue;
        for (int above = joint->parent; above != NO_JOINT; above = source->joints[above].parent) {
            ends[source->joints[above].node] = joint->node;
            if (is_paired_joint(poser, above) && source->joints[above].role != ROLE_FOREARM)
                break;
        }
    }
    return ends;
}

static Affine unit_axes(const Affine *world)
{
    return (Affine){vec3_unit_or(world->x, world->x), vec3_unit_or(world->y, world->y),
                    vec3_unit_or(world->z, world->z)};
}

static Affine turn_by_axes(const Poser *poser, int node, double scale)
{
    Affine from = unit_axes(&poser->source->bind.world[node]), back = affine_inverse(&from);
    Affine to = unit_axes(&poser->target->bind.world[poser->pairs[node]]);
    to = (Affine){vec3_scale(to.x, scale), vec3_scale(to.y, scale), vec3_scale(to.z, scale)};
    return affine_mul(&to, &back);
}

/* Swings `turn` until the bone points as its pair does, and gives the move that also stretches it.
 */
static Affine lay_bone(const Poser *poser, int node, int end, Affine *turn)
{
    PointPair start = origins_of(poser, node),
              stop = end == NO_NODE ? start : origins_of(poser, end);
    Vec3 from_cm = affine_vector(turn, vec3_sub(stop.from_cm, start.from_cm));
    Vec3 to_cm = vec3_sub(stop.to_cm, start.to_cm), along = vec3_unit_or(to_cm, to_cm);
    Affine move = *turn;
    if (fmin(vec3_length(from_cm), vec3_length(to_cm)) > shortest_cm * poser->target->size) {
        Affine swing =
            affine_from_parts(vec3(0, 0, 0), quat_between(from_cm, to_cm), vec3(1, 1, 1));
        move = *turn = affine_mul(&swing, turn);
        double gain = vec3_length(to_cm) / vec3_length(from_cm) - 1;
        Vec3 *axes[] = {&move.x, &move.y, &move.z};
        for (size_t i = 0; i < COUNT_OF(axes); i++)
            *axes[i] = vec3_add_scaled(*axes[i], along, gain * vec3_dot(*axes[i], along));
    }
    move.origin = vec3_sub(start.to_cm, affine_vector(&move, start.from_cm));
    return move;
}

/* Without a trunk to start from, the forearm takes its roll from the palm. */
static void start_hands(Poser *poser, bool has_trunk, Affine *starts)
{
    const Character *source = poser->source;
    FOR_EACH (const Hand, hand, source->hands.items, source->hands.count) {
        const Hand *own = transfer_paired_hand(poser->target, poser->pairs, hand);
        Affine palm;
        if (!own || !fit_palm(poser, hand, own, &palm))
            continue;
        starts[hand->joints[0].node] = palm;
        const int arm[] = {hand->arm.elbow, hand->arm.shoulder};
        for (size_t i = 0; i < COUNT_OF(arm) && !has_trunk; i++)
            if (arm[i] != NO_JOINT && (i == 0 || is_paired_joint(poser, arm[i])))
                starts[source->joints[arm[i]].node] = palm;
    }
}

static void lay_bones(Poser *poser, bool follows_axes, Affine *moves)
{
    const Skeleton *skeleton = &poser->source->skeleton;
    Affine trunk = nowhere, *turns = NEW(Affine, skeleton->count);
    for (size_t node = 0; node < skeleton->count; node++)
        turns[node] = nowhere;
    start_hands(poser, fit_trunk(poser, &trunk), turns);
    int *ends = find_ends(poser);
    FOR_EACH (const int, node, skeleton->order, skeleton->count) {
        int parent = skeleton->parent[*node];
        Affine *turn = &turns[*node], *move = &moves[*node];
        if (vec3_is_finite(turn->origin)) {
            *move = *turn;
        } else {
            *turn = parent == NO_NODE ? trunk : turns[parent];
            *move = parent == NO_NODE ? trunk : moves[parent];
        }
        const Joint *joint = character_joint_at(poser->source, *node);
        if (!joint || poser->pairs[*node] == NO_NODE || !vec3_is_finite(turn->origin) ||
            joint->role == ROLE_CHOSEN || joint->role == ROLE_WRIST ||
            (joint->role == ROLE_ELBOW && poser->source->node_in_hand[*node]))
            continue;
        if (follows_axes)
            *turn = turn_by_axes(poser, *node, similarity_scale(turn));
        *move = lay_bone(poser, *node, ends[*node], turn);
    }
    free(ends);
    free(turns);
}

bool transfer_pose(const Character *target, const Character *source, const int *pairs,
                   Posing posing, Affine *moves)
{
    Poser poser = {target, source, pairs};
    bool has_hand = false;
    FOR_EACH (const Hand, hand, source->hands.items, source->hands.count) {
        const Hand *own = transfer_paired_hand(target, pairs, hand);
        if (own && !has_hand)
            poser.is_mirrored = hand_shaped_side(own) != hand_shaped_side(hand);
        has_hand |= own != NULL;
    }
    if (posing == POSING_JOINTS || posing == POSING_AXES) {
        lay_bones(&poser, posing == POSING_AXES, moves);
        return has_hand;
    }
    Affine whole = affine_identity();
    if (posing == POSING_WHOLE)
        add_all_origins(&poser);
    bool applies = posing == POSING_WHOLE ? fit_points(&poser, &whole) : is_in_place(&poser);
    for (size_t node = 0; node < source->body->node_count; node++)
        moves[node] = whole;
    return applies;
}
