/* Skin that follows a joint, and does not lie beyond it. Distances run through the mesh where they
 * can: two fingers, or an arm and a flank, may touch and yet be far apart that way, while a hanging
 * sleeve is far from its arm through the air alone. */
#include "base/memory.h"
#include "skin/character/placement_stages.h"

/* At size 1: the gap between the parts of a prop, and how far off its bone a piece may centre. */
static const double prop_gap_cm = 4, off_centre_cm = 0.3;
/* What cannot be reached through the mesh counts as this many times as far as through the air. */
static const double apart_ratio = 2.5;
static const float barred = -1;

/* A point's weight on one joint and all below it. */
typedef struct Load {
    uint32_t point;
    float weight;
} Load;

typedef struct Loads {
    Load *items;
    size_t count;
} Loads;

typedef struct Excess {
    const Survey *survey;
    Loads *loads;    /* for each joint */
    float *home_cm;  /* for each point, through the mesh */
    float *reach_cm; /* scratch, `barred` between joints */
    int *seeded;     /* for each piece: the last joint, plus 1, that has its own skin in it */
    bool is_used[DIGIT_COUNT]; /* by any hand */
} Excess;

static void gather_loads(Excess *excess, uint32_t point)
{
    const Character *character = excess->survey->character;
    InfluenceList list =
        body_influences(character->body, excess->survey->graph.points[point].vertex);
    FOR_EACH (const Influence, one, list.items, list.count) {
        for (int joint = character->joint_of_node[one->node]; joint != NO_JOINT;
             joint = character->joints[joint].parent) {
            Loads *loads = &excess->loads[joint];
            if (loads->count == 0 || loads->items[loads->count - 1].point != point)
                APPEND(loads->items, loads->count)->point = point;
            loads->items[loads->count - 1].weight += (float)one->weight;
            if (character->joints[joint].role == ROLE_PHALANX && one->weight > 0.5)
                excess->is_used[character->joints[joint].digit] = true;
        }
    }
}

/* Shape cannot tell the trunk's skin from what hangs beside it, so there the weights must agree. */
static bool is_anchored(const Survey *survey, uint32_t point)
{
    const Site *site = &survey->sites[point];
    if (site_level(survey, site) >= LEVEL_SHOULDER)
        return site_is_sheath(survey, site);
    return survey_carried(survey, point, HAND_LEFT, LEVEL_SHOULDER) +
               survey_carried(survey, point, HAND_RIGHT, LEVEL_SHOULDER) <
           0.5;
}

static void measure_homes(Excess *excess)
{
    const Survey *survey = excess->survey;
    uint32_t *anchors = NEW(uint32_t, survey->graph.count);
    size_t count = 0;
    for (uint32_t point = 0; point < survey->graph.count; point++) {
        bool is_anchor = is_anchored(survey, point);
        excess->home_cm[point] = is_anchor ? survey->sites[point].home_cm : INFINITY;
        if (is_anchor)
            anchors[count++] = point;
    }
    skin_graph_spread(&survey->graph, (IndexList){anchors, count}, excess->home_cm);
    free(anchors);
}

/* A finger moves with its neighbour by design if they share a sheath, or no hand uses its bones. */
static bool stands_in(const Excess *excess, int joint, const Bone *home, unsigned sharers)
{
    const Character *character = excess->survey->character;
    const Joint *other = &character->joints[joint];
    Digit digit = home->joint == NO_JOINT ? DIGIT_NONE : character->joints[home->joint].digit;
    return digit > DIGIT_THUMB && other->digit > DIGIT_THUMB &&
           other->side == character->joints[home->joint].side &&
           (!excess->is_used[digit] || character->lacks[digit] ||
            (other->digit != digit && sharers >> other->digit & 1));
}

/* Whether skin that has no way to the joint's own skin is plainly another part's: the same piece
 * has the joint's skin elsewhere, or it is a finger's, or it is the trunk's and the joint is far
 * out. Any other piece may hang from the joint. */
static bool is_apart(const Excess *excess, int joint, uint32_t point)
{
    const Survey *survey = excess->survey;
    const Site *site = &survey->sites[point];
    Level own = site_level(survey, site), other = survey->bones->levels[joint];
    return excess->seeded[survey->graph.points[point].piece] == joint + 1 ||
           (own >= LEVEL_KNUCKLE && other >= LEVEL_KNUCKLE && site_is_sheath(survey, site)) ||
           (other >= LEVEL_ELBOW && !site_is_sheath(survey, site) &&
            isfinite(excess->home_cm[point]) && own <= LEVEL_SHOULDER);
}

static void judge_point(const Excess *excess, int joint, Load load)
{
    const Survey *survey = excess->survey;
    const SkinPoint *skin = &survey->graph.points[load.point];
    const Site *site = &survey->sites[load.point];
    if (joint_is_under(survey->character, site->home->joint, joint) ||
        stands_in(excess, joint, site->home, site->sharers))
        return;
    double home_cm = excess->home_cm[load.point], other_cm = excess->reach_cm[load.point];
    /* Along a limb the air is the way, whatever hems and folds the mesh takes. */
    bool is_along = site_level(survey, site) >= LEVEL_ELBOW &&
                    joint_is_under(survey->character, joint, site->home->joint);
    if (is_along || isinf(other_cm)) {
        bone_map_nearest(survey->bones, skin->at_cm, bones_under(survey->bones, joint), &other_cm);
        if (!is_along && is_apart(excess, joint, load.point)) {
            other_cm *= apart_ratio;
            home_cm = site->home_cm;
        }
    }
    survey_add_harm(survey, load.point, joint,
                    load.weight - survey_allowed(survey, home_cm, other_cm), false);
}

/* The way from the joint's own skin runs only over skin that follows the joint. */
static void judge_bending(const Excess *excess, int joint)
{
    const Survey *survey = excess->survey;
    Loads loads = excess->loads[joint];
    uint32_t *starts = NEW(uint32_t, loads.count);
    size_t count = 0;
    FOR_EACH (const Load, load, loads.items, loads.count) {
        const Site *site = &survey->sites[load->point];
        bool is_start = joint_is_under(survey->character, site->home->joint, joint) &&
                        is_anchored(survey, load->point);
        excess->reach_cm[load->point] = is_start ? site->home_cm : INFINITY;
        if (is_start) {
            starts[count++] = load->point;
            excess->seeded[survey->graph.points[load->point].piece] = joint + 1;
        }
    }
    skin_graph_spread(&survey->graph, (IndexList){starts, count}, excess->reach_cm);
    FOR_EACH (const Load, load, loads.items, loads.count) {
        if (piece_joint(survey, piece_at(survey, load->point)) == NO_JOINT)
            judge_point(excess, joint, *load);
        excess->reach_cm[load->point] = barred;
    }
    free(starts);
}

/* A rigid piece, and how near to its joint's bones and how far from them it comes. */
typedef struct Span {
    uint32_t piece;
    int joint;
    double near_cm, far_cm;
} Span;

static int by_joint_and_nearness(const void *a, const void *b)
{
    const Span *first = a, *second = b;
    if (first->joint != second->joint)
        return first->joint - second->joint;
    return (first->near_cm > second->near_cm) - (first->near_cm < second->near_cm);
}

/* A staff may have vertices only at its ends, so its long edges count too. */
static double nearest_along_edges_cm(const Survey *survey, uint32_t point, int joint)
{
    const Character *character = survey->character;
    Vec3 origin_cm = character->bind.world[character->joints[joint].node].origin;
    IndexList around = weld_neighbours(&survey->graph.links, point);
    double least_cm = INFINITY, cm;
    FOR_EACH (const uint32_t, next, around.items, around.count) {
        Bone edge = {survey->graph.points[point].at_cm, survey->graph.points[*next].at_cm};
        if (*next < point ||
            vec3_distance(edge.from_cm, edge.to_cm) < prop_gap_cm * character->size)
            continue;
        bone_map_nearest(survey->bones, vec3_sub(origin_cm, bone_offset_cm(&edge, origin_cm)),
                         bones_under(survey->bones, joint), &cm);
        least_cm = fmin(least_cm, cm);
    }
    return least_cm;
}

/* For each piece, whether it is rigid and joined to its bone by a chain of such, as a new array. */
static bool *find_held(const Survey *survey)
{
    uint32_t *span_of = NEW(uint32_t, survey->graph.count);
    Span *spans = NULL;
    size_t count = 0;
    for (uint32_t point = 0; point < survey->graph.count; point++) {
        const SkinPoint *skin = &survey->graph.points[point];
        const Site *site = &survey->sites[point];
        int joint = piece_joint(survey, piece_at(survey, point));
        if (joint == NO_JOINT)
            continue;
        if (skin->piece == point) {
            span_of[point] = (uint32_t)count;
            *APPEND(spans, count) = (Span){point, joint, INFINITY, 0};
        }
        double cm = site->home_cm;
        if (!joint_is_under(survey->character, site->home->joint, joint))
            bone_map_nearest(survey->bones, skin->at_cm, bones_under(survey->bones, joint), &cm);
        else
            spans[span_of[skin->piece]].near_cm = 0;
        Span *span = &spans[span_of[skin->piece]];
        span->near_cm = fmin(span->near_cm, cm);
        if (span->near_cm > prop_gap_cm * survey->character->size)
            span->near_cm = fmin(span->near_cm, nearest_along_edges_cm(survey, point, joint));
        span->far_cm = fmax(span->far_cm, cm);
    }
    if (count > 1)
        qsort(spans, count, sizeof *spans, by_joint_and_nearness);
    bool *is_held = NEW(bool, survey->graph.count);
    double reach_cm = 0;
    for (size_t i = 0; i < count; i++) {
        reach_cm = i > 0 && spans[i].joint == spans[i - 1].joint ? reach_cm : 0;
        is_held[spans[i].piece] =
            spans[i].near_cm < reach_cm + prop_gap_cm * survey->character->size;
        reach_cm = is_held[spans[i].piece] ? fmax(reach_cm, spans[i].far_cm) : reach_cm;
    }
    free(spans);
    free(span_of);
    return is_held;
}

/* A cuff or a gauntlet centres within this share of the limb's length from its joint, or, as on a
 * cartoon's stub of an arm, this near at size 1. */
static const double cuff_share = 0.4, cuff_cm = 6;

/* Whether a piece that centres on `home`, `away_cm` short of the wrist or the elbow that it
 * follows, is too far up the arm for a cuff. */
static bool is_sleeve(const Survey *survey, int joint, const Bone *home, double away_cm)
{
    const Character *character = survey->character;
    const Joint *joints = character->joints;
    JointRole role = joints[joint].role;
    if ((role != ROLE_WRIST && role != ROLE_ELBOW) ||
        joint_level(survey->bones, home->joint, joints[joint].side) < LEVEL_SHOULDER)
        return false;
    int above = joints[joint].parent;
    while (above != NO_JOINT && joints[above].role == ROLE_FOREARM)
        above = joints[above].parent;
    if (above == NO_JOINT)
        return false;
    double limb_cm = vec3_distance(character->bind.world[joints[above].node].origin,
                                   character->bind.world[joints[joint].node].origin);
    return away_cm > fmax(cuff_share * limb_cm, cuff_cm * character->size);
}

/* A rigid piece goes as a whole, so its centre says where it lies. One that is held is a prop,
 * unless it is a sleeve, or the only skin of another bone. */
static void judge_rigid(const Excess *excess, const bool *is_held, int joint)
{
    const Survey *survey = excess->survey;
    uint32_t known = NO_GROUP;
    double allowed = 1;
    bool may_be_prop = true;
    FOR_EACH (const Load, load, excess->loads[joint].items, excess->loads[joint].count) {
        const SkinPoint *skin = &survey->graph.points[load->point];
        const Site *site = &survey->sites[load->point];
        const PieceSums *piece = &survey->pieces[skin->piece];
        if (piece_joint(survey, piece) == NO_JOINT)
            continue;
        bool is_sheath = piece_is_sheath(piece);
        bool is_own = joint_is_under(survey->character, piece_joint(survey, piece), joint) &&
                      is_held[skin->piece];
        if ((is_own && !is_sheath) || !(piece->area_cm2 > 0))
            continue;
        if (known != skin->piece) {
            Vec3 centre_cm = vec3_scale(piece->centre_cm, 1.0 / piece->area_cm2);
            double home_cm, other_cm;
            const Bone *home = bone_map_nearest(
                survey->bones, centre_cm,
                (BoneFilter){.rig = bone_map_rig(survey->bones, skin->vertex)}, &home_cm);
            bone_map_nearest(survey->bones, centre_cm, bones_under(survey->bones, joint),
                             &other_cm);
            allowed =
                !home || stands_in(excess, joint, home, site->sharers)
                    ? 1
                    : survey_allowed(survey, home_cm + off_centre_cm * survey->character->size,
                                     other_cm);
            may_be_prop = !home || survey_has_prop_bone(survey, load->point) ||
                          !is_sleeve(survey, joint, home, other_cm);
            known = skin->piece;
        }
        survey_add_harm(survey, load->point, joint, load->weight - allowed, is_own && may_be_prop);
    }
}

void survey_excess(const Survey *survey)
{
    const Character *character = survey->character;
    size_t count = survey->graph.count;
    Excess excess = {survey, NEW(Loads, character->joint_count), NEW(float, count),
                     NEW(float, count), NEW(int, count)};
    for (uint32_t point = 0; point < count; point++) {
        gather_loads(&excess, point);
        excess.reach_cm[point] = barred;
    }
    measure_homes(&excess);
    bool *is_held = find_held(survey);
    for (int joint = 0; joint < (int)character->joint_count; joint++) {
        JointRole role = character->joints[joint].role;
        if (role != ROLE_TIP && role != ROLE_CHOSEN) {
            judge_bending(&excess, joint);
            judge_rigid(&excess, is_held, joint);
        }
        free(excess.loads[joint].items);
    }
    free(is_held);
    free(excess.loads);
    free(excess.home_cm);
    free(excess.reach_cm);
    free(excess.seeded);
}
