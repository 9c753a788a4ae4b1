#include "skin/character/hand_solid.h"

#include "base/memory.h"
#include "skin/character/segments.h"

/* Of the hand's length: skin that is farther from a phalanx is not its own. */
static const double thickest_share = 0.2;
/* Of the palm's mean thickness: a finger that crosses where it is thinner only brushes its rim. */
static const double rim_share = 0.45;

/* Where the plane across the middle of a phalanx cuts its skin. Sums are times the length. */
typedef struct Section {
    const BoneSegment *bone;
    double length_cm, mitten_cm, carried;
    Vec3 offset_cm; /* from the bone */
    double offset_cm2;
    double reach_cm; /* how far along the bone the skin goes */
} Section;

typedef struct HandSurvey {
    HandSolid *solid;
    Segments segments;
    Affine from_palm, to_palm; /* in the world of the bind pose */
    Section sections[HAND_MAX_JOINTS];
} HandSurvey;

static void begin_survey(const Character *character, const Hand *hand, HandSurvey *survey)
{
    HandSolid *solid = survey->solid;
    const Joint *wrist = hand->joints;
    Affine carry = bind_pose_carry(&character->bind, character->body, wrist->node);
    Affine at_rest = {hand->thumbward, hand->forward, hand->palmward, wrist->origin_cm};
    survey->from_palm = affine_mul(&carry, &at_rest);
    survey->to_palm = affine_inverse(&survey->from_palm);
    solid->hand = hand;
    solid->to_palm = affine_mul(&survey->to_palm, &character->bind.world[wrist->node]);
    Affine to_wrist = affine_inverse(&solid->to_palm);
    solid->middle_cm = affine_point(&to_wrist, vec3(0, hand->length_cm / 3, 0));
    solid->low_cm.x = INFINITY, solid->high_cm.x = -INFINITY;
    segments_init(&survey->segments, character, hand);
    FOR_EACH (const BoneSegment, bone, survey->segments.bones, survey->segments.bone_count) {
        if (!bone->is_phalanx)
            continue;
        survey->sections[bone->joint].bone = bone;
        if (bone->digit == DIGIT_THUMB || hand->joints[bone->joint].phalanx > 0)
            continue;
        Vec3 knuckle_cm = affine_point(&survey->to_palm, bone->from_cm);
        double half_finger_cm = hand->length_cm / 20;
        solid->low_cm.x = fmin(solid->low_cm.x, knuckle_cm.x - half_finger_cm);
        solid->high_cm.x = fmax(solid->high_cm.x, knuckle_cm.x + half_finger_cm);
        solid->high_cm.y = fmax(solid->high_cm.y, knuckle_cm.y);
    }
    for (int row = 0; row < PALM_CELLS; row++)
        FOR_EACH (PalmCell, cell, solid->cells[row], PALM_CELLS)
            *cell = (PalmCell){-INFINITY, INFINITY};
}

static void add_to_section(HandSurvey *survey, const Triangle *triangle, Section *section)
{
    const Character *character = survey->segments.character;
    const BoneSegment *bone = section->bone;
    Facet facet = facet_of(character->bind.vertices_cm, triangle);
    Vec3 middle_cm = vec3_lerp(bone->from_cm, bone->to_cm, 0.5);
    Span cut;
    if (!facet_cut(&facet, middle_cm, bone->along, &cut))
        return;
    Vec3 at_cm = vec3_lerp(cut.from_cm, cut.to_cm, 0.5), offset_cm = vec3_sub(at_cm, middle_cm);
    if (vec3_length(offset_cm) > thickest_share * survey->solid->hand->length_cm ||
        segments_nearest(&survey->segments, bone->digit, at_cm) != bone)
        return;
    double cm = vec3_distance(cut.from_cm, cut.to_cm);
    section->length_cm += cm;
    section->offset_cm = vec3_add_scaled(section->offset_cm, offset_cm, cm);
    section->offset_cm2 += vec3_dot(offset_cm, offset_cm) * cm;
    FOR_EACH (const uint32_t, vertex, triangle->corners, 3) {
        section->mitten_cm += character->placements[*vertex].is_mitten * cm / 3;
        section->carried +=
            patch_of_vertex(&survey->segments, *vertex).carried[bone->joint] * cm / 3;
    }
}

static double cell_middle_cm(double low_cm, double high_cm, int cell)
{
    return lerp(low_cm, high_cm, (cell + 0.5) / PALM_CELLS);
}

static void add_to_palm(HandSurvey *survey, const Triangle *triangle)
{
    HandSolid *solid = survey->solid;
    Facet facet = facet_of(survey->segments.character->bind.vertices_cm, triangle);
    FOR_EACH (Vec3, corner_cm, facet.corners_cm, 3)
        *corner_cm = affine_point(&survey->to_palm, *corner_cm);
    for (int row = 0; row < PALM_CELLS; row++) {
        Span cut;
        Vec3 row_cm = {0, cell_middle_cm(solid->low_cm.y, solid->high_cm.y, row)};
        if (!facet_cut(&facet, row_cm, vec3(0, 1, 0), &cut))
            continue;
        for (int column = 0; column < PALM_CELLS; column++) {
            double x_cm = cell_middle_cm(solid->low_cm.x, solid->high_cm.x, column);
            double along = (x_cm - cut.from_cm.x) / (cut.to_cm.x - cut.from_cm.x);
            if (!(along >= 0 && along <= 1))
                continue;
            PalmCell *cell = &solid->cells[row][column];
            double z_cm = lerp(cut.from_cm.z, cut.to_cm.z, along);
            *cell = (PalmCell){fmax(cell->front_cm, z_cm), fmin(cell->back_cm, z_cm)};
        }
    }
}

/* `joint` is the hand's that moves `vertex` most. */
static void add_triangle(HandSurvey *survey, const Triangle *triangle, uint32_t vertex, int joint)
{
    const Character *character = survey->segments.character;
    const Hand *hand = survey->solid->hand;
    const Joint *own = &hand->joints[joint];
    bool is_outer = own->role == ROLE_TIP ||
                    (own->role == ROLE_PHALANX && (own->phalanx > 0 || own->digit == DIGIT_THUMB));
    if (!is_outer && !character->placements[vertex].is_prop)
        add_to_palm(survey, triangle);
    if (own->digit == DIGIT_NONE)
        return;
    const HandFinger *finger = &hand->fingers[own->digit];
    FOR_EACH (Section, section, survey->sections + finger->first, finger->count) {
        const BoneSegment *bone = section->bone;
        if (!bone)
            continue;
        add_to_section(survey, triangle, section);
        if (!bone->is_last || joint < bone->joint || character->placements[vertex].is_prop)
            continue;
        FOR_EACH (const uint32_t, corner, triangle->corners, 3) {
            Vec3 step_cm = vec3_sub(character->bind.vertices_cm[*corner], bone->from_cm);
            section->reach_cm = fmax(section->reach_cm, vec3_dot(step_cm, bone->along));
        }
    }
}

/* Whether the joint, or one beyond it, moves the skin round its bone. */
static bool moves_skin(const HandSurvey *survey, int joint)
{
    /* A coarse finger shares each ring of vertices between two bones. */
    static const double least_carried = 0.3;
    const Hand *hand = survey->solid->hand;
    const HandFinger *finger = &hand->fingers[hand->joints[joint].digit];
    FOR_EACH (const Section, section, survey->sections + joint,
              finger->first + finger->count - joint)
        if (section->carried > least_carried * section->length_cm)
            return true;
    return false;
}

static void add_capsule(const Character *character, const Section *section, HandSolid *solid)
{
    /* Skin that goes farther beyond the last bone is a claw. */
    static const double longest_reach = 1.5;
    const BoneSegment *bone = section->bone;
    double cm = section->length_cm;
    Vec3 offset_cm = vec3_scale(section->offset_cm, 1 / cm);
    double radius_cm = sqrt(section->offset_cm2 / cm - vec3_dot(offset_cm, offset_cm));
    double length_cm = bone->length_cm;
    if (bone->is_last)
        length_cm = fmax(0, fmin(section->reach_cm, longest_reach * length_cm) - radius_cm);
    int node = solid->hand->joints[bone->joint].node;
    Affine to_node = affine_inverse(&character->bind.world[node]);
    Vec3 from_cm = vec3_add(bone->from_cm, offset_cm);
    FingerSolid *finger = &solid->fingers[bone->digit];
    if (radius_cm > 0)
        finger->capsules[finger->count++] =
            (Capsule){node,
                      {affine_point(&to_node, from_cm),
                       affine_point(&to_node, vec3_add_scaled(from_cm, bone->along, length_cm))},
                      radius_cm,
                      solid->hand->joints[bone->joint].phalanx == 0};
}

/* A web joins any two fingers at the knuckle, so the outer phalanges speak for them. */
static bool is_fused(const HandSurvey *survey, Digit digit)
{
    const Hand *hand = survey->solid->hand;
    const HandFinger *finger = &hand->fingers[digit];
    double excess_cm = 0;
    for (int joint = finger->first; joint < finger->first + finger->count; joint++)
        if (hand->joints[joint].phalanx > 0)
            excess_cm += survey->sections[joint].mitten_cm - survey->sections[joint].length_cm / 2;
    return excess_cm > 0;
}

static void end_survey(HandSurvey *survey, bool has_fingers)
{
    const Character *character = survey->segments.character;
    HandSolid *solid = survey->solid;
    const Hand *hand = solid->hand;
    FOR_EACH (FingerSolid, finger, solid->fingers, DIGIT_COUNT)
        finger->base = hand->joints[0].node;
    for (int joint = 1; joint < hand->joint_count && has_fingers; joint++) {
        if (hand->joints[joint].role == ROLE_METACARPAL)
            solid->fingers[hand->joints[joint].digit].base = hand->joints[joint].node;
        if (survey->sections[joint].length_cm > 0 && moves_skin(survey, joint))
            add_capsule(character, &survey->sections[joint], solid);
    }
    FOR_EACH (FingerSolid, finger, solid->fingers, DIGIT_COUNT) {
        finger->to_palm = affine_mul(&survey->to_palm, &character->bind.world[finger->base]);
        finger->is_fused = is_fused(survey, (Digit)(finger - solid->fingers));
    }
    int count = 0;
    for (int row = 0; row < PALM_CELLS; row++) {
        FOR_EACH (const PalmCell, cell, solid->cells[row], PALM_CELLS) {
            count += cell->front_cm > cell->back_cm;
            solid->thickness_cm += fmax(0, cell->front_cm - cell->back_cm);
        }
    }
    solid->thickness_cm /= fmax(1, count);
    segments_free(&survey->segments);
}

/* The corner that lies farthest out along a hand, which `joint` gets the joint of; or NO_JOINT. */
static uint32_t leading_corner(const Character *character, const Triangle *triangle, int *joint)
{
    uint32_t leader = 0;
    *joint = NO_JOINT;
    FOR_EACH (const uint32_t, vertex, triangle->corners, 3) {
        int node = body_heaviest_node(character->body, *vertex);
        if (node != NO_NODE && character->node_in_hand[node] &&
            character->joint_of_node[node] > *joint)
            leader = *vertex, *joint = character->joint_of_node[node];
    }
    return leader;
}

HandSolid *hand_solids_of(const Character *character)
{
    const Body *body = character->body;
    const HandList *hands = &character->hands;
    HandSolid *solids = NEW(HandSolid, hands->count);
    HandSurvey *surveys = NEW(HandSurvey, hands->count);
    HandSurvey **survey_of_joint = NEW(HandSurvey *, character->joint_count);
    for (size_t i = 0; i < hands->count; i++) {
        surveys[i].solid = &solids[i];
        begin_survey(character, &hands->items[i], &surveys[i]);
        FOR_EACH (const Joint, joint, hands->items[i].joints, hands->items[i].joint_count)
            survey_of_joint[joint - character->joints] = &surveys[i];
    }
    FOR_EACH (const Triangle, triangle, body->triangles, body->triangle_count) {
        int joint;
        uint32_t vertex = leading_corner(character, triangle, &joint);
        HandSurvey *survey = joint == NO_JOINT ? NULL : survey_of_joint[joint];
        if (survey && body_lod_of(body, vertex) == 0)
            add_triangle(survey, triangle, vertex,
                         (int)(&character->joints[joint] - survey->solid->hand->joints));
    }
    for (size_t i = 0; i < hands->count; i++)
        end_survey(&surveys[i], character->has_fingers[i]);
    free((void *)survey_of_joint);
    free(surveys);
    return solids;
}

const PalmCell *palm_cell_at(const HandSolid *solid, Vec3 at_cm)
{
    double x = (at_cm.x - solid->low_cm.x) / (solid->high_cm.x - solid->low_cm.x);
    double y = (at_cm.y - solid->low_cm.y) / (solid->high_cm.y - solid->low_cm.y);
    if (!(x >= 0 && x < 1 && y >= 0 && y < 1))
        return NULL;
    const PalmCell *cell = &solid->cells[(int)(y * PALM_CELLS)][(int)(x * PALM_CELLS)];
    return cell->front_cm - cell->back_cm > rim_share * solid->thickness_cm ? cell : NULL;
}
