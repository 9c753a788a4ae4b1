#include "skin/repair/transfer_search.h"

bool stands_aside(Vec3 step_cm, Vec3 normal)
{
    static const double over_cosine = 0.5;
    return fabs(vec3_dot(step_cm, normal)) < over_cosine * vec3_length(step_cm);
}

Vec3 match_normal(const Transfer *transfer, const Match *match)
{
    const Shape *source = transfer->source;
    Vec3 sum = {0};
    for (int i = 0; i < 3; i++)
        sum = vec3_add_scaled(
            sum, source->surface.normals[source->surface.weld.group_of[match->triangle.corners[i]]],
            match->shares[i]);
    return vec3_unit_or(sum, sum);
}

uint32_t match_piece(const Transfer *transfer, const Match *match)
{
    return transfer->source->surface.character->placements[match->triangle.corners[0]].piece;
}

bool transfer_may_give(const Transfer *transfer, uint32_t theirs, uint32_t own)
{
    const Character *target = transfer->target->surface.character;
    const Body *source = transfer->source->surface.character->body;
    size_t lod = body_lod_of(target->body, own);
    if (body_lod_of(source, theirs) != (lod < source->lod_count ? lod : 0) ||
        (transfer->source == transfer->target &&
         target->placements[theirs].piece == target->placements[own].piece))
        return false;
    InfluenceList list = body_influences(target->body, own);
    int heir = transfer_heir(transfer, body_influences(source, theirs).items->node);
    return heir != NO_NODE &&
           (list.count == 0 || transfer->rigs[heir] == transfer->rigs[list.items->node]);
}

/* The finger that the vertex both lies on and follows, or DIGIT_NONE. The skin at a knuckle is also
 * the web's. */
static Digit sure_finger(const Character *character, uint32_t vertex)
{
    const Placement *placement = &character->placements[vertex];
    int heaviest = body_heaviest_node(character->body, vertex);
    if (!placement->is_sheath || placement->is_mitten || heaviest == NO_NODE ||
        !character_moves_node(character, heaviest) ||
        !character_moves_node(character, placement->home))
        return DIGIT_NONE;
    const Joint *home = &character->joints[character->joint_of_node[placement->home]];
    return home->role == ROLE_PHALANX && home->phalanx > 0 &&
                   home->digit == character->joints[character->joint_of_node[heaviest]].digit
               ? home->digit
               : DIGIT_NONE;
}

static bool are_on_two_fingers(const Transfer *transfer, uint32_t theirs, uint32_t own)
{
    Digit digit = sure_finger(transfer->target->surface.character, own);
    if (digit == DIGIT_NONE)
        return false;
    const Character *target = transfer->target->surface.character;
    int heir = transfer_heir(transfer,
                             body_heaviest_node(transfer->source->surface.character->body, theirs));
    int joint = heir == NO_NODE ? NO_JOINT : target->joint_of_node[heir];
    return sure_finger(transfer->source->surface.character, theirs) != DIGIT_NONE &&
           joint != NO_JOINT && target->joints[joint].digit != digit;
}

Search search_from(const Transfer *transfer, uint32_t point, double reach_cm)
{
    return (Search){transfer, surface_vertex(&transfer->target->surface, point),
                    transfer->target->surface.at_cm[point], .reach_cm = reach_cm};
}

static void try_closer(void *context, const Triangle *triangle, const Facet *facet)
{
    Search *search = context;
    double shares[3];
    Vec3 step_cm = vec3_sub(search->at_cm, facet_nearest(facet, search->at_cm, shares));
    double cm = vec3_length(step_cm);
    if (!(cm < search->reach_cm) ||
        !transfer_may_give(search->transfer, triangle->corners[0], search->vertex) ||
        are_on_two_fingers(search->transfer, triangle->corners[0], search->vertex))
        return;
    Match match = {
        FIT_MATCHED, *triangle, {(float)shares[0], (float)shares[1], (float)shares[2]}, (float)cm};
    Vec3 normal = match_normal(search->transfer, &match);
    if (vec3_dot(search->normal, normal) < search->least_cosine ||
        (search->piece && (match_piece(search->transfer, &match) != *search->piece ||
                           stands_aside(step_cm, normal))))
        return;
    search->best = match;
    search->reach_cm = cm;
}

void search_run(Search *search)
{
    facet_tree_near(&search->transfer->tree,
                    &(FacetsNear){search->at_cm, &search->reach_cm, try_closer, search});
}
