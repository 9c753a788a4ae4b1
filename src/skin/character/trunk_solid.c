#include "skin/character/trunk_solid.h"

#include "base/memory.h"
#include "skin/body/facet.h"

static Vec3 side_direction(int side)
{
    double angle_rad = 2 * PI * side / TRUNK_SIDES;
    return vec3(cos(angle_rad), sin(angle_rad), 0);
}

/* Of the line along which a slice cuts the skin. */
typedef struct Middle {
    Vec3 sum_cm2;
    double length_cm;
} Middle;

typedef struct TrunkSurvey {
    const Character *character;
    bool *has_skin;     /* for each node: it moves some vertex more than any other does */
    int *trunk_of_node; /* from 1; or 0 */
    Affine *to_hips;    /* for each trunk: from the world of the bind pose to its lowest slice */
    Middle *middles;    /* for each slice of each trunk, in that space */
    Vec3 sides[TRUNK_SIDES];
} TrunkSurvey;

/* The nearest node above that has skin and is in no arm, or NO_NODE. */
static int spine_above(const TrunkSurvey *survey, int node)
{
    do
        node = survey->character->skeleton.parent[node];
    while (node != NO_NODE && !survey->has_skin[node]);
    return node;
}

static int hips_above(const TrunkSurvey *survey, int shoulder)
{
    int hips = NO_NODE;
    for (int node = shoulder; (node = spine_above(survey, node)) != NO_NODE;)
        hips = node;
    return hips;
}

static int shoulder_of(const Character *character, size_t hand)
{
    int joint = hand == NO_HAND ? NO_JOINT : character->hands.items[hand].arm.shoulder;
    return joint == NO_JOINT ? NO_NODE : character->joints[joint].node;
}

static Affine stack_slices(const TrunkSurvey *survey, int hips, const int shoulders[2],
                           Trunk *trunk)
{
    const Character *character = survey->character;
    const Affine *world = character->bind.world;
    Vec3 top_cm = vec3_lerp(world[shoulders[0]].origin, world[shoulders[1]].origin, 0.5);
    Vec3 up = vec3_unit_or(vec3_sub(top_cm, world[hips].origin), vec3(0, 1, 0));
    Vec3 across = orthonormal_to(vec3_sub(world[shoulders[0]].origin, top_cm), up);
    Affine frame = {across, vec3_cross(up, across), up, world[hips].origin};
    Affine to_hips = affine_inverse(&frame);
    trunk->spacing_cm = vec3_distance(top_cm, frame.origin) / TRUNK_SLICES;
    for (int i = 0; i < TRUNK_SLICES; i++) {
        TrunkSlice *slice = &trunk->slices[i];
        Affine to_slice = to_hips;
        to_slice.origin.z -= i * trunk->spacing_cm;
        slice->node = spine_above(survey, shoulders[0]);
        while (slice->node != hips && affine_point(&to_slice, world[slice->node].origin).z > 0)
            slice->node = spine_above(survey, slice->node);
        slice->to_slice = affine_mul(&to_slice, &world[slice->node]);
        FOR_EACH (double, radius_cm, slice->radii_cm, TRUNK_SIDES)
            *radius_cm = INFINITY;
    }
    return to_hips;
}

static void add_to_middle(Span cut, Middle *middle)
{
    double cm = vec3_distance(cut.from_cm, cut.to_cm);
    middle->length_cm += cm;
    middle->sum_cm2 = vec3_add_scaled(middle->sum_cm2, vec3_lerp(cut.from_cm, cut.to_cm, 0.5), cm);
}

static Vec3 middle_cm(const Middle *middle)
{
    return vec3_scale(middle->sum_cm2, 1 / middle->length_cm);
}

static void add_to_outline(const TrunkSurvey *survey, Span cut, Vec3 centre_cm, TrunkSlice *slice)
{
    Vec3 from_cm = vec3_sub(cut.from_cm, centre_cm), to_cm = vec3_sub(cut.to_cm, centre_cm);
    for (int side = 0; side < TRUNK_SIDES; side++) {
        double from = vec3_cross(survey->sides[side], from_cm).z;
        double to = vec3_cross(survey->sides[side], to_cm).z;
        double cm = vec3_dot(survey->sides[side], vec3_lerp(from_cm, to_cm, from / (from - to)));
        if (from * to <= 0 && cm > 0)
            slice->radii_cm[side] = fmin(slice->radii_cm[side], cm);
    }
}

/* A spine runs along the back, or even behind it, so a first pass finds each slice's middle. */
static void cut_skin(const TrunkSurvey *survey, bool finds_middles, Trunk *trunks)
{
    const Character *character = survey->character;
    const Body *body = character->body;
    FOR_EACH (const Triangle, triangle, body->triangles, body->triangle_count) {
        int node = body_heaviest_node(body, triangle->corners[0]);
        int trunk = node == NO_NODE ? -1 : survey->trunk_of_node[node] - 1;
        if (trunk < 0 || (finds_middles && character_moves_node(character, node)) ||
            body_lod_of(body, triangle->corners[0]) > 0)
            continue;
        Facet facet = facet_of(character->bind.vertices_cm, triangle);
        FOR_EACH (Vec3, corner_cm, facet.corners_cm, 3)
            *corner_cm = affine_point(&survey->to_hips[trunk], *corner_cm);
        for (int i = 0; i < TRUNK_SLICES; i++) {
            Middle *middle = &survey->middles[trunk * TRUNK_SLICES + i];
            Span cut;
            if (!facet_cut(&facet, vec3(0, 0, i * trunks[trunk].spacing_cm), vec3(0, 0, 1), &cut))
                continue;
            if (finds_middles)
                add_to_middle(cut, middle);
            else
                add_to_outline(survey, cut, middle_cm(middle), &trunks[trunk].slices[i]);
        }
    }
}

static void outline_slices(const TrunkSurvey *survey, Trunk *trunks)
{
    const Character *character = survey->character;
    for (size_t i = 0; i < character->skeleton.count; i++) {
        int node = character->skeleton.order[i], parent = character->skeleton.parent[node];
        if (parent != NO_NODE && !survey->trunk_of_node[node] && !character->node_in_hand[node])
            survey->trunk_of_node[node] = survey->trunk_of_node[parent];
    }
    cut_skin(survey, true, trunks);
    cut_skin(survey, false, trunks);
    for (size_t i = 0; i < character->hands.count * TRUNK_SLICES; i++) {
        Vec3 *origin_cm = &trunks[i / TRUNK_SLICES].slices[i % TRUNK_SLICES].to_slice.origin;
        *origin_cm =
            vec3_sub(*origin_cm, vec3_reject(middle_cm(&survey->middles[i]), vec3(0, 0, 1)));
    }
}

Trunks trunks_of(const Character *character)
{
    const Body *body = character->body;
    const HandList *hands = &character->hands;
    Trunks trunks = {NEW(Trunk, hands->count), NEW(const Trunk *, hands->count)};
    TrunkSurvey survey = {character, NEW(bool, body->node_count), NEW(int, body->node_count),
                          NEW(Affine, hands->count), NEW(Middle, hands->count * TRUNK_SLICES)};
    for (int side = 0; side < TRUNK_SIDES; side++)
        survey.sides[side] = side_direction(side);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        int node = body_heaviest_node(body, vertex);
        if (node != NO_NODE && !character_moves_node(character, node))
            survey.has_skin[node] = true;
    }
    for (size_t hand = 0; hand < hands->count; hand++) {
        int shoulders[] = {
            shoulder_of(character, hand),
            shoulder_of(character, hand_opposite(hands, &character->skeleton, hand, NULL))};
        int hips = shoulders[0] == NO_NODE ? NO_NODE : hips_above(&survey, shoulders[0]);
        if (hips == NO_NODE || shoulders[1] == NO_NODE)
            continue;
        if (!survey.trunk_of_node[hips]) {
            survey.trunk_of_node[hips] = (int)hand + 1;
            survey.to_hips[hand] = stack_slices(&survey, hips, shoulders, &trunks.items[hand]);
        }
        trunks.of_hand[hand] = &trunks.items[survey.trunk_of_node[hips] - 1];
    }
    outline_slices(&survey, trunks.items);
    free(survey.has_skin);
    free(survey.trunk_of_node);
    free(survey.to_hips);
    free(survey.middles);
    return trunks;
}

void trunks_free(Trunks *trunks)
{
    free(trunks->items);
    free((void *)trunks->of_hand);
}

static Vec3 outline_corner_cm(const TrunkSlice *slice, int side)
{
    return vec3_scale(side_direction(side), slice->radii_cm[side % TRUNK_SIDES]);
}

/* `at_cm` lies in its plane. An outline with a gap has no inside. */
static double outline_depth_cm(const TrunkSlice *slice, Vec3 at_cm)
{
    double widest_cm = 0;
    FOR_EACH (const double, radius_cm, slice->radii_cm, TRUNK_SIDES)
        widest_cm = *radius_cm > widest_cm ? *radius_cm : widest_cm;
    if (isinf(widest_cm) || !(vec3_length(at_cm) < widest_cm))
        return 0;
    double depth_cm = INFINITY;
    bool is_inside = false;
    Span side = {.to_cm = outline_corner_cm(slice, 0)};
    for (int i = 1; i <= TRUNK_SIDES; i++) {
        side = (Span){side.to_cm, outline_corner_cm(slice, i)};
        depth_cm = fmin(depth_cm, span_distance_cm(side, at_cm));
        is_inside |= vec3_cross(side.from_cm, at_cm).z >= 0 &&
                     vec3_cross(at_cm, side.to_cm).z >= 0 &&
                     vec3_cross(vec3_sub(side.from_cm, at_cm), vec3_sub(side.to_cm, at_cm)).z > 0;
    }
    return is_inside ? depth_cm : 0;
}

double trunk_depth_cm(const Trunk *trunk, const Affine *world, Vec3 at_cm)
{
    /* Slices overlap, so that a bent spine opens no gap between them. */
    static const double reach_share = 0.75;
    double depth_cm = 0;
    Vec3 local_cm = {0};
    FOR_EACH (const TrunkSlice, slice, trunk->slices, TRUNK_SLICES) {
        if (slice == trunk->slices || slice->node != slice[-1].node) {
            Affine to_node = affine_inverse(&world[slice->node]);
            local_cm = affine_point(&to_node, at_cm);
        }
        Vec3 own_cm = affine_point(&slice->to_slice, local_cm);
        if (fabs(own_cm.z) < reach_share * trunk->spacing_cm)
            depth_cm = fmax(depth_cm, outline_depth_cm(slice, vec3(own_cm.x, own_cm.y, 0)));
    }
    return depth_cm;
}
