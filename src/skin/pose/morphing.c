#include "skin/pose/morphing.h"

#include "base/memory.h"
#include "formats/model/format.h"

/* One column of a track, and the target that it means. */
typedef struct Driven {
    Morph *morph;
    const MorphTrack *track;
    size_t column;
} Driven;

/* One of the source's nodes. */
typedef struct SourceNode {
    bool is_used;
    int own;              /* the body's node that it drives */
    MorphTarget *targets; /* for their names; NULL until a track needs them */
    size_t target_count;
} SourceNode;

static Driven *list_driven(const Body *body, Morphs *morphs, const Model *source, const int *driver,
                           const Clip *clip, size_t *count)
{
    SourceNode *nodes = NEW(SourceNode, source->node_count);
    FOR_EACH (const Primitive, primitive, body->primitives, body->primitive_count)
        if (driver[primitive->node] >= 0)
            nodes[driver[primitive->node]] = (SourceNode){true, (int)primitive->node};
    Driven *driven = NULL;
    FOR_EACH (const MorphTrack, track, clip->morph_tracks, clip->morph_track_count) {
        SourceNode *node = &nodes[track->node];
        if (!node->is_used)
            continue;
        if (source != body->model && !node->targets && source->nodes[track->node].mesh != NO_MESH)
            node->targets =
                source->format->list_morphs(source, (size_t)track->node, &node->target_count);
        for (size_t column = 0; column < track->target_count; column++) {
            size_t index = track->first_target + column;
            bool is_named = node->targets && index < node->target_count;
            Morph *morph =
                morphs_find(morphs, node->own, index, is_named ? node->targets[index].name : NULL);
            if (morph)
                *APPEND(driven, *count) = (Driven){morph, track, column};
        }
    }
    for (size_t node = 0; node < source->node_count; node++)
        free(nodes[node].targets);
    free(nodes);
    return driven;
}

static int by_track(const void *a, const void *b)
{
    const Driven *first = a, *second = b;
    if (first->track != second->track)
        return first->track < second->track ? -1 : 1;
    return (first->column > second->column) - (first->column < second->column);
}

static int by_target(const void *a, const void *b)
{
    const Morph *first = ((const Driven *)a)->morph, *second = ((const Driven *)b)->morph;
    if (first->node != second->node)
        return first->node - second->node;
    return first == second ? by_track(a, b) : first->index < second->index ? -1 : 1;
}

/* Of two tracks for one target the later counts, as it does for a bone. */
static size_t drop_overridden(Driven *driven, size_t count)
{
    if (count == 0)
        return 0;
    qsort(driven, count, sizeof *driven, by_target);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || driven[i + 1].morph != driven[i].morph)
            driven[kept++] = driven[i];
    qsort(driven, kept, sizeof *driven, by_track);
    return kept;
}

static bool play(Morphs *morphs, Driven driven, Morphing *morphing, Error *error)
{
    Morph *morph = driven.morph;
    WeightRange range = morph_track_range(driven.track, driven.column);
    double change = fmax(range.most - morph->default_weight, morph->default_weight - range.least);
    /* Keys are floats, and the default is a decimal. */
    if (change <= 1e-7 * fabs(morph->default_weight))
        return true;
    if (!morphs_read(morphs, morph, error))
        return false;
    if (morph->offset_count > 0)
        *APPEND(morphing->items, morphing->count) =
            (PlayedMorph){morph, driven.track, driven.column, range, change};
    if (!morphing->left_out)
        morphing->left_out = text_copy(morph->damage);
    return true;
}

bool morphing_open(const Body *body, Morphs *morphs, const Model *source, const int *driver,
                   const Clip *clip, Morphing *morphing, Error *error)
{
    *morphing = (Morphing){.left_out = text_copy(clip->morph_damage)};
    if (clip->morph_track_count == 0)
        return true;
    size_t count = 0;
    Driven *driven = list_driven(body, morphs, source, driver, clip, &count);
    count = drop_overridden(driven, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = play(morphs, driven[i], morphing, error);
    free(driven);
    return ok;
}

void morphing_free(Morphing *morphing)
{
    free(morphing->items);
    free(morphing->left_out);
    *morphing = (Morphing){0};
}

size_t morphing_weights(const Morphing *morphing, double time_s, MorphWeight *weights)
{
    size_t count = 0;
    FOR_EACH (const PlayedMorph, it, morphing->items, morphing->count) {
        double change =
            morph_track_weight(it->track, it->column, time_s) - it->morph->default_weight;
        if (change != 0)
            weights[count++] = (MorphWeight){it->morph, change};
    }
    return count;
}

double *morphing_reach_cm(const Morphing *morphing, const Body *body)
{
    double *reach_cm = NEW(double, body->vertex_count);
    FOR_EACH (const PlayedMorph, played, morphing->items, morphing->count)
        FOR_EACH (const MorphOffset, it, played->morph->offsets, played->morph->offset_count)
            reach_cm[it->vertex] += played->most_change * vec3_length(it->offset_cm);
    return reach_cm;
}
