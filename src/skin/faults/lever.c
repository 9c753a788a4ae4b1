#include "skin/faults/lever.h"

#include "base/memory.h"
#include "skin/faults/repair_command.h"

/* At size 1. Collarbones may start from one point, so the midline needs joints this far apart. */
static const double min_pair_gap_cm = 10;
/* At size 1. A vertex on the midline itself is on neither side, however it was rounded. */
static const double midline_width_cm = 0.001;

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

static void audit_vertex(const Character *character, const Midline *const *midlines,
                         uint32_t vertex, LeverAudit *audit)
{
    const Body *body = character->body;
    InfluenceList list = body_influences(body, vertex);
    Vec3 at_cm = body->rest_cm[vertex];
    Lever worst = {.node = NO_NODE};
    bool crosses = false;
    for (size_t i = 0; i < list.count; i++) {
        int node = list.items[i].node;
        if (!midlines[node])
            continue;
        Lever lever = {vertex, node, list.items[i].weight,
                       vec3_distance(at_cm, body->rest_world[node].origin)};
        audit->max_cm = worse(audit->max_cm, lever.distance_cm);
        if (lever.distance_cm <= audit->limit_cm)
            continue;
        crosses |= vec3_dot(vec3_sub(at_cm, midlines[node]->point_cm), midlines[node]->across) >
                   midline_width_cm * character->size;
        if (worst.node == NO_NODE || moment_cm(&lever) > moment_cm(&worst))
            worst = lever;
    }
    if (worst.node == NO_NODE)
        return;
    focus_note_fault(character->focus, vertex, vertex, vertex);
    worst.crosses_midline = crosses;
    audit->cross_count += crosses;
    *APPEND(audit->levers, audit->count) = worst;
}

static int largest_moment_first(const void *a, const void *b)
{
    const Lever *first = a, *second = b;
    if (moment_cm(first) != moment_cm(second))
        return moment_cm(first) > moment_cm(second) ? -1 : 1;
    return first->vertex < second->vertex ? -1 : 1;
}

LeverAudit lever_audit(const Character *character)
{
    LeverAudit audit = {.limit_cm = character->thresholds.lever_cm};
    Midline *midlines = NEW(Midline, character->hands.count);
    const Midline **of_node = node_midlines(character, midlines);
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        if (focus_holds(character->focus, vertex, vertex, vertex))
            audit_vertex(character, of_node, vertex, &audit);
    free((void *)of_node);
    free(midlines);
    if (audit.count > 1)
        qsort(audit.levers, audit.count, sizeof(Lever), largest_moment_first);
    return audit;
}

void lever_audit_free(LeverAudit *audit)
{
    free(audit->levers);
    *audit = (LeverAudit){0};
}

void lever_add_line(const Character *character, const Lever *lever, Text *text)
{
    text_addf(text, "vertex %u is %.1f cm from %s%s; it follows ", lever->vertex,
              lever->distance_cm, character->body->nodes[lever->node].name,
              lever->crosses_midline ? ", across the midline" : "");
    character_add_bones(character, lever->vertex, text);
}

void lever_add_report(const Character *character, const LeverAudit *audit, Text *text)
{
    enum { SHOWN = 10 };
    text_addf(text,
              "%zu far %s, %zu across the midline; the longest lever is %.1f cm, against a limit "
              "of %.1f\n",
              audit->count, audit->count == 1 ? "vertex" : "vertices", audit->cross_count,
              audit->max_cm, audit->limit_cm);
    for (size_t i = 0; i < audit->count && i < SHOWN; i++) {
        text_add(text, "  ");
        lever_add_line(character, &audit->levers[i], text);
        text_add(text, "\n");
    }
    if (audit->count > SHOWN)
        text_addf(text, "  and %zu more\n", audit->count - SHOWN);
    if (audit->count > 0)
        repair_command_add(character, text);
}

const char *lever_cannot_tell(const Character *character)
{
    const char *why = character_cannot_tell(character);
    return why || character->hands.count > 0 ? why : "the body has no hands to carry a lever";
}
