#include "skin/checks/suspect_spans.h"

#include "base/memory.h"
#include "skin/faults/stretch.h"

static SpanKind kind_of(const Body *body, SweptEdge span)
{
    if (!are_weighted_alike(body, span.a, span.b))
        return SPAN_BENDING;
    if (vec3_distance(body->bind_cm[span.a], body->bind_cm[span.b]) == 0)
        return SPAN_OF_TWINS;
    return body_influences(body, span.a).count == 1 ? SPAN_RIGID : SPAN_BENDING;
}

static void add_span(SuspectSpans *spans, SweptEdge span, double cap_cm, size_t number)
{
    size_t cap_count = spans->count, number_count = spans->count;
    *APPEND(spans->caps_cm, cap_count) = cap_cm;
    *APPEND(spans->numbers, number_count) = (uint32_t)number;
    *APPEND(spans->items, spans->count) = span;
}

static double limit_of(const Character *character, const char *property)
{
    return skin_check_limit(skin_check_of(property)->check, character, IN_CLIP);
}

void suspect_spans_list(Inspector *inspector, SuspectSpans kinds[SPAN_KIND_COUNT])
{
    const Character *character = inspector->character;
    const Body *body = character->body;
    double most_strain = limit_of(character, "skin.named_poses");
    for (size_t i = 0; i < body->edge_count; i++) {
        Edge ends = body->edges[i];
        if (!body_is_weighted(body, ends.a) || !body_is_weighted(body, ends.b))
            continue;
        SweptEdge span = {ends.a, ends.b,
                          vec3_distance(body->rest_cm[ends.a], body->rest_cm[ends.b]), INFINITY};
        /* A triangle may be in focus although one of its edges is not. */
        double cap_cm = is_held_to_ratio(character, ends.a, ends.b)
                            ? character->thresholds.tear_ratio * span.rest_cm
                            : INFINITY;
        EdgeStretch edge;
        if (stretch_of_edge(character, body->rest_cm, ends, &edge)) {
            cap_cm = fmin(cap_cm, lerp(edge.rest_cm, edge.limit_cm, most_strain));
            span.allowance_cm = edge.is_judged ? edge.limit_cm - edge.rest_cm : INFINITY;
        }
        add_span(&kinds[kind_of(body, span)], span, cap_cm, i);
    }
    const Seams *seams = inspector_seams(inspector);
    double most_gap_cm = limit_of(character, "skin.named_seams");
    for (size_t i = 0; i < seams->count; i++) {
        SeamPair pair = seams->pairs[i];
        if (pair.is_rounded || !focus_holds(character->focus, pair.a, pair.b, pair.b))
            continue;
        SweptEdge span = {pair.a, pair.b,
                          vec3_distance(body->rest_cm[pair.a], body->rest_cm[pair.b]),
                          seam_can_fail(pair) ? character->thresholds.seam_cm : INFINITY};
        add_span(&kinds[kind_of(body, span)], span, span.rest_cm + most_gap_cm,
                 body->edge_count + i);
    }
}

void suspect_spans_free(SuspectSpans *spans)
{
    free(spans->items);
    free(spans->caps_cm);
    free(spans->numbers);
    free(spans->slack_cm);
}

static double room_cm(const SuspectSpans *spans, size_t i, double strain)
{
    return fmin(spans->caps_cm[i] - spans->items[i].rest_cm, strain * spans->items[i].allowance_cm);
}

double suspect_spans_tolerance(const SuspectSpans *spans, double strain)
{
    double least = INFINITY;
    for (size_t i = 0; i < spans->count; i++)
        least = fmin(least, room_cm(spans, i, strain) / spans->items[i].rest_cm);
    return least;
}

void suspect_spans_doubt_slack(const SuspectSpans *spans, double strain, Doubts *doubts)
{
    for (size_t i = 0; spans->slack_cm && i < spans->count; i++)
        if (!(spans->slack_cm[i] <= room_cm(spans, i, strain)))
            *APPEND(doubts->items, doubts->count) = (Doubt){spans->numbers[i], UINT32_MAX};
}

/* Ends that are weighted alike, as in most of a face, part only by the difference of their offsets.
 * That is far less than either, since neighbours move together. */
void suspect_spans_morph(SuspectSpans *spans, const Body *body, const Morphing *morphing,
                         const double *gains)
{
    free(spans->slack_cm);
    spans->slack_cm = NULL;
    if (morphing->count == 0)
        return;
    double *slack_cm = spans->slack_cm = NEW(double, spans->count);
    double *reach_cm = morphing_reach_cm(morphing, body);
    uint32_t *moved = NULL;
    size_t moved_count = 0;
    for (uint32_t i = 0; i < spans->count; i++)
        if (reach_cm[spans->items[i].a] > 0 || reach_cm[spans->items[i].b] > 0)
            *APPEND(moved, moved_count) = i;
    Vec3 *offsets_cm = NEW(Vec3, body->vertex_count);
    FOR_EACH (const PlayedMorph, played, morphing->items, morphing->count) {
        morphs_apply(&(MorphWeight){played->morph, played->most_change}, 1, offsets_cm);
        FOR_EACH (const uint32_t, i, moved, moved_count)
            slack_cm[*i] +=
                vec3_distance(offsets_cm[spans->items[*i].a], offsets_cm[spans->items[*i].b]);
        FOR_EACH (const MorphOffset, it, played->morph->offsets, played->morph->offset_count)
            offsets_cm[it->vertex] = (Vec3){0};
    }
    FOR_EACH (const uint32_t, i, moved, moved_count) {
        uint32_t a = spans->items[*i].a, b = spans->items[*i].b;
        double apart_cm = gains[a] * reach_cm[a] + gains[b] * reach_cm[b];
        slack_cm[*i] = are_weighted_alike(body, a, b) ? gains[a] * slack_cm[*i] : apart_cm;
    }
    free(offsets_cm);
    free(moved);
    free(reach_cm);
}
