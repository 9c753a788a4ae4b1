/* Blending bones that have turned apart shrinks the skin between them, as at a twisted wrist. The
 * volume that a vertex keeps is the determinant of its blended matrix over that at rest. The
 * measure is the share lost, so that aiming looks for the worst pinch. Linear in the influences. */
#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/faults/check.h"

#define LOST "of volume lost"

enum { COLLAPSED, OVER_LIMIT };

static const Rule rules[] = {
    {"collapsed-skin", SEVERITY_WARNING, OF_VERTICES, "a pose pinches the skin", LOST},
    {"lost-volume", SEVERITY_ERROR, OF_VERTICES,
     "a pose pinches the skin more than the config's limit allows", LOST,
     "share the turn among more bones, such as a twist bone"},
    {0},
};

static double volume_of(const Body *body, const Affine *palette, size_t vertex)
{
    Affine blended = skin_blended_matrix(body, palette, vertex);
    return affine_determinant(&blended);
}

/* Where it is 0 the vertex takes no part. */
static void *make_rest_volumes(Inspector *inspector)
{
    const Body *body = inspector->character->body;
    Affine *palette = NEW(Affine, body->binding_count);
    skin_palette(body, body->rest_world, palette);
    double *volumes = NEW(double, body->vertex_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        volumes[vertex] = body_is_weighted(body, vertex) ? volume_of(body, palette, vertex) : 0;
    free(palette);
    return volumes;
}

typedef struct Tally {
    size_t collapsed;
    double least_kept; /* at most 1; below 0 when turned inside out */
    uint32_t vertex;   /* which keeps least, if that is under 1 */
} Tally;

static Tally measure(const Inspection *inspection, Findings *findings)
{
    static const CacheDef volumes_def = {make_rest_volumes, free};
    const double *rest_volumes = inspector_cached(inspection->inspector, &volumes_def);
    const Character *character = inspection->character;
    const Scope *scope = inspection_scope(inspection);
    Tally tally = {.least_kept = 1};
    for (size_t i = 0; i < scope->vertex_count; i++) {
        uint32_t vertex = scope->vertices[i];
        if (rest_volumes[vertex] == 0 || !focus_holds(character->focus, vertex, vertex, vertex))
            continue;
        double kept =
            volume_of(character->body, inspection->posed->palette, vertex) / rest_volumes[vertex];
        double lost = clamp(1 - kept, 0, 1);
        if (!(kept >= character->thresholds.collapse_share))
            tally.collapsed = findings_note(findings, &rules[COLLAPSED], vertex, lost)->fault_count;
        if (!(lost <= inspection->limit))
            findings_note(findings, &rules[OVER_LIMIT], vertex, lost);
        if (!(kept >= tally.least_kept) && !isnan(tally.least_kept))
            tally = (Tally){tally.collapsed, kept, vertex};
    }
    findings->measure = clamp(1 - tally.least_kept, 0, 1);
    return tally;
}

static void add_vertex(const Character *character, Tally tally, Text *text)
{
    text_addf(text, "vertex %u keeps %.0f%% of its volume; it follows ", tally.vertex,
              fmax(0, 100 * tally.least_kept));
    character_add_bones(character, tally.vertex, text);
}

static void add_report(const Inspection *inspection, Tally tally, Text *text)
{
    if (!inspection->posed->palette) {
        text_add(text, "collapse: not measured, as the two bodies are not bound alike\n");
        return;
    }
    text_addf(text, "collapse: %zu collapsed; the least volume that a vertex keeps is %.0f%%",
              tally.collapsed, 100 * tally.least_kept);
    if (inspection->limit < 1)
        text_addf(text, ", and the config's limit asks for %g%%", 100 * (1 - inspection->limit));
    text_add(text, "\n");
    if (!(tally.least_kept >= 1)) {
        text_add(text, "  ");
        add_vertex(inspection->character, tally, text);
        text_add(text, "\n");
    }
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    bool is_known = inspection->posed->palette;
    Tally tally = is_known ? measure(inspection, findings) : (Tally){.least_kept = NAN};
    Finding *warning = findings_count_in_words(findings, &rules[COLLAPSED], "collapsed vertex",
                                               "collapsed vertices", "; ");
    if (warning)
        add_vertex(inspection->character, tally, &warning->detail);
    if (inspection->report)
        add_report(inspection, tally, inspection->report);
    if (inspection->json) {
        cJSON_AddNumberToObject(inspection->json, "collapsed_vertices",
                                is_known ? (double)tally.collapsed : NAN);
        cJSON_AddNumberToObject(inspection->json, "min_volume_ratio", tally.least_kept);
    }
}

const SkinCheck collapse_check = {
    rules,
    inspect,
    "stretch",
    LOST,
    .claims = {[IN_NAMED_POSE] = {"skin.named_collapse",
                                  "Every named pose leaves the skin a measurable volume; one that "
                                  "pinches it gets a warning."},
               [IN_RANDOM_POSE] = {"skin.random_collapse",
                                   "Every pose in range leaves the skin a measurable volume; one "
                                   "that pinches it gets a warning.",
                                   500}},
    .is_measure = true,
};
