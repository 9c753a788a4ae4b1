/* Which points change, and their new weights. One solve for each bone both inpaints and smooths: a
 * matched point is held to its match, the more loosely the farther off it stands, and an unmatched
 * one only to its neighbours. The fill is harmonic, where the paper's is also biharmonic, so it
 * never overshoots into negative weights. */
#include "base/memory.h"
#include "skin/repair/transfer_stages.h"

/* At size 1: a patch that differs ends where it differs by less, and its rim is this wide. */
static const double faint_cm = 0.02, rim_cm = 1.5;
/* At size 1: a match that is this close is taken as it is. Others are smoothed over this share of
 * their gap, which evens out the jumps of a closest point in a crease. */
static const double tight_cm = 0.3, blur_share = 0.5;
/* Less is the solver's own error. */
static const double least_solved_weight = 1e-4;

static bool is_astray(const Transfer *transfer, uint32_t point)
{
    const Character *character = transfer->target->surface.character;
    uint32_t vertex = surface_vertex(&transfer->target->surface, point);
    return is_misplaced(&character->placements[vertex]) ||
           !body_is_weighted(character->body, vertex);
}

/* Unmatched skin has nothing to be compared with, so it goes as the matched skin round it does. */
static void add_enclosed(const Transfer *transfer, bool *changed)
{
    static const double enclosing_share = 0.3;
    const Surface *surface = &transfer->target->surface;
    bool *open = NEW(bool, surface->count);
    uint32_t *hole = NEW(uint32_t, surface->count);
    for (uint32_t point = 0; point < surface->count; point++) {
        Fit fit = transfer->matches[point].fit;
        open[point] = fit == FIT_OVER || (fit == FIT_NONE && is_astray(transfer, point));
    }
    for (uint32_t start = 0; start < surface->count; start++) {
        size_t count = open[start] ? surface_take_piece(surface, start, open, hole) : 0;
        double rim = 0, changed_rim = 0;
        bool has_astray = false;
        FOR_EACH (const uint32_t, point, hole, count) {
            has_astray |= is_astray(transfer, *point);
            IndexList around = weld_neighbours(&surface->graph, *point);
            FOR_EACH (const uint32_t, next, around.items, around.count) {
                bool is_matched = transfer->matches[*next].fit >= FIT_MATCHED;
                rim += is_matched;
                changed_rim += is_matched && changed[*next];
            }
        }
        if (changed_rim > (has_astray ? 0 : enclosing_share * rim))
            FOR_EACH (const uint32_t, point, hole, count)
                changed[*point] = true;
    }
    free(open);
    free(hole);
}

void transfer_grow(const Transfer *transfer, const Difference *differences, bool *changed)
{
    const Surface *surface = &transfer->target->surface;
    double size = surface->character->size;
    bool *open = NEW(bool, surface->count);
    uint32_t *patch = NEW(uint32_t, surface->count);
    for (size_t point = 0; point < surface->count; point++)
        open[point] = changed[point] || differences[point].sure_cm > faint_cm * size;
    for (uint32_t start = 0; start < surface->count; start++) {
        size_t count =
            changed[start] && open[start] ? surface_take_piece(surface, start, open, patch) : 0;
        FOR_EACH (const uint32_t, point, patch, count)
            changed[*point] = true;
    }
    free(open);
    free(patch);
    bool *near = memory_copy(changed, surface->count, sizeof(bool));
    surface_widen(surface, rim_cm * size, near);
    for (size_t point = 0; point < surface->count; point++)
        changed[point] |= near[point] && differences[point].cm > faint_cm * size;
    add_enclosed(transfer, changed);
    free(near);
}

typedef struct Painter {
    const Transfer *transfer;
    const bool *changed;
    bool *is_solved; /* for each point */
    uint32_t *row_of;
    Draft *draft;
    uint16_t *region;
} Painter;

static void draft_vertex(const Painter *painter, uint32_t vertex, const Blend *offer, Blame how)
{
    const Transfer *transfer = painter->transfer;
    const Body *body = transfer->target->surface.character->body;
    Blend blend = transfer_keep_own_bones(transfer, vertex, offer);
    Influence weights[BLEND_MAX];
    for (int i = 0; i < blend.count; i++)
        weights[i] = (Influence){0, blend.nodes[i], blend.weights[i]};
    InfluenceList own = body_influences(body, vertex), new = {weights, (size_t)blend.count};
    /* The sound side of a seam stays bit for bit. */
    if (offer->count == 0 ||
        (influences_shared(own, new) > 1 - 1e-6 && !transfer_is_stored_badly(body, vertex)))
        return;
    draft_set(painter->draft, vertex, weights, new.count);
    painter->region[vertex] = BLAME_BIT(how);
}

/* A pull on one row of a patch toward some weights. */
typedef struct Pull {
    size_t row;
    double stiffness;
    Blend toward;
} Pull;

static Pull *find_pulls(const Painter *painter, const uint32_t *points, size_t rows, size_t *count)
{
    const Transfer *transfer = painter->transfer;
    const Surface *surface = &transfer->target->surface;
    Pull *pulls = NULL;
    for (size_t row = 0; row < rows; row++) {
        uint32_t point = points[row];
        const Match *match = &transfer->matches[point];
        if (match->fit == FIT_MATCHED)
            *APPEND(pulls, *count) =
                (Pull){row, laplacian_hold(surface, point, blur_share * match->gap_cm),
                       transfer_offer(transfer, surface_vertex(&transfer->target->surface, point))};
        IndexList around = weld_neighbours(&surface->graph, point);
        FOR_EACH (const uint32_t, next, around.items, around.count) {
            if (painter->is_solved[*next])
                continue;
            uint32_t vertex = surface_vertex(&transfer->target->surface, *next);
            Pull pull = {row, laplacian_stiffness(surface, point, *next)};
            if (painter->changed[*next])
                pull.toward = transfer_offer(transfer, vertex);
            else
                blend_add_vertex(&pull.toward, surface->character->body, vertex, 1);
            if (pull.toward.count > 0)
                *APPEND(pulls, *count) = pull;
        }
    }
    return pulls;
}

static void solve_patch(const Painter *painter, const uint32_t *points, size_t rows, Blend *blends)
{
    const Surface *surface = &painter->transfer->target->surface;
    size_t count = 0, node_count = surface->character->body->node_count;
    Pull *pulls = find_pulls(painter, points, rows, &count);
    if (count == 0)
        return;
    double *hold = NEW(double, rows), *weights = NEW(double, rows);
    bool *is_pulled = NEW(bool, node_count);
    FOR_EACH (const Pull, pull, pulls, count) {
        hold[pull->row] += pull->stiffness;
        for (int i = 0; i < pull->toward.count; i++)
            is_pulled[pull->toward.nodes[i]] = true;
    }
    Laplacian *laplacian = laplacian_new(surface, points, rows, hold, painter->row_of);
    for (int node = 0; node < (int)node_count; node++) {
        if (!is_pulled[node])
            continue;
        double *load = NEW(double, rows);
        FOR_EACH (const Pull, pull, pulls, count)
            load[pull->row] += pull->stiffness * blend_weight(&pull->toward, node);
        laplacian_solve(laplacian, load, weights);
        for (size_t row = 0; row < rows; row++)
            if (weights[row] > least_solved_weight)
                blend_add(&blends[row], node, weights[row]);
        free(load);
    }
    laplacian_free(laplacian);
    free(is_pulled);
    free(hold);
    free(weights);
    free(pulls);
}

static void paint_patch(const Painter *painter, const uint32_t *points, size_t rows)
{
    const Transfer *transfer = painter->transfer;
    Blend *blends = NEW(Blend, rows);
    solve_patch(painter, points, rows, blends);
    for (size_t row = 0; row < rows; row++) {
        bool is_matched = transfer->matches[points[row]].fit == FIT_MATCHED;
        IndexList members = weld_members(&transfer->target->surface.weld, points[row]);
        FOR_EACH (const uint32_t, vertex, members.items, members.count)
            draft_vertex(painter, *vertex, &blends[row],
                         is_matched ? BLAME_MATCHED : BLAME_INPAINTED);
    }
    free(blends);
}

void transfer_paint(const Transfer *transfer, const bool *changed, Draft *draft, uint16_t *region)
{
    const Surface *surface = &transfer->target->surface;
    Painter painter = {transfer, changed, NEW(bool, surface->count), NEW(uint32_t, surface->count),
                       draft,    region};
    for (size_t point = 0; point < surface->count; point++) {
        const Match *match = &transfer->matches[point];
        painter.is_solved[point] =
            changed[point] &&
            (match->fit < FIT_MATCHED || match->gap_cm > tight_cm * surface->character->size);
    }
    for (uint32_t vertex = 0; vertex < surface->character->body->vertex_count; vertex++) {
        uint32_t point = surface->weld.group_of[vertex];
        if (!changed[point] || painter.is_solved[point])
            continue;
        Blend offer = transfer_offer(transfer, vertex);
        draft_vertex(&painter, vertex, &offer, BLAME_MATCHED);
    }
    bool *open = memory_copy(painter.is_solved, surface->count, sizeof(bool));
    uint32_t *patch = NEW(uint32_t, surface->count);
    for (uint32_t start = 0; start < surface->count; start++)
        if (open[start])
            paint_patch(&painter, patch, surface_take_piece(surface, start, open, patch));
    free(open);
    free(patch);
    free(painter.is_solved);
    free(painter.row_of);
}
