#include "skin/repair/repair_methods.h"

#include <string.h>

#include "base/memory.h"
#include "skin/repair/repair_misbinding.h"
#include "skin/repair/repair_region.h"
#include "skin/repair/transfer.h"

/* At size 1. The first takes in one ring of neighbours. */
static const double narrow_margin_cm = 0.01, margin_cm = 1.5, wide_margin_cm = 5;

void workpiece_init(Workpiece *piece, const Character *character, const uint16_t *faults)
{
    piece->faults = faults;
    surface_init(&piece->surface, character, faults);
    guide_init(&piece->skeleton, &piece->surface, false);
    mirror_init(&piece->mirror, &piece->surface, &piece->skeleton);
}

void workpiece_free(Workpiece *piece)
{
    mirror_free(&piece->mirror);
    guide_free(&piece->skeleton);
    surface_free(&piece->surface);
}

static size_t vertex_count(const Workpiece *piece)
{
    return piece->surface.character->body->vertex_count;
}

static uint16_t *inpaint(const Workpiece *piece, const Guide *guide, uint16_t *region, Draft *draft)
{
    repair_inpaint(&piece->surface, guide, region, NULL, draft);
    return region;
}

/* The other side, unless it has faults where the region lies, or is in the region itself, or has
 * just the weights that are to go. */
static const Guide *guide_for(const Workpiece *piece, const uint16_t *region)
{
    const Surface *surface = &piece->surface;
    unsigned bits = ~BLAME_BIT(BLAME_SUM);
    bool *inside = surface_points_with(surface, region, bits);
    bool *faulty = surface_points_with(surface, piece->faults, bits);
    bool is_sound = piece->mirror.guide.is_mirror, differs = false;
    for (size_t point = 0; point < surface->count; point++) {
        uint32_t twin = piece->mirror.twin_of[point];
        is_sound &= !inside[point] || twin == NO_VERTEX || !(inside[twin] || faulty[twin]);
        differs |= inside[point] &&
                   guide_gap_cm(&piece->mirror.guide, surface, surface_vertex(surface, point)) >
                       MIRROR_ALIKE_CM * surface->character->size;
    }
    free(inside);
    free(faulty);
    return is_sound && differs ? &piece->mirror.guide : &piece->skeleton;
}

static uint16_t *repaint(const Workpiece *piece, uint16_t *region, Draft *draft)
{
    return inpaint(piece, guide_for(piece, region), region, draft);
}

static uint16_t *repaint_blamed(const Workpiece *piece, unsigned bits, Draft *draft)
{
    uint16_t *region = NEW(uint16_t, vertex_count(piece));
    for (size_t vertex = 0; vertex < vertex_count(piece); vertex++)
        region[vertex] = (uint16_t)(piece->faults[vertex] & bits);
    return repaint(piece, region, draft);
}

uint16_t *draft_chosen(const Workpiece *piece, Draft *draft)
{
    return repaint_blamed(piece, BLAME_BIT(BLAME_CHOSEN), draft);
}

static uint16_t *draft_stored(const Workpiece *piece, Draft *draft)
{
    return repaint_blamed(piece, BLAMES_STORED, draft);
}

static uint16_t *draft_untrusted(const Workpiece *piece, Draft *draft)
{
    return repaint_blamed(piece, BLAMES_UNTRUSTED, draft);
}

static uint16_t *draft_swaps(const Workpiece *piece, Draft *draft)
{
    return repair_swap_groups(&piece->surface, &piece->skeleton, piece->faults, draft);
}

/* Only where the vertices mirror too. Elsewhere the other side differs a little all over. */
static uint16_t *draft_mirror(const Workpiece *piece, Draft *draft)
{
    static const double least_exact_share = 0.7;
    if (!piece->mirror.is_painted_alike)
        return NEW(uint16_t, vertex_count(piece));
    uint16_t *region =
        region_unlike_mirror(&piece->surface, &piece->skeleton, &piece->mirror, piece->faults);
    double count = 0, exact = 0;
    for (size_t vertex = 0; vertex < vertex_count(piece); vertex++) {
        count += region[vertex] != 0;
        exact += region[vertex] && piece->mirror.is_exact[piece->surface.weld.group_of[vertex]];
    }
    if (exact < least_exact_share * count)
        memset(region, 0, vertex_count(piece) * sizeof *region);
    return inpaint(piece, &piece->mirror.guide, region, draft);
}

static uint16_t *draft_seams(const Workpiece *piece, Draft *draft)
{
    return repaint(piece, region_of_seams(&piece->surface, &piece->skeleton, piece->faults), draft);
}

/* Takes the seeds. */
static uint16_t *rebind(const Workpiece *piece, const Guide *guide, bool *seeds, Draft *draft)
{
    Misbinding misbinding;
    misbinding_init(&misbinding, &piece->surface, guide, piece->mirror.twin_nodes, piece->faults,
                    seeds);
    repair_inpaint(&piece->surface, guide, misbinding.region, &misbinding, draft);
    uint16_t *region = memory_copy(misbinding.region, vertex_count(piece), sizeof(uint16_t));
    misbinding_free(&misbinding);
    free(seeds);
    return region;
}

static bool *faulty_points(const Workpiece *piece)
{
    return surface_points_with(&piece->surface, piece->faults, ~BLAME_BIT(BLAME_SUM));
}

static uint16_t *draft_patches_by_mirror(const Workpiece *piece, Draft *draft)
{
    return rebind(piece, &piece->mirror.guide,
                  mirror_sound_twins(&piece->mirror, &piece->surface, piece->faults), draft);
}

static uint16_t *draft_patches(const Workpiece *piece, Draft *draft)
{
    return rebind(piece, &piece->skeleton, faulty_points(piece), draft);
}

static uint16_t *repaint_round(const Workpiece *piece, double distance_cm, Draft *draft)
{
    return repaint(piece, region_round_faults(&piece->surface, piece->faults, distance_cm), draft);
}

/* Noise leaves some vertices right by chance, and nothing of the painting to keep. */
static uint16_t *draft_noise(const Workpiece *piece, Draft *draft)
{
    const Placement *placements = piece->surface.character->placements;
    uint16_t *noisy = NEW(uint16_t, vertex_count(piece));
    size_t noisy_count = 0, count = 0;
    for (size_t vertex = 0; vertex < vertex_count(piece); vertex++) {
        noisy[vertex] = piece->faults[vertex] & BLAME_BIT(BLAME_SHRED) ? piece->faults[vertex] : 0;
        count += noisy[vertex] != 0;
        noisy_count += noisy[vertex] && placements[vertex].is_noisy;
    }
    uint16_t *region = 2 * noisy_count > count
                           ? region_round_faults(&piece->surface, noisy, margin_cm)
                           : NEW(uint16_t, vertex_count(piece));
    free(noisy);
    return repaint(piece, region, draft);
}

static uint16_t *draft_faults(const Workpiece *piece, Draft *draft)
{
    return repaint_round(piece, narrow_margin_cm, draft);
}

static uint16_t *draft_margin(const Workpiece *piece, Draft *draft)
{
    return repaint_round(piece, margin_cm, draft);
}

static uint16_t *draft_wide_margin(const Workpiece *piece, Draft *draft)
{
    return repaint_round(piece, wide_margin_cm, draft);
}

/* Where the skeleton says little of the skin, as in a skirt or a toy, the weights are only evened
 * out. */
static uint16_t *smooth_round(const Workpiece *piece, double distance_cm, Draft *draft)
{
    Guide none = piece->skeleton;
    none.blends = NEW(Blend, piece->surface.count);
    uint16_t *region = inpaint(
        piece, &none, region_round_faults(&piece->surface, piece->faults, distance_cm), draft);
    free(none.blends);
    return region;
}

static uint16_t *draft_smoothed(const Workpiece *piece, Draft *draft)
{
    return smooth_round(piece, narrow_margin_cm, draft);
}

static uint16_t *draft_widely_smoothed(const Workpiece *piece, Draft *draft)
{
    return smooth_round(piece, wide_margin_cm, draft);
}

/* Hands weight to the bone that the skin lies on, no more than makes it well placed. Harm is
 * continuous, so this fades out towards the skin that was well placed already. */
static uint16_t *draft_homeward(const Workpiece *piece, Draft *draft)
{
    static const double kept_share = 0.45;
    const Character *character = piece->surface.character;
    uint16_t *region = region_ill_placed(&piece->surface, piece->faults);
    Influence *weights = NEW(Influence, character->body->binding_count + 1);
    for (size_t vertex = 0; vertex < vertex_count(piece); vertex++) {
        const Placement *placement = &character->placements[vertex];
        if (!region[vertex] || placement->home == NO_NODE)
            continue;
        InfluenceList list = body_influences(character->body, vertex);
        double kept = fmin(1, kept_share / placement->share);
        for (size_t i = 0; i < list.count; i++)
            weights[i] = (Influence){0, list.items[i].node, kept * list.items[i].weight};
        weights[list.count] = (Influence){0, placement->home, 1 - kept};
        draft_set(draft, vertex, weights, list.count + 1);
    }
    free(weights);
    return region;
}

static uint16_t *faulty_limbs(const Workpiece *piece, Extent extent)
{
    bool *seeds = faulty_points(piece);
    uint16_t *region =
        region_of_limbs(&piece->surface, &piece->skeleton, piece->faults, seeds, extent);
    free(seeds);
    return region;
}

static uint16_t *draft_blurred(const Workpiece *piece, Draft *draft)
{
    return repaint(piece, faulty_limbs(piece, EXTENT_BLURRED), draft);
}

static uint16_t *draft_hands(const Workpiece *piece, Draft *draft)
{
    return repaint(piece, faulty_limbs(piece, EXTENT_HAND), draft);
}

static uint16_t *draft_arms(const Workpiece *piece, Draft *draft)
{
    return repaint(piece, faulty_limbs(piece, EXTENT_ARM), draft);
}

static uint16_t *join_fingers(const Workpiece *piece, bool only_mittens, Draft *draft)
{
    bool *seeds =
        points_torn_between_fingers(&piece->surface, &piece->skeleton, piece->faults, only_mittens);
    if (!memchr(seeds, true, piece->surface.count)) {
        free(seeds);
        return NEW(uint16_t, vertex_count(piece));
    }
    Guide joined;
    guide_init(&joined, &piece->surface, true);
    uint16_t *region = region_of_joined(&piece->surface, &joined, piece->faults, seeds);
    inpaint(piece, &joined, region, draft);
    guide_free(&joined);
    free(seeds);
    return region;
}

/* A mitten has no fingers to part, so it loses nothing by following one. */
static uint16_t *draft_mittens(const Workpiece *piece, Draft *draft)
{
    return join_fingers(piece, true, draft);
}

/* Fused fingers as one, which costs them their own motion. */
static uint16_t *draft_joined(const Workpiece *piece, Draft *draft)
{
    return join_fingers(piece, false, draft);
}

/* The more of the painting a method throws away, the more it must mend. */
/* clang-format off */
const Method repair_methods[] = {
    {draft_stored, 0.75, NEEDS_STORED_FAULT},
    {draft_layers, 0.6},
    {draft_swaps, 0.85, NEEDS_ANY_FAULT, .is_exact = true},
    {draft_mirror, 0.95, .is_exact = true},
    {draft_seams, 0.95, .is_exact = true},
    {draft_mittens, 0.6},
    {draft_noise, 0.6},
    {draft_blurred, 0.75},
    {draft_patches_by_mirror, 0.4},
    {draft_patches, 0.75},
    {draft_layers, 0.95},
    {draft_untrusted, 0.75},
    {draft_faults, 0.75},
    {draft_margin, 0.6},
    {draft_smoothed, 0.6},
    {draft_homeward, 0.6},
    {draft_wide_margin, 0.5},
    {draft_hands, 0.5},
    {draft_widely_smoothed, 0.25},
    {draft_arms, 0.25},
    {draft_joined, 0.75},
    {0},
};
/* clang-format on */
