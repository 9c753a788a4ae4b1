#include "skin/faults/symptom_blame.h"

#include "base/memory.h"
#include "skin/faults/finding_report.h"
#include "skin/faults/rigid_parts.h"

enum { MOST_BONES = 8, MOST_BLAMED = 3 };

/* Of the harm of the bone that does most. Sound skin is also a little astray round a joint. */
static const double guilty_share = 1.0 / 3;

static Rank rank_of(const Rule *rule)
{
    if (rule_is_of_motion(rule))
        return rule->is_played ? RANK_PLAYED : rule->cause == CAUSE_POSE ? RANK_POSTURE : RANK_KEYS;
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

static const char *fix_of(const Rule *rule)
{
    if (rule->fix)
        return rule->fix;
    switch (rule->blame) {
    case BLAME_SUM:
        return "normalise the weights, with each bone once in a vertex, and export again";
    case BLAME_BROKEN:
        return "weight those vertices to the bones that their neighbours follow";
    case BLAME_DEAD:
        return "paint each finger's skin on to that finger's own bones";
    default:
        return "if it shows, paint the weights again";
    }
}

Symptom *symptom_begin(const Finding *finding, Symptoms *symptoms)
{
    const Rule *rule = finding->rule;
    bool is_allowed = rule->severity == SEVERITY_ERROR && !finding->fails;
    Symptom *symptom = APPEND(symptoms->items, symptoms->count);
    *symptom = (Symptom){text_copy(rule->code),
                         .fix = text_copy(fix_of(rule)),
                         .severity = is_allowed ? SEVERITY_WARNING : rule->severity,
                         .cause = rule->cause,
                         .rank = rank_of(rule),
                         .is_scattered = rule_is_scattered(rule),
                         .time_s = finding->worst_s,
                         .harm_cm = NAN,
                         .bones = cJSON_CreateArray()};
    return symptom;
}

/* A finding's detail speaks of all its faults, but one of a motion gives no count. */
char *symptom_message(const Finding *finding, int64_t extent)
{
    if (finding->detail.length &&
        (extent == (int64_t)finding->count || finding->rule->is_of_motion))
        return text_copy(finding->detail.data);
    if (finding->rule->subject != OF_VERTICES)
        return text_copy(finding->rule->meaning);
    return text_format("%s (%lld %s)", finding->rule->meaning, (long long)extent,
                       extent == 1 ? "vertex" : "vertices");
}

void symptom_add_bone(const Body *body, int node, Symptom *symptom)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, symptom->bones)
        if (text_equal(name->valuestring, body->nodes[node].name))
            return;
    if (cJSON_GetArraySize(symptom->bones) < MOST_BONES)
        cJSON_AddItemToArray(symptom->bones, cJSON_CreateString(body->nodes[node].name));
}

/* Names the bones that drag its skin farthest out of place, and gives the vertex dragged most. */
static uint32_t blame_weights(const Character *character, const uint32_t *vertices,
                              uint32_t farthest, Symptom *symptom)
{
    const Body *body = character->body;
    const Placement *placements = character->placements;
    float *harm_cm = NEW(float, body->node_count);
    FOR_EACH (const uint32_t, vertex, vertices, symptom->extent) {
        const Placement *placement = &placements[*vertex];
        if (placement->blamed == NO_NODE)
            continue;
        harm_cm[placement->blamed] = fmaxf(harm_cm[placement->blamed], placement->harm_cm);
        farthest = placement->harm_cm > placements[farthest].harm_cm ? *vertex : farthest;
    }
    for (int i = 0; i < MOST_BLAMED; i++) {
        size_t most = 0;
        for (size_t node = 1; node < body->node_count; node++)
            most = harm_cm[node] > harm_cm[most] ? node : most;
        if (harm_cm[most] > guilty_share * placements[farthest].harm_cm)
            symptom_add_bone(body, (int)most, symptom);
        harm_cm[most] = 0;
    }
    free(harm_cm);
    return farthest;
}

static void name_wrong_bone(const Body *body, const Placement *placement, Symptom *symptom)
{
    if (!is_misplaced(placement) || placement->blamed == NO_NODE ||
        placement->blamed == placement->home)
        return;
    char *message =
        text_format("%s; at worst, skin on %s follows %s", symptom->message,
                    body->nodes[placement->home].name, body->nodes[placement->blamed].name);
    free(symptom->message);
    symptom->message = message;
}

static void blame_heaviest(const Body *body, uint32_t vertex, Symptom *symptom)
{
    if (body_is_weighted(body, vertex))
        symptom_add_bone(body, influence_heaviest(body_influences(body, vertex))->node, symptom);
}

/* What to paint, on which bones, and where; or NULL if the weights do not show it. */
static char *painting_fix(const Character *character, Blame blame, Edge worst, uint32_t farthest)
{
    const Body *body = character->body;
    const Placement *placement = &character->placements[farthest];
    int first = body_heaviest_node(body, worst.a), second = body_heaviest_node(body, worst.b);
    if (blame == BLAME_SEAM && worst.a != worst.b)
        return text_format(
            "give the two sides of the seam the same weights, as at vertices %u and %u", worst.a,
            worst.b);
    if (!is_well_placed(placement) && placement->blamed != NO_NODE &&
        placement->blamed != placement->home)
        return text_format("round vertex %u, move weight from %s to %s", farthest,
                           body->nodes[placement->blamed].name, body->nodes[placement->home].name);
    if (first == NO_NODE || second == NO_NODE)
        return NULL;
    if (first != second)
        return text_format("round vertex %u, blend %s into %s over more skin", worst.a,
                           body->nodes[first].name, body->nodes[second].name);
    return text_format(
        blame == BLAME_TEAR || blame == BLAME_SHRED
            ? "round vertex %u, smooth the weights of %s and the bones beside it"
            : "round vertex %u, which follows %s, weight the skin to the bone that it lies on",
        worst.a, body->nodes[first].name);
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
    symptom_add_bone(body, part.parent, symptom);
    symptom_add_bone(body, part.due, symptom);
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
    symptom->fix = text_copy("cut the fingers apart, or let one chain of bones move both");
}

/* A fault that the full detail shares is the mesh's, and not one level's. */
static void name_lod(const Body *body, const uint32_t *vertices, Symptom *symptom)
{
    size_t fullest = body->lod_count - 1;
    FOR_EACH (const uint32_t, vertex, vertices, symptom->extent)
        if (body_lod_of(body, *vertex) < fullest)
            fullest = body_lod_of(body, *vertex);
    Text message = {0};
    report_add_lod(body, fullest, &message);
    text_add(&message, symptom->message);
    free(symptom->message);
    symptom->message = text_copy(message.data);
    text_free(&message);
}

void symptom_blame_vertices(const Character *character, const Finding *finding,
                            const uint32_t *vertices, Edge worst, Symptom *symptom)
{
    const Body *body = character->body;
    symptom->message = symptom_message(finding, symptom->extent);
    if (finding->has_culprit)
        symptom_add_bone(body, finding->culprit, symptom);
    if (!symptom->is_scattered && !rule_is_of_motion(finding->rule)) {
        uint32_t farthest = blame_weights(character, vertices, worst.a, symptom);
        const Placement *placement = &character->placements[farthest];
        /* Other rules about weights measure one bend, and placement every joint's. */
        if (symptom->severity == SEVERITY_ERROR && placement->harm_cm > 0 &&
            (isnan(symptom->harm_cm) || symptom->rank == RANK_WEIGHTS))
            symptom->harm_cm = fmax(symptom->harm_cm, placement->harm_cm);
        char *fix = finding->rule->blame == BLAME_NONE
                        ? NULL
                        : painting_fix(character, finding->rule->blame, worst, farthest);
        if (fix) {
            free(symptom->fix);
            symptom->fix = fix;
        }
        RigidPart part;
        if (rigid_part_at_fault(character, farthest, &part))
            blame_parent(body, part, symptom);
        else if (symptom->rank == RANK_TEAR)
            blame_if_fused(character, worst, symptom);
        else if (symptom->rank == RANK_WEIGHTS)
            name_wrong_bone(body, placement, symptom);
    }
    name_lod(body, vertices, symptom);
    /* Either side of a seam may be the wrong one. */
    if (!symptom->bones->child || symptom->rank == RANK_SEAM) {
        blame_heaviest(body, worst.a, symptom);
        blame_heaviest(body, worst.b, symptom);
    }
}

void symptom_blame_reach(const Reaching *reach, Symptom *symptom)
{
    bool is_of_skin = symptom->cause == CAUSE_WEIGHTS || symptom->cause == CAUSE_MESH;
    if (symptom->severity != SEVERITY_ERROR)
        return;
    char *message =
        text_format("%s, when the solver reaches for %s%s", symptom->message, reach->target,
                    !is_of_skin             ? ""
                    : reach->natural_passes ? "; a natural arm does no such harm there"
                                            : "; a natural arm does the same there");
    free(symptom->message);
    symptom->message = message;
    if (symptom->cause != CAUSE_POSE && !(is_of_skin && reach->natural_passes))
        return;
    symptom->cause = CAUSE_SOLVER;
    free(symptom->fix);
    symptom->fix = text_copy("in the solver, keep the elbow low and on its hinge, and limit each "
                             "bone's roll");
}
