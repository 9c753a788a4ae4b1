/* Weights from another file: which skin takes part, and whether that file fits at all. */
#include "base/memory.h"
#include "skin/repair/transfer_stages.h"

/* At size 1: a point that differs by this much for each radian, and by its gap besides, starts a
 * patch that is replaced. */
static const double plain_cm = 0.1;
/* At size 1: a piece is in the source too if most of it lies this close. */
static const double same_surface_cm = 0.3;
/* Of the skin on the arms' bones that the source has. With less matched it is another creature. */
static const double least_matched_share = 0.75;

typedef struct PieceTally {
    size_t count, close_count, sheath_count;
    size_t foreign_count; /* that follow other bones than the source there does */
    bool is_astray;
} PieceTally;

/* A piece that the source lacks takes part if it is worn on an arm and bends, or is plainly wrong.
 * So hair, a sword and a sound bracer do not. */
static bool takes_part(const PieceTally *piece, const Placement *placement)
{
    if (2 * piece->close_count > piece->count)
        return true;
    return !placement->is_prop && (piece->is_astray || 2 * piece->foreign_count > piece->count ||
                                   (piece->sheath_count > 0 && !placement->is_rigid));
}

static bool follows_other_bones(const Transfer *transfer, size_t point)
{
    static const double least_share = 0.25;
    const Surface *surface = &transfer->target->surface;
    uint32_t vertex = surface_vertex(surface, point);
    Blend offer = transfer_offer(transfer, vertex);
    int heaviest = body_heaviest_node(surface->character->body, vertex);
    return offer.count > 0 && heaviest != NO_NODE &&
           blend_weight(&offer, transfer->stand_ins[heaviest]) < least_share;
}

static void drop_foreign_pieces(Transfer *transfer)
{
    const Character *character = transfer->target->surface.character;
    size_t count = transfer->target->surface.count;
    PieceTally *pieces = NEW(PieceTally, character->body->vertex_count);
    for (size_t point = 0; point < count; point++) {
        const Placement *placement =
            &character->placements[surface_vertex(&transfer->target->surface, point)];
        const Match *match = &transfer->matches[point];
        PieceTally *piece = &pieces[placement->piece];
        piece->count++;
        piece->close_count +=
            match->fit >= FIT_MATCHED && match->gap_cm < same_surface_cm * character->size;
        piece->sheath_count += placement->is_sheath;
        piece->foreign_count += placement->is_sheath && follows_other_bones(transfer, point);
        piece->is_astray |= is_misplaced(placement);
    }
    for (size_t point = 0; point < count; point++) {
        const Placement *placement =
            &character->placements[surface_vertex(&transfer->target->surface, point)];
        if (!takes_part(&pieces[placement->piece], placement))
            transfer->matches[point].fit = FIT_NONE;
    }
    free(pieces);
}

/* Counts the arms' skin, and gives the share that is matched of what the source has bones for. */
static double count_matches(const Transfer *transfer, TransferSummary *summary)
{
    const Character *character = transfer->target->surface.character;
    double due = 0, found = 0;
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        const Placement *placement = &character->placements[vertex];
        bool has_arms = character->hands.count > 0;
        if ((has_arms && placement->zone == ZONE_ELSEWHERE) ||
            body_is_rigid(character->body, vertex))
            continue;
        const Match *match = &transfer->matches[transfer->target->surface.weld.group_of[vertex]];
        bool is_matched = match->fit >= FIT_MATCHED;
        summary->gap_cm += is_matched ? match->gap_cm : 0;
        summary->compared_count += is_matched;
        summary->unmatched_count += !is_matched;
        bool is_due = !has_arms || (placement->is_sheath && !placement->is_prop &&
                                    transfer->stand_ins[placement->home] == placement->home);
        due += is_due;
        found += is_due && is_matched;
    }
    summary->gap_cm /= fmax((double)summary->compared_count, 1);
    return due > 0 ? found / due : summary->compared_count > 0;
}

static void list_lacking(const Transfer *transfer, TransferSummary *summary)
{
    const Character *character = transfer->target->surface.character;
    const Body *body = character->body;
    bool *has_skin = NEW(bool, body->node_count);
    FOR_EACH (const Influence, one, body->influences, body->influence_start[body->vertex_count])
        has_skin[one->node] = body->nodes[one->node].is_joint;
    for (int node = 0; node < (int)body->node_count; node++)
        if (has_skin[node] && character_moves_node(character, node) &&
            transfer->stand_ins[node] != node)
            *APPEND(summary->lacking, summary->lacking_count) = node;
    free(has_skin);
}

/* A point is chosen with any of its vertices, so that no seam opens. A new array. */
static bool *mark_chosen(const Transfer *transfer, const bool *only)
{
    const Surface *surface = &transfer->target->surface;
    bool *is_chosen = NEW(bool, surface->count);
    for (uint32_t vertex = 0; vertex < surface->character->body->vertex_count; vertex++) {
        Blend offer = transfer_offer(transfer, vertex);
        bool *mark = &is_chosen[surface->weld.group_of[vertex]];
        *mark |= only[vertex];
        for (int i = 0; i < offer.count; i++)
            *mark |= surface->character->node_is_chosen[offer.nodes[i]];
    }
    return is_chosen;
}

static void paint_differences(const Transfer *transfer, const bool *only, Draft *draft,
                              uint16_t *region)
{
    const Surface *surface = &transfer->target->surface;
    Difference *differences = transfer_differences(transfer, only != NULL);
    bool *changed = NEW(bool, surface->count);
    for (size_t point = 0; point < surface->count; point++)
        changed[point] = differences[point].sure_cm >
                         plain_cm * surface->character->size + transfer->matches[point].gap_cm;
    transfer_grow(transfer, differences, changed);
    if (only) {
        bool *is_chosen = mark_chosen(transfer, only);
        for (size_t point = 0; point < surface->count; point++)
            changed[point] &= is_chosen[point];
        free(is_chosen);
    }
    transfer_paint(transfer, changed, draft, region);
    free(changed);
    free(differences);
}

static bool match_and_paint(Transfer *transfer, const bool *only, Draft *draft, uint16_t *region,
                            TransferSummary *summary, Error *error)
{
    const Surface *surface = &transfer->target->surface;
    const Body *body = surface->character->body;
    bool *is_skinned = NEW(bool, surface->count);
    for (size_t point = 0; point < surface->count; point++)
        is_skinned[point] = !body_is_rigid(body, surface_vertex(&transfer->target->surface, point));
    transfer_match(transfer, is_skinned);
    free(is_skinned);
    double share = count_matches(transfer, summary);
    if (share < least_matched_share)
        return error_set(error,
                         "laid on the skeleton of %s, it matches only %.0f%% of the arms' skin; "
                         "name an earlier export, or a body of the same shape",
                         body->path, 100 * share);
    drop_foreign_pieces(transfer);
    list_lacking(transfer, summary);
    paint_differences(transfer, only, draft, region);
    return true;
}

static bool shares_hand(const Character *character, const Character *other, const int *pairs)
{
    FOR_EACH (const Hand, hand, other->hands.items, other->hands.count)
        if (transfer_paired_hand(character, pairs, hand))
            return true;
    return false;
}

bool transfer_from(const Character *character, const Character *other, const bool *only,
                   Draft *draft, uint16_t *region, TransferSummary *summary, Error *error)
{
    int *pairs = transfer_pair_bones(character, other);
    bool lacks_hand = character->hands.count > 0 && !shares_hand(character, other, pairs);
    Vec3 *other_cm = lacks_hand ? NULL : transfer_fit(character, other, pairs);
    if (!other_cm) {
        free(pairs);
        return error_set(error,
                         "--from: %s: has %s in common with %s; name an earlier export, or a "
                         "base body",
                         other->body->path, lacks_hand ? "no hand" : "too few bones",
                         character->body->path);
    }
    bool *gives = NEW(bool, other->body->vertex_count);
    for (size_t vertex = 0; vertex < other->body->vertex_count; vertex++) {
        bool is_placed = vec3_is_finite(other_cm[vertex]);
        gives[vertex] = is_placed && !body_is_rigid(other->body, vertex);
        other_cm[vertex] = is_placed ? other_cm[vertex] : other->bind.vertices_cm[vertex];
    }
    int *heirs = transfer_heirs(character, other, pairs);
    Shape target = shape_of(character, transfer_bound_vertices(character));
    Shape source = shape_of(other, other_cm);
    Transfer transfer = transfer_new(&target, &source, heirs, gives);
    bool ok = match_and_paint(&transfer, only, draft, region, summary, error) ||
              error_at(error, "--from: %s", other->body->path);
    transfer_free(&transfer);
    shape_free(&target);
    shape_free(&source);
    free(heirs);
    free(gives);
    free(pairs);
    return ok;
}
