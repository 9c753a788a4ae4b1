/* Inpainting only guesses what the artist painted, but a misbound patch often still holds it. A dab
 * of a wrong bone scaled the others down, and they can be scaled up again. Weights that went to the
 * other arm's bones can be handed back. Failing those, the bones that were neither guilty nor
 * robbed keep what they have, and only the rest is shared out as the inpainting says. */
#include "base/memory.h"
#include "skin/repair/repair_misbinding.h"

/* Less than this of the old weights is rounding, and cannot be scaled up. */
static const double least_left = 0.02;
/* A theory fails if it gives a bone less than this share of its due. */
static const double starved_share = 0.3;
/* Of the guilty bones' weight: a bone that is due less is no witness against a theory. */
static const double witness_share = 0.2;

typedef struct Salvage {
    const Misbinding *misbinding;
    IndexList points;
    Blend *const *results;
} Salvage;

/* Gives a point's weights if the theory is true, or false if it has none to give. */
typedef bool Theory(const Salvage *salvage, size_t row, Blend *blend);

static Blend old_weights(const Salvage *salvage, size_t row)
{
    const Surface *surface = salvage->misbinding->surface;
    return blend_of_vertex(surface->character->body,
                           surface_vertex(surface, salvage->points.items[row]));
}

static bool is_guilty(const Salvage *salvage, size_t row, int node)
{
    const Misbinding *misbinding = salvage->misbinding;
    const Character *character = misbinding->surface->character;
    size_t patch = misbinding->patch_of[salvage->points.items[row]];
    return !patch || misbinding->is_guilty[(patch - 1) * group_count(character) +
                                           (size_t)group_of_node(character, node)];
}

static double guilty_weight(const Salvage *salvage, size_t row, const Blend *blend)
{
    double sum = 0;
    for (int i = 0; i < blend->count; i++)
        sum += is_guilty(salvage, row, blend->nodes[i]) ? blend->weights[i] : 0;
    return sum;
}

static bool as_it_was(const Salvage *salvage, size_t row, Blend *blend)
{
    *blend = old_weights(salvage, row);
    return true;
}

static bool undo_dab(const Salvage *salvage, size_t row, Blend *blend)
{
    Blend old = old_weights(salvage, row);
    const Blend *due = salvage->results[row];
    double taken = guilty_weight(salvage, row, &old), owed = guilty_weight(salvage, row, due);
    if (1 - taken < least_left)
        return false;
    for (int i = 0; i < old.count; i++)
        if (!is_guilty(salvage, row, old.nodes[i]))
            blend_add(blend, old.nodes[i], old.weights[i] * (1 - owed) / (1 - taken));
    for (int i = 0; i < due->count; i++)
        if (is_guilty(salvage, row, due->nodes[i]))
            blend_add(blend, due->nodes[i], due->weights[i]);
    return true;
}

static bool undo_crossing(const Salvage *salvage, size_t row, Blend *blend)
{
    Blend old = old_weights(salvage, row);
    for (int i = 0; i < old.count; i++) {
        int twin = salvage->misbinding->twin_nodes[old.nodes[i]];
        bool has_crossed = is_guilty(salvage, row, old.nodes[i]) ||
                           blend_weight(salvage->results[row], twin) >
                               blend_weight(salvage->results[row], old.nodes[i]);
        blend_add(blend, has_crossed ? twin : old.nodes[i], old.weights[i]);
    }
    return true;
}

typedef enum Misfit { MISFIT_STARVED, MISFIT_GLUTTED } Misfit;

/* Marks the groups that the theory leaves with far less than their due, or far more, and gives
 * whether those are too slight to refute it. */
static bool fits(const Salvage *salvage, Theory *theory, Misfit kind, bool *is_misfit)
{
    const Character *character = salvage->misbinding->surface->character;
    size_t count = group_count(character);
    double *given = NEW(double, count), *due = NEW(double, count), taken = 0;
    for (size_t row = 0; row < salvage->points.count; row++) {
        Blend blend = {0}, old = old_weights(salvage, row);
        const Blend *result = salvage->results[row];
        if (!theory(salvage, row, &blend))
            continue;
        taken += guilty_weight(salvage, row, &old);
        for (int i = 0; i < blend.count; i++)
            given[group_of_node(character, blend.nodes[i])] += blend.weights[i];
        for (int i = 0; i < result->count; i++)
            due[group_of_node(character, result->nodes[i])] += result->weights[i];
    }
    double misfit = 0;
    for (size_t group = 0; group < count; group++) {
        is_misfit[group] = kind == MISFIT_STARVED ? given[group] < starved_share * due[group]
                                                  : due[group] < starved_share * given[group];
        if (is_misfit[group])
            misfit += fabs(due[group] - given[group]);
    }
    free(given);
    free(due);
    return misfit < witness_share * taken;
}

static void share_out(const Salvage *salvage, size_t row, const bool *is_starved, Blend *blend)
{
    const Character *character = salvage->misbinding->surface->character;
    Blend old = old_weights(salvage, row), shared = {0};
    const Blend *due = salvage->results[row];
    double pool = 1, owed = 0;
    for (int i = 0; i < old.count; i++)
        if (!is_guilty(salvage, row, old.nodes[i]) &&
            !is_starved[group_of_node(character, old.nodes[i])]) {
            blend_add(blend, old.nodes[i], old.weights[i]);
            pool -= old.weights[i];
        }
    for (int i = 0; i < due->count; i++)
        if (is_guilty(salvage, row, due->nodes[i]) ||
            is_starved[group_of_node(character, due->nodes[i])]) {
            blend_add(&shared, due->nodes[i], due->weights[i]);
            owed += due->weights[i];
        }
    /* Where those bones are due next to nothing, the pool was taken from the others. */
    double theirs = fmin(pool, owed / starved_share);
    blend_add_blend(blend, &shared, theirs / owed);
    blend_add_blend(blend, due, pool - theirs);
}

/* Beside a bone that lost all it had, one that merely has little was painted so. Gives whether
 * there is such a bone, which no dab would leave. */
static bool find_robbed(const Salvage *salvage, bool *is_starved)
{
    const bool *is_bare = salvage->misbinding->is_bare;
    size_t count = group_count(salvage->misbinding->surface->character);
    bool any_is_bare = false;
    fits(salvage, as_it_was, MISFIT_STARVED, is_starved);
    for (size_t group = 0; group < count; group++)
        any_is_bare |= is_starved[group] && is_bare[group];
    for (size_t group = 0; any_is_bare && group < count; group++)
        is_starved[group] &= is_bare[group];
    return any_is_bare;
}

void misbinding_salvage(const Misbinding *misbinding, IndexList points, Blend *const *results)
{
    Salvage salvage = {misbinding, points, results};
    size_t count = group_count(misbinding->surface->character);
    bool *is_starved = NEW(bool, count), *is_misfit = NEW(bool, count);
    bool is_dab =
        !find_robbed(&salvage, is_starved) && fits(&salvage, undo_dab, MISFIT_STARVED, is_misfit);
    Theory *theory = is_dab                                                     ? undo_dab
                     : fits(&salvage, undo_crossing, MISFIT_GLUTTED, is_misfit) ? undo_crossing
                                                                                : NULL;
    for (size_t row = 0; row < points.count; row++) {
        Blend blend = {0};
        if (!theory || !theory(&salvage, row, &blend))
            share_out(&salvage, row, is_starved, &blend);
        *results[row] = blend;
    }
    free(is_starved);
    free(is_misfit);
}
