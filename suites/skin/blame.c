#include "suites/skin/blame.h"

#include "base/memory.h"
#include "suites/skin/place.h"

enum { VERTICES_LISTED = 12, BONES_LISTED = 3 };

/* Of the strongest pull. Sound skin is also drawn a little way off its bone, round a joint. */
static const double GUILTY_SHARE = 1.0 / 3;

/* `share` is of the limit, and NaN is the worst. */
static void accuse(double *shares, uint32_t vertex, double share)
{
    if (!(share <= 1))
        shares[vertex] = fmax(shares[vertex], isnan(share) ? INFINITY : share);
}

static void find_tears(const SkinFixture *skin, const Posed *posed, double *shares)
{
    const Body *body = skin->character->body;
    for (size_t i = 0; i < body->edge_count; i++) {
        EdgeStretch edge;
        if (stretch_of_edge(skin->character, posed->vertices_cm, body->edges[i], &edge) &&
            edge.in_hand) {
            accuse(shares, edge.a, edge.strain);
            accuse(shares, edge.b, edge.strain);
        }
    }
}

static void find_seams(const SkinFixture *skin, const Posed *posed, double *shares)
{
    const Seams *seams = &skin->judge->seams;
    for (const SeamPair *pair = seams->pairs; pair < seams->pairs + seams->count; pair++) {
        double share = seams_measure(skin->character, pair, 1, posed->vertices_cm).max_hand_gap_cm /
                       skin->character->thresholds.seam_cm;
        accuse(shares, pair->a, share);
        accuse(shares, pair->b, share);
    }
}

static void find_patches(const SkinFixture *skin, const Posed *posed, double *shares)
{
    const Character *character = skin->character;
    const Body *body = character->body;
    bool *shredded = NEW(bool, body->vertex_count);
    Shred shred = shred_measure(skin->judge->shredder, body->triangles, body->triangle_count,
                                posed->vertices_cm, shredded);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (shredded[vertex] && character->vertex_is_judged[vertex])
            accuse(shares, vertex, nextafter(1, 2));
    if (shred.shredded_in_hand_count)
        accuse(shares, shred.worst[0].vertex, 2);
    free(shredded);
}

static void find_flung(const SkinFixture *skin, const Posed *posed, double *shares)
{
    const Character *character = skin->character;
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        if (character->vertex_is_judged[vertex] &&
            focus_holds(character->focus, vertex, vertex, vertex))
            accuse(shares, vertex,
                   vec3_distance(character->body->rest_cm[vertex], posed->vertices_cm[vertex]) /
                       character->thresholds.flung_cm);
}

Culprits culprits_find(const SkinFixture *skin, const Posed *posed, unsigned kinds)
{
    /* In the order of EvidenceKind's bits. */
    static void (*const finders[])(const SkinFixture *, const Posed *,
                                   double *) = {find_tears, find_seams, find_patches, find_flung};
    size_t count = skin->character->body->vertex_count;
    double *shares = NEW(double, count);
    unsigned found = 0;
    for (size_t i = 0, accused = 0; i < COUNT_OF(finders); i++) {
        if (!(kinds & (1U << i)))
            continue;
        finders[i](skin, posed, shares);
        size_t before = accused;
        accused = 0;
        for (size_t vertex = 0; vertex < count; vertex++)
            accused += shares[vertex] > 0;
        found |= accused > before ? 1U << i : 0;
    }
    uint32_t worst = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++)
        worst = shares[vertex] > shares[worst] ? vertex : worst;
    Culprits culprits = {.at_seam = found == EVIDENCE_SEAMS};
    if (shares[worst] > 0)
        *APPEND(culprits.vertices, culprits.count) = worst;
    for (uint32_t vertex = 0; vertex < count; vertex++)
        if (shares[vertex] > 0 && vertex != worst)
            *APPEND(culprits.vertices, culprits.count) = vertex;
    free(shares);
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

/* A vertex belongs where the bone nearest to it would carry it. Each influence is judged against
 * that, since the heaviest is often innocent: a tenth on the far hand is enough to tear. */
static double pull_of_vertex(const Character *character, const Posed *posed, uint32_t vertex,
                             Pull *bones)
{
    const Body *body = character->body;
    int home = place_nearest_bone(character, vertex);
    if (home == NO_NODE)
        return 0;
    Affine to_bone = affine_inverse(&body->rest_world[home]);
    Vec3 due_cm = affine_point(&posed->world[home], affine_point(&to_bone, body->rest_cm[vertex]));
    InfluenceList list = body_influences(body, vertex);
    double most_cm = 0;
    for (const Influence *one = list.items; one < list.items + list.count; one++) {
        Vec3 carried_cm = affine_point(&posed->palette[one->binding], body->bind_cm[vertex]);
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

/* Adds the guilty bones, and gives each culprit's pull, to free. Either side of a seam may be the
 * one with the wrong weights, so there it names no bone. */
static Pull *add_bones(const Character *character, const Posed *posed, const Culprits *culprits,
                       Text *text)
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
        text_addf(text, "weights to blame: those on %s drag skin up to %.3g cm out of place\n",
                  body->nodes[bones[i].number].name, bones[i].cm);
    free(bones);
    return vertices;
}

void culprits_add_bones(const Character *character, const Posed *posed, const Culprits *culprits,
                        Text *text)
{
    free(add_bones(character, posed, culprits, text));
}

void culprits_add_blame(const Character *character, const Posed *posed, const Culprits *culprits,
                        Text *text)
{
    Pull *vertices = add_bones(character, posed, culprits, text);
    size_t count = rank_pulls(vertices, culprits->count, culprits->at_seam ? 0 : GUILTY_SHARE);
    text_add(text, "vertices to blame:");
    for (size_t i = 0; i < count && i < VERTICES_LISTED; i++)
        text_addf(text, "%s %u", i ? "," : "", vertices[i].number);
    if (count > VERTICES_LISTED)
        text_addf(text, " and %zu more", count - VERTICES_LISTED);
    text_add(text, "\n");
    free(vertices);
}
