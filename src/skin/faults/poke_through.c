/* Skin that a glove or a sleeve covers at rest, and that a pose brings out through it. How far a
 * vertex has passed the point that lay over it is quick to tell, and bounds how far out it is. Only
 * then is the mesh asked whether it shows. */
#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/character/layers.h"
#include "skin/faults/check.h"
#include "skin/faults/held.h"

static const Rule rules[] = {
    {"poke-through", SEVERITY_ERROR, OF_VERTICES, "skin comes out through the layer that covers it",
     "cm out", "copy the weights of the skin to the layer over it, or delete the hidden skin",
     .measures_harm = true, .is_of_layers = true},
    {0},
};

/* An arm is thicker than a finger, and seen from farther off. */
static const double sleeve_times = 4;
/* Of what is allowed. Less is not measured; and in a clip, a scout's neighbours may be this much
 * farther out than it is. */
static const double least_share = 0.5;
static const double hold_s = 0.2;
/* At size 1: what lies farther from a vertex is not worn over it. */
static const double sight_cm = 15;

static void *make_layers(Inspector *inspector)
{
    Layers *layers = NEW(Layers, 1);
    *layers = layers_of(inspector->character);
    return layers;
}

static void free_layers(void *layers)
{
    layers_free(layers);
    free(layers);
}

static Layers *inspector_layers(Inspector *inspector)
{
    static const CacheDef def = {make_layers, free_layers};
    return inspector_cached(inspector, &def);
}

static double allowed_cm(const Character *character, const Covered *covered)
{
    bool is_in_hand = character_hand_moves_node(character, character->joints[covered->joint].node);
    return character->thresholds.poke_cm * (is_in_hand ? 1 : sleeve_times);
}

static Vec3 posed_outward(const Body *body, const Affine *palette, const Covered *covered)
{
    Affine blended = skin_blended_matrix(body, palette, covered->vertex);
    return vec3_unit_or(affine_vector(&blended, covered->outward), vec3(0, 0, 0));
}

/* How far it has gone outward past the point that covered it. */
static double overtaking_cm(const Character *character, const Affine *palette,
                            const Covered *covered)
{
    const Body *body = character->body;
    uint32_t vertex = covered->vertex;
    if (!focus_holds(character->focus, vertex, vertex, vertex))
        return 0;
    Vec3 step_cm = skin_vertex(body, palette, vertex);
    for (int i = 0; i < 3; i++)
        step_cm = vec3_add_scaled(step_cm, skin_vertex(body, palette, covered->cover.corners[i]),
                                  -covered->shares[i]);
    return vec3_dot(step_cm, posed_outward(body, palette, covered));
}

/* What a search from one posed vertex finds. */
typedef struct Look {
    const Character *character;
    uint32_t vertex, cover;
    Span span;
    bool is_hidden;
    double cm; /* to the nearest cover so far */
} Look;

static void try_hiding(void *context, const Triangle *triangle, const Facet *facet)
{
    Look *look = context;
    const Body *body = look->character->body;
    Crossing crossing;
    look->is_hidden |= !look->is_hidden && facet_crossing(facet, look->span, &crossing) &&
                       body_lod_of(body, triangle->corners[0]) == body_lod_of(body, look->vertex);
}

/* Whether it is seen from straight outside, or from a little to one side. */
static bool shows(const FacetTree *tree, Look look, Vec3 outward)
{
    static const double tilt = 0.6, clear_share = 1e-3;
    Vec3 at_cm = tree->vertices_cm[look.vertex], across = vec3_any_square(outward);
    const Vec3 sides[] = {{0}, across, vec3_cross(outward, across)};
    double far_cm = sight_cm * look.character->size;
    for (int i = 1; i < 6; i++) {
        Vec3 way = vec3_add_scaled(outward, sides[i / 2], i % 2 ? tilt : -tilt);
        look.span = (Span){vec3_add_scaled(at_cm, way, clear_share * far_cm),
                           vec3_add_scaled(at_cm, way, far_cm)};
        look.is_hidden = false;
        if (facet_tree_search(tree, &(FacetSearch){look.span, 0, try_hiding, &look}) &&
            !look.is_hidden)
            return true;
    }
    return false;
}

/* A fist brings a fingertip up to the glove's palm, which never covered it. */
static void try_nearer(void *context, const Triangle *triangle, const Facet *facet)
{
    static const double own_cm = 4;
    Look *look = context;
    const Character *character = look->character;
    if (!layer_may_cover(character, triangle, look->vertex) ||
        layer_holds(character, look->vertex, look->cover, triangle->corners[0]))
        return;
    double cm = facet_distance_cm(facet, look->span.from_cm);
    Facet bound = facet_of(character->bind.vertices_cm, triangle);
    if (cm < look->cm &&
        (!character_hand_moves_node(character, character->placements[look->vertex].home) ||
         facet_distance_cm(&bound, character->bind.vertices_cm[look->vertex]) <
             own_cm * character->size))
        look->cm = cm;
}

/* How far it stands out of its cover, up to `most_cm`; or 0 if it is hidden. */
static double standing_out_cm(const Character *character, const FacetTree *tree, const Posed *posed,
                              const Covered *covered, double most_cm)
{
    Vec3 at_cm = posed->vertices_cm[covered->vertex];
    Look look = {
        character, covered->vertex, covered->cover.corners[0], {at_cm, at_cm}, .cm = most_cm};
    if (!shows(tree, look, posed_outward(character->body, posed->palette, covered)))
        return 0;
    facet_tree_search(tree, &(FacetSearch){look.span, most_cm, try_nearer, &look});
    return look.cm;
}

static uint32_t nearest_corner(const Covered *covered)
{
    int nearest = covered->shares[1] > covered->shares[0];
    return covered->cover.corners[covered->shares[2] > covered->shares[nearest] ? 2 : nearest];
}

typedef struct Suspect {
    double share; /* at most */
    const Covered *covered;
} Suspect;

static int likeliest_first(const void *a, const void *b)
{
    const Suspect *first = a, *second = b;
    int order = (first->share < second->share) - (first->share > second->share);
    return order ? order : (first->covered > second->covered) - (first->covered < second->covered);
}

/* `held` is NULL, or says for each joint whether a clip keeps its skin out. */
static void judge_pose(const Inspection *inspection, const Posed *posed, const Held *held,
                       Findings *findings)
{
    /* The likeliest on each bone speak for the rest. */
    enum { MOST_ON_BONE = 24 };
    const Character *character = inspection->character;
    Layers *layers = inspector_layers(inspection->inspector);
    double failing_share = fmin(1, inspection->limit);
    Suspect *suspects = NULL;
    size_t count = 0;
    FOR_EACH (const Covered, covered, layers->items, layers->count) {
        if (held && held[covered->joint].share == 0)
            continue;
        double share =
            overtaking_cm(character, posed->palette, covered) / allowed_cm(character, covered);
        if (share > least_share * failing_share)
            *APPEND(suspects, count) = (Suspect){share, covered};
    }
    if (count == 0)
        return;
    qsort(suspects, count, sizeof *suspects, likeliest_first);
    facet_tree_fit(&layers->tree, posed->vertices_cm);
    int *shown = NEW(int, character->joint_count);
    FOR_EACH (const Suspect, suspect, suspects, count) {
        const Covered *covered = suspect->covered;
        if (shown[covered->joint] == MOST_ON_BONE)
            continue;
        double limit_cm = allowed_cm(character, covered);
        double cm =
            standing_out_cm(character, &layers->tree, posed, covered, suspect->share * limit_cm);
        shown[covered->joint] += cm > 0;
        findings->measure = fmax(findings->measure, cm / limit_cm);
        if (cm > failing_share * limit_cm)
            findings_note_pair(findings, rules, (Edge){covered->vertex, nearest_corner(covered)},
                               cm);
    }
    free(shown);
    free(suspects);
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    if (inspection->posed->palette)
        judge_pose(inspection, inspection->posed, NULL, findings);
}

static void read_scouts(const void *context, const Posed *posed, double *shares)
{
    const Inspection *inspection = context;
    const Character *character = inspection->character;
    const Layers *layers = inspector_layers(inspection->inspector);
    for (size_t joint = 0; joint < character->joint_count; joint++)
        shares[joint] = 0;
    FOR_EACH (const Covered, covered, layers->items, layers->count)
        if (covered->is_scout)
            shares[covered->joint] =
                fmax(shares[covered->joint], overtaking_cm(character, posed->palette, covered) /
                                                 allowed_cm(character, covered));
}

/* Judges the worst moments of the few bones whose scouts went farthest. */
static void inspect_clip(const Inspection *inspection, Findings *findings)
{
    enum { MOST_MOMENTS = 6 };
    const Character *character = inspection->character;
    if (inspector_layers(inspection->inspector)->count == 0)
        return;
    Playhead *head = playhead_new(inspection->playback, character);
    Held *held = held_worst(head, &(Gauge){read_scouts, inspection, character->joint_count,
                                           least_share * fmin(1, inspection->limit), hold_s});
    for (int i = 0; i < MOST_MOMENTS; i++) {
        Held worst = {0};
        FOR_EACH (const Held, one, held, character->joint_count)
            worst = one->share > worst.share ? *one : worst;
        if (worst.share == 0)
            break;
        findings->now_s = worst.time_s;
        playback_pose(inspection->playback, character, worst.time_s, head->posed);
        judge_pose(inspection, head->posed, held, findings);
        FOR_EACH (Held, one, held, character->joint_count)
            one->share = one->time_s == worst.time_s ? 0 : one->share;
    }
    free(held);
    playhead_free(head);
}

const SkinCheck poke_through_check = {
    rules,
    inspect,
    "motion",
    SHARE_UNIT,
    limit_of_shares,
    .claims = {[IN_NAMED_POSE] = {"skin.named_layers",
                                  "No named pose brings skin out through a glove or a sleeve."},
               [IN_CLIP] = {"skin.clip_layers",
                            "No clip holds skin out through a glove or a sleeve."}},
    .inspect_clip = inspect_clip,
};
