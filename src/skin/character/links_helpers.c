/* A helper follows the bone of the arm that it lies along: its pivot is on that bone, and its skin
 * is round it. A helper whose skin is round a joint, such as one that takes half an elbow's turn,
 * stays as the file has it. */
#include "base/memory.h"
#include "skin/character/bone_map.h"
#include "skin/character/links.h"

/* As shares of the bone's length: how far off it the pivot and the middle of the skin may be, and
 * how far along it that middle must be. A palm is wide, so there they may be twice as far off. */
static const double pivot_off = 0.2, skin_off = 0.3, least_along = 0.2, most_along = 1.05;
/* A constraint with this much weight all but ties its node to a limb. */
static const double tying_weight = 0.9;
/* Helpers times bones. */
enum { MOST_TESTS = 1 << 24, SIBLING_STEPS = 2 };

typedef struct Search {
    const BoneSkins *skins;
    Character *character;
    Bone *bones;
    size_t count;
} Search;

static void add_bone(Search *search, const Joint *joint, Vec3 to_cm)
{
    *APPEND(search->bones, search->count) =
        (Bone){search->character->body->rest_world[joint->node].origin, to_cm, joint->node,
               (int)(joint - search->character->joints)};
}

static void add_hand(Search *search, const Hand *hand)
{
    const Joint *joints = search->character->joints;
    Arm arm = hand->arm;
    if (arm.shoulder != NO_JOINT)
        add_bone(search, &joints[arm.shoulder],
                 search->character->body->rest_world[joints[arm.elbow].node].origin);
    if (arm.elbow != NO_JOINT)
        add_bone(search, &joints[arm.elbow], hand->joints[0].origin_cm);
    if (!hand->lacks_wrist)
        add_bone(search, hand->joints,
                 vec3_add_scaled(hand->joints[0].origin_cm, hand->forward, hand->length_cm / 2));
    FOR_EACH (const HandFinger, finger, hand->fingers, DIGIT_COUNT) {
        const Joint *last = hand->joints + finger->first + finger->count - 1;
        /* A tip joint moves no skin, so an exporter may leave it anywhere. */
        last -= finger->count > 0 && last->role == ROLE_TIP;
        FOR_EACH (const Joint, joint, hand->joints + finger->first, finger->count)
            if (joint->role == ROLE_PHALANX || joint->role == ROLE_THUMB_BASE)
                add_bone(search, joint, joint == last ? finger->tip_cm : joint[1].origin_cm);
    }
}

static double length_cm(const Bone *bone)
{
    return vec3_distance(bone->from_cm, bone->to_cm);
}

static double off_cm(const Bone *bone, Vec3 point_cm)
{
    return vec3_length(bone_offset_cm(bone, point_cm));
}

static int limb_along(const Search *search, int node)
{
    Vec3 pivot_cm = search->character->body->rest_world[node].origin;
    Vec3 skin_cm = bone_skin_centre_cm(search->skins, node);
    int limb = NO_NODE;
    double least_cm = INFINITY;
    FOR_EACH (const Bone, bone, search->bones, search->count) {
        double cm = length_cm(bone);
        double width_cm = search->character->joints[bone->joint].role == ROLE_WRIST ? 2 * cm : cm;
        double along =
            vec3_dot(vec3_sub(skin_cm, bone->from_cm), vec3_sub(bone->to_cm, bone->from_cm)) /
            (cm * cm);
        if (!(along > least_along && along < most_along))
            continue;
        double pivot_off_cm = off_cm(bone, pivot_cm), skin_off_cm = off_cm(bone, skin_cm);
        if (pivot_off_cm < pivot_off * width_cm && skin_off_cm < skin_off * width_cm &&
            pivot_off_cm + skin_off_cm < least_cm)
            least_cm = pivot_off_cm + skin_off_cm, limb = bone->node;
    }
    return limb;
}

/* The bone that shares the node's pivot, and either ends where the node aims or is copied by it. */
static int limb_tied(const Search *search, const NodeConstraint *constraint)
{
    static const double least_cosine = 0.98;
    const Affine *own = &search->character->body->rest_world[constraint->node];
    const Affine *source = &search->character->body->rest_world[constraint->source];
    bool is_parallel = cos(vec3_angle_rad(own->x, source->x)) > least_cosine &&
                       cos(vec3_angle_rad(own->y, source->y)) > least_cosine;
    FOR_EACH (const Bone, bone, search->bones, search->count) {
        double near_cm = pivot_off * length_cm(bone);
        bool is_tied = constraint->kind == CONSTRAINT_AIM
                           ? vec3_distance(source->origin, bone->to_cm) < near_cm &&
                                 skeleton_is_under(&search->character->skeleton, constraint->source,
                                                   bone->node)
                           : constraint->source == bone->node && is_parallel;
        if (is_tied && constraint->weight >= tying_weight &&
            vec3_distance(own->origin, bone->from_cm) < near_cm)
            return bone->node;
    }
    return NO_NODE;
}

/* A prop is a loose piece, and may be left wherever the file has it. */
static bool blends_with_arm(const Search *search, int node)
{
    BoneBlend blends[MOST_BLENDS];
    int count = 0;
    bone_skin_add_blends(search->skins, node, blends, &count);
    FOR_EACH (const BoneBlend, blend, blends, count)
        if (character_moves_node(search->character, blend->node))
            return true;
    return false;
}

/* A lowered arm lies along the muscles of the back, but those blend more with the trunk. */
static bool is_of_trunk(const Search *search, int node, int limb)
{
    BoneBlend blends[MOST_BLENDS];
    int count = 0;
    bone_skin_add_blends(search->skins, node, blends, &count);
    double arm = 0, trunk = 0;
    FOR_EACH (const BoneBlend, blend, blends, count) {
        if (character_moves_node(search->character, blend->node))
            arm += blend->weight;
        else if (skeleton_is_under(&search->character->skeleton, limb, blend->node))
            trunk += blend->weight;
    }
    return trunk > arm;
}

void links_mend_helpers(const BoneSkins *skins, Character *character, BoneLinks *links)
{
    const Body *body = character->body;
    Skeleton *skeleton = &character->skeleton;
    Search search = {skins, character};
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count)
        add_hand(&search, hand);
    bool *leads_to_joint = NEW(bool, skeleton->count);
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        for (int node = joint->node; node != NO_NODE && !leads_to_joint[node];
             node = skeleton->parent[node])
            leads_to_joint[node] = true;
    const NodeConstraint **swings = NEW(const NodeConstraint *, skeleton->count);
    FOR_EACH (const NodeConstraint, one, body->model->constraints, body->model->constraint_count)
        swings[one->node] = one->kind == CONSTRAINT_ROLL ? NULL : one;
    size_t tests = 0;
    for (size_t i = 0; i < skeleton->count && tests < MOST_TESTS; i++) {
        int node = skeleton->order[i];
        if (leads_to_joint[node] || !(swings[node] || bone_has_skin(skins, node)))
            continue;
        tests += search.count;
        int limb = swings[node] ? limb_tied(&search, swings[node]) : limb_along(&search, node);
        if (limb == NO_NODE || skeleton_is_under(skeleton, node, limb) ||
            (!swings[node] && is_of_trunk(&search, node, limb)))
            continue;
        bool is_driven = swings[node] || !blends_with_arm(&search, node) ||
                         links_steps_between(body, body->nodes[node].parent, limb,
                                             SIBLING_STEPS + 1) <= SIBLING_STEPS;
        if (skeleton_hang(skeleton, body, node, limb))
            *APPEND(links->items, links->count) =
                (BoneLink){node, limb, .is_helper = true, .is_driven = is_driven};
    }
    if (links->count > 0)
        skeleton_sort(skeleton);
    free((void *)swings);
    free(leads_to_joint);
    free(search.bones);
}
