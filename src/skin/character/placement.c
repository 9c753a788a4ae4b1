#include "base/memory.h"
#include "skin/character/placement_stages.h"

double survey_carried(const Survey *survey, uint32_t point, HandSide side, Level level)
{
    const Character *character = survey->character;
    InfluenceList list = body_influences(character->body, survey->graph.points[point].vertex);
    double carried = 0;
    FOR_EACH (const Influence, one, list.items, list.count)
        if (joint_level(survey->bones, character->joint_of_node[one->node], side) >= level)
            carried += one->weight;
    return carried;
}

/* A bone up to this many times as far as the nearest, and at size 1 this much more, may have all
 * the weight. At twice that it should have none. */
static const double near_ratio = 1.5, near_cm = 0.5;

double survey_allowed(const Survey *survey, double home_cm, double other_cm)
{
    return clamp(2 - other_cm / (near_ratio * home_cm + near_cm * survey->character->size), 0, 1);
}

/* Of the weights on the wrong side of the joint from the point's own bone, the heaviest. */
static int blamed_node(const Survey *survey, uint32_t point, int joint)
{
    const Character *character = survey->character;
    InfluenceList list = body_influences(character->body, survey->graph.points[point].vertex);
    bool is_due = joint_is_under(character, survey->sites[point].home->joint, joint);
    const Influence *blamed = NULL;
    FOR_EACH (const Influence, one, list.items, list.count)
        if (joint_is_under(character, character->joint_of_node[one->node], joint) != is_due &&
            (!blamed || one->weight > blamed->weight))
            blamed = one;
    return (blamed ? blamed : influence_heaviest(list))->node;
}

/* Artists blend far and softly on purpose, but never put a whole weight on the wrong bone. So harm
 * counts for this much when little is astray, and for this much when all is. */
static const double faint_blame = 0.65, whole_blame = 1.25;
/* Skin that does over this share of the harm allowed, squared, is no witness for other skin. */
static const float doubted_share2 = 0.25F;

void survey_add_harm(const Survey *survey, uint32_t point, int joint, double astray,
                     bool only_if_bare)
{
    if (!(astray > 0))
        return;
    const Character *character = survey->character;
    const Joint *own = &character->joints[joint];
    Site *site = &survey->sites[point];
    Vec3 at_cm = survey->graph.points[point].at_cm;
    double lever_cm = astray * vec3_distance(at_cm, character->bind.world[own->node].origin);
    double cm = lever_cm * joint_role_chord(own->role);
    site->lever_cm = fmaxf(site->lever_cm, (float)lever_cm);
    bool in_hand =
        survey->bones->levels[joint] >= LEVEL_WRIST || site_level(survey, site) >= LEVEL_WRIST;
    double share = cm * lerp(faint_blame, whole_blame, astray) /
                   (in_hand ? character->thresholds.harm_cm : survey->arm_harm_cm);
    Harm *harm = only_if_bare ? &site->bare_harm : &site->harm;
    harm->cm2 += (float)(cm * cm);
    harm->share2 += (float)(share * share);
    piece_at(survey, point)->is_doubted |= site->bare_harm.share2 > doubted_share2;
    if (cm > site->worst_cm) {
        site->worst_cm = (float)cm;
        site->blamed = blamed_node(survey, point, joint);
    }
}

/* A bone is bare unless its sound skin has this share of the area of the rest. */
static const double covering_share = 0.15;

/* For each node, the area of the sound skin that lies on it or follows it, less that share of the
 * unsound skin on it, as a new array. */
static double *measure_cover(const Survey *survey)
{
    const Character *character = survey->character;
    double *cover_cm2 = NEW(double, character->body->node_count);
    for (uint32_t point = 0; point < survey->graph.count; point++) {
        const SkinPoint *skin = &survey->graph.points[point];
        const Site *site = &survey->sites[point];
        bool is_doubted = piece_at(survey, point)->is_doubted;
        int home = leading_node(character, site->home->node);
        int owner = leading_node(
            character, influence_heaviest(body_influences(character->body, skin->vertex))->node);
        if (site_is_sheath(survey, site))
            cover_cm2[home] += skin->area_cm2 * (is_doubted ? -covering_share : 1);
        if (!is_doubted && owner != home)
            cover_cm2[owner] += skin->area_cm2;
    }
    return cover_cm2;
}

/* So little weight on a hand does not hold a thigh to a hand's limits when a clip moves it. */
static const double trace_weight = 0.001;

static Zone zone_of(const Survey *survey, uint32_t point)
{
    const Character *character = survey->character;
    InfluenceList list = body_influences(character->body, survey->graph.points[point].vertex);
    const Site *site = &survey->sites[point];
    Level level = site_is_sheath(survey, site) ? site_level(survey, site) : LEVEL_TRUNK;
    FOR_EACH (const Influence, one, list.items, list.count) {
        int joint = character->joint_of_node[one->node];
        Level own = joint == NO_JOINT ? LEVEL_TRUNK : survey->bones->levels[joint];
        own = own >= LEVEL_WRIST && fabs(one->weight) < trace_weight ? LEVEL_ELBOW : own;
        level = own > level ? own : level;
    }
    return level >= LEVEL_WRIST ? ZONE_HAND : level > LEVEL_TRUNK ? ZONE_ARM : ZONE_ELSEWHERE;
}

/* At size 1, a jump is this much of the weight over an edge no longer than this. A coarse mesh
 * takes such steps on purpose. */
static const double jump_share = 0.3, jump_cm = 0.5;

static bool jumps_all_round(const Survey *survey, uint32_t point)
{
    const Body *body = survey->character->body;
    const SkinPoint *skin = &survey->graph.points[point];
    IndexList around = weld_neighbours(&survey->graph.links, point);
    size_t jumps = 0;
    FOR_EACH (const uint32_t, next, around.items, around.count) {
        const SkinPoint *other = &survey->graph.points[*next];
        jumps += vec3_distance(skin->at_cm, other->at_cm) < jump_cm * survey->character->size &&
                 influences_shared(body_influences(body, skin->vertex),
                                   body_influences(body, other->vertex)) < 1 - jump_share;
    }
    return 2 * jumps > around.count;
}

/* The corner of a hard edge jumps all round too, but few of its neighbours do. */
static bool is_noisy(const Survey *survey, const bool *jumps, uint32_t point)
{
    IndexList around = weld_neighbours(&survey->graph.links, point);
    size_t count = 0;
    FOR_EACH (const uint32_t, next, around.items, around.count)
        count += jumps[*next];
    return 4 * count > around.count;
}

static void place_vertices(const Survey *survey, Placement *placements)
{
    const Character *character = survey->character;
    double *cover_cm2 = measure_cover(survey);
    bool *jumps = NEW(bool, survey->graph.count);
    for (uint32_t point = 0; point < survey->graph.count; point++)
        jumps[point] = site_level(survey, &survey->sites[point]) >= LEVEL_ELBOW &&
                       jumps_all_round(survey, point);
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        uint32_t point = survey->graph.point_of[vertex];
        if (point == NO_GROUP)
            continue;
        const Site *site = &survey->sites[point];
        Harm bare =
            cover_cm2[leading_node(character, site->home->node)] < 0 ? site->bare_harm : (Harm){0};
        Zone zone = zone_of(survey, point);
        const PieceSums *piece = piece_at(survey, point);
        /* However many joints turn, skin stays within about two levers of its place. */
        placements[vertex] = (Placement){
            fminf(sqrtf(site->harm.cm2 + bare.cm2), 2 * site->lever_cm),
            sqrtf(site->harm.share2 + bare.share2),
            site->home->node,
            site->harm.cm2 + bare.cm2 > 0 ? site->blamed : NO_NODE,
            survey->graph.points[survey->graph.points[point].piece].vertex,
            zone,
            .is_noisy = zone == ZONE_HAND && is_noisy(survey, jumps, point),
            .is_sheath = site_is_sheath(survey, site),
            .is_rigid = piece->node != NO_NODE,
            .is_prop = piece->node != NO_NODE && !piece_is_sheath(piece),
            .is_mitten = __builtin_popcount(site->sharers) > 1,
        };
    }
    free(cover_cm2);
    free(jumps);
}

static size_t *hands_of_joints(const Character *character)
{
    size_t *hand_of = NEW(size_t, character->joint_count);
    for (size_t joint = 0; joint < character->joint_count; joint++)
        hand_of[joint] = NO_HAND;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        for (int joint = 0; joint < hand->joint_count; joint++)
            hand_of[hand->joints - character->joints + joint] = i;
    }
    return hand_of;
}

/* A person's arm is this long at size 1, from the shoulder to the wrist. */
static const double standard_arm_cm = 52;

/* Size follows the hand, and a cartoon's arm may be no longer than its hand. */
static double arm_harm_cm(const Character *character)
{
    const Joint *joints = character->joints;
    double longest_cm = 0;
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count) {
        if (hand->arm.shoulder == NO_JOINT || hand->arm.elbow == NO_JOINT)
            continue;
        Vec3 elbow_cm = joints[hand->arm.elbow].origin_cm;
        longest_cm =
            fmax(longest_cm, vec3_distance(joints[hand->arm.shoulder].origin_cm, elbow_cm) +
                                 vec3_distance(elbow_cm, hand->joints[0].origin_cm));
    }
    double proportion = longest_cm / (standard_arm_cm * character->size);
    return character->thresholds.arm_harm_cm * (longest_cm > 0 ? clamp(proportion, 0.4, 1.5) : 1);
}

void character_place_skin(Character *character)
{
    const Body *body = character->body;
    character->bind = bind_pose_of(body, &character->skeleton);
    character->placements = NEW(Placement, body->vertex_count);
    character->has_fingers = NEW(bool, character->hands.count);
    character->mesh_digits = NEW(int, character->hands.count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        character->placements[vertex] = (Placement){.home = NO_NODE, NO_NODE};
    if (character->hands.count == 0)
        return;
    BoneMap bones = bone_map_of(character);
    size_t *hand_of_joint = hands_of_joints(character);
    for (size_t lod = 0; lod < body->lod_count && bones.count > 0; lod++) {
        /* A lower level may be a mitten. */
        bool *has_fingers = lod == 0 ? character->has_fingers : NEW(bool, character->hands.count);
        Survey survey = {character, &bones, hand_of_joint, has_fingers,
                         skin_graph_of(character, lod)};
        survey.arm_harm_cm = arm_harm_cm(character);
        survey.sites = NEW(Site, survey.graph.count);
        survey.pieces = NEW(PieceSums, survey.graph.count);
        survey_sheaths(&survey);
        survey_fingers(&survey, lod == 0 ? character->mesh_digits : NULL);
        survey_shortfall(&survey);
        survey_excess(&survey);
        place_vertices(&survey, character->placements);
        skin_graph_free(&survey.graph);
        free(survey.sites);
        free(survey.pieces);
        if (lod > 0)
            free(has_fingers);
    }
    free(hand_of_joint);
    bone_map_free(&bones);
}
