#include "suites/skin/blame.h"

#include "base/memory.h"
#include "harness/cause_labels.h"
#include "skin/faults/finding_report.h"

enum { BONES_LISTED = 3 };

/* Of the strongest pull. Sound skin is also drawn a little way off its bone, round a joint. */
static const double GUILTY_SHARE = 1.0 / 3;

Culprits culprits_of(const Body *body, const Findings *findings, const Finding *worst)
{
    Culprits culprits = {.at_seam = worst->rule->blame == BLAME_SEAM};
    bool *listed = NEW(bool, body->vertex_count);
    listed[*APPEND(culprits.vertices, culprits.count) = worst->worst_items.a] = true;
    if (worst->witness.name)
        *APPEND(culprits.vertices, culprits.count) = worst->worst_items.b;
    for (size_t i = 0; i < findings->count && !worst->witness.name; i++) {
        const Finding *finding = &findings->items[i];
        if (!finding->fails || finding->rule->subject != OF_VERTICES)
            continue;
        culprits.at_seam &= finding->rule->blame == BLAME_SEAM;
        for (size_t j = 0; j < finding->count; j++) {
            if (!listed[finding->items[j]])
                *APPEND(culprits.vertices, culprits.count) = finding->items[j];
            listed[finding->items[j]] = true;
        }
    }
    free(listed);
    return culprits;
}

/* How far the weights drag a vertex, or a bone its vertices, out of place. */
typedef struct Pull {
    uint32_t number; /* of the vertex or the node */
    double cm;
} Pull;

static int strongest_first(const void *a, const void *b)
{
    const Pull *first = a, *second = b;
    int order = (first->cm < second->cm) - (first->cm > second->cm);
    return order ? order : (first->number > second->number) - (first->number < second->number);
}

/* A vertex belongs where the bone that it lies on would carry it. Each influence is judged against
 * that, since the heaviest is often innocent: a tenth on the far hand is enough to tear. */
static double pull_of_vertex(const Character *character, const Posed *posed, uint32_t vertex,
                             Pull *bones)
{
    const Body *body = character->body;
    int home = character->placements[vertex].home;
    if (home == NO_NODE)
        return 0;
    Affine to_bone = affine_inverse(&body->rest_world[home]);
    Vec3 due_cm = affine_point(&posed->world[home], affine_point(&to_bone, body->rest_cm[vertex]));
    InfluenceList list = body_influences(body, vertex);
    double most_cm = 0;
    FOR_EACH (const Influence, one, list.items, list.count) {
        Vec3 carried_cm =
            affine_point(&posed->palette[one->binding], posed_bind_cm(posed, body, vertex));
        double cm = fabs(one->weight) * vec3_distance(carried_cm, due_cm);
        bones[one->node].cm = fmax(bones[one->node].cm, cm);
        most_cm = fmax(most_cm, cm);
    }
    return most_cm;
}

/* Sorts them, and counts those that pull about as hard as the strongest. */
static size_t rank_pulls(Pull *pulls, size_t count, double share)
{
    qsort(pulls, count, sizeof *pulls, strongest_first);
    size_t guilty = 0;
    while (guilty < count && pulls[guilty].cm >= share * pulls[0].cm)
        guilty++;
    return guilty;
}

/* Either side of a seam may be the one with the wrong weights, so there it names no bone. */
void culprits_add_blame(const Character *character, const Posed *posed, const Culprits *culprits,
                        bool with_vertices, Text *text)
{
    const Body *body = character->body;
    Pull *bones = NEW(Pull, body->node_count), *vertices = NEW(Pull, culprits->count);
    for (uint32_t node = 0; node < body->node_count; node++)
        bones[node].number = node;
    for (size_t i = 0; i < culprits->count; i++)
        vertices[i] = (Pull){culprits->vertices[i],
                             pull_of_vertex(character, posed, culprits->vertices[i], bones)};
    size_t count = culprits->at_seam ? 0 : rank_pulls(bones, body->node_count, GUILTY_SHARE);
    for (size_t i = 0; i < count && i < BONES_LISTED && bones[0].cm > 0; i++)
        text_addf(text, WEIGHTS_LABEL "those on %s drag skin up to %.3g cm out of place\n",
                  body->nodes[bones[i].number].name, bones[i].cm);
    free(bones);
    if (with_vertices) {
        count = rank_pulls(vertices, culprits->count, culprits->at_seam ? 0 : GUILTY_SHARE);
        uint32_t numbers[BLAMED_VERTICES_LISTED];
        for (size_t i = 0; i < count && i < BLAMED_VERTICES_LISTED; i++)
            numbers[i] = vertices[i].number;
        text_add(text, VERTICES_LABEL);
        report_add_numbers(numbers, count, BLAMED_VERTICES_LISTED, text);
        text_add(text, "\n");
    }
    free(vertices);
}
