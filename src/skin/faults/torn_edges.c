/* Edges that a pose stretches past their limit. Linear in the edges. */
#include "skin/faults/check.h"
#include "skin/faults/stretch.h"
#include "skin/faults/worst.h"

#define STRAIN "× allowed growth"

enum { TORN, TORN_ELSEWHERE };

static const Rule rules[] = {
    {"torn-edge", SEVERITY_ERROR, OF_VERTICES, "a pose tears an edge of an arm or a hand", STRAIN,
     .blame = BLAME_TEAR},
    {"torn-elsewhere", SEVERITY_WARNING, OF_VERTICES, "a pose tears an edge away from the arms",
     STRAIN},
    {0},
};

typedef struct GrownEdge {
    EdgeStretch stretch;
    bool is_torn;
} GrownEdge;

typedef struct Tally {
    size_t torn, failing, torn_in_hand;
    size_t overstretched, overstretched_in_hand; /* past the tear ratio, torn or not */
    double max_growth_cm, max_ratio;
    GrownEdge worst[20];
    size_t worst_count;
} Tally;

static bool is_worse(const GrownEdge *a, const GrownEdge *b)
{
    return fault_is_worse(a->stretch.is_judged && a->is_torn, a->stretch.strain,
                          b->stretch.is_judged && b->is_torn, b->stretch.strain);
}

static void tally_edge(const Inspection *inspection, GrownEdge grown, Tally *tally)
{
    const Character *character = inspection->character;
    EdgeStretch *edge = &grown.stretch;
    bool overstretched = !(edge->posed_cm <= character->thresholds.tear_ratio * edge->rest_cm);
    bool in_hand = character_edge_in_hand(character, (Edge){edge->a, edge->b});
    tally->overstretched += overstretched;
    tally->overstretched_in_hand += overstretched && in_hand;
    tally->torn += grown.is_torn;
    tally->torn_in_hand += grown.is_torn && in_hand;
    tally->failing += grown.is_torn && edge->is_judged;
    tally->max_growth_cm = worse(tally->max_growth_cm, edge->posed_cm - edge->rest_cm);
    if (edge->rest_cm > ROUNDING_CM * character->size)
        tally->max_ratio = worse(tally->max_ratio, edge->posed_cm / edge->rest_cm);
    edge->limit_cm += (inspection->limit - 1) * (edge->limit_cm - edge->rest_cm);
    KEEP_IF_WORST(tally->worst, tally->worst_count, &grown, is_worse);
}

static void add_report(const Inspection *inspection, const Tally *tally, Text *text)
{
    text_addf(text,
              "%zu of %zu edges torn; the most that one grows is %.3f cm, and the largest ratio "
              "%.2f\n",
              tally->torn, inspection_scope(inspection)->edge_count, tally->max_growth_cm,
              tally->max_ratio);
    size_t listed = inspection_listed(inspection, tally->failing, tally->worst_count);
    for (size_t i = 0; i < listed; i++) {
        const EdgeStretch *edge = &tally->worst[i].stretch;
        text_addf(text, "  %s edge %u-%u: %.2f cm at rest, %.2f posed, limit %.2f",
                  tally->failing ? "torn" : "most stretched", edge->a, edge->b, edge->rest_cm,
                  edge->posed_cm, edge->limit_cm);
        report_add_ends(inspection->character, (Edge){edge->a, edge->b}, text);
    }
    report_add_rest(tally->failing, listed, text);
    if (inspection->is_verbose)
        text_addf(text,
                  "overstretched: %zu past %g times their rest length, %zu of them in a hand\n",
                  tally->overstretched, inspection->character->thresholds.tear_ratio,
                  tally->overstretched_in_hand);
}

static void add_json(const Body *body, const Tally *tally, cJSON *json)
{
    cJSON_AddNumberToObject(json, "torn_edges", (double)tally->torn);
    cJSON_AddNumberToObject(json, "torn_hand_edges", (double)tally->torn_in_hand);
    cJSON_AddNumberToObject(json, "torn_arm_edges", (double)(tally->failing - tally->torn_in_hand));
    cJSON_AddNumberToObject(json, "overstretched_edges", (double)tally->overstretched);
    cJSON_AddNumberToObject(json, "overstretched_hand_edges", (double)tally->overstretched_in_hand);
    cJSON_AddNumberToObject(json, "max_growth_cm", tally->max_growth_cm);
    cJSON_AddNumberToObject(json, "max_ratio", tally->max_ratio);
    cJSON *worst = cJSON_AddArrayToObject(json, "worst");
    for (size_t i = 0; i < tally->worst_count; i++) {
        const EdgeStretch *edge = &tally->worst[i].stretch;
        cJSON *item = report_json_ends(worst, body, (Edge){edge->a, edge->b});
        cJSON_AddNumberToObject(item, "rest_cm", edge->rest_cm);
        cJSON_AddNumberToObject(item, "posed_cm", edge->posed_cm);
        cJSON_AddNumberToObject(item, "limit_cm", edge->limit_cm);
        cJSON_AddBoolToObject(item, "torn", tally->worst[i].is_torn);
    }
}

static bool is_strained_less(const Inspection *inspection, Edge edge, double strain)
{
    const Character *character = inspection->character;
    const Vec3 *rest_cm = character->body->rest_cm, *posed_cm = inspection->posed->vertices_cm;
    double length_cm = vec3_distance(rest_cm[edge.a], rest_cm[edge.b]);
    length_cm += strain * (edge_limit_cm(character, edge, length_cm) - length_cm);
    return is_clearly_nearer(posed_cm[edge.a], posed_cm[edge.b], length_cm);
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Scope *scope = inspection_scope(inspection);
    Tally tally = {.max_ratio = 1};
    for (size_t i = 0; i < scope->edge_count; i++) {
        /* Without a report, an edge counts only if it is torn or the worst so far. */
        double least =
            findings->measure < inspection->limit ? findings->measure : inspection->limit;
        if (!inspection_is_told(inspection) && is_strained_less(inspection, scope->edges[i], least))
            continue;
        EdgeStretch edge;
        if (!stretch_of_edge(character, inspection->posed->vertices_cm, scope->edges[i], &edge) ||
            (edge.posed_cm - edge.rest_cm <= ROUNDING_CM * character->size && !edge_is_torn(&edge)))
            continue;
        bool is_torn = !(edge.strain <= inspection->limit);
        if (edge.is_judged)
            findings->measure = worse(findings->measure, edge.strain);
        if (is_torn)
            findings_note_pair(findings, &rules[edge.is_judged ? TORN : TORN_ELSEWHERE],
                               scope->edges[i], edge.strain);
        if (inspection_is_told(inspection))
            tally_edge(inspection, (GrownEdge){edge, is_torn}, &tally);
    }
    findings_count_in_words(findings, &rules[TORN_ELSEWHERE], "torn edge", "torn edges",
                            " away from the arms");
    if (inspection->report)
        add_report(inspection, &tally, inspection->report);
    if (inspection->json)
        add_json(character->body, &tally, inspection->json);
}

const SkinCheck torn_edges_check = {
    rules,
    inspect,
    "stretch",
    STRAIN,
    limit_of_shares,
    {[IN_NAMED_POSE] = {"skin.named_poses", "No named pose tears an edge of an arm or a hand."},
     [IN_RANDOM_POSE] = {"skin.random_poses",
                         "No pose of the arms and hands within their ranges tears an edge.", 2000},
     [IN_REACH] = {"skin.reach_tears", "No reach of the solver tears an edge.", 1000}},
};
