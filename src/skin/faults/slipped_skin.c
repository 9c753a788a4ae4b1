/* Weights that are smooth but lie on the wrong bones crumple a finger without tearing it, as when
 * joints are numbered one off, or a fill leaves part of every weight on the wrist. This holds the
 * skin on each bone, as a whole, against the joints that should move it. */
#include "base/memory.h"
#include "skin/character/finger_order.h"
#include "skin/faults/check.h"
#include "skin/faults/pieces.h"
#include "skin/faults/stretch.h"

enum { SLIPPED_SKIN, STIFF_FINGER };

static const Rule rules[] = {
    {"slipped-skin", SEVERITY_ERROR, OF_VERTICES,
     "the skin on a bone of a hand follows other bones", DRIFT, .blame = BLAME_SLIPPED,
     .measures_harm = true},
    {"stiff-finger", SEVERITY_WARNING, OF_BONES, "a finger bends at its first joint alone",
     .fix = "unless that is meant, paint the finger's outer skin on to its outer bones"},
    {0},
};

/* At size 1: how far from a bone its skin lies, and the least skin that is judged. */
static const double skin_reach_cm = 3, least_area_cm2 = 1;
/* At size 1, limits on the mean of weight astray times lever. Knuckles draw on the palm, and the
 * palm on the forearm, by the artist's choice. */
static const double finger_drift_cm = 1, palm_drift_cm = 1.5, wrist_drift_cm = 2;
/* With this much of its weight astray, a phalanx is misbound at a lesser drift. */
static const double whole_share = 0.7, whole_drift_cm = 0.4;
/* A vertex is named when this much of its weight is astray, and does any harm. */
static const double named_share = 0.1;
/* At size 1: some vertex of the hand must end up this far out of place. */
static const double least_harm_cm = 1.5;

/* Sums over one bone's skin, times area, for one joint. */
typedef struct Tally {
    double lever_cm, drift_cm; /* the second times the weight astray */
    double foreign;            /* the weight on the like joints of other fingers */
} Tally;

typedef struct BoneSkin {
    double area_cm2;
    Tally tallies[HAND_MAX_JOINTS];
    double drift_cm; /* if it has slipped, by `joint`; else 0 */
    int joint;
    bool is_swapped, is_placed;
} BoneSkin;

typedef struct Survey {
    const Character *character;
    Segments segments;
    BoneSkin bones[HAND_MAX_JOINTS + DIGIT_COUNT];
    double carried_cm2[HAND_MAX_JOINTS];
    Findings *findings;
    bool has_named; /* any vertex, as slipped */
} Survey;

/* The wrist and the bone's own finger; in the palm also the outer joints of any finger. */
static bool is_judged(const Hand *hand, const BoneSegment *bone, int joint)
{
    const Joint *own = &hand->joints[joint];
    bool is_outer = own->digit != DIGIT_THUMB && own->phalanx > 0;
    return joint == 0 || (own->role == ROLE_PHALANX &&
                          (own->digit == bone->digit || (bone->joint == 0 && is_outer)));
}

/* Fingers may share their skin, as in a mitten, so the like joint of any counts. */
static double like_share(const Hand *hand, const SkinPatch *skin, int joint)
{
    const Joint *own = &hand->joints[joint];
    double carried = 0;
    for (int i = 0; i < hand->joint_count; i++) {
        const Joint *other = &hand->joints[i];
        if (skin->carried[i] != 0 && other->role == own->role && other->phalanx == own->phalanx &&
            (other->digit == DIGIT_THUMB) == (own->digit == DIGIT_THUMB))
            carried += skin->carried[i];
    }
    return carried / skin->area_cm2;
}

static double astray_share(const Survey *survey, const SkinPatch *skin, const BoneSegment *bone,
                           int joint)
{
    return segment_is_moved_by(&survey->segments, bone, joint)
               ? 1 - like_share(survey->segments.hand, skin, joint)
               : skin->carried[joint] / skin->area_cm2;
}

/* The bone that the skin is on, or NULL. A thumb may lie against a finger, and a thigh against
 * either, so there the weights must say whose skin it is. */
static const BoneSegment *segment_of(const Survey *survey, const SkinPatch *skin)
{
    const Hand *hand = survey->segments.hand;
    if (!(skin->carried[0] > 0))
        return NULL;
    Vec3 at_cm = patch_centre_cm(skin);
    const BoneSegment *bone = segments_nearest(&survey->segments, DIGIT_NONE, at_cm);
    double others_cm2 = 0;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        if (hand->fingers[digit].count > 0 &&
            (digit == DIGIT_THUMB) != (bone->digit == DIGIT_THUMB))
            others_cm2 += skin->carried[hand->fingers[digit].first];
    return others_cm2 < skin->area_cm2 / 2 && vec3_length(segment_offset_cm(bone, at_cm, 0)) <
                                                  skin_reach_cm * survey->character->size
               ? bone
               : NULL;
}

/* A rigid piece is judged as a loose one, and here only counts as skin. */
static void tally_triangle(Survey *survey, const Piece *piece, const Triangle *triangle)
{
    const Hand *hand = survey->segments.hand;
    SkinPatch skin = patch_of_triangle(&survey->segments, triangle);
    for (int joint = 0; joint < hand->joint_count; joint++)
        survey->carried_cm2[joint] += skin.carried[joint];
    const BoneSegment *bone = segment_of(survey, &skin);
    if (!bone)
        return;
    BoneSkin *sums = &survey->bones[bone - survey->segments.bones];
    Vec3 at_cm = patch_centre_cm(&skin);
    double radius_cm = vec3_length(segment_offset_cm(bone, at_cm, 0));
    sums->area_cm2 += skin.area_cm2;
    for (int joint = 0; joint < hand->joint_count && piece->rigid_node == NO_NODE; joint++) {
        if (!is_judged(hand, bone, joint))
            continue;
        /* Skin abreast of a joint may follow either of its bones. */
        Vec3 pivot_cm = survey->character->bind.world[hand->joints[joint].node].origin;
        double lever_cm = fmax(vec3_distance(at_cm, pivot_cm) - radius_cm, 0) * skin.area_cm2;
        Tally *tally = &sums->tallies[joint];
        tally->lever_cm += lever_cm;
        tally->drift_cm += lever_cm * astray_share(survey, &skin, bone, joint);
        if (bone->is_phalanx && joint < bone->joint)
            tally->foreign += like_share(hand, &skin, joint) * skin.area_cm2 - skin.carried[joint];
    }
}

static void name_corners(Survey *survey, const Piece *piece, const Triangle *triangle)
{
    SkinPatch skin = patch_of_triangle(&survey->segments, triangle);
    const BoneSegment *bone = segment_of(survey, &skin);
    BoneSkin *sums = bone ? &survey->bones[bone - survey->segments.bones] : NULL;
    if (!sums || sums->drift_cm == 0 || piece->rigid_node != NO_NODE)
        return;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = triangle->corners[corner];
        SkinPatch own = patch_of_vertex(&survey->segments, vertex);
        double astray = sums->is_swapped ? 1 - own.carried[sums->joint]
                                         : astray_share(survey, &own, bone, sums->joint);
        if (astray < named_share || survey->character->placements[vertex].harm_cm == 0)
            continue;
        Finding *finding =
            findings_note(survey->findings, &rules[SLIPPED_SKIN], vertex, sums->drift_cm);
        if (!sums->is_placed)
            *APPEND(finding->places, finding->place_count) =
                (FindingPlace){"skin", vertex, survey->segments.hand->joints[bone->joint].node};
        survey->has_named = sums->is_placed = true;
    }
}

static bool follows_fingers(const Survey *survey, const Piece *piece)
{
    const Hand *hand = survey->segments.hand;
    int first = (int)(hand->joints - survey->character->joints);
    struct JointSpan span = piece->fingers[hand->side];
    return span.end > first && span.first < first + hand->joint_count;
}

/* Sleeves and props follow no finger. */
static void visit_skin(Survey *survey, const Pieces *pieces,
                       void (*visit)(Survey *, const Piece *, const Triangle *))
{
    FOR_EACH (const Piece, piece, pieces->items, pieces->count)
        if (follows_fingers(survey, piece))
            for (size_t i = 0; i < piece->count; i++)
                visit(survey, piece, &piece->triangles[i]);
}

/* A joint that moves next to nothing is idle, which is no fault here. */
static bool judge_bone(Survey *survey, const BoneSegment *bone)
{
    const Hand *hand = survey->segments.hand;
    BoneSkin *sums = &survey->bones[bone - survey->segments.bones];
    double size = survey->character->size;
    if (sums->area_cm2 < least_area_cm2 * size * size || survey->character->lacks[bone->digit])
        return false;
    for (int joint = 0; joint < hand->joint_count; joint++) {
        const Tally *tally = &sums->tallies[joint];
        bool is_due = segment_is_moved_by(&survey->segments, bone, joint);
        if (!is_judged(hand, bone, joint) ||
            (is_due && survey->carried_cm2[joint] < sums->area_cm2 / 4))
            continue;
        bool is_whole = bone->is_phalanx && tally->drift_cm > whole_share * tally->lever_cm;
        bool is_swapped = tally->foreign > whole_share * sums->area_cm2;
        double limit_cm = joint == 0         ? wrist_drift_cm
                          : is_whole         ? whole_drift_cm
                          : bone->is_phalanx ? finger_drift_cm
                                             : palm_drift_cm;
        double drift_cm = (is_swapped ? tally->lever_cm : tally->drift_cm) / sums->area_cm2;
        if (drift_cm > limit_cm * size && drift_cm > sums->drift_cm) {
            sums->drift_cm = drift_cm;
            sums->joint = joint;
            sums->is_swapped = is_swapped;
        }
    }
    return sums->drift_cm > 0;
}

/* A long triangle is put on the bone at its middle, whatever bones its corners lie on. */
static bool does_harm(const Survey *survey)
{
    const Character *character = survey->character;
    FOR_EACH (const Placement, placement, character->placements, character->body->vertex_count)
        if (placement->harm_cm > least_harm_cm * character->size &&
            survey->segments.joint_of_node[placement->home] >= 0)
            return true;
    return false;
}

/* A tear says more exactly which vertices are to blame. */
static bool tears_in_fist(const Character *character, const Hand *hand)
{
    const Body *body = character->body;
    HandPose fist;
    Posed *posed = posed_new(character);
    hand_pose_built_in(character, "fist", &fist);
    hand_pose_apply(&fist, posed->local);
    posed_update(posed, character);
    bool tears = false;
    for (size_t i = 0; i < body->edge_count && !tears; i++) {
        const Edge *ends = &body->edges[i];
        EdgeStretch edge;
        tears = stretch_of_edge(character, posed->vertices_cm, *ends, &edge) && edge.strain > 1 &&
                (character_joint_moves(character, hand->joints[0].node, ends->a) ||
                 character_joint_moves(character, hand->joints[0].node, ends->b));
    }
    hand_pose_free(&fist);
    posed_free(posed);
    return tears;
}

/* A finger that bends at its knuckle alone. One that does not bend at all is for ownership. */
static void note_stiff(const Survey *survey)
{
    const Hand *hand = survey->segments.hand;
    for (int joint = 2; joint < hand->joint_count; joint++) {
        const Joint *own = &hand->joints[joint];
        if (own->role == ROLE_PHALANX && own->phalanx == 1 && survey->carried_cm2[joint] == 0 &&
            survey->carried_cm2[joint - 1] > 0 && !survey->character->lacks[own->digit])
            findings_note(survey->findings, &rules[STIFF_FINGER], own->node, 0);
    }
}

static void note_reversed(const Survey *survey, const Primitive *primitive)
{
    const Hand *hand = survey->segments.hand;
    uint32_t first = (uint32_t)primitive->first_vertex;
    double reversals_cm[HAND_MAX_JOINTS];
    finger_reversals_cm(&survey->segments, primitive, reversals_cm);
    for (int joint = 0; joint < hand->joint_count; joint++) {
        bool is_placed = false;
        for (uint32_t i = first; reversals_cm[joint] > 0 && i < first + primitive->vertex_count;
             i++) {
            SkinPatch skin = patch_of_vertex(&survey->segments, i);
            double outer = phalanx_own_weight(hand, &skin, joint + 1);
            double inner = phalanx_own_weight(hand, &skin, joint);
            if (fabs(outer - inner) < named_share)
                continue;
            Finding *finding =
                findings_note(survey->findings, &rules[SLIPPED_SKIN], i, reversals_cm[joint]);
            if (!is_placed && inner > whole_share) {
                *APPEND(finding->places, finding->place_count) =
                    (FindingPlace){"skin", i, hand->joints[joint + 1].node};
                is_placed = true;
            }
        }
    }
}

/* Gives whether the skin of any has slipped. */
static bool survey_bones(Survey *survey, const Pieces *pieces)
{
    visit_skin(survey, pieces, tally_triangle);
    note_stiff(survey);
    bool has_slipped = false;
    for (int bone = 0; bone < survey->segments.bone_count; bone++)
        has_slipped |= judge_bone(survey, &survey->segments.bones[bone]);
    return has_slipped;
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Body *body = character->body;
    if (character->hands.count == 0)
        return;
    const Pieces *pieces = inspector_pieces(inspection->inspector);
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        if (hand->finger_count == 0)
            continue;
        Survey survey = {character, .findings = findings};
        segments_init(&survey.segments, character, hand);
        bool has_slipped =
            character->has_fingers[i] && survey_bones(&survey, pieces) && does_harm(&survey);
        bool tears = has_slipped && tears_in_fist(character, hand);
        if (has_slipped && !tears)
            visit_skin(&survey, pieces, name_corners);
        FOR_EACH (const Primitive, primitive, body->primitives, body->primitive_count)
            if (!tears && !survey.has_named)
                note_reversed(&survey, primitive);
        segments_free(&survey.segments);
    }
}

const SkinCheck slipped_skin_check = {rules, inspect};
