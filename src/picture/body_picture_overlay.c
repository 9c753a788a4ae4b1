#include "picture/body_picture_content.h"

#include "base/memory.h"
#include "render/heat.h"
#include "skin/character/layers.h"
#include "skin/checks/table.h"
#include "skin/faults/stretch.h"

/* Blue and black stay apart from the heat scale, and from each other, in any colour blindness. */
static const Colour tear_blue = {0, 0.42F, 0.95F}, seam_black = {0, 0, 0};

/* More marks than this would hide the skin, so they are thinned. */
enum { MOST_MARKS = 150 };

typedef struct Survey {
    const Character *character;
    const Vec3 *vertices_cm;
    HandSide side;
    double *heat; /* each vertex's largest share of a limit */
    double worst_rank;
    uint32_t worst_vertex;
    const size_t *lod; /* the level of detail to look at, or NULL for all */
} Survey;

static bool is_drawn(const Survey *survey, uint32_t vertex)
{
    return !survey->lod || body_lod_of(survey->character->body, vertex) == *survey->lod;
}

static bool is_on_side(const Survey *survey, uint32_t vertex)
{
    const Hand *hand = survey->side ? hand_at_vertex(survey->character, vertex) : NULL;
    return !survey->side || (hand && hand->side == survey->side);
}

/* `share` is of the limit. Faults in hands outrank all others, as they alone fail. */
static void survey_pair(Survey *survey, Edge pair, double share, bool is_judged)
{
    share = isnan(share) ? INFINITY : share;
    survey->heat[pair.a] = fmax(survey->heat[pair.a], share);
    survey->heat[pair.b] = fmax(survey->heat[pair.b], share);
    double rank = atan(share) + (is_judged && share > 1 ? PI : 0);
    if (rank > survey->worst_rank && is_drawn(survey, pair.a) && is_on_side(survey, pair.a)) {
        survey->worst_rank = rank;
        survey->worst_vertex = pair.a;
    }
}

static void add_marks(Overlay *overlay, const Vec3 *vertices_cm, const Edge *pairs, size_t count,
                      StudyMark mark, const char *what)
{
    size_t step = (count + MOST_MARKS - 1) / MOST_MARKS;
    for (size_t i = 0; i < count; i += step) {
        mark.from = vertices_cm[pairs[i].a];
        mark.to = vertices_cm[pairs[i].b];
        *APPEND(overlay->marks, overlay->mark_count) = mark;
    }
    if (count == 0)
        return;
    StudyNote *note = APPEND(overlay->notes, overlay->note_count);
    note->colour = mark.pen.colour;
    text_put(note->text, sizeof note->text, step > 1 ? "%s: %zu, one in %zu drawn" : "%s: %zu",
             what, count, step);
}

static void survey_edges(Survey *survey, Overlay *marked)
{
    const Body *body = survey->character->body;
    Edge *torn = NULL;
    size_t torn_count = 0;
    for (size_t i = 0; i < body->edge_count; i++) {
        EdgeStretch edge;
        if (!stretch_of_edge(survey->character, survey->vertices_cm, body->edges[i], &edge))
            continue;
        survey_pair(survey, body->edges[i], edge.strain, edge.is_judged);
        if (edge_is_torn(&edge) && is_drawn(survey, body->edges[i].a))
            *APPEND(torn, torn_count) = body->edges[i];
    }
    if (marked)
        add_marks(marked, survey->vertices_cm, torn, torn_count,
                  (StudyMark){.pen = {tear_blue, 1.5, true}}, "torn edges (blue lines)");
    free(torn);
}

static void survey_seams(Survey *survey, const Seams *seams, Overlay *marked)
{
    const Character *character = survey->character;
    Edge *open = NULL;
    size_t open_count = 0;
    FOR_EACH (const SeamPair, pair, seams->pairs, seams->count) {
        double share = seam_gap_cm(character->body, *pair, survey->vertices_cm) /
                       character->thresholds.seam_cm;
        if (share <= 1 || !is_drawn(survey, pair->a) ||
            !focus_holds(character->focus, pair->a, pair->b, pair->b))
            continue;
        *APPEND(open, open_count) = (Edge){pair->a, pair->b};
        if (!pair->touching)
            survey_pair(survey, open[open_count - 1], share, pair->is_judged);
    }
    if (marked)
        add_marks(marked, survey->vertices_cm, open, open_count,
                  (StudyMark){.pen = {seam_black, 1.5, true}, MARKER_RING, 5},
                  "open seam pairs (black rings)");
    free(open);
}

/* A shredded patch is made of short edges, which alone would draw as cool. */
static void survey_patches(Survey *survey, Inspector *inspector, Overlay *marked)
{
    Posed posed = {.vertices_cm = (Vec3 *)survey->vertices_cm};
    Findings findings = skin_inspect(skin_check_of("skin.named_patches"),
                                     (Inspection){inspector, IN_NAMED_POSE, &posed});
    size_t count = 0;
    for (size_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        count += finding->fault_count;
        FOR_EACH (const uint32_t, at, finding->items, finding->count)
            survey_pair(survey, (Edge){*at, *at}, nextafter(1, 2),
                        survey->character->vertex_is_judged[*at]);
    }
    if (marked && count > 0) {
        StudyNote *note = APPEND(marked->notes, marked->note_count);
        note->colour = heat_colour(1);
        text_put(note->text, sizeof note->text, "shredded patches (darkest): %zu", count);
    }
    findings_free(&findings);
}

static void survey_faults(Survey *survey, Overlay *marked)
{
    Inspector *inspector = inspector_new(survey->character);
    survey_edges(survey, marked);
    survey_seams(survey, inspector_seams(inspector), marked);
    survey_patches(survey, inspector, marked);
    inspector_free(inspector);
}

/* The fullest that has misplaced skin, which may stretch nothing; or else the fullest of all. */
static size_t level_misplaced(const Character *character)
{
    const Body *body = character->body;
    size_t fullest = body->lod_count;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (is_misplaced(&character->placements[vertex]) && body_lod_of(body, vertex) < fullest)
            fullest = body_lod_of(body, vertex);
    return fullest < body->lod_count ? fullest : 0;
}

/* Takes a survey that has not begun. */
static size_t level_to_draw(Survey survey, const PictureDef *def)
{
    const Body *body = survey.character->body;
    if (def->vertex_count > 0)
        return body_lod_of(body, def->vertices[0]);
    if (body->lod_count == 1)
        return 0;
    survey.worst_rank = atan(1);
    if (def->heat || def->frame == FRAME_FAULT)
        survey_faults(&survey, NULL);
    return survey.worst_rank > atan(1) ? body_lod_of(body, survey.worst_vertex)
                                       : level_misplaced(survey.character);
}

static void mark_chosen(Overlay *overlay, const Survey *survey, const PictureDef *def)
{
    Edge *pairs = NEW(Edge, def->vertex_count);
    size_t count = 0;
    for (size_t i = 0; i < def->vertex_count; i++)
        if (is_drawn(survey, def->vertices[i]))
            pairs[count++] = (Edge){def->vertices[i], def->vertices[i]};
    StudyMark cross = {.pen = {seam_black, 1.5, true}, MARKER_CROSS, 5};
    add_marks(overlay, survey->vertices_cm, pairs, count, cross, "vertices (crosses)");
    free(pairs);
}

static void mark_target(Overlay *overlay, const Reaching *reach)
{
    static const Colour target_green = {0, 0.55F, 0.25F};
    *APPEND(overlay->marks, overlay->mark_count) =
        (StudyMark){reach->target_cm, reach->target_cm, {target_green, 2.5, true}, MARKER_RING, 8};
    StudyNote *note = APPEND(overlay->notes, overlay->note_count);
    note->colour = target_green;
    text_put(note->text, sizeof note->text, "the target (green ring): %s", reach->target);
}

static void tint_layer(const Character *character, Edge layers, Overlay *overlay)
{
    static const Colour layer_blue = {0.3F, 0.5F, 0.85F};
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        if (layer_holds(character, layers.b, layers.a, vertex))
            overlay->colours[vertex] = layer_blue;
    StudyNote *note = APPEND(overlay->notes, overlay->note_count);
    note->colour = layer_blue;
    text_put(note->text, sizeof note->text, "the outer layer (blue)");
}

/* A ring shows a patch that is hidden, or whose weight is too faint to tint it. */
static void tint_weights(const Survey *survey, const char *bones, Overlay *overlay)
{
    static const Colour apart_orange = {0.80F, 0.33F, 0};
    size_t count = survey->character->body->vertex_count, apart_count = 0, ring_count = 0;
    const WeightMap *map = &overlay->weights;
    overlay->weights = weight_map_make(survey->character, bones, overlay->lod);
    overlay->colours = NEW(Colour, count);
    for (size_t vertex = 0; vertex < count; vertex++)
        overlay->colours[vertex] = weight_colour(map->weights[vertex]);
    double most = 0;
    FOR_EACH (const WeightPatch, patch, map->patches, map->patch_count) {
        if (!patch->is_apart)
            continue;
        apart_count += patch->vertex_count;
        most = fmax(most, patch->most);
        Vec3 at_cm = survey->vertices_cm[patch->heaviest];
        if (ring_count++ < MOST_MARKS)
            *APPEND(overlay->marks, overlay->mark_count) =
                (StudyMark){at_cm, at_cm, {apart_orange, 2, true}, MARKER_RING, 10};
    }
    if (map->patch_count == 0)
        *APPEND(overlay->notes, overlay->note_count) =
            (StudyNote){colour_ink, "no skin has this weight"};
    if (apart_count > 0) {
        StudyNote *note = APPEND(overlay->notes, overlay->note_count);
        note->colour = apart_orange;
        text_put(note->text, sizeof note->text,
                 "vertices apart from the bone (orange rings): %zu, with weight up to %.2g",
                 apart_count, most);
    }
}

Overlay overlay_make(const Character *character, const Vec3 *vertices_cm, const PictureDef *def)
{
    static const double least_rank = 1e-6; /* below this, stretch is rounding */
    size_t count = character->body->vertex_count;
    Overlay overlay = {.worst_vertex = NO_VERTEX};
    Survey survey = {character, vertices_cm, def->side, NEW(double, count), least_rank};
    overlay.lod = level_to_draw(survey, def);
    survey.lod = &overlay.lod;
    if (def->title) {
        StudyNote *note = APPEND(overlay.notes, overlay.note_count);
        note->colour = colour_ink;
        text_put(note->text, sizeof note->text, "%s", def->title);
    }
    if (overlay.lod > 0) {
        StudyNote *note = APPEND(overlay.notes, overlay.note_count);
        note->colour = colour_ink;
        text_put(note->text, sizeof note->text, "LOD %zu", overlay.lod);
    }
    if (def->heat || def->frame == FRAME_FAULT)
        survey_faults(&survey, def->heat ? &overlay : NULL);
    if (survey.worst_rank > least_rank)
        overlay.worst_vertex = survey.worst_vertex;
    overlay.worst_rank = survey.worst_rank;
    overlay.has_fault = survey.worst_rank > atan(1);
    if (def->weights) {
        tint_weights(&survey, def->weights, &overlay);
    } else if (def->heat) {
        overlay.colours = NEW(Colour, count);
        for (size_t vertex = 0; vertex < count; vertex++)
            overlay.colours[vertex] = heat_colour(survey.heat[vertex]);
        if (def->layers)
            tint_layer(character, *def->layers, &overlay);
    }
    mark_chosen(&overlay, &survey, def);
    if (def->reach)
        mark_target(&overlay, def->reach);
    overlay.heat = survey.heat;
    return overlay;
}

void overlay_free(Overlay *overlay)
{
    weight_map_free(&overlay->weights);
    free(overlay->colours);
    free(overlay->heat);
    free(overlay->marks);
    free(overlay->notes);
    *overlay = (Overlay){0};
}
