/* Weight on a joint, or on a bone below one, that lies far from the vertex at rest. It shows
 * nothing until the joint turns. Linear in the influences, and O(n log n) in those found. */
#include "base/memory.h"
#include "skin/faults/check.h"
#include "skin/faults/reach.h"

static const Rule rules[] = {
    {"far-lever", SEVERITY_ERROR, OF_VERTICES, "weight lies on a distant hand joint",
     "cm times the weight", .blame = BLAME_LEVER},
    {0},
};

/* One far vertex, with its far joint of the largest |weight| × distance. */
typedef struct Lever {
    uint32_t vertex;
    int node;
    double weight, distance_cm;
    bool crosses_midline; /* the vertex lies on the other side from one of its far joints */
} Lever;

typedef struct Levers {
    Lever *items;
    size_t count, cross_count;
    double limit_cm;
    double max_cm; /* the longest lever that is judged, far or not */
} Levers;

/* At size 1. Collarbones may start from one point, so the midline needs joints this far apart. */
static const double min_pair_gap_cm = 10;
/* At size 1. A vertex on the midline itself is on neither side, however it was rounded. */
static const double midline_width_cm = 0.001;

/* Well-placed skin with more weight than this on a far joint is a prop. With less, the weight is
 * stray: it fails nothing, but is listed, to be mended with any that do. */
static const double least_prop_weight = 0.1;

/* `across` is zero for a hand with no opposite hand. */
typedef struct Midline {
    Vec3 point_cm, across;
} Midline;

static int wrist_of(const Character *character, size_t hand)
{
    return character->hands.items[hand].joints[0].node;
}

/* Halves the way between the arms as near to the trunk as it can, where a rest pose with one arm
 * raised is still symmetric. */
static Midline midline_of(const Character *character, size_t hand)
{
    const int *parent = character->skeleton.parent;
    const Affine *world = character->body->rest_world;
    Midline midline = {0};
    size_t opposite = hand_opposite(&character->hands, &character->skeleton, hand, NULL);
    int own = wrist_of(character, hand);
    int other = opposite == NO_HAND ? NO_NODE : wrist_of(character, opposite);
    for (; own != NO_NODE && other != NO_NODE && own != other;
         own = parent[own], other = parent[other]) {
        Vec3 gap_cm = vec3_sub(world[other].origin, world[own].origin);
        if (vec3_length(gap_cm) > min_pair_gap_cm * character->size)
            midline = (Midline){vec3_add_scaled(world[own].origin, gap_cm, 0.5),
                                vec3_unit_or(gap_cm, vec3(0, 0, 0))};
    }
    return midline;
}

/* For each node, the midline of the hand that it is in or NULL, as a new array. */
static const Midline **node_midlines(const Character *character, Midline *midlines)
{
    const Skeleton *skeleton = &character->skeleton;
    const Midline **of_node = NEW(const Midline *, skeleton->count);
    for (size_t hand = 0; hand < character->hands.count; hand++) {
        midlines[hand] = midline_of(character, hand);
        of_node[wrist_of(character, hand)] = &midlines[hand];
    }
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (!of_node[node] && parent != NO_NODE)
            of_node[node] = of_node[parent];
    }
    return of_node;
}

static double moment_cm(const Lever *lever)
{
    return fabs(lever->weight) * lever->distance_cm;
}

static double far_weight(const Character *character, uint32_t vertex, double limit_cm)
{
    const Body *body = character->body;
    InfluenceList list = body_influences(body, vertex);
    double weight = 0;
    FOR_EACH (const Influence, one, list.items, list.count) {
        int node = body->bone_of[one->node];
        if (character_hand_moves_node(character, node) &&
            vec3_distance(body->rest_cm[vertex], body->rest_world[node].origin) > limit_cm)
            weight += one->weight;
    }
    return weight;
}

static void measure_vertex(const Character *character, const Midline *const *midlines,
                           uint32_t vertex, Levers *levers)
{
    const Body *body = character->body;
    InfluenceList list = body_influences(body, vertex);
    Vec3 at_cm = body->rest_cm[vertex];
    Lever worst = {.node = NO_NODE};
    bool crosses = false;
    for (size_t i = 0; i < list.count; i++) {
        int node = body->bone_of[list.items[i].node];
        if (!character_hand_moves_node(character, node))
            continue;
        Lever lever = {vertex, node, list.items[i].weight,
                       vec3_distance(at_cm, body->rest_world[node].origin)};
        bool is_judged = lever_is_judged(character, vertex, node, lever.distance_cm);
        if (is_judged)
            levers->max_cm = worse(levers->max_cm, lever.distance_cm);
        if (lever.distance_cm <= levers->limit_cm ||
            (!is_judged && far_weight(character, vertex, levers->limit_cm) > least_prop_weight))
            continue;
        crosses |= midlines[node] &&
                   vec3_dot(vec3_sub(at_cm, midlines[node]->point_cm), midlines[node]->across) >
                       midline_width_cm * character->size;
        if (worst.node == NO_NODE || moment_cm(&lever) > moment_cm(&worst))
            worst = lever;
    }
    if (worst.node == NO_NODE)
        return;
    worst.crosses_midline = crosses;
    levers->cross_count += crosses;
    *APPEND(levers->items, levers->count) = worst;
}

static int largest_moment_first(const void *a, const void *b)
{
    const Lever *first = a, *second = b;
    if (moment_cm(first) != moment_cm(second))
        return moment_cm(first) > moment_cm(second) ? -1 : 1;
    return first->vertex < second->vertex ? -1 : 1;
}

static void add_report(const Character *character, const Levers *levers, Text *text)
{
    enum { SHOWN = 10 };
    text_addf(text,
              "%zu far %s, %zu across the midline; the longest lever is %.1f cm, against a limit "
              "of %.1f\n",
              levers->count, levers->count == 1 ? "vertex" : "vertices", levers->cross_count,
              levers->max_cm, levers->limit_cm);
    if (levers->count > 0 && levers->max_cm <= levers->limit_cm)
        text_add(text, "  their weights are too faint to show, so they do not count\n");
    for (size_t i = 0; i < levers->count && i < SHOWN; i++) {
        const Lever *lever = &levers->items[i];
        text_addf(text, "  vertex %u is %.1f cm from %s%s; it follows ", lever->vertex,
                  lever->distance_cm, character->body->nodes[lever->node].name,
                  lever->crosses_midline ? ", across the midline" : "");
        character_add_bones(character, lever->vertex, text);
        text_add(text, "\n");
    }
    report_add_rest(levers->count, SHOWN, text);
}

static void add_json(const Body *body, const Levers *levers, cJSON *json)
{
    enum { WORST_LISTED = 20 };
    cJSON_AddNumberToObject(json, "max_cm", levers->max_cm);
    cJSON_AddNumberToObject(json, "limit_cm", levers->limit_cm);
    cJSON *far = cJSON_AddArrayToObject(json, "far");
    cJSON *cross = cJSON_AddArrayToObject(json, "cross_midline");
    cJSON *worst = cJSON_AddArrayToObject(json, "worst");
    for (size_t i = 0; i < levers->count; i++) {
        const Lever *lever = &levers->items[i];
        cJSON_AddItemToArray(far, cJSON_CreateNumber(lever->vertex));
        if (lever->crosses_midline)
            cJSON_AddItemToArray(cross, cJSON_CreateNumber(lever->vertex));
        if (i >= WORST_LISTED)
            continue;
        cJSON *item = json_append_object(worst);
        cJSON_AddNumberToObject(item, "vertex", lever->vertex);
        json_add_string(item, "bone", body->nodes[lever->node].name);
        cJSON_AddNumberToObject(item, "weight", lever->weight);
        cJSON_AddNumberToObject(item, "distance_cm", lever->distance_cm);
    }
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    Levers levers = {.limit_cm = inspection->limit};
    Midline *midlines = NEW(Midline, character->hands.count);
    const Midline **of_node = node_midlines(character, midlines);
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        if (focus_holds(character->focus, vertex, vertex, vertex))
            measure_vertex(character, of_node, vertex, &levers);
    free((void *)of_node);
    free(midlines);
    if (levers.count > 1)
        qsort(levers.items, levers.count, sizeof(Lever), largest_moment_first);
    for (size_t i = 0; i < levers.count && !(levers.max_cm <= levers.limit_cm); i++)
        findings_note(findings, rules, levers.items[i].vertex, moment_cm(&levers.items[i]));
    findings->measure = levers.max_cm;
    if (!findings->cannot_tell && character->hands.count == 0)
        findings->cannot_tell = "the body has no hands to carry a lever";
    if (inspection->report)
        add_report(character, &levers, inspection->report);
    if (inspection->json)
        add_json(character->body, &levers, inspection->json);
    free(levers.items);
}

static double limit_cm(const Thresholds *thresholds)
{
    return thresholds->lever_cm;
}

const SkinCheck far_levers_check = {
    rules,    inspect,
    "lever",  "cm",
    limit_cm, {{"skin.lever", "No vertex has weight on a hand joint that lies far from it."}},
};
