/* Splits a rule's faults by where they lie, and says of each stretch what is to blame. */
#include <string.h>

#include "base/memory.h"
#include "base/sets.h"
#include "harness/cause_labels.h"
#include "skin/faults/finding_report.h"
#include "skin/faults/rigid_parts.h"
#include "skin/faults/symptom.h"

enum { MOST_BONES = 8, MOST_BLAMED = 3 };

/* Faults in more fingers of a hand than this are one. */
enum { MOST_APART = 2 };

/* Of the part, or the bone, that has most. Sound skin is also a little astray round a joint. */
static const double large_share = 0.25, guilty_share = 1.0 / 3;
/* A tear or a seam also spills into the parts beside its own. */
static const double large_effect_share = 0.6;
/* Less weight than this does not make skin follow a bone. */
static const double least_weight = 0.01;

static Rank rank_of(const Rule *rule)
{
    if (rule_is_of_skeleton(rule))
        return rule->cause == CAUSE_HIERARCHY ? RANK_HIERARCHY
               : rule->cause == CAUSE_BINDS   ? RANK_BINDS
                                              : RANK_PIVOT;
    switch (rule->blame) {
    case BLAME_DEAD:
        return RANK_DEAD_HAND;
    case BLAME_BROKEN:
        return RANK_BROKEN;
    case BLAME_SEAM:
        return RANK_SEAM;
    case BLAME_LEVER:
        return RANK_LEVER;
    case BLAME_TEAR:
        return RANK_TEAR;
    case BLAME_SHRED:
        return RANK_SHRED;
    case BLAME_NONE:
        return RANK_OTHER;
    default:
        return RANK_WEIGHTS;
    }
}

static char *fix_of(const Character *character, const Finding *finding)
{
    if (finding->rule->fix)
        return text_copy(finding->rule->fix);
    Finding alone = *finding;
    Text line = {0};
    findings_add_repair(character, &(Findings){&alone, 1}, &line);
    const char *command = line.length ? line.data + strlen(REPAIR_LABEL) : "";
    char *fix = *command ? text_format("paint the weights again, or run: %.*s",
                                       (int)strlen(command) - 1, command)
                         : text_copy("if it shows, paint the weights again");
    text_free(&line);
    return fix;
}

static Symptom *begin_symptom(const Character *character, const Finding *finding,
                              Symptoms *symptoms)
{
    const Rule *rule = finding->rule;
    bool is_allowed = rule->severity == SEVERITY_ERROR && !finding->fails;
    Symptom *symptom = APPEND(symptoms->items, symptoms->count);
    *symptom = (Symptom){text_copy(rule->code),
                         .fix = fix_of(character, finding),
                         .severity = is_allowed ? SEVERITY_WARNING : rule->severity,
                         .cause = rule->cause,
                         .rank = rank_of(rule),
                         .is_scattered = rule_is_scattered(rule),
                         .harm_cm = NAN,
                         .bones = cJSON_CreateArray()};
    return symptom;
}

/* A finding's detail speaks of all its faults. */
static char *message_of(const Finding *finding, int64_t extent)
{
    if (finding->detail.length && extent == (int64_t)finding->count)
        return text_copy(finding->detail.data);
    if (finding->rule->subject != OF_VERTICES)
        return text_copy(finding->rule->meaning);
    return text_format("%s (%lld %s)", finding->rule->meaning, (long long)extent,
                       extent == 1 ? "vertex" : "vertices");
}

static void add_bone(const Body *body, int node, Symptom *symptom)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, symptom->bones)
        if (text_equal(name->valuestring, body->nodes[node].name))
            return;
    if (cJSON_GetArraySize(symptom->bones) < MOST_BONES)
        cJSON_AddItemToArray(symptom->bones, cJSON_CreateString(body->nodes[node].name));
}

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

static int side_of_node(const BodyMap *map, const Finding *finding, uint32_t node)
{
    return rule_is_scattered(finding->rule) ? 0 : map->of_node[node] / PART_KINDS;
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

/* Those of the finding's bones that are on the side of `first`, which leads. */
static void add_side(const BodyMap *map, const Finding *finding, uint32_t first, bool *left,
                     Symptoms *symptoms)
{
    const Body *body = map->character->body;
    Symptom *symptom = begin_symptom(map->character, finding, symptoms);
    symptom->main = map->of_node[first];
    add_bone(body, (int)first, symptom);
    bool *own = NEW(bool, body->node_count);
    FOR_EACH (const uint32_t, node, finding->items, finding->count) {
        if (side_of_node(map, finding, *node) != side_of_node(map, finding, first))
            continue;
        own[*node] = true;
        left[*node] = false;
        symptom->extent++;
        symptom->large |= part_set_of(map->of_node[*node]);
        symptom->parts |= body_map_skin_of(map, (int)*node);
        add_bone(body, (int)*node, symptom);
    }
    if (finding->rule->cause == CAUSE_WEIGHTS)
        name_hand(map->character, first, symptom);
    symptom->harm_cm = harm_of_bones(map, finding, own);
    if (rule_is_of_skeleton(finding->rule))
        symptom->parts |= parts_moved_by(map, own);
    symptom->message = message_of(finding, symptom->extent);
    free(own);
}

static void split_bones(const BodyMap *map, const Finding *finding, Symptoms *symptoms)
{
    bool *left = NEW(bool, map->character->body->node_count);
    for (size_t i = 0; i < finding->count; i++)
        left[finding->items[i]] = true;
    add_side(map, finding, finding->worst_items.a, left, symptoms);
    FOR_EACH (const Fault, fault, finding->faults, finding->kept_faults)
        if (left[fault->items.a])
            add_side(map, finding, fault->items.a, left, symptoms);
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
    return worst.items;
}

/* Names the bones that drag its skin farthest out of place, and gives the vertex dragged most. */
static uint32_t blame_weights(const Spread *spread, uint32_t farthest, Symptom *symptom)
{
    const Body *body = spread->map->character->body;
    const Placement *placements = spread->map->character->placements;
    float *harm_cm = NEW(float, body->node_count);
    FOR_EACH (const uint32_t, vertex, spread->finding->items, spread->finding->count) {
        const Placement *placement = &placements[*vertex];
        if (!lies_in(spread, *vertex, symptom) || placement->blamed == NO_NODE)
            continue;
        harm_cm[placement->blamed] = fmaxf(harm_cm[placement->blamed], placement->harm_cm);
        farthest = placement->harm_cm > placements[farthest].harm_cm ? *vertex : farthest;
    }
    for (int i = 0; i < MOST_BLAMED; i++) {
        size_t most = 0;
        for (size_t node = 1; node < body->node_count; node++)
            most = harm_cm[node] > harm_cm[most] ? node : most;
        if (harm_cm[most] > guilty_share * placements[farthest].harm_cm)
            add_bone(body, (int)most, symptom);
        harm_cm[most] = 0;
    }
    free(harm_cm);
    return farthest;
}

static void blame_heaviest(const Body *body, uint32_t vertex, Symptom *symptom)
{
    if (body_is_weighted(body, vertex))
        add_bone(body, influence_heaviest(body_influences(body, vertex))->node, symptom);
}

static void blame_parent(const Body *body, RigidPart part, Symptom *symptom)
{
    symptom->cause = CAUSE_HIERARCHY;
    symptom->rank = RANK_HIERARCHY;
    free(symptom->message);
    free(symptom->fix);
    symptom->message = rigid_part_message(body, part);
    symptom->fix = rigid_part_fix(body, part);
    cJSON_Delete(symptom->bones);
    symptom->bones = cJSON_CreateArray();
    add_bone(body, part.parent, symptom);
    add_bone(body, part.due, symptom);
}

/* The finger whose outer bones the vertex rightly follows, or DIGIT_NONE. */
static Digit outer_finger_of(const Character *character, uint32_t vertex)
{
    InfluenceList list = body_influences(character->body, vertex);
    int joint = list.count ? character->joint_of_node[influence_heaviest(list)->node] : NO_JOINT;
    if (joint == NO_JOINT || is_misplaced(&character->placements[vertex]))
        return DIGIT_NONE;
    const Joint *own = &character->joints[joint];
    return own->digit != DIGIT_THUMB && own->phalanx > 0 ? own->digit : DIGIT_NONE;
}

/* No web reaches so far out, so an edge from one finger's outer bones to another's fuses them. */
static void blame_if_fused(const Character *character, Edge torn, Symptom *symptom)
{
    Digit first = outer_finger_of(character, torn.a), second = outer_finger_of(character, torn.b);
    if (first == DIGIT_NONE || second == DIGIT_NONE || first == second)
        return;
    symptom->cause = CAUSE_MESH;
    free(symptom->message);
    free(symptom->fix);
    symptom->message = text_format(
        "the %s and %s fingers share their skin, which tears when they part",
        digit_name(first < second ? first : second), digit_name(first < second ? second : first));
    symptom->fix = text_copy("cut the fingers apart, or let one chain of bones move both, as "
                             "'rigproof skin repair' does");
}

/* A fault that the full detail shares is the mesh's, and not one level's. */
static void name_lod(const Spread *spread, Symptom *symptom)
{
    const Body *body = spread->map->character->body;
    size_t fullest = body->lod_count - 1;
    FOR_EACH (const uint32_t, vertex, spread->finding->items, spread->finding->count)
        if (lies_in(spread, *vertex, symptom) && body_lod_of(body, *vertex) < fullest)
            fullest = body_lod_of(body, *vertex);
    Text message = {0};
    report_add_lod(body, fullest, &message);
    text_add(&message, symptom->message);
    free(symptom->message);
    symptom->message = text_copy(message.data);
    text_free(&message);
}

static void add_stretch(const Spread *spread, uint32_t stretch, Symptoms *symptoms)
{
    const Character *character = spread->map->character;
    const Body *body = character->body;
    Symptom *symptom = begin_symptom(character, spread->finding, symptoms);
    for (int part = 0; part < PART_COUNT; part++) {
        if (sets_find(spread->stretches, part) == stretch) {
            symptom->parts |= part_set_of(part);
            symptom->borders |= spread->borders[part];
        }
    }
    Edge worst = measure_stretch(spread, symptom);
    symptom->message = message_of(spread->finding, symptom->extent);
    if (!symptom->is_scattered) {
        uint32_t farthest = blame_weights(spread, worst.a, symptom);
        const Placement *placement = &character->placements[farthest];
        /* Other rules about weights measure one bend, and placement every joint's. */
        if (symptom->severity == SEVERITY_ERROR && placement->harm_cm > 0 &&
            (isnan(symptom->harm_cm) || symptom->rank == RANK_WEIGHTS))
            symptom->harm_cm = fmax(symptom->harm_cm, placement->harm_cm);
        RigidPart part;
        if (rigid_part_at_fault(character, farthest, &part))
            blame_parent(body, part, symptom);
        else if (symptom->rank == RANK_TEAR)
            blame_if_fused(character, worst, symptom);
    }
    name_lod(spread, symptom);
    /* Either side of a seam may be the wrong one. */
    if (!symptom->bones->child || symptom->rank == RANK_SEAM) {
        blame_heaviest(body, worst.a, symptom);
        blame_heaviest(body, worst.b, symptom);
    }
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
        Symptom *symptom = begin_symptom(map->character, finding, symptoms);
        symptom->extent = (int64_t)finding->count;
        symptom->message = message_of(finding, symptom->extent);
        symptom->main = PART_OTHER;
        symptom->large = symptom->parts = part_set_of(PART_OTHER);
    }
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
        symptom->time_s = moment.time_s;
        symptom->is_random = posed && !moment.pose && !moment.clip;
    }
    body_map_free(&map);
}
