/* Vertices that wrists and fingers carry too far, whatever other bones do. Linear in them. */
#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/faults/check.h"
#include "skin/faults/reach.h"
#include "skin/faults/stretch.h"
#include "skin/faults/worst.h"

static const Rule rules[] = {
    {"flung-vertex", SEVERITY_ERROR, OF_VERTICES,
     "a pose moves a vertex farther than a finger could travel", "cm",
     "weight them to a nearer bone", .measures_harm = true},
    {0},
};

typedef struct Travel {
    uint32_t vertex;
    double cm;
} Travel;

typedef struct Tally {
    size_t flung;
    double max_total_cm; /* from rest, with what other bones do */
    Travel worst[10];
    size_t worst_count;
} Tally;

static bool is_farther(const Travel *a, const Travel *b)
{
    return fault_is_worse(true, a->cm, true, b->cm);
}

static void add_report(const Inspection *inspection, const Tally *tally, double max_cm, Text *text)
{
    text_addf(text, "%zu %s farther than %.2f cm; the hands move one %.3f cm at most\n",
              tally->flung, tally->flung == 1 ? "vertex moves" : "vertices move", inspection->limit,
              max_cm);
    size_t listed = inspection_listed(inspection, tally->flung, tally->worst_count);
    FOR_EACH (const Travel, travel, tally->worst, listed) {
        text_addf(text, "  %s vertex %u moves %.2f cm; it follows ",
                  tally->flung ? "flung" : "farthest:", travel->vertex, travel->cm);
        character_add_bones(inspection->character, travel->vertex, text);
        text_add(text, "\n");
    }
    report_add_rest(tally->flung, listed, text);
    if (tally->flung)
        text_addf(text, "  %s\n", rules->fix);
}

static void add_json(const Inspection *inspection, const Tally *tally, double max_cm, cJSON *json)
{
    cJSON_AddNumberToObject(json, "max_cm", tally->max_total_cm);
    cJSON_AddNumberToObject(json, "max_by_hands_cm", max_cm);
    cJSON_AddNumberToObject(json, "limit_cm", inspection->limit);
    cJSON_AddNumberToObject(json, "flung_vertices", (double)tally->flung);
    cJSON *worst = cJSON_AddArrayToObject(json, "worst");
    for (size_t i = 0; i < tally->worst_count; i++) {
        cJSON *item = json_append_object(worst);
        cJSON_AddNumberToObject(item, "vertex", tally->worst[i].vertex);
        cJSON_AddNumberToObject(item, "distance_cm", tally->worst[i].cm);
    }
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Scope *scope = inspection_scope(inspection);
    const Vec3 *rest_cm = character->body->rest_cm, *posed_cm = inspection->posed->vertices_cm;
    Affine *still = inspection->occasion == IN_RANDOM_POSE &&
                            posed_turns_only_hands(inspection->posed, character)
                        ? NULL
                        : posed_palette_without_hands(inspection->posed, character);
    Tally tally = {0};
    for (size_t i = 0; i < scope->vertex_count; i++) {
        uint32_t vertex = scope->vertices[i];
        if (!body_is_weighted(character->body, vertex) ||
            !focus_holds(character->focus, vertex, vertex, vertex))
            continue;
        double total_cm = vec3_distance(rest_cm[vertex], posed_cm[vertex]);
        tally.max_total_cm = worse(tally.max_total_cm, total_cm);
        if ((inspection->occasion == IN_RANDOM_POSE && !character->vertex_in_hand[vertex]) ||
            !travel_is_judged(character, vertex))
            continue;
        Vec3 from_cm = still ? skin_vertex(character->body, still, vertex) : rest_cm[vertex];
        Travel travel = {vertex, vec3_distance(from_cm, posed_cm[vertex])};
        findings->measure = worse(findings->measure, travel.cm);
        if (!(travel.cm <= inspection->limit))
            tally.flung = findings_note(findings, rules, vertex, travel.cm)->fault_count;
        if (!(travel.cm <= ROUNDING_CM * character->size))
            KEEP_IF_WORST(tally.worst, tally.worst_count, &travel, is_farther);
    }
    free(still);
    if (inspection->report)
        add_report(inspection, &tally, findings->measure, inspection->report);
    if (inspection->json)
        add_json(inspection, &tally, findings->measure, inspection->json);
}

static double limit_cm(const Thresholds *thresholds)
{
    return thresholds->flung_cm;
}

const SkinCheck flung_vertices_check = {
    rules,
    inspect,
    "displacement",
    "cm",
    limit_cm,
    {[IN_NAMED_POSE] = {"skin.named_travel",
                        "No named pose flings a vertex farther than a finger could travel."},
     [IN_RANDOM_POSE] = {"skin.random_travel",
                         "No pose of the wrists and fingers within their ranges flings a vertex.",
                         2000}},
    .spares_clips = true,
};
