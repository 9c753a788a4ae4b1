#include "skin/checks/played_faults.h"

#include "base/memory.h"
#include "skin/faults/morph_blame.h"

/* Twins of the rules of skin.clips. The further fields say what is to blame. */
/* clang-format off */
#define TWIN(code, severity, meaning, measure, ...) \
    {code, SEVERITY_##severity, OF_VERTICES, meaning, measure, __VA_ARGS__, \
     .is_of_motion = true, .is_played = true},
#define TWINS(...) \
    TWIN("torn-edge", ERROR, "skin is torn", "× allowed growth", __VA_ARGS__) \
    TWIN("shredded-patch", ERROR, "skin is shredded", "cm² gained", __VA_ARGS__) \
    TWIN("open-seam", ERROR, "a seam is opened", "cm", __VA_ARGS__, .measures_harm = true) \
    TWIN("torn-elsewhere", WARNING, "skin away from the arms is torn", "× allowed growth", \
         __VA_ARGS__) \
    TWIN("shredded-elsewhere", WARNING, "skin away from the arms is shredded", "cm² gained", \
         __VA_ARGS__) \
    TWIN("open-elsewhere", WARNING, "a seam away from the arms or between rigid pieces is opened", \
         "cm", __VA_ARGS__, .measures_harm = true)

static const Rule morph_rules[] = {
    TWINS("unless that is meant, mend the morph target or drive it less far", .cause = CAUSE_MESH)
    {0},
};
static const Rule slide_rules[] = {
    TWINS("unless that is meant, drop or ease that bone's translation and scale keys",
          .cause = CAUSE_CLIP)
    {0},
};
/* clang-format on */

static const Rule *twin_in(const Rule *rules, const Finding *finding)
{
    for (const Rule *rule = rules; rule->code && !finding->rule->is_played; rule++)
        if (text_equal(rule->code, finding->rule->code))
            return rule;
    return NULL;
}

/* Its worst pair or, for a patch, the edge that grows most from its worst vertex. */
static Edge parted_ends(const Body *body, const Posed *posed, const Finding *finding)
{
    Edge ends = finding->worst_items;
    if (ends.a != ends.b)
        return ends;
    double most_cm = 0;
    FOR_EACH (const Edge, edge, body->edges, body->edge_count) {
        if (edge->a != finding->worst_items.a && edge->b != finding->worst_items.a)
            continue;
        double cm = vec3_distance(posed->vertices_cm[edge->a], posed->vertices_cm[edge->b]) -
                    vec3_distance(body->rest_cm[edge->a], body->rest_cm[edge->b]);
        ends = cm > most_cm ? *edge : ends;
        most_cm = fmax(most_cm, cm);
    }
    return ends;
}

/* Hips that travel are no fault, although they tear skin that is left on the root. */
static Transform only_turned(const Character *character, int node, Transform local)
{
    const Transform *rest = &character->skeleton.rest[node];
    if (character_moves_node(character, node))
        local.translation = rest->translation;
    local.scale = rest->scale;
    return local;
}

/* The bone above either end that parts them most by its slide or scale, or NO_NODE. */
static int find_slid_bone(const Character *character, const Posed *judged, Edge ends)
{
    const Skeleton *skeleton = &character->skeleton;
    bool *is_tried = NEW(bool, skeleton->count);
    Posed *posed = posed_new(character);
    posed_copy(posed, judged, character);
    double least_cm = posed_distance_cm(posed, character, ends);
    int slid = NO_NODE;
    for (int end = 0; end < 2; end++) {
        InfluenceList list = body_influences(character->body, end ? ends.b : ends.a);
        FOR_EACH (const Influence, one, list.items, list.count) {
            for (int at = one->node; at != NO_NODE && !is_tried[at]; at = skeleton->parent[at]) {
                is_tried[at] = true;
                posed->local[at] = only_turned(character, at, judged->local[at]);
                double cm = posed_distance_cm(posed, character, ends);
                posed->local[at] = judged->local[at];
                slid = cm < least_cm ? at : slid;
                least_cm = fmin(least_cm, cm);
            }
        }
    }
    posed_free(posed);
    free(is_tried);
    return slid;
}

static void take_rule(Finding *finding, const Rule *rule)
{
    finding->rule = rule;
    text_free(&finding->detail);
    text_add(&finding->detail, rule->meaning);
}

static void blame_morphs(const Inspection *inspection, const Rule *rule, Finding *finding)
{
    const Body *body = inspection->character->body;
    MorphBlame blame = {0};
    morph_blame_add(&blame, inspection->posed, parted_ends(body, inspection->posed, finding));
    take_rule(finding, rule);
    text_add(&finding->detail, " by ");
    morph_blame_tell(&blame, body, &finding->detail);
}

static void blame_slide(const Inspection *inspection, const Rule *rule, Finding *finding)
{
    const Character *character = inspection->character;
    Edge ends = parted_ends(character->body, inspection->posed, finding);
    if (is_misplaced(&character->placements[ends.a]) ||
        is_misplaced(&character->placements[ends.b]))
        return;
    int node = find_slid_bone(character, inspection->posed, ends);
    if (node == NO_NODE)
        return;
    Transform now = inspection->posed->local[node], rest = character->skeleton.rest[node];
    int parent = character->skeleton.parent[node];
    Vec3 slide_cm = vec3_sub(now.translation, only_turned(character, node, now).translation);
    if (parent != NO_NODE)
        slide_cm = affine_vector(&character->body->rest_world[parent], slide_cm);
    double scale = fmax(fabs(now.scale.x / rest.scale.x),
                        fmax(fabs(now.scale.y / rest.scale.y), fabs(now.scale.z / rest.scale.z)));
    bool slides = vec3_length(slide_cm) > character->thresholds.seam_cm;
    take_rule(finding, rule);
    text_addf(&finding->detail, " as the clip %s %s", slides ? "slides" : "scales",
              character->body->nodes[node].name);
    if (slides)
        text_addf(&finding->detail, " by %.3g cm", vec3_length(slide_cm));
    if (!slides || fabs(scale - 1) > 0.05)
        text_addf(&finding->detail, "%s to %.3g times its size", slides ? " and scales it" : "",
                  scale);
    finding->has_culprit = true;
    finding->culprit = node;
}

/* `calmed` is the judged pose with something put back to rest. */
static void blame_what_goes(const SkinCheck *check, const Inspection *inspection, Posed *calmed,
                            const Rule *rules, Findings *findings)
{
    Inspection again = *inspection;
    again.posed = calmed;
    again.report = NULL;
    again.json = NULL;
    Findings left = {0};
    posed_update(calmed, inspection->character);
    check->inspect(&again, &left);
    FOR_EACH (Finding, finding, findings->items, findings->count) {
        const Rule *rule = twin_in(rules, finding);
        if (rule && !findings_get(&left, rule->code))
            (rules == morph_rules ? blame_morphs : blame_slide)(inspection, rule, finding);
        if (rule && finding->rule == rule && rule->severity == SEVERITY_ERROR && inspection->report)
            text_addf(inspection->report, "  %s; %s\n", finding->detail.data, rule->fix);
    }
    findings_free(&left);
}

static bool has_suspect(const Findings *findings)
{
    FOR_EACH (const Finding, finding, findings->items, findings->count)
        if (twin_in(slide_rules, finding))
            return true;
    return false;
}

void blame_played_faults(const SkinCheck *check, const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    /* A scan's part of the mesh comes without the pose that it is in. */
    if (inspection->scope || !has_suspect(findings))
        return;
    Posed *calmed = posed_new(character);
    posed_copy(calmed, inspection->posed, character);
    calmed->morph_count = 0;
    if (inspection->posed->morph_count > 0)
        blame_what_goes(check, inspection, calmed, morph_rules, findings);
    for (size_t node = 0; node < character->skeleton.count; node++)
        calmed->local[node] = only_turned(character, (int)node, calmed->local[node]);
    if (has_suspect(findings))
        blame_what_goes(check, inspection, calmed, slide_rules, findings);
    posed_free(calmed);
}
