/* Weights for a faulty glove or sleeve from the skin beneath. A layer is a piece that goes round an
 * arm's bones, and lies farther from them than another piece that does. */
#include "base/memory.h"
#include "skin/character/bone_map.h"
#include "skin/repair/transfer_stages.h"

/* Of a piece, and again of its suspect points. */
enum { MOST_SAMPLES = 200 };
/* Of a piece's suspect area: how much must lie over skin, and how much of that over a fault of that
 * skin makes it wait. */
static const double covering_share = 0.5, spoilt_share = 0.1;
/* A mannequin's pieces overlap at their ends, and a nail lies over a finger. What is worn runs
 * alongside the skin, and at size 1 covers this much of it: alone, or with the other pieces of its
 * primitive that are that wholly over skin. */
static const double parallel_cosine = 0.7, least_cover_cm2 = 60, whole_share = 0.6;
/* At size 1, for each radian: what starts a patch at a suspect point; and elsewhere on the same arm
 * of a faulty layer, whose weights may differ from the skin's by design. */
static const double suspect_cm = 0.1, plain_cm = 0.3;

/* These cast no doubt on which bones a vertex follows. */
static const unsigned innocent_blames =
    BLAME_BIT(BLAME_SUM) | BLAME_BIT(BLAME_MATCHED) | BLAME_BIT(BLAME_INPAINTED);

/* Areas, as samples tell them. */
typedef struct Coverage {
    size_t count, seen_count; /* of vertices, and of the points passed so far */
    double all_cm2, covering_cm2;
    double spoilt_cm2; /* over faulty skin */
    double apart_cm2;  /* over another primitive */
} Coverage;

typedef struct Cover {
    Coverage whole, suspect;
    bool is_sheath, is_layer;
} Cover;

typedef struct Wardrobe {
    const Character *character;
    Shape shape;
    BoneMap bones;
    Cover *covers;    /* by piece, which is the number of one of its vertices */
    bool *is_suspect; /* for each point */
    bool has_faults;  /* or else only what repair has painted is in question */
    bool *is_skin;    /* for each vertex: whether it may give weights */
} Wardrobe;

static Cover *cover_of(const Wardrobe *wardrobe, uint32_t vertex)
{
    return &wardrobe->covers[wardrobe->character->placements[vertex].piece];
}

/* Whether some piece that goes round an arm is suspect, and there is another. */
static bool count_pieces(Wardrobe *wardrobe, const uint16_t *suspect)
{
    const Character *character = wardrobe->character;
    size_t sheaths = 0;
    bool any = false;
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        const Placement *placement = &character->placements[vertex];
        Cover *cover = cover_of(wardrobe, vertex);
        bool is_sheath = placement->is_sheath && !placement->is_prop;
        sheaths += is_sheath && !cover->is_sheath;
        cover->is_sheath |= is_sheath;
        cover->whole.count++;
        cover->suspect.count += suspect[vertex] != 0;
        any |= cover->is_sheath && cover->suspect.count > 0;
    }
    return any && sheaths > 1;
}

static void mark_skin(const Wardrobe *wardrobe)
{
    const Character *character = wardrobe->character;
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        const Cover *cover = cover_of(wardrobe, vertex);
        wardrobe->is_skin[vertex] =
            cover->is_sheath && !cover->is_layer && body_is_weighted(character->body, vertex);
    }
}

/* A look from a vertex in toward its bone. */
typedef struct Sounding {
    const Character *character;
    const uint16_t *faults;
    uint32_t vertex;
    Vec3 normal;
    Span span;
    bool has_skin, has_sound_skin, is_apart;
} Sounding;

static void try_beneath(void *context, const Triangle *triangle, const Facet *facet)
{
    Sounding *sounding = context;
    const Body *body = sounding->character->body;
    const Placement *placements = sounding->character->placements;
    uint32_t own = sounding->vertex, beneath = triangle->corners[0];
    Crossing crossing;
    if (placements[beneath].piece == placements[own].piece ||
        body_lod_of(body, beneath) != body_lod_of(body, own) ||
        !facet_crossing(facet, sounding->span, &crossing) ||
        fabs(vec3_dot(facet_normal(facet), sounding->normal)) < parallel_cosine)
        return;
    sounding->has_skin = true;
    sounding->has_sound_skin |= !(sounding->faults[beneath] & ~innocent_blames);
    sounding->is_apart |= body_primitive_of(body, beneath) != body_primitive_of(body, own);
}

/* How many points this one stands for, or 0. */
static size_t take_turn(Coverage *coverage)
{
    size_t stride = 1 + coverage->count / MOST_SAMPLES;
    return coverage->seen_count++ % stride == 0 ? stride : 0;
}

static void add_sounding(Coverage *coverage, const Sounding *sounding, double area_cm2)
{
    coverage->all_cm2 += area_cm2;
    coverage->covering_cm2 += area_cm2 * sounding->has_skin;
    coverage->spoilt_cm2 += area_cm2 * (sounding->has_skin && !sounding->has_sound_skin);
    coverage->apart_cm2 += area_cm2 * sounding->is_apart;
}

static void measure_covers(const Wardrobe *wardrobe, const uint16_t *faults)
{
    const Surface *surface = &wardrobe->shape.surface;
    const Character *character = wardrobe->character;
    FacetTree tree = transfer_tree(character->body, wardrobe->shape.vertices_cm, wardrobe->is_skin);
    for (uint32_t point = 0; point < surface->count; point++) {
        uint32_t vertex = surface_vertex(surface, point);
        Cover *cover = cover_of(wardrobe, vertex);
        size_t whole = take_turn(&cover->whole);
        size_t suspect = wardrobe->is_suspect[point] ? take_turn(&cover->suspect) : 0;
        if (!cover->is_sheath || whole + suspect == 0)
            continue;
        Vec3 at_cm = surface->at_cm[point];
        BoneFilter filter = {BONES_BUT_PROPS, .rig = bone_map_rig(&wardrobe->bones, vertex)};
        double cm;
        const Bone *bone = bone_map_nearest(&wardrobe->bones, at_cm, filter, &cm);
        Sounding sounding = {character, faults, vertex, surface->normals[point]};
        if (bone && bone->joint != NO_JOINT) {
            sounding.span = (Span){at_cm, vec3_sub(at_cm, bone_offset_cm(bone, at_cm))};
            facet_tree_search(&tree, &(FacetSearch){sounding.span, 0, try_beneath, &sounding});
        }
        add_sounding(&cover->whole, &sounding, (double)whole * surface->area_cm2[point]);
        add_sounding(&cover->suspect, &sounding, (double)suspect * surface->area_cm2[point]);
    }
    facet_tree_free(&tree);
}

static bool is_over_sound_skin(const Coverage *coverage, double least_share)
{
    return coverage->covering_cm2 > least_share * coverage->all_cm2 &&
           coverage->spoilt_cm2 <= spoilt_share * coverage->covering_cm2;
}

/* A layer may be many pieces. If they fill a primitive, it is all of that; and in the skin's own,
 * it is those that lie wholly over others. Gives whether the primitive has one with a fault. */
static bool mark_layer(const Wardrobe *wardrobe, const Primitive *primitive)
{
    const Character *character = wardrobe->character;
    const Cover *covers = wardrobe->covers + primitive->first_vertex;
    double least_cm2 = least_cover_cm2 * character->size * character->size;
    double worn_cm2 = 0, apart_cm2 = 0, all_cm2 = 0;
    FOR_EACH (const Cover, cover, covers, primitive->vertex_count) {
        const Coverage *whole = &cover->whole;
        worn_cm2 += whole->covering_cm2 > whole_share * whole->all_cm2 ? whole->covering_cm2 : 0;
        apart_cm2 += whole->apart_cm2;
        all_cm2 += whole->all_cm2;
    }
    bool is_all_worn = apart_cm2 > fmax(least_cm2, whole_share * all_cm2), is_faulty = false;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        Cover *cover = cover_of(wardrobe, (uint32_t)(primitive->first_vertex + i));
        bool is_worn = is_all_worn || cover->whole.covering_cm2 > least_cm2 ||
                       (worn_cm2 > least_cm2 && is_over_sound_skin(&cover->whole, whole_share));
        cover->is_layer |= is_worn && is_over_sound_skin(&cover->suspect, covering_share);
        is_faulty |= cover->is_layer;
    }
    for (size_t i = 0; i < primitive->vertex_count && is_faulty; i++) {
        uint32_t vertex = (uint32_t)(primitive->first_vertex + i);
        Cover *cover = cover_of(wardrobe, vertex);
        cover->is_layer |= is_all_worn
                               ? !character->placements[vertex].is_prop || cover->suspect.count > 0
                               : is_over_sound_skin(&cover->whole, whole_share);
    }
    return is_faulty;
}

static HandSide side_of(const Wardrobe *wardrobe, uint32_t vertex)
{
    const Character *character = wardrobe->character;
    int home = character->placements[vertex].home;
    return home == NO_NODE || !character_moves_node(character, home)
               ? HAND_SIDE_UNKNOWN
               : character->joints[character->joint_of_node[home]].side;
}

static void paint_layers(const Wardrobe *wardrobe, Draft *draft, uint16_t *region)
{
    const Shape *shape = &wardrobe->shape;
    size_t count = shape->surface.count;
    bool *is_worn = NEW(bool, count), *changed = NEW(bool, count);
    bool is_faulty[HAND_RIGHT + 1] = {0};
    for (size_t point = 0; point < count; point++) {
        uint32_t vertex = surface_vertex(&shape->surface, point);
        is_worn[point] = cover_of(wardrobe, vertex)->is_layer;
        is_faulty[side_of(wardrobe, vertex)] |= is_worn[point] && wardrobe->is_suspect[point];
    }
    is_faulty[HAND_SIDE_UNKNOWN] = false;
    Transfer transfer = transfer_new(shape, shape, NULL, wardrobe->is_skin);
    transfer_match(&transfer, is_worn);
    Difference *differences = transfer_differences(&transfer, false);
    for (size_t point = 0; point < count; point++) {
        bool is_on_faulty_arm =
            is_faulty[side_of(wardrobe, surface_vertex(&shape->surface, point))];
        double least_cm = wardrobe->is_suspect[point] ? suspect_cm
                          : is_on_faulty_arm          ? plain_cm
                                                      : INFINITY;
        changed[point] = differences[point].cm > least_cm * wardrobe->character->size;
    }
    transfer_grow(&transfer, differences, changed);
    for (size_t point = 0; point < count; point++)
        changed[point] &= wardrobe->has_faults || wardrobe->is_suspect[point];
    transfer_paint(&transfer, changed, draft, region);
    transfer_free(&transfer);
    free(differences);
    free(is_worn);
    free(changed);
}

static void dress(Wardrobe *wardrobe, const Workpiece *piece, const uint16_t *suspect, Draft *draft,
                  uint16_t *region)
{
    const Character *character = wardrobe->character;
    wardrobe->shape = shape_of(character, transfer_bound_vertices(character));
    wardrobe->bones = bone_map_of(character);
    wardrobe->is_suspect = surface_points_with(&wardrobe->shape.surface, suspect, ~0U);
    wardrobe->is_skin = NEW(bool, character->body->vertex_count);
    mark_skin(wardrobe);
    measure_covers(wardrobe, piece->faults);
    bool any = false;
    FOR_EACH (const Primitive, primitive, character->body->primitives,
              character->body->primitive_count)
        any |= !primitive->is_rigid && mark_layer(wardrobe, primitive);
    if (any) {
        mark_skin(wardrobe);
        paint_layers(wardrobe, draft, region);
    }
    shape_free(&wardrobe->shape);
    bone_map_free(&wardrobe->bones);
    free(wardrobe->is_suspect);
    free(wardrobe->is_skin);
}

uint16_t *draft_layers(const Workpiece *piece, Draft *draft)
{
    size_t count = piece->surface.character->body->vertex_count;
    uint16_t *region = NEW(uint16_t, count), *suspect = NEW(uint16_t, count);
    for (size_t vertex = 0; vertex < count; vertex++)
        suspect[vertex] = (piece->faults[vertex] | piece->mended[vertex]) & ~innocent_blames;
    Wardrobe wardrobe = {piece->surface.character, .covers = NEW(Cover, count)};
    for (size_t vertex = 0; vertex < count; vertex++)
        wardrobe.has_faults |= (piece->faults[vertex] & ~innocent_blames) != 0;
    if (count_pieces(&wardrobe, suspect))
        dress(&wardrobe, piece, suspect, draft, region);
    free(wardrobe.covers);
    free(suspect);
    return region;
}
