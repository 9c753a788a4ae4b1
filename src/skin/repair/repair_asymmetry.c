/* Where the two sides are painted differently, which of them is wrong. The other side may have a
 * fault of its own, which must not be copied. */
#include "base/memory.h"
#include "skin/repair/repair_misbinding.h"
#include "skin/repair/repair_region.h"

/* At size 1, a difference from the mirror image that would be seen. */
static const double visible_cm = 0.5;

typedef struct Sides {
    const Surface *surface;
    const Guide *skeleton;
    const Mirror *mirror;
    const uint16_t *faults;
    bool *is_bare; /* for each group */
    bool is_faulty[HAND_RIGHT + 1];
} Sides;

/* What a vertex does about its mirror image's weights. */
typedef enum Choice {
    KEEPS_OWN,
    TAKES_IF_JOINED, /* to a fault, by others that take theirs */
    TAKES,
} Choice;

static void find_faulty_sides(Sides *sides, const bool *seeds)
{
    const Character *character = sides->surface->character;
    for (uint32_t point = 0; point < sides->surface->count; point++) {
        int blamed = character->placements[surface_vertex(sides->surface, point)].blamed;
        if (seeds[point] && sides->skeleton->arm_of[point])
            sides->is_faulty[sides->skeleton->arm_of[point]->hand.side] = true;
        else if (seeds[point] && blamed != NO_NODE && character_moves_node(character, blamed))
            sides->is_faulty[character->joints[character->joint_of_node[blamed]].side] = true;
    }
}

/* Whether its mirror image fits the skeleton better than the vertex does. */
static bool is_worse_than_twin(const Sides *sides, uint32_t vertex)
{
    const Surface *surface = sides->surface;
    const Placement *placements = surface->character->placements;
    uint32_t point = surface->weld.group_of[vertex];
    const Blend *due = guide_at(sides->skeleton, point);
    return due ? guide_gap_cm(sides->skeleton, surface, vertex) >
                     blends_gap_cm(surface, point, &sides->mirror->guide.blends[point], due)
               : placements[vertex].harm_cm >
                     placements[surface_vertex(surface, sides->mirror->twin_of[point])].harm_cm;
}

/* A trunk is seldom painted alike on both sides, so there only what an arm drags is in question. */
static bool has_stray_weight(const Character *character, uint32_t vertex, const Blend *mirrored)
{
    InfluenceList list = body_influences(character->body, vertex);
    FOR_EACH (const Influence, one, list.items, list.count)
        if (character_moves_node(character, one->node) && !(blend_weight(mirrored, one->node) > 0))
            return true;
    return character->placements[vertex].blamed != NO_NODE;
}

/* Whether it follows a faulty side's forearm or hand, as its mirror image does not. */
static bool is_dragged(const Sides *sides, uint32_t vertex, const Blend *mirrored)
{
    const Character *character = sides->surface->character;
    InfluenceList list = body_influences(character->body, vertex);
    FOR_EACH (const Influence, one, list.items, list.count) {
        const Joint *joint = character_joint_at(character, one->node);
        if (joint && sides->is_faulty[joint->side] && joint->role != ROLE_COLLARBONE &&
            joint->role != ROLE_SHOULDER && !(blend_weight(mirrored, one->node) > 0))
            return true;
    }
    return false;
}

/* Whether its mirror image gives it to a bone of a faulty side that has lost all its skin. */
static bool is_owed_to_bare(const Sides *sides, uint32_t point)
{
    const Character *character = sides->surface->character;
    const Blend *mirrored = &sides->mirror->guide.blends[point];
    for (int i = 0; sides->mirror->is_exact[point] && i < mirrored->count; i++) {
        int group = group_of_node(character, mirrored->nodes[i]);
        if (sides->is_bare[group] && sides->is_faulty[character->joints[group].side])
            return true;
    }
    return false;
}

/* The edge of a fault passes every check, so a twin on a faulty arm gets no benefit of the doubt.
 */
static bool is_twin_trusted(const Sides *sides, uint32_t vertex, uint32_t twin)
{
    const Placement *placements = sides->surface->character->placements;
    const Placement *other = &placements[surface_vertex(sides->surface, twin)];
    const HandGuide *arm = sides->skeleton->arm_of[twin];
    return !(arm && sides->is_faulty[arm->hand.side]) &&
           (is_well_placed(other) || other->share < placements[vertex].share);
}

/* A loose piece that is misbound whole tears nowhere, so what is plainly wrong in a faulty arm
 * need not be joined to a fault. */
static Choice choose(const Sides *sides, uint32_t vertex)
{
    const Character *character = sides->surface->character;
    const Mirror *mirror = sides->mirror;
    uint32_t point = sides->surface->weld.group_of[vertex], twin = mirror->twin_of[point];
    double gap_cm = twin == NO_VERTEX ? 0 : guide_gap_cm(&mirror->guide, sides->surface, vertex);
    if (!(gap_cm > MIRROR_ALIKE_CM * character->size))
        return KEEPS_OWN;
    bool is_owed = is_owed_to_bare(sides, point);
    if (is_owed != is_owed_to_bare(sides, twin))
        return is_owed ? TAKES : KEEPS_OWN;
    const HandGuide *arm = sides->skeleton->arm_of[point];
    const Blend *mirrored = &mirror->guide.blends[point];
    if (!arm && !sides->faults[vertex] && !has_stray_weight(character, vertex, mirrored))
        return KEEPS_OWN;
    bool is_worse = is_worse_than_twin(sides, vertex);
    if (!is_worse && !is_twin_trusted(sides, vertex, twin))
        return KEEPS_OWN;
    bool is_plain =
        mirror->is_exact[point] && gap_cm > visible_cm * character->size &&
        (arm ? sides->is_faulty[arm->hand.side] && is_worse : is_dragged(sides, vertex, mirrored));
    return is_plain ? TAKES : TAKES_IF_JOINED;
}

uint16_t *region_unlike_mirror(const Surface *surface, const Guide *skeleton, const Mirror *mirror,
                               const uint16_t *faults)
{
    size_t vertex_count = surface->character->body->vertex_count;
    Sides sides = {surface, skeleton, mirror, faults, bare_groups(surface->character)};
    bool *seeds = mirror_sound_twins(mirror, surface, faults), *open = NEW(bool, surface->count);
    bool *differs = NEW(bool, vertex_count);
    find_faulty_sides(&sides, seeds);
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        Choice choice = choose(&sides, vertex);
        differs[vertex] = choice != KEEPS_OWN;
        open[surface->weld.group_of[vertex]] |= differs[vertex];
        seeds[surface->weld.group_of[vertex]] |= choice == TAKES;
    }
    uint16_t *region = NEW(uint16_t, vertex_count);
    uint32_t *piece = NEW(uint32_t, surface->count);
    for (uint32_t point = 0; point < surface->count; point++) {
        size_t count =
            seeds[point] && open[point] ? surface_take_piece(surface, point, open, piece) : 0;
        for (size_t i = 0; i < count; i++) {
            IndexList members = weld_members(&surface->weld, piece[i]);
            FOR_EACH (const uint32_t, vertex, members.items, members.count)
                region[*vertex] = differs[*vertex] ? region_blame(faults[*vertex]) : 0;
        }
    }
    free(sides.is_bare);
    free(seeds);
    free(open);
    free(differs);
    free(piece);
    return region;
}
