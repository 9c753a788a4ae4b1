/* Splits a rule's faults by where they lie. */
#include <string.h>

#include "base/memory.h"
#include "base/sets.h"
#include "skin/faults/symptom_blame.h"

/* Faults in more fingers of a hand than this are one. */
enum { MOST_APART = 2 };

/* Of the part that has most. Sound skin is also a little astray round a joint. */
static const double large_share = 0.25;
/* A tear or a seam also spills into the parts beside its own. */
static const double large_effect_share = 0.6;
/* Less weight than this does not make skin follow a bone. */
static const double least_weight = 0.01;

/* The skin that follows the marked nodes or their descendants, or borders on such skin. */
static PartSet parts_moved_by(const BodyMap *map, bool *marked)
{
    const Body *body = map->character->body;
    PartSet parts = 0;
    skeleton_mark_below(&map->character->skeleton, marked);
    for (int node = 0; node < (int)body->node_count; node++)
        parts |= marked[node] && body->nodes[node].is_joint ? body_map_skin_of(map, node) : 0;
    bool *follows = NEW(bool, body->vertex_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        FOR_EACH (const Influence, one, list.items, list.count)
            follows[vertex] |= marked[one->node] && one->weight > least_weight;
    }
    FOR_EACH (const Edge, edge, body->edges, body->edge_count)
        if (follows[edge->a] || follows[edge->b])
            parts |= part_set_of(body_map_vertex(map, edge->a)) |
                     part_set_of(body_map_vertex(map, edge->b));
    free(follows);
    return parts;
}

static HandSide side_of_node(const BodyMap *map, const Finding *finding, uint32_t node)
{
    return rule_is_scattered(finding->rule) ? HAND_SIDE_UNKNOWN : part_side(map->of_node[node]);
}

/* The pivots of one finger all swing its tip, and add as squares, as in placement.h. */
static double harm_of_bones(const BodyMap *map, const Finding *finding, const bool *own)
{
    double most_cm = NAN, swing_cm[PART_COUNT] = {0};
    FOR_EACH (const Fault, fault, finding->faults, finding->kept_faults) {
        if (!finding->rule->measures_harm || !own[fault->items.a])
            continue;
        double *cm = &swing_cm[map->of_node[fault->items.a]];
        *cm = hypot(finding->rule->cause == CAUSE_PIVOT ? *cm : 0, fault->measure);
        most_cm = fmax(most_cm, *cm);
    }
    return most_cm;
}

/* A rule about a hand's weights names it by its first bone, which may be a forearm. */
static void name_hand(const Character *character, uint32_t node, Symptom *symptom)
{
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count) {
        if (hand->joints[0].node != (int)node)
            continue;
        symptom->main = part_at(hand->side, PART_HAND);
        symptom->parts |= part_set_of_hand(hand->side);
    }
}

/* A pivot or a turn is named for its joint, and not for the bone that starts there. */
static void name_joint(const Character *character, uint32_t node, Symptom *symptom)
{
    static const PartKind kinds[ROLE_COUNT] = {
        [ROLE_WRIST] = PART_WRIST, [ROLE_ELBOW] = PART_ELBOW, [ROLE_SHOULDER] = PART_SHOULDER};
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        if (joint->node == (int)node && kinds[joint->role])
            symptom->main = part_at(part_side(symptom->main), kinds[joint->role]);
}

/* Those of the finding's bones that are on the side of `lead`, which comes first. */
static void add_side(const BodyMap *map, const Finding *finding, Fault lead, bool *left,
                     Symptoms *symptoms)
{
    uint32_t first = lead.items.a;
    const Body *body = map->character->body;
    Symptom *symptom = symptom_begin(finding, symptoms);
    symptom->main = map->of_node[first];
    symptom->time_s = lead.time_s;
    symptom_add_bone(body, (int)first, symptom);
    bool *own = NEW(bool, body->node_count);
    FOR_EACH (const uint32_t, node, finding->items, finding->count) {
        if (side_of_node(map, finding, *node) != side_of_node(map, finding, first))
            continue;
        own[*node] = true;
        left[*node] = false;
        symptom->extent++;
        symptom->large |= part_set_of(map->of_node[*node]);
        symptom->parts |= body_map_skin_of(map, (int)*node);
        symptom_add_bone(body, (int)*node, symptom);
    }
    if (finding->rule->cause == CAUSE_WEIGHTS || finding->rule->is_of_hand)
        name_hand(map->character, first, symptom);
    else if (finding->rule->cause == CAUSE_PIVOT || rule_is_of_motion(finding->rule))
        name_joint(map->character, first, symptom);
    if (rule_is_of_motion(finding->rule) && symptom->main != map->of_node[first])
        symptom->large = part_set_of(symptom->main);
    symptom->harm_cm = harm_of_bones(map, finding, own);
    if (rule_is_of_skeleton(finding->rule) ||
        (rule_is_of_motion(finding->rule) && !symptom->is_scattered))
        symptom->parts |= parts_moved_by(map, own);
    const Text *detail = &finding->side_details[side_of_node(map, finding, first)];
    symptom->message =
        detail->length ? text_copy(detail->data) : symptom_message(finding, symptom->extent);
    free(own);
}

static void split_bones(const BodyMap *map, const Finding *finding, Symptoms *symptoms)
{
    bool *left = NEW(bool, map->character->body->node_count);
    for (size_t i = 0; i < finding->count; i++)
        left[finding->items[i]] = true;
    add_side(map, finding, (Fault){finding->worst_items, finding->worst, finding->worst_s}, left,
             symptoms);
    FOR_EACH (const Fault, fault, finding->faults, finding->kept_faults)
        if (left[fault->items.a])
            add_side(map, finding, *fault, left, symptoms);
    free(left);
}

enum { SOUND = UINT8_MAX };

/* A finding's vertices, by the parts that they lie in. */
typedef struct Spread {
    const BodyMap *map;
    const Finding *finding;
    const Posed *posed;
    BodyPart *part_of;   /* each vertex, or SOUND */
    uint32_t *stretches; /* sets of the parts between which the faults run on */
    PartSet parts, borders[PART_COUNT];
} Spread;

static void follow_edge(Spread *spread, uint32_t from, uint32_t to)
{
    BodyPart part = spread->part_of[from], next = spread->part_of[to];
    if (part != SOUND && next != SOUND)
        sets_join(spread->stretches, part, next);
    else if (part != SOUND)
        spread->borders[part] |= part_set_of(body_map_vertex(spread->map, to));
}

static void find_stretches(Spread *spread)
{
    const Body *body = spread->map->character->body;
    const Finding *finding = spread->finding;
    memset(spread->part_of, SOUND, body->vertex_count);
    FOR_EACH (const uint32_t, vertex, finding->items, finding->count) {
        spread->part_of[*vertex] = body_map_vertex(spread->map, *vertex);
        spread->parts |= part_set_of(spread->part_of[*vertex]);
    }
    FOR_EACH (const Edge, edge, body->edges, body->edge_count) {
        follow_edge(spread, edge->a, edge->b);
        follow_edge(spread, edge->b, edge->a);
    }
    FOR_EACH (const Fault, fault, finding->faults, finding->kept_faults)
        follow_edge(spread, fault->items.a, fault->items.b);
    for (int part = 0; part < PART_COUNT; part++) {
        PartSet own = spread->parts & part_set_of(part);
        PartSet fingers = part_set_all_fingers(own) & spread->parts;
        PartSet alike = own && rule_is_scattered(finding->rule)      ? spread->parts
                        : __builtin_popcountll(fingers) > MOST_APART ? fingers
                                                                     : 0;
        if (alike & spread->parts)
            sets_join(spread->stretches, part, __builtin_ctzll(alike & spread->parts));
    }
}

static bool lies_in(const Spread *spread, uint32_t vertex, const Symptom *symptom)
{
    BodyPart part = spread->part_of[vertex];
    return part != SOUND && symptom->parts & part_set_of(part);
}

/* A tear's harm is its growth, and a seam's its gap. NaN if the fault does not tell. */
static double harm_of_fault(const Spread *spread, const Fault *fault)
{
    const Vec3 *rest_cm = spread->map->character->body->rest_cm;
    uint32_t a = fault->items.a, b = fault->items.b;
    if (spread->finding->rule->measures_harm)
        return fault->measure;
    if (a == b || !spread->posed)
        return NAN;
    return vec3_distance(spread->posed->vertices_cm[a], spread->posed->vertices_cm[b]) -
           vec3_distance(rest_cm[a], rest_cm[b]);
}

/* Gives its worst fault's vertices. */
static Edge measure_stretch(const Spread *spread, Symptom *symptom)
{
    const Finding *finding = spread->finding;
    double amounts[PART_COUNT] = {0};
    Fault worst = {.measure = -INFINITY};
    FOR_EACH (const uint32_t, vertex, finding->items, finding->count) {
        if (!lies_in(spread, *vertex, symptom))
            continue;
        worst.items = (Edge){*vertex, *vertex};
        symptom->extent++;
        amounts[spread->part_of[*vertex]]++;
    }
    FOR_EACH (const Fault, fault, finding->faults, finding->kept_faults) {
        if (!lies_in(spread, fault->items.a, symptom))
            continue;
        double harm_cm = harm_of_fault(spread, fault);
        symptom->harm_cm = fmax(symptom->harm_cm, harm_cm);
        amounts[spread->part_of[fault->items.a]] += harm_cm > 0 ? harm_cm : 0;
        worst = fault->measure > worst.measure ? *fault : worst;
    }
    for (int part = 0; part < PART_COUNT; part++)
        symptom->main = amounts[part] > amounts[symptom->main] ? part : symptom->main;
    double share = symptom->rank >= RANK_SEAM ? large_effect_share : large_share;
    for (int part = 0; part < PART_COUNT; part++)
        symptom->large |= amounts[part] >= share * amounts[symptom->main] ? part_set_of(part) : 0;
    symptom->time_s = worst.time_s;
    return worst.items;
}

static void add_stretch(const Spread *spread, uint32_t stretch, Symptoms *symptoms)
{
    const Character *character = spread->map->character;
    Symptom *symptom = symptom_begin(spread->finding, symptoms);
    for (int part = 0; part < PART_COUNT; part++) {
        if (sets_find(spread->stretches, part) == stretch) {
            symptom->parts |= part_set_of(part);
            symptom->borders |= spread->borders[part];
        }
    }
    Edge worst = measure_stretch(spread, symptom);
    uint32_t *vertices = NEW(uint32_t, (size_t)symptom->extent), *next = vertices;
    FOR_EACH (const uint32_t, vertex, spread->finding->items, spread->finding->count)
        if (lies_in(spread, *vertex, symptom))
            *next++ = *vertex;
    symptom_blame_vertices(character, spread->finding, vertices, worst, symptom);
    free(vertices);
    /* A glove is painted as a whole, wherever each pose shows through it. */
    PartSet hand = part_set_of_hand(part_side(symptom->main));
    if (spread->finding->rule->is_of_layers && symptom->parts & hand)
        symptom->parts |= hand;
}

static void split_vertices(const BodyMap *map, const Finding *finding, const Posed *posed,
                           Symptoms *symptoms)
{
    const Character *character = map->character;
    Posed *witness = finding->witness.name ? posed_new(character) : NULL;
    if (witness) {
        hand_pose_apply(&finding->witness, witness->local);
        posed_update(witness, character);
    }
    Spread spread = {map, finding, witness ? witness : posed,
                     NEW(BodyPart, character->body->vertex_count), sets_new(PART_COUNT)};
    find_stretches(&spread);
    uint32_t first = sets_find(spread.stretches, spread.part_of[finding->worst_items.a]);
    add_stretch(&spread, first, symptoms);
    for (uint32_t part = 0; part < PART_COUNT; part++)
        if (part != first && spread.parts & part_set_of(part) &&
            sets_find(spread.stretches, part) == part)
            add_stretch(&spread, part, symptoms);
    free(spread.part_of);
    free(spread.stretches);
    if (witness)
        posed_free(witness);
}

void symptoms_of_finding(const BodyMap *map, const Finding *finding, const Posed *posed,
                         Symptoms *symptoms)
{
    if (finding->rule->subject == OF_VERTICES) {
        split_vertices(map, finding, posed, symptoms);
    } else if (finding->rule->subject == OF_BONES) {
        split_bones(map, finding, symptoms);
    } else {
        Symptom *symptom = symptom_begin(finding, symptoms);
        symptom->extent = (int64_t)finding->count;
        symptom->message = symptom_message(finding, symptom->extent);
        symptom->main = PART_OTHER;
        symptom->large = symptom->parts = part_set_of(PART_OTHER);
    }
}

/* A bone that the layer holds is not turned by the clip. */
static void blame_clip_or_layer(const Body *body, const HandPose *layer, Symptom *symptom)
{
    const char *bone = cJSON_GetStringValue(symptom->bones->child);
    bool is_held = false;
    for (size_t i = 0; layer && !layer->is_built_in && i < layer->bone_count; i++)
        is_held |= text_equal(body->nodes[layer->bones[i].node].name, bone);
    symptom->cause = is_held ? CAUSE_POSE : CAUSE_CLIP;
    if (!is_held)
        return;
    char *message = text_format("in the layered pose %s, %s", layer->name, symptom->message);
    free(symptom->message);
    symptom->message = message;
}

void symptoms_of_findings(const Character *character, const Findings *findings, const Posed *posed,
                          Moment moment, Symptoms *symptoms)
{
    if (findings->count == 0)
        return;
    BodyMap map;
    body_map_init(&map, character);
    size_t known = symptoms->count;
    FOR_EACH (const Finding, finding, findings->items, findings->count)
        symptoms_of_finding(&map, finding, posed, symptoms);
    for (Symptom *symptom = symptoms->items + known; symptom < symptoms->items + symptoms->count;
         symptom++) {
        symptom->pose = text_copy(moment.pose);
        symptom->clip = text_copy(moment.clip);
        symptom->time_s = isnan(moment.time_s) ? symptom->time_s : moment.time_s;
        if (moment.clip && symptom->cause == CAUSE_POSE)
            blame_clip_or_layer(character->body, moment.layer, symptom);
        if (moment.reach)
            symptom_blame_reach(moment.reach, symptom);
        symptom->is_random = posed && !moment.pose && !moment.clip;
    }
    body_map_free(&map);
}
