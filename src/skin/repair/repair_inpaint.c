/* New weights for the blamed vertices. Over each connected hole they are the guide plus a smooth
 * correction, which meets the healthy weights at the rim and fades away from it. With no guide
 * that is plain harmonic inpainting. */
#include "base/memory.h"
#include "skin/repair/repair_misbinding.h"

/* At size 1: how fast the correction fades, and how close a loose piece lies if it is stuck on. */
static const double fade_cm = 1, stuck_on_cm = 0.5;
/* A far lever that leaves this much of a vertex's weight is only dropped. */
static const double least_near_share = 0.75;
/* Below this a solved weight is the solver's own error, or too faint to earn a slot. */
static const double least_solved_weight = 1e-4;

typedef struct Painter {
    const Surface *surface;
    const Guide *guide;
    const uint16_t *blame;
    const Misbinding *misbinding; /* or NULL */
    Influence *scratch;           /* room for any vertex's influences */
    uint32_t *source;       /* for each point, a vertex whose weights are kept, or NO_VERTEX */
    uint32_t *blend_number; /* for each point with no source */
    Blend *blends;
    uint32_t *row_of;
    bool *node_seen;
    double lever_cm; /* a longer one is far */
    Nearest healthy; /* made when first needed */
} Painter;

/* Puts in the scratch space the weights that a vertex can keep, without far levers; counts them. */
static size_t kept_weights(const Painter *painter, size_t vertex)
{
    const Character *character = painter->surface->character;
    if (painter->blame[vertex] & ~(BLAME_BIT(BLAME_SUM) | BLAME_BIT(BLAME_LEVER)))
        return 0;
    const Body *body = character->body;
    InfluenceList list = body_influences(body, vertex);
    size_t count = 0;
    double sum = 0;
    FOR_EACH (const Influence, item, list.items, list.count) {
        if (painter->blame[vertex] & BLAME_BIT(BLAME_LEVER) &&
            character_hand_moves_node(character, item->node) &&
            vec3_distance(body->rest_cm[vertex], body->rest_world[item->node].origin) >
                painter->lever_cm)
            continue;
        painter->scratch[count++] = *item;
        sum += item->weight;
    }
    if (!(sum >= least_near_share))
        return 0;
    for (size_t i = 0; i < count; i++)
        painter->scratch[i].weight /= sum;
    return count;
}

static Blend blend_at(const Painter *painter, uint32_t point)
{
    Blend blend = {0};
    size_t count = kept_weights(painter, painter->source[point]);
    for (size_t i = 0; i < count; i++)
        blend_add(&blend, painter->scratch[i].node, painter->scratch[i].weight);
    return blend;
}

static Blend *result_at(const Painter *painter, uint32_t point)
{
    return &painter->blends[painter->blend_number[point]];
}

/* An edge from a row of the hole to a healthy point. */
typedef struct RimEdge {
    size_t row;
    uint32_t outside;
    double stiffness;
    Blend healthy;
} RimEdge;

typedef struct Hole {
    const uint32_t *points;
    size_t count;
    bool is_guided; /* throughout */
    RimEdge *rim;
    size_t rim_count;
    int *nodes; /* that the rim or the guide has weight on */
    size_t node_count;
} Hole;

static void note_nodes(const Painter *painter, Hole *hole, const Blend *blend)
{
    for (int i = 0; blend && i < blend->count; i++) {
        if (!painter->node_seen[blend->nodes[i]])
            *APPEND(hole->nodes, hole->node_count) = blend->nodes[i];
        painter->node_seen[blend->nodes[i]] = true;
    }
}

static void find_rim(const Painter *painter, Hole *hole)
{
    hole->is_guided = true;
    for (size_t row = 0; row < hole->count; row++) {
        uint32_t point = hole->points[row];
        hole->is_guided &= guide_at(painter->guide, point) != NULL;
        note_nodes(painter, hole, guide_at(painter->guide, point));
        IndexList around = weld_neighbours(&painter->surface->graph, point);
        FOR_EACH (const uint32_t, next, around.items, around.count) {
            if (painter->source[*next] == NO_VERTEX)
                continue;
            RimEdge *edge = APPEND(hole->rim, hole->rim_count);
            *edge = (RimEdge){row, *next, laplacian_stiffness(painter->surface, point, *next),
                              blend_at(painter, *next)};
            note_nodes(painter, hole, &edge->healthy);
        }
    }
    for (size_t i = 0; i < hole->node_count; i++)
        painter->node_seen[hole->nodes[i]] = false;
}

/* The step in the guide across an edge, which the weights should copy where both ends have one. An
 * edge out of the guide's reach should have no step, so the correction must undo the guide there.
 */
static double unguided_step(const Painter *painter, uint32_t from, uint32_t to, int node)
{
    const Blend *a = guide_at(painter->guide, from), *b = guide_at(painter->guide, to);
    return a && b ? 0 : blend_weight(b, node) - blend_weight(a, node);
}

static void load_node(const Painter *painter, const Hole *hole, int node, double *load)
{
    for (size_t row = 0; row < hole->count; row++) {
        uint32_t point = hole->points[row];
        IndexList around = weld_neighbours(&painter->surface->graph, point);
        load[row] = 0;
        for (size_t i = 0; i < around.count && !hole->is_guided; i++)
            if (painter->source[around.items[i]] == NO_VERTEX)
                load[row] += laplacian_stiffness(painter->surface, point, around.items[i]) *
                             unguided_step(painter, point, around.items[i], node);
    }
    FOR_EACH (const RimEdge, edge, hole->rim, hole->rim_count)
        load[edge->row] += edge->stiffness *
                           (blend_weight(&edge->healthy, node) -
                            blend_weight(guide_at(painter->guide, edge->outside), node) +
                            unguided_step(painter, hole->points[edge->row], edge->outside, node));
}

static void solve_hole(const Painter *painter, const Hole *hole)
{
    const Surface *surface = painter->surface;
    double *load = NEW(double, hole->count), *correction = NEW(double, hole->count);
    double *hold = NEW(double, hole->count);
    for (size_t row = 0; row < hole->count; row++)
        if (guide_at(painter->guide, hole->points[row]))
            hold[row] =
                laplacian_hold(surface, hole->points[row], fade_cm * surface->character->size);
    for (size_t i = 0; i < hole->rim_count; i++)
        hold[hole->rim[i].row] += hole->rim[i].stiffness;
    Laplacian *laplacian = laplacian_new(surface, hole->points, hole->count, hold, painter->row_of);
    FOR_EACH (const int, node, hole->nodes, hole->node_count) {
        load_node(painter, hole, *node, load);
        laplacian_solve(laplacian, load, correction);
        for (size_t row = 0; row < hole->count; row++) {
            uint32_t point = hole->points[row];
            double weight = blend_weight(guide_at(painter->guide, point), *node) + correction[row];
            if (weight > least_solved_weight)
                blend_add(result_at(painter, point), *node, weight);
        }
    }
    laplacian_free(laplacian);
    free(load);
    free(correction);
    free(hold);
}

static uint32_t nearest_healthy(Painter *painter, uint32_t point)
{
    const Surface *surface = painter->surface;
    if (!painter->healthy.points) {
        bool *among = NEW(bool, surface->count);
        for (size_t i = 0; i < surface->count; i++)
            among[i] = painter->source[i] != NO_VERTEX;
        nearest_init(&painter->healthy, surface->at_cm, among, surface->count);
        free(among);
    }
    return nearest_find(&painter->healthy, surface->at_cm[point]);
}

/* A piece with no healthy vertex follows the nearest healthy surface, as a nail or a button must,
 * unless it stands clear of that and has a guide. */
static bool paint_loose_piece(Painter *painter, const Hole *hole)
{
    const Surface *surface = painter->surface;
    bool stands_clear = false;
    for (size_t row = 0; row < hole->count; row++) {
        uint32_t point = hole->points[row], nearest = nearest_healthy(painter, point);
        stands_clear |= nearest == NO_VERTEX || painter->guide->is_mirror ||
                        !painter->guide->hand_of[point] ||
                        vec3_distance(surface->at_cm[point], surface->at_cm[nearest]) >
                            stuck_on_cm * surface->character->size;
    }
    if (hole->is_guided && stands_clear)
        return false;
    for (size_t row = 0; row < hole->count; row++) {
        uint32_t nearest = nearest_healthy(painter, hole->points[row]);
        if (nearest != NO_VERTEX)
            *result_at(painter, hole->points[row]) = blend_at(painter, nearest);
    }
    return true;
}

static Digit leading_digit(const Character *character, const Blend *blend, double *share)
{
    double shares[DIGIT_COUNT] = {0};
    Digit leading = DIGIT_THUMB;
    for (int i = 0; i < blend->count; i++) {
        Digit digit = digit_of_node(character, blend->nodes[i]);
        if (digit != DIGIT_NONE)
            shares[digit] += blend->weights[i];
    }
    double sum = 0;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        leading = shares[digit] > shares[leading] ? digit : leading;
        sum += shares[digit];
    }
    *share = sum > 0 ? shares[leading] / sum : 0;
    return leading;
}

/* The side of a ring may lie nearest to the next finger, and would be torn off by it. Such a piece
 * takes the mean weights of its part that follows its own finger. */
static void keep_to_one_finger(const Painter *painter, const Hole *hole)
{
    const Character *character = painter->surface->character;
    bool is_adrift = false;
    Blend all = {0}, own = {0};
    for (size_t row = 0; row < hole->count; row++) {
        uint32_t point = hole->points[row];
        is_adrift |=
            painter->blame[surface_vertex(painter->surface, point)] & BLAME_BIT(BLAME_ADRIFT);
        blend_add_blend(&all, result_at(painter, point), 1);
    }
    if (!is_adrift)
        return;
    double share;
    Digit digit = leading_digit(character, &all, &share);
    size_t count = 0;
    for (size_t row = 0; row < hole->count; row++) {
        const Blend *blend = result_at(painter, hole->points[row]);
        if (leading_digit(character, blend, &share) == digit && share > least_near_share) {
            blend_add_blend(&own, blend, 1);
            count++;
        }
    }
    for (size_t row = 0; row < hole->count && count > 0 && count < hole->count; row++) {
        *result_at(painter, hole->points[row]) = (Blend){0};
        blend_add_blend(result_at(painter, hole->points[row]), &own, 1 / (double)count);
    }
}

/* A piece that did not bend, and that lies on one bone from end to end, is a robot's phalanx or a
 * plate. It stays rigid. */
static void keep_rigid(const Painter *painter, const Hole *hole)
{
    /* It may overhang a joint by this much at size 1, with this share of its points. */
    static const double overhang_cm = 5, overhang_share = 0.2, least_weight = 0.1;
    const Surface *surface = painter->surface;
    if (!surface->character->placements[surface_vertex(surface, hole->points[0])].is_rigid)
        return;
    Blend all = {0};
    FOR_EACH (const uint32_t, point, hole->points, hole->count)
        blend_add_blend(&all, result_at(painter, *point), surface->area_cm2[*point]);
    Blend rigid = {1, {blend_heaviest(&all)}, {1}};
    double beyond = 0;
    FOR_EACH (const uint32_t, point, hole->points, hole->count) {
        const Blend *result = result_at(painter, *point);
        if (all.count == 0 ||
            blends_gap_cm(surface, *point, result, &rigid) > overhang_cm * surface->character->size)
            return;
        beyond += blend_weight(result, rigid.nodes[0]) < least_weight;
    }
    for (size_t row = 0; row < hole->count && beyond < overhang_share * (double)hole->count; row++)
        *result_at(painter, hole->points[row]) = rigid;
}

static void salvage_hole(const Painter *painter, const Hole *hole)
{
    Blend **results = NEW(Blend *, hole->count);
    for (size_t row = 0; row < hole->count; row++)
        results[row] = result_at(painter, hole->points[row]);
    misbinding_salvage(painter->misbinding, (IndexList){hole->points, hole->count}, results);
    free((void *)results);
}

static void paint_holes(Painter *painter)
{
    const Surface *surface = painter->surface;
    bool *open = NEW(bool, surface->count);
    uint32_t *piece = NEW(uint32_t, surface->count), count = 0;
    for (size_t point = 0; point < surface->count; point++) {
        open[point] = painter->source[point] == NO_VERTEX;
        painter->blend_number[point] = open[point] ? count++ : 0;
    }
    painter->blends = NEW(Blend, count);
    for (uint32_t point = 0; point < surface->count; point++) {
        if (!open[point])
            continue;
        Hole hole = {piece, surface_take_piece(surface, point, open, piece)};
        find_rim(painter, &hole);
        bool is_solved = hole.rim_count > 0 || !paint_loose_piece(painter, &hole);
        if (is_solved)
            solve_hole(painter, &hole);
        if (painter->misbinding)
            salvage_hole(painter, &hole);
        if (hole.rim_count == 0 && !(is_solved && painter->guide->is_mirror)) {
            keep_to_one_finger(painter, &hole);
            if (is_solved)
                keep_rigid(painter, &hole);
        }
        free(hole.rim);
        free(hole.nodes);
    }
    free(open);
    free(piece);
}

/* A vertex takes a sound copy's weights before all else, so that the seam stays shut. */
static void draft_vertex(const Painter *painter, size_t vertex, Draft *draft)
{
    uint32_t point = painter->surface->weld.group_of[vertex], source = painter->source[point];
    size_t count =
        painter->blame[vertex] == BLAME_BIT(BLAME_SUM) ? kept_weights(painter, vertex) : 0;
    if (count == 0 && source != NO_VERTEX)
        count = kept_weights(painter, source);
    const Blend *blend = source == NO_VERTEX ? result_at(painter, point) : NULL;
    for (; blend && count < (size_t)blend->count; count++)
        painter->scratch[count] = (Influence){0, blend->nodes[count], blend->weights[count]};
    draft_set(draft, vertex, painter->scratch, count);
}

void repair_inpaint(const Surface *surface, const Guide *guide, const uint16_t *blame,
                    const Misbinding *misbinding, Draft *draft)
{
    const Body *body = surface->character->body;
    Painter painter = {surface,
                       guide,
                       blame,
                       misbinding,
                       NEW(Influence, body->binding_count + BLEND_MAX),
                       NEW(uint32_t, surface->count),
                       NEW(uint32_t, surface->count),
                       .row_of = NEW(uint32_t, surface->count),
                       .node_seen = NEW(bool, body->node_count)};
    painter.lever_cm =
        skin_check_limit(skin_check_of("skin.lever")->check, surface->character, AT_REST);
    for (size_t point = 0; point < surface->count; point++) {
        IndexList members = weld_members(&surface->weld, point);
        uint32_t *source = &painter.source[point];
        *source = NO_VERTEX;
        FOR_EACH (const uint32_t, v, members.items, members.count)
            if ((*source == NO_VERTEX || (blame[*source] && !blame[*v])) &&
                kept_weights(&painter, *v) > 0)
                *source = *v;
    }
    paint_holes(&painter);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (blame[vertex])
            draft_vertex(&painter, vertex, draft);
    nearest_free(&painter.healthy);
    free(painter.scratch);
    free(painter.source);
    free(painter.blend_number);
    free(painter.blends);
    free(painter.row_of);
    free(painter.node_seen);
}
