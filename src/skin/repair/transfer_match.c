/* Finds for each point of the target the closest point of the source that faces the same way. */
#include "base/memory.h"
#include "skin/repair/transfer_stages.h"

/* At size 1. Vertices this close are one, rounded in two ways. */
static const double twin_cm = 0.02;
/* At size 1: how far off a hand, and off an arm, a point still matches; and how far off either it
 * still counts as standing over it. */
static const double hand_reach_cm = 2.5, arm_reach_cm = 7, sight_cm = 15;
/* At size 1: how much farther than the closest surface the match may be. It lets a glove's finger
 * pass over the next finger, and is too little to pass through one. */
static const double detour_cm = 0.8;
/* How far two normals may differ. The paper has 30°, which the coarse meshes of games miss too
 * often. Within `hem_cm` at size 1 they need only not be opposed, since a hem faces any way. */
static const double widest_angle_deg = 45, hem_angle_deg = 75, hem_cm = 1.2;
/* Surfaces within this angle run alongside each other. */
static const double parallel_deg = 15;
/* A point stands over a surface if the step to it is this near to the normal. */
static const double over_cosine = 0.5;
/* At size 1: how far round it a point asks which side of its wall is out, and which finger it is
 * on. */
static const double side_poll_cm = 2, finger_poll_cm = 0.7;

/* Of each vertex's own triangles, as a new array. */
static Vec3 *unwelded_normals(const Shape *shape)
{
    const Body *body = shape->surface.character->body;
    Vec3 *normals = NEW(Vec3, body->vertex_count);
    FOR_EACH (const Triangle, triangle, body->triangles, body->triangle_count) {
        Facet facet = facet_of(shape->vertices_cm, triangle);
        Vec3 normal = facet_normal(&facet);
        FOR_EACH (const uint32_t, corner, triangle->corners, 3)
            normals[*corner] = vec3_add(normals[*corner], normal);
    }
    for (size_t i = 0; i < body->vertex_count; i++)
        normals[i] = vec3_unit_or(normals[i], vec3(0, 0, 0));
    return normals;
}

static Vec3 match_normal(const Transfer *transfer, const Match *match)
{
    const Shape *source = transfer->source;
    Vec3 sum = {0};
    for (int i = 0; i < 3; i++)
        sum = vec3_add_scaled(
            sum, source->surface.normals[source->surface.weld.group_of[match->triangle.corners[i]]],
            match->shares[i]);
    return vec3_unit_or(sum, sum);
}

static bool is_on_hand(const Transfer *transfer, const Match *match)
{
    const Character *source = transfer->source->surface.character;
    return source->placements[match->triangle.corners[0]].zone == ZONE_HAND;
}

static uint32_t piece_under(const Transfer *transfer, const Match *match)
{
    return transfer->source->surface.character->placements[match->triangle.corners[0]].piece;
}

/* Whether that vertex of the source is of the same level of detail and the same character as this
 * one of the target, and not of its own piece. */
static bool may_give(const Transfer *transfer, uint32_t theirs, uint32_t own)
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

enum { MOST_TWINS = 32 };

typedef struct Search {
    const Transfer *transfer;
    uint32_t vertex;
    Vec3 at_cm;
    Vec3 normal;           /* that the source must have, or 0 for any */
    double least_cosine;   /* of the angle between the two */
    const uint32_t *piece; /* of the source, which the point must lie squarely over; or NULL */
    double reach_cm;
    Match best;
    uint32_t twins[MOST_TWINS];
    size_t twin_count;
} Search;

static Search search_from(const Transfer *transfer, uint32_t point, double reach_cm)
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
        !may_give(search->transfer, triangle->corners[0], search->vertex) ||
        are_on_two_fingers(search->transfer, triangle->corners[0], search->vertex))
        return;
    Match match = {
        FIT_MATCHED, *triangle, {(float)shares[0], (float)shares[1], (float)shares[2]}, (float)cm};
    Vec3 normal = match_normal(search->transfer, &match);
    if (vec3_dot(search->normal, normal) < search->least_cosine ||
        (search->piece && (piece_under(search->transfer, &match) != *search->piece ||
                           fabs(vec3_dot(step_cm, normal)) < over_cosine * cm)))
        return;
    search->best = match;
    search->reach_cm = cm;
}

static void try_twins(void *context, const Triangle *triangle, const Facet *facet)
{
    Search *search = context;
    for (int i = 0; i < 3; i++) {
        uint32_t corner = triangle->corners[i];
        if (vec3_distance(facet->corners_cm[i], search->at_cm) > search->reach_cm)
            continue;
        size_t place = 0;
        while (place < search->twin_count && search->twins[place] != corner)
            place++;
        if (place == search->twin_count && place < MOST_TWINS &&
            may_give(search->transfer, corner, search->vertex))
            search->twins[search->twin_count++] = corner;
    }
}

static void run_search(Search *search, void (*visit)(void *, const Triangle *, const Facet *))
{
    facet_tree_near(&search->transfer->tree,
                    &(FacetsNear){search->at_cm, &search->reach_cm, visit, search});
}

/* Whichever way it faces. */
static Match closest_match(const Transfer *transfer, uint32_t point)
{
    Search search =
        search_from(transfer, point, sight_cm * transfer->target->surface.character->size);
    run_search(&search, try_closer);
    return search.best;
}

/* Pieces that touch have several vertices in one place. The twin is one that has the vertex's
 * weights already, or else the one whose own triangles face as the vertex's do. */
static uint32_t choose_twin(const Search *search, uint32_t vertex, const Vec3 *own_normals,
                            const Vec3 *their_normals)
{
    static const double same_share = 0.99;
    InfluenceList list = body_influences(search->transfer->target->surface.character->body, vertex);
    uint32_t best = search->twins[0];
    double best_score = -INFINITY;
    for (size_t i = 0; i < search->twin_count && search->twin_count > 1; i++) {
        Blend blend = {0};
        transfer_add_source(search->transfer, search->twins[i], 1, &blend);
        double shared = 0;
        FOR_EACH (const Influence, one, list.items, list.count)
            shared += fmin(one->weight, blend_weight(&blend, one->node));
        double score = shared > same_share
                           ? 1 + shared
                           : vec3_dot(own_normals[vertex], their_normals[search->twins[i]]);
        if (score > best_score)
            best = search->twins[i], best_score = score;
    }
    return best;
}

/* Clears the marks of the points that have twins. Copies that moved as one get the same. */
static void match_twins(Transfer *transfer, bool *open)
{
    const Surface *surface = &transfer->target->surface;
    const Body *body = surface->character->body;
    Vec3 *own_normals = unwelded_normals(transfer->target);
    Vec3 *their_normals = unwelded_normals(transfer->source);
    double reach_cm = twin_cm * surface->character->size + surface->character->thresholds.weld_cm;
    for (uint32_t point = 0; point < surface->count; point++) {
        if (!open[point])
            continue;
        Search search = search_from(transfer, point, reach_cm);
        run_search(&search, try_twins);
        if (search.twin_count == 0)
            continue;
        IndexList members = weld_members(&surface->weld, point);
        InfluenceList first = body_influences(body, search.vertex);
        FOR_EACH (const uint32_t, vertex, members.items, members.count)
            transfer->twins[*vertex] =
                *vertex != search.vertex &&
                        influences_shared(first, body_influences(body, *vertex)) > 1 - 1e-6
                    ? transfer->twins[search.vertex]
                    : choose_twin(&search, *vertex, own_normals, their_normals);
        uint32_t twin = transfer->twins[search.vertex];
        transfer->matches[point] = (Match){FIT_TWIN, {{twin, twin, twin}}, {1}};
        open[point] = false;
    }
    free(own_normals);
    free(their_normals);
}

/* Averages values over the surface round each of some points. */
typedef struct Poll {
    const uint32_t *points;
    size_t count;
    double *hold;
    Laplacian *laplacian;
} Poll;

static Poll poll_of(const Surface *surface, const uint32_t *points, size_t count, double reach_cm)
{
    Poll poll = {points, count, NEW(double, count)};
    for (size_t row = 0; row < count; row++)
        poll.hold[row] = laplacian_hold(surface, points[row], reach_cm * surface->character->size);
    uint32_t *row_of = NEW(uint32_t, surface->count);
    poll.laplacian = laplacian_new(surface, points, count, poll.hold, row_of);
    free(row_of);
    return poll;
}

static void poll_take(const Poll *poll, double *votes)
{
    double *load = NEW(double, poll->count);
    for (size_t row = 0; row < poll->count; row++)
        load[row] = poll->hold[row] * votes[row];
    laplacian_solve(poll->laplacian, load, votes);
    free(load);
}

static void poll_free(Poll *poll)
{
    laplacian_free(poll->laplacian);
    free(poll->hold);
}

/* A lining faces the skin, and so does all of a mesh that is wound the other way. Between two
 * fingers the closest skin may be the wrong one, so the wall round a point says which way it faces.
 */
static double *poll_sides(const Transfer *transfer, const uint32_t *points, size_t count)
{
    double *sides = NEW(double, count);
    for (size_t row = 0; row < count; row++)
        sides[row] = vec3_dot(transfer->target->surface.normals[points[row]],
                              match_normal(transfer, &transfer->matches[points[row]]));
    Poll poll = poll_of(&transfer->target->surface, points, count, side_poll_cm);
    poll_take(&poll, sides);
    poll_free(&poll);
    return sides;
}

static uint32_t piece_of(const Transfer *transfer, uint32_t point)
{
    const Surface *surface = &transfer->target->surface;
    return surface->character->placements[surface_vertex(surface, point)].piece;
}

/* For a surface that faces within that angle of the point's wall, and is not much farther than its
 * closest. */
static Search search_facing(const Transfer *transfer, uint32_t point, double side, double angle_deg)
{
    const Surface *surface = &transfer->target->surface;
    const Match *closest = &transfer->matches[point];
    double size = surface->character->size;
    double reach_cm = (is_on_hand(transfer, closest) ? hand_reach_cm : arm_reach_cm) * size;
    Search search =
        search_from(transfer, point, fmin(reach_cm, closest->gap_cm + detour_cm * size));
    search.normal = vec3_scale(surface->normals[point], side < 0 ? -1 : 1);
    search.least_cosine = cos(radians(angle_deg));
    return search;
}

typedef struct Partner {
    uint32_t piece;
    int lead;
} Partner;

/* For each piece of the target, the piece of the source that most of it runs alongside, by Boyer
 * and Moore's vote. Where a mannequin's pieces overlap, the closest surface is often the next
 * one's. A new array. */
static Partner *find_partners(const Transfer *transfer, const uint32_t *points, const double *sides,
                              size_t count)
{
    enum { MOST_VOTERS = 20000 };
    Partner *partners = NEW(Partner, transfer->target->surface.character->body->vertex_count);
    for (size_t row = 0; row < count; row += 1 + count / MOST_VOTERS) {
        Search search = search_facing(transfer, points[row], sides[row], parallel_deg);
        search.best = transfer->matches[points[row]];
        if (search.best.fit != FIT_TWIN) {
            search.best.fit = FIT_NONE;
            run_search(&search, try_closer);
        }
        if (search.best.fit == FIT_NONE)
            continue;
        Partner *partner = &partners[piece_of(transfer, points[row])];
        uint32_t piece = piece_under(transfer, &search.best);
        partner->lead += piece == partner->piece ? 1 : -1;
        if (partner->lead < 0)
            *partner = (Partner){piece, 1};
    }
    return partners;
}

/* Turns the closest point into a match. Skin well past the source's open end has none. */
static void match_facing(Transfer *transfer, uint32_t point, double side, const Partner *partner)
{
    double size = transfer->target->surface.character->size;
    Match *match = &transfer->matches[point];
    bool is_hem = match->gap_cm < hem_cm * size;
    Search search = search_facing(transfer, point, side, is_hem ? hem_angle_deg : widest_angle_deg);
    /* Only in a hand is other skin so near that it might be mistaken for the point's own. */
    if (is_hem && !is_on_hand(transfer, match))
        search.least_cosine = -1;
    search.piece = partner->lead > 0 ? &partner->piece : NULL;
    run_search(&search, try_closer);
    search.piece = NULL;
    if (search.best.fit == FIT_NONE)
        run_search(&search, try_closer);
    *match = search.best.fit == FIT_MATCHED ? search.best : *match;
    Vec3 step_cm = vec3_sub(search.at_cm, match_place_cm(transfer, match));
    bool is_over =
        match->gap_cm < detour_cm * size / 2 ||
        fabs(vec3_dot(step_cm, match_normal(transfer, match))) > over_cosine * match->gap_cm;
    match->fit = is_over && search.best.fit == FIT_MATCHED         ? FIT_MATCHED
                 : is_over || match->gap_cm < hand_reach_cm * size ? FIT_OVER
                                                                   : FIT_NONE;
}

/* The finger that has most of the point's new weight, or DIGIT_NONE. */
static Digit finger_offered(const Transfer *transfer, uint32_t point)
{
    const Character *target = transfer->target->surface.character;
    Blend blend = transfer_offer(transfer, surface_vertex(&transfer->target->surface, point));
    double shares[DIGIT_COUNT] = {0};
    for (int i = 0; i < blend.count; i++) {
        int joint = target->joint_of_node[blend.nodes[i]];
        Digit digit = joint == NO_JOINT ? DIGIT_NONE : target->joints[joint].digit;
        if (digit != DIGIT_NONE && (shares[digit] += blend.weights[i]) > 0.75)
            return digit;
    }
    return DIGIT_NONE;
}

/* A thick glove's finger reaches into the next one. A match is dropped if the skin round it lies on
 * another finger. */
static void drop_stray_fingers(Transfer *transfer, const uint32_t *points, size_t count)
{
    Digit *digits = NEW(Digit, count);
    double *votes = NEW(double, count), *own = NEW(double, count), *rival = NEW(double, count);
    for (size_t row = 0; row < count; row++)
        digits[row] = finger_offered(transfer, points[row]);
    Poll poll = poll_of(&transfer->target->surface, points, count, finger_poll_cm);
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        for (size_t row = 0; row < count; row++)
            votes[row] = digits[row] == digit;
        poll_take(&poll, votes);
        for (size_t row = 0; row < count; row++) {
            double *tally = digits[row] == digit ? &own[row] : &rival[row];
            *tally = fmax(*tally, votes[row]);
        }
    }
    for (size_t row = 0; row < count; row++)
        if (digits[row] != DIGIT_NONE && rival[row] > own[row] &&
            transfer->matches[points[row]].fit == FIT_MATCHED)
            transfer->matches[points[row]].fit = FIT_OVER;
    poll_free(&poll);
    free(digits);
    free(votes);
    free(own);
    free(rival);
}

void transfer_match(Transfer *transfer, const bool *points)
{
    const Surface *surface = &transfer->target->surface;
    bool *open = memory_copy(points, surface->count, sizeof(bool));
    match_twins(transfer, open);
    uint32_t *near = NEW(uint32_t, surface->count);
    size_t count = 0;
    for (uint32_t point = 0; point < surface->count; point++) {
        if (open[point])
            transfer->matches[point] = closest_match(transfer, point);
        if (transfer->matches[point].fit != FIT_NONE)
            near[count++] = point;
    }
    double *sides = poll_sides(transfer, near, count);
    Partner *partners = find_partners(transfer, near, sides, count);
    for (size_t row = 0; row < count; row++)
        if (open[near[row]])
            match_facing(transfer, near[row], sides[row], &partners[piece_of(transfer, near[row])]);
    free(partners);
    free(sides);
    size_t in_hand = 0;
    for (size_t row = 0; row < count; row++)
        if (is_on_hand(transfer, &transfer->matches[near[row]]))
            near[in_hand++] = near[row];
    drop_stray_fingers(transfer, near, in_hand);
    free(near);
    free(open);
}
