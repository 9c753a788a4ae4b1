/* Weights for a faulty glove or sleeve from the skin beneath. A layer is a piece that goes round an
 * arm's bones, and lies farther from them than another piece that does. */
#include "base/memory.h"
#include "skin/character/bone_map.h"
#include "skin/repair/transfer_stages.h"

enum { MOST_SAMPLES = 200 };
/* Of a piece's suspect area: how much must lie over skin, and how much of that over a fault of
 * that skin makes it wait. */
static const double covering_share = 0.5, spoilt_share = 0.1;
/* How much of a piece must lie over skin, if nothing else says that it is worn. */
static const double whole_share = 0.8;
/* At size 1, for each radian: what starts a patch at a suspect point; and elsewhere on the same arm
 * of a faulty layer, whose weights may differ from the skin's by design. */
static const double suspect_cm = 0.1, plain_cm = 0.3;

/* These cast no doubt on which bones a vertex follows. */
static const unsigned innocent_blames =
    BLAME_BIT(BLAME_SUM) | BLAME_BIT(BLAME_MATCHED) | BLAME_BIT(BLAME_INPAINTED);

typedef struct Cover {
    size_t count, sheath_count, suspect_count, seen_count;
    double sampled_cm2, covering_cm2, spoilt_cm2;
    bool is_apart; /* the skin beneath is in another primitive */
    bool is_layer;
} Cover;

typedef struct Wardrobe {
    const Character *character;
    Shape shape;
    BoneMap bones;
    Cover *covers;    /* by piece */
    bool *is_suspect; /* for each point */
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
        sheaths += is_sheath && cover->sheath_count == 0;
        cover->count++;
        cover->sheath_count += is_sheath;
        cover->suspect_count += suspect[vertex] != 0;
        any |= cover->sheath_count > 0 && cover->suspect_count > 0;
    }
    return any && sheaths > 1;
}

static void mark_skin(const Wardrobe *wardrobe)
{
    const Character *character = wardrobe->character;
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        const Cover *cover = cover_of(wardrobe, vertex);
        wardrobe->is_skin[vertex] = cover->sheath_count > 0 && !cover->is_layer &&
                                    body_is_weighted(character->body, vertex);
    }
}

/* A look from a vertex in toward its bone. */
typedef struct Sounding {
    const Character *character;
    const uint16_t *faults;
    uint32_t vertex;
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
        !facet_crossing(facet, sounding->span, &crossing))
        return;
    sounding->has_skin = true;
    sounding->has_sound_skin |= !(sounding->faults[beneath] & ~innocent_blames);
    sounding->is_apart |= body_primitive_of(body, beneath) != body_primitive_of(body, own);
}

static void sample_suspects(const Wardrobe *wardrobe, const uint16_t *faults)
{
    const Surface *surface = &wardrobe->shape.surface;
    const Character *character = wardrobe->character;
    FacetTree tree = transfer_tree(character->body, wardrobe->shape.vertices_cm, wardrobe->is_skin);
    for (uint32_t point = 0; point < surface->count; point++) {
        uint32_t vertex = surface_vertex(surface, point);
        Cover *cover = cover_of(wardrobe, vertex);
        /* A suspect piece is asked where it is suspect, and any other all over. */
        size_t asked_count = cover->suspect_count > 0 ? cover->suspect_count : cover->count;
        if ((cover->suspect_count > 0 && !wardrobe->is_suspect[point]) ||
            cover->sheath_count == 0 || cover->seen_count++ % (1 + asked_count / MOST_SAMPLES) != 0)
            continue;
        Vec3 at_cm = surface->at_cm[point];
        BoneFilter filter = {BONES_BUT_PROPS, .rig = bone_map_rig(&wardrobe->bones, vertex)};
        double cm, area_cm2 = surface->area_cm2[point];
        const Bone *bone = bone_map_nearest(&wardrobe->bones, at_cm, filter, &cm);
        if (!bone)
            continue;
        Sounding sounding = {character, faults, vertex,
                             (Span){at_cm, vec3_sub(at_cm, bone_offset_cm(bone, at_cm))}};
        facet_tree_search(&tree, &(FacetSearch){sounding.span, 0, try_beneath, &sounding});
        cover->sampled_cm2 += area_cm2;
        cover->covering_cm2 += area_cm2 * sounding.has_skin;
        cover->spoilt_cm2 += area_cm2 * (sounding.has_skin && !sounding.has_sound_skin);
        cover->is_apart |= sounding.is_apart;
    }
    facet_tree_free(&tree);
}

static bool is_over_sound_skin(const Cover *cover, double least_share)
{
    return cover->covering_cm2 > least_share * cover->sampled_cm2 &&
           cover->spoilt_cm2 <= spoilt_share * cover->covering_cm2;
}

/* A layer may be many pieces, so it is all of its primitive, unless that holds the skin too.
 * There it is the pieces that lie wholly over others. */
static bool mark_layers(const Wardrobe *wardrobe)
{
    const Body *body = wardrobe->character->body;
    bool any = false;
    FOR_EACH (const Primitive, primitive, body->primitives, body->primitive_count) {
        uint32_t first = (uint32_t)primitive->first_vertex, end = first + primitive->vertex_count;
        size_t apart_count = 0, suspect_count = 0;
        bool has_layer = false;
        for (uint32_t vertex = first; vertex < end && !primitive->is_rigid; vertex++) {
            Cover *cover = cover_of(wardrobe, vertex);
            bool is_suspect = cover->suspect_count > 0;
            cover->is_layer |= is_suspect && is_over_sound_skin(cover, covering_share);
            has_layer |= cover->is_layer;
            suspect_count += is_suspect && cover->sampled_cm2 > 0;
            apart_count += cover->is_layer && cover->is_apart;
        }
        bool is_all_layer = 2 * apart_count > suspect_count;
        for (uint32_t vertex = first; vertex < end && has_layer; vertex++) {
            Cover *cover = cover_of(wardrobe, vertex);
            if (!cover->is_layer && !wardrobe->character->placements[vertex].is_prop)
                cover->is_layer = is_all_layer || is_over_sound_skin(cover, whole_share);
        }
        any |= has_layer;
    }
    return any;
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
    sample_suspects(wardrobe, piece->faults);
    if (mark_layers(wardrobe)) {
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
    if (count_pieces(&wardrobe, suspect))
        dress(&wardrobe, piece, suspect, draft, region);
    free(wardrobe.covers);
    free(suspect);
    return region;
}
