/* A dense mesh rips into sheets through edges that are each too short to count as torn, so the area
 * is what shows it. A triangle is stretched when one of its edges passes the tear ratio, and a
 * patch is stretched triangles that meet at corners, also across seams. Linear in the triangles. */
#include "base/memory.h"
#include "base/sets.h"
#include "skin/faults/check.h"
#include "skin/faults/stretch.h"
#include "skin/faults/worst.h"

enum { SHREDDED, SHREDDED_ELSEWHERE };

static const Rule rules[] = {
    {"shredded-patch", SEVERITY_ERROR, OF_VERTICES, "a pose shreds a patch of an arm or a hand",
     "cm² gained", .blame = BLAME_SHRED},
    {"shredded-elsewhere", SEVERITY_WARNING, OF_VERTICES,
     "a pose shreds a patch away from the arms", "cm² gained"},
    {0},
};

typedef struct Patch {
    size_t triangle_count;
    double gain_cm2; /* posed area less rest area */
    bool is_judged;  /* a corner is judged, so it fails rather than warns */
    bool in_hand;
    uint32_t vertex;    /* a corner of the triangle that gains most */
    double largest_cm2; /* that triangle's gain */
} Patch;

typedef struct Tally {
    size_t shredded, failing, failing_in_hand;
    double max_gain_cm2;
    Patch worst[10];
    size_t worst_count;
} Tally;

/* One vertex stands for all those of a seam. Between calls each is a set of its own, in no patch.
 */
typedef struct Points {
    uint32_t *of_vertex, *sets, *patch_number;
} Points;

static void *make_points(Inspector *inspector)
{
    size_t count = inspector->character->body->vertex_count;
    const Weld *weld = &inspector_seams(inspector)->weld;
    Points *points = NEW(Points, 1);
    *points = (Points){sets_new(count), sets_new(count), NEW(uint32_t, count)};
    for (size_t vertex = 0; vertex < count; vertex++)
        if (weld->group_of[vertex] != NO_GROUP)
            points->of_vertex[vertex] = weld_members(weld, weld->group_of[vertex]).items[0];
    return points;
}

static void free_points(void *cached)
{
    Points *points = cached;
    free(points->of_vertex);
    free(points->sets);
    free(points->patch_number);
    free(points);
}

static uint32_t *patch_number_of(Points *points, const Triangle *triangle)
{
    return &points->patch_number[sets_find(points->sets, points->of_vertex[triangle->corners[0]])];
}

/* For each corner, the square of the length past which the edge to the next is stretched. */
typedef struct EdgeLimits {
    double cm2[3];
} EdgeLimits;

static inline EdgeLimits limits_of(const Character *character, const Triangle *triangle)
{
    const Vec3 *rest_cm = character->body->rest_cm;
    const uint32_t *at = triangle->corners;
    double ratio = character->thresholds.tear_ratio, noise_cm = ROUNDING_CM * character->size;
    EdgeLimits limits;
    for (int corner = 0; corner < 3; corner++) {
        Edge edge = {at[corner], at[(corner + 1) % 3]};
        double base_cm =
            edge_base_cm(character, edge, vec3_distance(rest_cm[edge.a], rest_cm[edge.b]));
        limits.cm2[corner] = is_held_to_ratio(character, edge.a, edge.b)
                                 ? ratio * ratio * base_cm * base_cm + noise_cm * noise_cm
                                 : INFINITY;
    }
    return limits;
}

/* Only random poses, which are many and move little of the mesh, repay the memory. */
static void *make_moving_limits(Inspector *inspector)
{
    const Scope *scope = inspector_scope(inspector, true);
    EdgeLimits *limits = NEW(EdgeLimits, scope->triangle_count);
    for (size_t i = 0; i < scope->triangle_count; i++)
        limits[i] = limits_of(inspector->character, &scope->triangles[i]);
    return limits;
}

static inline bool is_longer(Vec3 a_cm, Vec3 b_cm, double limit_cm2)
{
    Vec3 span = vec3_sub(a_cm, b_cm);
    return !(vec3_dot(span, span) <= limit_cm2);
}

static Triangle *find_stretched(const Inspection *inspection, size_t *count)
{
    static const CacheDef limits_def = {make_moving_limits, free};
    const EdgeLimits *known = occasion_turns_only_joints(inspection->occasion)
                                  ? inspector_cached(inspection->inspector, &limits_def)
                                  : NULL;
    const Character *character = inspection->character;
    const Body *body = character->body;
    const Scope *scope = inspection_scope(inspection);
    const Vec3 *posed_cm = inspection->posed->vertices_cm;
    Triangle *found = NULL;
    for (size_t i = 0; i < scope->triangle_count; i++) {
        EdgeLimits limits = known ? known[i] : limits_of(character, &scope->triangles[i]);
        const uint32_t *at = scope->triangles[i].corners;
        Vec3 a = posed_cm[at[0]], b = posed_cm[at[1]], c = posed_cm[at[2]];
        if ((is_longer(a, b, limits.cm2[0]) || is_longer(b, c, limits.cm2[1]) ||
             is_longer(c, a, limits.cm2[2])) &&
            body_is_weighted(body, at[0]) && body_is_weighted(body, at[1]) &&
            body_is_weighted(body, at[2]) && focus_holds(character->focus, at[0], at[1], at[2]))
            *APPEND(found, *count) = scope->triangles[i];
    }
    return found;
}

static void add_triangle(const Inspection *inspection, const Triangle *triangle, Patch *patch)
{
    const uint32_t *at = triangle->corners;
    double gain_cm2 = triangle_area_cm2(inspection->posed->vertices_cm, triangle) -
                      triangle_area_cm2(inspection->character->body->rest_cm, triangle);
    if (patch->triangle_count++ == 0 || gain_cm2 > patch->largest_cm2) {
        patch->largest_cm2 = gain_cm2;
        patch->vertex = at[0];
    }
    patch->gain_cm2 += gain_cm2;
    for (int corner = 0; corner < 3; corner++) {
        /* No edge of an arm is held to the ratio, so a corner there is beside another's stretch. */
        patch->is_judged |= inspection->character->vertex_is_judged[at[corner]] &&
                            inspection->character->placements[at[corner]].zone != ZONE_ARM;
        patch->in_hand |= inspection->character->vertex_in_hand[at[corner]];
    }
}

static bool is_worse(const Patch *a, const Patch *b)
{
    return fault_is_worse(a->is_judged, a->gain_cm2, b->is_judged, b->gain_cm2);
}

/* NULL for a patch that is within the limit. */
static const Rule *rule_of(const Inspection *inspection, const Patch *patch)
{
    return patch->gain_cm2 <= inspection->limit
               ? NULL
               : &rules[patch->is_judged ? SHREDDED : SHREDDED_ELSEWHERE];
}

static void judge_patch(const Inspection *inspection, const Patch *patch, Tally *tally,
                        Findings *findings)
{
    tally->max_gain_cm2 = worse(tally->max_gain_cm2, patch->gain_cm2);
    if (patch->is_judged)
        findings->measure = worse(findings->measure, patch->gain_cm2);
    if (!rule_of(inspection, patch))
        return;
    findings_note(findings, rule_of(inspection, patch), patch->vertex, patch->gain_cm2);
    tally->shredded++;
    tally->failing += patch->is_judged;
    tally->failing_in_hand += patch->in_hand;
    KEEP_IF_WORST(tally->worst, tally->worst_count, patch, is_worse);
}

static void add_report(const Inspection *inspection, const Tally *tally, Text *text)
{
    text_addf(
        text,
        "patches: %zu shredded; the most that one gains is %.1f cm², against a limit of %.1f\n",
        tally->shredded, tally->max_gain_cm2, inspection->limit);
    size_t listed = inspection_listed(inspection, tally->failing, tally->worst_count);
    FOR_EACH (const Patch, patch, tally->worst, listed) {
        text_addf(text,
                  "  shredded patch of %zu triangles: gains %.1f cm², most at vertex %u, which "
                  "follows ",
                  patch->triangle_count, patch->gain_cm2, patch->vertex);
        character_add_bones(inspection->character, patch->vertex, text);
        text_add(text, "\n");
    }
    report_add_rest(tally->failing, listed, text);
}

static void add_json(const Body *body, const Tally *tally, cJSON *json)
{
    cJSON_AddNumberToObject(json, "shredded_patches", (double)tally->shredded);
    cJSON_AddNumberToObject(json, "shredded_hand_patches", (double)tally->failing_in_hand);
    cJSON_AddNumberToObject(json, "shredded_arm_patches",
                            (double)(tally->failing - tally->failing_in_hand));
    cJSON_AddNumberToObject(json, "max_patch_gain_cm2", tally->max_gain_cm2);
    cJSON *worst = cJSON_AddArrayToObject(json, "patches");
    FOR_EACH (const Patch, patch, tally->worst, tally->worst_count) {
        cJSON *item = json_append_object(worst);
        cJSON_AddNumberToObject(item, "triangles", (double)patch->triangle_count);
        cJSON_AddNumberToObject(item, "gain_cm2", patch->gain_cm2);
        cJSON_AddBoolToObject(item, "in_hand", patch->in_hand);
        cJSON_AddNumberToObject(item, "vertex", patch->vertex);
        report_json_bones(item, "bones", body, patch->vertex);
    }
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    static const CacheDef points_def = {make_points, free_points};
    Points *points = inspector_cached(inspection->inspector, &points_def);
    size_t count = 0;
    Triangle *stretched = find_stretched(inspection, &count);
    for (size_t i = 0; i < count; i++)
        for (int corner = 1; corner < 3; corner++)
            sets_join(points->sets, points->of_vertex[stretched[i].corners[0]],
                      points->of_vertex[stretched[i].corners[corner]]);
    Patch *patches = NEW(Patch, count + 1); /* numbered from 1 */
    uint32_t patch_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *number = patch_number_of(points, &stretched[i]);
        if (*number == 0)
            *number = ++patch_count;
        add_triangle(inspection, &stretched[i], &patches[*number]);
    }
    Tally tally = {0};
    for (size_t number = 1; number <= patch_count; number++)
        judge_patch(inspection, &patches[number], &tally, findings);
    for (size_t i = 0; i < count && tally.shredded && !inspection->measure_only; i++) {
        const Rule *rule = rule_of(inspection, &patches[*patch_number_of(points, &stretched[i])]);
        for (int corner = 0; rule && corner < 3; corner++)
            findings_involve(findings, rule, stretched[i].corners[corner]);
    }
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t point = points->of_vertex[stretched[i / 3].corners[i % 3]];
        points->sets[point] = point;
        points->patch_number[point] = 0;
    }
    free(patches);
    free(stretched);
    findings_count_in_words(findings, &rules[SHREDDED_ELSEWHERE], "shredded patch",
                            "shredded patches", " away from the arms");
    if (inspection->report)
        add_report(inspection, &tally, inspection->report);
    if (inspection->json)
        add_json(inspection->character->body, &tally, inspection->json);
}

static double limit_cm2(const Thresholds *thresholds)
{
    return thresholds->shred_cm2;
}

const SkinCheck shredded_patches_check = {
    rules,
    inspect,
    "stretch",
    "cm²",
    limit_cm2,
    {[IN_NAMED_POSE] = {"skin.named_patches", "No named pose shreds a patch of an arm or a hand."},
     [IN_RANDOM_POSE] = {"skin.random_patches",
                         "No pose of the arms and hands within their ranges shreds a patch.", 2000},
     [IN_REACH] = {"skin.reach_patches", "No reach of the solver shreds a patch.", 1000}},
};
