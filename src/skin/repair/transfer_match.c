/* Finds for each point of the target the closest point of the source that faces the same way. */
#include "base/memory.h"
#include "skin/repair/transfer_search.h"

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
/* At size 1: how far round it a point asks which side of its wall is out, and which finger it is
 * on. */
static const double side_poll_cm = 2, finger_poll_cm = 0.7;

static bool is_on_hand(const Transfer *transfer, const Match *match)
{
    const Character *source = transfer->source->surface.character;
    return source->placements[match->triangle.corners[0]].zone == ZONE_HAND;
}

/* Whichever way it faces. */
static Match closest_match(const Transfer *transfer, uint32_t point)
{
    Search search =
        search_from(transfer, point, sight_cm * transfer->target->surface.character->size);
    search_run(&search);
    return search.best;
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
            search_run(&search);
        }
        if (search.best.fit == FIT_NONE)
            continue;
        Partner *partner = &partners[piece_of(transfer, points[row])];
        uint32_t piece = match_piece(transfer, &search.best);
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
    search_run(&search);
    search.piece = NULL;
    if (search.best.fit == FIT_NONE)
        search_run(&search);
    *match = search.best.fit == FIT_MATCHED ? search.best : *match;
    Vec3 step_cm = vec3_sub(search.at_cm, match_place_cm(transfer, match));
    bool is_over = match->gap_cm < detour_cm * size / 2 ||
                   !stands_aside(step_cm, match_normal(transfer, match));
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
    transfer_match_twins(transfer, open);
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
