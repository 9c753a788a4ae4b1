#include "skin/faults/limbs.h"

#include "base/memory.h"

/* Of a thing's size at rest. */
static const double least_shown_scale = 0.1;

/* What a hand holds is left out: a sword would make every tremor a jolt. */
static double *measure_reach(const Character *character, bool *has_skin)
{
    const Body *body = character->body;
    double *reach_cm = NEW(double, character->joint_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        int node = body_heaviest_node(body, vertex);
        if (node == NO_NODE)
            continue;
        has_skin[node] = true;
        int joint = character->joint_of_node[node];
        if (joint == NO_JOINT)
            continue;
        double cm = vec3_distance(body->rest_cm[vertex],
                                  body->rest_world[character->joints[joint].node].origin);
        if (character_hand_moves_node(character, node))
            cm = fmin(cm, character->hand_cm);
        reach_cm[joint] = fmax(reach_cm[joint], cm);
    }
    for (size_t i = character->skeleton.count; i-- > 0;) {
        const Joint *joint = character_joint_at(character, character->skeleton.order[i]);
        double own_cm = joint ? reach_cm[joint - character->joints] : 0;
        if (!joint || own_cm == 0 || joint->parent == NO_JOINT)
            continue;
        Vec3 above_cm = body->rest_world[character->joints[joint->parent].node].origin;
        own_cm += vec3_distance(above_cm, body->rest_world[joint->node].origin);
        reach_cm[joint->parent] = fmax(reach_cm[joint->parent], own_cm);
    }
    return reach_cm;
}

/* Lists the nodes from the trunk to that one, if they are not listed yet. */
static void add_path(const Skeleton *skeleton, int node, Limb *limb)
{
    size_t known = limb->node_count;
    for (; node != limb->trunk; node = skeleton->parent[node]) {
        bool is_listed = false;
        for (size_t i = 0; i < known; i++)
            is_listed |= limb->nodes[i] == node;
        if (is_listed)
            break;
        *APPEND(limb->nodes, limb->node_count) = node;
    }
    for (size_t low = known, high = limb->node_count; low + 1 < high; low++, high--) {
        node = limb->nodes[low];
        limb->nodes[low] = limb->nodes[high - 1];
        limb->nodes[high - 1] = node;
    }
}

static void add_landmark(const Limbs *limbs, Landmark mark, const Joint *joint, Vec3 rest_cm,
                         Limb *limb)
{
    const Character *character = limbs->character;
    Affine to_bone = affine_inverse(&character->body->rest_world[joint->node]);
    Vec3 offset_cm = affine_point(&to_bone, rest_cm);
    if (limbs->reach_cm[joint - character->joints] == 0 || !vec3_is_finite(offset_cm) ||
        !skeleton_is_under(&character->skeleton, joint->node, limb->nodes[0]))
        return;
    limb->carriers[mark] = joint->node;
    limb->offsets_cm[mark] = offset_cm;
    add_path(&character->skeleton, joint->node, limb);
}

static void add_landmarks(const Limbs *limbs, Limb *limb)
{
    const Character *character = limbs->character;
    const Hand *hand = limb->hand;
    for (Landmark mark = 0; mark < MARK_HAND_ALONE; mark++)
        limb->carriers[mark] = NO_NODE;
    if (hand->arm.elbow != NO_JOINT) {
        const Joint *elbow = &character->joints[hand->arm.elbow];
        add_landmark(limbs, MARK_ELBOW, elbow, character->body->rest_world[elbow->node].origin,
                     limb);
    }
    Vec3 wrist_cm = hand->joints[0].origin_cm;
    add_landmark(limbs, MARK_WRIST, hand->joints, wrist_cm, limb);
    /* Off the axis, so that a twist moves it. */
    Vec3 out = vec3_add_scaled(vec3_scale(hand->forward, 0.75), hand->thumbward, 1.0 / 3);
    add_landmark(limbs, MARK_HAND, hand->joints, vec3_add_scaled(wrist_cm, out, hand->length_cm),
                 limb);
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        const HandFinger *finger = &hand->fingers[digit];
        const Joint *first = hand->joints + finger->first, *end = first + finger->count;
        while (end > first &&
               (end[-1].role == ROLE_TIP || limbs->reach_cm[end - 1 - character->joints] == 0))
            end--;
        if (end > first)
            add_landmark(limbs, MARK_TIPS + digit, end - 1, finger->tip_cm, limb);
    }
}

/* Where a run of landmarks would be with the node at rest. */
static void hold_still(const Limbs *limbs, const Limb *limb, int node, Landmark first, int count,
                       Landmarks *marks, Landmark alone)
{
    Affine to_node = affine_inverse(&limbs->world[node]);
    Affine held = affine_mul(&limbs->character->body->rest_world[node], &to_node);
    bool is_flat = !isfinite(affine_determinant(&held));
    for (Landmark mark = first; mark < first + count; mark++, alone++) {
        int carrier = limb->carriers[mark];
        if (carrier != NO_NODE)
            marks->cm[alone] = is_flat ? affine_point(&limbs->character->body->rest_world[carrier],
                                                      limb->offsets_cm[mark])
                                       : affine_point(&held, marks->cm[mark]);
    }
}

/* From the limb's nodes in `limbs->world`. */
static Landmarks place_landmarks(const Limbs *limbs, const Limb *limb)
{
    Landmarks marks = {0};
    for (Landmark mark = 0; mark < MARK_HAND_ALONE; mark++)
        if (limb->carriers[mark] != NO_NODE)
            marks.cm[mark] =
                affine_point(&limbs->world[limb->carriers[mark]], limb->offsets_cm[mark]);
    if (limb->carriers[MARK_ELBOW] != NO_NODE)
        hold_still(limbs, limb, limb->carriers[MARK_ELBOW], MARK_HAND, 1, &marks, MARK_HAND_ALONE);
    hold_still(limbs, limb, limb->hand->joints[0].node, MARK_TIPS, DIGIT_COUNT, &marks,
               MARK_TIPS_ALONE);
    return marks;
}

Landmarks limb_landmarks(const Limbs *limbs, const Limb *limb, const Transform *local)
{
    const Character *character = limbs->character;
    Affine trunk =
        limb->trunk == NO_NODE ? affine_identity() : character->body->rest_world[limb->trunk];
    FOR_EACH (const int, node, limb->nodes, limb->node_count) {
        int parent = character->skeleton.parent[*node];
        Affine own = transform_to_affine(&local[*node]);
        limbs->world[*node] =
            affine_mul(parent == limb->trunk ? &trunk : &limbs->world[parent], &own);
    }
    return place_landmarks(limbs, limb);
}

static Landmarks landmarks_as_bound(const Limbs *limbs, const Limb *limb)
{
    const Character *character = limbs->character;
    Affine carry = limb->trunk == NO_NODE
                       ? affine_identity()
                       : bind_pose_carry(&character->bind, character->body, limb->trunk);
    Affine back = affine_inverse(&carry);
    FOR_EACH (const int, node, limb->nodes, limb->node_count)
        limbs->world[*node] = affine_mul(&back, &character->bind.world[*node]);
    return place_landmarks(limbs, limb);
}

/* A pose with a bent elbow is one that clips play too, such as an idle. It reads `limbs->world`. */
static void add_reference(const Limbs *limbs, Landmarks marks, Limb *limb)
{
    static const double straight_deg = 25;
    int shoulder = limb->hand->arm.shoulder;
    if (shoulder != NO_JOINT) {
        Vec3 shoulder_cm = limbs->world[limbs->character->joints[shoulder].node].origin;
        Vec3 upper_cm = vec3_sub(marks.cm[MARK_ELBOW], shoulder_cm);
        Vec3 forearm_cm = vec3_sub(marks.cm[MARK_WRIST], marks.cm[MARK_ELBOW]);
        if (degrees(vec3_angle_rad(upper_cm, forearm_cm)) < straight_deg)
            limb->references[limb->reference_count++] = marks;
    }
}

static Limb limb_of(const Limbs *limbs, const Hand *hand, const bool *has_skin)
{
    const Character *character = limbs->character;
    const int *parent = character->skeleton.parent;
    const Joint *top = hand->joints;
    while (top->parent != NO_JOINT && character->joints[top->parent].role != ROLE_CHOSEN)
        top = &character->joints[top->parent];
    Limb limb = {hand, .trunk = parent[top->node]};
    for (int node = limb.trunk; node != NO_NODE; node = parent[node])
        limb.has_trunk |= has_skin[node];
    add_path(&character->skeleton, hand->joints[0].node, &limb);
    add_landmarks(limbs, &limb);
    add_reference(limbs, limb_landmarks(limbs, &limb, character->skeleton.rest), &limb);
    add_reference(limbs, landmarks_as_bound(limbs, &limb), &limb);
    return limb;
}

static void *make_limbs(Inspector *inspector)
{
    const Character *character = inspector->character;
    bool *has_skin = NEW(bool, character->skeleton.count);
    Limbs *limbs = NEW(Limbs, 1);
    *limbs = (Limbs){character, NEW(Limb, character->hands.count), character->hands.count,
                     measure_reach(character, has_skin), NEW(Affine, character->skeleton.count)};
    for (size_t i = 0; i < limbs->count; i++)
        limbs->items[i] = limb_of(limbs, &character->hands.items[i], has_skin);
    free(has_skin);
    return limbs;
}

static void free_limbs(void *cached)
{
    Limbs *limbs = cached;
    for (size_t i = 0; i < limbs->count; i++)
        free(limbs->items[i].nodes);
    free(limbs->items);
    free(limbs->reach_cm);
    free(limbs->world);
    free(limbs);
}

const Limbs *inspector_limbs(Inspector *inspector)
{
    static const CacheDef def = {make_limbs, free_limbs};
    return inspector_cached(inspector, &def);
}

bool node_is_shown(const Character *character, const Transform *local, int node)
{
    const Skeleton *skeleton = &character->skeleton;
    double squared = 1;
    for (; node != NO_NODE; node = skeleton->parent[node])
        squared *= vec3_dot(local[node].scale, local[node].scale) /
                   vec3_dot(skeleton->rest[node].scale, skeleton->rest[node].scale);
    return !(squared < least_shown_scale * least_shown_scale);
}

double node_gap_cm(const Limbs *limbs, int node, const Transform *a, const Transform *b)
{
    const Character *character = limbs->character;
    int parent = character->skeleton.parent[node];
    double reach_cm = limbs->reach_cm[character->joint_of_node[node]];
    if (reach_cm == 0)
        return 0;
    Vec3 slide_cm = vec3_sub(a->translation, b->translation);
    if (parent != NO_NODE)
        slide_cm = affine_vector(&character->body->rest_world[parent], slide_cm);
    double growth =
        vec3_distance(a->scale, b->scale) / vec3_length(character->skeleton.rest[node].scale);
    double turn = chord_of_deg(degrees(quat_distance_rad(a->rotation, b->rotation)));
    return vec3_length(slide_cm) + reach_cm * (turn + growth);
}
