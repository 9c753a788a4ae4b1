/* Each point's weights from the same place on the body's other side. The meshes need not match:
 * where the image is no vertex, the weights are those of the nearest spot on a triangle. */
#include "base/memory.h"
#include "skin/body/facet_tree.h"
#include "skin/repair/repair_guide.h"

/* At size 1: an image this near a point is that point, and one this far from any skin has none. */
static const double exact_cm = 0.02, farthest_cm = 1.5;
/* Sides are painted alike if this share of their blended skin agrees. */
static const double alike_share = 0.25;
/* At size 1, how far from a fault skin is trusted as a guide. */
static const double sound_margin_cm = 1;
/* Of a stretch of faults, the share whose twins must be trusted. */
static const double sound_share = 0.6;

typedef struct Reflector {
    const Surface *surface;
    const Guide *skeleton;
    Mirror *mirror;
    Affine reflection, *of_joint;
    bool *is_paired; /* for each hand */
    Nearest nearest;
    FacetTree tree; /* of points, made when first needed */
    size_t lod;
} Reflector;

/* The nearest spot so far on skin that faces the same way. */
typedef struct Spot {
    Vec3 image_cm, normal;
    double cm;
    const Triangle *triangle;
} Spot;

static void try_facet(void *context, const Triangle *triangle, const Facet *facet)
{
    Spot *spot = context;
    double cm = facet_distance_cm(facet, spot->image_cm);
    if (cm < spot->cm && vec3_dot(facet_normal(facet), spot->normal) > 0) {
        spot->cm = cm;
        spot->triangle = triangle;
    }
}

static void grow_tree(Reflector *reflector)
{
    const Surface *surface = reflector->surface;
    const Body *body = surface->character->body;
    Triangle *triangles = NEW(Triangle, body->triangle_count);
    size_t count = 0;
    FOR_EACH (const Triangle, triangle, body->triangles, body->triangle_count) {
        if (body_lod_of(body, triangle->corners[0]) != reflector->lod)
            continue;
        for (int c = 0; c < 3; c++)
            triangles[count].corners[c] = surface->weld.group_of[triangle->corners[c]];
        count++;
    }
    reflector->tree = facet_tree_of(triangles, count, surface->at_cm);
}

static void add_twin(const Reflector *reflector, uint32_t twin, double share, Blend *blend)
{
    const Surface *surface = reflector->surface;
    InfluenceList list = body_influences(surface->character->body, surface_vertex(surface, twin));
    FOR_EACH (const Influence, one, list.items, list.count)
        blend_add(blend, reflector->mirror->twin_nodes[one->node], share * one->weight);
}

static void add_spot(const Reflector *reflector, const Spot *spot, Blend *blend)
{
    Facet facet = facet_of(reflector->surface->at_cm, spot->triangle);
    Vec3 normal = facet_normal(&facet);
    double shares[3], sum = 0;
    for (int c = 0; c < 3; c++)
        sum += shares[c] =
            fmax(0, vec3_dot(normal,
                             vec3_cross(vec3_sub(facet.corners_cm[(c + 1) % 3], spot->image_cm),
                                        vec3_sub(facet.corners_cm[(c + 2) % 3], spot->image_cm))));
    for (int c = 0; c < 3; c++)
        add_twin(reflector, spot->triangle->corners[c], shares[c] / sum, blend);
}

static void reflect_point(Reflector *reflector, uint32_t point)
{
    const Surface *surface = reflector->surface;
    const Character *character = surface->character;
    const HandGuide *arm = reflector->skeleton->arm_of[point];
    if (arm && !reflector->is_paired[arm - reflector->skeleton->hands])
        return;
    int node = blend_heaviest(&reflector->skeleton->blends[point]);
    int joint = node == NO_NODE ? NO_JOINT : character->joint_of_node[node];
    const Affine *map = joint == NO_JOINT ? &reflector->reflection : &reflector->of_joint[joint];
    Spot spot = {affine_point(map, surface->at_cm[point]),
                 affine_vector(map, surface->normals[point]), farthest_cm * character->size};
    uint32_t twin = nearest_find(&reflector->nearest, spot.image_cm);
    if (twin == NO_VERTEX)
        return;
    double twin_cm = vec3_distance(spot.image_cm, surface->at_cm[twin]);
    Blend blend = {0};
    if (twin_cm < exact_cm * character->size) {
        reflector->mirror->is_exact[point] = true;
        add_twin(reflector, twin, 1, &blend);
    } else if (arm || character->vertex_is_judged[surface_vertex(surface, point)]) {
        if (!reflector->tree.vertices_cm)
            grow_tree(reflector);
        facet_tree_search(&reflector->tree, &(FacetSearch){{spot.image_cm, spot.image_cm},
                                                           fmin(spot.cm, 2 * twin_cm),
                                                           try_facet,
                                                           &spot});
        if (spot.triangle)
            add_spot(reflector, &spot, &blend);
    }
    if (blend.count == 0)
        return;
    reflector->mirror->twin_of[point] = twin;
    reflector->mirror->guide.blends[point] = blend;
}

static void reflect_lod(Reflector *reflector, size_t lod)
{
    const Surface *surface = reflector->surface;
    bool *among = NEW(bool, surface->count);
    for (size_t point = 0; point < surface->count; point++)
        among[point] = body_lod_of(surface->character->body, surface_vertex(surface, point)) == lod;
    reflector->lod = lod;
    reflector->tree = (FacetTree){0};
    nearest_init(&reflector->nearest, surface->at_cm, among, surface->count);
    for (uint32_t point = 0; point < surface->count; point++)
        if (among[point])
            reflect_point(reflector, point);
    nearest_free(&reflector->nearest);
    facet_tree_free(&reflector->tree);
    free(among);
}

/* Gives whether any arm has a twin. */
static bool pair_arms(Reflector *reflector)
{
    const Character *character = reflector->surface->character;
    const HandGuide *hands = reflector->skeleton->hands;
    int *twins = reflector->mirror->twin_nodes;
    bool any = false;
    for (size_t node = 0; node < character->body->node_count; node++)
        twins[node] = NO_NODE;
    for (size_t i = 0; i < character->hands.count; i++) {
        size_t other = hand_opposite(&character->hands, &character->skeleton, i, NULL);
        if (other == NO_HAND)
            continue;
        ArmPair pair = arm_pair_of(character, &hands[i], &hands[other]);
        arm_pair_map(&pair, character, reflector->of_joint);
        arm_pair_match_nodes(&pair, character, twins);
        reflector->reflection = any ? reflector->reflection : pair.reflection;
        any = reflector->is_paired[i] = true;
    }
    match_other_nodes(character, &reflector->reflection, reflector->of_joint, twins);
    return any;
}

/* Skin that one bone has to itself agrees however it was painted, and so tells nothing. */
static bool is_painted_alike(const Mirror *mirror, const Surface *surface)
{
    double blended = 0, alike = 0;
    for (uint32_t point = 0; point < surface->count; point++) {
        uint32_t vertex = surface_vertex(surface, point);
        if (!mirror->guide.arm_of[point] || mirror->twin_of[point] == NO_VERTEX ||
            mirror->guide.blends[point].count < 2 ||
            body_influences(surface->character->body, vertex).count < 2)
            continue;
        blended++;
        alike += guide_gap_cm(&mirror->guide, surface, vertex) <
                 MIRROR_ALIKE_CM * surface->character->size;
    }
    return alike >= alike_share * blended;
}

void mirror_init(Mirror *mirror, const Surface *surface, const Guide *skeleton)
{
    const Character *character = surface->character;
    *mirror = (Mirror){*skeleton, NEW(uint32_t, surface->count), NEW(bool, surface->count),
                       NEW(int, character->body->node_count)};
    mirror->guide.blends = memory_copy(skeleton->blends, surface->count, sizeof(Blend));
    for (size_t point = 0; point < surface->count; point++)
        mirror->twin_of[point] = NO_VERTEX;
    Reflector reflector = {surface,
                           skeleton,
                           mirror,
                           affine_identity(),
                           NEW(Affine, character->joint_count),
                           NEW(bool, skeleton->count)};
    for (size_t joint = 0; joint < character->joint_count; joint++)
        reflector.of_joint[joint] = affine_identity();
    mirror->guide.is_mirror = pair_arms(&reflector);
    for (size_t lod = 0; mirror->guide.is_mirror && lod < character->body->lod_count; lod++)
        reflect_lod(&reflector, lod);
    mirror->is_painted_alike = mirror->guide.is_mirror && is_painted_alike(mirror, surface);
    free(reflector.of_joint);
    free(reflector.is_paired);
}

void mirror_free(Mirror *mirror)
{
    free(mirror->guide.blends);
    free(mirror->twin_of);
    free(mirror->is_exact);
    free(mirror->twin_nodes);
}

/* Where both sides are noisy, some twins lie clear of any fault by chance. So each stretch of
 * faults is taken or left whole. */
bool *mirror_sound_twins(const Mirror *mirror, const Surface *surface, const uint16_t *faults)
{
    bool *points = surface_points_with(surface, faults, ~BLAME_BIT(BLAME_SUM));
    bool *doubted = memory_copy(points, surface->count, sizeof(bool));
    surface_widen(surface, sound_margin_cm * surface->character->size, doubted);
    bool *open = memory_copy(doubted, surface->count, sizeof(bool));
    uint32_t *piece = NEW(uint32_t, surface->count);
    for (uint32_t start = 0; start < surface->count; start++) {
        size_t count = open[start] ? surface_take_piece(surface, start, open, piece) : 0;
        double faulty = 0, sound = 0;
        FOR_EACH (const uint32_t, point, piece, count) {
            uint32_t twin = mirror->twin_of[*point];
            faulty += points[*point] && twin != NO_VERTEX;
            points[*point] &= twin != NO_VERTEX && !doubted[twin];
            sound += points[*point];
        }
        FOR_EACH (const uint32_t, point, piece, count)
            points[*point] &= sound > sound_share * faulty;
    }
    free(doubted);
    free(open);
    free(piece);
    return points;
}
